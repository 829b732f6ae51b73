"""Bodies, the actors that own some of them, and the tasks of those actors."""

from typing import Any

import msgspec

from ...core.actions import AnyAction, Notice
from ...core.geometry import EYE_HEIGHT, UNIT, Point, Pos, Pose
from ...core.status import FULL_HEALTH

ACTOR_WIDTH = 6 * UNIT // 10
ACTOR_HEIGHT = 18 * UNIT // 10
OFF_ROUTE = -1
"""The `waypoint` of a body that something other than its own walking has moved."""
NEVER = -1000
MAX_TRIES = 4
"""A builder gives up a block that it has put off this many times."""
IMMUNE_TICKS = 10
"""For this long after taking damage, a body takes only the amount by which new damage exceeds it."""


class Body(msgspec.Struct):
    """An upright box with its feet at (x, y, z). Motion writes it directly, and `Moved` records the result.

    It is `grounded` also while it floats or holds a ladder. `seq` is the event that brought it into the world.
    """

    id: int
    kind: str
    x: int
    y: int
    z: int
    yaw: int = 0
    pitch: int = 0
    vx: int = 0
    vy: int = 0
    vz: int = 0
    grounded: bool = False
    waypoint: int = 0
    width: int = ACTOR_WIDTH
    height: int = ACTOR_HEIGHT
    health: int = FULL_HEALTH
    name: str = ""
    item: str = ""
    count: int = 0
    target: int | None = None
    data: dict[str, int | str] = {}
    components: dict[str, Any] | None = None
    born: int = 0
    seq: int = 0
    hurt_tick: int = NEVER
    hurt_amount: int = 0
    hurt_seq: int | None = None
    moved_tick: int = NEVER
    held: str = ""
    """The item in an actor's hand."""
    target_point: Point | None = None
    """Where a mob last saw its target, which was at `target_tick`."""
    target_tick: int = 0
    absent: bool = False
    """An actor that is dead or despawned keeps its body, which has no health and is found at no place."""

    @property
    def box(self) -> tuple[int, int, int, int, int, int]:
        half = self.width // 2
        return self.x - half, self.y, self.z - half, self.x + half, self.y + self.height, self.z + half

    @property
    def middle(self) -> Point:
        return self.x, self.y + self.height // 2, self.z

    @property
    def point(self) -> Point:
        return self.x, self.y, self.z

    @property
    def eye(self) -> Point:
        return self.x, self.y + EYE_HEIGHT, self.z

    @property
    def head(self) -> Point:
        """Where a body of any height sees and breathes. For an actor it is the `eye`."""
        return self.x, self.y + (EYE_HEIGHT if self.name else self.height * 9 // 10), self.z

    @property
    def pose(self) -> Pose:
        return Pose(self.x, self.y, self.z, self.yaw, self.pitch)


class Site(msgspec.Struct):
    """What a builder knows of its blueprint. `shelved` counts how often each block was put off.

    `trail` is its way back to the ground, and `scaffolding` what it has put up. `lent` blocks count as standing.
    `leftovers` lists the scaffolding of earlier climbs. The first has the number -1, the next -2, and so on.
    """

    standing: dict[int, None] = {}
    shelved: dict[int, int] = {}
    lacking: list[str] = []
    placed: int = 0
    resume_tick: int = NEVER
    trail: list[Point] = []
    scaffolding: dict[Pos, str] = {}
    leftovers: list[Pos] = []
    lent: list[int] = []
    bound_for: int | None = None
    trail_limit: int | None = None


class Haul(msgspec.Struct):
    """What a collector has got and tried. `misses` and `lookouts` count from the last block that it dug, at `start`."""

    start: Pos
    target: Pos | None = None
    explores: bool = False
    items: dict[str, int] = {}
    digs: int = 0
    passed: list[Pos] = []
    misses: int = 0
    turns: int = 0
    lookouts: list[Pos] = []


class Task(msgspec.Struct):
    """An action under way. `seq` and `cause` are its `Chose` event's; `spoiled_by` is a rival's change to its cell.

    `goal` is the cell that the route leads to, and `plans` counts the routes that were planned to it. A `Build` keeps
    its `old_blueprint` if the name of that is given to another.
    """

    action: AnyAction
    seq: int
    cause: int | None
    first_tick: int
    cell: Pos | None = None
    spoiled_by: int | None = None
    route: tuple[Point, ...] = ()
    goal: Pos | None = None
    plans: int = 0
    planned_tick: int = NEVER
    sneaks: bool = False
    hopes: bool = False
    """Whether the route leads into the unseen. `doubt` has grown since the walker was `nearest` to the goal."""
    doubt: int = 0
    nearest: Point = (0, 0, 0)
    interrupted_by: str = ""
    done: int = 0
    total: int = 0
    site: Site | None = None
    old_blueprint: tuple[tuple[Pos, str], ...] | None = None
    haul: Haul | None = None
    work_legs: tuple[int, ...] = ()
    work: Pos | None = None
    """The cell that it has been digging or opening since `work_tick`. With none, that is when it last finished one."""
    work_tick: int = NEVER
    avoid: tuple[Point, ...] = ()


class ActorState(msgspec.Struct):
    """`mind` is `none` for a player-observer, else `new`, `running`, `finished` or `failed`."""

    name: str
    body: int
    mind: str
    inventory: dict[str, int]
    permissions: tuple[str, ...]
    importance: int
    spawn_seq: int
    spawn_point: Point
    bed: tuple[Pos, Point] | None = None
    task: Task | None = None
    notices: list[Notice] = []
    knows: str = ""
    assists: str = ""
    """The player whose body an assistant looks from."""
    food: int | None = None
    """Only a run with hunger counts it. Event `food_seq` changed it last."""
    food_seq: int | None = None
