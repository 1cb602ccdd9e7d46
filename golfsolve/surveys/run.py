"""Runs a survey: lots of deals go to workers, and their chunks come back in order of seed."""

import logging
import math
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np

from golfsolve.dealing.sources import DealSource, Lot, StoredDecks
from golfsolve.errors import (
    InputError,
    RunError,
    counted,
    notice,
    option,
    printable,
    quoted,
    whole_number,
)
from golfsolve.jit import Integers
from golfsolve.surveys.base import Chunk, Measure, Rows, Tally
from golfsolve.surveys.csv_output import CsvFile, CsvOutput
from golfsolve.surveys.scores import Summary
from golfsolve.version import __version__

Chunks: TypeAlias = Generator[Chunk, None, None]
# Shows the progress of one stage of the work. It takes the stage's label, its total, its unit and
# the amount done already, and yields a function that adds to that amount.
Meter: TypeAlias = Callable[[str, int | None, str, int], AbstractContextManager[Any]]

# Per worker. It is enough to keep the other workers busy while one is held up by a hard deal.
_CHUNKS_IN_FLIGHT = 16
_MEASURES_AT_FULL_SIZE = 16  # with more, lots are smaller, so that a chunk's size has a limit


def no_meter(*stage: object) -> AbstractContextManager[Any]:
    """Show nothing. This is the Meter of work that nobody watches."""
    return nullcontext(lambda amount: None)


@dataclass
class Survey:
    """Some measures, the deals to measure, the workers to use, and any CSV file to write."""

    measures: Sequence[Measure]  # in the order in which their summaries are shown
    source: DealSource
    seeds: range | Integers  # with a CSV, a range
    workers: "Workers" = field(default_factory=lambda: Workers())
    csv: CsvOutput | None = None
    meter: Meter = no_meter
    watch: Callable[[Chunk], None] = lambda chunk: None  # `summarise` gives it every chunk

    def run(self) -> Chunks:
        """Yield every chunk: those that a resumed CSV has, and then each new one."""
        seeds, csv, done = self.seeds, self.csv, 0
        first = self.measures[0]  # every measure has a row for the same deals
        if isinstance(csv, CsvFile) and csv.is_resumed:
            assert isinstance(seeds, range)
            with self.meter("Reading", self.total, "deals", 0) as advance:
                for chunk in self._saved_chunks(csv, seeds):
                    yield chunk
                    advance(len(chunk[first]))
                    done += len(chunk[first])
            seeds = seeds[csv.seeds_done :]
            if done:
                notice(f"{csv.name} has {counted(done, 'deal')} already.")
        with (
            self.meter(first.ACTIVITY, self.total, "deals", done) as advance,
            closing(self._new_chunks(seeds, done)) as chunks,
        ):
            if csv:
                csv.begin()
            for chunk in chunks:
                if csv:
                    csv.write(chunk)
                yield chunk
                advance(len(chunk[first]))

    def summarise(self) -> list[Tally]:
        """Run the survey, and return a tally for each measure that has a row."""
        summary = Summary(self.measures.index, self.decks)
        with closing(self.run()) as chunks:
            for chunk in chunks:
                summary.add(chunk)
                self.watch(chunk)
        return summary.tallies

    @property
    def decks(self) -> StoredDecks | None:
        """The source, if it is a file."""
        return self.source if isinstance(self.source, StoredDecks) else None

    @property
    def total(self) -> int | None:
        """How many deals will get a row, if that is known."""
        # A range of every seed is too long for `len`.
        return self.seeds.stop - self.seeds.start if isinstance(self.seeds, range) else None

    def _saved_chunks(self, csv: CsvFile, seeds: range) -> Iterator[Chunk]:
        return csv.read_back(seeds)

    def _new_chunks(self, seeds: range | Integers, done: int) -> Chunks:
        """Yield the chunks of the seeds that are left, when `done` deals have a row already."""
        return self.workers.chunks(self.measures, self.source, seeds)


def compute_chunk(
    measures: Sequence[Measure], lot: Lot, stop: threading.Event | None, version: str
) -> list[Rows]:
    """Return each measure's rows for a lot. This runs on a worker; setting `stop` cancels it."""
    is_cancelled = stop.is_set if stop else _join_in(version)

    def heartbeat() -> None:
        if is_cancelled():
            raise CancelledError

    found = []
    for measure in measures:
        heartbeat()
        found.append(measure.compute(lot, heartbeat))
    return found


@dataclass
class Workers:
    """Where chunks are computed: on `jobs` threads, or on an executor with that many workers."""

    jobs: int | None = None  # None for one on each core
    executor: Executor | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and whole_number(self.jobs, "jobs") < 1:
            raise InputError("jobs is at least 1")

    def chunks(
        self, measures: Sequence[Measure], source: DealSource, seeds: range | Integers
    ) -> Chunks:
        """Yield the chunks in the order of their seeds. Closing the generator stops the work."""
        jobs = self.jobs or _usable_cores()
        executor = self.executor or ThreadPoolExecutor(jobs, thread_name_prefix="golfsolve")
        stop = threading.Event() if isinstance(executor, ThreadPoolExecutor) else None
        in_flight: deque[Future[list[Rows]]] = deque()

        def oldest() -> Chunk:
            # A short timeout lets Ctrl-C interrupt the wait on every operating system.
            while not wait([in_flight[0]], timeout=0.2).done and not in_flight[0].cancelled():
                self._while_waiting()
            return dict(zip(measures, in_flight.popleft().result(), strict=True))

        try:
            for some_seeds in _split(seeds, measures, jobs):
                work = measures, source.lot(some_seeds), stop, __version__
                in_flight.append(executor.submit(compute_chunk, *work))
                if len(in_flight) >= _CHUNKS_IN_FLIGHT * jobs:
                    yield oldest()
            while in_flight:
                yield oldest()
        finally:
            for future in in_flight:
                future.cancel()
            if stop:
                stop.set()
            if not self.executor:
                executor.shutdown(wait=False)

    def _while_waiting(self) -> None:
        """Do nothing: threads need no watching."""


