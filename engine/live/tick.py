"""One tick, phase by phase. A live run and a verification differ only in what they hand to it."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

from ...actors.hosts import Host
from ...actors.npc import Wake
from ...actors.player import ActionEnded
from ...core.actions import Action, Answer, refusal
from ...core.actions.base import with_notices
from ...core.actions.body import Follow, Goto, Walk
from ...core.actions.sight import Look
from ...core.assistants import is_assistant
from ...eventlog.events import Input
from ...eventlog.events.bodies import EntityRequested
from ...eventlog.events.inputs import ActionRequested, BlockSet, BlockUsed, MindRestarted, SpawnRequested
from ...eventlog.events.minds import Answered, Chose, MindFailed, MindFinished, MindStarted
from ...eventlog.events.players import KeysHeld
from ...eventlog.events.run import RunStarted
from ...eventlog.state import RunState
from ...minds.driver import Decision, Ending
from ...world.actions.context import ActionContext
from ...world.actions.custom import CustomAction, CustomActions
from ...world.actions.interrupts import interruption
from ...world.actions.kinds import kinds_in
from ...world.actions.registry import action_kinds
from ...world.actions.use import ring_if_bell
from ...world.daylight import pass_time
from ...world.entities.hunger import Hunger
from ...world.entities.presence import respawn_those_due
from ...world.mobs.summon import summon
from ...world.mobs.turns import MobTurns
from ...world.movement.physics import Motion
from ...world.rules.mechanics import Mechanics
from ...world.state.live_world import LiveWorld
from ...world.state.records import ActorState
from ..inputs.spawn import spawn
from ..systems.assistants import AssistantSystem
from ..systems.directing import DIRECTIONS, direct
from ..systems.ended_actions import Endings
from ..systems.hearing.system import HearingSystem
from ..systems.memory.correction_policy import StalePolicy
from ..systems.memory.system import MemorySystem
from ..systems.messages import MessageSystem
from ..systems.models.system import ModelSystem, Replies
from ..systems.outputs import Outputs
from ..systems.player_keys import follow_keys
from ..systems.sight.attention import Attention
from ..systems.sight.eyes import Eyes
from ..systems.sight.ground import GroundSystem
from ..systems.sight.move_and_look import SteerSystem
from ..systems.sight.system import SightSystem
from ..systems.targets import TargetResolver
from ..systems.trades import TradeSystem

Decide = Callable[[list[tuple[str, Wake]], list[ActionEnded]], list[Decision]]
"""Given the minds to wake and the players' actions that ended, it returns what each of those minds does next."""


class WorldRules:
    """A run's world with all that moves it. Making one checks the rules and the settings, and writes nothing."""

    def __init__(self, run_state: RunState, rules: Sequence[Any]) -> None:
        self.rules, self.level = rules, LiveWorld(run_state, Eyes)
        self.eyes = cast(Eyes, self.level.senses)
        self.motion = Motion(self.level)
        self.mechanics = Mechanics(self.level, self.motion, rules)
        self.custom_actions = tuple(rule for rule in rules if issubclass(rule, CustomAction))

    def settle(self, started: RunStarted) -> None:
        """Finish tick 0, whose first event is in the run's state."""
        self.mechanics.resume_saved(started.seq)
        if started.settle is not None:
            self.mechanics.settle(started.settle, started.seq)
            self.eyes.renderers().forget_cells()


