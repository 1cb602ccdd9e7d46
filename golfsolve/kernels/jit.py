"""How kernels are compiled and cached."""

import logging
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])

# Kernels never allocate, so Numba's reference counting, 15 ns an array a call, can be off.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# Numba's cache watches only a function's own file, but kernels share helpers. With a checksum of
# all the sources in its name, a cached kernel cannot outlive a change to any of them.
_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))

# Widens a byte or a constant, so that helpers compile once and no sum turns unsigned.
as_int = cast(Callable[[Any], int], numba.int64)


def kernel(function: F) -> F:
    """Compile a function that Python calls, on first use, and cache it on disk."""
    function.__qualname__ += f"_{_SOURCES:08x}"
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder for the cache is writable
        return cast(F, numba.njit(**_OPTIONS)(function))


def helper(function: F) -> F:
    """Compile a function into the kernels that call it."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, to whoever listens to the package's log."""

    given = False

    def on_start(self, compilation: Any) -> None:
        if not self.given and compilation.data["dispatcher"].__module__.startswith(__package__):
            self.given = True
            logging.getLogger("golfsolve").info(
                "Compiling for this machine. That takes a few seconds, and is kept for next time."
            )

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
