"""Kernels: functions that Numba compiles once, and that later runs load without Numba.

Importing Numba takes far longer than solving a deal. A kernel allocates nothing, so its machine
code needs no part of Numba. The first call with each combination of argument types goes like this:

1. `cache` looks for the kernel's object code on disk.
2. If there is none, `compiler` imports Numba and makes it, and `cache` saves it.
3. `loader` links the code with llvmlite, and calls it through ctypes, which releases the GIL.
"""

import logging
import math
import threading
from collections.abc import Callable, Iterable
from functools import cache as once
from functools import wraps
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from golfsolve.jit.vectors import VECTOR_BYTES
from golfsolve.jit.vectors import as_int as as_int

Bytes: TypeAlias = NDArray[np.uint8]
Integers: TypeAlias = NDArray[np.int64]
# One item of a structured array. Kernels write `record.field`, and Python `record["field"]`.
Record: TypeAlias = Any
F = TypeVar("F", bound=Callable[..., Any])

_FLOATS = (float, np.floating)
_helpers: list[Callable[..., Any]] = []


def kernel(function: F) -> F:
    """Make a function run as machine code when Python calls it.

    It takes arrays, records, numbers and tuples of those, and returns a number or None. It must
    not allocate or recurse. It checks no index unless NUMBA_BOUNDSCHECK=1, as in the tests.
    """
    loaded: dict[tuple[Any, ...], Callable[[list[float]], Any]] = {}
    loading = threading.Lock()

    @wraps(function)
    def call(*arguments: Any) -> Any:
        words: list[float] = []
        types = _flatten(arguments, words)
        if not (compiled := loaded.get(types)):
            with loading:
                if types not in loaded:  # else another thread got here first
                    loaded[types] = _load(function, types, words)
            compiled = loaded[types]
        return compiled(words)

    return cast(F, call)


def helper(function: F) -> F:
    """Let kernels call a function. It is compiled into each of them."""
    _helpers.append(function)
    return function


def bit_set(members: Iterable[int]) -> int:
    """Return a signed 64-bit number with a bit set for each member."""
    bits = sum(1 << member for member in members)
    return bits - (bits >> 63 << 64)


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Return an uninitialised array that starts on a cache line, so its vectors are aligned."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.empty(size + VECTOR_BYTES, np.uint8)
    start = -raw.ctypes.data % VECTOR_BYTES
    return raw[start : start + size].view(dtype).reshape(shape)


def new_record(fields: DTypeLike) -> Record:
    """Return a record of zeros that starts on a cache line, for kernels to read and write."""
    array = aligned((1,), fields)
    array.view(np.uint8)[:] = 0
    return array[0]


def _flatten(arguments: Iterable[Any], words: list[float]) -> tuple[Any, ...]:
    """Append the arguments' machine words to `words`, and return their types.

    A number's type is `int` or `float`. An array's is its dtype, its number of axes and whether it
    is contiguous. A record's is its dtype. A tuple's is its class and the types of its items.
    """
    types: list[Any] = []
    for each in arguments:
        if type(each) is int:  # the commonest, which this handles sooner than the last case would
            words.append(each)
            types.append(int)
        elif isinstance(each, np.ndarray):
            words.append(id(each))  # compiled code reads the shape and data from this address
            types.append((each.dtype, each.ndim, each.flags.c_contiguous))
        elif isinstance(each, np.void):
            words.append(id(each))
            types.append(each.dtype)
        elif isinstance(each, tuple):
            types.append((type(each), _flatten(each, words)))
        else:
            number = float if isinstance(each, _FLOATS) else int
            words.append(number(each))
            types.append(number)
    return tuple(types)


def _load(
    function: Callable[..., Any], types: tuple[Any, ...], words: list[float]
) -> Callable[..., Any]:
    """Load a kernel's code from the cache, after compiling and saving it if it is not there."""
    from golfsolve.jit import cache, loader  # a command that runs no kernel needs no LLVM

    loader.check_system()
    name = cache.file_name(function, types)
    if (code := cache.read(name)) is None:
        _say_once("Compiling for this machine. It takes seconds, and is kept for next time.")
        from golfsolve.jit import compiler

        code = compiler.compile_kernel(function, types, _helpers)
        if cache.is_compiler_unchanged() and compiler.has_only_outside_settings():
            try:
                cache.write(name, code)
            except OSError as error:
                _say_once(
                    f"Compiled code cannot be kept in {cache.folder()} ({error.strerror}), so "
                    "every run compiles. Set NUMBA_CACHE_DIR to a folder of your own."
                )
    return loader.load(code, words)


@once
def _say_once(message: str) -> None:
    """Log at once. `errors.notice` could hold the message back, or give it a file's name."""
    logging.getLogger("golfsolve").info(message)
