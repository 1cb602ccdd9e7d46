"""The sweep of columns. Their tableaus need no list, since an odometer can count through them.

The odometer's digits are the cards taken from each column, so it visits each tableau after all that
lead to it. It works a *row* at a time: the tableaus that differ only in column 0. Column 0's own
plays move along the row, so they are done one by one. Another column's play is the same card all
along the row, so it is done for the whole row at once.

The shape of the columns is part of the workspace's type, so each shape gets its own unrolled code.
"""

from functools import cache

import numpy as np

from golfsolve.game.layout import Layout
from golfsolve.game.ranks import NO_CARD, Ranks, fits_of, next_hosts
from golfsolve.game.variants import Variant
from golfsolve.jit import Bytes, Record, aligned, helper, kernel
from golfsolve.jit.loader import processor_features
from golfsolve.jit.vectors import VECTOR_BYTES, load, minimum, saturating_add, store
from golfsolve.progress import Heartbeat
from golfsolve.sweep.tables import UNREACHED, after_drawing, most_hosts

_MOST_TABLEAUS = 8**9  # as many as Double Golf has
_TALLEST = 20  # cards in a column; about this many vectors should stay in registers
_MOST_RING_BYTES = 700_000_000
_SLICE = 1 << 20  # tableaus between heartbeats, a fraction of a second


def fits_odometer(layout: Layout) -> bool:
    """Say whether the odometer can count through a layout's tableaus."""
    shape_fits = layout.is_columns and layout.piles > 1 and layout.height <= _TALLEST
    return shape_fits and layout.combinations <= _MOST_TABLEAUS


def ring_bytes(layout: Layout, lanes: int) -> int:
    """Return about how large the ring buffers are. An odometer needs little other memory."""
    return lanes * layout.combinations // layout.height


def best_lanes(layout: Layout) -> int:
    """Choose how many deals to sweep at once."""
    # Two rows must fit in registers. Without AVX-512, 64 lanes spill and run slower.
    lanes = VECTOR_BYTES if "+avx512bw" in processor_features() else VECTOR_BYTES // 2
    while ring_bytes(layout, lanes) > _MOST_RING_BYTES:
        lanes //= 2
    return lanes


class Odometer:
    """The arrays of `_sweep_rows`. Before each run, `tables.set_deals` fills those in `tables`.

    With `keeps_trail`, a run also keeps what `best_line` needs, which is a byte for each tableau.
    """

    def __init__(self, variant: Variant, lanes: int, keeps_trail: bool = False) -> None:
        self._variant, self.lanes, layout = variant, lanes, variant.layout
        self._work = work = _new_workspace(layout, most_hosts(variant), lanes, keeps_trail)
        self._trail = np.empty(layout.combinations if keeps_trail else 0, np.uint8)
        spots = len(work["hosts"])
        self.tables = work["refuses"].reshape(spots, spots, -1), work["hosts"], work["host_counts"]
        # By spot, the cell of the card taken last and of the card exposed next. Two extra cells
        # follow the tableau's: the first waste card, and then no card.
        from_top = np.arange(layout.size).reshape(layout.piles, -1)[:, ::-1]
        self.lasts = np.pad(from_top, ((0, 0), (1, 0)), constant_values=layout.size).ravel()
        self.nexts = np.pad(from_top, ((0, 0), (0, 1)), constant_values=layout.size + 1).ravel()

    def run(self, heartbeat: Heartbeat) -> Bytes:
        """Return, by cards removed and lane, the fewest draws that remove that many."""
        work, levels = self._work, self._variant.layout.height + 1
        work["column_0_refuses"] = self.tables[0][:levels].swapaxes(0, 1)
        rows, step = self._variant.layout.combinations // levels, _SLICE // levels
        for first in range(0, rows, step):
            heartbeat()
            _sweep_rows(work, first, min(first + step, rows), self._trail)
        return np.asarray(work["fewest_draws"])

    def best_line(self, ranks: Ranks) -> list[int]:
        """Return the piles, counted from 1, of a best line for the position that lane 0 has run.

        This follows the trail back from the best tableau. The trail does not say which play reached
        a tableau with so few draws, so within a run that is searched for.
        """
        accepts, levels = fits_of(self._variant).accepts, self._variant.layout.height + 1
        hosts, trail = next_hosts(ranks.stock, accepts), self._trail
        from_top = [pile[pile != NO_CARD][::-1].tolist() for pile in ranks.tableau]

        @cache
        def line_to(tableau: int, most_draws: int, then: int | None) -> list[int] | None:
            """Return a line to a tableau within these draws, whose last card accepts `then`."""
            if trail[tableau] > most_draws:
                return None
            if not tableau:
                return [] if then is None or (accepts[ranks.waste] >> then) & 1 else None
            for column, cards in enumerate(from_top):
                taken, before = tableau // levels**column % levels, tableau - levels**column
                if not taken or trail[before] == UNREACHED:
                    continue
                last = cards[taken - 1]
                if then is not None and not (accepts[last] >> then) & 1:
                    continue
                if hosts[last, trail[before]] <= most_draws:
                    line = line_to(before, int(trail[before]), None)
                else:
                    line = line_to(before, most_draws, last)
                if line is not None:
                    return [*line, column + 1]
            return None

        removed = np.flatnonzero(self._work["fewest_draws"][:, 0] != UNREACHED)[-1]
        best = int(self._work["reached"][removed])
        line = line_to(best, int(trail[best]), None)
        assert line is not None
        return line


