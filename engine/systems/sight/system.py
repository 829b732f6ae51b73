"""Sight in a live run: looks, glances and queries, and the ids that they hand out."""

from collections.abc import Callable, Sequence
from typing import Any

from ....actors.hosts import Host
from ....actors.perception_pool import PerceptionPool
from ....core.actions import Action, Answer, refusal
from ....core.actions.inspection import FindPath, Focus, InspectEntity, InspectRegion, MeasureClearance
from ....core.actions.sight import Look, Observation, SeenObject
from ....core.geometry import TICKS_PER_SECOND, Pos, cell_of, centre_of, distance
from ....core.targets import EntityId, ObjectId, Target
from ....eventlog.events import Input
from ....eventlog.events.inputs import SettingsChanged
from ....eventlog.events.run import VersionsChanged
from ....eventlog.events.sight import EntityRenewed, ObjectRenewed
from ....perception.look.cameras import look_camera
from ....perception.look.heard import Heard
from ....perception.look.line_of_sight import is_in_sight
from ....perception.look.state import SightState, TrackedObservation
from ....perception.look.visible_entities import figure_of
from ....perception.render.actor_renderers import render_settings_key
from ....perception.render.renderer import Render
from ....world.actions.context import REACH, ActionContext
from ....world.actions.interrupts import interruption
from ....world.actions.kinds import carries_out
from ....world.blocks.states import UNKNOWN, BlockState
from ....world.state.live_world import LiveWorld
from ....world.state.records import ActorState, Body, Task
from ..ended_actions import Endings
from ..located_target import Located
from ..outputs import Outputs
from .eyes import Eyes
from .freshness import FreshnessTracker
from .glances import Glances
from .looks import Looks, refused_look
from .percept import Percept
from .queries import MAP_QUERIES, Inspections, Query

TRACKING_TICKS = 10
"""A pursuer's eyes stay on its quarry, whichever way it walks, until that has been out of sight for longer."""


