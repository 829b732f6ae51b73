"""What every action works with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from ...core.actions import Answer, refusal
from ...core.errors import suggest
from ...core.geometry import UNIT, Point, Pos, cell_of, centre_of, distance
from ...core.targets import EntityId, Target
from ...core.trig import aim
from ..blocks.kinds import stack_sizes
from ..blocks.states import BlockState
from ..movement.collision import can_touch
from ..movement.physics import Motion
from ..rules.mechanics import Mechanics
from ..state.live_world import LiveWorld
from ..state.records import ActorState, Body, Task
from .ground import Ground

REACH = 5 * UNIT
"""From the eye to a cell's centre: the game's 4.5 blocks to its surface."""
BODY_REACH = 7 * UNIT // 2
"""From the eye to the middle of another body."""


class Targets(Protocol):
    """What an actor's ids and place names stand for. The world does not know; perception and memory do."""

    def check(self, actor: ActorState, target: Target, *, arriving: bool = False) -> Answer | None:
        """Return a refusal if the target is invented, outdated or changed. An id does not age while `arriving`."""

    def renew(self, actor: ActorState, target: Target, cause: int) -> None: ...

    def cell(self, actor: ActorState, target: Target) -> Pos | None:
        """Return where the actor believes a target to be."""

    def apparent(self, actor: ActorState, cell: Pos) -> BlockState:
        """Return how a cell looks to the actor, after fog and secrets."""

    def sees(self, actor: ActorState, body: Body) -> bool:
        """Return whether the actor sees a body, or feels it within arm's reach."""

    def sees_cell(self, actor: ActorState, cell: Pos) -> bool:
        """Return whether a cell is in the actor's view."""

    def last_known(self, actor: ActorState, target: EntityId | str) -> Pos | None:
        """Return where the actor last saw, felt or heard a body."""

    def body_in_sight(self, actor: ActorState, target: EntityId | str, *, all_round: bool = False) -> Body | None:
        """Return the body of an entity, or of the actor with that name, only while this actor can see it."""


@dataclass(frozen=True)
class ActionContext:
    """`sites` keeps each builder's parsed blueprint, which can be made again from its action.

    `block_costs` keeps what it costs to dig each state with a set of tools. `plain_walks` holds by body the last `Goto`
    that has nothing to check between two waypoints. The tick moves those on by itself.
    """

    level: LiveWorld
    mechanics: Mechanics
    motion: Motion
    knowledge: Targets
    ground: Ground
    plain_walks: dict[int, Task] = field(default_factory=dict)
    sites: dict[str, Any] = field(default_factory=dict)
    block_costs: dict[tuple[str, ...] | None, Any] = field(default_factory=dict)


Step = Callable[[ActionContext, ActorState, Task, Any], Answer | None]


def elapsed(context: ActionContext, task: Task) -> int:
    """Return the ticks that an action has run for, this one included."""
    return context.level.tick - task.first_tick + 1


def face(context: ActionContext, actor: ActorState, point: Point) -> None:
    body = context.level.body_of(actor)
    context.motion.turn(body, *aim(body.eye, point))


def refuse_building(actor: ActorState) -> Answer | None:
    return None if "build" in actor.permissions else refusal("not_permitted", "This actor lacks the build permission.")


def refuse_handling(
    context: ActionContext, actor: ActorState, task: Task, target: Target, *, builds: bool
) -> Answer | None:
    """Return why an actor cannot lay a hand on its task's cell, if it cannot."""
    if builds and (refused := refuse_building(actor)):
        return refused
    if isinstance(target, EntityId):
        return refusal("bad_target", "This action needs a block, not an entity.")
    if task.cell is None:
        return context.knowledge.check(actor, target) or refusal("bad_target", "That is not a block.")
    # Reach comes first: whether a far cell has changed is not the actor's to know.
    if refused := refuse_reach(context, context.level.body_of(actor).eye, task.cell):
        return refused
    if task.spoiled_by is not None:
        return refusal("contested", "Someone or something else changed that block first.")
    return context.knowledge.check(actor, target)


def refuse_reach(context: ActionContext, eye: Point, cell: Pos) -> Answer | None:
    if distance(eye, centre_of(cell)) > REACH:
        return refusal("out_of_reach", "That is out of reach. Go to it first.")
    if not context.level.grid.contains(cell):
        return refusal("outside_world", "That is outside the world.")
    if not can_touch(context.motion.solids(), eye, cell):
        return refusal("no_line_of_sight", "Something is in the way.")
    return None


def is_disguised(context: ActionContext, actor: ActorState, cell: Pos) -> bool:
    return context.knowledge.apparent(actor, cell) is not context.level.state(cell)


def refuse_lack(actor: ActorState, item: str, count: int = 1) -> Answer | None:
    held = actor.inventory.get(item, 0)
    if held >= count:
        return None
    if held:
        return refusal("missing_item", f"That takes {count} {item}, and the inventory holds {held}.")
    hint = "" if item in stack_sizes() else suggest(item, actor.inventory)
    return refusal("missing_item", f"There is no {item} in the inventory.{hint}")


def refuse_entity(context: ActionContext, actor: ActorState, target: Target) -> Answer | None:
    """Return a refusal unless the target is a name or a good entity id."""
    if isinstance(target, EntityId):
        return context.knowledge.check(actor, target)
    return None if isinstance(target, str) else refusal("bad_target", "This action needs an entity or an actor's name.")


def body_in_reach(context: ActionContext, actor: ActorState, target: Target) -> Body | Answer:
    """A body that is gone, hidden or out of sight gets one and the same refusal."""
    if refused := refuse_entity(context, actor, target):
        return refused
    assert isinstance(target, EntityId | str)
    body = context.knowledge.body_in_sight(actor, target)
    if body is None:
        return refusal("not_in_sight", "That is nowhere in sight.")
    return (
        body if within_reach(context, actor, body) else refusal("out_of_reach", "That is out of reach. Go to it first.")
    )


def within_reach(context: ActionContext, actor: ActorState, body: Body) -> bool:
    eye = context.level.body_of(actor).eye
    return distance(eye, body.middle) <= BODY_REACH and can_touch(context.motion.solids(), eye, cell_of(body.middle))
