"""The memory that each of a user's golfsolve processes on this machine means to use.

The system counts memory only once it is touched, so two workers that start together would each take
all that is free for its own. A claim is a small file that its process keeps locked: one that is not
locked is dead. Without such files, and on Windows, which refuses what it cannot honour, all are 0.
"""

import os
import sys
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

_WORTH_CLAIMING = 64 << 20
_own: list[BinaryIO] = []


def _folder() -> Path:
    if sys.platform == "win32":
        raise OSError
    folder = Path(tempfile.gettempdir()) / f"golfsolve-memory-{os.getuid()}-{os.uname().nodename}"
    folder.mkdir(0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise OSError
    return folder


def _try_lock(file: BinaryIO) -> bool:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def publish(size: int) -> None:
    """Replace this process's claim."""
    with suppress(OSError):
        if size >= _WORTH_CLAIMING:
            # It gets its name only once it is locked, or another process might think it dead.
            path = _folder() / f"{size}-{os.getpid()}-{uuid.uuid4().hex}.claim"
            _own.append(file := path.with_suffix(".new").open("wb"))
            _try_lock(file)
            Path(file.name).rename(path)
        while len(_own) > (size >= _WORTH_CLAIMING):
            with _own.pop(0) as old:
                Path(old.name).with_suffix(".claim").unlink()


def of_others() -> int:
    total, own = 0, {Path(file.name).stem for file in _own}
    with suppress(OSError):
        for path in _folder().glob("*.claim"):
            if path.stem not in own:
                with suppress(OSError, ValueError), path.open("rb") as file:
                    if _try_lock(file):
                        path.unlink()
                    else:
                        total += int(path.name.partition("-")[0])
    return total
