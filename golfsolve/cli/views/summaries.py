"""A batch's summary, with its distribution as a chart in the terminal."""

import math
import sys
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TextIO

from rich.table import Table
from rich.text import Text

from golfsolve.cli.terminal import show
from golfsolve.cli.views import parts
from golfsolve.stats import Summary, Tally, ValueTally, titles

_BAR_WIDTH = 10


def show_summaries(summaries: Sequence[Summary], stream: TextIO | None) -> None:
    tallies = [each for each in summaries if isinstance(each, Tally)]
    values = [each for each in summaries if isinstance(each, ValueTally)]
    names = titles(summaries)
    block = "█" if (stream or sys.stdout).encoding.lower().startswith("utf") else "#"
    for _, group in groupby(tallies, key=lambda tally: tally.series.variant.tableau_size):
        for alike in parts.screenfuls(list(group)):
            headings = [names[tally] for tally in alike]
            title = parts.heading("Deals by cards removed (the bars are on a log scale)")
            chart = _distribution(alike, headings, block)
            show(title, chart, "", _figures(alike, headings), "", stream=stream)
    if any(tally.unproven for tally in tallies):
        show(parts.BOUND_NOTE, stream=stream)
    if any(tally.count_by("status")["unknown"] for tally in tallies):
        show(
            "Unknown deals ran out of budget. The interval allows for either verdict.",
            stream=stream,
        )
    if values:
        title = parts.heading("Best play with the stock face down")
        show(title, _values(values, names), stream=stream)


def _figures(tallies: Sequence[Tally], headings: Sequence[str]) -> Table:
    table = parts.table("", *headings, right=range(1, 4))

    def add(label: str, figure: Callable[[Tally], str]) -> None:
        table.add_row(label, *map(figure, tallies))

    def count(status: str) -> Callable[[Tally], str]:
        return lambda tally: f"{tally.count_by('status')[status]:,}"

    def round_chance(which: int) -> Callable[[Tally], str]:
        return lambda t: _share(t.round_chances()[which], not t.unproven)

    add("Deals", lambda t: f"{t.deals:,}")
    add("Won", count("won"))
    add("Lost", count("lost"))
    if any(tally.count_by("status")["unknown"] for tally in tallies):
        add("Unknown", count("unknown"))
    add("Win rate", lambda t: _share(t.win_rate, not t.count_by("status")["unknown"]))
    add("95% interval", lambda t: f"{100 * t.interval[0]:.2f} to {t.interval[1]:.2%}")
    add(
        "Mean cards removed",
        lambda t: parts.at_least(f"{t.mean('removed'):.3f}", not t.unproven_removed),
    )
    add("Mean score", lambda t: parts.at_most(f"{t.mean('score'):.3f}", not t.unproven))
    add("Nine holes: round won", round_chance(0))
    add("Nine holes: par made", round_chance(1))
    add("Worst seeds (score)", _worst)
    return table


def _share(share: float, proven: bool) -> str:
    if proven or share == 1:
        return parts.percent(share)
    return parts.at_least(f"{math.floor(round(share * 1e4, 6)) / 1e4:.2%}", proven)


def _worst(tally: Tally) -> str:
    return "\n".join(f"{seed} ({parts.at_most(r.score, r.optimal)})" for seed, r in tally.worst)


def _distribution(tallies: Sequence[Tally], headings: Sequence[str], block: str) -> Table:
    marked = (
        f"{heading}{' (lower bounds)' * bool(tally.unproven_removed)}"
        for tally, heading in zip(tallies, headings, strict=True)
    )
    table = parts.table("Cards", *marked, right=(0,))
    distributions = [tally.count_by("removed") for tally in tallies]
    most = max(max(counts.values()) for counts in distributions)

    def bar(count: int) -> Text:
        if not count:
            return Text()
        length = 1 + round((_BAR_WIDTH - 1) * math.log(count) / math.log(max(most, 2)))
        return Text.assemble(f"{count:>{len(f'{most:,}')},} ", (block * length, "cyan"))

    for removed in sorted({removed for counts in distributions for removed in counts}):
        table.add_row(str(removed), *(bar(counts[removed]) for counts in distributions))
    return table


def _values(tallies: Sequence[ValueTally], names: dict[Summary, str]) -> Table:
    table = parts.table("Game", "Deals", "Figure", "Mean", "95% interval", right=(1, 3, 4))
    for tally in tallies:
        figure, form = ("expected score", ".3f")
        if tally.series.hidden_goal == "win":
            figure, form = "chance to win", ".2%"
        interval = " to ".join(format(end, form) for end in tally.interval)
        table.add_row(names[tally], f"{tally.deals:,}", figure, format(tally.mean, form), interval)
    return table
