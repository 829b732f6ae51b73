"""Build. A builder learns how the site stands only from what it perceives, so several can share one blueprint."""

import itertools
from collections import Counter

import numpy as np

from ...core.actions import Answer, refusal
from ...core.actions.body import Build, Built
from ...core.actions.survey import SURVEY_LOW
from ...core.errors import SightlogError, suggest
from ...core.geometry import EYE_HEIGHT, UNIT, Pos, cell_of, centre_of, distance, offset
from ...eventlog.events.bodies import TrailChanged
from ..items.inventory import listed
from ..movement.own_air import touched_cells
from ..movement.routes import ANY_HEIGHT, ARRIVAL_REACH, aim_at, foothold
from ..movement.steps import SAFE_DROP, TOUCH, TOUCH_REACH
from ..state.records import MAX_TRIES, ActorState, Task
from .approach import approach, keeps_walking
from .blueprint import Blueprint, Piece, bill_of
from .context import ActionContext, refuse_building, refuse_reach
from .items import known_container, withdraw
from .kinds import carries_out
from .resume_build import begin_site
from .scaffolding import SPARE_SCAFFOLDING, Climber
from .site_work import GLANCE, PIECE_DOUBT, PLACING_TICKS, WORKING_REACH

YIELDING_TICKS = 20
"""The wait for someone to step out of a cell."""
LOAD, HIGH_LOAD = 24, 256
"""Blocks fetched in one trip. A small load leaves some for the other builders, and a large one saves climbing."""
GLANCED_PIECES = 128
MAX_IDLE_TICKS = 24_000
"""A builder stops when it has neither placed a block nor given one up for so long."""
SCAFFOLDING, SUPPLIED_SCAFFOLDING = "(scaffolding)", "(scaffolding in the supply)"
"""Among the items that a builder lacks, these stand for any blocks to stand on."""


@carries_out(Build, answer=Built, target="at")
def build(context: ActionContext, actor: ActorState, task: Task, action: Build) -> Answer | None:
    if keeps_walking(context, actor, task) or (task.site and context.level.tick < task.site.resume_tick):
        return None
    blueprint = context.sites.get(actor.name)
    if blueprint is None or blueprint.seq != task.seq:
        if not isinstance(blueprint := _read(context, actor, task, action), Blueprint):
            return blueprint
        context.sites[actor.name] = blueprint
    if task.site is None and not begin_site(context.level, actor, task):
        return None
    return _Builder(context, actor, task, action, blueprint).work()


def _read(context: ActionContext, actor: ActorState, task: Task, action: Build) -> Blueprint | Answer:
    if task.site is None:
        targets = [action.at] if action.supply is None else [action.at, action.supply]
        for refused in (refuse_building(actor), *(context.knowledge.check(actor, target) for target in targets)):
            if refused:
                return refused
    blocks, named = action.blueprint, context.level.actor_table.blueprints
    if isinstance(blocks, str):
        if blocks not in named:
            return refusal("unknown_blueprint", f"There is no blueprint {blocks!r:.80}.{suggest(blocks, named)}")
        blocks = named[blocks] if task.old_blueprint is None else task.old_blueprint
    if task.cell is None:
        return refusal("bad_target", "That is not a place to build at.")
    try:
        blueprint = Blueprint(context, task, blocks, task.cell)
    except SightlogError as error:
        return refusal("unknown_block", str(error))
    if not all(map(context.level.grid.contains, blueprint.pieces)):
        return refusal("outside_world", "Part of that would be outside the world.")
    return blueprint


