"""Solves one position: beam searches find good lines, and the depth-first search proves them best.

Nothing carries over from one position to the next but spare memory, and the searches take turns
that are counted in nodes. So a result depends on the position, the goal and the budget alone.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from golfsolve.game.position import Position
from golfsolve.game.ranks import NO_CARD, Ranks, ranks_of, suitless
from golfsolve.game.rules import Goal
from golfsolve.game.solution import NO_LOWER_BOUND, Solution, solved, with_draws
from golfsolve.game.variants import Variant
from golfsolve.progress import Heartbeat, no_progress
from golfsolve.search.backward import is_symmetric, reverse_deal, upside_down
from golfsolve.search.runner import Runner
from golfsolve.search.soundness import Prunings, sound_prunings

FIRST_WIDTH = 16
# With `runner.MOST_BUCKETS`, this caps a thread's memory at 0.8 GB: the transposition table, and
# beside it either the half-size table that it grows from or a beam of 260 MB.
WIDEST_BEAM = 1 << 17
_UNLIMITED = 1 << 62
_FIRST_TURN = 1000  # nodes that a symmetric position, and its reverse, get in their first turns
# A smaller budget is seldom enough for a proof, so it goes to the beams, which find longer lines.
_LEAST_BUDGET_FOR_BOTH_ENDS = 20_000


def _widest_beam(variant: Variant) -> int:
    """Choose the width of the last beam. With one deck, wide beams only delay the proof."""
    if variant.decks > 1:
        return WIDEST_BEAM
    return FIRST_WIDTH if variant.stock_size else 16 * FIRST_WIDTH


class Searcher:
    """Solves positions of one game, one at a time. It is not to be shared between threads."""

    def __init__(
        self, variant: Variant, heartbeat: Heartbeat = no_progress, prunings: Prunings | None = None
    ) -> None:
        self._variant, self._heartbeat = variant, heartbeat
        self._prunings = sound_prunings(variant) if prunings is None else prunings
        assert self._prunings <= sound_prunings(variant)
        self._forward = Runner(variant, self._prunings, heartbeat)
        self._backward_line: list[int] = []  # a win that was found from its end

    @cached_property
    def _backward(self) -> Runner:
        return Runner(self._variant, self._prunings, self._heartbeat, backward=True)

    @cached_property
    def _upside_down(self) -> Runner:
        return Runner(self._variant, self._prunings, self._heartbeat)

    def prepare(self) -> None:
        """Load every kernel now, compiling it if need be, so that no later search waits for one."""
        layout = self._variant.layout
        no_cards = np.full((layout.piles, layout.height), NO_CARD, np.uint8)
        runner = Runner(self._variant, self._prunings, no_progress)
        runner.set_deal(Ranks(no_cards, NO_CARD, np.empty(0, np.uint8)))
        runner.run_beam(1, 0, 1)
        runner.start_depth_first(0)
        runner.continue_depth_first(0, 1)
        runner.grow_table()

    def solve(
        self,
        position: Position,
        goal: Goal,
        budget: int | None,
        lower_bound: int = NO_LOWER_BOUND,
        *,
        same_cards: bool = False,
    ) -> Solution:
        """Run `search`, and return its best line, checked by replaying it on the position."""
        ranks = ranks_of(position)
        score, lower_bound = self.search(ranks, goal, budget, lower_bound, same_cards=same_cards)
        by_backward = self._backward_score < self._forward.score
        line = self._backward_line if by_backward else self._forward.best_line()
        moves, end = with_draws(position, line)
        assert end.score == score
        return solved(position.cards_left, score, lower_bound, moves)

    def search(
        self,
        ranks: Ranks,
        goal: Goal,
        budget: int | None,
        lower_bound: int = NO_LOWER_BOUND,
        *,
        same_cards: bool = False,
    ) -> tuple[int, int]:
        """Return the best score found, and a proven lower bound, which is at least the one given.

        `same_cards` says that this position and the one searched last have the same stock, and come
        from the same dealt tableau. What the transposition table has refuted then still holds.
        """
        self._ranks, self._budget = ranks, budget or _UNLIMITED
        self._backward_nodes, self._backward_score = 0, _UNLIMITED
        if not same_cards:
            self._forward.forget()
        self._forward.set_deal(ranks)
        self._forward.lower_bound = max(self._forward.lower_bound, lower_bound)
        # Find a first line, so that even a deal that is proven lost at once has one to show.
        cards = max(self._forward.score, 1)
        self._forward.run_beam(min(FIRST_WIDTH, self._budget // cards or 1), cards, self._budget)
        if is_symmetric(ranks, self._variant) and self._budget >= _LEAST_BUDGET_FOR_BOTH_ENDS:
            self._decide_from_both_ends()
        # With a budget, settle won or lost first: it may run out before the best score is proven.
        if goal == "win" or budget:
            self._pursue(lambda: 0)
        if goal == "score":
            self._pursue(lambda: self._score - 1)
        assert self._forward.lower_bound <= self._score
        assert self.nodes <= self._budget
        return self._score, self._forward.lower_bound

    @property
    def _score(self) -> int:
        return min(self._forward.score, self._backward_score)

    @property
    def nodes(self) -> int:
        """The nodes that the last search visited, in both directions."""
        return self._forward.nodes + self._backward_nodes

    def _is_open(self, target: int) -> bool:
        """Say whether the target is neither reached nor refuted, with some budget left."""
        return self._forward.lower_bound <= target < self._score and self.nodes < self._budget

    def _pursue(self, target: Callable[[], int]) -> None:
        """Search until a line reaches the target, none can, or the budget is spent.

        `target` is a function because the target may fall as better lines are found. Beams, each
        four times as wide as the last, take turns with the depth-first search. That search gets a
        quarter as many nodes as the beams, and all the rest once the widest beam has run.
        """
        if not self._is_open(target()):
            return
        self._forward.start_depth_first(target())
        width, widest = FIRST_WIDTH, _widest_beam(self._variant)
        while self._is_open(target()):
            turn_ends, began = self._budget, self.nodes
            if width < widest:
                width = min(4 * width, widest)
                self._forward.run_beam(width, target(), self._budget - self.nodes)
                if target() == 0 and self._is_open(0) and self._variant.is_reversible:
                    self._run_backward(width)
                if width < widest:
                    turn_ends = min(self.nodes + (self.nodes - began) // 4, self._budget)
            while self._is_open(target()) and self.nodes < turn_ends:
                self._forward.continue_depth_first(target(), turn_ends - self.nodes)

    def _run_backward(self, width: int) -> None:
        """Run a beam on the reversed game, since most hard deals are hard in their last moves."""
        self._backward.set_deal(reverse_deal(self._ranks))
        self._backward.run_beam(width, 0, self._budget - self.nodes)
        self._backward_nodes += self._backward.nodes
        self._take_verdict(self._backward)

    def _decide_from_both_ends(self) -> None:
        """Search a symmetric position and its reverse in turns, until either gives the verdict.

        One of the two searches is usually far smaller, and nothing cheap tells which.
        """
        if not self._is_open(0) or self._variant.decks > 1:  # many decks need the wide beams
            return
        reverse = self._upside_down
        reverse.forget()
        reverse.set_deal(upside_down(self._ranks))
        reverse.run_beam(FIRST_WIDTH, 0, self._budget - self.nodes)
        for runner in self._forward, reverse:
            runner.start_depth_first(0)
        while True:
            self._backward_nodes = reverse.nodes
            self._take_verdict(reverse)
            if not self._is_open(0):
                return
            behind = min(self._forward, reverse, key=lambda runner: runner.nodes)
            turn = min(_FIRST_TURN + behind.nodes // 8, self._budget - self.nodes)
            behind.continue_depth_first(0, turn)

    def _take_verdict(self, reverse: Runner) -> None:
        """Adopt the loss that a search of the reversed game proved, or the win that it found."""
        if reverse.lower_bound > 0:
            self._forward.lower_bound = max(self._forward.lower_bound, 1)
        elif reverse.score <= 0:
            self._backward_line = reverse.best_line()[::-1]
            self._backward_score = 0
            if len(self._ranks.stock):  # the score depends on the draws that the line needs
                start = suitless(self._ranks, self._variant)
                self._backward_score = with_draws(start, self._backward_line)[1].score