def _split(seeds: range | Integers, measures: Sequence[Measure], jobs: int) -> Iterator[Integers]:
    """Yield the seeds of each lot. No result depends on where they are split.

    Lots shrink towards the end, so that all the workers finish together.
    """
    # A measure with small chunks is a slow one, so it is the one whose step matters.
    slow = [measure for measure in measures if measure.largest_chunk <= 256] or measures
    step = max(measure.chunk_step for measure in slow)
    largest = min(measure.largest_chunk for measure in measures)
    largest = math.ceil(largest / max(len(measures) / _MEASURES_AT_FULL_SIZE, 1))
    while len(ahead := seeds[: 2 * jobs * largest]):
        size = math.ceil(len(ahead) / (2 * jobs * step)) * step
        yield np.array(seeds[:size], np.int64)
        seeds = seeds[size:]


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


# Running on a Dask cluster

_CONNECT_SECONDS = 10
_CHECK_SECONDS = 2.0
_REMEDY = f"If rows were going to a file, {option('resume', True)} continues it"


class _Cluster(Workers):
    """The workers of a Dask scheduler, which must all have our version of golfsolve."""

    def __init__(self, client: Any, jobs: int | None) -> None:
        super().__init__(jobs, client.get_executor(pure=False))
        self._client, self._checked, self._told_of_waiting = client, 0.0, False
        self._check_versions()

    def chunks(
        self, measures: Sequence[Measure], source: DealSource, seeds: range | Integers
    ) -> Chunks:
        from distributed import KilledWorker

        try:
            while not (threads := self._count_threads()):
                time.sleep(0.2)
            self.jobs = self.jobs or threads
            yield from super().chunks(measures, source, seeds)
        except RunError:
            raise
        except Exception as error:  # Dask relays whatever a worker raised
            self._check_versions()
            cause = _cause(error)
            if isinstance(error, KilledWorker):  # by default, after four deaths
                cause = "each worker that took one piece of the work died, perhaps out of memory"
            raise RunError(f"the cluster failed: {cause}. {_REMEDY}") from error

    def _count_threads(self) -> int:
        """Return how many threads the workers have, and give a notice if there are none."""
        threads: int = sum(self._client.nthreads().values())
        if not threads and not self._told_of_waiting:
            notice("The cluster has no workers: waiting for some to join.")
        self._told_of_waiting = not threads
        return threads

    def _while_waiting(self) -> None:
        """Count the workers' threads every few seconds, which also detects a lost scheduler."""
        if time.monotonic() > self._checked + _CHECK_SECONDS:
            self._count_threads()
            self._checked = time.monotonic()

    def _check_versions(self) -> None:
        """Raise RunError if any worker has another version of golfsolve, or none."""

        # Dask pickles a nested function by value, so it runs even where golfsolve is missing.
        def installed_version() -> str | None:
            try:
                return str(import_module("golfsolve").__version__)
            except ImportError:
                return None

        try:
            versions = self._client.run(installed_version, on_error="ignore")
        except Exception as error:
            cause = f"lost touch with the Dask scheduler: {_cause(error)}"
            raise RunError(f"{cause}. {_REMEDY}") from error
        for worker, version in versions.items():
            _require_version(__version__, version, worker)


def _require_version(ours: str, theirs: str | None, worker: str) -> None:
    if theirs != ours:
        has = f"golfsolve version {printable(theirs)}" if theirs else "no golfsolve"
        raise RunError(f"Dask worker {printable(worker)} has {has}: install version {ours} there")


def _join_in(version: str) -> Callable[[], bool]:
    """Prepare another process for its work, and return a test of whether that is cancelled.

    Only a Dask worker needs this. It may have joined after the versions were checked, and it has a
    memory limit. Dask never stops a running task: when its client leaves, Dask only marks it.
    """
    try:
        worker = sys.modules["distributed"].get_worker()
    except (KeyError, ValueError):
        return lambda: False
    _require_version(version, __version__, worker.address)
    if limit := worker.memory_manager.memory_limit:
        from golfsolve.memory import set_ceiling

        set_ceiling(int(0.8 * limit), "the Dask worker's --memory-limit")  # Dask pauses it there
    task = worker.state.tasks[worker.get_current_task()]
    return lambda: bool(task.state == "cancelled")


def _cause(error: BaseException) -> str:
    return printable(str(error).partition("\n")[0] or type(error).__name__)


@contextmanager
def connect(address: str, jobs: int | None) -> Iterator[Workers]:
    """Connect to a Dask scheduler, and disconnect afterwards. `jobs` defaults to its threads."""
    try:
        from distributed import Client
    except ImportError:
        remedy = 'install the extra "cluster", or pip install distributed'
        raise InputError(f"a cluster needs Dask: {remedy}") from None
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("the scheduler needs an address, such as tcp://127.0.0.1:8786")
    # Silence Dask, which logs tracebacks for the errors that we report in one line.
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in ("distributed", "tornado", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{quoted(address)} is not a Dask address: {_cause(error)}") from None
    except Exception as error:
        where = quoted(address, 80)
        raise RunError(f"cannot reach a Dask scheduler at {where}: {_cause(error)}") from error
    try:
        yield _Cluster(client, jobs)
    finally:
        with suppress(Exception):  # the scheduler drops a lost client's work by itself
            client.close(timeout=0.3)
