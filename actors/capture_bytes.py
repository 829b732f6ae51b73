"""Captures and their results as bytes, for a worker in another process. Both ends number the block states alike."""

from typing import Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..core.actions.sight import Bounds, Change, SeenEntity, SeenObject
from ..core.actions.survey import SURVEY_EDGE
from ..core.blocks import BlockSpec
from ..core.geometry import Pos
from ..core.settings.perception import Perception
from ..core.settings.vision import Vision
from ..eventlog.events.sight import Camera, Figure, Patch
from ..perception.actor_map.state import ActorMap
from ..perception.look.capture import CaptureJob, CaptureResult
from ..perception.look.state import ActorSight
from ..perception.look.visible_entities import Lineup
from ..perception.raycast.rays import rays_of
from ..perception.render.coverage import Coverage
from ..perception.render.frame import Frame
from ..perception.render.renderer import Render
from ..perception.render.stored_frames import LookFiles
from ..world.blocks.grid import CHUNK_SHAPE, Grid
from ..world.blocks.states import Palette
from ..world.blocks.world_data import WorldData

Raw = bytearray
"""An array's memory. Unlike `bytes` it gives a writable array, which is the kind that the kernels were compiled for."""


def _raw(array: NDArray[Any]) -> Any:
    return np.ascontiguousarray(array).data


class PackedWorld(msgspec.Struct, array_like=True):
    """All of a world that a picture depends on, but for its states."""

    origin: Pos
    size: Pos
    specs: tuple[BlockSpec, ...]
    blocks: tuple[Raw, Raw]
    biomes: tuple[Raw, Raw]
    biome_names: list[str]


class PackedMap(msgspec.Struct, array_like=True):
    low: Pos
    shape: tuple[int, ...]
    cells: Raw


class PackedJob(msgspec.Struct, array_like=True):
    purpose: Literal["look", "glance", "cast", "picture"]
    actor: str
    body: int
    camera: Camera
    near: tuple[Figure, ...]
    sight: ActorSight
    actor_map: PackedMap | None
    tick: int
    number: int
    is_unchanged: bool
    wants_files: bool


class PackedBatch(msgspec.Struct, array_like=True):
    """`states` are those that the palette has gained since the last batch, and `changes` have a cell and two states.

    `world` replaces the worker's, and `settings` its renderers. `ahead` are looks that the next batch will likely hold.
    """

    world: PackedWorld | None
    states: list[str]
    changes: list[tuple[Pos, str, str]]
    settings: tuple[Vision, Perception] | None
    ahead: list[tuple[str, Camera]]
    jobs: list[PackedJob]


class _PackedCoverage(msgspec.Struct, array_like=True):
    """A `color` of `None` is the frame's."""

    reach: Raw
    survey: tuple[Pos, Raw]
    color: Raw | None
    end: Raw | None


class _PackedRender(msgspec.Struct, array_like=True):
    frame: tuple[Raw, Raw, Raw, Raw]
    objects_left_out: int
    figure_bounds: dict[int, Bounds]


class PackedResult(msgspec.Struct, array_like=True):
    """`figures` are the bodies of the job's `near` that are in sight. `finished` is by `time.perf_counter`."""

    coverage: _PackedCoverage
    actor_map: PackedMap | None
    patch: Patch | None
    objects: tuple[SeenObject, ...]
    figures: list[int]
    lineup: Lineup
    entities: tuple[SeenEntity, ...]
    changes: tuple[Change, ...]
    changes_left_out: int
    render: _PackedRender | None
    pixel_hash: str
    light: int
    sign_cells: tuple[Pos, ...]
    finished: float


def pack_world(world: WorldData) -> PackedWorld:
    blocks, biomes = ((_raw(grid.slots), _raw(grid.pool)) for grid in (world.grid, world.biomes))
    return PackedWorld(world.origin, world.size, world.palette.specs, blocks, biomes, world.biome_names)


