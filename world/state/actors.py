"""The folded state of the actors: their bodies, what they hold, and what they are doing."""

import operator
from collections import Counter
from collections.abc import Sequence

from ...core.actions.body import Build, Goto
from ...core.geometry import Pos
from ...core.status import FULL_FOOD, FULL_HEALTH, Status
from ...eventlog.events.blocks import BlockChanged
from ...eventlog.events.bodies import (
    ActorSpawned,
    BlueprintNamed,
    BuildAdvanced,
    CollectAdvanced,
    Equipped,
    FoodChanged,
    Healed,
    InventoryChanged,
    Progressed,
    Respawned,
    RoutePlanned,
    Slept,
    TrailChanged,
    Worked,
)
from ...eventlog.events.game import ActorLeft, Teleported
from ...eventlog.events.minds import Answered, Chose, MindFailed, MindFinished, MindStarted, Noticed
from ...eventlog.events.players import AssistantJoined
from ...eventlog.state import folds
from .bodies import BodyTable
from .records import MAX_TRIES, OFF_ROUTE, ActorState, Body, Haul, Site, Task

MAX_NOTICES = 64
"""An actor that is told more than this between two answers loses the oldest, and `AMBIENT` ones first."""
MAX_PASSED_BLOCKS = 128
MAX_LEFT_BUILDS = 8
"""A builder that leaves more sites than this forgets the scaffolding of the oldest."""
AMBIENT = ("glance", "sound")
_BLUEPRINT, _MEANS = operator.attrgetter("blueprint"), operator.attrgetter("supply", "clear")
_WAY = operator.attrgetter("target", "within", "dig", "bridge")


def _go_on(task: Task, paused: Task) -> None:
    """Give a `Goto` the route and the search of one to the same target that was cut short."""
    new, old = task.action, paused.action
    assert isinstance(new, Goto)
    if isinstance(old, Goto) and task.cell == paused.goal and _WAY(new) == _WAY(old):
        task.route, task.goal, task.plans, task.hopes = paused.route, paused.goal, 1, paused.hopes
        task.doubt, task.nearest = paused.doubt, paused.nearest
        task.work_legs, task.avoid = paused.work_legs, paused.avoid


def _is_untidy(build: Task) -> bool:
    return (site := build.site) is not None and bool(site.trail or site.scaffolding or site.lent)


def _note_leftovers(site: Site) -> None:
    site.leftovers = list(dict.fromkeys([*site.leftovers, *site.scaffolding]))


def _resumed(earlier: Site, goes_on: bool) -> Site:
    site = earlier if goes_on else Site(scaffolding=earlier.scaffolding)
    site.placed = 0
    _note_leftovers(site)
    return site


