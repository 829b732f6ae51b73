"""What happens to bodies."""

from typing import Any, Literal

from ...core.actions.memory import KnownPlace
from ...core.geometry import Point, Pos, Pose
from .base import Event, Input


class ActorSpawned(Event, frozen=True):
    actor: str
    body: int
    pose: Pose
    has_mind: bool = False
    inventory: dict[str, int] = {}
    permissions: tuple[str, ...] = ()
    importance: int = 0
    knows: str = ""
    """`start` or `everything`, if it has more of a map than what it sees."""


class Moved(Event, frozen=True):
    """All movement of a tick, one column per quantity and one row per body, in order of id."""

    body: tuple[int, ...]
    x: tuple[int, ...]
    y: tuple[int, ...]
    z: tuple[int, ...]
    yaw: tuple[int, ...]
    pitch: tuple[int, ...]
    vx: tuple[int, ...]
    vy: tuple[int, ...]
    vz: tuple[int, ...]
    grounded: tuple[bool, ...]
    waypoint: tuple[int, ...]


class RoutePlanned(Event, frozen=True):
    """A route over what its actor believes. `unseen` lists the waypoints that it has not seen, and only hopes for.

    `why` is empty for a first route, `seen` after news of the ground or at the end of a stage, and `blocked` after a
    push or a collision. `doubt` is what the search has cost since it last got nearer. `work` lists the waypoints that
    it must dig or build its way to, and `avoided` is a spot that it has failed to get to, and keeps out of from now on.
    """

    actor: str
    route: tuple[Point, ...]
    goal: Pos | None = None
    unseen: tuple[int, ...] = ()
    why: str = ""
    doubt: int = 0
    work: tuple[int, ...] = ()
    avoided: Point | None = None


class Worked(Event, frozen=True):
    """On its way, an actor `began` to dig a cell or to open it, or has `dug` it out, or has `placed` a block in it.

    A builder notes the `block` that it has placed, so as to take down no other.
    """

    actor: str
    cell: Pos
    deed: Literal["began", "dug", "placed"]
    block: str = ""


class CollectAdvanced(Event, frozen=True):
    """A collector `at` a cell is now bound for the block `target`, or if it `explores` for a lookout, or for nothing.

    It has `turned` to look round, `passed` over a block that it cannot get at, or `dug` one and got `items`.
    """

    actor: str
    at: Pos
    target: Pos | None = None
    explores: bool = False
    turned: bool = False
    passed: Pos | None = None
    dug: bool = False
    items: dict[str, int] = {}


class InventoryChanged(Event, frozen=True):
    actor: str
    item: str
    change: int


class Equipped(Event, frozen=True):
    """An actor took an item in hand, or with none emptied it."""

    actor: str
    item: str = ""


class Said(Event, frozen=True):
    """`place` is what was told of one. `basis` recorded the speaker's own belief, unless it told something else."""

    actor: str
    text: str
    to: str = ""
    data: Any = None
    place: KnownPlace | None = None
    basis: int | None = None


class EntityRequested(Input, frozen=True):
    """Asks for mobs, or for `count` of a dropped item. `mob` says that a name of both means the mob."""

    entity: str
    at: Point
    count: int = 1
    mob: bool = False


class BlueprintNamed(Input, frozen=True):
    """Any actor may now `Build` this blueprint by its name."""

    name: str
    blocks: tuple[tuple[Pos, str], ...]


class BodySpawned(Event, frozen=True):
    """A body that is no actor's appeared: a mob, a dropped stack, a falling block."""

    body: int
    entity: str
    point: Point
    width: int
    height: int
    health: int = 0
    velocity: Point | None = None
    item: str = ""
    count: int = 0
    data: dict[str, int | str] = {}
    components: dict[str, Any] | None = None
    yaw: int = 0
    pitch: int = 0


class BodyRemoved(Event, frozen=True):
    body: int
    reason: str


class BodyChanged(Event, frozen=True):
    """A key of a body's `data`, such as `sheared`, was set, or with no `value` removed."""

    body: int
    key: str
    value: int | None = None


class Yielded(Event, frozen=True):
    """A living animal gave milk, wool or an egg."""

    body: int
    item: str
    count: int
    actor: str | None = None


class StackChanged(Event, frozen=True):
    body: int
    change: int


class TargetChanged(Event, frozen=True):
    """A mob saw the body that it hunts at `point`, or gave up."""

    body: int
    target: int | None
    point: Point | None = None


class Damaged(Event, frozen=True):
    """`actor` is the victim, if it is one, and `by` the body that struck."""

    body: int
    amount: int
    source: str
    actor: str | None = None
    by: int | None = None


class Healed(Event, frozen=True):
    actor: str
    amount: int


class FoodChanged(Event, frozen=True):
    """`food` is what an actor now has, or nothing once hunger is turned off."""

    actor: str
    food: int | None
    reason: str


class BreathChanged(Event, frozen=True):
    """A body without air has so many `seconds` of breath left, or with none given breathes again."""

    body: int
    seconds: int | None = None


class DoorwayTaken(Event, frozen=True):
    """A body came to rest in the doorway at `cell`, or with none is no longer in one."""

    body: int
    cell: Pos | None = None


class Died(Event, frozen=True):
    """`entity` is the kind of a mob."""

    body: int
    source: str
    actor: str | None = None
    entity: str = ""


class Respawned(Event, frozen=True):
    actor: str
    point: Point


class Slept(Event, frozen=True):
    """An actor lay down. It will respawn at `point` while that bed stands."""

    actor: str
    bed: Pos
    point: Point


class Crafted(Event, frozen=True):
    actor: str
    item: str
    count: int


class Progressed(Event, frozen=True):
    """An action of several stages has `done` so much of its `total`."""

    actor: str
    done: int
    total: int


class BuildAdvanced(Event, frozen=True):
    """What a builder has learnt. The numbers are places in its blueprint.

    It found some blocks `standing`, `placed` one itself, `shelved` some to try later, or `abandoned` some.
    `lacking` names items that its supply has run out of. It rests for `pause_ticks`. It is `bound_for`
    a block that takes scaffolding, or has `lent` itself one out of the building for that. A `trail_limit` comes with
    each further block that it goes on to in one climb, or turns back from. It `resumes` an earlier `Build` of the
    blueprint: the whole `work`, or only the taking down of its `scaffolding`, which has the numbers below zero.
    """

    actor: str
    standing: tuple[int, ...] = ()
    placed: int | None = None
    shelved: tuple[int, ...] = ()
    abandoned: tuple[int, ...] = ()
    lacking: tuple[str, ...] = ()
    pause_ticks: int = 0
    bound_for: int | None = None
    lent: int | None = None
    trail_limit: int | None = None
    resumes: Literal["work", "scaffolding"] | None = None


class TrailChanged(Event, frozen=True):
    """A builder's way back to the ground is now the first `kept` spots of what it was, and then `spots`."""

    actor: str
    kept: int
    spots: tuple[Point, ...] = ()
