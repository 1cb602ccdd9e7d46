"""Shares the free memory among threads and processes, so that no large job is killed."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from golfsolve.engines import Heartbeat
from golfsolve.engines.hidden import claims
from golfsolve.errors import RunError

_USABLE_SHARE = 0.9
_CGROUPS, _OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


class _Ledger:
    """What was free when the first of the present holders came, and what they hold of it."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.free = self.held = 0
        self.ceiling, self.ceiling_name = sys.maxsize, ""

    def take(self, size: int) -> bool:
        """Other processes draw on the same free memory, but not on our ceiling.

        We claim first and look after, so that of two who come at once, one at least sees the other.
        """
        wanted = self.held + size
        claims.publish(wanted)
        if wanted <= self.ceiling and wanted + claims.of_others() <= self.free:
            self.held = wanted
        claims.publish(self.held)
        return self.held == wanted

    def give_back(self, size: int) -> None:
        self.held -= size
        claims.publish(self.held)
        self.changed.notify_all()

    def shortage(self) -> str:
        if self.ceiling < self.free:
            return f"only {self.ceiling / 1e6:,.0f} MB fits under {self.ceiling_name}"
        return f"only {max(self.free, 0) / 1e6:,.0f} MB is free"


_ledger = _Ledger()


def set_ceiling(size: int, name: str) -> None:
    """Keep this process under a limit that the system does not show, such as a Dask worker's."""
    _ledger.ceiling, _ledger.ceiling_name = int(size * _USABLE_SHARE), name


class Reservation:
    def __init__(self, size: int) -> None:
        self.size = size

    def resize(self, size: int) -> bool:
        """False if there is no room now. Two holders that waited for room might both starve."""
        with _ledger.changed:
            if size < self.size:
                _ledger.give_back(self.size - size)
            elif not _ledger.take(size - self.size):
                return False
            self.size = size
            return True


@contextlib.contextmanager
def reserved(size: int, while_waiting: Heartbeat) -> Iterator[Reservation]:
    """Hold this many bytes, once others leave room; RunError if they can never fit."""
    with _ledger.changed:
        while True:
            alone = not _ledger.held and not claims.of_others()
            if not _ledger.held:
                _ledger.free = int(free_bytes() * _USABLE_SHARE)
            if _ledger.take(size):
                break
            if size > _ledger.ceiling or (alone and size > _ledger.free):
                raise _too_large(size, _ledger.shortage())
            while_waiting()
            _ledger.changed.wait(0.1)
    reservation = Reservation(size)
    try:
        yield reservation
    except MemoryError:
        raise _too_large(reservation.size, "the system refused it") from None
    finally:
        reservation.resize(0)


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
    for line in _OWN_GROUPS.read_text().splitlines():
        _, controllers, name = line.split(":", 2)
        if controllers == "memory":
            root, limits, in_use = _CGROUPS / "memory", ["memory.limit_in_bytes"], "total_rss"
        elif not controllers:
            # Beyond `memory.high` a job is not killed, but slowed to a crawl.
            root, limits, in_use = _CGROUPS, ["memory.max", "memory.high"], "anon"
        else:
            continue
        group = Path(name.lstrip("/"))
        for above, name in product((group, *group.parents), limits):
            with contextlib.suppress(OSError, ValueError):  # no such group here, or no limit
                limit = int((root / above / name).read_text())
                yield limit - int(_table(root / above / "memory.stat")[in_use])
