"""One capture: from a camera to the picture, the entities in sight, and what is new to the actor."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...core.actions.sight import Change, SeenEntity, SeenObject
from ...core.geometry import EYE_HEIGHT, TICKS_PER_SECOND, UNIT, Pos, distance
from ...core.settings.perception import Perception
from ...eventlog.events.sight import Camera, Figure, Patch
from ...world.blocks.states import UNKNOWN, BlockState
from ..actor_map.state import ActorMap
from ..actor_map.update import map_after_look
from ..raycast.buffers import RayBuffers
from ..raycast.rays import feet_of, rays_of
from ..render.actor_renderers import ActorRenderers
from ..render.coverage import Coverage
from ..render.renderer import Render, Renderer
from ..render.stored_frames import LookFiles, frame_files
from .cameras import cast_from
from .changes import most_pressing, motion_of, seen_entity
from .signs import sign_cells
from .state import ActorSight
from .visible_entities import Lineup, line_up

MAX_KEPT_PIXELS = 1 << 21
"""Beyond this, the oldest of the pictures that a worker keeps are let go."""


@dataclass(frozen=True, eq=False)
class BlockCast:
    """The blocks that a camera sees."""

    camera: Camera
    blocks: RayBuffers
    coverage: Coverage


def cast_blocks(renderer: Renderer, camera: Camera) -> BlockCast:
    return BlockCast(camera, *cast_from(renderer, camera))


class CaptureJob(NamedTuple):
    """A `glance` keeps no picture. A `cast` stops at the blocks, for a look that a budget holds back. A `picture` is
    only that, and has no objects.

    `near` are the bodies that may be seen. `is_unchanged` says that nothing has changed in this actor's last cast,
    if that had the same camera. `tick` is when the bodies stood there.
    """

    purpose: Literal["look", "glance", "cast", "picture"]
    actor: str
    body: int
    camera: Camera
    near: tuple[Figure, ...]
    sight: ActorSight
    actor_map: ActorMap
    tick: int
    number: int = 0
    is_unchanged: bool = False
    wants_files: bool = False


class CaptureResult(NamedTuple):
    """`figures` are all the bodies in sight, nearest first, and `entities` those that the actor is told of.

    A look has its `render`. Its `files` are `None` while a worker is still making them.
    """

    actor: str
    coverage: Coverage
    actor_map: ActorMap
    patch: Patch | None = None
    objects: tuple[SeenObject, ...] = ()
    figures: tuple[Figure, ...] = ()
    lineup: Lineup = Lineup({}, [], [], [])
    entities: tuple[SeenEntity, ...] = ()
    changes: tuple[Change, ...] = ()
    changes_left_out: int = 0
    render: Render | None = None
    pixel_hash: str = ""
    files: LookFiles | None = LookFiles()
    light: int = 0
    sign_cells: tuple[Pos, ...] = ()


class _CachedRender(NamedTuple):
    block_cast: BlockCast
    near: tuple[Figure, ...] = ()
    render: Render | None = None
    pixel_hash: str = ""


class Capturer:
    """Only one thread may call it. It keeps each actor's last picture, in case the view has not changed."""

    def __init__(self, renderers: ActorRenderers) -> None:
        self.renderers = renderers
        self._last: dict[str, _CachedRender] = {}
        self._ahead: dict[tuple[str, Camera], BlockCast] = {}
        self._stored: dict[str, tuple[str, LookFiles]] = {}

    def cast_ahead(self, cameras: Iterable[tuple[str, Camera]]) -> None:
        """Cast the blocks of these actors' next looks, in place of any others. Call it again if the world changes."""
        self._ahead = {}
        for actor, camera in cameras:
            (renderer := self.renderers.renderer(actor)).prepare(camera)
            self._ahead[actor, camera] = cast_blocks(renderer, camera)

    def capture(self, job: CaptureJob) -> CaptureResult:
        renderer, last = self.renderers.renderer(job.actor), self._last.get(job.actor)
        renderer.prepare(job.camera)
        if job.purpose == "picture":
            ahead = self._ahead.pop((job.actor, job.camera), None)
            view = ahead.coverage.view if ahead else rays_of(job.camera)
            blocks = ahead.blocks if ahead else renderer.cast(view, horizon=job.camera.horizon)
            render = renderer.draw_bodies(view, blocks, job.near, None)
            return CaptureResult(job.actor, Coverage(view, render.reach), job.actor_map, render=render)
        if last and job.is_unchanged and last.block_cast.camera == job.camera:
            block_cast = last.block_cast
        elif (job.actor, job.camera) in self._ahead:
            block_cast = self._ahead.pop((job.actor, job.camera))
        else:
            block_cast = cast_blocks(renderer, job.camera)
        if job.purpose == "cast":
            self._keep(job.actor, last if last and last.block_cast is block_cast else _CachedRender(block_cast))
            return CaptureResult(job.actor, block_cast.coverage, job.actor_map)
        settings, rays = self.renderers.settings.perception, block_cast.coverage.view
        if job.purpose == "glance":
            objects = renderer.objects(rays, block_cast.blocks, 0)[0]
            return _entities_and_changes(job, renderer, block_cast, None, settings)._replace(objects=objects)
        if last and last.render and last.block_cast is block_cast and _shows_the_same(renderer, last, job.near):
            render, pixel_hash = last.render.renumbered(job.number), last.pixel_hash
        else:
            render = renderer.draw_bodies(rays, block_cast.blocks, job.near, job.number)
            pixel_hash = render.frame.pixel_hash()
        self._keep(job.actor, _CachedRender(block_cast, job.near, render, pixel_hash))
        return _entities_and_changes(job, renderer, block_cast, render, settings)._replace(
            objects=render.objects,
            render=render,
            pixel_hash=pixel_hash,
            files=self.files(job.actor, render, pixel_hash) if job.wants_files else LookFiles(),
            light=renderer.brightness(rays),
            sign_cells=sign_cells(renderer.world, rays, block_cast.blocks, render.frame, render.objects),
        )

    def files(self, actor: str, render: Render, pixel_hash: str) -> LookFiles:
        """Encode a look, unless the actor's last one had the same pixels."""
        last_hash, last = self._stored.get(actor, ("", LookFiles()))
        if last_hash == pixel_hash:
            return last
        # The run itself holds all that it takes to cast the other arrays again, unless a pack drew them.
        new = frame_files(render.frame, render.view, with_arrays=bool(self.renderers.settings.vision.textures.in_use))
        refs = tuple([file.ref for file in new])
        self._stored[actor] = pixel_hash, LookFiles(refs)
        return LookFiles(refs, new)

    def _keep(self, actor: str, cached: _CachedRender) -> None:
        self._last.pop(actor, None)
        self._last[actor] = cached
        if len(self._last) * len(cached.block_cast.coverage.reach) > MAX_KEPT_PIXELS and len(self._last) > 1:
            del self._last[next(iter(self._last))]


