"""How kernels are compiled and cached.

Numba's own cache trusts what it reads, fails when it cannot write, and numbers its files with no
lock. Ours has a file for each kernel, signature and processor, written whole and checked on
reading. So whatever befalls a file, it costs a compile and nothing more.
"""

import hashlib
import logging
import pickle
import sys
import uuid
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event, serialize

from golfsolve.errors import RunError

F = TypeVar("F", bound=Callable[..., Any])

if numba.config.DISABLE_JIT:
    raise RunError("golfsolve's kernels run only when compiled: unset NUMBA_DISABLE_JIT")

# Kernels never allocate, so Numba's reference counting, 15 ns an array a call, can be off.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# Kernels share helpers and constants, so a change to any file that they can import outdates all.
SOURCES = [Path(__file__)] + [
    path
    for folder in ("game", "dealing", "engines")
    for path in sorted((Path(__file__).parent / folder).rglob("*.py"))
]
_EDITION = f"{zlib.crc32(b''.join(map(Path.read_bytes, SOURCES))):08x}"
_TOOLS = (sys.version, numba.__version__, numba.config.BOUNDSCHECK)
_DIGEST_BYTES = 32

# Widens a byte or a constant, so that helpers compile once and no sum turns unsigned.
as_int = cast(Callable[[Any], int], numba.int64)


class _CheckedFiles:
    """Takes the place of Numba's index and data files. A key holds the signature and processor."""

    def __init__(self, folder: str, name: str) -> None:
        self._folder, self._name = Path(folder), name

    def _path(self, key: object) -> Path:
        digest = hashlib.sha256(repr((key, _TOOLS)).encode()).hexdigest()
        return self._folder / f"{self._name}.{_EDITION}.{digest[:20]}.kernel"

    @staticmethod
    def _seal(path: Path, code: bytes) -> bytes:
        return hashlib.sha256(path.name.encode() + code).digest()

    def load(self, key: object) -> Any:
        with suppress(OSError):
            content = (path := self._path(key)).read_bytes()
            seal, code = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
            if seal == self._seal(path, code):
                return pickle.loads(code)
        return None

    def save(self, key: object, compiled: Any) -> None:
        path, code = self._path(key), serialize.dumps(compiled)
        unfinished = path.with_name(f"{uuid.uuid4().hex}.part")
        try:
            unfinished.write_bytes(self._seal(path, code) + code)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
        for other in self._folder.glob(f"{self._name}.*.kernel"):
            if _EDITION not in other.name:
                other.unlink()


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
        self._cache_file = _CheckedFiles(self.cache_path, name)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def kernel(function: F) -> F:
    """Compile a function that Python calls, on first use, and cache it on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError, OSError):  # no folder for the cache is writable
        compiled._cache = _Cache(function)
    return cast(F, compiled)


def helper(function: F) -> F:
    """Compile a function into the kernels that call it."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, to whoever listens to the package's log."""

    given = False

    def on_start(self, compilation: Any) -> None:
        if not self.given and compilation.data["dispatcher"].__module__.startswith("golfsolve."):
            self.given = True
            logging.getLogger("golfsolve").info(
                "Compiling for this machine. That takes a few seconds, and is kept for next time."
            )

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
