"""Many seeds, solved in chunks on any executor and handed back in order."""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from golfsolve import hidden_stock
from golfsolve.errors import InputError, RunError, quoted, whole_number
from golfsolve.kernels.encoding import VECTOR_BYTES
from golfsolve.position import Position
from golfsolve.results import CODES, MILLIONTHS, Integers, Series, encode, possible_results
from golfsolve.shuffles import SHUFFLES, find_shuffle
from golfsolve.solver import settle_limits
from golfsolve.variants import Goal, Variant, find_goal, find_variant

ROW = np.dtype(
    [("seed", "i8"), ("status", "U7"), ("removed", "i4"), ("score", "i4"), ("optimal", "?")]
)

# Enough for the others to keep working while one thread is on a hard deal.
_CHUNKS_IN_FLIGHT = 16


@dataclass(frozen=True)
class Task:
    """What to work out for every seed under one variant, with nothing left to default."""

    series: Series
    goal: Goal
    budget: int | None
    engine: str


def plan(
    variant: Variant,
    shuffle: str,
    goal: str | None = None,
    budget: int | None = None,
    engine: str = "auto",
    hidden: bool = False,
) -> Task:
    """Check the options, and settle what they leave open."""
    numbering = find_shuffle(shuffle)
    numbering.check_variant(variant)
    if hidden:
        hidden_stock.check_variant(variant)
        if budget is not None or engine != "auto":
            raise InputError("a hidden stock is always solved whole: it takes no budget or engine")
        hidden_goal = find_goal(goal or "win")
        return Task(Series(variant, numbering.name, hidden_goal), hidden_goal, None, "expectimax")

    goal, budget = settle_limits(variant, goal, budget)
    if engine == "auto":
        engine = "sweep" if variant.is_classic and not budget else "dfs"
    elif engine not in ("dfs", "sweep"):
        raise InputError(f"unknown engine {quoted(engine)}: choose auto, dfs or sweep")
    elif engine == "sweep" and not variant.is_classic:
        raise InputError(f"the sweep solves only A, B and C, not {variant.name}")
    elif engine == "sweep" and budget:
        raise InputError("the sweep has no nodes to count: leave out the budget or the engine")
    return Task(Series(variant, numbering.name), goal, budget, engine)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def solve_chunk(
    tasks: Sequence[Task], seeds: Integers, stop: threading.Event | None = None
) -> Integers:
    """The codes of the results, as [seed, task]."""

    def heartbeat(*_: float) -> None:
        if stop and stop.is_set():
            raise CancelledError

    return np.column_stack([_solve_task(task, seeds, heartbeat) for task in tasks])


def _solve_task(task: Task, seeds: Integers, heartbeat: Callable[..., None]) -> Integers:
    from golfsolve.engines.deals import deal_many
    from golfsolve.engines.searcher import Searcher
    from golfsolve.engines.sweeper import best_scores

    variant, shuffle, _ = task.series
    if task.engine == "expectimax":
        return np.array([_value_seed(task, seed, heartbeat) for seed in seeds.tolist()], np.int64)
    deals = deal_many(seeds, variant, SHUFFLES[shuffle])
    if task.engine == "sweep":
        scores = best_scores(deals, variant, heartbeat)
        return encode(scores, scores)
    searcher = Searcher(variant, heartbeat)
    outcomes = [searcher.solve(deals[index], task.goal, task.budget) for index in range(len(deals))]
    scores, floors, _nodes = np.array(outcomes, np.int64).T
    return encode(scores, floors)


def _value_seed(task: Task, seed: int, heartbeat: Callable[..., None]) -> int:
    variant, shuffle, _ = task.series
    position = Position.from_seed(seed, variant, shuffle)
    try:
        return round(hidden_stock.work_out_odds(position, task.goal, heartbeat).value * MILLIONTHS)
    except RunError as error:
        raise RunError(f"seed {seed} under {variant.name}: {error}") from None


def _most_seeds(task: Task) -> int:
    """A chunk is about a second of work, or else one deal, so a crash loses little."""
    if task.engine == "sweep":
        return 2048
    slow_proof = task.goal == "score" and task.series.variant.decks > 1
    return 1 if slow_proof or task.engine == "expectimax" else 64


