"""Running the function of a `Call`, and turning what it returns into data."""

import asyncio
import dataclasses
import hashlib
import inspect
import logging
import threading
import traceback
from concurrent.futures import Future
from types import FunctionType
from typing import Any

import msgspec

from ...core.actions.model import Invocation
from ...core.actions.sight import Observation
from ...core.text import printable
from .reply_store import SavedValue

MAX_VALUE_BYTES = 8 << 20

_log = logging.getLogger("sightlog")


def _as_data(value: Any) -> Any:
    """Take what SDKs return: pydantic models, and numpy's or torch's arrays and numbers."""
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} is not data")


def _holds_a_look(value: Any) -> bool:
    """An observation's pixels and maps are not among its fields, so its encoding does not show them."""
    if isinstance(value, msgspec.Struct):
        return isinstance(value, Observation) or _holds_a_look(msgspec.structs.astuple(value))
    if dataclasses.is_dataclass(value):
        return any(_holds_a_look(getattr(value, field.name, None)) for field in dataclasses.fields(value))
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return any(_holds_a_look(each) for each in inner if not isinstance(each, float | int | str))


def content_hash(invocation: Invocation) -> str | None:
    """Return a hash of all that a call is given, or `None` if it can depend on more, as a method or a closure can."""
    function, args, kwargs = invocation
    if not isinstance(function, FunctionType) or function.__closure__ or "<" in function.__qualname__:
        return None
    try:
        data = msgspec.msgpack.encode([args, kwargs], enc_hook=_as_data, order="deterministic")
        if _holds_a_look([args, kwargs]):
            return None
    except (TypeError, ValueError, OverflowError, RecursionError):
        return None
    return hashlib.sha256(function.__qualname__.encode() + data).hexdigest()


def run_function(invocation: Invocation, name: str, actor: str, patience: float) -> SavedValue:
    """Whatever goes wrong in the function is a result too. One that times out cannot be ended, and runs on."""
    outcome: Future[Any] = Future()

    def work() -> None:
        try:
            value = invocation.function(*invocation.args, **invocation.kwargs)
            outcome.set_result(asyncio.run(value) if inspect.iscoroutine(value) else value)
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=work, name="sightlog-call", daemon=True)
    thread.start()
    thread.join(patience)
    if not outcome.done():
        return SavedValue(None, "call_timed_out", f"{name} gave no result within model.timeout_seconds, {patience:g}.")
    if (error := outcome.exception()) is not None:
        _log.error("Call(%s) failed for %s:\n%s", name, actor, printable("".join(traceback.format_exception(error))))
        # An exception's text may hold paths, addresses or a key, so it does not reach the run.
        return SavedValue(None, "call_failed", f"{name} raised {type(error).__name__}.")
    try:
        plain = msgspec.to_builtins(outcome.result(), builtin_types=(bytes,), str_keys=True, enc_hook=_as_data)
        packed = msgspec.msgpack.encode(plain)
        if len(packed) > MAX_VALUE_BYTES:
            raise ValueError(f"it has {len(packed):,} bytes, and the most is {MAX_VALUE_BYTES:,}")
        return SavedValue(msgspec.msgpack.decode(packed))
    except (TypeError, ValueError, OverflowError, RecursionError) as refused:
        return SavedValue(None, "bad_value", f"What {name} returned cannot be recorded: {refused}.")