def _new_workspace(layout: Layout, hosts: int, lanes: int, keeps_trail: bool) -> Record:
    """Return a record that holds all that a sweep reads and writes.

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
        ("hosts", "u1", (spots, hosts, lanes)),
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
        # With a trail: by cards removed, one such tableau. Its size tells the compiler which it is.
        ("reached", "u4", (layout.size + 1 if keeps_trail else 1,)),
    ]
    workspace = aligned((1,), np.dtype(fields))[0]
    workspace["ring_starts"] = ring_starts
    return workspace


@helper
def _shape(work: Record) -> tuple[int, int]:
    """Return the number of columns, and of levels in each. Both are constants once compiled."""
    return len(work.reading), len(work.fewest)


@helper
def _arrive(work: Record) -> None:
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
def _play_column_0(work: Record, first_arrival: int) -> None:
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
def _play_other_columns(work: Record) -> None:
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


@helper
def _leave_trail(work: Record, row: int, removed: int, trail: Bytes) -> None:
    """Keep lane 0's fewest draws for each tableau of a row."""
    _, levels = _shape(work)
    for taken in range(levels):
        tableau = row * levels + taken
        trail[tableau] = work.fewest[taken, 0]
        if work.fewest[taken, 0] != UNREACHED:
            work.reached[removed + taken] = tableau


@kernel
def _sweep_rows(work: Record, first: int, end: int, trail: Bytes) -> None:
    """Sweep some rows into `fewest_draws`. Unless `first` is 0, go on from the last call's `end`.

    This assumes that the workspace's inputs hold the deals. It fills `trail` if it keeps one.
    """
    columns, levels = _shape(work)
    if first == 0:
        store(work.fewest_draws, (), UNREACHED)
        work.taken[columns] = 0
        for column in range(1, columns):
            work.taken[column] = 0
            work.writing[column] = work.ring_starts[column]
            work.reading[column] = work.ring_starts[column] + 1
    removed = 0
    for column in range(1, columns):
        removed += work.taken[column]
    for row in range(first, end):
        _arrive(work)
        _play_column_0(work, UNREACHED if row else 0)
        _play_other_columns(work)
        for taken in range(levels):
            so_far = load(work.fewest_draws, removed + taken)
            store(work.fewest_draws, removed + taken, minimum(so_far, load(work.fewest, taken)))
        if len(work.reached) > 1:
            _leave_trail(work, row, removed, trail)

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
