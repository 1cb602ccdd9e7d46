"""A beam search: after each card played, it keeps only a fixed number of the best-rated states.

In large games it finds in milliseconds the wins that a depth-first search misses after one bad
early move. Its ratings are guesses, so it proves something only if it never had to drop a state.
The states that it keeps with one number of cards left are a *layer*.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.jit import as_int, helper, kernel
from golfsolve.jit.vectors import lane_sum, load, minimum
from golfsolve.search.depth_first import hash_key
from golfsolve.search.plays import list_plays, score_of
from golfsolve.search.state import (
    DRAWN_MASK,
    EXHAUSTED,
    INCONCLUSIVE,
    NEVER,
    PAUSED,
    RATINGS,
    WASTE_SHIFT,
)

# A state in a layer, and the index in the previous layer of the state that it came from.
KEPT = np.dtype([("state", "i8"), ("parent", "i4")])
# A state that may be kept, with the index of the next candidate that has the same rating.
CANDIDATE = np.dtype([("state", "i8"), ("parent", "i4"), ("rating", "i4"), ("next", "i4")])
SLOTS_PER_STATE = 4

# A rating is the tableau's burden, plus a cost for each draw and for each group that is short of
# hosts. The costs were fitted to win the most deals of games with several decks.
_DRAW_COST = 64
_SHORTAGE_COSTS = ((1, 10), (2, 24), (4, 4))  # (n, the cost per card by which slack is below n)

Records = NDArray[Any]


@helper
def _rating(work: Any, play: int, burden: int) -> int:
    """Rate one of `work.plays`, given the burden of the tableau before it. Lower is better."""
    rating: int = burden - work.play_burdens[play] + _DRAW_COST * (work.plays[play] & DRAWN_MASK)
    for enough, cost in _SHORTAGE_COSTS:
        slack = minimum(load(work.play_slack, play), enough)
        rating += cost * lane_sum(enough - slack)
    return rating >> 2


@helper
def _collect_candidates(work: Any, layer: Records, candidates: Records) -> int:
    """List and rate every state that can follow one in the layer, and return how many there are."""
    count = 0
    for parent in range(work.beam_size):
        state, burden = layer[parent].state, 0
        plays = list_plays(work, state, as_int(NEVER))
        for chain in range(work.chains):
            burden += work.burden[work.levels[chain]]
        for play in range(plays):
            candidate = candidates[count]
            candidate.state, candidate.parent = work.plays[play], parent
            candidate.rating = _rating(work, play, burden)
            count += 1
    return count


@helper
def _sort_candidates(work: Any, candidates: Records, count: int) -> int:
    """Sort the candidates into a linked list for each rating, and return the number of lists.

    List 0 has the lowest rating. There are at most RATINGS lists, and the last one also takes every
    candidate with a higher rating.
    """
    lowest = highest = candidates[0].rating
    for index in range(count):
        lowest = min(lowest, candidates[index].rating)
        highest = max(highest, candidates[index].rating)
    ratings: int = min(highest - lowest + 1, RATINGS)
    for rating in range(ratings):
        work.first_rated[rating] = -1
    for index in range(count):
        rating = min(candidates[index].rating - lowest, RATINGS - 1)
        candidates[index].next, work.first_rated[rating] = work.first_rated[rating], index
    return ratings


@helper
def _keep_best(work: Any, candidates: Records, count: int, layer: Records, seen: Records) -> None:
    """Fill the layer with the best-rated candidates, each once, and note if any is dropped.

    `seen` is a hash table of indices into the layer. Where fewer draws dominate, states that differ
    only in their draws count as one, and the one with the fewest is kept.
    """
    ignored_bits = WASTE_SHIFT * work.prunes_more_draws
    slots = SLOTS_PER_STATE * min(count, len(layer))
    for slot in range(slots):
        seen[slot] = -1
    work.beam_size = 0
    for rating in range(_sort_candidates(work, candidates, count)):
        index = work.first_rated[rating]
        while index >= 0:
            candidate = candidates[index]
            index = candidate.next
            slot = (hash_key(candidate.state >> ignored_bits) * slots) >> 31
            while seen[slot] >= 0 and (layer[seen[slot]].state ^ candidate.state) >> ignored_bits:
                slot = slot + 1 if slot + 1 < slots else 0
            if seen[slot] < 0:
                if work.beam_size == len(layer):
                    work.beam_dropped = True
                    return
                seen[slot] = work.beam_size
                work.beam_size += 1
            elif candidate.state >= layer[seen[slot]].state:
                continue
            kept = layer[seen[slot]]
            kept.state, kept.parent = candidate.state, candidate.parent


@helper
def _keep_best_line(work: Any, layers: Records) -> None:
    """Save the line to the current layer's state with the fewest draws, if it beats `best_line`."""
    cards_left, best = work.beam_cards, 0
    for index in range(work.beam_size):
        drawn = layers[cards_left, index].state & DRAWN_MASK
        if drawn < (layers[cards_left, best].state & DRAWN_MASK):
            best = index
    score = score_of(work, layers[cards_left, best].state, cards_left)
    if score < work.best_score:
        work.best_score = score
        for step in range(cards_left, work.cards):
            work.best_line[step] = layers[step, best].state
            best = layers[step, best].parent


@kernel
def beam(
    workspace: Records, layers: Records, candidates: Records, seen: Records, node_limit: int
) -> int:
    """Extend the beam layer by layer, save its best line, and return why it stopped.

    `layers` has a row for each number of cards left. This assumes that row `beam_cards` holds
    `beam_size` states, and that `candidates` has room for one play per chain for a full row.

    EXHAUSTED proves that no line that reaches `target` beats the best line. INCONCLUSIVE means that
    the beam ended after dropping states, and PAUSED that the next layer would pass the node limit.
    """
    work: Any = workspace[0]
    outcome = PAUSED
    while work.nodes + work.beam_size <= node_limit:
        work.nodes += work.beam_size
        count = _collect_candidates(work, layers[work.beam_cards], candidates)
        if not count:
            outcome = INCONCLUSIVE if work.beam_dropped else EXHAUSTED
            break
        work.beam_cards -= 1
        _keep_best(work, candidates, count, layers[work.beam_cards], seen)
    _keep_best_line(work, layers)
    return outcome
