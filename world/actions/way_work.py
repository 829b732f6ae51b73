"""Digging and placing on a leg of a route, so that it can be walked."""

from ...core.geometry import SIDES, UNIT, Point, Pos, cell_of, centre_of, offset
from ...eventlog.events.bodies import Worked
from ..items.tools import best_tool
from ..movement.digging import can_work
from ..state.records import ActorState, Body, Task
from .context import ActionContext, face
from .dig import is_breakable, swing
from .kit import Kit, falls, flows, means_of, rubble_in
from .place import can_lean, put_down

PLACING_TICKS = 4
SETTLING_TICKS = 20
"""How long a digger waits for sand that hangs over its way to come down."""
FALLING_HEIGHT = 8 * UNIT


def is_at_work(body: Body, task: Task) -> bool:
    """Return whether a body is on a leg of work that it has not begun to walk."""
    if body.waypoint not in task.work_legs:
        return False
    at, to = task.route[body.waypoint - 1 : body.waypoint + 1]
    return body.point == at or at[::2] == to[::2]


def dig_at(context: ActionContext, actor: ActorState, task: Task, cell: Pos) -> dict[str, int] | None:
    """Dig at a cell for a tick. Once it gives way, feel what that has laid bare, and return what it dropped."""
    level, state = context.level, context.level.state(cell)
    if task.work != cell:
        level.emit(Worked(actor.name, cell, "began", cause=task.seq))
        face(context, actor, centre_of(cell))
    tool = best_tool(state.block, actor.inventory)
    items = swing(context, actor, cell, tool, level.tick - task.work_tick + 1, task.seq)
    if items is not None:
        level.emit(Worked(actor.name, cell, "dug", cause=task.seq))
        context.ground.bump(actor, [offset(cell, step) for step in SIDES.values()], task.seq)
    return items


def lets_in(context: ActionContext, actor: ActorState, cell: Pos) -> bool:
    """Return whether the actor knows that digging a cell out would let in a fluid, or drop a block on its head."""
    around = {side: context.ground.state(actor, offset(cell, step)) for side, step in SIDES.items() if side != "down"}
    x, y, z = cell_of(context.level.body_of(actor).point)
    return any(map(flows, around.values())) or (falls(around["up"]) and (x, z) == cell[::2] and cell[1] > y)


def fill(context: ActionContext, actor: ActorState, task: Task, cell: Pos, fillers: tuple[str, ...]) -> bool:
    """Put the first of some blocks into a cell, and return whether that worked."""
    states = (context.level.palette.stored(item) for item in fillers if item in actor.inventory)
    if not any(put_down(context, actor, cell, state, {}, task.seq).ok for state in states):
        return False
    face(context, actor, centre_of(cell))
    block = context.level.state(cell).name if task.site else ""
    context.level.emit(Worked(actor.name, cell, "placed", block, cause=task.seq))
    return True


def digs_free(context: ActionContext, actor: ActorState, task: Task) -> bool:
    """Dig at the sand or gravel that has come down on the actor, if any has."""
    body = context.level.body_of(actor)
    buried = [cell for cell in (cell_of(body.eye), cell_of(body.point)) if falls(context.level.state(cell))]
    if buried:
        dig_at(context, actor, task, buried[0])
    return bool(buried)


def _cells_to_clear(at: Pos, to: Pos) -> list[Pos]:
    """In an order in which each touches the body or the one before it."""
    overhead = [offset(at, (0, 2, 0))] * (to[1] > at[1])
    if at[::2] == to[::2]:
        return overhead or [to]
    return overhead + [(to[0], y, to[2]) for y in range(max(at[1], to[1]) + 1, to[1] - 1, -1)]


def _level_cell(spot: Point) -> Pos:
    return spot[0] // UNIT, (spot[1] + UNIT // 2) // UNIT, spot[2] // UNIT


