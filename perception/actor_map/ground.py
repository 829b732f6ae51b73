"""Each actor's lasting map: the cells that it has seen or felt, wherever it has been. Routes are planned on it."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...core.assistants import player_of
from ...core.geometry import Pos, as_pos
from ...eventlog.events.blocks import BlockChanged
from ...eventlog.events.sight import Glanced, GroundSeen, Observed, Patch
from ...eventlog.state import StatePart, folds
from ...world.blocks.grid import CHUNK, CHUNK_SHAPE
from ...world.blocks.states import UNKNOWN, BlockState
from ...world.blocks.world_data import WorldData
from .state import MAX_RUN, MAX_WAITING_PATCHES, Cells, code_type

MAX_CHUNKS = 512
"""They take 4 MiB. With more, those farthest from the latest news are forgotten."""
FORGOTTEN_AT_ONCE = 64
FIRST_CHUNKS = 15
MAX_BUMPS = 256
"""Beyond this, the earliest of the cells that were not as they looked is again taken for what it looks."""


class _Saved(msgspec.Struct):
    """Most cells are unknown or air, so they are kept as runs: the code of each one's state, and its length."""

    states: list[str]
    chunks: list[Pos]
    codes: bytes
    lengths: bytes
    bumps: list[tuple[Pos, str]]


def cell_patch(cell: Pos, state: str) -> Patch:
    return Patch(cell, (1, 1, 1), (state,), b"\1", b"\1")


