"""A position becomes a solution."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from golfsolve.errors import InputError, whole_number
from golfsolve.position import Move, Position, cards_removed, require_position
from golfsolve.variants import Goal, Variant, find_goal

Status: TypeAlias = Literal["won", "lost", "unknown"]

LARGEST_BUDGET = 2**62


@dataclass(frozen=True)
class Solution:
    """The best line found. `lost` is a proof; so is `optimal`, that no line scores better."""

    status: Status
    removed: int
    score: int
    optimal: bool
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class Finding:
    """What is known of a position: a line with its score, and a floor that no line beats."""

    score: int
    floor: int
    moves: tuple[Move, ...] = ()

    @property
    def status(self) -> Status:
        return "won" if self.score <= 0 else "lost" if self.floor > 0 else "unknown"

    @property
    def optimal(self) -> bool:
        return self.score == self.floor

    @property
    def removed(self) -> int:
        return cards_removed(self.moves)


def solve(position: Position, goal: str | None = None, budget: int | None = None) -> Solution:
    """Solve a position whose stock is known.

    `goal` is "score" to prove the best score, or "win" to stop at the verdict. `budget` is the
    most search nodes to spend. Both default to the variant's own.
    """
    found = examine(position, goal, budget)
    return Solution(found.status, found.removed, found.score, found.optimal, found.moves)


def settle_limits(
    variant: Variant, goal: str | None, budget: int | None
) -> tuple[Goal, int | None]:
    """Check the goal and the budget, and fill in the variant's defaults."""
    if budget is not None:
        budget = whole_number(budget, "a budget")
        if not 1 <= budget <= LARGEST_BUDGET:
            raise InputError("a budget is from 1 to 2^62 nodes")
    chosen = variant.default_goal if goal is None else find_goal(goal)
    return chosen, budget or variant.default_budget


def examine(
    position: Position, goal: str | None, budget: int | None, floor: int | None = None
) -> Finding:
    require_position(position)
    if position.stock_hidden:
        raise InputError("the order of this stock is not known: use odds")
    limits = settle_limits(position.variant, goal, budget)

    from golfsolve.engines.deals import ranks_of
    from golfsolve.engines.searcher import Searcher

    searcher = Searcher(position.variant)
    outcome = searcher.solve(ranks_of(position), *limits, floor)
    return Finding(outcome.score, outcome.floor, with_draws(position, searcher.best_line()))


def with_draws(position: Position, columns: Iterable[int]) -> tuple[Move, ...]:
    """Spell out a line of plays, drawing only while the waste refuses the next card."""
    moves = []
    for column in columns:
        card = position.columns[column - 1][-1]
        while not position.accepts(card):
            moves.append(Move("stock", position.stock[0]))
            position = position.after("stock")
        moves.append(Move(column, card))
        position = position.after(column)
    return tuple(moves)
