"""A course: consecutive deals, or *holes*, played by the solver or by a simulated player."""

from functools import cache
from typing import NamedTuple

from golfsolve.analysis.simulate import simulate
from golfsolve.analysis.solve import solve
from golfsolve.game.position import Position
from golfsolve.game.rules import PAR, Goal
from golfsolve.game.solution import Solution, solved
from golfsolve.game.variants import Variant


class Scorecard(NamedTuple):
    """The result of each hole under one variant."""

    variant: Variant
    holes: list[Solution]  # a simulated player's scores are final, so they are marked optimal

    @property
    def par(self) -> int:
        return PAR * len(self.holes)

    @property
    def total(self) -> Solution:
        """The sum of the holes: won at 0 or less, and lost if its lower bound is above 0."""
        lower_bound = sum(max(hole.lower_bound, -self.variant.stock_size) for hole in self.holes)
        return solved(0, sum(hole.score for hole in self.holes), lower_bound)


def play_hole(deal: Position, player: str | None, goal: str | None, budget: int | None) -> Solution:
    """Play a hole by the named player, or else by the solver, which always plays for score."""
    if not player:
        return solve(deal, "score", budget)
    score = simulate(deal, player, goal).score
    return solved(deal.cards_left, score, score)


@cache
def expert_and_best(deal: Position, goal: Goal) -> tuple[int, Solution]:
    """Return the expert's score on one hole and the solver's result, as a course finds them."""
    return simulate(deal, "expert", goal).score, solve(deal, "score")