class GroundMap:
    """Laid out as a `Grid`, but row 0 is all `UNKNOWN`. Rows 1 to `count` are in use.

    `chunks` has each row's place in `slots`, and `stamps` the `version` in which it was last written.
    """

    def __init__(self, world: WorldData) -> None:
        self._world = world
        grid = self._grid = world.grid
        self.palette, self.frame = world.palette, np.array([*grid.low, *grid.high, *grid.first_chunk], np.int64)
        self.slots = np.zeros(grid.slots.shape, np.int32)
        self.version = 0
        self.bumps: dict[Pos, str] = {}
        self._hold(np.empty((0, 3), np.int64), np.empty((0, *CHUNK_SHAPE), np.uint16), FIRST_CHUNKS)

    def _hold(self, chunks: NDArray[np.int64], cells: Cells, room: int) -> None:
        count = self.count = len(chunks)
        self.pool = np.full((room + 1, *CHUNK_SHAPE), UNKNOWN, np.uint16)
        self.chunks, self.version = np.zeros((room + 1, 3), np.int64), self.version + 1
        self.pool[1 : count + 1], self.chunks[1 : count + 1] = cells, chunks
        self.stamps = np.full(room + 1, self.version, np.int64)
        self.slots[tuple(chunks.T)] = np.arange(1, count + 1)

    def _make_room(self, near: Pos) -> None:
        chunks, cells = self.chunks[1:], self.pool[1:]
        if len(chunks) < MAX_CHUNKS:
            self._hold(chunks, cells, min(2 * len(chunks), MAX_CHUNKS))
            return
        gaps = np.square(chunks + self.frame[6:] - np.array(near) // CHUNK).sum(axis=1)
        kept = np.lexsort((*chunks.T, gaps))[:-FORGOTTEN_AT_ONCE]
        self.slots[tuple(chunks.T)] = 0
        self._hold(chunks[kept], cells[kept], MAX_CHUNKS)

    def state(self, cell: Pos) -> BlockState:
        if not self._grid.contains(cell):
            return self.palette.air
        (x, y, z), first = cell, self._grid.first_chunk
        row = self.slots.item((x >> 4) - first[0], (y >> 4) - first[1], (z >> 4) - first[2])
        return self.palette.states[self.pool.item(row, x & 15, y & 15, z & 15)]

    def learn(self, patch: Patch) -> None:
        self._write(patch)
        for cell, text in self.bumps.items():
            if self.state(cell).text != text:
                self._write(cell_patch(cell, text))

    def _write(self, patch: Patch) -> None:
        from .ground_kernel import FULL, write_runs  # It loads the compiler, which most replays do not need.

        known = np.array([UNKNOWN, *[self.palette.stored(text).id for text in patch.states]], np.uint16)
        ids = known.take(np.frombuffer(patch.codes, code_type(patch.states)))
        news = (patch.low, patch.shape), np.frombuffer(patch.lengths, np.uint8), ids
        self.version += 1
        # Each round makes room, and a patch spans far fewer chunks than a map holds.
        while (count := write_runs(self._store(), self.count, self.version, *news)) == FULL:
            self._make_room(as_pos([low + edge // 2 for low, edge in zip(patch.low, patch.shape, strict=True)]))
        self.count = count

    def _store(self) -> tuple[Any, ...]:
        return self.frame, self.slots, self.pool, self.chunks, self.stamps

    def copied(self) -> Callable[[], "GroundMap"]:
        """Return a function that makes copies of the map as it is now."""
        chunks, cells = self.chunks[1 : self.count + 1].copy(), self.pool[1 : self.count + 1].copy()
        bumps = dict(self.bumps)

        def copy() -> GroundMap:
            ground = GroundMap(self._world)
            ground._hold(chunks, cells, max(len(cells), FIRST_CHUNKS))
            ground.bumps = bumps
            return ground

        return copy

    def saved(self) -> _Saved:
        """Neither palette ids nor the order of the rows leave a trace in it."""
        rows = np.lexsort(self.chunks[1 : self.count + 1].T) + 1
        cells, states = self.pool[rows].ravel(), self.palette.states
        begins = np.ones(len(cells), bool)
        np.not_equal(cells[1:], cells[:-1], out=begins[1:])
        begins[::MAX_RUN] = True
        starts = np.flatnonzero(begins)
        ids, lengths = cells[starts], np.diff(starts, append=len(cells)).astype(np.uint8)
        used = sorted((states[id].text, id) for id in np.flatnonzero(np.bincount(ids)).tolist())
        texts = [text for text, _ in used]
        codes = np.zeros(len(states), code_type(tuple(texts)))
        codes[[id for _, id in used]] = np.arange(len(used))
        runs = codes.take(ids).tobytes(), lengths.tobytes()
        return _Saved(texts, self.chunks[rows].tolist(), *runs, list(self.bumps.items()))

    def restore(self, saved: _Saved) -> None:
        ids = np.array([self.palette.stored(text).id for text in saved.states], np.uint16)
        runs = ids.take(np.frombuffer(saved.codes, code_type(tuple(saved.states))))
        cells = runs.repeat(np.frombuffer(saved.lengths, np.uint8)).reshape(-1, *CHUNK_SHAPE)
        self._hold(np.array(saved.chunks, np.int64).reshape(-1, 3), cells, max(len(cells), FIRST_CHUNKS))
        self.bumps = dict(saved.bumps)


class GroundMaps(StatePart):
    """A replay seldom reads a map, so its patches wait until one does. Only one thread may call it.

    `first_world` loads the world as the run began with it, which residents know.
    """

    world: WorldData

    def __post_init__(self) -> None:
        self.first_world: Callable[[], WorldData] | None = None
        self._maps: dict[str, GroundMap] = {}
        self._waiting: dict[str, list[Patch]] = {}
        self._packed: dict[str, _Saved] = {}
        self._copies: dict[str, tuple[Callable[[], GroundMap], list[Patch]]] = {}

    def of(self, actor: str) -> GroundMap:
        ground = self._maps.get(actor)
        if ground is None:
            ground = self._maps[actor] = GroundMap(self.world)
            if actor in self._packed:
                ground.restore(self._packed.pop(actor))
        for patch in self._waiting.pop(actor, ()):
            ground.learn(patch)
        return ground

    def as_it_is(self, actor: str) -> Callable[[], GroundMap]:
        """Return a function that gives the map as it is now, however late and on whichever thread it is called.

        Every look asks and few call, so a map is copied only now and then, and the patches since are kept with that.
        """
        if actor not in self._copies:
            self._copies[actor] = self.of(actor).copied(), []
        copy, patches = self._copies[actor][0], tuple(self._copies[actor][1])

        def rebuilt() -> GroundMap:
            ground = copy()
            for patch in patches:
                ground.learn(patch)
            return ground

        return rebuilt

    def _add(self, actor: str, patch: Patch | None) -> None:
        if patch is not None and patch.states:
            waiting = self._waiting.setdefault(actor, [])
            waiting.append(patch)
            if len(waiting) > MAX_WAITING_PATCHES:
                self.of(actor)
            if actor in self._copies:
                self._copies[actor][1].append(patch)
                if len(self._copies[actor][1]) > MAX_WAITING_PATCHES:
                    del self._copies[actor]

    @folds(Observed, Glanced)
    def _looked(self, event: Observed | Glanced) -> None:
        self._add(player_of(event.actor), event.patch)

    @folds(GroundSeen)
    def _walked(self, event: GroundSeen) -> None:
        for cell, text in event.bumped:
            bumps = self.of(event.actor).bumps
            bumps[cell] = text
            self._copies.pop(event.actor, None)
            if len(bumps) > MAX_BUMPS:
                del bumps[next(iter(bumps))]
            self._add(event.actor, cell_patch(cell, text))
        self._add(event.actor, event.patch)

    @folds(BlockChanged, in_bulk=True)
    def _blocks_changed(self, events: Sequence[BlockChanged]) -> None:
        for event in events:
            if event.actor is not None:
                self._add(event.actor, cell_patch(event.pos, event.new))

    def saved(self) -> bytes:
        maps = ((name, self.of(name)) for name in sorted({*self._maps, *self._waiting, *self._packed}))
        return msgspec.msgpack.encode({name: ground.saved() for name, ground in maps if ground.count})

    def restore(self, saved: bytes) -> None:
        self._maps, self._waiting, self._copies = {}, {}, {}
        self._packed = msgspec.msgpack.decode(saved, type=dict[str, _Saved])
