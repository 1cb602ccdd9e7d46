"""A course: consecutive deals, or *holes*, played by the solver or by a simulated player."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from golfsolve.analysis.simulate import simulate
from golfsolve.analysis.solve import solve
from golfsolve.game.position import Position
from golfsolve.game.rules import PAR, Goal
from golfsolve.game.solution import Solution, solved
from golfsolve.game.variants import Variant
from golfsolve.notation.seeds import numbered_deal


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


@cache
def expert_and_best(variant: Variant, shuffle: str, seed: int, goal: Goal) -> tuple[int, Solution]:
    """Return the expert's score on one hole and the solver's result, as a course finds them."""
    seeds = range(seed, seed + 1)
    [expert] = play_course(seeds, [variant], shuffle, None, "expert", goal)
    [best] = play_course(seeds, [variant], shuffle, None, None, None)
    return expert.total.score, best.holes[0]


def play_course(
    seeds: range,
    variants: Sequence[Variant],
    shuffle: str,
    budget: int | None,
    player: str | None,
    goal: str | None,
) -> list[Scorecard]:
    """Play the seeds under each variant, by the solver or else by the named player."""
    # Dealing them all first means that a bad seed is refused before any work is done.
    deals = {each: [numbered_deal(seed, each, shuffle) for seed in seeds] for each in variants}

    def play(position: Position) -> Solution:
        if not player:
            return solve(position, "score", budget)
        score = simulate(position, player, goal).score
        return solved(position.cards_left, score, score)

    return [Scorecard(variant, list(map(play, own))) for variant, own in deals.items()]
