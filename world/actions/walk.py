"""Goto, Walk and Follow, and the pursuit that other actions do."""

from ...core.actions import Action, Answer, done, refusal
from ...core.actions.body import Attack, Follow, Goto, Walk
from ...core.geometry import SIDES, UNIT, Pos, as_yaw, cell_of, centre_of, distance, offset
from ...core.targets import EntityId
from ...core.trig import cosine, sine
from ..blocks.states import UNKNOWN, BlockState
from ..movement.collision_boxes import opens_by_hand
from ..movement.routes import aim_at
from ..movement.steps import COLUMN, ENTER, NEAR, TOUCH, Aim, can_stay_in
from ..state.records import ActorState, Body, Task
from .approach import approach, keeps_walking, opens_door
from .context import ActionContext, elapsed, face, refuse_building, refuse_entity
from .kinds import carries_out
from .kit import ON_FOOT, RUBBLE, Kit, falls, fillers_in

MAX_CHASE_TICKS = 1200
CHASE_REPLAN_TICKS = 10
CHASE_DOUBT = 600
FAR_REACH = 4 * UNIT
"""A block that cannot be walked right up to is touched from so far."""
CLOSE = 5 * UNIT // 2
"""A pursuer stops this near to its quarry."""


@carries_out(Goto)
def goto(context: ActionContext, actor: ActorState, task: Task, action: Goto) -> Answer | None:
    target = action.target
    if type(target) is not tuple or action.dig or action.bridge:  # Most walkers have nothing to check.
        is_someone = task.cell is None and isinstance(target, str) and _knows_of(context, actor, target)
        if task.first_tick == context.level.tick and (
            refused := _refuse_way(actor, action) or (None if is_someone else context.knowledge.check(actor, target))
        ):
            return refused
        if isinstance(target, EntityId) or (is_someone and isinstance(target, str)):
            return _goto_entity(context, actor, task, target, CLOSE if action.within is None else action.within * UNIT)
    if context.plain_walks.get(actor.body) is not task and context.motion.goes_on(actor.body, task.route):
        if type(target) is tuple and action.deadline_ticks is None:
            context.plain_walks[actor.body] = task
        return None
    if keeps_walking(context, actor, task):
        return None
    if task.cell is None:
        return refusal("bad_target", "That is not a place to go to.")
    if (action.dig or action.bridge) and not context.level.grid.contains(task.cell):
        return refusal("outside_world", "That is outside the world.")
    if task.work is None:
        context.ground.look(actor, task.seq)
    kit = _kit_of(actor, action)
    for aim in _aims_of(context, actor, task.cell, action):
        answer = approach(context, actor, task, aim, kit=kit)
        if answer is None or answer.reason != "no_path":
            break
    if answer is not None and answer.reason == "no_path" and action.bridge and not kit.fillers:
        return refusal("no_path", f"{answer.message} There are no blocks in the inventory to bridge with.")
    if answer is None or not answer.ok:
        return answer
    if aim[3] != ENTER:
        face(context, actor, centre_of(task.cell))
    # From a distance the target may be out of sight, and then its state is not the walker's to know.
    if aim[3] == TOUCH:
        if refused := context.knowledge.check(actor, target, arriving=True):
            return refused
        context.knowledge.renew(actor, target, task.seq)
    return answer


def _knows_of(context: ActionContext, actor: ActorState, name: str) -> bool:
    return bool(context.knowledge.last_known(actor, name) or context.knowledge.body_in_sight(actor, name))


def _refuse_way(actor: ActorState, action: Goto) -> Answer | None:
    return refuse_building(actor) if action.dig or action.bridge else None


def _kit_of(actor: ActorState, action: Action) -> Kit:
    if not isinstance(action, Goto):
        return ON_FOOT
    return Kit(action.dig, fillers_in(actor.inventory) if action.bridge else (), drops=True)


def _aims_of(context: ActionContext, actor: ActorState, cell: Pos, action: Goto) -> list[Aim]:
    """Return the ways to arrive, the best first."""
    if action.within is not None:
        return [aim_at(cell, NEAR, action.within * UNIT)]
    believed, touching = context.ground.state(actor, cell), [aim_at(cell), aim_at(cell, TOUCH, FAR_REACH)]
    if not isinstance(action.target, tuple):
        return touching
    if believed.id == UNKNOWN or believed.is_air or (action.dig and (believed.name in RUBBLE or falls(believed))):
        return [aim_at(cell, ENTER)]
    is_floorless = context.ground.state(actor, offset(cell, SIDES["down"])).id == UNKNOWN
    enters = not _fills_middle(believed) and (is_floorless or can_stay_in(context.ground.solids(actor), cell))
    return [aim_at(cell, ENTER)] * enters + touching


