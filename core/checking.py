"""Actions and answers as they cross between users' code and the log: always as copies."""

from collections.abc import Callable, Mapping
from types import GeneratorType
from typing import Any

import msgspec
from msgspec.structs import replace

from .actions import ACTIONS, Action, Answer, AnyAction, AnyAnswer
from .actions.base import NOTICE_KINDS
from .actions.inspection import EntityFacts
from .actions.model import Call, Chat, Together, parts_of
from .actions.sight import Observation
from .errors import SightlogError, suggest
from .geometry import SIDES
from .parsing import in_plain_words, parse, plain_key, plain_value
from .targets import SEEN_BY, EntityId, ObjectId, for_actor
from .vocabulary import CustomKinds, action_named, aims_of, offered_actions, script_arguments


def _plain_number(value: Any) -> Any:
    if (plain := plain_value(value)) is value:
        raise TypeError(f"it cannot be of the type {type(value).__name__}")
    return plain


_encoder = msgspec.msgpack.Encoder(enc_hook=_plain_number, order="deterministic")
"""It sorts a set, whose own order would bring the hash seed into the digest."""
_decoder = msgspec.msgpack.Decoder(AnyAction)
_answer_decoder = msgspec.msgpack.Decoder(AnyAnswer)
_SEEN = ("objects", "entities", "changes")


def checked_action(action: object, actor: str | None = None) -> Action:
    """Return a copy of an action, as it will come back from the log. Ids that are not the `actor`'s are voided."""
    if not isinstance(action, Action):
        if isinstance(action, GeneratorType):
            raise SightlogError(f"{action.__name__}(...) is a generator and no action. Call it with `yield from`.")
        hint = f" Did you mean {action.__name__}()?" if isinstance(action, type) else ""
        hint += " To run several calls at once, yield Together(*calls)." * isinstance(action, list | tuple)
        raise SightlogError(f"{action!r:.80} is not an action, such as Look() or Wait(20).{hint}")
    action = action._as_logged()
    try:
        copy: Action = _decoder.decode(_encoder.encode(action))
    except (TypeError, ValueError, OverflowError, RecursionError, msgspec.MsgspecError) as error:
        raise _bad_argument(action, error) from None
    for field in aims_of(type(copy)):
        if isinstance(target := getattr(action, field), ObjectId | EntityId):
            copy._settle(field, target if actor is None else for_actor(target, actor))
    if isinstance(copy, Chat | Call | Together):
        for part, original in zip(parts_of(copy), parts_of(action), strict=True):  # type: ignore[arg-type]
            part.__dict__.update(original.__dict__)
    return copy


def _bad_argument(action: Action, error: Exception) -> SightlogError:
    problem, hint = in_plain_words(error), ""
    if problem.startswith("interrupt_on"):
        hint = f' Write one like ("damage",), of: {", ".join(NOTICE_KINDS)}.'
    elif problem.startswith("side"):
        hint = suggest("", SIDES)
    return SightlogError(f"{type(action).__name__} has a bad argument: {problem}.{hint}")


def detached(answer: Answer, actor: str) -> Answer:
    """Return an actor's own copy, which it may change: it shares no list or dict with the log or the state."""
    # What was seen is most of an observation, and nothing in it can be changed.
    seen = {name: getattr(answer, name) for name in _SEEN} if isinstance(answer, Observation) else {}
    rest = replace(answer, **dict.fromkeys(seen, ())) if seen else answer
    copy: Answer = _answer_decoder.decode(msgspec.msgpack.encode(rest))
    if seen:
        copy = replace(copy, **seen)
        copy.__dict__.update(answer.__dict__)
    for notice, original in zip(copy.notices, answer.notices, strict=True):
        if notice.images:
            notice.__dict__.update(original.__dict__)
    return seen_by(copy, actor)


def seen_by(answer: Answer, actor: str) -> Answer:
    """Note in an actor's own answer whose its ids are."""
    if isinstance(answer, Observation):
        for seen in (*answer.objects, *answer.entities):
            seen.__dict__[SEEN_BY] = actor
    elif isinstance(answer, EntityFacts):
        answer.entity.__dict__[SEEN_BY] = actor
    return answer


def read_action(
    table: Any, source: str, target: Callable[[str], Any] = str, yaw: float | None = None, custom: CustomKinds = ()
) -> Action:
    """Return the action in a table such as {"type": "go_to", "target": [1, 4, 2]}.

    `target` reads a target that is text, and `yaw` is the actor's, for a direction such as "left".
    `custom` holds the run's own actions.
    """
    fields = {plain_key(key): value for key, value in table.items()} if isinstance(table, Mapping) else {}
    name = plain_key(fields.pop("type", ""))
    if (kind := action_named(name, custom)) is None:
        hint = (
            suggest(name, [*ACTIONS, *offered_actions(custom)])
            or f" The types are: {', '.join(offered_actions(custom))}."
        )
        raise SightlogError(f'{source}: an action is a table with a known type, such as {{type = "look"}}.{hint}')
    try:
        fields = script_arguments(kind, fields, lambda text: msgspec.to_builtins(target(text)), yaw)
    except SightlogError as error:
        raise SightlogError(f"{source}: {error}", code=error.code) from None
    return checked_action(parse({**fields, "type": kind.__struct_config__.tag}, kind, source))
