"""The plan for one deal: beams to find lines, and the depth-first search to prove them best.

Nothing carries over from one deal to the next but spare memory, and turns are counted in nodes,
so a result depends on the deal, the goal and the budget alone.
"""

from collections.abc import Callable
from typing import NamedTuple

from golfsolve.engines.backward import forward_score, reverse_deal
from golfsolve.engines.deals import Ranks
from golfsolve.engines.search import Search
from golfsolve.variants import Goal, Variant

FIRST_WIDTH = 16
# With `search.MOST_BUCKETS`, this caps a thread's memory at 0.8 GB: the memo, and beside it either
# the half-size memo that it grows from or a beam of 260 MB.
WIDEST_BEAM = 1 << 17
_OUT_OF_REACH = 1 << 62


class Outcome(NamedTuple):
    score: int  # of the best line found
    floor: int  # no line scores less: proven
    nodes: int


def _widest_beam(variant: Variant) -> int:
    """With one deck the depth-first search is soon done, and wide beams only delay it.

    This also keeps rule A and TriPeaks, which do not read the same backward, to their first beam.
    """
    if variant.decks > 1:
        return WIDEST_BEAM
    return FIRST_WIDTH if variant.stock_size else 16 * FIRST_WIDTH


class Searcher:
    """Solves positions of one variant, one at a time. Not to be shared between threads.

    `heartbeat` is called a few times a second, and may raise to stop the search.
    """

    def __init__(self, variant: Variant, heartbeat: Callable[[], None] = lambda: None) -> None:
        self._variant = variant
        self._forward = Search(variant, heartbeat)
        self._backward = Search(variant, heartbeat, backward=True)
        self._backward_line: list[int] = []  # a win that the backward beam found

    def solve(
        self, ranks: Ranks, goal: Goal, budget: int | None, floor: int | None = None
    ) -> Outcome:
        """`floor`, if given, is a score that we already know no line beats."""
        self._ranks, self._budget = ranks, budget or _OUT_OF_REACH
        self._backward_nodes, self._backward_score = 0, _OUT_OF_REACH
        self._forward.set_deal(ranks)
        if floor is not None:
            self._forward.floor = max(self._forward.floor, floor)
        # A first line, so that even a deal proven lost at a glance has one to show.
        cards = max(self._forward.score, 1)
        self._forward.run_beam(min(FIRST_WIDTH, self._budget // cards or 1), cards, self._budget)
        # Proving the best score settles the verdict too, but a budget may not last that long.
        if goal == "win" or budget:
            self._pursue(lambda: 0)
        if goal == "score":
            self._pursue(lambda: self._score - 1)
        return Outcome(self._score, self._forward.floor, self._nodes)

    def best_line(self) -> list[int]:
        """The columns, from 1, that the best line of the latest deal plays from."""
        if self._backward_score < self._forward.score:
            return self._backward_line
        return self._forward.best_line()

    @property
    def _score(self) -> int:
        return min(self._forward.score, self._backward_score)

    @property
    def _nodes(self) -> int:
        return self._forward.nodes + self._backward_nodes

    def _pursue(self, target: Callable[[], int]) -> None:
        """Search until a line reaches the target, none can, or the budget is spent."""

        def still_open() -> bool:
            return self._forward.floor <= target() < self._score and self._nodes < self._budget

        if not still_open():
            return
        self._forward.start_depth_first()
        width, widest = FIRST_WIDTH, _widest_beam(self._variant)
        while still_open():
            turn_ends, began = self._budget, self._nodes
            if width < widest:
                width = min(4 * width, widest)
                self._forward.run_beam(width, target(), self._budget - self._nodes)
                if still_open() and target() == 0:
                    self._run_backward(width)
                if width < widest:
                    turn_ends = min(self._nodes + (self._nodes - began) // 4, self._budget)
            while still_open() and self._nodes < turn_ends:
                self._forward.continue_depth_first(target(), turn_ends - self._nodes)

    def _run_backward(self, width: int) -> None:
        """Most hard deals are hard at their end, which a backward beam meets first."""
        backward = self._backward
        backward.set_deal(reverse_deal(self._ranks))
        backward.run_beam(width, 0, self._budget - self._nodes)
        self._backward_nodes += backward.nodes
        if backward.floor > 0:
            self._forward.floor = 1
        elif backward.score <= 0:
            self._backward_line = backward.best_line()[::-1]
            self._backward_score = forward_score(self._ranks, self._backward_line, self._variant)
