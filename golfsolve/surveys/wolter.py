"""Jan Wolter's figures ("Experimental Analysis of Golf Solitaire", 2013), and ours beside them."""

from typing import Any, NamedTuple

from golfsolve.analysis.solve import solve
from golfsolve.notation.seeds import numbered_deal
from golfsolve.surveys.base import Tally
from golfsolve.surveys.scores import ScoreTally, wilson_interval

DEALS = 100_000
# Three games are judged, so with 95% intervals a sound solver would fail about one sample in seven.
SAMPLE_CONFIDENCE, _SAMPLE_Z = "99.9%", 3.2905
_ROUNDING = 0.05  # he gives one decimal


class _Published(NamedTuple):
    won_percent: float
    mean_removed: float
    mean_left: float
    removed_by_seed: dict[int, int]


_WOLTER = {
    "A": _Published(26.1, 32.4, 2.6, {98270: 1, 79848: 5}),
    "B": _Published(45.1, 33.5, 1.5, {98270: 1, 79848: 5}),
    "C": _Published(93.0, 34.9, 0.1, {98270: 35, 79848: 5}),
}


class Comparison(NamedTuple):
    """One of Wolter's figures, and ours."""

    figure: str
    published: float
    ours: float
    matches: bool | None  # None if the figure cannot be judged without all of Wolter's deals
    interval: tuple[float, float] | None = None  # our interval, if the figure is judged by one


class Check(NamedTuple):
    """One game's tally, and its figures beside Wolter's."""

    tally: ScoreTally
    figures: list[Comparison]  # the win rate comes first

    @property
    def matches(self) -> bool:
        return all(each.matches is not False for each in self.figures)

    def as_json(self) -> dict[str, Any]:
        published = [each._asdict() for each in self.figures]
        return self.tally.as_json() | {"matches": self.matches, "published": published}


def compare(tally: Tally) -> Check:
    """Compare a game's figures with Wolter's.

    With all his deals, each of our figures must round to his. With fewer, only the win rate can be
    judged: his must lie in our interval. The seeds that he names are solved either way.
    """
    assert isinstance(tally, ScoreTally)
    variant = tally.measure.variant
    his, whole = _WOLTER[variant.name], tally.deals == DEALS

    def rounds_to(figure: str, published: float, ours: float) -> Comparison:
        return Comparison(figure, published, ours, round(ours, 1) == published if whole else None)

    won = rounds_to("Won, %", his.won_percent, 100 * tally.win_rate)
    if not whole:
        ends = wilson_interval(tally.count_by("status")["won"], tally.deals, _SAMPLE_Z)
        low, high = 100 * ends[0], 100 * ends[1]
        within = low - _ROUNDING <= his.won_percent <= high + _ROUNDING
        won = won._replace(matches=within, interval=(low, high))
    removed = tally.mean("removed")
    comparisons = [
        won,
        rounds_to("Mean cards removed", his.mean_removed, removed),
        rounds_to("Mean cards left", his.mean_left, variant.tableau_size - removed),
    ]
    for seed, published in his.removed_by_seed.items():
        ours = solve(numbered_deal(seed, variant)).removed
        comparisons.append(Comparison(f"Seed {seed} removes", published, ours, ours == published))
    return Check(tally, comparisons)
