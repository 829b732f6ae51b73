"""Building out of reach of the ground.

A builder pillars and bridges its way up, and notes its trail. It places nothing on the trail, so it can always go back
the way it came. On the way back it takes its scaffolding down, and fills the cells that it no longer needs.
"""

import itertools
import math

from ...core.geometry import SIDES, UNIT, Point, Pos, cell_of, centre_of, distance, offset
from ...eventlog.events.bodies import TrailChanged, Worked
from ..blocks.states import UNKNOWN, BlockState
from ..movement.collision import can_touch
from ..movement.routes import aim_at
from ..movement.steps import ENTER, NEAR, TOUCH, Aim
from ..state.records import MAX_TRIES
from .approach import approach
from .blueprint import LEVEL_STEPS, Piece, bill_of
from .context import REACH
from .doors import cells_in, swept
from .kit import Kit, falls, plain_cubes
from .site_work import KEPT_PIECES, PIECE_DOUBT, WORKING_REACH, SiteWork
from .way_work import dig_at, is_at_work

SPARE_SCAFFOLDING = 12
"""It sets out with so many blocks more than it has to rise."""
LAYERS_AT_ONCE = 3
MAX_TRAIL_SPOTS = 160
"""With a longer trail it turns back."""
RETREAT_SPOTS = 4
NEXT_PIECE = 10 * UNIT
"""It goes on to a block so near, and else turns back."""
LENDING_LAYERS = 4
LEAVING_DOUBT = 600


def floor_of(spot: Point) -> Pos:
    return cell_of((spot[0], spot[1] - 1, spot[2]))


def _is_above(spot: Point, other: Point) -> bool:
    return spot[::2] == other[::2] and spot[1] > other[1]


def _is_still(block: str, state: BlockState) -> bool:
    """Return whether a cell still holds the block that was placed in it, which may have grown over."""
    return state.name == block or (block == "dirt" and state.name in ("grass_block", "mycelium"))