def _chunks(tasks: Sequence[Task], seeds: range | Integers, jobs: int) -> Iterable[Integers]:
    """Small enough that all jobs finish together. No result depends on where they are cut."""
    # The sweep takes as long for one deal as for a vector full, at a byte a deal.
    unit = VECTOR_BYTES if all(task.engine == "sweep" for task in tasks) else 1
    largest = min(map(_most_seeds, tasks))
    while len(ahead := seeds[: 2 * jobs * largest]):
        size = math.ceil(len(ahead) / (2 * jobs * unit)) * unit
        yield np.array(seeds[:size], np.int64)
        seeds = seeds[size:]


def run_chunks(
    tasks: Sequence[Task],
    seeds: range | Integers,
    jobs: int,
    executor: Executor | None = None,
    solver: Callable[..., Integers] = solve_chunk,
    while_waiting: Callable[[], None] = lambda: None,
) -> Generator[tuple[Integers, Integers], None, None]:
    """Yield each chunk's seeds and codes, in order. Closing the generator stops the work."""
    in_flight: deque[tuple[Integers, Future[Integers]]] = deque()

    def oldest() -> tuple[Integers, Integers]:
        chunk, future = in_flight[0]
        # Waiting in short spells lets Ctrl-C through on every system.
        while not wait([future], timeout=0.2).done and not future.cancelled():
            while_waiting()
        in_flight.popleft()
        return chunk, future.result()

    with ExitStack() as on_exit:
        if executor is None:
            executor = ThreadPoolExecutor(jobs, thread_name_prefix="golfsolve")
            on_exit.callback(executor.shutdown, wait=False)
        if isinstance(executor, ThreadPoolExecutor):
            stop = threading.Event()
            solver = partial(solver, stop=stop)
            on_exit.callback(stop.set)
        on_exit.callback(lambda: [future.cancel() for _, future in in_flight])

        for chunk in _chunks(tasks, seeds, jobs):
            in_flight.append((chunk, executor.submit(solver, tasks, chunk)))
            if len(in_flight) >= _CHUNKS_IN_FLIGHT * jobs:
                yield oldest()
        while in_flight:
            yield oldest()


def solve_seeds(
    seeds: Iterable[int],
    variant: str | Variant,
    shuffle: str = "politaire",
    *,
    goal: str | None = None,
    budget: int | None = None,
    engine: str = "auto",
    jobs: int | None = None,
    executor: Executor | None = None,
) -> NDArray[np.void]:
    """Solve numbered deals. Returns, in the seeds' order, a structured array with the fields
    `seed`, `status`, `removed`, `score` and `optimal`.

    The work runs on `jobs` threads, by default one a core. Given an `executor`, it runs there,
    and `jobs` says how many workers to keep busy. The executor is left open.
    """
    task = plan(find_variant(variant), shuffle, goal, budget, engine)
    jobs = usable_cores() if jobs is None else whole_number(jobs, "jobs")
    if jobs < 1:
        raise InputError("jobs is at least 1")
    checked = _check_seeds(seeds, shuffle)

    by_code = np.zeros(CODES, ROW)
    for code, result in possible_results(task.series.variant).items():
        by_code[code] = (0, *result)
    rows, done = np.empty(len(checked), ROW), 0
    with closing(run_chunks([task], checked, jobs, executor)) as chunks:
        for chunk, codes in chunks:
            rows[done : done + len(chunk)] = by_code[codes[:, 0]]
            done += len(chunk)
    rows["seed"] = checked
    return rows


def _check_seeds(seeds: Iterable[int], shuffle: str) -> Integers:
    check = partial(find_shuffle(shuffle).check_seed, in_batch=True)
    if isinstance(seeds, str | bytes) or not isinstance(seeds, Iterable):
        raise InputError("seeds is a range, a list or an array of whole numbers")
    if isinstance(seeds, range) and seeds:
        check(seeds[-1])  # at once, not after counting up to it
    return np.fromiter(map(check, seeds), np.int64)
