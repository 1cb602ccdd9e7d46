"""One board, and the two search kernels that can run on it.

Kernels run in slices of nodes, with a heartbeat between, so that Ctrl-C is heard.
"""

from collections.abc import Callable

import numpy as np

from golfsolve.engines.deals import Ranks
from golfsolve.engines.game_tables import new_board
from golfsolve.kernels.beam import KEPT, OFFER, SLOTS_PER_STATE, beam
from golfsolve.kernels.board import set_deal
from golfsolve.kernels.depth_first import EMPTY, SLOTS, double_memo, search
from golfsolve.kernels.encoding import CROWDED, EXHAUSTED, PAUSED, TABLEAU_SHIFT, aligned
from golfsolve.variants import Variant

FIRST_BUCKETS = 1 << 10
MOST_BUCKETS = 1 << 23  # 512 MB
SLICE = 1 << 20  # nodes, a fraction of a second


class Search:
    """`score` is that of the best line found, and `floor` what no line beats: it is proven."""

    def __init__(
        self, variant: Variant, heartbeat: Callable[[], None], backward: bool = False
    ) -> None:
        self._heartbeat = heartbeat
        self._boards = new_board(variant, backward)
        self._board = self._boards[0]
        self._memo = aligned((FIRST_BUCKETS, SLOTS), np.int64)
        self.floor = 0

    def set_deal(self, ranks: Ranks) -> None:
        set_deal(self._boards, *ranks)
        self.floor = -len(ranks.stock)

    @property
    def score(self) -> int:
        return int(self._board["best_score"])

    @property
    def nodes(self) -> int:
        return int(self._board["nodes"])

    def best_line(self) -> list[int]:
        """The columns that it plays from, counted from 1."""
        states = self._board["best_line"][max(self.score, 0) : self._board["cards"] + 1]
        bits = int(self._board["height_bits"])
        steps = np.diff(states >> TABLEAU_SHIFT)[::-1].tolist()
        return [(step.bit_length() - 1) // bits + 1 for step in steps]

    def run_beam(self, width: int, target: int, most_nodes: int) -> None:
        board, node_limit = self._board, self.nodes + most_nodes
        layers = np.empty((board["cards"] + 1, width), KEPT)
        offers = np.empty(width * board["columns"], OFFER)
        table = np.empty(width * SLOTS_PER_STATE, np.int32)
        layers[-1, 0] = board["start"], 0
        board["beam_cards"], board["beam_size"], board["beam_dropped"] = board["cards"], 1, False
        while True:
            slice_ends = self._begin_slice(target, node_limit)
            outcome = beam(self._boards, layers, offers, table, slice_ends)
            if outcome == EXHAUSTED:
                self._record_proof(target)
            if outcome != PAUSED or slice_ends == node_limit:
                return

    def start_depth_first(self) -> None:
        board = self._board
        self._memo[:FIRST_BUCKETS] = EMPTY
        board["buckets"], board["forgotten"], board["pending"] = FIRST_BUCKETS, 0, 1
        board["stack"][0], board["stack_cards"][0] = board["start"], board["cards"]

    def continue_depth_first(self, target: int, most_nodes: int) -> None:
        """Go a step further. The target may fall, but never rise, or the memo would be wrong."""
        buckets = int(self._board["buckets"])
        slice_ends = self._begin_slice(target, self.nodes + most_nodes)
        outcome = search(self._boards, self._memo, slice_ends, buckets < MOST_BUCKETS)
        if outcome == EXHAUSTED:
            self._record_proof(target)
        elif outcome == CROWDED:
            if len(self._memo) == buckets:
                larger = aligned((2 * buckets, SLOTS), np.int64)
                larger[:buckets] = self._memo
                self._memo = larger
            double_memo(self._memo, buckets)
            self._board["buckets"], self._board["forgotten"] = 2 * buckets, 0

    def _begin_slice(self, target: int, node_limit: int) -> int:
        self._heartbeat()
        self._board["target"] = target
        return min(node_limit, self.nodes + SLICE)

    def _record_proof(self, target: int) -> None:
        """No line that reaches the target beats the best one."""
        self.floor = max(self.floor, min(self.score, target + 1))
