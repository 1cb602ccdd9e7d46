"""Each deal's exact chance to win, or expected score, under best play with the stock hidden."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from golfsolve.analysis.odds import exact_odds
from golfsolve.dealing.sources import Lot, position_of
from golfsolve.errors import InputError, RunError, option
from golfsolve.game.rules import Goal, find_goal
from golfsolve.game.variants import Variant
from golfsolve.hidden.limits import lattice_lacks
from golfsolve.jit.arrays import Integers
from golfsolve.progress import Heartbeat
from golfsolve.surveys.cells import Cells, read_number, tidy
from golfsolve.surveys.measures.base import DEAL_COLUMNS, Mask, Measure, Rows, Tally, score_limits
from golfsolve.surveys.stats import Interval, Mean, rounded

_MILLION = 10**6  # values have six decimals
_TOLERANCE = 50  # millionths: a spreadsheet may keep only four decimals
_CHANCE_BINS = 10


@dataclass(frozen=True)
class Hidden(Measure):
    """Each deal's value: its chance to win, or its expected score."""

    goal: Goal

    ROW = np.dtype([("seed", "i8"), ("value", "f8")])
    COLUMNS = (*DEAL_COLUMNS, "goal", "value")
    WRITTEN_BY = f"a batch with {option('hidden_stock', True)}"

    @classmethod
    def checked(cls, variant: Variant, shuffle: str, goal: Goal) -> "Hidden":
        """Return the measure, or raise InputError for a game that is beyond the exact engine."""
        if lacking := lattice_lacks(variant):
            raise InputError(
                f"a hidden stock is not solved for {variant.title}, since that needs {lacking}: "
                f"try {option('player', 'expert')}"
            )
        return cls(variant, shuffle, goal)

    @property
    def limits(self) -> tuple[int, int]:
        """The lowest and the highest value that a deal can have."""
        return (0, 1) if self.goal == "win" else score_limits(self.variant)

    def compute(self, lot: Lot, heartbeat: Heartbeat) -> Rows:
        values = []
        for seed, deck in zip(lot.seeds.tolist(), lot.decks(self.variant), strict=True):
            view = position_of(deck, self.variant).view()
            try:
                [found] = exact_odds([view], self.goal, lambda done: heartbeat())
            except RunError as error:
                raise RunError(f"seed {seed} under {self.variant.title}: {error}") from None
            values.append(_six_decimals(found.value))
        return self.new_rows(seed=lot.seeds, value=values)

    @property
    def settings(self) -> dict[str, str]:
        return super().settings | {"goal": self.goal}

    def format(self, row: np.void) -> dict[str, str]:
        return {"value": f"{row['value']:.6f}"}

    @classmethod
    def parse(cls, variant: Variant, shuffle: str, cells: Cells) -> tuple[Measure, tuple[Any, ...]]:
        measure = cls(variant, shuffle, find_goal(tidy(cells["goal"])))
        return measure, (_six_decimals(read_number(cells, "value", *measure.limits)),)

    def preference(self, rows: Rows) -> Integers:
        # Any fixed rule will do, so long as the order of the files cannot affect which row is kept.
        return _millionths(rows)

    def contradict(self, kept: Rows, others: Rows) -> Mask:
        return abs(_millionths(kept) - _millionths(others)) > _TOLERANCE

    def new_tally(self) -> "ValueTally":
        return ValueTally(self)

    @property
    def order(self) -> tuple[Any, ...]:
        return 1, self.goal, self.game_order


class ValueTally(Tally):
    """The mean and the histogram of the deals' values."""

    measure: Hidden

    def __init__(self, measure: Hidden) -> None:
        super().__init__(measure)
        self._mean = Mean()  # in whole millionths, so that the order of adding cannot change it
        lowest, highest = measure.limits
        bins = _CHANCE_BINS if measure.goal == "win" else highest - lowest
        self.bin_edges = np.linspace(lowest, highest, bins + 1)
        self.histogram = np.zeros(bins, np.int64)

    def _count(self, rows: Rows, is_repeat: Mask) -> None:
        self._mean.add(_millionths(rows).astype(object))  # the squares outgrow 64 bits
        self.histogram += np.histogram(rows["value"], self.bin_edges)[0]

    @property
    def mean(self) -> float:
        return self._mean.value / _MILLION

    @property
    def interval(self) -> Interval:
        """The mean's 95% interval."""
        low, high = self._mean.interval(*(limit * _MILLION for limit in self.measure.limits))
        return low / _MILLION, high / _MILLION

    def _figures(self) -> dict[str, Any]:
        return {
            "deals": self.deals,
            "goal": self.measure.goal,
            "mean": round(self.mean, 8),
            "interval": rounded(self.interval),
        }


def _six_decimals(value: float) -> float:
    return round(value * _MILLION) / _MILLION


def _millionths(rows: Rows) -> Integers:
    return np.asarray(np.rint(rows["value"] * _MILLION), np.int64)
