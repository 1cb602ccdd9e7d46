"""The charts of a summary: a row of two panels for each game, or one chart that compares many."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter, PercentFormatter

from golfsolve.cli.files import replace_file
from golfsolve.errors import counted
from golfsolve.game.variants import Variant
from golfsolve.surveys.base import Tally
from golfsolve.surveys.grades import GradeTally
from golfsolve.surveys.measures import Solved, ValueTally
from golfsolve.surveys.scores import ScoreTally
from golfsolve.views import parts
from golfsolve.views.summaries import mean_score_text, titles, win_rate_text

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
_WON, _LOST, _HIDDEN = "#0072B2", "#E69F00", "#009E73"
# The label, colour and marker for each player and goal.
_PLAYERS = {
    ("random", ("win", "score")): ("Random", "0.55", "x"),
    ("greedy", ("win", "score")): ("Greedy", _LOST, "s"),
    ("expert", ("win",)): ("Expert", _HIDDEN, "o"),
    ("expert", ("score",)): ("Expert, for score", "#CC79A7", "^"),
    (None, ("win", "score")): ("Knowing every card", _WON, "D"),
}
_MINUS = "\N{MINUS SIGN}"
_MOST_ROWS = 10  # of panels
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
    "text.parse_math": False,  # a dollar sign in a game's title is text
    "pdf.fonttype": 42,
    "svg.hashsalt": "golfsolve",  # the same data gives the same file
}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def save_charts(tallies: Sequence[Tally], path: Path) -> None:
    """Write the charts to a file, in the format that its name ends with."""
    kind, picture = path.suffix[1:].lower(), io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]):  # "default" undoes the user's matplotlibrc
        _figure(tallies).savefig(picture, format=kind, dpi=200, metadata=_NO_DATE.get(kind))
    replace_file(path, picture.getvalue())


def _game(tally: Tally) -> tuple[Variant, str]:
    return tally.measure.variant, tally.measure.shuffle


def _figure(tallies: Sequence[Tally]) -> Figure:
    """Return the whole figure, which has a row of panels for each game.

    If there are simulated players, or too many games, all the scores share one chart at the top.
    """
    scored = [each for each in tallies if isinstance(each, ScoreTally)]
    is_compared = len(scored) > _MOST_ROWS or any(each.measure.player for each in scored)
    rest = [each for each in tallies if not (is_compared and isinstance(each, ScoreTally))]
    heights = []
    if is_compared:
        heights.append(1.3 + 0.36 * len({_game(each) for each in scored}))
    if rest:
        heights.append(_PANEL_INCHES[1] * len(_rows(rest)))
    figure = Figure((2 * _PANEL_INCHES[0], sum(heights)), layout="constrained")
    sections = figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    if is_compared:
        _draw_comparison(sections[0], scored)
    if rest:
        _draw_panels(sections[-1], rest)
    return figure


def _rows(tallies: Sequence[Tally]) -> list[Tally]:
    """Return the tallies that get a row of panels.

    A game's solved scores get no row if it also has values with the stock face down, since their
    mean is drawn in that row.
    """
    valued = {_game(each) for each in tallies if isinstance(each, ValueTally)}
    return [
        each for each in tallies if not (isinstance(each, ScoreTally) and _game(each) in valued)
    ]


def _draw_panels(figure: SubFigure, tallies: Sequence[Tally]) -> None:
    names, rows = titles([each.measure for each in tallies]), _rows(tallies)
    known = {_game(each): each for each in tallies if isinstance(each, ScoreTally)}
    drawn = [each for each in rows if isinstance(each, ScoreTally)]
    for row, (left, right) in zip(rows, figure.subplots(len(rows), 2, squeeze=False), strict=True):
        if isinstance(row, ScoreTally):
            size = row.measure.variant.tableau_size
            alike = [each for each in drawn if each.measure.variant.tableau_size == size]
            _draw_removed(left, row, alike, names[row.measure])
            _draw_scores(right, row, alike)
        elif isinstance(row, ValueTally):
            _draw_values(left, row, names[row.measure])
            _draw_means(right, row, known.get(_game(row)))
        elif isinstance(row, GradeTally):
            _draw_grades(left, right, row, names[row.measure])


def _draw_grades(counts: Axes, wins: Axes, tally: GradeTally, name: str) -> None:
    counts.bar(list(tally.counts), list(tally.counts.values()), color=_WON)
    counts.set(title=f"{name}: {counted(tally.deals, 'deal')}", ylabel="Deals")
    wins.bar(list(tally.win_shares), list(tally.win_shares.values()), color=_HIDDEN)
    wins.set(title="Games won by a simulated ordinary player", ylim=(0, 1))
    wins.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _draw_comparison(figure: SubFigure, scored: Sequence[ScoreTally]) -> None:
    """Draw a row for each game, with a mark for each way of playing it."""
    unplayed = {_game(t): Solved(*_game(t)) for t in scored}
    games = {game: row for row, game in enumerate(unplayed)}
    wins, scores = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    for number, ((player, goal), (label, colour, marker)) in enumerate(_PLAYERS.items()):
        own = [t for t in scored if t.measure.player == player and t.measure.goal in goal]
        rates = [(games[_game(t)], t.win_rate, *t.interval) for t in own]
        means = [
            (games[_game(t)], t.mean("score"), *t.score_interval) for t in own if not t.unproven
        ]
        for axes, marks in (wins, rates), (scores, means):
            if marks:
                rows, figures, lows, highs = np.array(marks).T
                errors = np.maximum([figures - lows, highs - figures], 0)
                heights = rows + 0.11 * (number - 2)
                axes.errorbar(
                    figures, heights, xerr=errors, fmt=marker, color=colour, label=label, ms=5
                )
    wins.set_yticks(range(len(games)), list(titles(list(unplayed.values())).values()))
    wins.set(
        title="Games won, with 95% intervals", xlim=(-0.02, 1.02), ylim=(len(games) - 0.5, -0.5)
    )
    wins.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    scores.set_title("Mean score, where known (lower is better)")
    for axes in wins, scores:
        axes.grid(axis="both")
    figure.legend(*wins.get_legend_handles_labels(), loc="outside lower center", ncols=5)


def _draw_removed(axes: Axes, tally: ScoreTally, alike: Sequence[ScoreTally], name: str) -> None:
    """Draw the histogram of cards removed, on a scale that fits every tally in `alike`."""
    counts, size = tally.count_by("removed"), tally.measure.variant.tableau_size
    colours = [_WON if removed == size else _LOST for removed in counts]
    axes.bar(list(counts), list(counts.values()), color=colours, log=True)
    axes.set_xlim(-1, size + 1)
    axes.set_ylim(0.5, max(10, 1.5 * max(each.deals for each in alike)))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda count, _: f"{count:,.0f}"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_title(f"{name}: {win_rate_text(tally)} of {counted(tally.deals, 'deal')} won")
    found = (
        " (best line found)" if tally.unproven_removed else " under best play, knowing the stock"
    )
    axes.set(xlabel=f"Cards removed{found}", ylabel="Deals (log scale)")


def _draw_scores(axes: Axes, tally: ScoreTally, alike: Sequence[ScoreTally]) -> None:
    """Draw the histogram of scores, on a scale that fits every tally in `alike`."""
    counts = tally.count_by("score")
    for label, colour, won in ("Won", _WON, True), ("Not won", _LOST, False):
        if scores := [score for score in counts if (score <= 0) == won]:
            shares = [counts[score] / tally.deals for score in scores]
            axes.bar(scores, shares, color=colour, label=label)
    # The axis stops at the last bar that is tall enough to see. Its label counts the deals beyond.
    bars = [(s, n / each.deals) for each in alike for s, n in each.count_by("score").items()]
    visible = [score for score, share in bars if share >= 5e-4]
    axes.set_xlim(min(visible) - 0.6, max(visible) + 0.6)
    axes.set_ylim(0, 1.08 * max(share for _, share in bars))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    label = (
        "Best score found (an upper bound)" if tally.unproven else "Best score (lower is better)"
    )
    if left_out := sum(n for s, n in counts.items() if not min(visible) <= s <= max(visible)):
        span = f"scores span {min(counts)} to {max(counts)}".replace("-", _MINUS)
        label += f"\nNot drawn: {counted(left_out, 'deal')} ({span})"
    axes.set_title(f"Mean score {mean_score_text(tally)}".replace("-", _MINUS))
    axes.set(xlabel=label, ylabel="Share of deals")
    axes.legend()


def _draw_values(axes: Axes, tally: ValueTally, name: str) -> None:
    """Draw the histogram of the deals' values with the stock face down."""
    edges = tally.bin_edges
    widths = np.diff(edges)
    axes.bar(edges[:-1] + widths / 2, tally.histogram, 0.92 * widths, color=_HIDDEN)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.set_title(f"{name}, stock face down: {counted(tally.deals, 'deal')}")
    axes.set(xlabel="Expected score of the deal", ylabel="Deals")
    if tally.measure.goal == "win":
        axes.set(xlabel="Chance to win the deal", xlim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _draw_means(axes: Axes, hidden: ValueTally, known: ScoreTally | None) -> None:
    """Draw the mean with the stock face down, and the mean with it known if there is one."""
    is_win = hidden.measure.goal == "win"
    bars = [("Stock face down", hidden.deals, hidden.mean, hidden.interval, _HIDDEN)]
    if known:
        mean = known.win_rate if is_win else known.mean("score")
        interval = known.interval if is_win else known.score_interval
        bars.append(("Stock known", known.deals, mean, interval, _WON))
    for label, deals, mean, (low, high), colour in bars:
        error = [[max(mean - low, 0)], [max(high - mean, 0)]]
        figure = parts.sampled(mean, 1) if is_win else f"{mean:.2f}"
        name = f"{label}\n{counted(deals, 'deal')}: {figure}"
        axes.barh(name, mean, 0.55, xerr=error, color=colour, capsize=4)
    axes.set_ylim(len(bars) - 0.4, -0.6)
    axes.grid(axis="x")
    axes.grid(False, axis="y")
    axes.set(title="Mean under best play, with its 95% interval", xlabel="Score")
    if is_win:
        axes.set(xlabel="Games won", xlim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
