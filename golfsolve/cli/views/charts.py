"""Summaries as a figure: a row of panels for each kind of game or value."""

import io
import os
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter, PercentFormatter

from golfsolve.errors import RunError, counted, printable
from golfsolve.stats import Summary, Tally, ValueTally, titles

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
_WON, _LOST, _HIDDEN = "#0072B2", "#E69F00", "#009E73"
_PANEL_INCHES = (4.8, 2.4)
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "0.9",
    "figure.constrained_layout.hspace": 0.08,
    "figure.constrained_layout.wspace": 0.05,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "golfsolve",  # the same data gives the same file
}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def save_charts(summaries: Sequence[Summary], path: Path) -> None:
    kind, picture = path.suffix[1:].lower(), io.BytesIO()
    with mpl.rc_context(_STYLE):
        _figure(summaries).savefig(picture, format=kind, dpi=200, metadata=_NO_DATE.get(kind))
    # Written aside first, so that a full disk cannot spoil an earlier chart.
    unfinished = path.with_name(f".golfsolve-{os.getpid()}.{kind}")
    try:
        unfinished.write_bytes(picture.getvalue())
        unfinished.replace(path)
    except OSError as error:
        raise RunError(f"cannot write {printable(path)}: {error.strerror}") from None
    finally:
        unfinished.unlink(missing_ok=True)


def _figure(summaries: Sequence[Summary]) -> Figure:
    """With hidden-stock values, a known-stock tally of the same game is only their yardstick."""
    names = titles(summaries)
    values = [each for each in summaries if isinstance(each, ValueTally)]
    known = {each.series[:2]: each for each in summaries if isinstance(each, Tally)}
    yardsticks = [known.get(each.series[:2]) for each in values]
    tallies = [tally for tally in known.values() if tally not in yardsticks]

    rows, (width, height) = len(tallies) + len(values), _PANEL_INCHES
    figure = Figure((2 * width, rows * height), layout="constrained")
    panels = iter(figure.subplots(rows, 2, squeeze=False))
    for _, group in groupby(tallies, key=lambda tally: tally.series.variant.tableau_size):
        alike = list(group)
        for tally in alike:
            left, right = next(panels)
            _draw_removed(left, tally, alike, names[tally])
            _draw_scores(right, tally, alike)
    for tally_of_values, yardstick in zip(values, yardsticks, strict=True):
        left, right = next(panels)
        _draw_values(left, tally_of_values, names[tally_of_values])
        _draw_means(right, tally_of_values, yardstick)
    return figure


def _draw_removed(axes: Axes, tally: Tally, alike: Sequence[Tally], name: str) -> None:
    counts, size = tally.count_by("removed"), tally.series.variant.tableau_size
    colours = [_WON if removed == size else _LOST for removed in counts]
    axes.bar(list(counts), list(counts.values()), color=colours, log=True)
    axes.set_xlim(-1, size + 1)
    axes.set_ylim(0.5, max(10, 1.5 * max(each.deals for each in alike)))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda count, _: f"{count:,.0f}"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_title(f"{name}: {tally.win_rate:.2%} of {counted(tally.deals, 'deal')} won")
    found = " (best line found)" if tally.unproven_removed else " under best play"
    axes.set(xlabel=f"Cards removed{found}", ylabel="Deals (log scale)")


def _draw_scores(axes: Axes, tally: Tally, alike: Sequence[Tally]) -> None:
    counts = tally.count_by("score")
    for label, colour, won in ("Won", _WON, True), ("Not won", _LOST, False):
        if scores := [score for score in counts if (score <= 0) == won]:
            shares = [counts[score] / tally.deals for score in scores]
            axes.bar(scores, shares, color=colour, label=label)
    # Bars too low to see would only squeeze the rest. The panel beside this one shows that tail.
    bars = [(s, n / each.deals) for each in alike for s, n in each.count_by("score").items()]
    visible = [score for score, share in bars if share >= 5e-4]
    axes.set_xlim(min(visible) - 1, max(visible) + 1)
    axes.set_ylim(0, 1.08 * max(share for _, share in bars))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    mean = f"{tally.mean('score'):.2f}".replace("-", "\N{MINUS SIGN}")
    axes.set_title(f"Mean score {'at most ' * bool(tally.unproven)}{mean}")
    label = (
        "Best score found (an upper bound)" if tally.unproven else "Best score (lower is better)"
    )
    axes.set(xlabel=label, ylabel="Share of deals")
    axes.legend()


def _draw_values(axes: Axes, tally: ValueTally, name: str) -> None:
    edges = tally.bin_edges
    widths = np.diff(edges)
    axes.bar(edges[:-1] + widths / 2, tally.histogram, 0.92 * widths, color=_HIDDEN)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.set_title(f"{name}, stock face down: {counted(tally.deals, 'deal')}")
    axes.set(xlabel="Expected score of the deal", ylabel="Deals")
    if tally.series.hidden_goal == "win":
        axes.set(xlabel="Chance to win the deal", xlim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _draw_means(axes: Axes, hidden: ValueTally, known: Tally | None) -> None:
    is_win = hidden.series.hidden_goal == "win"
    bars = [("Stock face down", hidden.deals, hidden.mean, hidden.interval, _HIDDEN)]
    if known:
        mean = known.win_rate if is_win else known.mean("score")
        interval = known.interval if is_win else known.score_interval
        bars.append(("Stock known", known.deals, mean, interval, _WON))
    for label, deals, mean, (low, high), colour in bars:
        error = [[max(mean - low, 0)], [max(high - mean, 0)]]
        figure = f"{mean:.1%}" if is_win else f"{mean:.2f}"
        name = f"{label}\n{counted(deals, 'deal')}: {figure}"
        axes.barh(name, mean, 0.55, xerr=error, color=colour, capsize=4)
    axes.set_ylim(len(bars) - 0.4, -0.6)
    axes.grid(axis="x")
    axes.grid(False, axis="y")
    axes.set(title="Mean under best play, with its 95% interval", xlabel="Score")
    if is_win:
        axes.set(xlabel="Games won", xlim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