class ActorTable(BodyTable):
    """`claims` lists the actors whose task aims at each cell.

    `looks_aside` holds the looks that players take as they walk, and `paused` each actor's last `Goto`, if it was cut
    short and no other route was planned since. `left_builds` holds each actor's `Build`s that ended with a climb under
    way or scaffolding standing, and the last that was cut short.
    """

    actors: dict[str, ActorState] = {}
    claims: dict[Pos, list[str]] = {}
    looks_aside: dict[str, Task] = {}
    paused: dict[str, Task] = {}
    left_builds: dict[str, list[Task]] = {}
    blueprints: dict[str, tuple[tuple[Pos, str], ...]] = {}

    def status(self, actor: ActorState) -> Status:
        body, owner = self.bodies[actor.body], self.owner_of_body(actor)
        inventory = dict(sorted(owner.inventory.items()))
        return Status(body.pose, body.health, inventory, owner.food, self.breath.get(body.id))

    def owner_of_body(self, actor: ActorState) -> ActorState:
        """Return an assistant's player, or else the actor itself."""
        return self.actors[actor.assists] if actor.assists else actor

    def earlier_build(self, actor: str, task: Task) -> Task | None:
        """Return the `Build` of the same blueprint at the same place that an actor left, if there is one."""
        left = (earlier for earlier in self.left_builds.get(actor, ()) if earlier.cell == task.cell)
        return next((earlier for earlier in left if _BLUEPRINT(earlier.action) == _BLUEPRINT(task.action)), None)

    @folds(AssistantJoined)
    def _assistant_joined(self, event: AssistantJoined) -> None:
        player = self.actors[event.player]
        traits = player.permissions, player.importance, event.seq, player.spawn_point
        self.actors[event.actor] = ActorState(event.actor, player.body, "new", {}, *traits, assists=player.name)

    @folds(ActorSpawned)
    def _spawned(self, event: ActorSpawned) -> None:
        pose, kind = event.pose, "npc" if event.has_mind else "player"
        self.last_id = event.body
        body = Body(event.body, kind, pose.x, pose.y, pose.z, pose.yaw, pose.pitch, name=event.actor)
        body.born, body.seq, body.held = event.tick, event.seq, next(iter(event.inventory), "")
        self._enter(body)
        self.actors[event.actor] = ActorState(
            event.actor,
            event.body,
            "new" if event.has_mind else "none",
            dict(event.inventory),
            event.permissions,
            event.importance,
            event.seq,
            body.point,
            knows=event.knows,
        )

    @folds(Healed)
    def _healed(self, event: Healed) -> None:
        self.bodies[self.actors[event.actor].body].health += event.amount

    @folds(FoodChanged)
    def _food_changed(self, event: FoodChanged) -> None:
        actor = self.actors[event.actor]
        actor.food, actor.food_seq = event.food, event.seq

    @folds(Respawned)
    def _respawned(self, event: Respawned) -> None:
        actor = self.actors[event.actor]
        body = self._take_last_move(actor.body)
        body.x, body.y, body.z = event.point
        body.vx = body.vy = body.vz = 0
        body.grounded, body.waypoint, body.health, body.data = False, OFF_ROUTE, FULL_HEALTH, {}
        body.born, was_absent, body.absent = event.tick, body.absent, False
        self._enter(body)
        self._forget_place(body.id)
        actor.food = None if actor.food is None else FULL_FOOD
        if actor.task is not None and not was_absent:
            actor.task.interrupted_by = "death"

    @folds(ActorLeft)
    def _left(self, event: ActorLeft) -> None:
        actor = self.actors[event.actor]
        self._take_out(self.bodies[actor.body])
        if task := actor.task:
            task.interrupted_by, task.total = event.reason, 0

    @folds(Teleported)
    def _teleported(self, event: Teleported) -> None:
        task = self.actors[event.actor].task if event.actor else None
        if task and task.route:
            task.interrupted_by = task.interrupted_by or "a teleport"

    @folds(BlueprintNamed)
    def _blueprint_named(self, event: BlueprintNamed) -> None:
        if (old := self.blueprints.get(event.name, event.blocks)) != event.blocks:
            for actor in self.actors.values():
                for task in (actor.task, *self.left_builds.get(actor.name, ())):
                    if task and isinstance(task.action, Build) and task.action.blueprint == event.name:
                        task.old_blueprint = old if task.old_blueprint is None else task.old_blueprint
        self.blueprints[event.name] = event.blocks

    @folds(Slept)
    def _slept(self, event: Slept) -> None:
        self.actors[event.actor].bed = event.bed, event.point

    @folds(InventoryChanged)
    def _inventory_changed(self, event: InventoryChanged) -> None:
        actor = self.actors[event.actor]
        inventory, body = actor.inventory, self.bodies[actor.body]
        if not inventory:
            body.held = event.item
        inventory[event.item] = inventory.get(event.item, 0) + event.change
        if not inventory[event.item]:
            del inventory[event.item]
            if body.held == event.item:
                body.held = ""

    @folds(Equipped)
    def _equipped(self, event: Equipped) -> None:
        self.bodies[self.actors[event.actor].body].held = event.item

    @folds(MindStarted, MindFinished, MindFailed)
    def _mind_changed(self, event: MindStarted | MindFinished | MindFailed) -> None:
        actor = self.actors[event.actor]
        actor.mind = {MindStarted: "running", MindFinished: "finished", MindFailed: "failed"}[type(event)]
        self._end_task(actor)

    @folds(Chose)
    def _chose(self, event: Chose) -> None:
        actor = self.actors[event.actor]
        if event.aside:
            self.looks_aside[actor.name] = Task(event.action, event.seq, event.cause, event.tick)
            return
        self._end_task(actor)
        # A player's action comes in at the start of a tick, and a mind's at the end.
        actor.task = Task(event.action, event.seq, event.cause, event.tick + (actor.mind != "none"), event.cell)
        actor.task.sneaks = getattr(event.action, "sneak", False)
        if isinstance(event.action, Goto) and (paused := self.paused.pop(actor.name, None)):
            _go_on(actor.task, paused)
        if event.cell is not None:
            self.claims.setdefault(event.cell, []).append(actor.name)

    @folds(RoutePlanned)
    def _route_planned(self, event: RoutePlanned) -> None:
        actor = self.actors[event.actor]
        if task := actor.task:
            task.plans = task.plans + (event.why != "seen") if task.goal == event.goal else 1
            task.hopes, task.doubt = bool(event.unseen), event.doubt
            task.nearest = task.nearest if event.doubt else event.route[0]
            task.avoid = (task.avoid if task.goal == event.goal else ()) + ((event.avoided,) if event.avoided else ())
            task.work_legs, task.work = event.work, None
            task.route, task.goal, task.planned_tick = event.route, event.goal, event.tick
        self.paused.pop(actor.name, None)
        self._take_last_move(actor.body).waypoint = 0

    @folds(Worked)
    def _worked(self, event: Worked) -> None:
        if task := self.actors[event.actor].task:
            task.work, task.work_tick = event.cell if event.deed == "began" else None, event.tick
            if task.site and event.deed == "placed":
                task.site.scaffolding[event.cell] = event.block
            elif task.site and event.deed == "dug":
                task.site.scaffolding.pop(event.cell, None)

    @folds(TrailChanged)
    def _trail_changed(self, event: TrailChanged) -> None:
        if (task := self.actors[event.actor].task) and task.site:
            task.site.trail[event.kept :] = event.spots
            task.site.trail_limit = task.site.trail_limit if event.kept else None
            if not task.site.trail:
                _note_leftovers(task.site)

    @folds(CollectAdvanced)
    def _collect_advanced(self, event: CollectAdvanced) -> None:
        if task := self.actors[event.actor].task:
            haul = task.haul = task.haul or Haul(event.at)
            haul.target, haul.explores, haul.turns = event.target, event.explores, (haul.turns + 1) * event.turned
            if event.explores and event.target:
                haul.lookouts.append(event.target)
            if event.passed:
                haul.passed, haul.misses = [*haul.passed[-MAX_PASSED_BLOCKS:], event.passed], haul.misses + 1
            if event.dug:
                haul.start, haul.digs, haul.misses, haul.lookouts = event.at, haul.digs + 1, 0, []
                haul.items = dict(Counter(haul.items) + Counter(event.items))
            task.route, task.work_legs, task.goal, task.work = (), (), None, None

    @folds(Progressed)
    def _progressed(self, event: Progressed) -> None:
        if task := self.actors[event.actor].task:
            task.done, task.total = event.done, event.total

    @folds(BuildAdvanced)
    def _build_advanced(self, event: BuildAdvanced) -> None:
        if task := self.actors[event.actor].task:
            if event.resumes and (earlier := self.earlier_build(event.actor, task)) and earlier.site:
                self.left_builds[event.actor].remove(earlier)
                task.site = _resumed(earlier.site, event.resumes == "work")
                if _MEANS(earlier.action) != _MEANS(task.action):
                    task.site.lacking, task.site.shelved = [], {}
            site = task.site = task.site or Site()
            site.standing.update(dict.fromkeys(event.standing))
            site.shelved.update(dict.fromkeys(event.abandoned, MAX_TRIES))
            site.resume_tick = event.tick + event.pause_ticks
            site.lacking += event.lacking
            for number in event.shelved:
                site.shelved[number] = site.shelved.get(number, 0) + 1
            if event.placed is not None:
                site.standing[event.placed] = None
                site.placed += event.placed not in site.lent
            settled = (*event.standing, *event.shelved, *event.abandoned, event.placed)
            for number in {*site.lent}.intersection((*event.shelved, *event.abandoned)):
                del site.standing[number]
                site.placed = max(site.placed - 1, 0)
            site.lent = [number for number in (*site.lent, event.lent) if number is not None and number not in settled]
            if event.bound_for is not None or event.trail_limit is not None or site.bound_for in settled:
                site.bound_for = event.bound_for
            if event.trail_limit is not None:
                site.trail_limit = event.trail_limit
            task.done, task.plans, task.route = len(site.standing), 0, ()
            task.work_legs, task.work = (), None

    @folds(BlockChanged, in_bulk=True)
    def _blocks_changed(self, events: Sequence[BlockChanged]) -> None:
        for event in events if self.claims else ():
            for name in self.claims.get(event.pos, ()):
                task = self.actors[name].task
                # A furnace that lights or dust that changes power is still the block that was chosen.
                replaced = event.old.partition("[")[0] != event.new.partition("[")[0]
                if task and task.spoiled_by is None and event.actor != name and (replaced or event.actor is not None):
                    task.spoiled_by = event.seq

    @folds(Noticed)
    def _noticed(self, event: Noticed) -> None:
        actor, notice = self.actors[event.actor], event.notice
        task, notices = actor.task, actor.notices
        # The notice that ends an action stays the last, whatever is seen or heard before the answer.
        notices.insert(len(notices) - bool(task and task.interrupted_by and notice.kind in AMBIENT), notice)
        if len(notices) > MAX_NOTICES:
            del notices[next((index for index, old in enumerate(notices[:-1]) if old.kind in AMBIENT), 0)]
        if task and not task.interrupted_by:
            kinds = task.action.interrupt_on
            if notice.kind.startswith("stale") and task.cell is not None and notice.cell == task.cell:
                task.interrupted_by = "stale_target"
            elif notice.kind in kinds or (notice.urgent and "urgent" in kinds):
                task.interrupted_by = notice.kind

    @folds(Answered)
    def _answered(self, event: Answered) -> None:
        actor = self.actors[event.actor]
        actor.notices = []
        if event.aside:
            del self.looks_aside[actor.name]
            return
        task, is_cut_short = actor.task, event.answer.reason in ("deadline", "interrupted", "replaced")
        if task and task.site:
            task.site.resume_tick = event.tick
        elif task and task.route and is_cut_short:
            self.paused[actor.name] = task
        self._end_task(actor, is_cut_short)

    def _end_task(self, actor: ActorState, is_cut_short: bool = False) -> None:
        if actor.task is not None and actor.task.cell is not None:
            self.claims[actor.task.cell].remove(actor.name)
            if not self.claims[actor.task.cell]:
                del self.claims[actor.task.cell]
        if actor.task and actor.task.site and (is_cut_short or _is_untidy(actor.task)):
            earlier = filter(_is_untidy, self.left_builds.get(actor.name, ()))
            self.left_builds[actor.name] = [*earlier, actor.task][-MAX_LEFT_BUILDS:]
        actor.task = None
