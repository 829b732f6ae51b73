"""Telling whether a user's function was edited since one of its results was saved."""

import functools
import hashlib
import inspect
from types import CodeType, FunctionType
from typing import Any

_PLAIN = (str, bytes, int, float, type(None))


def _plain(value: Any) -> Any:
    """Return what can be compared between processes of a constant. Any other object counts only by its type."""
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _plain(value.co_consts)
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    if isinstance(value, frozenset):
        return sorted(repr(_plain(part)) for part in value)
    return value if isinstance(value, _PLAIN) else type(value).__name__


def _names(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for each in inner for name in _names(each))]


def _bare(function: Any) -> Any:
    if isinstance(function, functools.partial):
        function = function.func
    return inspect.unwrap(getattr(function, "__func__", function))


def code_hash(function: Any) -> str:
    """Hash a function's code and defaults, and the functions and upper-case constants that it uses in its module.

    Comments, line numbers and the file's path do not count. The version of Python does.
    """
    found, parts = [_bare(function)], list[Any]()
    for each in found:  # It grows, by each function of one module at most once.
        if not isinstance(each, FunctionType):
            continue
        parts += map(_plain, (each.__code__, each.__defaults__, tuple((each.__kwdefaults__ or {}).items())))
        for name in _names(each.__code__):
            value = each.__globals__.get(name)
            if inspect.isfunction(value) or isinstance(value, functools.partial):
                used = _bare(value)
                if getattr(used, "__globals__", None) is each.__globals__ and used not in found:
                    found.append(used)
            elif name.isupper():
                parts.append(_plain(value))
    return hashlib.sha256(repr(parts).encode()).hexdigest()
