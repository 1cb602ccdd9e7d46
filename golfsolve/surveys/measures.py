"""The measures of a batch: deals that are solved, played, or valued with the stock hidden."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from golfsolve.analysis.odds import exact_odds
from golfsolve.analysis.simulate import play_game
from golfsolve.analysis.solve import settle_limits
from golfsolve.dealing.sources import Lot, StoredDecks, position_of
from golfsolve.errors import InputError, RunError, option
from golfsolve.game.ranks import Deals, deals_of
from golfsolve.game.rules import ENGINES, PLAYERS, Engine, Goal, Player, find_goal, one_of
from golfsolve.game.solution import NO_LOWER_BOUND, solved
from golfsolve.game.variants import Variant
from golfsolve.game.view import view_of
from golfsolve.hidden import lattice_lacks
from golfsolve.jit import Integers
from golfsolve.jit.vectors import VECTOR_BYTES
from golfsolve.progress import Heartbeat
from golfsolve.surveys.base import (
    DEAL_COLUMNS,
    MILLION,
    Cells,
    Mask,
    Measure,
    Parsed,
    Rows,
    Tally,
    score_limits,
    six_decimals,
    tidy,
)
from golfsolve.surveys.scores import Interval, Mean, Scored, rounded

_TOLERANCE = 50  # millionths: a spreadsheet may keep only four decimals


def choose_measure(
    variant: Variant,
    shuffle: str,
    goal: str | None = None,
    budget: int | None = None,
    engine: str = "auto",
    hidden: bool = False,
    player: str | None = None,
) -> Measure:
    """Return the measure that a batch's options ask for. `shuffle` is a deal source's name."""
    if not hidden and player is None:
        chosen_goal, nodes = settle_limits(variant, goal, budget)
        chosen_engine = batch_engine(variant, chosen_goal, budget, engine)
        nodes = None if chosen_engine == "sweep" else nodes
        return Solved(variant, shuffle, chosen_goal, budget=nodes, engine=chosen_engine)

    chosen_goal = find_goal(goal or "win")
    if hidden and player is not None:
        raise InputError("a player never sees the stock: ask for a player or for a hidden stock")
    if budget is not None or engine != "auto":
        subject = "a hidden stock is always solved whole: it" if hidden else "a player"
        raise InputError(f"{subject} takes no budget or engine")
    if player is not None:
        return Played(variant, shuffle, chosen_goal, one_of(PLAYERS, player, "player"))
    if lacking := lattice_lacks(variant):
        cause = f"a hidden stock is not solved for {variant.title}, since that needs {lacking}"
        raise InputError(f"{cause}: try {option('player', 'expert')}")
    return Hidden(variant, shuffle, chosen_goal)


@dataclass(frozen=True)
class Solved(Scored):
    """Each deal's verdict, and the score of the best line found."""

    budget: int | None = None
    engine: Engine = "dfs"

    ROW = np.dtype(
        [("seed", "i8"), ("status", "U7"), ("removed", "i4"), ("score", "i4"), ("optimal", "?")]
    )
    COLUMNS = (*DEAL_COLUMNS, "status", "removed", "score", "optimal", "goal", "budget")
    OPTIONAL_COLUMNS = ("goal", "budget")
    SOMETIMES_EMPTY = ("budget",)

    @property
    def chunk_step(self) -> int:
        # The sweep solves one deal in each byte of a vector, so a part-filled vector wastes time.
        return VECTOR_BYTES if self.engine == "sweep" else 1

    @property
    def largest_chunk(self) -> int:
        if self.engine == "sweep":
            tableaus = self.variant.layout.combinations  # the more there are, the slower each deal
            return 2048 if tableaus < 10**6 else 256 if tableaus <= 1 << 24 else VECTOR_BYTES
        return 1 if self.goal == "score" and not self.variant.is_small else 64

    def compute(self, lot: Lot, heartbeat: Heartbeat) -> Rows:
        scores, bounds = self.solve(deals_of(lot.decks(self.variant), self.variant), heartbeat)
        return self.rows_from(lot.seeds, scores, bounds)

    def solve(self, deals: Deals, heartbeat: Heartbeat) -> tuple[Integers, Integers]:
        """Return each deal's best score found, and a lower bound that no line beats."""
        if self.engine == "sweep":
            from golfsolve.sweep import best_scores

            scores = best_scores(deals, self.variant, heartbeat)
            return scores, scores
        from golfsolve.search.searcher import Searcher

        searcher = Searcher(self.variant, heartbeat, may_sweep=self.engine == "auto")
        found = [searcher.search(deals[n], self.goal, self.budget) for n in range(len(deals))]
        scores, bounds = np.array(found, np.int64).T
        return scores, bounds

    def rows_from(self, seeds: Integers, scores: Integers, bounds: Integers) -> Rows:
        """Return the rows for what `solve` found."""
        return self.new_rows(
            seed=seeds,
            status=statuses_of(scores, bounds),
            removed=self.variant.tableau_size - np.maximum(scores, 0),
            score=scores,
            optimal=scores == bounds,
        )

    def lower_bounds(self, rows: Rows) -> Integers:
        bounds, unproven = super().lower_bounds(rows), ~rows["optimal"]
        bounds[unproven] = np.where(rows["status"][unproven] == "lost", 1, NO_LOWER_BOUND)
        return bounds

    @property
    def resumes(self) -> list[Measure]:
        # The sweep needs no budget, but may continue rows that the search made with its default.
        searched = replace(self, budget=self.variant.default_budget)
        return [searched] if self.engine == "sweep" else []

    @classmethod
    def parse(cls, variant: Variant, shuffle: str, cells: Cells) -> Parsed:
        # Rows are tallied together whatever their goal and budget. The goal is read only to notice
        # a row that was cut short.
        find_goal(tidy(cells.get("goal", "score")))
        status, score = cells.status(), cells.whole("score")
        removed, optimal = cells.whole("removed"), cells.truth("optimal")
        claimed = status, removed, score, optimal
        lowest, highest = score_limits(variant)
        if lowest <= score <= highest:
            # The row is sound if some lower bound reproduces it. A bound may prove the score, or
            # only that the deal is lost, or nothing.
            for bound in score, min(score, 1), NO_LOWER_BOUND:
                found = solved(variant.tableau_size, score, bound)
                if (found.status, found.removed, found.score, found.optimal) == claimed:
                    return cls(variant, shuffle), claimed
        raise cls.impossible(variant, cells)

    def preference(self, rows: Rows) -> Integers:
        """Return sort keys that prefer a proven score, then a known verdict, then a lower score."""
        doubt = np.select([rows["optimal"], rows["status"] != "unknown"], [0, 1], 2)
        return np.asarray(1000 * doubt + rows["score"])

    def contradict(self, kept: Rows, others: Rows) -> Mask:
        """Return where one row's lower bound is above the score that the other row reached."""
        lowest = np.maximum(self.lower_bounds(kept), self.lower_bounds(others))
        return np.asarray(lowest > np.minimum(kept["score"], others["score"]))


