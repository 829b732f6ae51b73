"""What a running world must keep beside its blocks, so that it goes on from there when it is loaded again."""

import copy
from typing import Any

from msgspec.structs import replace

from ...core.geometry import DEGREE, UNIT, Pos
from ...eventlog.state import RunState
from ..blocks.extras import PendingTick, SavedEntity
from ..blocks.kinds import full_name
from ..blocks.nbt_types import Byte, Float, Short
from ..blocks.stack_nbt import stack_entry
from ..blocks.states import split_state
from ..blocks.world_data import WorldData
from ..entities.saved import SOURCE, becomes_a_body
from ..formats.nbt import read_nbt, write_nbt
from ..items.smelting import COOKERS, FURNACE_TIMERS
from ..state.actors import ActorTable
from ..state.cells import Cells
from ..state.records import Body
from ..state.settings import Setup
from .base.scheduled_ticks import FLUID_TICKS, ScheduledTicks


def world_as_it_stands(run_state: RunState) -> WorldData:
    """Return a run's world with its present bodies, pending ticks and timers. It shares its cells with the run."""
    now, scheduled, world = run_state.tick, run_state.part(ScheduledTicks), run_state.part(Cells).world
    ticks = [
        PendingTick(pos, name, tick - now, priority, queue == FLUID_TICKS)
        for tick in sorted(scheduled.updates)
        for _, queue, pos, name, priority, _ in scheduled.updates[tick]
        if tick > now and queue <= FLUID_TICKS
    ]
    entities = [entity for entity in world.extras.entities if not becomes_a_body(entity, world.content)]
    bodies = run_state.part(ActorTable).bodies.values()
    entities += [_saved(world, body, now) for body in bodies if not body.name and body.kind != "arrow"]
    current = copy.copy(world)
    current.extras = replace(world.extras, ticks=ticks, entities=entities)
    if (setup := run_state.part(Setup)).settings.clock.running:
        current.extras.time_of_day = setup.time_at(now)
    current.nbt = {pos: nbt_with_timers(run_state, pos, data) for pos, data in world.nbt.items()}
    return current


def _saved(world: WorldData, body: Body, now: int) -> SavedEntity:
    source = body.data.get(SOURCE)
    nbt: dict[str, Any] = {"id": full_name(body.kind)}
    if isinstance(source, int):
        nbt = read_nbt(world.extras.entities[source].nbt)
    nbt["Motion"] = [body.vx / UNIT, body.vy / UNIT, body.vz / UNIT]
    if body.kind == "item":
        nbt["Item"] = world.nbt_types.typed(None, stack_entry(body.item, body.count, body.components))
    elif body.kind == "tnt":
        nbt["fuse"] = nbt["Fuse"] = Short(int(body.data["explodes_at"]) - now)
    elif body.kind == "falling_block":
        name, properties = split_state(str(body.data["block"]))
        nbt["BlockState"] = {"Name": full_name(name), "Properties": properties}
    else:
        nbt["Health"] = Float(body.health)
        nbt["Rotation"] = [Float(body.yaw / DEGREE), Float(body.pitch / DEGREE)]
        if body.kind == "sheep":
            nbt["Sheared"] = Byte("sheared" in body.data)
    return SavedEntity(body.kind, (body.x / UNIT, body.y / UNIT, body.z / UNIT), write_nbt(nbt))


def nbt_with_timers(run_state: RunState, pos: Pos, data: dict[str, Any]) -> dict[str, Any]:
    """Return a cell's block entity data, with the timers that furnaces and hoppers keep as notes."""
    now, notes, name = run_state.tick, run_state.part(ScheduledTicks).notes, run_state.part(Cells).world.state(pos).name
    if now and name in COOKERS:
        out_at, done_at = notes.get((pos, "fire"), (now, 0))
        cooked = max(0, COOKERS[name][1] - (done_at - now) - 3 * max(0, now + 1 - out_at)) if done_at else 0
        keys = FURNACE_TIMERS["BurnTime" in data]
        if out_at > now or cooked or keys[0] in data:
            return data | dict(zip(keys, (max(0, out_at - now), cooked), strict=True))
    elif now and name == "hopper":
        (ready,) = notes.get((pos, "ready"), (data.get("TransferCooldown"),))
        if isinstance(ready, int) and (ready > now or (ready > 0 and "TransferCooldown" in data)):
            return data | {"TransferCooldown": max(ready - now, 0)}
    return data
