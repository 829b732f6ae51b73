"""Checking a scenario's triggers."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import inspect

from ...core.errors import SightlogError, suggest
from ...core.geometry import as_box
from ...core.json_data import checked_data
from ...core.parsing import plain_key
from ...core.vocabulary import action_named
from ...eventlog import codec
from ...eventlog.events import Input
from ...eventlog.events.bodies import Moved
from ...eventlog.events.directing import BoxLeft, TriggerAdded, Triggered
from ...eventlog.events.inputs import SpawnRequested
from ...eventlog.events.run import RunStarted
from ...eventlog.queries import event_kinds
from ...world.blocks.world_data import WorldData
from ...world.game.checks import MAX_VALUE_BYTES, checked_words

WHOEVER = ""
"""Stands in a trigger's inputs for the body that set it off."""


def trigger_request(
    world: WorldData,
    name: str,
    inputs: Sequence[Input],
    *,
    on: str | None,
    where: Mapping[str, Any],
    enters: Any,
    who: str,
    times: int | None,
) -> TriggerAdded:
    if (on is None) == (enters is None):
        raise SightlogError(
            'it needs either an event, as in on = "died", or a box, as in enters = [[0, 4, 0], [3, 6, 3]].'
        )
    if times != 1 and any(isinstance(event, SpawnRequested) for event in inputs):
        raise SightlogError("it spawns an actor, whose name can be used only once. Add times = 1.")
    if enters is not None and where:
        raise SightlogError("`where` is for the fields of an event. Name who enters the box with `who`.")
    box = None if enters is None else as_box(enters, "enters")
    if box and not all(box[0][a] < world.grid.high[a] + (a == 1) and box[1][a] >= world.grid.low[a] for a in range(3)):
        raise SightlogError(f"the box {box} is outside the world.")
    kind, fields = ("", {}) if on is None else _watched(on, where, who)
    files = tuple(ref for event in inputs for ref in event.attachments())
    return TriggerAdded(checked_words(name, "name", 200), kind, fields, box, who, times, codec.encode(inputs), files)


def _watched(on: str, where: Mapping[str, Any], who: str) -> tuple[str, dict[str, Any]]:
    (kind,) = event_kinds(on)
    fields: dict[str, Any] = checked_data(dict(where), "where", MAX_VALUE_BYTES)
    if isinstance(kind, str):
        return kind, fields
    if kind is BoxLeft or (kind is Triggered and "name" not in fields):
        raise SightlogError('to follow another trigger, name it: on = "triggered" with where = {name = "alarm"}.')
    if kind is RunStarted:
        raise SightlogError("triggers are added after run_started. Use a [[timeline]] entry with tick = 1.")
    if who and (kind is Moved or not (hasattr(kind, "actor") or hasattr(kind, "body"))):
        raise SightlogError(f"who: {on} is not about one body, so this would never fire. Use `enters`, or no `who`.")
    fields = {plain_key(key): value for key, value in fields.items()}
    _check_fields(on, [inspect.type_info(kind)], fields)
    for table, key in ((fields, "action.type"), (fields.get("action"), "type")):
        # The log has an action's own name, where a timeline also takes a model's word for it.
        if isinstance(table, dict) and (action := action_named(str(table.get(key, "")))):
            table[key] = action.__struct_config__.tag
    return plain_key(on), fields


def _check_fields(holder: str, types: Sequence[inspect.Type], wanted: Mapping[str, Any]) -> None:
    """Refuse a key, at any depth, that none of the types has. Free data may have any."""
    types = [each for kind in types for each in (kind.types if isinstance(kind, inspect.UnionType) else [kind])]
    if any(isinstance(kind, inspect.AnyType | inspect.DictType) for kind in types):
        return
    structs = [kind for kind in types if isinstance(kind, inspect.StructType | inspect.NamedTupleType)]
    fields = [(field.name, field.type) for kind in structs for field in kind.fields]
    fields += [("type", inspect.StrType()) for kind in structs if getattr(kind, "tag_field", None) == "type"]
    for path, value in wanted.items():
        key, _, rest = plain_key(path).partition(".")
        if not (inner := [kind for name, kind in fields if name == key]):
            raise SightlogError(f"where: {holder} has no field {key!r}.{suggest(key, dict(fields))}")
        if rest or isinstance(value, dict):
            _check_fields(f"{holder}.{key}", inner, {rest: value} if rest else value)
