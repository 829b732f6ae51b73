"""Where compiled kernels are kept between runs.

numba's own cache goes by one file's modification time, so it misses an edit to a kernel or constant in
another file, and starts again for every checkout. This one goes by the content of all that a kernel uses.
"""

import functools
import hashlib
import inspect
import logging
import sys
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import caching, serialize
from numba.core.runtime import nrt

from ...storage.atomic_files import replacing


@functools.cache
def _fingerprint(module_name: str) -> str:
    """Hash a module's source, the constants that it has imported, and the same of the kernels and types it uses."""
    module = sys.modules[module_name]
    parts = [Path(inspect.getfile(module)).read_text(encoding="utf-8")]
    for name, value in vars(module).items():
        home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None)
        if isinstance(value, int | float | tuple | np.number) or (isinstance(value, dict) and name.isupper()):
            parts.append(f"{name}={value!r}")
        elif isinstance(home, str) and home.startswith("sightlog.") and home != module_name:
            if inspect.ismodule(value):
                parts.append(repr([item for item in vars(value).items() if isinstance(item[1], int | float)]))
            else:
                compiled = type(value).__module__.startswith("numba.")
                parts.append(_fingerprint(home) if compiled else repr(getattr(value, "_fields", "")))
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def _cache_folder() -> Path:
    return Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("sightlog") / "kernels")


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        key = (_fingerprint(function.__module__), numba.__version__, numba.config.CPU_NAME)
        self._stamp = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
        self._py_file = inspect.getfile(function)

    def get_cache_path(self) -> str:
        return str(_cache_folder() / self._stamp)

    def get_source_stamp(self) -> str:
        return self._stamp

    def get_disambiguator(self) -> str:
        return "0"

    @classmethod
    def from_function(cls, function: Any, _: str) -> "_Locator":
        return cls(function)


class _Results(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


@functools.cache
def _announce() -> None:
    logging.getLogger("sightlog").info("Compiling what this run needs, in up to half a minute. Later runs reuse it.")


class _CheckedFiles:
    """One file for each compiled kernel, led by its hash. Damaged machine code would crash, or draw other pixels."""

    def __init__(self, folder: str, stem: str) -> None:
        self._folder, self._stem = Path(folder), stem

    def _path(self, key: Any) -> Path:
        return self._folder / f"{self._stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"

    def load(self, key: Any) -> Any:
        """Return `None` for a file that is missing or damaged, so that it is compiled and written again."""
        try:
            stored = self._path(key).read_bytes()
        except OSError:
            return None
        if hashlib.sha256(stored[32:]).digest() != stored[:32]:
            return None
        saved_key, compiled = serialize.pickle.loads(stored[32:])
        return compiled if saved_key == key else None

    def save(self, key: Any, compiled: Any) -> None:
        data = serialize.dumps((key, compiled))
        with replacing(self._path(key)) as draft:
            draft.write_bytes(hashlib.sha256(data).digest() + data)


class KernelCache(caching.Cache):  # type: ignore[misc]
    _impl_class = _Results

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import every operation that it can compile, which takes longer than all the loading.
        nrt.rtsys.initialize(context)
        if (compiled := self._load_overload(signature, context)) is None:
            _announce()
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError:
            self.disable()  # With a read-only home or a full disk, a run still works; it compiles each time.
