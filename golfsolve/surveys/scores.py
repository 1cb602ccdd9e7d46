"""Sums up deals that have a score, whether solved or played, and compares them deal by deal.

Every interval is a 95% one, unless it says otherwise.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from golfsolve.dealing.sources import StoredDecks, dealt_as
from golfsolve.game.rules import HOLES, PAR, Goal, Player
from golfsolve.game.solution import Solution, solved
from golfsolve.jit import Integers
from golfsolve.surveys.base import Chunk, Mask, Measure, Rows, Tally, score_limits

Interval: TypeAlias = tuple[float, float]
Worst: TypeAlias = list[tuple[int, Solution]]  # the worst deals' seeds and results

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations
WORST_SHOWN = 5


def wilson_interval(successes: float, trials: float, z: float = _Z) -> Interval:
    """Return Wilson's score interval for a proportion."""
    centre = successes + z * z / 2
    spread = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4)
    low, high = ((centre + side * spread) / (trials + z * z) for side in (-1, 1))
    return (low if successes else 0.0), (high if successes < trials else 1.0)


def paired_interval(only_first: int, only_second: int, pairs: int) -> Interval:
    """Return the interval for the gap between two proportions that were measured on one sample.

    The counts are of pairs in which just one of the two succeeded. This is Agresti and Min's
    method, which adds half a pair to each of the four outcomes, so its width is never zero.
    """
    gap, differing, count = only_first - only_second, only_first + only_second + 1, pairs + 2
    spread = _Z * math.sqrt(differing - gap**2 / count)
    return max((gap - spread) / count, -1.0), min((gap + spread) / count, 1.0)


def rounded(interval: Interval) -> list[float]:
    """Return an interval for JSON, without the last digits, which differ between machines."""
    return [round(end, 8) for end in interval]


@dataclass
class Mean:
    """The running sums of some whole numbers, from which their mean and its interval follow."""

    count: int = 0
    total: int = 0
    squares: int = 0

    @classmethod
    def of_counts(cls, counts: Mapping[int, int]) -> "Mean":
        """Return the sums for a table of how often each number occurs."""
        return cls(*(sum(n * value**power for value, n in counts.items()) for power in range(3)))

    def add(self, values: NDArray[Any]) -> None:
        self.count += len(values)
        self.total += int(values.sum())
        self.squares += int((values * values).sum())

    @property
    def value(self) -> float:
        return self.total / self.count

    def interval(self, lowest: float, highest: float) -> Interval:
        """Return the mean's interval by Student's t, clipped to the values' limits."""
        n = self.count
        if n < 2:  # one value says nothing about the spread
            return float(lowest), float(highest)
        variance = (n * self.squares - self.total**2) / (n * n * (n - 1))
        spread = student_t(n - 1) * math.sqrt(variance)
        return max(self.value - spread, float(lowest)), min(self.value + spread, float(highest))


