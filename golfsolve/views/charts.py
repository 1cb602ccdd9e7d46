"""The charts of a summary: panels for each game, and one chart that compares many."""

import io
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeAlias

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from golfsolve.errors import counted
from golfsolve.notation.games import base_title, differences
from golfsolve.surveys.base import Tally
from golfsolve.surveys.grades import GradeTally
from golfsolve.surveys.measures import Solved, ValueTally
from golfsolve.surveys.scores import ScoreTally
from golfsolve.version import __version__
from golfsolve.views import summaries
from golfsolve.views.summaries import game_of, row_names, way_of_playing
from golfsolve.views.text import percent

Rated: TypeAlias = ScoreTally | ValueTally  # has a win rate, a mean score or both
Curves: TypeAlias = dict[str, dict[int, Rated]]  # by name, and then by the number on the axis

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "0.55"
_WON, _LOST = _COLOURS[:2]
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
_MAKER = f"golfsolve {__version__}"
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
    """Return the whole figure: a chart that compares games or ways of playing, and then panels.

    A few games that are only solved have panels instead of that chart. Grades always have one.
    """
    compared = [each for each in tallies if isinstance(each, Rated)]
    is_many = summaries.has_many_games(compared)
    if not is_many and all(isinstance(each.measure, Solved) for each in compared):
        compared = []
    setting, curves = _curves(compared) if is_many else ("", {})
    panels = list(_panels([each for each in tallies if each not in compared]))
    heights = [4 if curves else 1.3 + 0.36 * len(row_names(compared)[1])] if compared else []
    heights += [_PANEL_INCHES[1] * math.ceil(len(panels) / 2)] if panels else []
    figure = Figure((2 * _PANEL_INCHES[0], sum(heights)), layout="constrained")
    sections = figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    if curves:
        _draw_curves(sections[0], setting, curves, row_names(compared)[0])
    elif compared:
        _draw_comparison(sections[0], compared)
    grid = sections[-1].add_gridspec(math.ceil(len(panels) / 2) or 1, 2)
    for number, draw in enumerate(panels):
        draw(sections[-1].add_subplot(grid[number]))
    return figure


# The chart that compares


def _curves(tallies: Sequence[Rated]) -> tuple[str, Curves]:
    """Return the number that varies most among the games, and each curve's tallies along it.

    A curve is named by all else that differs. There are no curves unless they are few and long.
    """
    differing = differences([tally.measure.variant for tally in tallies])
    setting = max(_NUMBERS, key=lambda key: len(set(differing.get(key, {}).values())))
    if not (along := differing.pop(setting, None)):
        return "", {}

    def facts(tally: Rated) -> list[str]:
        game, measure = tally.measure.variant, tally.measure
        others = [f"{key.replace('_', ' ')} {values[game]}" for key, values in differing.items()]
        return [base_title(game), measure.shuffle, *others, way_of_playing(measure).lower()]

    shared = set.intersection(*(set(facts(tally)[:-1]) for tally in tallies))
    curves: Curves = defaultdict(dict)
    for tally in tallies:
        name = ", ".join(fact for fact in facts(tally) if fact not in shared)
        curves[name[0].upper() + name[1:]][along[tally.measure.variant]] = tally
    sizes = list(map(len, curves.values()))
    is_clear = len(curves) <= len(_COLOURS) and min(sizes) > 1 and sum(sizes) == len(tallies)
    return (setting, curves) if is_clear else ("", {})


def _draw_curves(figure: SubFigure, setting: str, curves: Curves, game: str) -> None:
    """Draw each curve's win rate and mean score, with their intervals, against a number."""
    wins, scores = _wins_and_scores(figure, [t for own in curves.values() for t in own.values()])
    for (name, curve), colour, marker in zip(curves.items(), _COLOURS, _MARKERS, strict=False):
        for axes, marks in zip((wins, scores), _marks(sorted(curve.items())), strict=True):
            numbers, figures, lows, highs = marks
            axes.plot(numbers, figures, color=colour, marker=marker, ms=4, label=name)
            axes.fill_between(numbers, lows, highs, color=colour, alpha=0.2, lw=0)
    wins.set_ylim(bottom=0)
    wins.yaxis.set_major_locator(MaxNLocator(11, steps=[1, 2, 5, 10]))
    wins.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    for axes in wins, scores:
        axes.set_xlabel(_NUMBERS[setting])
        axes.xaxis.set_major_locator(MaxNLocator(16, integer=True, steps=[1, 2, 5, 10]))
    _finish_comparison(figure, wins, scores, game)


