"""Starts what a world was saved in the middle of: its pending ticks, and the entities that sightlog has."""

import logging
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...core.content import Content, packed_color
from ...core.errors import SightlogError
from ...core.geometry import UNIT, Point, as_pitch, as_yaw
from ..blocks.colors import DYE_NAMES, DYES
from ..blocks.extras import SavedEntity
from ..blocks.states import join_state
from ..blocks.world_data import WorldData
from ..entities.run_kinds import kinds_of
from ..entities.saved import SOURCE, becomes_a_body
from ..entities.spawn import MAX_DROPPED_STACKS, spawn_body
from ..formats.nbt import Compound, read_nbt
from ..formats.upgrade import entity_kind
from ..formats.world_builder import listed
from ..items.containers import read_stack
from ..movement.physics import MAX_SPEED
from ..state.live_world import LiveWorld
from .base.scheduled_ticks import BLOCK_TICKS, FLUID_TICKS, TickScheduler
from .blocks.tnt import FUSE_TICKS


def entities_left_out(world: WorldData, content: Content) -> dict[str, int]:
    """Return how many there are of each kind that a run does not have, commonest first."""
    counts = Counter(entity.kind for entity in world.extras.entities if not becomes_a_body(entity, content))
    for entity in world.extras.entities:
        if b"Passengers" in entity.nbt:
            counts.update(f"riding {kind}" for kind in _riders(read_nbt(entity.nbt)))
    return dict(counts.most_common())


def _riders(nbt: Compound) -> Iterator[str]:
    """The game stores a rider inside what it rides."""
    riders = nbt.get("Passengers")
    for rider in riders if isinstance(riders, list) else ():
        if isinstance(rider, dict) and isinstance(rider.get("id"), str):
            yield entity_kind(rider["id"])
            yield from _riders(rider)


def warn_of_left_out(world: WorldData, content: Content) -> None:
    if left_out := entities_left_out(world, content):
        names = listed(f"{kind} ({count:,})" for kind, count in left_out.items())
        logging.getLogger("sightlog").warning("The run leaves out entities that sightlog does not have: %s.", names)


def resume_saved(level: LiveWorld, scheduler: TickScheduler, cause: int) -> None:
    extras = level.world.extras
    for pos, name, ticks, priority, is_fluid in extras.ticks:
        scheduler.add(FLUID_TICKS if is_fluid else BLOCK_TICKS, pos, name, max(ticks, 1), priority, cause)
    scheduler.log()
    for index, entity in enumerate(extras.entities):
        if becomes_a_body(entity, level.world.content):
            _spawn(level, entity, {SOURCE: index}, cause)


def _spawn(level: LiveWorld, entity: SavedEntity, data: dict[str, int | str], cause: int) -> None:
    nbt, more = read_nbt(entity.nbt), dict[str, Any]()
    if entity.kind == "item":
        stack = read_stack(level.world.nbt_types.learn(None, nbt).get("Item"))
        if stack is None or level.actor_table.count("item") >= MAX_DROPPED_STACKS:
            return
        more = {"item": stack.item, "count": stack.amount, "components": stack.components}
    elif entity.kind == "tnt":
        data["explodes_at"] = _number(nbt.get("fuse", nbt.get("Fuse")), FUSE_TICKS)
    elif entity.kind == "falling_block":
        data["block"] = _falling_state(level, nbt)
    else:
        more = {"health": _number(nbt.get("Health"), kinds_of(level)[entity.kind].health), "facing": _facing(nbt)}
        data |= _fleece(nbt) if entity.kind == "sheep" else {}
    x, y, z = (round(along * UNIT) for along in entity.at)
    spawn_body(level, entity.kind, (x, y, z), cause, velocity=_velocity(nbt), data=data, **more)


def _fleece(nbt: Compound) -> dict[str, int | str]:
    data: dict[str, int | str] = {"sheared": 1} if nbt.get("Sheared") else {}
    if isinstance(number := nbt.get("Color"), int) and 0 < number < len(DYES):
        data |= {"wool": DYE_NAMES[number], "color": packed_color(DYES[DYE_NAMES[number]])}
    return data


def _number(value: Any, default: int) -> int:
    """Return a saved count, which is at least 1."""
    return max(1, round(value)) if isinstance(value, int | float) and abs(value) < 1 << 31 else default


def _velocity(nbt: Compound) -> Point:
    """The game, too, takes a speed that is out of range for none."""
    motion = nbt.get("Motion")
    if not isinstance(motion, list) or len(motion) != 3:
        return 0, 0, 0
    x, y, z = (round(v * UNIT) if isinstance(v, float) and abs(v) * UNIT <= MAX_SPEED else 0 for v in motion)
    return x, y, z


def _facing(nbt: Compound) -> tuple[int, int]:
    """The game lets a yaw run on past a full turn."""
    rotation = nbt.get("Rotation")
    if not isinstance(rotation, list) or len(rotation) != 2:
        return 0, 0
    yaw, pitch = (float(angle) if isinstance(angle, int | float) and math.isfinite(angle) else 0 for angle in rotation)
    return as_yaw(yaw % 360), as_pitch(min(max(pitch, -90), 90))


def _falling_state(level: LiveWorld, nbt: Compound) -> str:
    saved = nbt.get("BlockState")
    try:
        text = join_state(saved["Name"], saved.get("Properties", {})) if isinstance(saved, dict) else saved
        return level.palette.parse(text or nbt.get("Block", "sand")).text
    except (KeyError, TypeError, AttributeError, SightlogError):
        return "minecraft:sand"