def batch_engine(variant: Variant, goal: Goal, budget: int | None, asked: str) -> Engine:
    """Choose the engine for a batch. `budget` is one that the user gave, not the default."""
    from golfsolve.sweep import count_tableaus

    if (engine := one_of(ENGINES, asked, "engine")) == "dfs":
        return engine
    is_free = variant.fewer_draws_dominate
    tableaus = count_tableaus(variant.layout) if is_free else None
    if engine == "sweep" and not tableaus:
        lacking = "a layout with fewer tableaus" if is_free else "a player who is free to draw"
        raise InputError(f"the sweep cannot solve {variant.title}: it needs {lacking}")
    if engine == "sweep" and budget:
        raise InputError("the sweep has no nodes to count: leave out the budget or the engine")
    if budget or not tableaus:
        return engine
    # The sweep's cost grows with the number of tableaus. The search is cheapest when the stock is
    # short or only won or lost is asked. The limits below are the measured break-even points.
    has_long_stock = 6 * variant.stock_size >= variant.tableau_size
    break_even = (math.inf if goal == "score" else 1 << 19) if has_long_stock else 1 << 17
    return "sweep" if tableaus <= break_even else engine


def statuses_of(scores: Integers, bounds: Integers) -> Any:
    """Return `won`, `lost` or `unknown` for each score and its lower bound."""
    return np.where(scores <= 0, "won", np.where(bounds > 0, "lost", "unknown"))


