"""The distribution of cards removed, as a short table with bars."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from rich.table import Table
from rich.text import Text

from golfsolve.surveys.measures.base import Measure
from golfsolve.surveys.measures.scores import ScoreTally
from golfsolve.views import parts

_TAIL_SHARE = 0.04  # the tail is this share of the deals: those that remove the fewest cards
_BODY_ROWS, _TAIL_ROWS = 12, 3
_COUNT_AND_BAR = 13  # characters, so that three columns fit a screen of 80


def distribution_table(
    tallies: Sequence[ScoreTally], names: Mapping[Measure, str], bar: str
) -> Table:
    """Return the table for games with one size of tableau. `bar` is the character of the bars."""
    headings = (
        names[tally.measure] + (" (lower bounds)" if tally.unproven_removed else "")
        for tally in tallies
    )
    table = parts.table("Cards\nremoved", *headings, right=(0,))
    distributions = [tally.count_by("removed") for tally in tallies]
    count_width = len(f"{max(tally.deals for tally in tallies):,}")
    longest_bar = max(_COUNT_AND_BAR - count_width, 1)

    def cell(count: int, deals: int) -> Text:
        share = parts.percent(count / deals, 1 if deals >= 1000 else 0)
        length = round(longest_bar * count / deals)
        return Text.assemble(f"{count:>{count_width},} {share:>6} ", (bar * length, "cyan"))

    for row in _rows(distributions, tallies[0].measure.variant.tableau_size):
        counts = [sum(each[removed] for removed in row) for each in distributions]
        if any(counts):
            label = str(row[0]) if len(row) == 1 else f"{row[-1]} to {row[0]}"
            cells = (cell(n, t.deals) if n else "" for n, t in zip(counts, tallies, strict=True))
            table.add_row(label, *cells)
    return table


def _rows(distributions: Sequence[Counter[int]], tableau_size: int) -> list[range]:
    """Return the numbers of cards that each row covers, from a win downwards.

    A win has a row to itself. The few deals that remove fewest cards share a few wide rows.
    """
    fewest = min(map(min, distributions))
    body_end = min(map(_end_of_tail, distributions))
    body, tail = range(tableau_size - 1, body_end - 1, -1), range(body_end - 1, fewest - 1, -1)
    win = range(tableau_size, tableau_size + 1)
    return [win, *_divided(body, _BODY_ROWS), *_divided(tail, _TAIL_ROWS)]


def _end_of_tail(counts: Counter[int]) -> int:
    """Return the fewest cards removed by any deal outside the tail."""
    ascending, so_far, tail = sorted(counts), 0, _TAIL_SHARE * counts.total()
    return next(removed for removed in ascending if (so_far := so_far + counts[removed]) > tail)


def _divided(numbers: range, most_parts: int) -> list[range]:
    size = max(math.ceil(len(numbers) / most_parts), 1)
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]