class TickLoop:
    def __init__(
        self, world: WorldRules, host: Host, *, decide: Decide, replies: Replies, policy: StalePolicy, outputs: Outputs
    ) -> None:
        self.level = level = world.level
        self._motion, self._mechanics, self._decide = world.motion, world.mechanics, decide
        self._ended = ended = Endings(level.actor_table)
        self._mobs = MobTurns(level, world.motion, world.mechanics)
        self._hunger = Hunger(level)
        self.sight = SightSystem(level, ended, outputs, world.eyes, host)
        self._memory = MemorySystem(level, world.motion, ended, outputs, self.sight, policy)
        self._models = ModelSystem(level, ended, replies)
        self._hearing = HearingSystem(level, world.motion, world.eyes.renderers(), self._memory)
        systems = (self.sight, SteerSystem(self.sight), self._memory, self._hearing, self._models)
        others = (TradeSystem(level, ended), CustomActions(world.custom_actions, world.mechanics.guard.calls))
        self._kinds = action_kinds(kind for system in (*systems, *others) for kind in kinds_in(system))
        self.messages = MessageSystem(level, ended, self._kinds)
        self._assistants = AssistantSystem(level, ended, self._kinds)
        self._targets = TargetResolver(self.sight, self._memory)
        self._attention = Attention(level, self.sight.eyes, self._memory)
        ground = GroundSystem(level, world.eyes.renderers)
        self._action_context = ActionContext(level, world.mechanics, world.motion, self._targets, ground)
        self._for_players: list[ActionEnded] = []
        self._restarted: dict[str, int] = {}
        self.motion = world.motion
        self.rule_calls = world.mechanics.guard.calls

    def advance(self, inputs: Iterable[Input]) -> None:
        """Run one tick. Its events are left in the run's state."""
        self._begin()
        for event in inputs:
            self._accept(event)
        respawn_those_due(self.level)
        pass_time(self.level)
        self._hunger.tick()
        self._act()
        self._move_the_world()
        self.sight.invalidate()
        self._memory.invalidate()
        self._hearing.listen()
        self.messages.interrupt()
        self._memory.learn(self._assistants.shared(self.sight.perceive(self._attention.prepare)))
        self._attention.attend()
        self.sight.add_overviews()
        self._assistants.relay()
        self._models.call()
        self._answer_and_choose()
        self.sight.finish_tick()
        self._memory.save_files()

    def _begin(self) -> None:
        self.level.begin_tick()
        self._ended.clear()
        self._for_players, self._restarted = [], {}
        self.sight.begin_tick()
        self._memory.begin_tick()

    def _accept(self, event: Input) -> None:
        level = self.level
        level.emit(event)
        match event:
            case KeysHeld():
                follow_keys(level, self._motion, event)
            case SpawnRequested() if is_assistant(event.actor):
                self._assistants.join(event)
            case SpawnRequested():
                spawn(level, self._motion, event)
            case BlockSet():
                self._mechanics.set_block(event.pos, level.palette.stored(event.state), event.seq)
            case BlockUsed():
                self._mechanics.use(event.pos, event.seq)
                ring_if_bell(level, event.pos, event.seq)
            case EntityRequested():
                summon(level, event)
            case _ if isinstance(event, DIRECTIONS):
                direct(level, self._mechanics, event)
            case MindRestarted():
                self._restarted[event.actor] = event.seq
            case ActionRequested():
                self._request(level.actor_table.actors[event.actor], event.action, event.seq)
        self.sight.accept(event)
        self._memory.accept(event)
        self.messages.accept(event)

    def _request(self, actor: ActorState, action: Action, cause: int) -> None:
        """A player's action replaces the one under way, but a look does not stop a walk."""
        replaced, task = refusal("replaced", "Another action took this one's place."), actor.task
        if actor.name in self.level.actor_table.looks_aside:
            self._ended.aside.pop(actor.name, None)
            self._answer(actor, replaced, cause, aside=True)
        if isinstance(action, Look) and task and (task.route or isinstance(task.action, Goto | Walk | Follow)):
            self.level.emit(Chose(actor.name, action, aside=True, cause=cause))
            return
        if task is not None:
            self._ended.pop(actor.name, None)
            self._answer(actor, replaced, cause)
        self._choose(actor, action, cause)

    def _act(self) -> None:
        """Advance each action, in a seeded order that favours nobody."""
        level, context, ended, kinds = self.level, self._action_context, self._ended, self._kinds
        busy = [actor for actor in level.actor_table.actors.values() if actor.task is not None]
        if len(busy) > 1:
            # The key is a draw for each actor, without a call into Python.
            busy.sort(key=functools.partial(next, iter(level.chance("order").random, None)))
        away, restarted = level.game.away, self._restarted
        plain_walks, goes_on = context.plain_walks, self._motion.goes_on
        for actor in busy:
            task = actor.task
            if task is None or actor.name in ended or (restarted and actor.name in restarted):
                continue
            if away and (left := away.get(actor.assists or actor.name)):
                # A mind waits until its body is back. A caller would wait for ever.
                if actor.mind == "none":
                    ended.end(
                        actor, refusal("absent", f"This actor is out of the world, after its {left.reason}."), left.seq
                    )
                continue
            if plain_walks.get(actor.body) is task and not task.interrupted_by and goes_on(actor.body, task.route):
                continue
            action, kind = task.action, kinds[type(task.action)]
            may_be_cut_short = (task.interrupted_by or action.deadline_ticks) and kind.is_bodily
            step = self._assistants.step if actor.assists else kind.step
            answer = (interruption(level, task) if may_be_cut_short else None) or step(context, actor, task, action)
            if answer is not None:
                ended.end(actor, answer, task.seq)

    def _move_the_world(self) -> None:
        self._mobs.tick()
        self._mechanics.tick()
        self._motion.finish_tick()

    def _answer(self, actor: ActorState, answer: Answer, cause: int, *, aside: bool = False) -> Answered:
        look = self.level.actor_table.looks_aside.get(actor.name)
        if (task := look if aside else actor.task) is not None:
            answer = self._kinds[type(task.action)].fitted(answer, actor.name, self.level.tick)
        if actor.notices:
            answer = with_notices(answer, tuple(actor.notices))
        if actor.mind == "none" and task is not None:
            self._for_players.append(ActionEnded(actor.name, task.cause, answer))
        looks_on = look is not None and not aside
        event = Answered(actor.name, answer, self.level.actor_table.status(actor), aside, looks_on, cause=cause)
        self.level.emit(event)
        return event

    def _choose(self, actor: ActorState, action: Action, cause: int) -> None:
        found = self._targets.locate(actor, action, self._kinds[type(action)])
        self.level.emit(Chose(actor.name, action, found.cell, found.basis, cause=cause))

    def _answer_and_choose(self) -> None:
        level, ended, seed = self.level, self._ended, self.level.setup.seed
        wakes: list[tuple[str, Wake]] = []
        causes: list[int] = []
        for name, ending in ended.aside.items():
            self._answer(level.actor_table.actors[name], *ending, aside=True)
        restarted = self._restarted
        for actor in level.actor_table.actors.values():
            if actor.mind == "new" or (restarted and actor.name in restarted):
                status = level.actor_table.status(actor)
                causes.append(
                    level.emit(MindStarted(actor.name, status, cause=self._restarted.get(actor.name, actor.spawn_seq)))
                )
                wakes.append((actor.name, Wake(None, status, seed)))
            elif actor.name in ended:
                event = self._answer(actor, *ended[actor.name])
                if actor.mind == "running":
                    causes.append(event.seq)
                    wakes.append((actor.name, Wake(event.answer, event.status, seed)))
        if not wakes and not self._for_players:
            return
        for (name, _), cause, decision in zip(wakes, causes, self._decide(wakes, self._for_players), strict=True):
            if not isinstance(decision, Ending):
                self._choose(level.actor_table.actors[name], decision, cause)
            elif decision.error:
                level.emit(MindFailed(name, decision.error, decision.traceback, cause=cause))
            else:
                level.emit(MindFinished(name, cause=cause))