@dataclass(frozen=True)
class Played(Scored):
    """The score that one player makes on each deal."""

    player: Player = "expert"

    ROW = np.dtype([("seed", "i8"), ("won", "?"), ("removed", "i4"), ("score", "i4")])
    COLUMNS = (*DEAL_COLUMNS, "player", "goal", "removed", "score")
    ACTIVITY = "Playing"

    @property
    def largest_chunk(self) -> int:
        if self.player == "expert":
            return 1
        return 8192 if self.variant.is_small or self.player == "random" else 256

    def compute(self, lot: Lot, heartbeat: Heartbeat) -> Rows:
        variant, decks = self.variant, lot.decks(self.variant)
        if self.player == "expert":
            positions = (position_of(deck, variant) for deck in decks)
            games = (play_game(each, self.player, self.goal, heartbeat) for each in positions)
            scores = np.array([game.score for game in games])
        else:
            from golfsolve.hidden.quick import scores_of_deals

            scores = scores_of_deals(deals_of(decks, variant), variant, self.player)[:, 0]
        removed = variant.tableau_size - np.maximum(scores, 0)
        return self.new_rows(seed=lot.seeds, won=scores <= 0, removed=removed, score=scores)

    @classmethod
    def parse(cls, variant: Variant, shuffle: str, cells: Cells) -> Parsed:
        goal = find_goal(cells.word("goal"))
        player = one_of(PLAYERS, cells.word("player"), "player")
        removed, score = (cells.whole(column) for column in ("removed", "score"))
        lowest, highest = score_limits(variant)
        if not lowest <= score <= highest or removed != variant.tableau_size - max(score, 0):
            raise cls.impossible(variant, cells)
        return cls(variant, shuffle, goal, player), (score <= 0, removed, score)


@dataclass(frozen=True)
class Hidden(Measure):
    """Each deal's value: its chance to win, or its expected score."""

    goal: Goal

    ROW = np.dtype([("seed", "i8"), ("value", "f8")])
    COLUMNS = (*DEAL_COLUMNS, "goal", "value")

    @property
    def limits(self) -> tuple[int, int]:
        """The lowest and the highest value that a deal can have."""
        return (0, 1) if self.goal == "win" else score_limits(self.variant)

    def compute(self, lot: Lot, heartbeat: Heartbeat) -> Rows:
        values = []
        for seed, deck in zip(lot.seeds.tolist(), lot.decks(self.variant), strict=True):
            view = view_of(position_of(deck, self.variant))
            try:
                [found] = exact_odds([view], self.goal, lambda done: heartbeat())
            except RunError as error:
                raise RunError(f"seed {seed} under {self.variant.title}: {error}") from None
            values.append(found.value)
        return self.new_rows(seed=lot.seeds, value=six_decimals(np.array(values)))

    def format(self, row: np.void) -> dict[str, str]:
        return {"value": f"{row['value']:.6f}"}

    @classmethod
    def parse(cls, variant: Variant, shuffle: str, cells: Cells) -> Parsed:
        measure = cls(variant, shuffle, find_goal(cells.word("goal")))
        return measure, (cells.number("value", *measure.limits),)

    def preference(self, rows: Rows) -> Integers:
        # Any fixed rule will do, so long as the order of the files cannot affect which row is kept.
        return _millionths(rows)

    def contradict(self, kept: Rows, others: Rows) -> Mask:
        return abs(_millionths(kept) - _millionths(others)) > _TOLERANCE

    def new_tally(self, decks: StoredDecks | None = None) -> "ValueTally":
        return ValueTally(self, decks)


class ValueTally(Tally):
    """The mean of the deals' values."""

    measure: Hidden

    def __init__(self, measure: Hidden, decks: StoredDecks | None = None) -> None:
        super().__init__(measure, decks)
        self._mean = Mean()  # in whole millionths, so that the order of adding cannot change it

    def _count(self, rows: Rows, is_repeat: Mask) -> None:
        self._mean.add(_millionths(rows).astype(object))  # the squares outgrow 64 bits

    @property
    def mean(self) -> float:
        return self._mean.value / MILLION

    @property
    def interval(self) -> Interval:
        """The mean's 95% interval."""
        low, high = self._mean.interval(*(limit * MILLION for limit in self.measure.limits))
        return low / MILLION, high / MILLION

    def _figures(self) -> dict[str, Any]:
        mean, interval = round(self.mean, 8), rounded(self.interval)
        return {"goal": self.measure.goal, "mean": mean, "interval": interval}


def _millionths(rows: Rows) -> Integers:
    return np.asarray(np.rint(rows["value"] * MILLION), np.int64)
