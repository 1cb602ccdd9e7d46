"""The charts of a summary: a row of two panels for each game, or one chart that compares many."""

import io
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator, PercentFormatter

import golfsolve
from golfsolve.errors import counted
from golfsolve.notation.games import base_title, differences
from golfsolve.surveys.base import Tally
from golfsolve.surveys.grades import GradeTally
from golfsolve.surveys.measures import ValueTally
from golfsolve.surveys.scores import ScoreTally
from golfsolve.views.summaries import (
    game_of,
    has_many_games,
    mean_score_text,
    row_names,
    sampled,
    titles,
    way_of_playing,
    win_rate_text,
)

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "0.55"
_WON, _LOST, _HIDDEN = _COLOURS[:3]
_MARKERS = "osD^vPX*"
_NUMBERS = {  # the settings that a chart may have along its axis
    "stock": "Cards in the stock",
    "columns": "Columns",
    "depth": "Cards in a column",
    "jokers": "Jokers",
    "decks": "Decks",
}
_MINUS = "\N{MINUS SIGN}"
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
# Each format's metadata names us as the maker, and has no date.
_MAKER = f"golfsolve {golfsolve.__version__}"
_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": _MAKER},
    "svg": {"Creator": _MAKER, "Date": None},
    "pdf": {"Creator": _MAKER, "CreationDate": None},
}
_OUR_MARK = re.compile(
    rb"(\x89PNG.{0,100}tEXtSoftware\0|<\?xml.{0,1000}<cc:Agent>\s*<dc:title>|%PDF.*/Creator \()"
    rb"golfsolve [0-9]",
    re.DOTALL,
)


def chart_of(tallies: Sequence[Tally], kind: str) -> bytes:
    """Return the charts as a file of one kind: png, svg or pdf."""
    picture = io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]):  # "default" undoes the user's matplotlibrc
        _figure(tallies).savefig(picture, format=kind, dpi=200, metadata=_METADATA[kind])
    return picture.getvalue()


def is_our_chart(content: bytes) -> bool:
    """Say whether a file's metadata shows that `chart_of` made it, in any version."""
    return bool(_OUR_MARK.match(content))


def _figure(tallies: Sequence[Tally]) -> Figure:
    """Return the whole figure, which has a row of panels for each game.

    With simulated players or many games, all the scores share one chart at the top instead.
    """
    scored = [each for each in tallies if isinstance(each, ScoreTally)]
    if not has_many_games(scored) and not any(each.measure.player for each in scored):
        scored = []
    rest = [each for each in tallies if each not in scored]
    setting, curves = _curves(scored)
    heights = []
    if scored:
        heights.append(4 if curves else 1.3 + 0.36 * len(row_names(scored)[1]))
    if rest:
        heights.append(_PANEL_INCHES[1] * len(_rows(rest)))
    figure = Figure((2 * _PANEL_INCHES[0], sum(heights)), layout="constrained")
    sections = figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    if curves:
        _draw_curves(sections[0], setting, curves, row_names(scored)[0])
    elif scored:
        _draw_comparison(sections[0], scored)
    if rest:
        _draw_panels(sections[-1], rest)
    return figure


# Many games, or several players


def _curves(scored: Sequence[ScoreTally]) -> tuple[str, dict[str, dict[int, ScoreTally]]]:
    """Return the number that varies most among many games, and each curve's tallies along it.

    A curve is named by all else that differs. There are no curves unless they are few and long.
    """
    if not has_many_games(scored):
        return "", {}
    differing = differences([tally.measure.variant for tally in scored])
    setting = max(_NUMBERS, key=lambda key: len(set(differing.get(key, {}).values())))
    if not (along := differing.pop(setting, None)):
        return "", {}

    def facts(tally: ScoreTally) -> list[str]:
        game, measure = tally.measure.variant, tally.measure
        others = [f"{key.replace('_', ' ')} {values[game]}" for key, values in differing.items()]
        return [base_title(game), measure.shuffle, *others, way_of_playing(measure)]

    shared = set.intersection(*(set(facts(tally)[:-1]) for tally in scored))
    curves: defaultdict[str, dict[int, ScoreTally]] = defaultdict(dict)
    for tally in scored:
        name = ", ".join(fact for fact in facts(tally) if fact not in shared)
        curves[name][along[tally.measure.variant]] = tally
    sizes = list(map(len, curves.values()))
    is_clear = len(curves) <= len(_COLOURS) and min(sizes) > 1 and sum(sizes) == len(scored)
    return (setting, curves) if is_clear else ("", {})


