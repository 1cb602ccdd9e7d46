"""Compiled kernels on disk, one file for each kernel, set of argument types and processor.

A file is written atomically, and its checksum is verified when it is read. So a damaged file, a
full disk, a read-only folder or a race with another process only means compiling again.
"""

import hashlib
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from golfsolve.jit.arguments import Types
from golfsolve.jit.native import machine

_PACKAGE = Path(__file__).parents[1]
_SOURCE_FOLDERS = ("jit", "game", "dealing", "search", "sweep", "hidden")  # all that kernels use
_SEAL_BYTES = 32


def source_files() -> list[Path]:
    """List the files that compiled code can depend on."""
    return sorted(path for name in _SOURCE_FOLDERS for path in (_PACKAGE / name).rglob("*.py"))


@cache
def _source_checksum() -> str:
    """Return one checksum of all the sources, since kernels share helpers and constants."""
    return f"{zlib.crc32(b''.join(map(Path.read_bytes, source_files()))):08x}"


def file_name(function: Callable[..., Any], types: Types) -> str:
    """Return a kernel's file name, which changes with anything that its code depends on.

    The form is `NAME.CHECKSUM.DIGEST.kernel`. The checksum covers the sources, and the digest
    covers the kernel's module, the argument types, the machine and Numba's settings.
    """
    settings = {name: value for name, value in os.environ.items() if name.startswith("NUMBA_")}
    settings.pop("NUMBA_CACHE_DIR", None)
    rest = repr((function.__module__, types, machine(), sorted(settings.items())))
    digest = hashlib.sha256(rest.encode()).hexdigest()[:20]
    return f"{function.__name__}.{_source_checksum()}.{digest}.kernel"


def _folders() -> Iterator[Path]:
    """Yield the folders that may hold the cache, the preferred one first."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen) / "golfsolve"
    else:
        yield _PACKAGE / "__pycache__"
        from platformdirs import user_cache_path

        yield user_cache_path("golfsolve")


def _seal(name: str, code: bytes) -> bytes:
    """Return a checksum that detects both a damaged file and one saved under the wrong name."""
    return hashlib.sha256(name.encode() + code).digest()


def read(name: str) -> bytes | None:
    """Return the code saved under this name, or None if there is no intact copy."""
    for folder in _folders():
        with suppress(OSError):
            content = (folder / name).read_bytes()
            seal, code = content[:_SEAL_BYTES], content[_SEAL_BYTES:]
            if seal == _seal(name, code):
                return code
    return None


def write(name: str, code: bytes) -> None:
    """Save code in the first folder that takes it, and delete that kernel's outdated files."""
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            unfinished = folder / f"{os.urandom(8).hex()}.part"
            try:
                unfinished.write_bytes(_seal(name, code) + code)
                unfinished.replace(folder / name)
            finally:
                unfinished.unlink(missing_ok=True)
            for other in folder.glob(f"{name.partition('.')[0]}.*.kernel"):
                if _source_checksum() not in other.name:
                    other.unlink(missing_ok=True)
            return
