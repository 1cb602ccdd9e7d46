"""Compiled kernels on disk, in the user's cache folder.

A file's name is a digest of everything that its code was made from, so versions and machines can
share a folder. A file is written atomically, and its checksum is verified when it is read. So a
damaged file, a full disk or a race with another process only means compiling again.
"""

import errno
import hashlib
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from golfsolve.jit.loader import machine

_SEAL_BYTES = 32
_KEPT_UNUSED = 30 * 24 * 3600  # seconds


def _compiler_digest() -> str:
    """Return a digest of our compiler's source and of Numba's version, without importing either."""
    files = [Path(__file__).with_name(name) for name in ("compiler.py", "vector_code.py")]
    numba = find_spec("numba")
    if numba and numba.origin:
        files.append(Path(numba.origin).with_name("_version.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


_COMPILER = _compiler_digest()  # taken before the compiler can have been imported


def is_compiler_unchanged() -> bool:
    """Say whether the compiler is still the one that file names state, with no upgrade since."""
    return _compiler_digest() == _COMPILER


def _numba_settings() -> tuple[object, ...]:
    """Return what Numba takes its settings from: the environment, and a file in this folder."""
    variables = {name: value for name, value in os.environ.items() if name.startswith("NUMBA_")}
    variables.pop("NUMBA_CACHE_DIR", None)
    try:
        return sorted(variables.items()), Path(".numba_config.yaml").read_bytes()
    except OSError:
        return sorted(variables.items()), False


def _describe(value: Any, seen: set[object], names: tuple[str, ...] = ()) -> Iterator[object]:
    """Yield all that Numba compiles in for a value: a function's bytecode, helpers and constants.

    This reads the objects in memory, as Numba does, so it is right even if their files have changed
    since. `names` are those that the code at hand mentions, which may be attributes of a module.
    """
    if isinstance(value, FunctionType):
        yield value.__qualname__
        if value not in seen:
            seen.add(value)
            names = _names(value.__code__)
            used = [value.__globals__[name] for name in names if name in value.__globals__]
            enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
            parts = value.__code__, value.__defaults__, *used, *enclosed
            yield from _describe(parts, seen, names)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames, value.co_argcount
        yield from _describe(value.co_consts, seen)
    elif isinstance(value, ModuleType):
        yield value.__name__
        if value.__name__.partition(".")[0] != "numpy":  # Numba has its own versions of those
            used = [vars(value)[name] for name in names if name in vars(value)]
            yield from _describe(tuple(each for each in used if each is not value), seen, names)
    elif isinstance(value, tuple):
        yield getattr(value, "_fields", len(value))
        for item in value:
            yield from _describe(item, seen, names)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    elif hasattr(value, "__qualname__"):  # a class, such as a named tuple or an enum
        yield value.__qualname__, getattr(value, "_fields", ()), getattr(value, "__members__", ())
    else:  # a number or a dtype
        yield value


def _names(code: CodeType) -> tuple[str, ...]:
    """Return the global names and attributes that code mentions, in its inner functions too."""
    inner = (_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return sum(inner, code.co_names)


def file_name(function: Callable[..., Any], types: tuple[Any, ...]) -> str:
    """Return a kernel's file name, which changes with anything that its code depends on."""
    recipe = *_describe((function, types), set()), _COMPILER, machine(), _numba_settings()
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()[:32]
    return f"{function.__name__.strip('<>')}-{digest}.kernel"


def folder() -> Path:
    """Return the folder that holds the cache."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(chosen) / "golfsolve"
    from platformdirs import user_cache_path

    return user_cache_path("golfsolve", appauthor=False)


def _check_private(status: os.stat_result, writers: int) -> None:
    """Raise an error if another user owns a file or folder, or has one of these rights to write.

    Whoever can write a kernel can run any code as us. Windows has no such modes, and keeps a
    user's cache folder private by itself.
    """
    if hasattr(os, "geteuid") and (
        status.st_mode & writers or status.st_uid not in (0, os.geteuid())
    ):
        raise PermissionError(errno.EACCES, "other users can write there")


def _seal(name: str, code: bytes) -> bytes:
    """Return a checksum that detects both a damaged file and one saved under the wrong name."""
    return hashlib.sha256(name.encode() + code).digest()


def read(name: str) -> bytes | None:
    """Return the code saved under this name, or None if there is no copy that can be trusted."""
    with suppress(OSError), (folder() / name).open("rb") as file:
        _check_private(folder().stat(), stat.S_IWOTH)
        _check_private(os.fstat(file.fileno()), stat.S_IWOTH | stat.S_IWGRP)
        seal, code = file.read(_SEAL_BYTES), file.read()
        if seal == _seal(name, code):
            return code
    return None


def write(name: str, code: bytes) -> None:
    """Save code or raise OSError, and delete the files that nobody has read for a month."""
    folder().mkdir(0o755, parents=True, exist_ok=True)
    _check_private(folder().stat(), stat.S_IWOTH)
    unfinished = folder() / f"{os.urandom(8).hex()}.kernel"
    try:
        unfinished.touch(0o644)
        unfinished.write_bytes(_seal(name, code) + code)
        unfinished.replace(folder() / name)
    finally:
        unfinished.unlink(missing_ok=True)
    for other in folder().glob("*.kernel"):
        with suppress(OSError):  # another process may have got there first
            if other.stat().st_atime < time.time() - _KEPT_UNUSED:
                other.unlink()