class Climber(SiteWork):
    def scaffolding_short(self, piece: Piece) -> int:
        """Return how many more blocks it needs to climb to a piece."""
        kept = bill_of(self.coming(KEPT_PIECES))
        spare = sum(max(self.actor.inventory[item] - kept[item], 0) for item in self.fillers())
        start = self.body.y // UNIT if self.site.trail else self.blueprint.origin[1]
        return max(piece.cell[1] - start - 4, 0) + SPARE_SCAFFOLDING - spare

    def borrows(self) -> bool:
        """Spend a tick on taking a block out of the foot of the building, if there is one that can go back in."""
        lenders = [piece for piece in self.blueprint.pieces.values() if piece.cell == self.task.work] or self._lenders()
        if not lenders:
            return False
        piece = next((piece for piece in lenders if piece.cell == self.task.goal), lenders[0])
        if not self.reaches(piece.cell):
            if self._approach(aim_at(piece.cell, TOUCH, WORKING_REACH), Kit()) is False:
                self.log(shelved=(piece.number,))
        elif not self.stands(piece):
            self.log(shelved=(piece.number,))
        elif dig_at(self.context, self.actor, self.task, piece.cell) is not None:
            self.log(lent=piece.number)
        return True

    def _lenders(self) -> list[Piece]:
        """They are plain blocks on the outside, with nothing that hangs on them."""
        site, blueprint = self.site, self.blueprint
        ticks, found = self._regained(), []
        for piece in blueprint.pieces.values():
            is_low = piece.cell[1] < blueprint.origin[1] + LENDING_LAYERS and not blueprint.depths[piece.cell]
            if is_low and piece.item in ticks and piece.number in site.standing:
                around = [blueprint.pieces.get(offset(piece.cell, step)) for step in SIDES.values()]
                is_free = all(other.state.is_cube and not falls(other.state) for other in around if other)
                if is_free and piece.number not in site.lent and piece.number not in site.shelved:
                    found.append(piece)
        return sorted(self.nearest_first(found), key=lambda piece: ticks[piece.item])

    def gets_out(self) -> bool:
        """Spend a tick on leaving the building, if it is in it. One that is walled in borrows from the wall."""
        (x, y, z), (low, high), grid = cell_of(self.body.point), self.blueprint.bounds, self.level.grid
        if not (low[0] <= x <= high[0] and low[2] <= z <= high[2]):
            return False
        level, middle = low[1], ((low[0] + high[0]) // 2, (low[2] + high[2]) // 2)
        outside = [(at, level, middle[1]) for at in (low[0] - 3, high[0] + 3)] + [
            (middle[0], level, at) for at in (low[2] - 3, high[2] + 3)
        ]
        outside = sorted(
            filter(grid.contains, outside), key=lambda cell: (cell != self.task.goal, math.dist(cell, (x, y, z)))
        )
        if not outside:
            return False
        digging = self.blueprint.pieces.get(self.task.work) if self.task.work else None
        kit = Kit(digs=True, only=tuple(sorted(self._regained())))
        goes_on = self._approach(aim_at(outside[0], NEAR, 2 * UNIT), kit, LEAVING_DOUBT) is None
        if digging and not self.stands(digging) and digging.number in self.site.standing:
            self.log(lent=digging.number)
        return goes_on

    def _regained(self) -> dict[str, int]:
        """Return the blueprint's plain blocks that can be dug out and put back, with the ticks that each takes."""
        ticks = {item: self.ticks_to_regain(item) for item in self.blueprint.items if item in plain_cubes()}
        return {item: count for item, count in ticks.items() if count is not None}

    def _approach(self, aim: Aim, kit: Kit, max_doubt: int = PIECE_DOUBT) -> bool | None:
        answer = approach(self.context, self.actor, self.task, aim, max_doubt, kit)
        return None if answer is None else answer.ok

    def _change_trail(self, kept: int, spots: tuple[Point, ...] = ()) -> None:
        self.level.emit(TrailChanged(self.actor.name, kept, spots, cause=self.task.seq))

    def work_aloft(self) -> None:
        site, task = self.site, self.task
        if task.work in site.scaffolding:
            self._take_down(task.work)
            return
        self._follow_trail()
        target = None if site.bound_for is None else self.numbered(site.bound_for)
        if target and is_at_work(self.body, task) and not (self.body.grounded and self.reaches(target.cell)):
            self._go_up_to(target)
        elif not self._sinks() and self.body.grounded:
            self._decide(target)

    def _follow_trail(self) -> None:
        """Add what it has walked on its way out, or take off what it has walked back."""
        trail, at = self.site.trail, self.body.point
        if at == trail[-1] or not self.body.grounded:
            return
        walked = self.task.route[: max(self.body.waypoint, 0)]
        if self.site.bound_for is None:
            if at in trail:
                self._change_trail(len(trail) - trail[::-1].index(at))
        elif walked and walked[-1] == at:
            self._change_trail(len(trail), walked[walked.index(trail[-1]) + 1 :] if trail[-1] in walked else walked)

    def _sinks(self) -> bool:
        """Come down into the cell of the pillar that it has just dug out."""
        body, trail = self.body, self.site.trail
        if (
            self.site.bound_for is not None
            or len(trail) < 2
            or not trail[-2][::2] == trail[-1][::2] == (body.x, body.z)
        ):
            return False
        state = self.level.state(cell_of(trail[-2]))
        if not trail[-2][1] < body.y <= trail[-1][1] or not state.is_air:
            return False
        body.grounded = self.context.motion.hop(body, trail[-2][1])
        return True

    def _decide(self, target: Piece | None) -> None:
        trail = self.site.trail
        limit = MAX_TRAIL_SPOTS if self.site.trail_limit is None else self.site.trail_limit
        needed = self._needed()
        for cell in reversed(self.site.scaffolding):
            if cell not in needed and self._touches(cell):
                self._take_down(cell)
                return
        if target and target.number < 0:
            self._go_to_leftover(target)
            return
        ripe = self.nearest_first(self._ripe())
        near = [piece for piece in ripe if distance(self.body.eye, centre_of(piece.cell)) <= NEXT_PIECE]
        in_reach = [piece for piece in near if self.reaches(piece.cell)]
        if standing := tuple(piece.number for piece in near if self.sees_standing(piece)):
            self.log(standing=standing)
        elif not self.place_one(in_reach):
            return
        elif target and (target in in_reach or target not in ripe):
            self._give_up(target)
        elif target:
            self._go_up_to(target)
        elif len(trail) < limit and self.body.point == trail[-1] and (piece := self._next_of(near)):
            self.log(bound_for=piece.number, trail_limit=limit)
        else:
            self._go_back()

    def _needed(self) -> set[Pos]:
        """Return the floors of its trail and under its feet, and what holds up other scaffolding."""
        x0, y, z0, x1, _, z1 = self.body.box
        corners = itertools.product((x0, x1 - 1), [y], (z0, z1 - 1))
        return {floor_of(spot) for spot in (*self.site.trail, *corners)} | self._holding()

    def _holding(self) -> set[Pos]:
        """Return the cells that some of the game's scaffolding would fall without."""
        holding, earlier = set[Pos](), set[Pos]()
        for cell, block in self.site.scaffolding.items():
            if block == "scaffolding":
                holding.add(offset(cell, SIDES["down"]))
                holding.update(earlier.intersection(offset(cell, step) for step in LEVEL_STEPS))
                earlier.add(cell)
        return holding

    def _go_to_leftover(self, leftover: Piece) -> None:
        if leftover.cell in self.site.scaffolding:
            self._go_up_to(leftover)
        elif len(self.site.trail) < MAX_TRAIL_SPOTS and (following := self.next_leftover()):
            self.log(bound_for=following.number)
        else:
            self.log(abandoned=(leftover.number,))

    def numbered(self, number: int) -> Piece:
        """Leftover scaffolding stands in as a piece of air, so that it is climbed to like any other."""
        if number >= 0:
            return self.blueprint.numbered[number]
        return Piece(number, self.site.leftovers[~number], self.level.palette.air, "")

    def next_leftover(self) -> Piece | None:
        """Return the scaffolding of an earlier climb to take down next: the lowest that holds up no other."""
        if not self.site.leftovers:
            return None
        site, needed = self.site, self._needed()
        left = [self.numbered(~index) for index, cell in enumerate(site.leftovers) if cell in site.scaffolding]
        left = [piece for piece in left if site.shelved.get(piece.number, 0) < MAX_TRIES and piece.cell not in needed]

        def order(piece: Piece) -> tuple[int, int, bool]:
            return site.shelved.get(piece.number, 0), piece.cell[1], piece.cell != self.task.goal

        return min(self.nearest_first(left), key=order, default=None)

    def digs_down(self) -> bool:
        """Spend a tick on the leftover scaffolding that it stands on with no trail, if a block is right under that."""
        if not self.site.leftovers or not self.site.scaffolding:
            return False
        if not self.body.grounded:
            return True
        floor = floor_of(self.body.point)
        if floor not in self.site.scaffolding or floor in self._holding():
            return False
        self.context.ground.bump(self.actor, [below := offset(floor, SIDES["down"])], self.task.seq)
        if is_safe := bool(self.context.ground.state(self.actor, below).boxes):
            self._take_down(floor)
        return is_safe

    def forgets_gone(self, cell: Pos) -> bool:
        """Strike off a block of scaffolding if it has seen that something else is there."""
        known = self.context.ground.state(self.actor, cell)
        if is_gone := known.id != UNKNOWN and not _is_still(self.site.scaffolding[cell], known):
            self.level.emit(Worked(self.actor.name, cell, "dug", cause=self.task.seq))
        return is_gone

    def _next_of(self, near: list[Piece]) -> Piece | None:
        untried = [piece for piece in near if piece.number not in self.site.shelved and not self.reaches(piece.cell)]
        piece = min(untried, key=lambda piece: piece.cell[1], default=None)
        return piece if piece and self.scaffolding_short(piece) < SPARE_SCAFFOLDING // 2 else None

    def _touches(self, cell: Pos) -> bool:
        eye = self.body.eye
        return distance(eye, centre_of(cell)) <= REACH and can_touch(self.context.motion.solids(), eye, cell)

    def _ripe(self) -> list[Piece]:
        """Return the low pieces that it has blocks for, that are off its trail, and that would hide no others."""
        site, blueprint = self.site, self.blueprint
        layers = list(blueprint.open_layers(site))
        due = [
            layer[0].cell[1]
            for layer in layers
            if any(piece.item not in site.lacking or self.holds(piece) for piece in layer)
        ]
        top = max(
            due[:1] + [self.numbered(number).cell[1] for number in [site.bound_for] if number is not None],
            default=0,
        )
        waiting = {piece.cell: piece for layer in layers if layer[0].cell[1] < top + LAYERS_AT_ONCE for piece in layer}
        legs = itertools.pairwise([site.trail[0], *site.trail])
        taken = {cell for a, b in legs for cell in self._room_for(a, b)}.union(site.scaffolding)

        expected = {
            *self.actor.inventory,
            *(self.context.ground.state(self.actor, cell).name for cell in site.scaffolding),
        }
        expected |= blueprint.items.difference(site.lacking) if self.supply else set()

        def hides(piece: Piece) -> bool:
            beside = [offset(piece.cell, step) for step in LEVEL_STEPS]
            inner = [cell for cell in beside if blueprint.depths.get(cell, 0) > blueprint.depths[piece.cell]]
            below = [offset(piece.cell, (0, -depth, 0)) for depth in range(1, LAYERS_AT_ONCE)]
            tries = site.shelved.get(piece.number, 0)
            others = (waiting[cell] for cell in (*inner, *below) if cell in waiting)
            return any(site.shelved.get(other.number, 0) <= tries and other.item in expected for other in others)

        return [
            piece
            for piece in waiting.values()
            if self.holds(piece)
            and taken.isdisjoint(self._cells_of(piece))
            and (piece.number == site.bound_for or not hides(piece))
        ]

    @staticmethod
    def _room_for(a: Point, b: Point) -> list[Pos]:
        x0, y0, z0, x1, _, z1 = swept(a, b)
        return cells_in((x0, y0 + 1, z0, x1, max(a[1], b[1]) + 9 * UNIT // 5, z1))

    @staticmethod
    def _cells_of(piece: Piece) -> list[Pos]:
        """A fence reaches into the cell above it, and so does a door."""
        is_tall = piece.state.properties.get("half") == "lower" or any(box[4] > 1 for box in piece.state.boxes)
        return [piece.cell, offset(piece.cell, SIDES["up"])][: 1 + is_tall]

    def _go_up_to(self, piece: Piece) -> None:
        kit = Kit(fillers=self.fillers(), returns=True)
        if self._approach(aim_at(piece.cell, TOUCH, WORKING_REACH), kit) is not None:
            self._give_up(piece)

    def _give_up(self, piece: Piece) -> None:
        """Only the block that it set out for is put off. Another may be easy to get to from farther down."""
        if self.site.trail_limit is None:
            self.log(shelved=(piece.number,))
        else:
            self.log(trail_limit=min(self.site.trail_limit, len(self.site.trail)) - RETREAT_SPOTS)

    def _go_back(self) -> None:
        trail, at = self.site.trail, self.body.point
        is_outside = not any(offset(cell_of(at), (0, up, 0)) in self.blueprint.pieces for up in range(-1, 32))
        if (len(trail) == 1 and at == trail[0]) or (not self.site.scaffolding and at[1] <= trail[0][1] and is_outside):
            self._change_trail(0)
        elif at == trail[-1] and _is_above(at, trail[-2]) and floor_of(at) in self.site.scaffolding:
            self._take_down(floor_of(at))
        else:
            # Off its trail, it makes for the end of it, and failing that for the spot before.
            back = len(trail) - 1 - (at == trail[-1])
            if self._approach(aim_at(cell_of(trail[back]), ENTER), Kit(drops=at != trail[-1])) is not None:
                self._change_trail(back)

    def _take_down(self, cell: Pos) -> None:
        if _is_still(self.site.scaffolding[cell], self.level.state(cell)):
            dig_at(self.context, self.actor, self.task, cell)
        else:
            self.level.emit(Worked(self.actor.name, cell, "dug", cause=self.task.seq))