def _draw_curves(
    figure: SubFigure, setting: str, curves: dict[str, dict[int, ScoreTally]], game: str
) -> None:
    """Draw each curve's win rate and mean score, with their intervals, against a number."""
    wins, scores = figure.subplots(1, 2, width_ratios=(3, 2))
    for (name, curve), colour, marker in zip(curves.items(), _COLOURS, _MARKERS, strict=False):
        for axes, marks in zip((wins, scores), _marks(sorted(curve.items())), strict=True):
            numbers, figures, lows, highs = marks
            axes.plot(numbers, figures, color=colour, marker=marker, ms=4, label=name)
            axes.fill_between(numbers, lows, highs, color=colour, alpha=0.2, lw=0)
    whose = "Games" if game == "Game" else f"{game}: games"
    wins.set(title=f"{whose} won, with 95% intervals", ylim=(0, None))
    wins.yaxis.set_major_locator(MaxNLocator(11, steps=[1, 2, 5, 10]))
    wins.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    for axes in wins, scores:
        axes.set_xlabel(_NUMBERS[setting])
        axes.xaxis.set_major_locator(MaxNLocator(16, integer=True, steps=[1, 2, 5, 10]))
    _finish_comparison(figure, wins, scores)


def _draw_comparison(figure: SubFigure, scored: Sequence[ScoreTally]) -> None:
    """Draw a row for each game, with a mark for each way of playing it."""
    heading, games = row_names(scored)
    rows = {game: row for row, game in enumerate(games)}
    ways = list(dict.fromkeys(way_of_playing(tally.measure) for tally in scored))
    wins, scores = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    for number, way in enumerate(ways):
        shift = 0.11 * (number - (len(ways) - 1) / 2)
        own = [(rows[game_of(t.measure)], t) for t in scored if way_of_playing(t.measure) == way]
        look = {"fmt": _MARKERS[number % 8], "color": _COLOURS[number % 8], "ms": 5}
        for axes, (row, figures, lows, highs) in zip((wins, scores), _marks(own), strict=True):
            errors = np.maximum([figures - lows, highs - figures], 0)
            axes.errorbar(figures, row + shift, xerr=errors, label=way, **look)
    wins.set_yticks(range(len(games)), list(games.values()))
    whose = "Games" if heading == "Game" else f"{heading}: games"
    wins.set(title=f"{whose} won, with 95% intervals", xlim=(-0.02, 1.02))
    wins.set_ylim(len(games) - 0.5, -0.5)
    wins.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _finish_comparison(figure, wins, scores)


def _marks(placed: Sequence[tuple[int, ScoreTally]]) -> list[Any]:
    """Return the win rates, and the proven mean scores, each as places, figures, lows and highs."""
    rates = [(place, t.win_rate, *t.interval) for place, t in placed]
    means = [(place, t.mean("score"), *t.score_interval) for place, t in placed if not t.unproven]
    return [np.array(marks).reshape(-1, 4).T for marks in (rates, means)]


