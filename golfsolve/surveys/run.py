"""Running a survey: lots of deals go to an executor, and their chunks come back in seed order."""

import math
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from golfsolve.dealing.sources import DealSource, Lot
from golfsolve.jit import Integers
from golfsolve.surveys.base import Chunk, Measure, Rows
from golfsolve.surveys.csv_output import CsvOutput
from golfsolve.surveys.scores import Summary

Chunks: TypeAlias = Generator[Chunk, None, None]
# `run_chunks` with its workers already chosen.
Runner: TypeAlias = Callable[[Sequence[Measure], DealSource, range | Integers], Chunks]

# Per worker. It is enough to keep the other workers busy while one is held up by a hard deal.
_CHUNKS_IN_FLIGHT = 16


def write_and_tally(
    chunks: Chunks, summary: Summary, csv: CsvOutput | None, after_each: Callable[[Chunk], None]
) -> None:
    """Write every chunk to the CSV, if there is one, and add it to the summary."""
    with closing(chunks):
        if csv:
            csv.begin()
        for chunk in chunks:
            if csv:
                csv.write(chunk)
            summary.add(chunk)
            after_each(chunk)


def compute_chunk(
    measures: Sequence[Measure], lot: Lot, stop: threading.Event | None = None
) -> list[Rows]:
    """Return each measure's rows for a lot. This runs on a worker; setting `stop` cancels it."""
    is_cancelled = stop.is_set if stop else _configure_worker()

    def heartbeat() -> None:
        if is_cancelled():
            raise CancelledError

    found = []
    for measure in measures:
        heartbeat()
        found.append(measure.compute(lot, heartbeat))
    return found


def run_chunks(
    measures: Sequence[Measure],
    source: DealSource,
    seeds: range | Integers,
    jobs: int | None = None,
    executor: Executor | None = None,
    compute: Callable[..., list[Rows]] = compute_chunk,
    while_waiting: Callable[[], None] = lambda: None,
) -> Chunks:
    """Yield the chunks in the order of their seeds. Closing the generator stops the work."""
    jobs = jobs or _usable_cores()
    in_flight: deque[Future[list[Rows]]] = deque()

    def oldest() -> Chunk:
        # A short timeout lets Ctrl-C interrupt the wait on every operating system.
        while not wait([in_flight[0]], timeout=0.2).done and not in_flight[0].cancelled():
            while_waiting()
        return dict(zip(measures, in_flight.popleft().result(), strict=True))

    with ExitStack() as on_exit:
        if executor is None:
            executor = ThreadPoolExecutor(jobs, thread_name_prefix="golfsolve")
            on_exit.callback(executor.shutdown, wait=False)
        if isinstance(executor, ThreadPoolExecutor):
            stop = threading.Event()
            compute = partial(compute, stop=stop)
            on_exit.callback(stop.set)
        on_exit.callback(lambda: [future.cancel() for future in in_flight])

        for some_seeds in _split(seeds, measures, jobs):
            in_flight.append(executor.submit(compute, measures, source.lot(some_seeds)))
            if len(in_flight) >= _CHUNKS_IN_FLIGHT * jobs:
                yield oldest()
        while in_flight:
            yield oldest()


def _split(seeds: range | Integers, measures: Sequence[Measure], jobs: int) -> Iterator[Integers]:
    """Yield the seeds of each lot. No result depends on where they are split.

    Lots shrink towards the end, so that all the workers finish together.
    """
    step = min(measure.chunk_step for measure in measures)
    largest = min(measure.largest_chunk for measure in measures)
    while len(ahead := seeds[: 2 * jobs * largest]):
        size = math.ceil(len(ahead) / (2 * jobs * step)) * step
        yield np.array(seeds[:size], np.int64)
        seeds = seeds[size:]


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def dask_worker() -> Any:
    """Return the Dask worker that is running this thread's task, or None."""
    try:
        return sys.modules["distributed"].get_worker()
    except (KeyError, ValueError):
        return None


def _configure_worker() -> Callable[[], bool]:
    """On a Dask worker, adopt its memory limit. Return a test of whether the task is cancelled.

    Dask never stops a running task. When its client cancels it or leaves, Dask only marks it.
    """
    if not (worker := dask_worker()):
        return lambda: False
    if limit := worker.memory_manager.memory_limit:
        import golfsolve.memory as memory

        # Dask pauses a worker beyond this share.
        memory.set_ceiling(int(0.8 * limit), "the Dask worker's --memory-limit")
    task = worker.state.tasks[worker.get_current_task()]
    return lambda: bool(task.state == "cancelled")
