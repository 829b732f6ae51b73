"""The folded state of all bodies, and finding them by place or kind."""

import bisect
import copy

from ...core.geometry import UNIT, Point, Pos, distance
from ...eventlog.events.bodies import (
    BodyChanged,
    BodyRemoved,
    BodySpawned,
    BreathChanged,
    Damaged,
    DoorwayTaken,
    Moved,
    StackChanged,
    TargetChanged,
)
from ...eventlog.events.game import MobHealed
from ...eventlog.state import StatePart, folds
from .records import IMMUNE_TICKS, Body

BUCKET_BITS = 18
"""Bodies are indexed by square buckets of 2**18 units, about eight blocks, a side."""
MAX_HALF_WIDTH = UNIT


class BodyTable(StatePart):
    """`awake` holds the bodies that may not be at rest. It may hold too many, so it need not be saved.

    `breath` has the seconds that are left to those without air, and `doorways` the cells of those that stand in one.
    `last_removed` has the kinds of the bodies that went in `last_removed_tick`, for the triggers that follow that tick.
    """

    bodies: dict[int, Body] = {}
    last_id: int = 0
    breath: dict[int, int] = {}
    doorways: dict[int, Pos] = {}
    last_removed: dict[int, str] = {}
    last_removed_tick: int = 0

    def __post_init__(self) -> None:
        self.awake: set[int] = set()
        self._buckets: dict[tuple[int, int], dict[int, Body]] = {}
        self._last_moves: dict[int, Moved] = {}
        self._bucket_of: dict[int, tuple[int, int]] = {}
        self._kinds: dict[str, dict[int, Body]] = {}
        for body in self.bodies.values():
            self._enter(body)
        self.taken_doorways: dict[Pos, list[int]] = {}
        for number, cell in self.doorways.items():
            self.taken_doorways.setdefault(cell, []).append(number)

    def restore(self, saved: bytes) -> None:
        super().restore(saved)
        self.__post_init__()

    def _enter(self, body: Body) -> None:
        self.bodies[body.id] = self._kinds.setdefault(body.kind, {})[body.id] = body
        self.awake.add(body.id)
        self.reindex(body)

    def reindex(self, body: Body) -> None:
        """Note where a body is now."""
        if body.absent:
            return
        bucket, old = (body.x >> BUCKET_BITS, body.z >> BUCKET_BITS), self._bucket_of.get(body.id)
        if bucket != old:
            if old is not None:
                del self._buckets[old][body.id]
            self._bucket_of[body.id] = bucket
            self._buckets.setdefault(bucket, {})[body.id] = body

    def of_kind(self, kind: str) -> list[Body]:
        """Return the bodies of one kind, oldest first."""
        return list(self._kinds.get(kind, {}).values())

    def count(self, kind: str) -> int:
        return len(self._kinds.get(kind, ()))

    def oldest(self, kind: str) -> Body | None:
        return next(iter(self._kinds.get(kind, {}).values()), None)

    def within(self, low: Point, high: Point) -> list[Body]:
        """Return the bodies that overlap a box, oldest first."""
        (x0, y0, z0), (x1, y1, z1) = low, high
        found = [
            body
            for x in range((x0 - MAX_HALF_WIDTH) >> BUCKET_BITS, ((x1 + MAX_HALF_WIDTH) >> BUCKET_BITS) + 1)
            for z in range((z0 - MAX_HALF_WIDTH) >> BUCKET_BITS, ((z1 + MAX_HALF_WIDTH) >> BUCKET_BITS) + 1)
            if (bucket := self._buckets.get((x, z)))
            for body in bucket.values()
            if x0 - (half := body.width // 2) < body.x < x1 + half
            and z0 - half < body.z < z1 + half
            and y0 - body.height < body.y < y1
        ]
        return sorted(found, key=lambda body: body.id) if len(found) > 1 else found

    def in_cell(self, pos: Pos) -> list[Body]:
        x, y, z = pos[0] * UNIT, pos[1] * UNIT, pos[2] * UNIT
        return self.within((x, y, z), (x + UNIT, y + UNIT, z + UNIT))

    def around(self, point: Point, radius: int) -> list[Body]:
        """Return the bodies whose feet are within a radius of a point, oldest first."""
        x, y, z = point
        near = self.within((x - radius, y - radius, z - radius), (x + radius, y + radius + 1, z + radius))
        return [body for body in near if distance(point, body.point) <= radius]

    @folds(BodySpawned)
    def _body_spawned(self, e: BodySpawned) -> None:
        self.last_id = e.body
        body = Body(e.body, e.entity, *e.point, width=e.width, height=e.height, health=e.health, data=dict(e.data))
        body.vx, body.vy, body.vz = e.velocity or (0, 0, 0)
        body.yaw, body.pitch = e.yaw, e.pitch
        body.item, body.count, body.born, body.seq = e.item, e.count, e.tick, e.seq
        body.components = copy.deepcopy(e.components)
        self._enter(body)

    @folds(BodyRemoved)
    def _body_removed(self, event: BodyRemoved) -> None:
        body = self.bodies.pop(event.body)
        if event.tick != self.last_removed_tick:
            self.last_removed, self.last_removed_tick = {}, event.tick
        self.last_removed[body.id] = body.kind
        del self._kinds[body.kind][body.id], self._buckets[self._bucket_of.pop(body.id)][body.id]
        self.awake.discard(body.id)
        self._last_moves.pop(body.id, None)
        self._forget_place(body.id)

    def _forget_place(self, number: int) -> None:
        self.breath.pop(number, None)
        self._leave_doorway(number)

    def _leave_doorway(self, number: int) -> None:
        if (cell := self.doorways.pop(number, None)) is not None:
            self.taken_doorways[cell].remove(number)
            if not self.taken_doorways[cell]:
                del self.taken_doorways[cell]

    @folds(DoorwayTaken)
    def _doorway_taken(self, event: DoorwayTaken) -> None:
        self._leave_doorway(event.body)
        if event.cell is not None:
            self.doorways[event.body] = event.cell
            self.taken_doorways.setdefault(event.cell, []).append(event.body)

    @folds(BreathChanged)
    def _breath_changed(self, event: BreathChanged) -> None:
        if event.seconds is None:
            del self.breath[event.body]
        else:
            self.breath[event.body] = event.seconds

    def _take_out(self, body: Body) -> None:
        if not body.absent:
            del self._buckets[self._bucket_of.pop(body.id)][body.id]
        body.absent, body.health = True, 0
        self._forget_place(body.id)

    @folds(MobHealed)
    def _mob_healed(self, event: MobHealed) -> None:
        self.bodies[event.body].health += event.amount

    @folds(BodyChanged)
    def _body_changed(self, event: BodyChanged) -> None:
        if event.value is None:
            self.bodies[event.body].data.pop(event.key, None)
        else:
            self.bodies[event.body].data[event.key] = event.value

    @folds(StackChanged)
    def _stack_changed(self, event: StackChanged) -> None:
        self.bodies[event.body].count += event.change

    @folds(TargetChanged)
    def _target_changed(self, event: TargetChanged) -> None:
        body = self.bodies[event.body]
        body.target, body.target_point, body.target_tick = event.target, event.point, event.tick

    @folds(Damaged)
    def _damaged(self, event: Damaged) -> None:
        body = self.bodies[event.body]
        body.health = max(body.health - event.amount, 0)
        if event.tick - body.hurt_tick >= IMMUNE_TICKS:
            body.hurt_tick, body.hurt_amount = event.tick, 0
        body.hurt_amount, body.hurt_seq = body.hurt_amount + event.amount, event.seq

    @folds(Moved)
    def _moved(self, event: Moved) -> None:
        """Only a replay folds this, and only a body's last move counts."""
        self._last_moves.update(dict.fromkeys(event.body, event))

    def _take_last_move(self, number: int) -> Body:
        body = self.bodies[number]
        if e := self._last_moves.pop(number, None):
            row = bisect.bisect_left(e.body, number)
            body.x, body.y, body.z, body.yaw, body.pitch = e.x[row], e.y[row], e.z[row], e.yaw[row], e.pitch[row]
            body.vx, body.vy, body.vz = e.vx[row], e.vy[row], e.vz[row]
            body.grounded, body.waypoint = e.grounded[row], e.waypoint[row]
            body.moved_tick = e.tick
            self.reindex(body)
            self.awake.add(number)
        return body

    def catch_up(self) -> None:
        for number in list(self._last_moves):
            self._take_last_move(number)
