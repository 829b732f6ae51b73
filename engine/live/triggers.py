"""Finding the triggers that a tick has set off. What they give is logged as the next tick's inputs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from ...core.geometry import UNIT, cell_of
from ...core.parsing import plain_key
from ...eventlog import codec
from ...eventlog.events import Event, Input
from ...eventlog.events.directing import BoxLeft, TriggerAdded, Triggered
from ...eventlog.events.game import CustomEvent
from ...eventlog.events.inputs import ActionRequested, SpawnRequested
from ...eventlog.events.models import Briefed, Told
from ...eventlog.queries import kind_of
from ...world.blocks.kinds import short_name
from ...world.state.game import Trigger
from ...world.state.live_world import LiveWorld
from ...world.state.records import Body
from ..inputs.triggers import WHOEVER

MAX_FIRINGS_PER_TICK = 1000
"""Of one trigger. Further events of that tick are passed over, so that a trigger that feeds itself stays bounded."""


def triggered_inputs(level: LiveWorld, events: Sequence[Event], names: Mapping[str, SpawnRequested]) -> list[Input]:
    """`events` are the last tick's, and `names` the case-folded names of the actors that are or will be."""
    inputs: list[Input] = []
    for trigger in level.game.triggers.values():
        added = trigger.added
        if added.box is None:
            watched = (event for event in events if _is_watched(added, event) and _is_about(level, added, event))
            firings = [(_body_in(level, event), event.seq) for event in watched]
        else:
            inside = _inside(level, trigger)
            inputs += [BoxLeft(added.name, number) for number in trigger.inside if number not in inside]
            firings = [(body, _doing(level, body)) for number, body in inside.items() if number not in trigger.inside]
        room = MAX_FIRINGS_PER_TICK if added.times is None else added.times - trigger.fired
        for body, cause in firings[: min(room, MAX_FIRINGS_PER_TICK)]:
            inputs.append(Triggered(added.name, body.id if body else None, (body and body.name) or None, cause=cause))
            inputs += [replace(event, cause=cause) for event in _given(level, added, body, names)]
    return inputs


def _is_named(added: TriggerAdded, body: Body) -> bool:
    return added.who.casefold() in (body.name.casefold(), body.kind) if added.who else bool(body.name)


def _is_about(level: LiveWorld, added: TriggerAdded, event: Event) -> bool:
    """A mob that has died is no longer there, and still counts as its kind."""
    if not added.who:
        return True
    if body := _body_in(level, event):
        return _is_named(added, body)
    number = getattr(event, "body", None)
    return isinstance(number, int) and level.actor_table.last_removed.get(number) == added.who.casefold()


def _inside(level: LiveWorld, trigger: Trigger) -> dict[int, Body]:
    """Return the bodies that the trigger watches, and whose feet are in its box."""
    assert trigger.added.box is not None
    low, high = trigger.added.box
    # A box may be far larger than the world, and the search goes by area.
    x0, y0, z0 = (max(at, edge - 1) * UNIT for at, edge in zip(low, level.grid.low, strict=True))
    x1, z1 = ((min(high[axis], level.grid.high[axis]) + 1) * UNIT for axis in (0, 2))
    return {
        body.id: body
        for body in level.actor_table.within((x0, y0, z0), (x1, (high[1] + 1) * UNIT, z1))
        if _is_named(trigger.added, body)
        and all(a <= at <= b for a, at, b in zip(low, cell_of(body.point), high, strict=True))
    }


def _doing(level: LiveWorld, body: Body) -> int:
    actor = level.actor_table.actors.get(body.name)
    return actor.task.seq if actor and actor.task else body.seq


def _body_in(level: LiveWorld, event: Event) -> Body | None:
    """Return the body that an event is about, if it is still there."""
    if actor := level.actor_table.actors.get(getattr(event, "actor", None) or ""):
        return level.body_of(actor)
    number = getattr(event, "body", None)
    return level.actor_table.bodies.get(number) if isinstance(number, int) else None


def _is_watched(added: TriggerAdded, event: Event) -> bool:
    if added.on not in (event.kind, kind_of(event)):
        return False
    return all(_is_same(_field(event, key), wanted) for key, wanted in added.where.items())


def _field(event: Event, path: str) -> Any:
    """A path such as `notice.kind` leads into a field. A custom event's data counts as its fields."""
    value: Any = event.data if isinstance(event, CustomEvent) and path.partition(".")[0] in event.data else event
    for key in path.split("."):
        if key == "type" and isinstance(value, msgspec.Struct):
            value = (
                getattr(value, "name", None) if value.__struct_config__.tag == "custom" else value.__struct_config__.tag
            )
        else:
            value = value.get(key) if isinstance(value, Mapping) else getattr(value, plain_key(key), None)
    return value


def _is_same(value: Any, wanted: Any) -> bool:
    """Text is compared whatever its case, and a block's name stands for all its states."""
    if isinstance(value, str) and isinstance(wanted, str):
        if not value.endswith("]") or value.strip().casefold() == wanted.strip().casefold():
            return short_name(value) == short_name(wanted)
        (name, _, has), (other, _, needs) = (short_name(text).rstrip("]").partition("[") for text in (value, wanted))
        return name == other and set(needs.replace(" ", "").split(",")) - {""} <= set(has.split(","))
    if isinstance(wanted, dict):
        held = msgspec.to_builtins(value) if isinstance(value, msgspec.Struct) else value
        return isinstance(held, dict) and all(_is_same(held.get(key), inner) for key, inner in wanted.items())
    return bool((list(value) if isinstance(value, tuple) else value) == wanted)


def _given(
    level: LiveWorld, added: TriggerAdded, body: Body | None, names: Mapping[str, SpawnRequested]
) -> Iterator[Input]:
    """Yield a trigger's inputs, but for those whose actor is not there, or whose name has been taken meanwhile."""
    actors, spawned = level.actor_table.actors, set[str]()
    for event in codec.decode(added.inputs):
        assert isinstance(event, Input)
        if getattr(event, "who", None) == WHOEVER:
            if body is not None:
                yield replace(event, who=body.name or body.id)
        elif isinstance(event, SpawnRequested):
            if event.actor.casefold() not in names:
                spawned.add(event.actor)
                yield event
        elif isinstance(event, Briefed):
            if event.actor in spawned:
                yield event
        elif isinstance(event, Told | ActionRequested):
            name = event.actor or (body.name if body else "")
            if name in spawned or (name in actors and (isinstance(event, Told) or actors[name].mind == "none")):
                yield replace(event, actor=name)
        else:
            yield event
