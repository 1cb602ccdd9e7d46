"""The sweep of columns. Their tableaus need no list, since an odometer can count through them.

The odometer's digits are the cards taken from each column, so it visits each tableau after all that
lead to it. It works a *row* at a time: the tableaus that differ only in column 0. Column 0's own
plays move along the row, so they are done one by one. Another column's play is the same card all
along the row, so it is done for the whole row at once.

The shape of the columns is part of the workspace's type, so each shape gets its own unrolled code.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.layout import Layout
from golfsolve.game.ranks import aligned
from golfsolve.jit import helper, kernel
from golfsolve.jit.vectors import load, minimum, saturating_add, store
from golfsolve.sweep.tables import UNREACHED, after_drawing


def new_workspace(layout: Layout, most_hosts: int, lanes: int) -> NDArray[np.void]:
    """Return an array of one record, which holds all that a sweep reads and writes.

    A spot is a column and how many cards have been taken from it: `column * levels + taken`. Its
    *last* card is the one taken last, and its *next* card is the one exposed. Before any is taken,
    column 0's last card is the first waste card.
    """
    columns, levels = layout.piles, layout.height + 1
    spots, row = columns * levels, (levels, lanes)
    # A play from column c arrives levels^(c - 1) rows later. Until then it waits in the column's
    # ring buffer, which has one row more than that, so that one can be written as another is read.
    ring_starts = np.cumsum([0, 0, *(levels**c + 1 for c in range(columns - 1))])
    fields = [
        # Inputs: see `tables.set_deals`
        ("refuses", "u1", (spots, columns, *row)),
        ("column_0_refuses", "u1", (spots, *row)),  # column 0's rows of that, transposed
        ("hosts", "u1", (spots, most_hosts, lanes)),
        # The output: by cards removed, the fewest draws that remove them.
        ("fewest_draws", "u1", (layout.size + 1, lanes)),
        # Working space
        ("rings", "u1", (ring_starts[-1], *row)),
        ("column_0_arrivals", "u1", row),
        ("fewest", "u1", row),  # the fewest draws that reach each tableau of the row
        ("one_more", "u1", row),  # `fewest` plus one: the first stock card that can be a host
        ("into_column_0", "u1", row),
        ("ring_starts", "u4", columns + 1),
        ("reading", "u4", columns),  # by column, a row of its ring
        ("writing", "u4", columns),
        ("taken", "u1", columns + 1),  # the digits, and a spare one for the last carry
        ("host_counts", "u1", spots),
    ]
    workspace = aligned((1,), np.dtype(fields))
    workspace["ring_starts"] = ring_starts
    return workspace


@helper
def _shape(work: Any) -> tuple[int, int]:
    """Return the number of columns, and of levels in each. Both are constants once compiled."""
    return len(work.reading), len(work.fewest)


@helper
def _arrive(work: Any) -> None:
    """Collect the arrivals at the current row from every column but 0.

    `fewest` gets the smallest arrival. `into_column_0` gets the smallest of those whose last card
    accepts column 0's next card, so that it can be played without a draw.
    """
    columns, levels = _shape(work)
    store(work.fewest, (), UNREACHED)
    fewest = into_column_0 = load(work.fewest, ())
    for column in range(1, columns):
        taken = work.taken[column]
        if taken:
            arrival = load(work.rings, work.reading[column])
            refusals = load(work.refuses, (column * levels + taken, 0))
            fewest = minimum(fewest, arrival)
            into_column_0 = minimum(into_column_0, arrival | refusals)
    store(work.fewest, (), fewest)
    store(work.into_column_0, (), into_column_0)


@helper
def _play_column_0(work: Any, first_arrival: int) -> None:
    """Play column 0 along the row, which completes `fewest` and `one_more` for each tableau."""
    _, levels = _shape(work)
    store(work.column_0_arrivals, 0, first_arrival)
    arrival = load(work.column_0_arrivals, 0)
    for taken in range(levels):
        store(work.column_0_arrivals, taken, arrival)
        fewest = minimum(arrival, load(work.fewest, taken))
        one_more = saturating_add(fewest, 1)
        store(work.fewest, taken, fewest)
        store(work.one_more, taken, one_more)
        if taken < levels - 1:
            at_once = arrival | load(work.refuses, (taken, 0, taken))
            at_once = minimum(at_once, load(work.into_column_0, taken))
            arrival = minimum(at_once, after_drawing(work.hosts, work.host_counts, taken, one_more))


@helper
def _play_other_columns(work: Any) -> None:
    """Play each other column's next card from the whole row, and put the arrivals in its ring."""
    columns, levels = _shape(work)
    for column in range(1, columns):
        taken = work.taken[column]
        if taken == levels - 1:
            continue
        spot = column * levels + taken
        draws = load(work.column_0_arrivals, ()) | load(work.column_0_refuses, spot)
        one_more = load(work.one_more, ())
        draws = minimum(draws, after_drawing(work.hosts, work.host_counts, spot, one_more))
        for last in range(1, columns):
            last_taken = work.taken[last]
            if last_taken:
                refusal = load(work.refuses, (last * levels + last_taken, column, taken))
                draws = minimum(draws, load(work.rings, work.reading[last]) | refusal)
        store(work.rings, work.writing[column], draws)


@kernel
def sweep_columns(workspace: NDArray[np.void]) -> None:
    """Fill `fewest_draws`: for each number of cards, the fewest draws that remove that many.

    This assumes a workspace from `new_workspace` with two columns or more, whose inputs hold the
    deals.
    """
    work: Any = workspace[0]
    columns, levels = _shape(work)
    store(work.fewest_draws, (), UNREACHED)
    work.taken[columns] = 0
    for column in range(1, columns):
        work.taken[column] = 0
        work.writing[column] = work.ring_starts[column]
        work.reading[column] = work.ring_starts[column] + 1
    removed = 0
    for row in range(levels ** (columns - 1)):
        _arrive(work)
        _play_column_0(work, UNREACHED if row else 0)
        _play_other_columns(work)
        for taken in range(levels):
            so_far = load(work.fewest_draws, removed + taken)
            store(work.fewest_draws, removed + taken, minimum(so_far, load(work.fewest, taken)))

        # Advance each ring by one row, and then the odometer.
        for column in range(1, columns):
            work.writing[column] = work.reading[column]
            work.reading[column] += 1
            if work.reading[column] == work.ring_starts[column + 1]:
                work.reading[column] = work.ring_starts[column]
        column = 1
        while work.taken[column] == levels - 1:
            work.taken[column] = 0
            removed -= levels - 1
            column += 1
        work.taken[column] += 1
        removed += 1