def _shows_the_same(renderer: Renderer, last: _CachedRender, near: tuple[Figure, ...]) -> bool:
    """Light may have come to a body that has not moved."""
    if last.render is None or last.near != near:
        return False
    lit = renderer.made_out(last.render.view, last.render.in_frame)
    return {figure.body for figure in lit} == {*last.render.figure_bounds, *(f.body for f in last.render.undrawn)}


def _entities_and_changes(
    job: CaptureJob, renderer: Renderer, block_cast: BlockCast, render: Render | None, settings: Perception
) -> CaptureResult:
    """Find the entities in sight and the news for the map, and compare both with what the actor saw before."""
    camera, coverage, sight = job.camera, block_cast.coverage, job.sight
    drawn = render.figure_bounds if render else {}
    aimed = [figure for figure in render.in_frame if figure.body not in drawn] if render else None
    lineup = line_up(renderer, coverage.view, camera.horizon, job.near, drawn, aimed=aimed)
    lineup.visible.update(drawn)
    # An entity has gone only if the place where it stood is in sight.
    feet, radius = (camera.eye[0], camera.eye[1] - EYE_HEIGHT, camera.eye[2]), settings.entity_radius * UNIT
    missing = [sight.known[body] for body in sight.in_view if body not in lineup.visible and body in sight.known]
    missing = [known for known in missing if distance(feet, known.figure.point) <= radius]
    figures, spots = tuple([f for f in job.near if f.body in lineup.visible]), [known.figure for known in missing]
    vacant = line_up(renderer, coverage.view, camera.horizon, spots, behind=figures).visible if spots else {}
    after, patch, cells = map_after_look(
        job.actor_map, renderer.world, coverage, block_cast.blocks, feet_of(camera), settings.map_radius
    )
    if render and sight.observations and sight.observations[-1].stale_by is not None:
        cells += _changed_objects(renderer, coverage, sight.observations[-1].objects, job.actor_map, patch)
    told, oldest = figures[: settings.max_entities], job.tick - settings.scene_ttl_seconds * TICKS_PER_SECOND
    ids, entities = sight.ids_for(told), []
    for figure in told:
        before = sight.known.get(figure.body)
        motion = motion_of(camera, figure, before if before and before.tick >= oldest else None, job.tick)
        entities.append(seen_entity(camera, figure, lineup.visible[figure.body], ids, motion, job.body))
    news = [("entity_approaching", e.id, f) for e, f in zip(entities, told, strict=True) if e.motion == "approaching"]
    news += [("entity_gone", known.id, known.figure) for known in missing if known.figure.body in vacant]
    noticed = sight.in_view if render else sight.watched
    news += [("entity_appeared", ids[figure.body], figure) for figure in told if figure.body not in noticed]
    changes = most_pressing(camera, news, cells)
    return CaptureResult(job.actor, coverage, after, patch, (), figures, lineup, tuple(entities), *changes)


def _changed_objects(
    renderer: Renderer, coverage: Coverage, objects: tuple[SeenObject, ...], actor_map: ActorMap, patch: Patch
) -> list[tuple[Pos, BlockState, BlockState]]:
    """Compare the last look's objects where the map does not."""
    world, changed = renderer.world, []
    for seen in objects:
        now = world.state(seen.cell)
        if now.text != seen.state and now.id != UNKNOWN and now.fluid != seen.name:
            mapped = all(0 <= at - low < edge for at, low, edge in zip(seen.cell, patch.low, patch.shape, strict=True))
            if (not mapped or actor_map.state(seen.cell).id == UNKNOWN) and coverage.covers(seen.cell):
                changed.append((seen.cell, world.palette.stored(seen.state), now))
    return list({change[0]: change for change in changed}.values())