def _draw_comparison(figure: SubFigure, scored: Sequence[Rated]) -> None:
    """Draw a row for each game, with a mark for each way of playing it."""
    heading, games = row_names(scored)
    rows = {game: row for row, game in enumerate(games)}
    ways = list(dict.fromkeys(way_of_playing(tally.measure) for tally in scored))
    wins, scores = _wins_and_scores(figure, scored)
    scores.sharey(wins)
    scores.tick_params(labelleft=not wins.get_visible())
    for number, way in enumerate(ways):
        shift = 0.11 * (number - (len(ways) - 1) / 2)
        own = [(rows[game_of(t.measure)], t) for t in scored if way_of_playing(t.measure) == way]
        look = {"fmt": _MARKERS[number % 8], "color": _COLOURS[number % 8], "ms": 5}
        for axes, (row, figures, lows, highs) in zip((wins, scores), _marks(own), strict=True):
            errors = np.maximum([figures - lows, highs - figures], 0)
            axes.errorbar(figures, row + shift, xerr=errors, label=way, **look)
    wins.set_yticks(range(len(games)), list(games.values()))
    wins.set(xlim=(-0.02, 1.02), ylim=(len(games) - 0.5, -0.5))
    wins.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _finish_comparison(figure, wins, scores, heading)


def _wins_and_scores(figure: SubFigure, tallies: Sequence[Rated]) -> Any:
    """Return the axes for win rates and for mean scores. One with nothing to show takes no room."""
    shown = [bool(marks.size) for marks in _marks(list(enumerate(tallies)))]
    both = figure.subplots(1, 2, width_ratios=np.where(shown, (3, 2), 0.001).tolist())
    for axes, is_shown in zip(both, shown, strict=True):
        axes.set_visible(is_shown)
    return both


def _marks(placed: Sequence[tuple[int, Rated]]) -> list[Any]:
    """Return the win rates, and the known mean scores, each as places, figures, lows and highs."""
    rates, means = list[Any](), list[Any]()
    for place, tally in placed:
        if isinstance(tally, ValueTally):
            own = rates if tally.measure.goal == "win" else means
            own.append((place, tally.mean, *tally.interval))
        else:
            rates.append((place, tally.win_rate, *tally.interval))
            means += [(place, tally.mean("score"), *tally.score_interval)] * (not tally.unproven)
    return [np.array(marks).reshape(-1, 4).T for marks in (rates, means)]


def _finish_comparison(figure: SubFigure, wins: Axes, scores: Axes, game: str) -> None:
    wins.set_title(f"{'Deals' if game == 'Game' else f'{game}: deals'} won, with 95% intervals")
    scores.set_title("Mean score, where known (lower is better)")
    for axes in wins, scores:
        axes.grid(True, axis="both")
    handles, labels = wins.get_legend_handles_labels()
    across = max(130 // (max(map(len, labels)) + 8), 1)  # about 130 characters fit the width
    figure.legend(handles, labels, loc="outside lower center", ncols=across)


# Panels, which stand two to a row


def _panels(tallies: Sequence[Tally]) -> Iterator[Callable[[Axes], None]]:
    """Yield a function that draws each panel."""
    names = summaries.titles([each.measure for each in tallies])
    scored = [each for each in tallies if isinstance(each, ScoreTally)]
    for tally in tallies:
        name, size = names[tally.measure], tally.measure.variant.tableau_size
        if isinstance(tally, ScoreTally):
            alike = [each for each in scored if each.measure.variant.tableau_size == size]
            yield partial(_draw_removed, tally, alike, name)
            yield partial(_draw_scores, tally, alike)
        elif isinstance(tally, GradeTally):
            yield partial(_draw_grades, tally, name)


def _draw_grades(tally: GradeTally, name: str, axes: Axes) -> None:
    shares = tally.win_shares
    labels = [f"{grade}\n{percent(share, 0)}" for grade, share in shares.items()]
    axes.bar(labels, [tally.counts[grade] for grade in shares], color=_WON)
    axes.set(title=f"{name}: {counted(tally.deals, 'deal')}", ylabel="Deals")
    axes.set_xlabel("Grade, and how often a simulated ordinary player wins")


def _draw_removed(tally: ScoreTally, alike: Sequence[ScoreTally], name: str, axes: Axes) -> None:
    size = tally.measure.variant.tableau_size
    found = " (best line found)" if tally.unproven_removed else " with best play, knowing the stock"
    _draw_shares(axes, tally, alike, "removed", f"Cards removed{found}", range(size, size + 1))
    won = summaries.win_rate_text(tally)
    axes.set_title(f"{name}: {won} of {counted(tally.deals, 'deal')} won")
    axes.legend(loc="upper left")


def _draw_scores(tally: ScoreTally, alike: Sequence[ScoreTally], axes: Axes) -> None:
    label = "Best score" + (" found (an upper bound)" if tally.unproven else " (lower is better)")
    _draw_shares(axes, tally, alike, "score", label, range(-tally.measure.variant.stock_size, 1))
    axes.set_title(f"Mean score {summaries.mean_score_text(tally)}".replace("-", _MINUS))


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
    first, last = min(visible), max(visible)
    axes.set_xlim(first - 0.6, last + 0.6)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    if left_out := sum(n for value, n in counts.items() if not first <= value <= last):
        span = f"the whole range is {min(counts)} to {max(counts)}".replace("-", _MINUS)
        label += f"\nNot drawn: {counted(left_out, 'deal')} ({span})"
    axes.set(xlabel=label, ylabel="Share of deals")
