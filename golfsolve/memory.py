"""Shares the free memory among threads, so that large jobs wait or fail and are not killed."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from golfsolve.errors import RunError

_USABLE_SHARE = 0.9
_CGROUPS = Path("/sys/fs/cgroup")


class _Ledger:
    """What was free when the first of the present holders came, and what they hold of it."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.free = self.held = 0
        self.ceiling = sys.maxsize


_ledger = _Ledger()


def set_ceiling(size: int) -> None:
    """Keep this process under a limit that the system does not show, such as a Dask worker's."""
    _ledger.ceiling = size


class Reservation:
    def __init__(self, size: int) -> None:
        self.size = size

    def grow_to(self, size: int) -> bool:
        """Hold more, if there is room now. Two holders that waited for room might both starve."""
        with _ledger.changed:
            extra = max(size - self.size, 0)
            if _ledger.held + extra > _ledger.free:
                return False
            _ledger.held += extra
            self.size += extra
            return True


@contextlib.contextmanager
def reserved(size: int, while_waiting: Callable[[], None]) -> Iterator[Reservation]:
    """Hold this many bytes, once other threads leave room; RunError if they can never fit."""
    with _ledger.changed:
        while _ledger.held and _ledger.held + size > _ledger.free:
            while_waiting()
            _ledger.changed.wait(0.1)
        if not _ledger.held:
            _ledger.free = int(min(free_bytes(), _ledger.ceiling) * _USABLE_SHARE)
        if size > _ledger.free:
            raise _too_large(size, f"only {max(_ledger.free, 0) / 1e6:,.0f} MB is free")
        _ledger.held += size
    reservation = Reservation(size)
    try:
        yield reservation
    except MemoryError:
        raise _too_large(reservation.size, "the system refused it") from None
    finally:
        with _ledger.changed:
            _ledger.held -= reservation.size
            _ledger.changed.notify_all()


def _too_large(size: int, reason: str) -> RunError:
    return RunError(f"the position needs {size / 1e6:,.0f} MB of memory, and {reason}")


def free_bytes() -> int:
    """The least that any limit we can see leaves us."""
    room = [sys.maxsize]  # Windows refuses an allocation that it cannot honour
    if sys.platform != "win32":
        room.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for measure in _system_room, _address_room, _cgroup_room:
        with contextlib.suppress(OSError, KeyError, ValueError):  # only Linux has all three
            room.extend(measure())
    return min(room)


def _table(path: Path) -> dict[str, str]:
    """The first two words of each line."""
    lines = (line.split() for line in path.read_text(errors="replace").splitlines())
    return {words[0]: words[1] for words in lines if len(words) > 1}


def _system_room() -> Iterator[int]:
    yield int(_table(Path("/proc/meminfo"))["MemAvailable:"]) * 1024


def _address_room() -> Iterator[int]:
    """Under `ulimit -v`."""
    in_use = int(_table(Path("/proc/self/status"))["VmSize:"]) * 1024
    if sys.platform != "win32":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_AS)[0]
        if limit != resource.RLIM_INFINITY:
            yield limit - in_use


def _cgroup_room() -> Iterator[int]:
    """In a container or a SLURM job, whose limit may be on any group above ours."""
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, name = line.split(":", 2)
        if controllers == "memory":
            root, limit_file, in_use = _CGROUPS / "memory", "memory.limit_in_bytes", "total_rss"
        elif not controllers:
            root, limit_file, in_use = _CGROUPS, "memory.max", "anon"
        else:
            continue
        group = Path(name.lstrip("/"))
        for folder in (root / above for above in (group, *group.parents)):
            with contextlib.suppress(OSError, ValueError):  # no such group here, or no limit
                limit = int((folder / limit_file).read_text())
                yield limit - int(_table(folder / "memory.stat")[in_use])