class _Builder(Climber):
    """One tick's decision of a builder that is not walking."""

    def work(self) -> Answer | None:
        if self.level.tick - self.site.resume_tick > MAX_IDLE_TICKS:
            return self._report()
        if self.site.trail:
            self.work_aloft()
            return None
        if self.site.bound_for is not None and self.site.bound_for >= 0:
            self._prepare_climb(self.blueprint.numbered[self.site.bound_for])
            return None
        if self.digs_down():
            return None
        if leftover := self.next_leftover():
            self._clear_up(leftover)
            return None
        self._survey()
        unsupplied: list[Piece] = []
        for layer in self.blueprint.open_layers(self.site):
            if ready := [piece for piece in layer if self.holds(piece)]:
                self._attend(ready)
                return None
            if self.supply is not None and any(piece.item not in self.site.lacking for piece in layer):
                self._fetch(self.supply, HIGH_LOAD if self._is_high(layer[0].cell[1]) else LOAD)
                return None
            unsupplied = unsupplied or layer
        if unsupplied and (self.supply is not None or self.site.standing):
            # Another builder may have placed them, and the only way to know is to go and see.
            self._attend(unsupplied)
        elif self.site.lent:
            self._give_back(self.blueprint.numbered[self.site.lent[-1]])
        else:
            return self._report()
        return None

    def _survey(self) -> None:
        feet, site = cell_of(self.body.point), self.site
        touched = np.argwhere(touched_cells(self.level.world, feet)) + offset(feet, SURVEY_LOW)
        around = (self.blueprint.pieces.get((x, y, z)) for x, y, z in touched.tolist())
        near = [piece for piece in around if piece and piece.number not in site.standing]
        coming = itertools.islice(itertools.chain.from_iterable(self.blueprint.open_layers(site)), GLANCED_PIECES)
        known = [piece for piece in near if self.stands(piece)] + [
            piece for piece in coming if self.sees_standing(piece)
        ]
        if standing := tuple(sorted({piece.number for piece in known})):
            self.log(standing=standing)

    def _attend(self, pieces: list[Piece]) -> None:
        """Deal with the nearest piece in reach, or walk to one."""
        pieces = self.nearest_first(pieces)
        near = list(itertools.takewhile(lambda piece: distance(self.body.eye, centre_of(piece.cell)) <= GLANCE, pieces))
        if standing := tuple(p.number for p in near if self.sees_standing(p)):
            self.log(standing=standing)
            return
        in_reach = [piece for piece in near if self.reaches(piece.cell)]
        if not in_reach or not self.body.grounded:
            self._walk_to(next((piece for piece in pieces if piece.cell == self.task.goal), pieces[0]), pieces)
        elif not self.holds(in_reach[0]):
            self.log(abandoned=tuple(piece.number for piece in in_reach))
        elif reasons := self.place_one(in_reach):
            pause = YIELDING_TICKS if "body_in_the_way" in reasons else 0
            self.log(shelved=tuple(piece.number for piece in in_reach), pause_ticks=pause)

    def _is_high(self, y: int) -> bool:
        return y * UNIT + UNIT // 2 > self.blueprint.origin[1] * UNIT + SAFE_DROP + EYE_HEIGHT + TOUCH_REACH

    def _walks_to(self, piece: Piece, ceiling: int) -> bool:
        # From close by, more of the neighbours are in reach too.
        aims = (aim_at(piece.cell, TOUCH, reach, ceiling) for reach in (ARRIVAL_REACH, WORKING_REACH))
        return any(approach(self.context, self.actor, self.task, aim, PIECE_DOUBT) is None for aim in aims)

    def _walk_to(self, piece: Piece, layer: list[Piece]) -> None:
        # Without a trail to come back on, it keeps low enough to jump down, so as not to be left on the roof.
        daring = self.site.shelved.get(piece.number, 0) >= MAX_TRIES // 2 and SCAFFOLDING in self.site.lacking
        too_high = self._is_high(piece.cell[1]) and not daring
        ceiling = ANY_HEIGHT if daring else self.blueprint.origin[1] * UNIT + SAFE_DROP
        if not too_high and self._walks_to(piece, ceiling):
            return
        # It does not take a low building apart for scaffolding before it has tried again on foot.
        is_tall = self._is_high(self.blueprint.bounds[1][1])
        is_worth_it = is_tall or piece.number in self.site.shelved or self.scaffolding_short(piece) <= 0
        if self.holds(piece) and SCAFFOLDING not in self.site.lacking and is_worth_it:
            self.log(bound_for=piece.number)
        else:
            self.log(shelved=tuple(other.number for other in layer) if too_high else (piece.number,))

    def _prepare_climb(self, piece: Piece) -> None:
        """Get blocks to build with, from the supply or else from the building itself, and then set out."""
        short = self.scaffolding_short(piece)
        if short > 0 and self.supply is not None and SUPPLIED_SCAFFOLDING not in self.site.lacking:
            self._fetch(self.supply, HIGH_LOAD, short)
        elif (short > 0 and self.borrows()) or self.gets_out():
            return
        elif short >= SPARE_SCAFFOLDING or not self.fillers():
            self.log(lacking=(SCAFFOLDING,), shelved=(piece.number,))
        else:
            self._begin_climb(piece)

    def _clear_up(self, leftover: Piece) -> None:
        """The blocks that it takes down are what it climbs on to the next, so it needs no others."""
        if self.forgets_gone(leftover.cell):
            return
        is_there = self.body.grounded and self.reaches(leftover.cell)
        if is_there or not self._walks_to(leftover, self.blueprint.origin[1] * UNIT + SAFE_DROP):
            self._begin_climb(leftover)

    def _begin_climb(self, piece: Piece) -> None:
        if start := foothold(self.context.motion.solids(), self.body.point):
            self.context.level.emit(TrailChanged(self.actor.name, 0, (start,), cause=self.task.seq))
            self.log(bound_for=piece.number)
        else:
            self.log(shelved=(piece.number,))

    def _give_back(self, piece: Piece) -> None:
        if self.sees_standing(piece):
            self.log(standing=(piece.number,))
        elif self.reaches(piece.cell) and self.body.grounded:
            if self.place_one([piece]):
                self.log(abandoned=(piece.number,))
        elif not self._walks_to(piece, ANY_HEIGHT):
            # It may have walled itself in. As a block like any other, this one is worth the way out.
            self.log(shelved=(piece.number,))
            del self.context.sites[self.actor.name]  # Its layers have dropped the block, and are read again.

    def _fetch(self, cell: Pos, load: int, scaffolding: int = 0) -> None:
        """Go to the supply, and take what the next blocks need, and so many more to stand on."""
        context, actor, seq = self.context, self.actor, self.task.seq
        in_reach = refuse_reach(context, self.body.eye, cell) is None
        if not in_reach and approach(context, actor, self.task, aim_at(cell)) is None:
            return
        container = known_container(context, actor, cell) if in_reach else None
        pieces = self.coming(load)
        for item, count in bill_of(pieces).items():
            if container and (short := count - actor.inventory.get(item, 0)) > 0:
                withdraw(context, actor, container, item, short, seq)
        lacking = tuple(dict.fromkeys(piece.item for piece in pieces if not self.holds(piece)))
        for item in self.fillers(container.totals()) if container else ():
            if container and scaffolding > 0:
                before = actor.inventory.get(item, 0)
                withdraw(context, actor, container, item, scaffolding, seq)
                scaffolding -= actor.inventory.get(item, 0) - before
        self.log(lacking=lacking + (SUPPLIED_SCAFFOLDING,) * (scaffolding > 0), pause_ticks=PLACING_TICKS)

    def _report(self) -> Built:
        pieces, inventory = self.blueprint.pieces, self.actor.inventory
        left = [piece for piece in pieces.values() if piece.number not in self.site.standing]
        short = bill_of(left) - Counter(inventory)
        missing = {item: n for item, n in sorted(short.items()) if self.supply is None or item in self.site.lacking}
        reason, message = "done", f"All {len(pieces)} blocks are in place."
        if missing:
            reason, message = "missing_item", f"{len(left)} blocks are left. They take {listed(missing)} more."
        elif left:
            reason, message = (
                "unfinished",
                f"{len(left)} blocks are out of reach or sight, obstructed or without support.",
            )
            message += " It needs full blocks, such as dirt, for scaffolding." * (SCAFFOLDING in self.site.lacking)
        if self.site.scaffolding:
            message += f" {len(self.site.scaffolding)} blocks of scaffolding could not be taken down."
        del self.context.sites[self.actor.name]
        total, placed = len(pieces), self.site.placed
        return Built(
            ok=not left,
            reason=reason,
            message=message,
            total=total,
            placed=placed,
            standing=total - len(left),
            missing=missing,
        )