class SightSystem:
    def __init__(self, level: LiveWorld, ended: Endings, outputs: Outputs, eyes: Eyes, host: Host) -> None:
        self.level, self._ended, self.eyes = level, ended, eyes
        self._renderers = renderers = eyes.renderers()
        self._sights, self._render_key = level.run_state.part(SightState), render_settings_key(level.setup)
        self._pool = PerceptionPool(host, level.world, renderers)
        self._freshness = FreshnessTracker(level, ended, renderers)
        self._looks = Looks(level, ended, outputs, renderers, self._freshness, self._pool)
        self._glances = Glances(level, renderers, self._pool)
        self._inspections = Inspections(level, renderers, self.eyes)
        self._looking: list[ActorState] = []
        self._queries: list[Query] = []
        self._restored = False
        self.pictured: Sequence[str] = ()
        """The actors whose `pictures` will be asked for after this tick. It only lets processes begin sooner."""

    def begin_tick(self) -> None:
        self._looking, self._queries = [], []
        if not self._restored:
            self._restored = True
            self._freshness.restore()

    def accept(self, event: Input) -> None:
        if isinstance(event, SettingsChanged | VersionsChanged):
            self._renderers.adopt(self.level.settings)
            self._pool.forget_pictures()
            before, self._render_key = self._render_key, render_settings_key(self.level.setup)
            if before != self._render_key:
                self._freshness.spoil_all(event.seq)

    def _refuse_sight(self, actor: ActorState, task: Task) -> Answer | None:
        if "vision" not in actor.permissions:
            return refusal("not_permitted", "This actor lacks the vision permission.")
        return interruption(self.level, task)

    @carries_out(Look, answer=Observation, is_bodily=False)
    def look(self, context: ActionContext, actor: ActorState, task: Task, action: Action) -> Answer | None:
        """The look itself is taken in `perceive`, once the world has stopped moving."""
        if refused := self._refuse_sight(actor, task):
            return refused_look(actor, self.level.tick, refused.reason, refused.message)
        self._looking.append(actor)
        return None

    @carries_out(Focus, is_bodily=False)
    @carries_out(InspectEntity, is_bodily=False)
    @carries_out(InspectRegion, is_bodily=False)
    @carries_out(FindPath, is_bodily=False)
    @carries_out(MeasureClearance, is_bodily=False)
    def query(self, context: ActionContext, actor: ActorState, task: Task, action: Any) -> Answer | None:
        if refused := self._refuse_sight(actor, task):
            return refused
        target, focusing = action.target, isinstance(action, Focus)
        if isinstance(target, EntityId) and focusing:
            refused = refusal("bad_target", "Focus needs a block. InspectEntity takes an entity.")
        elif isinstance(target, ObjectId | EntityId):
            refused = self._refuse_id(actor, target)
        elif isinstance(target, str):
            refused = context.knowledge.check(actor, target)
        if refused is None:
            found = self._find(actor, target) if isinstance(target, ObjectId) else None
            self._queries.append(Query(actor, found[1] if found else None))
        return refused

    def invalidate(self) -> None:
        level = self.level
        self._freshness.expire()
        self.eyes.renderers()
        if level.changes:
            self._pool.notice(level.changes)
        if self.pictured:
            self._looks.expect_pictures([level.actor_table.actors[name] for name in self.pictured])
        self._freshness.disturb(level.changes)
        if level.changes and level.settings.perception.observe_seconds:
            self._glances.alert(level.changes)

    def perceive(self, meanwhile: Callable[[list[ActorState]], None]) -> list[Percept]:
        """Take this tick's looks and glances, and answer its queries.

        If there is time to spare while others render, `meanwhile` is called with the actors that are looking.
        """
        held, percepts = self._sights.captures, []
        self._look_aside()
        if self._looking or held:
            looking = [actor for actor in self._looking if not self._ended.has_look_of(actor)]
            percepts += self._looks.advance(sorted(looking, key=lambda actor: actor.body), lambda: meanwhile(looking))
        queries = sorted((q for q in self._queries if q.actor.name not in self._ended), key=lambda q: q.actor.body)
        glancing = self._glances.due() if self.level.settings.perception.observe_seconds else {}
        for actor, _ in queries:
            if actor.task is not None and isinstance(actor.task.action, MAP_QUERIES):
                glancing[actor.name] = actor.task.seq
        if glancing := {name: cause for name, cause in glancing.items() if name not in held}:
            percepts += self._glances.take(glancing)
        for actor, seen in queries:
            assert actor.task is not None
            self._ended.end(actor, self._inspections.answer(actor, seen), actor.task.seq)
        return percepts

    def _look_aside(self) -> None:
        for name, task in self.level.actor_table.looks_aside.items():
            actor = self.level.actor_table.actors[name]
            if refused := self._refuse_sight(actor, task):
                self._ended.end(actor, refused_look(actor, self.level.tick, refused.reason, refused.message), task.seq)
            else:
                self._looking.append(actor)

    def pictures(self, names: Sequence[str]) -> list[Render]:
        """Between two ticks, draw what these actors have before them. Nothing is logged, and nothing gets an id."""
        return self._looks.pictures([self.level.actor_table.actors[name] for name in names])

    def finish_tick(self) -> None:
        """Call it once the minds have chosen."""
        self._looks.expect()
        self._looks.add_files()

    def add_overviews(self) -> None:
        """Call it once memory has learnt from this tick's looks."""
        self._looks.add_overviews()

    def apparent(self, actor: ActorState, cell: Pos, state: BlockState | None = None) -> BlockState:
        """Return how a cell looks to an actor, or how it would with `state` in it."""
        return self._renderers.apparent(actor.name, cell, state)

    def body_of(self, actor: ActorState, target: EntityId) -> Body | None:
        """Return the body behind an id, unless the id is invented or the body is gone or hidden."""
        known = self._sights.of(actor.name).known_entity(target.id)
        body = self.level.actor_table.bodies.get(known.figure.body) if known else None
        return None if body is None or self.eyes.hides(self.level.body_of(actor), body) else body

    def perceives(self, actor: ActorState, body: Body, *, all_round: bool = False) -> bool:
        viewer = self.level.body_of(actor)
        return self.eyes.feels(viewer, body) or self.eyes.sees(viewer, body, all_round=all_round)

    def track(self, actor: ActorState, body: Body, *, all_round: bool = False) -> bool:
        """Return whether an actor perceives the body that its action is about, and if so log where that is."""
        level, task, known = self.level, actor.task, self._sights.of(actor.name).known.get(body.id)
        assert task is not None
        age = level.tick - known.tick if known and known.seq > task.seq else None
        if not self.perceives(actor, body, all_round=all_round or (age is not None and age <= TRACKING_TICKS)):
            return False
        if known is None or age is None or age >= TRACKING_TICKS or cell_of(known.figure.point) != cell_of(body.point):
            level.emit(EntityRenewed(actor.name, figure_of(body), cause=task.seq))
        return True

    def last_known(self, actor: ActorState, target: EntityId | str) -> Pos | None:
        """Return where a body was last seen, felt or heard."""
        sight = self._sights.of(actor.name)
        if isinstance(target, EntityId):
            known = sight.known_entity(target.id)
        else:
            known = next((known for known in sight.known.values() if known.figure.name == target), None)
        name = target if isinstance(target, str) else known.figure.name if known else ""
        voice = self.level.run_state.part(Heard).voice(actor.name, name)
        if known is None or (voice is not None and voice.seq > known.seq):
            return voice.cell if voice else None
        x, y, z = known.figure.point
        return cell_of((x, y + known.figure.height // 2, z))

    def _find(self, actor: ActorState, target: ObjectId) -> tuple[TrackedObservation, SeenObject] | None:
        tracked = self._sights.of(actor.name).recent(target.observation)
        if tracked is None or not 1 <= target.id <= len(tracked.objects):
            return None
        return tracked, tracked.objects[target.id - 1]

    def locate(self, actor: ActorState, target: Target) -> Located:
        if isinstance(target, ObjectId) and (found := self._find(actor, target)):
            return Located(found[1].cell, found[1].side, found[0].seq)
        if isinstance(target, EntityId) and (known := self._sights.of(actor.name).known_entity(target.id)):
            return Located(cell_of(known.figure.point), None, known.seq)
        return Located()

    def _refuse_id(self, actor: ActorState, target: ObjectId | EntityId) -> Answer | None:
        actor_sight = self._sights.of(actor.name)
        if isinstance(target, EntityId):
            if not 1 <= target.id <= actor_sight.entities_met:
                return refusal("unknown_id", f"No entity E{target.id} has been seen.")
            known = actor_sight.known_entity(target.id)
            tick = known.tick if known else None
        elif found := self._find(actor, target):
            tick = found[0].renewed.get(target.id, found[0].tick)
        elif 1 <= target.observation <= actor_sight.looks and not actor_sight.recent(target.observation):
            return refusal("expired", "That was seen too many looks ago. Look again.")
        else:
            return refusal("unknown_id", f"No object #{target.id} was seen in that look.")
        # An id does not age while the action that took it is under way.
        now = actor.task.first_tick if actor.task else self.level.tick
        if tick is None or now - tick > self.level.settings.perception.scene_ttl_seconds * TICKS_PER_SECOND:
            return refusal("expired", "That was seen too long ago. Look again.")
        return None

    def check(self, actor: ActorState, target: Target, *, arriving: bool = False) -> Answer | None:
        assert isinstance(target, ObjectId | EntityId)
        if (refused := self._refuse_id(actor, target)) or isinstance(target, EntityId):
            return refused
        found = self._find(actor, target)
        assert found is not None
        seen = found[1]
        state = self.apparent(actor, seen.cell)
        if seen.name in (state.name, state.fluid) or state.id == UNKNOWN:
            return None
        if arriving or self._is_plain_to_see(actor, seen.cell):
            return refusal("target_changed", f"The {seen.name} is no longer there.")
        return None

    def _is_plain_to_see(self, actor: ActorState, cell: Pos) -> bool:
        """Whether a far or walled-off block has changed is not the actor's to know."""
        body = self.level.body_of(actor)
        camera = look_camera(body.pose, self.level.settings.vision, self.level.setup.sky)
        near = distance(body.eye, centre_of(cell)) <= REACH
        return near and is_in_sight(self.eyes.renderers().renderer(actor.name), camera, cell)

    def renew(self, actor: ActorState, target: Target, cause: int) -> None:
        if isinstance(target, ObjectId):
            self.level.emit(ObjectRenewed(actor.name, target.observation, target.id, cause=cause))
        elif isinstance(target, EntityId) and (body := self.body_of(actor, target)) and self.perceives(actor, body):
            self.level.emit(EntityRenewed(actor.name, figure_of(body), cause=cause))
