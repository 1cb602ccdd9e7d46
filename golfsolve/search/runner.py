"""Runs the beam and the depth-first kernels on one position, and owns their memory.

A kernel runs for one *slice* of nodes at a time. A heartbeat between slices lets Ctrl-C stop it.
"""

import numpy as np

from golfsolve.game.ranks import Ranks, aligned
from golfsolve.game.solution import NO_LOWER_BOUND
from golfsolve.game.variants import Variant
from golfsolve.progress import Heartbeat
from golfsolve.search.beam import CANDIDATE, KEPT, SLOTS_PER_STATE, beam
from golfsolve.search.deal import set_deal
from golfsolve.search.depth_first import EMPTY, SLOTS, double_table, search
from golfsolve.search.soundness import Prunings
from golfsolve.search.state import CROWDED, EXHAUSTED, PAUSED, TABLEAU_MASK
from golfsolve.search.tables import new_workspace

FIRST_BUCKETS = 1 << 10
MOST_BUCKETS = 1 << 23  # 512 MB
SLICE = 1 << 20  # nodes, a fraction of a second


class Runner:
    """The searches of one position in one direction, forward or reversed.

    `score` is that of the best line found, `lower_bound` is a score that no line can beat, and
    `nodes` counts the work since the position was set.
    """

    def __init__(
        self, variant: Variant, prunings: Prunings, heartbeat: Heartbeat, backward: bool = False
    ) -> None:
        self._heartbeat = heartbeat
        self._workspace = new_workspace(variant, prunings, backward)
        self._pile_height = variant.layout.height
        self._work = self._workspace[0]
        self._table = aligned((FIRST_BUCKETS, SLOTS), np.int64)
        self._refuted_score = NO_LOWER_BOUND  # no state in the table can reach this score
        self._last_target = self.lower_bound = self.score = self.nodes = 0

    def set_deal(self, ranks: Ranks) -> None:
        """Start on a new position, with the empty line as the best so far."""
        set_deal(self._workspace, ranks.tableau.ravel(), ranks.waste, ranks.stock)
        self._stock_size = len(ranks.stock)
        self.lower_bound = -self._stock_size
        self._read_progress()

    def _read_progress(self) -> None:
        self.score, self.nodes = int(self._work["best_score"]), int(self._work["nodes"])

    def best_line(self) -> list[int]:
        """Return the piles that the best line plays from, counted from 1."""
        work, chains = self._work, self._work["chains"]
        tableaus = work["best_line"][max(self.score, 0) : work["cards"] + 1] & TABLEAU_MASK
        # Consecutive tableaus differ by the stride of the chain played. That chain's digit in the
        # fuller tableau gives the card's level.
        strides, chain_offsets = work["strides"][:chains], work["chain_offsets"]
        chain = np.searchsorted(strides, np.diff(tableaus))
        radix = 1 << work["height_bits"] if work["height_bits"] else np.diff(chain_offsets)[chain]
        cells = work["cell"][chain_offsets[chain] + tableaus[1:] // strides[chain] % radix]
        return list((cells[::-1] // self._pile_height + 1).tolist())

    def run_beam(self, width: int, target: int, most_nodes: int) -> None:
        """Run one beam search to its end, or until it has used this many nodes."""
        work, node_limit = self._work, self.nodes + most_nodes
        layers = np.empty((work["cards"] + 1, width), KEPT)
        candidates = np.empty(width * work["chains"], CANDIDATE)
        seen = np.empty(width * SLOTS_PER_STATE, np.int32)
        layers[-1, 0] = work["start"], 0
        work["beam_cards"], work["beam_size"], work["beam_dropped"] = work["cards"], 1, False
        while True:
            slice_ends = self._begin_slice(target, node_limit)
            outcome = beam(self._workspace, layers, candidates, seen, slice_ends)
            self._read_progress()
            if outcome == EXHAUSTED:
                self._record_proof(target)
            if outcome != PAUSED or slice_ends == node_limit:
                return

    def forget(self) -> None:
        """Mark the transposition table as stale, because the next position has other cards."""
        self._refuted_score = NO_LOWER_BOUND

    def start_depth_first(self, target: int) -> None:
        """Start a search for a line with this score or less. Keep the table if it still holds."""
        work = self._work
        if target > self._refuted_score:
            self._table[:FIRST_BUCKETS] = EMPTY
            work["buckets"], work["evictions"] = FIRST_BUCKETS, 0
        self._refuted_score, self._last_target = NO_LOWER_BOUND, target
        work["pending"], work["stack"][0] = 1, work["start"]
        work["stack_cards"][0] = work["cards"]

    def continue_depth_first(self, target: int, most_nodes: int) -> None:
        """Resume the depth-first search for up to one slice, and grow the table if need be."""
        assert target <= self._last_target, "the table holds only for a target that never rises"
        buckets, self._last_target = int(self._work["buckets"]), target
        slice_ends = self._begin_slice(target, self.nodes + most_nodes)
        outcome = search(self._workspace, self._table, slice_ends, buckets < MOST_BUCKETS)
        self._read_progress()
        if outcome == EXHAUSTED:
            self._record_proof(target)
            self._refuted_score = target
        elif outcome == CROWDED:
            self.grow_table()

    def grow_table(self) -> None:
        """Double the transposition table, reusing an earlier search's memory if there is enough."""
        buckets = int(self._work["buckets"])
        if len(self._table) == buckets:
            larger = aligned((2 * buckets, SLOTS), np.int64)
            larger[:buckets] = self._table
            self._table = larger
        double_table(self._workspace, self._table)

    def _begin_slice(self, target: int, node_limit: int) -> int:
        """Set the target, call the heartbeat, and return the node count at which the slice ends."""
        assert target >= -self._stock_size
        self._heartbeat()
        self._work["target"] = target
        return min(node_limit, self.nodes + SLICE)

    def _record_proof(self, target: int) -> None:
        """Raise the lower bound, given that no line within the target beats the best one."""
        self.lower_bound = max(self.lower_bound, min(self.score, target + 1))