def unpack_world(packed: PackedWorld) -> WorldData:
    def fill(grid: Grid, slots: Raw, pool: Raw) -> None:
        rows = np.frombuffer(pool, np.uint16).reshape(-1, *CHUNK_SHAPE)
        grid.adopt(np.frombuffer(slots, np.int32).reshape(grid.slots.shape), rows)

    world = WorldData(packed.size, packed.origin, Palette(packed.specs))
    fill(world.grid, *packed.blocks)
    fill(world.biomes, *packed.biomes)
    world.biome_names = packed.biome_names
    return world


def _pack_map(actor_map: ActorMap) -> PackedMap | None:
    return PackedMap(actor_map.low, actor_map.cells.shape, _raw(actor_map.cells)) if actor_map.cells.size else None


def _unpack_map(packed: PackedMap | None, otherwise: ActorMap) -> ActorMap:
    if packed is None:
        return otherwise
    return ActorMap(otherwise.palette, packed.low, np.frombuffer(packed.cells, np.uint16).reshape(packed.shape))


def has_files(job: CaptureJob) -> bool:
    """The files of a batch's looks follow its results, in one message."""
    return job.purpose == "look" and job.wants_files


def pack_job(job: CaptureJob) -> PackedJob:
    if job.purpose in ("cast", "picture"):
        return PackedJob(*job[:5], ActorSight(), None, *job[7:])
    return PackedJob(*job[:5], job.sight.as_it_bears_on(job.near), _pack_map(job.actor_map), *job[7:])


def unpack_job(packed: PackedJob, blank: ActorMap) -> CaptureJob:
    fields = msgspec.structs.astuple(packed)
    return CaptureJob._make((*fields[:6], _unpack_map(packed.actor_map, blank), *fields[7:]))


def pack_result(job: CaptureJob, result: CaptureResult, finished: float) -> PackedResult:
    coverage, render = result.coverage, None
    color = _raw(coverage.color) if coverage.color.size else Raw()
    if result.render is not None:
        frame = result.render.frame
        arrays = _raw(frame.color), _raw(frame.depth), _raw(frame.labels), _raw(frame.object_ids)
        render = _PackedRender(arrays, result.render.objects_left_out, result.render.figure_bounds)
        color = None if np.may_share_memory(frame.color, coverage.color) else color
    end = None if coverage.ends is coverage.reach else _raw(coverage.ends)
    return PackedResult(
        _PackedCoverage(_raw(coverage.reach), (coverage.survey[0], _raw(coverage.survey[1])), color, end),
        None if result.actor_map is job.actor_map else _pack_map(result.actor_map),
        result.patch,
        result.objects,
        [figure.body for figure in result.figures],
        result.lineup,
        result.entities,
        result.changes,
        result.changes_left_out,
        render,
        result.pixel_hash,
        result.light,
        result.sign_cells,
        finished,
    )


def unpack_result(job: CaptureJob, packed: PackedResult) -> CaptureResult:
    view, covered, render = rays_of(job.camera), packed.coverage, None
    reach, color, shape = np.frombuffer(covered.reach, np.float32), covered.color, (view.height, view.width)
    if packed.render is not None:
        pixels, depth, labels, ids = packed.render.frame
        frame = Frame(
            np.ndarray((*shape, 3), np.uint8, pixels),
            np.ndarray(shape, np.float32, depth),
            np.ndarray(shape, np.uint8, labels),
            np.ndarray(shape, np.uint8, ids),
        )
        render = Render(frame, view, reach, packed.objects, packed.render.objects_left_out, packed.render.figure_bounds)
        color = pixels if color is None else color
    survey = covered.survey[0], np.ndarray((SURVEY_EDGE,) * 3, np.int32, covered.survey[1])
    end = None if covered.end is None else np.frombuffer(covered.end, np.float32)
    in_sight = set(packed.figures)
    return CaptureResult(
        job.actor,
        Coverage(view, reach, survey, np.frombuffer(color or Raw(), np.uint8).reshape(-1, 3), end),
        _unpack_map(packed.actor_map, job.actor_map),
        packed.patch,
        packed.objects,
        tuple([figure for figure in job.near if figure.body in in_sight]),
        packed.lineup,
        packed.entities,
        packed.changes,
        packed.changes_left_out,
        render,
        packed.pixel_hash,
        None if has_files(job) else LookFiles(),
        packed.light,
        packed.sign_cells,
    )
