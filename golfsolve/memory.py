"""Shares the free memory among this process's threads, so that no large job is killed.

One position can need gigabytes, and the system counts memory only once it is touched. So a thread
reserves what it is about to allocate, and waits while other threads hold too much.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path

import psutil

from golfsolve.errors import RunError
from golfsolve.progress import Heartbeat

_USABLE_SHARE = 0.9
_CGROUPS, _OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")

_ceilings: dict[str, int] = {}  # bytes for the whole process, by the name of the limit


def set_ceiling(size: int, name: str) -> None:
    """Keep this process under a limit that the system does not show, such as a Dask worker's."""
    _ceilings[name] = size


class _Semaphore:
    """Counts reserved bytes.

    Free memory is measured only while nothing is reserved, since reserved bytes that are still
    untouched would look free.
    """

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.room = self.held = 0

    def add(self, size: int) -> bool:
        """Hold `size` more bytes, or fewer if it is negative. Return False if they do not fit."""
        with self.changed:
            if self.held + size > self.room:
                return False
            self.held += size
            self.changed.notify_all()
            return True

    def acquire(self, size: int, while_waiting: Heartbeat) -> None:
        """Wait until `size` bytes fit, and hold them. Raise RunError if they can never fit."""
        with self.changed:
            while self.held:
                if self.add(size):
                    return
                while_waiting()
                self.changed.wait(0.1)
            room, where = min(_limits())
            self.room = max(int(room * _USABLE_SHARE), 0)
            if not self.add(size):
                raise _too_large(size, f"only {self.room / 1e6:,.0f} MB {where}")


_semaphore = _Semaphore()


class Reservation:
    """The bytes that one thread holds."""

    def __init__(self, size: int) -> None:
        self.size = size

    def resize(self, size: int) -> bool:
        """Hold this many bytes instead, or return False if there is no room for them now.

        It never waits, since two holders that waited for each other would wait for ever.
        """
        if fits := _semaphore.add(size - self.size):
            self.size = size
        return fits


@contextmanager
def reserved(size: int, while_waiting: Heartbeat) -> Iterator[Reservation]:
    """Hold this many bytes, once other threads leave room. Raise RunError if they can never fit."""
    _semaphore.acquire(size, while_waiting)
    reservation = Reservation(size)
    try:
        yield reservation
    except MemoryError:
        raise _too_large(reservation.size, "the system refused it") from None
    finally:
        reservation.resize(0)


def _too_large(size: int, reason: str) -> RunError:
    return RunError(f"the position needs {size / 1e6:,.0f} MB of memory, and {reason}")


def _limits() -> Iterator[tuple[int, str]]:
    """Yield the bytes that each limit leaves to this process, with words for an error."""
    process = psutil.Process()
    yield psutil.virtual_memory().available, "is free"
    for name, size in _ceilings.items():
        yield size - process.memory_info().rss, f"fits under {name}"
    if sys.platform == "linux":
        for room in _cgroup_rooms():
            yield room, "fits under the limit of this job or container"
        if (size := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            yield size - process.memory_info().vms, "fits under ulimit -v"


def _cgroup_rooms() -> Iterator[int]:
    """Yield the bytes left in our control group and each above it: a container's, or a SLURM job's.

    Cached files do not count as used, since the system can drop them. Shared memory does count.
    """
    for line in _OWN_GROUPS.read_text().splitlines() if _OWN_GROUPS.exists() else ():
        _, controllers, name = line.split(":", 2)
        if not controllers:  # version 2, where a job beyond `memory.high` is slowed to a crawl
            root, limits, uses = _CGROUPS, ["memory.max", "memory.high"], ["anon", "shmem"]
        elif controllers == "memory":  # version 1
            root, limits = _CGROUPS / "memory", ["memory.limit_in_bytes"]
            uses = ["total_rss", "total_shmem"]
        else:
            continue
        own = Path(name.lstrip("/"))
        for group, limit in product((own, *own.parents), limits):
            with suppress(OSError, ValueError):  # its files cannot be read, or it has no limit
                size = int((root / group / limit).read_text())
                counts = map(str.split, (root / group / "memory.stat").read_text().splitlines())
                yield size - sum(int(count) for use, count in counts if use in uses)
