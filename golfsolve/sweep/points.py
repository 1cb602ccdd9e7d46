"""The most points in TriPeaks, by dynamic programming from the empty tableau back to the full one.

What a play earns depends on how many cards its run already has. So each play has a row of values
for every such number, with one lane for every number of cards drawn. Only plays that no line can
reach are left out.

In some scorings a draw never takes the total below zero. A line then earns as much as its best
*ending*: the moves from the start, or from just after some draw, to the end of the line. A second
pass, in which moves earn nothing, finds the moves that lead up to the best ending.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.layout import Layout
from golfsolve.game.position import Position, Source
from golfsolve.game.ranks import NO_HOST, RANK_CODES, fits_of, next_hosts, ranks_of
from golfsolve.game.rules import Scoring
from golfsolve.game.tableaus import Tableaus, list_tableaus
from golfsolve.jit import Bytes, Integers, aligned, as_int, bit_set, kernel
from golfsolve.jit.vectors import VECTOR_BYTES, load, maximum, store

# Points are counted in units of their greatest common divisor. A line then earns under 1,000 units,
# so that a value fits 16 bits, even with _NEVER added twice.
_NEVER = -(1 << 13)  # the value of a line that is impossible or does not count
_LANES = VECTOR_BYTES // 2

Points = NDArray[np.int16]


class _Values(NamedTuple):
    """The most points still to be earned. The last axis is the number of cards drawn."""

    first_row: Integers  # by play: its first row of `plays`
    plays: Points  # a row for each play and each number of cards already in the run
    pauses: Points  # by tableau: the value if the player ends the run, by stopping or drawing
    drawn: Points  # by tableau: the value just after a draw
    stops: Integers  # by tableau alone: the value of stopping, which is 0 or _NEVER


class _Earnings(NamedTuple):
    """The first three fields of a `Scoring`, and by play, the bonus for any peak that it clears."""

    first_card: int
    step: int
    draw: int
    bonuses: Integers


class _Cards(NamedTuple):
    """A position's cards and its game's rule, as the kernels look them up."""

    ranks: Integers  # by play
    accepts: Integers  # by the waste's rank, a bit for each rank that plays on it
    wastes: Integers  # by the number of cards drawn: the waste's rank just after that draw
    next_host: Bytes  # by rank and cards drawn: the cards drawn on reaching the rank's next host
    refusals: Points  # by rank and lane: _NEVER where that lane's waste card refuses it, else 0
    must_play: bool


@kernel
def _measure_runs(
    tableaus: Tableaus, cards: _Cards, start: int, longest: Integers, draws: Bytes, arrivals: Bytes
) -> None:
    """Set `longest` to the most cards in a run that ends with each play, or 0 if none can.

    Fewer draws dominate, so this tracks only the fewest with which each tableau is reached
    (`arrivals`) and each play is made on the card before it (`draws`). It ignores must-play, which
    only forbids lines. It assumes that `longest` is all 0, and those two arrays all NO_HOST.
    """
    ranks, accepts, first_play = cards.ranks, cards.accepts, tableaus.first_play
    arrivals[start] = 0
    for play in range(first_play[start], first_play[start + 1]):
        if (accepts[cards.wastes[0]] >> ranks[play]) & 1:
            draws[play] = 0
    for tableau in range(start, len(arrivals)):
        if arrivals[tableau] == NO_HOST:
            continue
        for play in range(first_play[tableau], first_play[tableau + 1]):
            drawn = min(draws[play], cards.next_host[ranks[play], arrivals[tableau]])
            if drawn == NO_HOST:
                continue
            after, longest[play] = tableaus.leads_to[play], max(longest[play], 1)
            arrivals[after] = min(arrivals[after], drawn)
            for onward in range(first_play[after], first_play[after + 1]):
                if (accepts[ranks[play]] >> ranks[onward]) & 1:
                    longest[onward] = max(longest[onward], longest[play] + 1)
                    draws[onward] = min(draws[onward], drawn)


@kernel
def _value_plays(
    tableaus: Tableaus,
    cards: _Cards,
    arrivals: Bytes,
    earnings: _Earnings,
    values: _Values,
    openers: Points,
    onward_rows: Integers,
) -> None:
    """Fill in `values` for the tableaus that can be reached, given its `first_row` and `stops`.

    This assumes that `values.drawn` starts with the points that the player may take instead of
    playing on, or _NEVER, and that a play that can never be made has no rows. If `step` is 0, a
    run's length does not matter, and a play has a single row. Two arrays are scratch space.
    `openers` has an entry per lane, for the best play that starts a run. `onward_rows` has one
    entry more than a tableau has plays.
    """
    ranks, accepts, wastes, _, refusals, must_play = cards
    first_card, step, draw, bonuses = earnings
    first_row, plays, pauses, after_draw, stops = values
    for tableau in range(len(stops) - 1, -1, -1):
        if arrivals[tableau] == NO_HOST:
            continue
        exposed = 0
        for block in range(0, plays.shape[1], _LANES):
            store(openers, block, _NEVER)
        for play in range(tableaus.first_play[tableau], tableaus.first_play[tableau + 1]):
            after, own_row = tableaus.leads_to[play], first_row[play]
            exposed |= 1 << ranks[play]
            if own_row == first_row[play + 1]:
                continue
            fitting = 0  # counts the plays that can follow in the run, listed without branching
            for onward in range(tableaus.first_play[after], tableaus.first_play[after + 1]):
                onward_rows[fitting] = first_row[onward]
                fitting += (accepts[ranks[play]] >> ranks[onward]) & 1
            for in_run in range(first_row[play + 1] - own_row):
                next_in_run = in_run + 1 if step else 0
                for block in range(0, plays.shape[1], _LANES):
                    best = load(pauses, (after, block))
                    if must_play and fitting:  # no draw is legal, so the run ends only by stopping
                        best = best - best + stops[after]  # the same number in every lane
                    for onward in range(fitting):
                        row = onward_rows[onward] + next_in_run
                        best = maximum(best, load(plays, (row, block)))
                    best += first_card + step * in_run + bonuses[play]
                    store(plays, (own_row + in_run, block), best)
                    if not in_run:
                        opener = best + load(refusals, (ranks[play], block))
                        store(openers, block, maximum(load(openers, block), opener))

        pause = stops[tableau]
        for drawn in range(len(wastes) - 1, as_int(arrivals[tableau]) - 1, -1):
            pauses[tableau, drawn] = pause
            if must_play and accepts[wastes[drawn]] & exposed:
                pause = stops[tableau]
            after_draw[tableau, drawn] = max(after_draw[tableau, drawn], pause, openers[drawn])
            pause = max(stops[tableau], draw + after_draw[tableau, drawn])


def _read_cards(position: Position, tableaus: Tableaus) -> _Cards:
    (tableau, waste, stock), accepts = ranks_of(position), fits_of(position.variant).accepts
    wastes = np.array([waste, *stock], np.int64)
    refusals = np.zeros((RANK_CODES, -(-len(wastes) // _LANES) * _LANES), np.int16)
    fits = (accepts[wastes] >> np.arange(RANK_CODES)[:, None]) & 1
    refusals[:, : len(wastes)] = _NEVER * (1 - fits)
    ranks = tableau.ravel().astype(np.int64)[tableaus.cells]
    must_play = position.variant.must_play
    return _Cards(ranks, accepts, wastes, next_hosts(stock, accepts), refusals, must_play)


@cache
def _peak_bonuses(layout: Layout, bonuses: tuple[int, ...]) -> Integers:
    """Return, by play, what it earns for clearing a peak. The peaks are the first places."""
    tableaus = list_tableaus(layout)
    assert tableaus is not None
    filled_before = np.repeat(tableaus.filled, np.diff(tableaus.first_play))
    peaks_left = sum((filled_before >> peak) & 1 for peak in range(len(bonuses)))
    return np.asarray(np.array([0, *bonuses[::-1]])[peaks_left] * (tableaus.cells < len(bonuses)))


class PointsTable:
    """The most points after each move that can follow a position. `must_clear` counts only wins."""

    def __init__(self, position: Position, scoring: Scoring, must_clear: bool) -> None:
        layout = position.variant.layout
        tableaus = list_tableaus(layout)
        assert tableaus is not None
        self._position, self._tableaus = position, tableaus
        self._cards = _read_cards(position, tableaus)
        filled = bit_set(place for place, pile in enumerate(position.columns) if pile)
        self._start = int(np.argmax(tableaus.filled == filled))

        longest = np.zeros_like(tableaus.cells)
        draws = np.full(len(longest), NO_HOST, np.uint8)
        self._arrivals = np.full(len(tableaus.filled), NO_HOST, np.uint8)
        _measure_runs(tableaus, self._cards, self._start, longest, draws, self._arrivals)

        terms = scoring.first_card, scoring.step, scoring.draw
        unit, bonuses = math.gcd(*terms, *scoring.peaks), _peak_bonuses(layout, scoring.peaks)
        first_card, step, draw = (term // unit for term in terms)
        earnings = _Earnings(first_card, step, draw, bonuses // unit)
        stops = np.where(tableaus.cards_left > 0, _NEVER * must_clear, 0)
        no_endings = np.full((len(stops), self._cards.refusals.shape[1]), _NEVER, np.int16)
        self._earning = self._fill(longest, earnings, stops, no_endings)
        self._passes = [self._earning]
        if scoring.stops_at_zero:
            nothing, no_stops = _Earnings(0, 0, 0, 0 * bonuses), np.full_like(stops, _NEVER)
            endings = self._earning.drawn.copy()
            self._passes.append(self._fill(np.minimum(longest, 1), nothing, no_stops, endings))

    def _fill(self, rows: Integers, earnings: _Earnings, stops: Integers, drawn: Points) -> _Values:
        """Return the values that `_value_plays` computes. `rows` is each play's number of rows."""
        first_row, lanes = np.concatenate([[0], np.cumsum(rows)]), drawn.shape[1]
        plays = aligned((int(first_row[-1]), lanes), np.int16)
        values = _Values(first_row, plays, np.zeros(drawn.shape, np.int16), drawn, stops)
        scratch = np.empty(lanes, np.int16), np.empty(len(self._position.columns) + 1, np.int64)
        _value_plays(self._tableaus, self._cards, self._arrivals, earnings, values, *scratch)
        return values

    def best_lines(self, first: Source | None = None) -> list[list[Source]]:
        """Return up to two lines, one of which earns the most. They begin with `first`, if given.

        If the total stops at zero, the best ending may begin at the start or after a draw. There is
        a line for each case, and the caller must compare them.
        """
        lines = (self._follow(values, first) for values in self._passes)
        return [line for line in lines if line is not None]

    def _follow(self, values: _Values, first: Source | None) -> list[Source] | None:
        """Return the line that takes the best move each time, or None if there is no valid line."""
        position, tableau, drawn, in_run = self._position, self._start, 0, 0
        line: list[Source] = []
        while True:
            start, end = self._tableaus.first_play[tableau : tableau + 2]
            plays = {int(self._tableaus.cells[play]) + 1: play for play in range(start, end)}
            options: dict[Source, int] = {}
            for move in position.legal_moves():
                if move.source == "stock":
                    options["stock"] = values.pauses[tableau, drawn]
                else:
                    row = values.first_row[plays[move.source]] + in_run
                    options[move.source] = values.plays[row, drawn]
            source = first or max(options, key=options.__getitem__, default=None)
            stop = values.stops[tableau]
            if not source or (not first and options[source] <= max(stop, _NEVER // 2)):
                return line if stop == 0 else None
            if source == "stock":
                drawn, in_run = drawn + 1, 0
                if values.drawn[tableau, drawn] == self._earning.drawn[tableau, drawn]:
                    values = self._earning  # the best ending begins here
            else:
                tableau = self._tableaus.leads_to[plays[source]]
                in_run += values is self._earning
            line.append(source)
            position, first = position.begin(source), None
