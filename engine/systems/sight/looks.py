"""Looks: who may begin one, when it is ready, and what it gives."""

from collections.abc import Callable, Iterator

from msgspec.structs import force_setattr, replace

from ....actors.perception_pool import PerceptionPool
from ....core.actions.sight import Look, Observation
from ....core.geometry import TICKS_PER_SECOND, UNIT, distance
from ....core.settings.vision import MAX_IMAGE_EDGE
from ....eventlog.events.sight import Camera, CaptureBegan, CaptureCancelled, Figure, Observed
from ....perception.actor_map.state import ActorMaps, blank_map
from ....perception.look.budgets import endings, is_budgeted, place_in_line, work_of
from ....perception.look.cameras import look_camera, off_the_diagonal
from ....perception.look.capture import CaptureJob, CaptureResult
from ....perception.look.crowd import Crowd
from ....perception.look.state import ActorSight, SightState
from ....perception.look.visible_entities import figures_near
from ....perception.memory.state import goal_summaries
from ....perception.observation.from_capture import add_overview, observation_of
from ....perception.render.actor_renderers import ActorRenderers
from ....perception.render.renderer import Render
from ....world.state.live_world import LiveWorld
from ....world.state.records import ActorState, Task
from ..ended_actions import Endings
from ..outputs import Outputs
from .freshness import HELD, FreshnessTracker
from .percept import Percept

BODIES_PER_VIEWER = 64
"""With more than this, searching around each viewer is quicker than making a table of all bodies."""


def refused_look(actor: ActorState, tick: int, reason: str, message: str) -> Observation:
    return Observation(ok=False, reason=reason, message=message, actor=actor.name, tick=tick)


