"""Adding and removing the bodies that belong to no actor: mobs, dropped items, falling blocks and primed TNT."""

from collections.abc import Mapping
from typing import Any

from ...core.geometry import Point
from ...eventlog.events.bodies import BodyRemoved, BodySpawned, InventoryChanged, StackChanged
from ...eventlog.events.item_details import ItemDetailsChanged
from ..state.item_details import ItemDetails
from ..state.live_world import LiveWorld
from ..state.records import ActorState, Body
from .run_kinds import kinds_of, look_of

MAX_DROPPED_STACKS = 10_000
"""When one more is dropped, the oldest vanishes."""
STILL = (0, 0, 0)


def spawn_body(
    level: LiveWorld,
    kind: str,
    point: Point,
    cause: int | None,
    *,
    velocity: Point = STILL,
    data: Mapping[str, int | str] | None = None,
    item: str = "",
    count: int = 0,
    components: dict[str, Any] | None = None,
    health: int | None = None,
    facing: tuple[int, int] = (0, 0),
) -> Body:
    """Add a body with its feet at `point`. `facing` is its yaw and pitch."""
    number, record = level.actor_table.last_id + 1, kinds_of(level)[kind]
    data = {**look_of(level.world.content, kind, item), **(data or {})}
    build, speed = (record.width, record.height, health or record.health), velocity if any(velocity) else None
    level.emit(BodySpawned(number, kind, point, *build, speed, item, count, data, components, *facing, cause=cause))
    return level.actor_table.bodies[number]


def remove_body(level: LiveWorld, body: Body, reason: str, cause: int | None) -> int:
    level.moved.pop(body.id, None)
    return level.emit(BodyRemoved(body.id, reason, cause=cause))


def drop_item(
    level: LiveWorld,
    item: str,
    count: int,
    point: Point,
    cause: int | None,
    *,
    velocity: Point = STILL,
    components: dict[str, Any] | None = None,
) -> Body:
    if level.actor_table.count("item") >= MAX_DROPPED_STACKS and (oldest := level.actor_table.oldest("item")):
        remove_body(level, oldest, "too_many_items", cause)
    return spawn_body(level, "item", point, cause, velocity=velocity, item=item, count=count, components=components)


def drop_inventory(level: LiveWorld, actor: ActorState, cause: int) -> None:
    """Drop all that an actor carries at its feet."""
    point, carried = level.body_of(actor).point, level.run_state.part(ItemDetails).carried
    for item, count in sorted(actor.inventory.items()):
        level.emit(InventoryChanged(actor.name, item, -count, cause=cause))
        details = carried.get((actor.name, item), ())
        if plain := count - sum(held for held, _ in details):
            drop_item(level, item, plain, point, cause)
        for held, components in details:
            drop_item(level, item, held, point, cause, components=components)
        if details:
            level.emit(ItemDetailsChanged(actor.name, item, cause=cause))


def take_from_stack(level: LiveWorld, body: Body, count: int, cause: int | None) -> None:
    if count < body.count:
        level.emit(StackChanged(body.id, -count, cause=cause))
        # What is left may now merge with another stack.
        level.actor_table.awake.add(body.id)
    else:
        remove_body(level, body, "picked_up", cause)
