"""Seven-column Golf without a search: every tableau state in turn, for 64 deals at once.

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

from golfsolve.kernels.encoding import VECTOR_BYTES
from golfsolve.kernels.jit import helper, kernel
from golfsolve.kernels.vectors import Vector, load, minimum, saturating_add, store

LANES = VECTOR_BYTES
COLUMNS, HEIGHT, LEVELS = 7, 5, 6
CARDS = COLUMNS * HEIGHT
ROWS = LEVELS ** (COLUMNS - 1)
UNREACHED = 255
MOST_HOSTS = 8  # four cards of each neighbouring rank

# A play from column c arrives exactly 6^(c-1) rows later, so a ring holds its arrivals: that many
# rows and one more, which is written while the next is read. Ring c runs from entry c to the next.
_RING_STARTS = (0, *((LEVELS**c - 1) // (LEVELS - 1) + c for c in range(COLUMNS)))

_PILE = (COLUMNS, LEVELS)  # a column, and how many cards have been taken from it
_ROW = (LEVELS, LANES)
SWEEP = np.dtype(
    [
        # In: UNREACHED where the last card from one pile refuses the next from another, else 0.
        # Column 0's last card, before any is taken, is the first waste card.
        ("refuses", "u1", (*_PILE, *_PILE, LANES)),
        ("column_0_refuses", "u1", (*_PILE, *_ROW)),  # the same, transposed
        # In: the stock cards, from 0, that accept a pile's next card, filled up with UNREACHED.
        ("hosts", "u1", (*_PILE, MOST_HOSTS, LANES)),
        # Out: by cards removed, the fewest draws that remove them.
        ("fewest_draws", "u1", (CARDS + 1, LANES)),
        # Working space
        ("rings", "u1", (_RING_STARTS[-1], *_ROW)),
        ("column_0_arrivals", "u1", _ROW),
        ("fewest", "u1", _ROW),
        ("into_column_0", "u1", _ROW),
        ("taken", "u1", LANES),
        ("reading", "u4", 8),
        ("writing", "u4", 8),
        # In: the most hosts that any lane has.
        ("host_counts", "u1", (8, 8)),
    ]
)


@helper
def _after_drawing(work: Any, column: int, taken: int, drawn: Vector) -> Vector:
    """The cards drawn on reaching the first undrawn stock card that accepts a pile's next card.

    A host that is already drawn wraps round to a long wait, which saturates when added back.
    """
    wait = load(work.hosts, (column, taken, 0)) - drawn
    for host in range(1, MOST_HOSTS):
        if host >= work.host_counts[column, taken]:
            break
        wait = minimum(wait, load(work.hosts, (column, taken, host)) - drawn)
    return saturating_add(wait, saturating_add(drawn, 1))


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
        store(work.fewest, taken, fewest)
        if taken < HEIGHT:
            free = arrival | load(work.refuses, (0, taken, 0, taken))
            free = minimum(free, load(work.into_column_0, taken))
            arrival = minimum(free, _after_drawing(work, 0, taken, fewest))


@helper
def _play_other_columns(work: Any) -> None:
    for column in range(1, COLUMNS):
        taken = work.taken[column]
        if taken == HEIGHT:
            continue
        draws = load(work.column_0_arrivals, ()) | load(work.column_0_refuses, (column, taken))
        draws = minimum(draws, _after_drawing(work, column, taken, load(work.fewest, ())))
        for last in range(1, COLUMNS):
            last_taken = work.taken[last]
            if last_taken:
                refusal = load(work.refuses, (last, last_taken, column, taken))
                draws = minimum(draws, load(work.rings, work.reading[last]) | refusal)
        store(work.rings, work.writing[column], draws)


@kernel
def sweep(workspace: NDArray[np.void]) -> None:
    """Fill `fewest_draws` in the one SWEEP record given."""
    work: Any = workspace[0]
    for removed in range(CARDS + 1):
        store(work.fewest_draws, removed, UNREACHED)
    for column in range(1, COLUMNS + 1):
        work.taken[column] = 0
        work.writing[column] = _RING_STARTS[column]
        work.reading[column] = _RING_STARTS[column] + 1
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
            if work.reading[column] == _RING_STARTS[column + 1]:
                work.reading[column] = _RING_STARTS[column]
        column = 1
        while work.taken[column] == HEIGHT:
            work.taken[column] = 0
            removed -= HEIGHT
            column += 1
        work.taken[column] += 1
        removed += 1