def _fills_middle(state: BlockState) -> bool:
    return opens_by_hand(state) or (
        state.name not in ("ladder", "scaffolding") and any(box[4] > 0.5 for box in state.boxes)
    )


@carries_out(Walk)
def walk(context: ActionContext, actor: ActorState, task: Task, action: Walk) -> Answer | None:
    if keeps_walking(context, actor, task):
        return None
    body, goal = context.level.body_of(actor), task.goal
    if goal is None:
        yaw, length = body.yaw if action.yaw is None else as_yaw(action.yaw), action.distance * UNIT
        goal = cell_of((body.x - round(sine(yaw) * length), body.y, body.z + round(cosine(yaw) * length)))
    if task.route and body.waypoint == len(task.route) and not task.hopes:
        left = distance(body.point, (centre_of(goal)[0], body.y, centre_of(goal)[2])) // UNIT
        if left <= action.distance // 4:
            return done()
        return refusal("blocked", f"The way ends {left} blocks short.")
    # A long walk should not fail for a tree that stands just at its end.
    return approach(context, actor, task, aim_at(goal, COLUMN, UNIT // 2 + UNIT * (action.distance >= 16)))


def _in_mid_leg(body: Body, task: Task) -> bool:
    """A route that began here would first lead back to the middle of the column."""
    return 0 <= body.waypoint < len(task.route) and body.point != task.route[body.waypoint - 1]


def pursue(context: ActionContext, actor: ActorState, task: Task, quarry: Body | None) -> Answer | None:
    """Take a step toward a body, or else toward where it was last seen or heard. Answer only to fail."""
    assert isinstance(task.action, Attack | Follow | Goto) and isinstance(task.action.target, EntityId | str)
    goal = cell_of(quarry.middle) if quarry else context.knowledge.last_known(actor, task.action.target)
    if goal is None:
        return refusal("not_in_sight", "That is nowhere in sight.")
    near = 3 * UNIT // 2
    if quarry is None and distance(context.level.body_of(actor).point, centre_of(goal)) <= 2 * UNIT:
        # It may have gone round a corner, so the pursuer steps onto the very spot and looks about.
        if found := context.knowledge.body_in_sight(actor, task.action.target, all_round=True):
            face(context, actor, found.middle)
            return None
        near = 3 * UNIT // 4
    recent = context.level.tick - task.planned_tick < CHASE_REPLAN_TICKS
    if goal == task.goal or recent or _in_mid_leg(context.level.body_of(actor), task):
        if keeps_walking(context, actor, task):
            return None
        if opens_door(context, actor, task):
            return None
    aim = aim_at(goal, TOUCH if quarry else NEAR, near)
    answer = approach(context, actor, task, aim, CHASE_DOUBT, _kit_of(actor, task.action))
    if quarry is None and answer is not None:
        return refusal("lost", "That has gone out of sight.")
    # One that is jumping or falling may be reached once it has landed.
    return answer if answer is not None and not answer.ok and quarry is not None and quarry.grounded else None


def _goto_entity(
    context: ActionContext, actor: ActorState, task: Task, target: EntityId | str, near: int
) -> Answer | None:
    quarry, body = context.knowledge.body_in_sight(actor, target), context.level.body_of(actor)
    if quarry is not None and body.grounded and distance(body.point, quarry.point) <= max(near, CLOSE):
        face(context, actor, quarry.middle)
        if isinstance(target, EntityId):
            context.knowledge.renew(actor, target, task.seq)
        return done()
    if elapsed(context, task) > MAX_CHASE_TICKS:
        return refusal("escaped", f"That was not caught up with in {MAX_CHASE_TICKS} ticks.")
    return pursue(context, actor, task, quarry)


@carries_out(Follow, names_actors=True)
def follow(context: ActionContext, actor: ActorState, task: Task, action: Follow) -> Answer | None:
    if elapsed(context, task) == 1 and (refused := refuse_entity(context, actor, action.target)):
        return refused
    assert isinstance(action.target, EntityId | str)
    quarry, body = context.knowledge.body_in_sight(actor, action.target), context.level.body_of(actor)
    if quarry is not None and distance(body.point, quarry.point) <= CLOSE and not _in_mid_leg(body, task):
        face(context, actor, quarry.middle)
    elif refused := pursue(context, actor, task, quarry):
        return refused
    return done() if elapsed(context, task) >= action.ticks else None
