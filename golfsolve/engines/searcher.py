"""The search for one deal: beams to find lines, and the depth-first search to prove them.

Kernels run in slices of nodes, so Ctrl-C is heard. Nothing carries over from one deal to the next
but spare memory: a result depends on the deal, the goal and the budget alone.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from golfsolve.engines.deals import Ranks
from golfsolve.engines.game_tables import new_board
from golfsolve.kernels.beam import KEPT, OFFER, SLOTS_PER_STATE, beam
from golfsolve.kernels.board import set_deal
from golfsolve.kernels.depth_first import EMPTY, SLOTS, double_memo, search
from golfsolve.kernels.encoding import (
    CROWDED,
    EXHAUSTED,
    PAUSED,
    TABLEAU_SHIFT,
    aligned,
)
from golfsolve.variants import Goal, Variant

# These two cap a thread's memory at 0.8 GB: a memo of 512 MB, and beside it either the half-size
# memo that it grows from or a beam of 260 MB.
MOST_BUCKETS = 1 << 23
WIDEST_BEAM = 1 << 17

FIRST_BUCKETS = 1 << 10
FIRST_WIDTH = 8
SLICE = 1 << 20  # nodes, about a tenth of a second
_NO_BUDGET = 1 << 62


class Outcome(NamedTuple):
    score: int  # of the best line found
    floor: int  # no line scores less: proven
    nodes: int


class Searcher:
    """Solves positions of one variant, one at a time. Not to be shared between threads.

    `heartbeat` is called between slices, and may raise to stop the search.
    """

    def __init__(self, variant: Variant, heartbeat: Callable[[], None] = lambda: None) -> None:
        self._variant = variant
        self._heartbeat = heartbeat
        self._boards = new_board(variant)
        self._board = self._boards[0]
        self._memo = aligned((FIRST_BUCKETS, SLOTS), np.int64)
        self._floor = self._budget = 0

    def solve(self, ranks: Ranks, goal: Goal, budget: int | None) -> Outcome:
        set_deal(self._boards, *ranks)
        self._budget = min(budget or _NO_BUDGET, _NO_BUDGET)
        self._floor = -len(ranks.stock)
        # A first line, so that even a deal proven lost at a glance has one to show.
        cards = int(self._board["cards"])
        self._board["target"] = cards
        self._run_beam(min(FIRST_WIDTH, self._budget // (cards + 1) or 1))
        # Proving the best score settles the verdict too, but a budget may not last that long.
        if goal == "win" or budget:
            self._pursue(lambda: 0)
        if goal == "score":
            self._pursue(lambda: self._score - 1)
        return Outcome(self._score, self._floor, self._nodes)

    def best_line(self) -> list[int]:
        """The columns, from 1, that the best line of the latest deal plays from."""
        states = self._board["best_line"][max(self._score, 0) : self._board["cards"] + 1]
        bits = int(self._board["height_bits"])
        steps = np.diff(states >> TABLEAU_SHIFT)[::-1].tolist()
        return [(step.bit_length() - 1) // bits + 1 for step in steps]

    @property
    def _score(self) -> int:
        return int(self._board["best_score"])

    @property
    def _nodes(self) -> int:
        return int(self._board["nodes"])

    def _pursue(self, target: Callable[[], int]) -> None:
        """Search until a line reaches the target, none can, or the budget is spent.

        The target may fall as lines improve, but never rise, or the memo would be wrong.
        """

        def still_open() -> bool:
            self._board["target"] = target()
            return self._floor <= target() < self._score and self._nodes < self._budget

        if not still_open():
            return
        self._start_depth_first()
        width, turn_ends = FIRST_WIDTH, self._nodes
        while still_open():
            # In one-deck games the depth-first search is soon done, and beams only delay it.
            beams_remain = self._variant.decks > 1 and width < WIDEST_BEAM
            if beams_remain and self._nodes >= turn_ends:
                width, before = width * 4, self._nodes
                self._run_beam(width)
                turn_ends = self._nodes + (self._nodes - before) // 2
            else:
                self._run_depth_first(turn_ends if beams_remain else self._budget)

    def _slice_ends(self, limit: int) -> int:
        self._heartbeat()
        return min(limit, self._budget, self._nodes + SLICE)

    def _record_proof(self) -> None:
        """No line that reaches the target beats the best one."""
        self._floor = max(self._floor, min(self._score, int(self._board["target"]) + 1))

    def _run_beam(self, width: int) -> None:
        board = self._board
        layers = np.empty((board["cards"] + 1, width), KEPT)
        offers = np.empty(width * self._variant.columns, OFFER)
        table = np.empty(width * SLOTS_PER_STATE, np.int32)
        layers[-1, 0] = board["start"], 0
        board["beam_cards"], board["beam_size"], board["beam_dropped"] = board["cards"], 1, False
        while True:
            limit = self._slice_ends(self._budget)
            outcome = beam(self._boards, layers, offers, table, limit)
            if outcome == EXHAUSTED:
                self._record_proof()
            if outcome != PAUSED or limit == self._budget:
                return

    def _start_depth_first(self) -> None:
        board = self._board
        self._memo[:FIRST_BUCKETS] = EMPTY
        board["buckets"], board["forgotten"], board["pending"] = FIRST_BUCKETS, 0, 1
        board["stack"][0], board["stack_cards"][0] = board["start"], board["cards"]

    def _run_depth_first(self, node_limit: int) -> None:
        buckets = int(self._board["buckets"])
        limit = self._slice_ends(node_limit)
        outcome = search(self._boards, self._memo, limit, buckets < MOST_BUCKETS)
        if outcome == EXHAUSTED:
            self._record_proof()
        elif outcome == CROWDED:
            if len(self._memo) == buckets:
                larger = aligned((2 * buckets, SLOTS), np.int64)
                larger[:buckets] = self._memo
                self._memo = larger
            double_memo(self._memo, buckets)
            self._board["buckets"], self._board["forgotten"] = 2 * buckets, 0