def _is_coming_down(context: ActionContext, actor: ActorState, task: Task, cells: list[Pos]) -> bool:
    level, (x, y, z) = context.level, centre_of(cells[-1])
    if level.tick - task.work_tick > SETTLING_TICKS or task.work is not None:
        return False
    if any(
        body.kind == "falling_block" for body in level.actor_table.within((x, y, z), (x + 1, y + FALLING_HEIGHT, z + 1))
    ):
        return True
    top = max(cell for cell in cells if cell[::2] == cells[-1][::2])
    if context.ground.state(actor, top).boxes:
        return False
    context.ground.bump(actor, [above := offset(top, SIDES["up"])], task.seq)
    return falls(context.ground.state(actor, above))


def works_on_leg(context: ActionContext, actor: ActorState, task: Task, kit: Kit) -> bool:
    """Spend a tick on the leg that a body is at: dig, place, or set out. Return whether the leg can still be made."""
    body, ground = context.level.body_of(actor), context.ground
    start, end = task.route[body.waypoint - 1 : body.waypoint + 1]
    at, to = _level_cell(start), _level_cell(end)
    move, cells = (to[0] - at[0], to[1] - at[1], to[2] - at[2]), _cells_to_clear(at, to)
    context.motion.hold(body)
    if _is_coming_down(context, actor, task, cells):
        return True
    for cell in cells:
        if cell != task.work or not is_breakable(context.level.state(cell)):
            ground.bump(actor, [cell], task.seq)
            means = means_of(context, actor, kit)
            if not means.blocks.size:
                return False
            if not means.blocks[0, ground.state(actor, cell).id]:
                continue
            if not can_work(ground.solids(actor), means, start, move) or not is_breakable(context.level.state(cell)):
                return False
        if dig_at(context, actor, task, cell) is None:
            return True
        below = ground.state(actor, offset(cell, SIDES["down"]))
        if lets_in(context, actor, cell) or (move == SIDES["down"] and not below.is_cube):
            fill(context, actor, task, cell, (*rubble_in(actor.inventory), *kit.fillers))
            return False
        return True
    return _sets_out(context, actor, task, kit, move)


def _others_in(context: ActionContext, body: Body, cell: Pos, kit: Kit) -> list[Body]:
    """Return the bodies that would keep a block out of a cell."""
    bodies = [] if kit.fillers[:1] == ("scaffolding",) else context.level.actor_table.in_cell(cell)
    return [other for other in bodies if other is not body and other.kind != "item"]


def _is_on_its_way(context: ActionContext, body: Body) -> bool:
    task = context.level.actor_table.actors[body.name].task if body.name else None
    return task is not None and 0 <= body.waypoint < len(task.route)


def _sets_out(context: ActionContext, actor: ActorState, task: Task, kit: Kit, move: Point) -> bool:
    """With the way clear, see to the floor and go."""
    body, motion = context.level.body_of(actor), context.motion
    end = task.route[body.waypoint]
    floor = offset(_level_cell(end), SIDES["down"])
    if not move[0] and not move[2]:
        if move[1] > 0 and body.grounded and not can_lean(context, floor, context.level.palette.air):
            return False
        if move[1] > 0 and body.grounded and (others := _others_in(context, body, floor, kit)):
            # Of two that would pillar in one spot, the younger goes elsewhere.
            return all(other.id > body.id and _is_on_its_way(context, other) for other in others)
        if not motion.hop(body, end[1]):
            return True
        if stands := move[1] < 0 or fill(context, actor, task, floor, kit.fillers):
            body.waypoint, body.grounded = body.waypoint + 1, True
        return stands
    context.ground.bump(actor, [floor], task.seq)
    if context.level.tick - task.work_tick < PLACING_TICKS and not context.ground.state(actor, floor).boxes:
        return True
    if move[1] <= 0 and context.mechanics.gives_way(context.ground.state(actor, floor)):
        return fill(context, actor, task, floor, kit.fillers)
    return motion.stride(body, task.route, task.sneaks)