@lru_cache
def student_t(freedom: int) -> float:
    """Return the t that 95% of Student's distribution lies within, for some degrees of freedom.

    With t = sqrt(freedom) * tan(angle), the angle's density is in proportion to cos^(freedom - 1).
    That is smooth, and next to nothing past 10 / sqrt(freedom), so a plain sum integrates it.
    """
    angles = np.linspace(0, min(math.pi / 2, 10 / math.sqrt(freedom)), 50_001)
    areas = np.cumsum(np.cos((angles[:-1] + angles[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * areas[-1], areas, angles[1:]))


def chance_of_total(scores: Mapping[int, int], holes: int, most: int) -> float:
    """Return the chance that the scores of `holes` independent deals total `most` or less.

    As in golf, a hole is one deal of a round. `scores` counts a sample's deals by their score.
    """
    lowest = min(scores)
    hole = np.array([scores.get(score, 0) for score in range(lowest, max(scores) + 1)])
    chances = np.polynomial.polynomial.polypow(hole / hole.sum(), holes)  # of each total, in order
    totals = holes * lowest + np.arange(len(chances))
    return min(float(chances[totals <= most].sum() / chances.sum()), 1.0)


@dataclass(frozen=True)
class Scored(Measure):
    """A measure whose rows have a `score`."""

    goal: Goal = "score"
    player: Player | None = None  # None for the solver

    def lower_bounds(self, rows: Rows) -> Integers:
        """Return each row's lower bound on the score. A player's score is its own bound."""
        return rows["score"].astype(np.int64)

    def new_tally(self, decks: StoredDecks | None = None) -> "ScoreTally":
        return ScoreTally(self, decks)


class ScoreTally(Tally):
    """How many deals have each score, and which deals are the worst."""

    measure: Scored

    def __init__(self, measure: Scored, decks: StoredDecks | None = None) -> None:
        super().__init__(measure, decks)
        self._counts = Counter[tuple[int, int]]()  # by score and lower bound
        self.worst: Worst = []
        self.worst_distinct: Worst = []  # leaves out repeats of a deal
        # The comparison with the nearest earlier measure that lays out the same cards, if any.
        self.versus: Versus | None = None

    def _count(self, rows: Rows, is_repeat: Mask) -> None:
        scores, bounds = rows["score"], self.measure.lower_bounds(rows)
        # NumPy counts the pairs as single numbers, which differ since every score is within 500.
        _, firsts, counts = np.unique(1000 * scores + bounds, return_index=True, return_counts=True)
        for first, count in zip(firsts, counts.tolist(), strict=True):
            self._counts[int(scores[first]), int(bounds[first])] += count

        # Sort by lower bound first, since a deal that the search gave up on is not known to be bad.
        worst_first = np.lexsort((-scores.astype(np.int16), -bounds.astype(np.int16)))
        self.worst = self._worst_of(self.worst, rows[worst_first[:WORST_SHOWN]])
        distinct = worst_first[~is_repeat[worst_first]]
        self.worst_distinct = self._worst_of(self.worst_distinct, rows[distinct[:WORST_SHOWN]])

    def _worst_of(self, earlier: Worst, rows: Rows) -> Worst:
        """Return the worst few of some earlier deals and some rows. A tie goes to the earlier."""
        found = np.column_stack([rows["seed"], rows["score"], self.measure.lower_bounds(rows)])
        deals = earlier + [(seed, self._result(*pair)) for seed, *pair in found.tolist()]
        return sorted(deals, key=lambda deal: (-deal[1].lower_bound, -deal[1].score))[:WORST_SHOWN]

    def _result(self, score: int, lower_bound: int) -> Solution:
        return solved(self.measure.variant.tableau_size, score, lower_bound)

    def count_by(self, field: str) -> Counter[Any]:
        """Return how many deals have each value of a `Solution` field, lowest value first."""
        counts: Counter[Any] = Counter()
        for pair, count in self._counts.items():
            counts[getattr(self._result(*pair), field)] += count
        return Counter(dict(sorted(counts.items())))

    def mean(self, field: str) -> float:
        """Return the mean of a `Solution` field."""
        return Mean.of_counts(self.count_by(field)).value

    @property
    def unproven(self) -> int:
        """The number of deals whose score is not proven to be the best."""
        return self.count_by("optimal")[False]

    @property
    def unproven_removed(self) -> int:
        """The number of deals where a better line might remove more cards. Wins never count."""
        return sum(n for (score, bound), n in self._counts.items() if score > max(bound, 0))

    @property
    def win_rate(self) -> float:
        return self.count_by("status")["won"] / self.deals

    @property
    def interval(self) -> Interval:
        """The win rate's 95% interval.

        Unknown deals count as losses for its low end, and as wins for its high end.
        """
        statuses = self.count_by("status")
        low, _ = wilson_interval(statuses["won"], self.deals)
        _, high = wilson_interval(statuses["won"] + statuses["unknown"], self.deals)
        return low, high

    @property
    def score_interval(self) -> Interval:
        """The mean score's 95% interval."""
        return Mean.of_counts(self.count_by("score")).interval(*score_limits(self.measure.variant))

    def round_chances(self, holes: int = HOLES) -> tuple[float, float]:
        """Return the chances that a round of `holes` deals totals at most 0, and at most par."""
        scores = self.count_by("score")
        return chance_of_total(scores, holes, 0), chance_of_total(scores, holes, holes * PAR)

    def _figures(self) -> dict[str, Any]:
        statuses, player = self.count_by("status"), self.measure.player
        fields: dict[str, Any] = {"player": player, "goal": self.measure.goal} if player else {}
        fields |= {"won": statuses["won"]}
        if not player:  # a player's loss proves nothing about the deal
            fields |= {"lost": statuses["lost"], "unknown": statuses["unknown"]}
        fields |= {"win_rate": self.win_rate, "interval": rounded(self.interval)}
        if not player:
            fields["unproven"] = self.unproven
        fields |= {"mean_removed": self.mean("removed"), "mean_score": self.mean("score")}
        fields["score_interval"] = rounded(self.score_interval)
        fields["versus"] = self.versus.as_json() if self.versus and self.versus.deals else None
        for suffix, holes in ("", HOLES), ("_18", 2 * HOLES):
            for name, chance in zip(("won", "par"), self.round_chances(holes), strict=True):
                fields[f"round_{name}{suffix}"] = float(f"{chance:.8g}")
        shown = ("removed", "score") if player else ("status", "removed", "score", "optimal")
        fields["worst"] = [
            {"seed": seed, "name": self.name_of(seed), **{n: getattr(result, n) for n in shown}}
            for seed, result in self.worst
        ]
        return fields | {"removed": self.count_by("removed"), "scores": self.count_by("score")}


@dataclass
class Versus:
    """Running totals for one measure against another. Each gap is `this` minus `other`."""

    this: Scored
    other: Scored
    shared: int = 0  # deals that both have, with or without a verdict
    only_this: int = 0  # deals that this wins and the other loses
    only_other: int = 0
    scores_are_proven: bool = True
    _score_gaps: Mean = field(default_factory=Mean)

    def add(self, these: Rows, others: Rows) -> None:
        """Count the deals that both sets of rows have, unless either leaves the verdict unknown."""
        if not np.array_equal(these["seed"], others["seed"]):
            _, here, there = np.intersect1d(these["seed"], others["seed"], True, True)
            these, others = these.take(here), others.take(there)
        self.shared += len(these)
        scores = np.array([these["score"], others["score"]], np.int64)
        bounds = np.array([self.this.lower_bounds(these), self.other.lower_bounds(others)])
        decided = ((scores <= 0) | (bounds > 0)).all(axis=0)
        scores, bounds = scores.compress(decided, axis=1), bounds.compress(decided, axis=1)

        this_wins, other_wins = scores <= 0
        self.only_this += int((this_wins & ~other_wins).sum())
        self.only_other += int((other_wins & ~this_wins).sum())
        self.scores_are_proven &= np.array_equal(scores, bounds)
        self._score_gaps.add(scores[0] - scores[1])

    @property
    def deals(self) -> int:
        """How many deals were compared."""
        return self._score_gaps.count

    @property
    def win_rate_gap(self) -> float:
        return (self.only_this - self.only_other) / self.deals

    @property
    def win_rate_interval(self) -> Interval:
        return paired_interval(self.only_this, self.only_other, self.deals)

    @property
    def score_gap(self) -> float:
        return self._score_gaps.value

    @property
    def score_interval(self) -> Interval:
        lowest, highest = score_limits(self.this.variant)
        other_lowest, other_highest = score_limits(self.other.variant)
        return self._score_gaps.interval(lowest - other_highest, highest - other_lowest)

    def as_json(self) -> dict[str, Any]:
        return {
            "variant": self.other.variant.name,
            "player": self.other.player,
            "deals": self.deals,
            "only_this": self.only_this,
            "only_other": self.only_other,
            "win_rate_gap": self.win_rate_gap,
            "win_rate_interval": rounded(self.win_rate_interval),
            "score_gap": self.score_gap if self.scores_are_proven else None,
            "score_interval": rounded(self.score_interval) if self.scores_are_proven else None,
        }


class Summary:
    """Gathers the chunks of a survey, which must come in order of seed."""

    def __init__(self, order: Callable[[Measure], Any], decks: StoredDecks | None = None) -> None:
        self.tallies: list[Tally] = []  # sorted by `order`
        self._order, self._decks = order, decks
        self._by_measure: dict[Measure, Tally] = {}

    def add(self, chunk: Chunk) -> None:
        chunk = {measure: rows for measure, rows in chunk.items() if len(rows)}
        if new := chunk.keys() - self._by_measure.keys():
            self._by_measure |= {measure: measure.new_tally(self._decks) for measure in new}
            self.tallies = [self._by_measure[m] for m in sorted(self._by_measure, key=self._order)]
            self._pair_up()
        for measure, rows in chunk.items():
            (tally := self._by_measure[measure]).add(rows)
            if isinstance(tally, ScoreTally) and tally.versus and tally.versus.other in chunk:
                tally.versus.add(rows, chunk[tally.versus.other])

    def _pair_up(self) -> None:
        """Compare each tally of scores with the nearest earlier one that has the same cards.

        When saved files are merged, a nearer measure can first appear in a later chunk. It has no
        rows for the earlier seeds, so starting the comparison again loses nothing.
        """
        nearest: dict[object, Scored] = {}  # by the cards that a seed lays out
        for tally in self.tallies:
            if isinstance(tally, ScoreTally):
                cards = tally.measure.shuffle, dealt_as(tally.measure.variant)
                other = nearest.get(cards)
                if other and not (tally.versus and tally.versus.other == other):
                    tally.versus = Versus(tally.measure, other)
                nearest[cards] = tally.measure
