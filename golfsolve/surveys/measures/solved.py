"""Deals solved with every card known."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from golfsolve.analysis.solve import settle_limits
from golfsolve.dealing.sources import Lot
from golfsolve.errors import InputError, option, quoted
from golfsolve.game.ranks import Deals, deals_of
from golfsolve.game.rules import find_goal
from golfsolve.game.solution import NO_LOWER_BOUND, solved
from golfsolve.game.variants import Variant
from golfsolve.jit.arrays import Integers
from golfsolve.jit.vectors import VECTOR_BYTES
from golfsolve.progress import Heartbeat
from golfsolve.surveys.cells import Cells, read_status, read_truth, read_whole, tidy
from golfsolve.surveys.measures.base import DEAL_COLUMNS, Mask, Measure, Rows, score_limits
from golfsolve.surveys.measures.scores import Scored
from golfsolve.sweep.choice import Engine, batch_engine

_ANY_NUMBER = re.compile(r"([0-9][0-9.,' _]*(e\+?[0-9]+)?)?")  # or an empty cell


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
    WRITTEN_BY = f"a batch without {option('hidden_stock', True)} or {option('player')}"

    @classmethod
    def with_defaults(
        cls,
        variant: Variant,
        shuffle: str,
        goal: str | None = None,
        budget: int | None = None,
        engine: str = "auto",
    ) -> "Solved":
        """Check the goal, the budget and the engine, and fill in the game's defaults."""
        chosen_goal, nodes = settle_limits(variant, goal, budget)
        chosen_engine = batch_engine(variant, chosen_goal, budget, engine)
        nodes = None if chosen_engine == "sweep" else nodes
        return cls(variant, shuffle, chosen_goal, budget=nodes, engine=chosen_engine)

    @property
    def chunk_step(self) -> int:
        # The sweep solves one deal in each byte of a vector, so a part-filled vector wastes time.
        return VECTOR_BYTES if self.engine == "sweep" else 1

    @property
    def largest_chunk(self) -> int:
        if self.engine == "sweep":
            return 2048 if self.variant.layout.numbering < 10**6 else 256
        return 1 if self.goal == "score" and not self.variant.is_small else 64

    def compute(self, lot: Lot, heartbeat: Heartbeat) -> Rows:
        scores, bounds = self.solve(deals_of(lot.decks(self.variant), self.variant), heartbeat)
        return self.rows_from(lot.seeds, scores, bounds)

    def solve(self, deals: Deals, heartbeat: Heartbeat) -> tuple[Integers, Integers]:
        """Return each deal's best score found, and a lower bound that no line beats."""
        if self.engine == "sweep":
            from golfsolve.sweep.runner import best_scores

            scores = best_scores(deals, self.variant, heartbeat)
            return scores, scores
        from golfsolve.search.searcher import Searcher

        searcher = Searcher(self.variant, heartbeat)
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
        bounds = rows["score"].astype(np.int64)
        unproven = ~rows["optimal"]
        bounds[unproven] = np.where(rows["status"][unproven] == "lost", 1, NO_LOWER_BOUND)
        return bounds

    @property
    def settings(self) -> dict[str, str]:
        return super().settings | {"goal": self.goal, "budget": str(self.budget or "")}

    @classmethod
    def parse(cls, variant: Variant, shuffle: str, cells: Cells) -> tuple[Measure, tuple[Any, ...]]:
        # Rows are tallied together whatever their goal and budget, so those cells are only checked
        # for damage. Any number passes as the budget, since a spreadsheet may have rounded it.
        find_goal(tidy(cells.get("goal", "score")))
        if not _ANY_NUMBER.fullmatch(tidy(cells.get("budget", ""))):
            raise InputError(f"the budget {quoted(cells['budget'])} is not a number")
        status, score = read_status(cells), read_whole(cells["score"], "score")
        removed, optimal = read_whole(cells["removed"], "removed"), read_truth(cells, "optimal")
        claimed = status, removed, score, optimal
        lowest, highest = score_limits(variant)
        if lowest <= score <= highest:
            for bound in score, min(score, 1), min(score, 1) - 1:  # optimal, lost, or neither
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


def statuses_of(scores: Integers, bounds: Integers) -> Any:
    """Return `won`, `lost` or `unknown` for each score and its lower bound."""
    return np.where(scores <= 0, "won", np.where(bounds > 0, "lost", "unknown"))
