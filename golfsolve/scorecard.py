"""A course: consecutive deals, each played for its best score."""

from collections.abc import Sequence
from typing import NamedTuple

from golfsolve.position import Position
from golfsolve.solver import Finding, examine
from golfsolve.variants import PAR, Variant


class Scorecard(NamedTuple):
    variant: Variant
    holes: list[Finding]

    @property
    def par(self) -> int:
        return PAR * len(self.holes)

    @property
    def total(self) -> Finding:
        """A round, like a deal, is won at zero or less, and lost once its floor is above that."""
        return Finding(sum(h.score for h in self.holes), sum(h.floor for h in self.holes))


def play_course(
    seeds: range, variants: Sequence[Variant], shuffle: str, budget: int | None
) -> list[Scorecard]:
    # Every deal comes first, so that a bad seed is refused before any work.
    deals = {each: [Position.from_seed(seed, each, shuffle) for seed in seeds] for each in variants}
    return [
        Scorecard(variant, [examine(position, "score", budget) for position in positions])
        for variant, positions in deals.items()
    ]
