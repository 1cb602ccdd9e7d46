"""Solves one position: beam searches find good lines, and the depth-first search proves them best.

Nothing carries over from one position to the next but spare memory, and the searches take turns
that are counted in nodes. So a result depends on the position, the goal and the budget alone.

Most hard deals are hard in their last few cards, so some searches play the *reversed* game, from a
win's last move to its first. `Variant.is_reversible` says in which games they may. The columns are
then upside down, and only the verdict carries over: a line that does not win means nothing.

- With no stock, a win is one run. Reversed, it follows the ordinary rules, except that it may start
  with any card, and must end with one that the first waste card accepts.
- With a stock, that is in reverse order too, and ends with the first waste card. A run may start
  with any card, but must end with one that a stock card accepts. Drawing to that stock card then
  frees the next run to start anywhere.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from golfsolve.game.position import Position
from golfsolve.game.ranks import ANY_WASTE, NO_CARD, Ranks, fits_of, ranks_of, suitless
from golfsolve.game.rules import Goal
from golfsolve.game.solution import NO_LOWER_BOUND, Solution, solved, with_draws
from golfsolve.game.variants import Variant
from golfsolve.jit import new_record
from golfsolve.progress import Heartbeat, no_progress
from golfsolve.search import beam, depth_first, memo
from golfsolve.search.depth_first import BEST, CROWDED, EXHAUSTED, PAUSED, STACK
from golfsolve.search.encoding import cells_played
from golfsolve.search.pruning import PLAYS, sound_rules
from golfsolve.search.tables import new_tables, set_deal

SLICE = 1 << 20  # nodes between heartbeats, which let Ctrl-C through: a fraction of a second
FIRST_WIDTH = 16
# With `memo.LARGEST_SIZE`, this caps a thread's memory at 0.8 GB: the memo, and beside it either
# the half-size memo that it grows from or a beam of 260 MB.
WIDEST_BEAM = 1 << 17
# These take about as long as the largest sweep, which is then the better bet.
NODES_BEFORE_SWEEP = 30_000_000
_UNLIMITED = 1 << 62
_WIDTHS_FROM_BOTH_ENDS = 32, 128  # beams, which find most wins sooner than a depth-first search
_FIRST_TURN = 1000  # nodes that a position with no stock, and its reverse, get in first turns
# A smaller budget is seldom enough for a proof, so it goes to the beams, which find longer lines.
_LEAST_BUDGET_FOR_BOTH_ENDS = 20_000


class Runner:
    """The searches of one position in one direction, and the memory that they work in.

    `score` is that of the best line found, `lower_bound` is a score that no line can beat, and
    `nodes` counts the work since the position was set.
    """

    def __init__(
        self,
        variant: Variant,
        rules: frozenset[str],
        heartbeat: Heartbeat,
        hosts_follow: bool = False,
    ) -> None:
        self._heartbeat, self._pile_height = heartbeat, variant.layout.height
        self._tables = new_tables(variant, hosts_follow)
        self._deal = self._tables["deal"]
        self._plays, self._stack, self._best = map(new_record, (PLAYS, STACK, BEST))
        for rule in rules:
            self._plays["prunes"][rule] = True
        self._memo = memo.new_memo(fewer_draws_dominate="more_draws" in rules)
        self._last_target = self.lower_bound = self.score = self.nodes = 0

    def set_deal(self, ranks: Ranks, last_ranks: int = -1) -> None:
        """Start on a new position. `last_ranks` has a bit for each rank that a win may end on."""
        set_deal(self._tables, ranks.tableau.ravel(), ranks.waste, ranks.stock, last_ranks)
        self._cards, self._stock_size = int(self._deal["cards"]), len(ranks.stock)
        self.lower_bound = -self._stock_size
        self.score, self.nodes = self._cards or -self._stock_size, 0  # of the empty line
        self._best["score"], self._best["nodes"] = self.score, self.nodes
        self._best["line"][self._cards] = self._deal["start"]

    def best_line(self) -> list[int]:
        """Return the piles that the best line plays from, counted from 1."""
        states = self._best["line"][max(self.score, 0) : self._cards + 1][::-1]
        cells = cells_played(self._tables["digits"], states)
        return list((cells // self._pile_height + 1).tolist())

    def run_beam(self, width: int, target: int, most_nodes: int) -> None:
        """Run one beam search to its end, or until it has used this many nodes."""
        own, node_limit = beam.new_beam(self._tables, width), self.nodes + most_nodes
        while True:
            slice_ends = self._begin_slice(target, node_limit)
            outcome = beam.extend(self._tables, self._plays, own, self._best, target, slice_ends)
            self._end_slice(target, outcome)
            if outcome != PAUSED or slice_ends == node_limit:
                return

    def start_depth_first(self, target: int) -> None:
        """Start a search for a line with this score or less."""
        self._memo, self._last_target = memo.emptied(self._memo), target
        stack = self._stack
        stack["size"], stack["states"][0] = 1, self._deal["start"]
        stack["cards_left"][0] = self._cards

    def continue_depth_first(self, target: int, most_nodes: int) -> None:
        """Resume the depth-first search for up to one slice, and grow the memo if need be."""
        assert target <= self._last_target, "the memo holds only for a target that never rises"
        self._last_target = target
        parts = self._tables, self._plays, self._stack, self._memo, self._best
        slice_ends = self._begin_slice(target, self.nodes + most_nodes)
        outcome = depth_first.search(*parts, target, slice_ends, memo.evictions_allowed(self._memo))
        self._end_slice(target, outcome)
        if outcome == CROWDED:
            self._memo = memo.doubled(self._memo)

    def _begin_slice(self, target: int, node_limit: int) -> int:
        """Call the heartbeat, and return the node count at which the next slice ends."""
        assert target >= -self._stock_size
        self._heartbeat()
        return min(node_limit, self.nodes + SLICE)

    def _end_slice(self, target: int, outcome: int) -> None:
        """Take note of what a kernel has found and proven."""
        self.score, self.nodes = int(self._best["score"]), int(self._best["nodes"])
        if outcome == EXHAUSTED:
            self.lower_bound = max(self.lower_bound, min(self.score, target + 1))


def _widest_beam(variant: Variant) -> int:
    """Choose the width of the last beam. With one deck, wide beams only delay the proof."""
    if variant.decks > 1:
        return WIDEST_BEAM
    return FIRST_WIDTH if variant.stock_size else 16 * FIRST_WIDTH


class Searcher:
    """Solves positions of one game, one at a time. It is not to be shared between threads.

    With `may_sweep` and the game's default budget, a position that is still open after a while goes
    to the sweep, if that can take the game. Its best score is then proven, whatever the goal.
    """

    def __init__(
        self,
        variant: Variant,
        heartbeat: Heartbeat = no_progress,
        rules: frozenset[str] | None = None,
        may_sweep: bool = True,
    ) -> None:
        self._variant, self._heartbeat, self._may_sweep = variant, heartbeat, may_sweep
        self._rules = sound_rules(variant) if rules is None else rules
        assert self._rules <= sound_rules(variant)
        self._forward = Runner(variant, self._rules, heartbeat)
        self._other_line: list[int] = []  # one that a reversed search or the sweep found

    @cached_property
    def _reversed(self) -> Runner:
        if self._variant.stock_size:
            return Runner(self._variant, self._rules - {"walk"}, self._heartbeat, hosts_follow=True)
        return Runner(self._variant, self._rules, self._heartbeat)

    def prepare(self) -> None:
        """Load every kernel now, compiling it if need be, so that no later search waits for one."""
        layout = self._variant.layout
        no_cards = np.full((layout.piles, layout.height), NO_CARD, np.uint8)
        runner = Runner(self._variant, self._rules, no_progress)
        runner.set_deal(Ranks(no_cards, NO_CARD, np.empty(0, np.uint8)))
        runner.run_beam(1, 0, 1)
        runner.start_depth_first(0)
        runner.continue_depth_first(0, 1)
        memo.doubled(memo.emptied(memo.new_memo(True)))

    def solve(
        self, position: Position, goal: Goal, budget: int | None, lower_bound: int = NO_LOWER_BOUND
    ) -> Solution:
        """Run `search`, and return its best line, checked by replaying it on the position."""
        score, lower_bound = self.search(ranks_of(position), goal, budget, lower_bound)
        is_other = self._other_score < self._forward.score
        line = self._other_line if is_other else self._forward.best_line()
        moves, end = with_draws(position, line)
        assert end.score == score
        return solved(position.cards_left, score, lower_bound, moves)

    def search(
        self, ranks: Ranks, goal: Goal, budget: int | None, lower_bound: int = NO_LOWER_BOUND
    ) -> tuple[int, int]:
        """Return the best score found, and a proven lower bound, no less than the one given."""
        sweeps = self._sweeps_with(budget)
        self._ranks, self._budget = ranks, NODES_BEFORE_SWEEP if sweeps else budget or _UNLIMITED
        self._reversed_nodes, self._other_score = 0, _UNLIMITED
        self._forward.set_deal(ranks)
        self._forward.lower_bound = max(self._forward.lower_bound, lower_bound)
        # Find a first line, so that even a deal that is proven lost at once has one to show.
        cards = max(self._forward.score, 1)
        self._forward.run_beam(min(FIRST_WIDTH, self._budget // cards or 1), cards, self._budget)
        if self._budget >= _LEAST_BUDGET_FOR_BOTH_ENDS:
            self._decide_from_both_ends()
        # With a budget, settle won or lost first: it may run out before the best score is proven.
        if goal == "win" or budget:
            self._pursue(lambda: 0)
        if goal == "score":
            self._pursue(lambda: self._score - 1)
        target = 0 if goal == "win" else self._score - 1
        if sweeps and self._forward.lower_bound <= target < self._score:
            self._sweep()
        assert self._forward.lower_bound <= self._score
        assert self.nodes <= self._budget
        return self._score, self._forward.lower_bound

    @property
    def _score(self) -> int:
        return min(self._forward.score, self._other_score)

    @property
    def nodes(self) -> int:
        """The nodes that the last search visited, in both directions."""
        return self._forward.nodes + self._reversed_nodes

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
                if target() == 0 and self._is_open(0) and self._is_reversible:
                    self._run_reversed_beam(width)
                if width < widest:
                    turn_ends = min(self.nodes + (self.nodes - began) // 4, self._budget)
            while self._is_open(target()) and self.nodes < turn_ends:
                self._forward.continue_depth_first(target(), turn_ends - self.nodes)

    @property
    def _is_reversible(self) -> bool:
        # Even a game with no stock has a card there, if its first waste card is yet to be turned.
        return self._variant.is_reversible and len(self._ranks.stock) <= self._variant.stock_size

    def _set_reversed(self) -> Runner:
        """Set up the reverse of the position, and return its runner."""
        tableau, waste, stock = self._ranks
        heights = (tableau != NO_CARD).sum(axis=1, keepdims=True)
        # Negative indices wrap round to the empty cells, so those stay at the top of each column.
        tableau = np.take_along_axis(tableau, heights - 1 - np.arange(tableau.shape[1]), axis=1)
        if self._variant.stock_size:
            stock = np.append(stock[::-1], np.uint8(waste))
            self._reversed.set_deal(Ranks(tableau, ANY_WASTE, stock))
        else:
            first_plays = int(fits_of(self._variant).accepts[waste])
            self._reversed.set_deal(Ranks(tableau, ANY_WASTE, stock), last_ranks=first_plays)
        return self._reversed

    def _run_reversed_beam(self, width: int) -> None:
        """Run a beam on the reversed game, and adopt any verdict."""
        reverse = self._set_reversed()
        reverse.run_beam(width, 0, self._budget - self.nodes)
        self._reversed_nodes += reverse.nodes
        self._take_verdict(reverse)

    def _decide_from_both_ends(self) -> None:
        """In a game with no stock, search forward and reversed in turns until either ends.

        One of the two searches is often a hundred times smaller, and nothing cheap tells which.
        """
        game = self._variant
        # Several decks need the wide beams of `_pursue`.
        if game.stock_size or game.decks > 1 or not self._is_reversible or not self._is_open(0):
            return
        forward, reverse = self._forward, self._set_reversed()
        for runner in forward, reverse:
            runner.start_depth_first(0)
        beams = [
            (runner, width) for width in _WIDTHS_FROM_BOTH_ENDS for runner in (reverse, forward)
        ]
        while self._is_open(0):
            if beams:
                runner, width = beams.pop(0)
                runner.run_beam(width, 0, self._budget - self.nodes)
            else:
                behind = min(forward, reverse, key=lambda runner: runner.nodes)
                turn = min(_FIRST_TURN + behind.nodes // 8, self._budget - self.nodes)
                behind.continue_depth_first(0, turn)
            self._reversed_nodes = reverse.nodes
            self._take_verdict(reverse)

    def _take_verdict(self, reverse: Runner) -> None:
        """Adopt the loss that a search of the reversed game proved, or the win that it found."""
        if reverse.lower_bound > 0:
            self._forward.lower_bound = max(self._forward.lower_bound, 1)
        elif reverse.score <= 0:
            self._other_line = reverse.best_line()[::-1]
            self._other_score = self._score_of(self._other_line) if len(self._ranks.stock) else 0

    def _score_of(self, line: list[int]) -> int:
        """Return the score of playing from these piles, which depends on the draws they need."""
        return with_draws(suitless(self._ranks, self._variant), line)[1].score

    def _sweeps_with(self, budget: int | None) -> bool:
        """Say whether a search with this budget hands a hard position to the sweep."""
        if not (self._may_sweep and budget and budget == self._variant.default_budget):
            return False
        from golfsolve.sweep import finds_lines  # deferred: small games have no use for it

        return finds_lines(self._variant)

    def _sweep(self) -> None:
        """Take the sweep's line, whose score is the best there is."""
        from golfsolve.sweep import best_line

        self._other_line = best_line(self._ranks, self._variant, self._heartbeat)
        self._other_score = self._forward.lower_bound = self._score_of(self._other_line)