def _finish_comparison(figure: SubFigure, wins: Axes, scores: Axes) -> None:
    scores.set_title("Mean score, where known (lower is better)")
    for axes in wins, scores:
        axes.grid(True, axis="both")
    handles, labels = wins.get_legend_handles_labels()
    across = max(130 // (max(map(len, labels)) + 8), 1)  # about 130 characters fit the width
    figure.legend(handles, labels, loc="outside lower center", ncols=across)


# A row of panels for each game


def _rows(tallies: Sequence[Tally]) -> list[Tally]:
    """Return the tallies that get a row of panels.

    A game's solved scores get no row if it also has values with the stock face down, since their
    mean is drawn in that row.
    """
    valued = {game_of(each.measure) for each in tallies if isinstance(each, ValueTally)}
    return [
        each
        for each in tallies
        if not (isinstance(each, ScoreTally) and game_of(each.measure) in valued)
    ]


def _draw_panels(figure: SubFigure, tallies: Sequence[Tally]) -> None:
    names, rows = titles([each.measure for each in tallies]), _rows(tallies)
    known = {game_of(each.measure): each for each in tallies if isinstance(each, ScoreTally)}
    drawn = [each for each in rows if isinstance(each, ScoreTally)]
    for row, (left, right) in zip(rows, figure.subplots(len(rows), 2, squeeze=False), strict=True):
        if isinstance(row, ScoreTally):
            size = row.measure.variant.tableau_size
            alike = [each for each in drawn if each.measure.variant.tableau_size == size]
            _draw_removed(left, row, alike, names[row.measure])
            _draw_scores(right, row, alike)
        elif isinstance(row, ValueTally):
            _draw_values(left, row, names[row.measure])
            _draw_means(right, row, known.get(game_of(row.measure)))
        elif isinstance(row, GradeTally):
            _draw_grades(left, right, row, names[row.measure])


def _draw_grades(counts: Axes, wins: Axes, tally: GradeTally, name: str) -> None:
    counts.bar(list(tally.counts), list(tally.counts.values()), color=_WON)
    counts.set(title=f"{name}: {counted(tally.deals, 'deal')}", ylabel="Deals")
    wins.bar(list(tally.win_shares), list(tally.win_shares.values()), color=_HIDDEN)
    wins.set(title="Games won by a simulated ordinary player", ylim=(0, 1))
    wins.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _draw_removed(axes: Axes, tally: ScoreTally, alike: Sequence[ScoreTally], name: str) -> None:
    size = tally.measure.variant.tableau_size
    found = " (best line found)" if tally.unproven_removed else " with best play, knowing the stock"
    _draw_shares(axes, tally, alike, "removed", f"Cards removed{found}", range(size, size + 1))
    axes.set_title(f"{name}: {win_rate_text(tally)} of {counted(tally.deals, 'deal')} won")
    axes.legend(loc="upper left")


def _draw_scores(axes: Axes, tally: ScoreTally, alike: Sequence[ScoreTally]) -> None:
    label = "Best score" + (" found (an upper bound)" if tally.unproven else " (lower is better)")
    _draw_shares(axes, tally, alike, "score", label, range(-tally.measure.variant.stock_size, 1))
    axes.set_title(f"Mean score {mean_score_text(tally)}".replace("-", _MINUS))


def _draw_shares(
    axes: Axes, tally: ScoreTally, alike: Sequence[ScoreTally], field: str, label: str, wins: range
) -> None:
    """Draw the share of deals with each value of a field, over a span that suits all of `alike`."""
    counts = tally.count_by(field)
    for name, colour, won in ("Won", _WON, True), ("Not won", _LOST, False):
        if values := [value for value in counts if (value in wins) == won]:
            axes.bar(values, [counts[n] / tally.deals for n in values], color=colour, label=name)
    # The axis stops at the last bar that is tall enough to see. Its label counts the deals beyond.
    bars = [(value, n / each.deals) for each in alike for value, n in each.count_by(field).items()]
    visible = [value for value, share in bars if share >= 0.001]
    axes.set_xlim(min(visible) - 0.6, max(visible) + 0.6)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    if left_out := sum(
        n for value, n in counts.items() if not min(visible) <= value <= max(visible)
    ):
        span = f"the whole range is {min(counts)} to {max(counts)}".replace("-", _MINUS)
        label += f"\nNot drawn: {counted(left_out, 'deal')} ({span})"
    axes.set(xlabel=label, ylabel="Share of deals")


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
        figure = sampled(mean, 1) if is_win else f"{mean:.2f}"
        name = f"{label}\n{counted(deals, 'deal')}: {figure}"
        axes.barh(name, mean, 0.55, xerr=error, color=colour, capsize=4)
    axes.set_ylim(len(bars) - 0.4, -0.6)
    axes.grid(True, axis="x")
    axes.grid(False, axis="y")
    axes.set(title="Mean under best play, with its 95% interval", xlabel="Score")
    if is_win:
        axes.set(xlabel="Games won", xlim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