class Looks:
    def __init__(
        self,
        level: LiveWorld,
        ended: Endings,
        outputs: Outputs,
        renderers: ActorRenderers,
        freshness: FreshnessTracker,
        pool: PerceptionPool,
    ) -> None:
        self._level, self._ended, self._outputs = level, ended, outputs
        self._renderers, self._freshness, self._pool = renderers, freshness, pool
        self._sights, self._actor_maps = level.run_state.part(SightState), level.run_state.part(ActorMaps)
        self._delivered: list[Observation] = []
        self._without_files: list[tuple[Observed, CaptureResult]] = []
        self._unread_by_pictures = ActorSight(), blank_map(level.palette)

    def add_overviews(self) -> None:
        while self._delivered:
            add_overview(self._delivered.pop(), self._level.run_state)

    def add_files(self) -> None:
        """Name the late files in their events. Nothing reads those before the tick is stored."""
        looks, self._without_files = self._without_files, []
        late = self._pool.late_files([result for _, result in looks]) if looks else []
        for (observed, _), files in zip(looks, late, strict=True):
            force_setattr(observed, "files", files.refs)
            self._outputs.store(files.new)

    def advance(self, looking: list[ActorState], meanwhile: Callable[[], None]) -> list[Percept]:
        """Serve the actors whose action is a look, and return what those that get one perceive."""
        level, held = self._level, self._sights.captures
        admitted = self._admit([actor for actor in looking if actor.name not in held])
        jobs = [self._new_job(actor, *scene) for actor, scene in zip(admitted, self._scenes(admitted), strict=True)]
        if is_budgeted(level.settings.vision) or held:
            self._hold([job._replace(purpose="cast") for job in jobs])
            jobs = self._paid_for()
        results = self._pool.as_they_come(jobs, meanwhile)
        return [self._deliver(job, result) for job, result in zip(jobs, results, strict=True)]

    def pictures(self, actors: list[ActorState]) -> list[Render]:
        scenes = zip(actors, self._scenes(actors), strict=True)
        unread = self._unread_by_pictures
        jobs = [CaptureJob("picture", actor.name, actor.body, *scene, *unread, 0) for actor, scene in scenes]
        return [result.render for result in self._pool.capture(jobs) if result.render]

    def expect_pictures(self, actors: list[ActorState]) -> None:
        """Call it once the world has stopped moving."""
        if self._pool.has_processes:
            level, vision, sky = self._level, self._level.settings.vision, self._level.setup.sky
            self._pool.expect([(actor.name, look_camera(level.body_of(actor).pose, vision, sky)) for actor in actors])

    def _admit(self, asking: list[ActorState]) -> list[ActorState]:
        """Return the actors whose look begins now, and refuse those that have waited too long."""
        level, vision = self._level, self._level.settings.vision
        ready: dict[str, int] = {}
        for actor in asking:
            last = self._sights.of(actor.name).observations[-1:]
            rested = last[0].tick + round(vision.cooldown_seconds * TICKS_PER_SECOND) if last else 0
            if (tick := max(self._task(actor).first_tick, rested)) <= level.tick:
                ready[actor.name] = tick
        line = [actor for actor in asking if actor.name in ready]
        if vision.max_concurrent_captures is None and not is_budgeted(vision):
            return line
        since = {name: self._sights.of(name).waiting_since or tick for name, tick in ready.items()}
        room = max(
            (vision.max_concurrent_captures or len(line) + len(self._sights.captures)) - len(self._sights.captures), 0
        )
        if room and len(line) > 1:
            players = [
                level.body_of(actor).point for actor in level.actor_table.actors.values() if actor.mind == "none"
            ]

            def place(actor: ActorState) -> float:
                nearest = min((distance(level.body_of(actor).point, point) for point in players), default=None)
                return place_in_line(since[actor.name], actor.importance, nearest)

            line.sort(key=place)
        for actor in line[room:]:
            if level.tick - ready[actor.name] + 1 >= vision.timeout_ticks:
                self._time_out(actor, since[actor.name], "for its turn")
        return line[:room]

    def _time_out(self, actor: ActorState, since: int | None, for_what: str) -> None:
        level = self._level
        message = f"The look waited {level.settings.vision.timeout_ticks} ticks {for_what}."
        cancelled = level.emit(CaptureCancelled(actor.name, "timed_out", since, cause=self._task(actor).seq))
        if not self._ended.has_look_of(actor):
            self._ended.end(actor, refused_look(actor, level.tick, "timed_out", message), cancelled)

    def _scenes(self, actors: list[ActorState]) -> Iterator[tuple[Camera, tuple[Figure, ...]]]:
        """Yield each actor's camera, and the bodies near it."""
        level, table, settings = self._level, self._level.actor_table, self._level.settings
        crowd = Crowd(table, level.tick) if len(actors) * BODIES_PER_VIEWER > len(table.bodies) else None
        for actor in actors:
            body, concealment = level.body_of(actor), self._renderers.concealment(actor.name)
            if crowd is None:
                near = figures_near(table, body, settings.perception, concealment, level.tick)
            else:
                near = tuple(crowd.near(body, round(settings.perception.entity_radius * UNIT), concealment))
            yield look_camera(body.pose, settings.vision, level.setup.sky), near

    def expect(self) -> None:
        """Call it once the minds have chosen. An actor that is about to look will most likely stay where it is."""
        level, vision, cameras = self._level, self._level.settings.vision, []
        for actor in level.actor_table.actors.values() if self._pool.has_processes else ():
            if actor.task and type(actor.task.action) is Look and actor.task.first_tick > level.tick:
                camera = self._sized(actor, look_camera(level.body_of(actor).pose, vision, level.setup.sky))
                if not self._is_unchanged(actor, camera):
                    cameras.append((actor.name, camera))
        if cameras:
            self._pool.expect(cameras)

    def _sized(self, actor: ActorState, camera: Camera) -> Camera:
        if isinstance(action := self._task(actor).action, Look) and (width := action.width):
            height = min(max(1, width * camera.height // camera.width), MAX_IMAGE_EDGE)
            return off_the_diagonal(replace(camera, width=width, height=height))
        return camera

    def _is_unchanged(self, actor: ActorState, camera: Camera) -> bool:
        last = self._sights.of(actor.name).observations[-1:]
        return bool(last) and last[0].camera == camera and self._freshness.is_fresh(actor.name, last[0].number)

    def _new_job(self, actor: ActorState, camera: Camera, near: tuple[Figure, ...]) -> CaptureJob:
        camera = self._sized(actor, camera)
        return self._job(actor, camera, near, self._level.tick, self._is_unchanged(actor, camera))

    def _job(
        self, actor: ActorState, camera: Camera, near: tuple[Figure, ...], tick: int, unchanged: bool
    ) -> CaptureJob:
        sight, actor_map = self._sights.of(actor.name), self._actor_maps.of(actor.name)
        storing = self._outputs.keeps_images and self._level.settings.vision.keep == "images"
        return CaptureJob(
            "look", actor.name, actor.body, camera, near, sight, actor_map, tick, sight.looks + 1, unchanged, storing
        )

    def _cause(self, name: str) -> int:
        held = self._sights.captures.get(name)
        return self._task(self._level.actor_table.actors[name]).seq if held is None else held.seq

    def _task(self, actor: ActorState) -> Task:
        task = self._level.actor_table.looks_aside.get(actor.name) or actor.task
        assert task is not None
        return task

    def _hold(self, jobs: list[CaptureJob]) -> None:
        level = self._level
        for job, result in zip(jobs, self._pool.capture(jobs), strict=True):
            work = work_of(result.coverage.reach, level.settings.vision)
            level.emit(CaptureBegan(job.actor, job.camera, job.near, work, cause=self._cause(job.actor)))
            self._freshness.add(job.actor, HELD, result.coverage)

    def _paid_for(self) -> list[CaptureJob]:
        level, jobs = self._level, []
        for name, in_time in list(endings(self._sights, level.tick, level.settings.vision.timeout_ticks)):
            actor, held = level.actor_table.actors[name], self._sights.captures[name]
            if not in_time:
                self._time_out(actor, None, "for the budgets to pay for it")
            elif not self._ended.has_look_of(actor):
                # A change in its view would have cancelled it.
                jobs.append(self._job(actor, held.camera, held.figures, held.tick, True))
        return jobs

    def _deliver(self, job: CaptureJob, result: CaptureResult) -> Percept:
        level, name, lineup = self._level, job.actor, result.lineup
        actor = level.actor_table.actors[name]
        observed = Observed(
            name,
            job.number,
            job.camera,
            result.pixel_hash,
            result.figures,
            tuple([figure.body for figure in result.figures[: len(result.entities)]]),
            result.files.refs if result.files else (),
            result.patch,
            tuple(lineup.outside_fov),
            tuple(lineup.occluded),
            tuple(lineup.unknown),
            level.tick - job.tick,
            cause=self._cause(name),
        )
        seq = level.emit(observed)
        if result.files is None:
            self._without_files.append((observed, result))
        else:
            self._outputs.store(result.files.new)
        self._actor_maps.adopt(name, result.actor_map)
        self._freshness.add(name, job.number, result.coverage)
        status, goals = level.actor_table.status(actor), goal_summaries(level.run_state, name)
        world = self._renderers.renderer(name).world
        observation = observation_of(job, result, world, level.tick, status, goals, level.setup.time_at(level.tick))
        self._delivered.append(observation)
        self._ended.end(actor, observation, seq)
        if level.settings.vision.save_images:
            self._outputs.save_look(observation)
        return Percept(actor, seq, result, world)
