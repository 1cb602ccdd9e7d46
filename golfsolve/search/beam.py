"""A beam search: after each card played, it keeps only a fixed number of the best-rated states.

In large games it finds in milliseconds the wins that a depth-first search misses after one bad
early move. Its ratings are guesses, so it proves something only if it never had to drop a state.
The states that it keeps with one number of cards left are a *layer*.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from golfsolve.jit import Record, as_int, helper, kernel
from golfsolve.jit.vectors import lane_sum, load, minimum
from golfsolve.search.depth_first import EXHAUSTED, INCONCLUSIVE, PAUSED, score_of
from golfsolve.search.encoding import DRAWN_BITS, NEVER, unpack
from golfsolve.search.memo import hash_key
from golfsolve.search.pruning import list_plays

# A rating is the tableau's burden, plus a cost for each draw and for each group that is short of
# hosts. The costs were fitted to win the most deals of games with several decks.
_DRAW_COST = 64
_SHORTAGE_COSTS = ((1, 10), (2, 24), (4, 4))  # (n, the cost per card by which slack is below n)
_RATINGS = 1024  # how many different ratings the sort tells apart

# A state in a layer, and the index in the previous layer of the state that it came from.
KEPT = np.dtype([("state", "i8"), ("parent", "i4")])
# A state that may be kept, with the index of the next candidate that has the same rating.
_CANDIDATE = np.dtype([("state", "i8"), ("parent", "i4"), ("rating", "i4"), ("next", "i4")])
_FRONT = np.dtype(
    [
        ("cards_left", "i8"),  # in the newest layer
        ("size", "i8"),  # how many states that layer has
        ("has_dropped", "i8"),  # whether any layer was too full for a state
        ("first_rated", "i4", _RATINGS),  # by rating, the head of its list of candidates
    ]
)
_SLOTS_PER_STATE = 4
FULL = -1  # from `keep`

Records = NDArray[Any]
Slots = NDArray[np.int32]  # a hash table of indices into a layer, with -1 in each free slot


class Beam(NamedTuple):
    layers: Records  # by cards left
    candidates: Records  # for the next layer
    slots: Slots  # of that layer
    front: Record


def new_beam(tables: Record, width: int) -> Beam:
    """Return a beam whose only state is the deal's first."""
    cards, start = int(tables["deal"]["cards"]), tables["deal"]["start"]
    layers, front = np.empty((cards + 1, width), KEPT), np.zeros(1, _FRONT)[0]
    layers[cards, 0] = start, 0
    front["cards_left"], front["size"] = cards, 1
    candidates = np.empty(width * tables["digits"]["chains"], _CANDIDATE)
    return Beam(layers, candidates, np.empty(width * _SLOTS_PER_STATE, np.int32), front)


@kernel
def extend(
    tables: Record, plays: Record, beam: Beam, best: Record, target: int, node_limit: int
) -> int:
    """Add layers to a beam, keep its line if it is the best, and return why it stopped."""
    front, outcome = beam.front, PAUSED
    while best.nodes + front.size <= node_limit:
        best.nodes += front.size
        count = _list_candidates(tables, plays, beam, target)
        if not count:
            outcome = INCONCLUSIVE if front.has_dropped else EXHAUSTED
            break
        front.cards_left -= 1
        _fill_layer(beam, count, DRAWN_BITS * plays.prunes.more_draws)
    _keep_best_line(tables.deal, beam, best)
    return outcome


@helper
def _list_candidates(tables: Record, plays: Record, beam: Beam, target: int) -> int:
    """List and rate the states that can follow the newest layer, and return their number."""
    layer, count = beam.layers[beam.front.cards_left], 0
    for parent in range(beam.front.size):
        listed, burden = list_plays(tables, plays, layer[parent].state, target, as_int(NEVER)), 0
        for chain in range(tables.digits.chains):
            burden += tables.deal.burden[plays.levels[chain]]
        for play in range(listed):
            candidate = beam.candidates[count]
            candidate.state, candidate.parent = plays.states[play], parent
            candidate.rating = _rating(plays, play, burden)
            count += 1
    return count


@helper
def _rating(plays: Record, play: int, burden: int) -> int:
    """Rate one of the plays, given the burden of the tableau before it. Lower is better."""
    _, _, drawn = unpack(plays.states[play])
    rating: int = burden - plays.burdens[play] + _DRAW_COST * drawn
    for enough, cost in _SHORTAGE_COSTS:
        slack = minimum(load(plays.slack, play), enough)
        rating += cost * lane_sum(enough - slack)
    return rating >> 2


@helper
def _sort_candidates(front: Record, candidates: Records, count: int) -> int:
    """Sort the candidates into a linked list for each rating, and return the number of lists.

    List 0 has the lowest rating. The last of the _RATINGS lists also takes every higher one.
    """
    lowest = highest = candidates[0].rating
    for index in range(count):
        lowest = min(lowest, candidates[index].rating)
        highest = max(highest, candidates[index].rating)
    ratings: int = min(highest - lowest + 1, _RATINGS)
    for rating in range(ratings):
        front.first_rated[rating] = -1
    for index in range(count):
        rating = min(candidates[index].rating - lowest, _RATINGS - 1)
        candidates[index].next, front.first_rated[rating] = front.first_rated[rating], index
    return ratings


@helper
def _fill_layer(beam: Beam, count: int, ignored_bits: int) -> None:
    """Fill the newest layer with the best-rated candidates, and note if any is dropped."""
    layers, candidates, slots, front = beam
    layer = layers[front.cards_left]
    slots = slots[: _SLOTS_PER_STATE * min(count, len(layer))]
    for slot in range(len(slots)):
        slots[slot] = -1
    front.size = 0
    for rating in range(_sort_candidates(front, candidates, count)):
        index = front.first_rated[rating]
        while index >= 0:
            candidate = candidates[index]
            size = keep(layer, front.size, slots, candidate.state, candidate.parent, ignored_bits)
            if size == FULL:
                front.has_dropped = True
                return
            front.size, index = size, candidate.next


@helper
def keep(layer: Records, size: int, slots: Slots, state: int, parent: int, ignored: int) -> int:
    """Add a state to a layer of this size, unless it is there. Return the new size, or FULL.

    States that differ only in their lowest `ignored` bits, the draws where fewer dominate, count as
    one, and the least is kept.
    """
    key = state >> ignored
    slot = (hash_key(key) * len(slots)) >> 31
    while slots[slot] >= 0 and layer[slots[slot]].state >> ignored != key:
        slot = slot + 1 if slot + 1 < len(slots) else 0
    if slots[slot] < 0:
        if size == len(layer):
            return FULL
        slots[slot] = size
        size += 1
    elif state >= layer[slots[slot]].state:
        return size
    kept = layer[slots[slot]]
    kept.state, kept.parent = state, parent
    return size


@helper
def _keep_best_line(deal: Record, beam: Beam, best: Record) -> None:
    """Keep the line to the newest layer's state with the fewest draws, if it beats the best."""
    layers, cards_left = beam.layers, beam.front.cards_left
    chosen, fewest = 0, NEVER
    for index in range(beam.front.size):
        _, _, drawn = unpack(layers[cards_left, index].state)
        if drawn < fewest:
            chosen, fewest = index, drawn
    score = score_of(deal, layers[cards_left, chosen].state, cards_left)
    if score < best.score:
        best.score = score
        for step in range(cards_left, deal.cards):
            best.line[step] = layers[step, chosen].state
            chosen = layers[step, chosen].parent
