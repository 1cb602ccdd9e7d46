"""Seven-column Golf without a search: every tableau state in turn, for many deals at once.

A state counts the cards taken from each column, so there are 6^7, and odometer order visits each
after all those that lead to it. For a state and a column we keep its *arrival*: the fewest draws
with which the state is reached by a play from that column. Fewer draws dominate (see `plays`), so
that is all there is to know. Each deal has one byte lane, and no branch depends on the cards.

The work goes by rows: the six states that differ only in column 0. Column 0's own plays run along
a row one by one. Those of the other columns are the same all along it, and take one wide step.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.kernels.jit import helper, kernel
from golfsolve.kernels.sweep_tables import (
    CARDS,
    COLUMNS,
    HEIGHT,
    LEVELS,
    MOST_HOSTS,
    RING_STARTS,
    UNREACHED,
)
from golfsolve.kernels.vectors import Vector, load, minimum, saturating_add, store

ROWS = LEVELS ** (COLUMNS - 1)


@helper
def _after_drawing(work: Any, column: int, taken: int, at_least: Vector) -> Vector:
    """The cards drawn, `at_least` that many, on reaching a host of a pile's next card.

    A host that is already drawn wraps round to a long wait, which saturates when added back.
    """
    wait = load(work.hosts, (column, taken, 0)) - at_least
    for host in range(1, MOST_HOSTS):
        if host >= work.host_counts[column, taken]:
            break
        wait = minimum(wait, load(work.hosts, (column, taken, host)) - at_least)
    return saturating_add(wait, at_least)


@helper
def _arrive(work: Any) -> None:
    """Collect what the other columns bring to a row, and what that offers column 0."""
    store(work.fewest, (), UNREACHED)
    fewest = into_column_0 = load(work.fewest, ())
    for column in range(1, COLUMNS):
        taken = work.taken[column]
        if taken:
            arrival = load(work.rings, work.reading[column])
            fewest = minimum(fewest, arrival)
            into_column_0 = minimum(into_column_0, arrival | load(work.refuses, (column, taken, 0)))
    store(work.fewest, (), fewest)
    store(work.into_column_0, (), into_column_0)


@helper
def _play_column_0(work: Any, first_arrival: int) -> None:
    store(work.column_0_arrivals, 0, first_arrival)
    arrival = load(work.column_0_arrivals, 0)
    for taken in range(LEVELS):
        store(work.column_0_arrivals, taken, arrival)
        fewest = minimum(arrival, load(work.fewest, taken))
        one_more = saturating_add(fewest, 1)
        store(work.fewest, taken, fewest)
        store(work.one_more, taken, one_more)
        if taken < HEIGHT:
            free = arrival | load(work.refuses, (0, taken, 0, taken))
            free = minimum(free, load(work.into_column_0, taken))
            arrival = minimum(free, _after_drawing(work, 0, taken, one_more))


@helper
def _play_other_columns(work: Any) -> None:
    for column in range(1, COLUMNS):
        taken = work.taken[column]
        if taken == HEIGHT:
            continue
        draws = load(work.column_0_arrivals, ()) | load(work.column_0_refuses, (column, taken))
        draws = minimum(draws, _after_drawing(work, column, taken, load(work.one_more, ())))
        for last in range(1, COLUMNS):
            last_taken = work.taken[last]
            if last_taken:
                refusal = load(work.refuses, (last, last_taken, column, taken))
                draws = minimum(draws, load(work.rings, work.reading[last]) | refusal)
        store(work.rings, work.writing[column], draws)


@kernel
def sweep(workspace: NDArray[np.void]) -> None:
    """Fill `fewest_draws` for the deals that `sweep_tables.set_deals` put in the workspace."""
    work: Any = workspace[0]
    for removed in range(CARDS + 1):
        store(work.fewest_draws, removed, UNREACHED)
    for column in range(1, COLUMNS + 1):
        work.taken[column] = 0
        work.writing[column] = RING_STARTS[column]
        work.reading[column] = RING_STARTS[column] + 1
    removed = 0
    for row in range(ROWS):
        _arrive(work)
        _play_column_0(work, UNREACHED if row else 0)
        _play_other_columns(work)
        for taken in range(LEVELS):
            so_far = load(work.fewest_draws, removed + taken)
            store(work.fewest_draws, removed + taken, minimum(so_far, load(work.fewest, taken)))

        for column in range(1, COLUMNS):
            work.writing[column] = work.reading[column]
            work.reading[column] += 1
            if work.reading[column] == RING_STARTS[column + 1]:
                work.reading[column] = RING_STARTS[column]
        column = 1
        while work.taken[column] == HEIGHT:
            work.taken[column] = 0
            removed -= HEIGHT
            column += 1
        work.taken[column] += 1
        removed += 1
