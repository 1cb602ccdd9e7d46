"""Exact values of a small endgame in any game, by expectimax over every card that can turn up.

A node of this search is two integers, each made of four-bit fields:

- `cards` has a *slot* for each tableau card and one for the waste. A slot holds the card's rank, or
  FACE_DOWN, or NO_CARD once it is empty. The number of draws left is above the slots.
- `seen` counts, for each rank, the cards that have turned up since the root.

A node in which the waste or an exposed card is FACE_DOWN is a chance node, and any other is the
player's. The kernel takes the highest value as best, so it works with negated scores.
"""

import math
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.cards import UNSEEN, rank_of
from golfsolve.game.position import Position, Source
from golfsolve.game.ranks import FACE_DOWN, KINDS, NO_CARD, RANK_CODES, as_ranks, fits_of, ranks_of
from golfsolve.game.rules import Goal
from golfsolve.game.variants import Variant
from golfsolve.hidden import Values
from golfsolve.hidden.odometer import count_tableaus
from golfsolve.jit import Integers, Record, as_int, bit_set, helper, kernel, new_record
from golfsolve.jit.vectors import bit_count, lowest_bit

MOST_CARDS = 12
_WASTE = MOST_CARDS  # the waste's slot. A move is named by its slot, so this also means a draw.
_DRAWS_SHIFT = 4 * (_WASTE + 1)
_PLAYER = -1  # a frame's `turning` when the player is to move
_FIRST_BUDGET = 1 << 12
_MOST_DRAWS = 256
_DEEPEST = 2 * (MOST_CARDS + _MOST_DRAWS)  # a chance node may follow each play and each draw

_WORKSPACE = np.dtype(
    [
        ("covered_by", "i8", MOST_CARDS),  # by slot, a bit for each slot that must be emptied first
        ("accepts", "i8", RANK_CODES),  # by the waste's rank, a bit for each rank
        ("hosts", "i8", RANK_CODES),  # by rank, a bit for each rank that accepts it
        ("unseen", "i8", RANK_CODES),  # by rank, at the start
        ("out_of_play", "i8"),  # how many unseen cards can never turn up
        ("must_play", "i8"),
        ("for_score", "i8"),
        ("nodes_left", "i8"),
    ]
)
_FRAME = np.dtype(
    [
        ("cards", "i8"),
        ("seen", "i8"),
        ("turning", "i8"),  # at a chance node the slot that turns up, and else _PLAYER
        ("untried", "i8"),  # a bit for each rank that may turn up, or for each move
        ("pool_size", "i8"),  # how many cards might turn up
        ("unweighed", "i8"),  # how many of those are of untried ranks
        ("weight", "i8"),  # how many are of the rank being tried
        ("value", "f8"),  # the best so far, or the weighted sum so far
    ]
)
_ENTRY = np.dtype([("cards", "i8"), ("seen", "i8"), ("value", "f8")])


@helper
def _read(packed: int, field: int) -> int:
    return (packed >> (4 * field)) & 15


@helper
def _written(cards: int, slot: int, rank: int) -> int:
    return (cards & ~(15 << (4 * slot))) | (rank << (4 * slot))


@helper
def _open(work: Record, frame: Any, cards: int, seen: int) -> None:
    """Start a frame on a node, and drop what can no longer matter, so that more nodes are equal.

    A waste card that accepts no exposed card is as good as none, so it becomes NO_CARD. Ranks that
    can host no tableau card all turn up as NO_CARD, and are left out of `seen`. That happens only
    to draws, since every rank is useful while a tableau card is face down. With no card left to
    turn up, `seen` is cleared.
    """
    draws, waste = cards >> _DRAWS_SHIFT, _read(cards, _WASTE)
    filled = face_down = useful = 0
    for slot in range(MOST_CARDS):
        rank = _read(cards, slot)
        filled |= as_int(rank != NO_CARD) << slot
        face_down |= as_int(rank == FACE_DOWN) << slot
        useful |= work.hosts[rank]
    exposed = plays = 0
    for slot in range(MOST_CARDS):
        exposed |= as_int((filled & work.covered_by[slot]) == 0) << slot
        plays |= ((work.accepts[waste] >> _read(cards, slot)) & 1) << slot
    plays &= exposed
    slots_to_turn = (face_down & exposed) | (as_int(waste == FACE_DOWN) << _WASTE)
    to_turn_up = draws + bit_count(face_down) + as_int(waste == FACE_DOWN)
    frame.seen = frame.untried = 0
    frame.pool_size = frame.unweighed = to_turn_up + work.out_of_play
    for rank in range(KINDS if to_turn_up else 0):
        if (useful >> rank) & 1:
            frame.seen |= seen & (15 << (4 * rank))
            frame.untried |= as_int(work.unseen[rank] > _read(seen, rank)) << rank
    if slots_to_turn:
        frame.cards, frame.turning, frame.value = cards, lowest_bit(slots_to_turn), 0.0
        frame.untried |= 1 << NO_CARD
        return
    frame.cards, frame.turning = cards if plays else _written(cards, _WASTE, NO_CARD), _PLAYER
    may_draw = draws > 0 and filled != 0 and not (work.must_play and plays)
    frame.untried = plays | (as_int(may_draw) << _WASTE)
    # No move leads to less than stopping here would give, so the best so far starts from that.
    if work.for_score:
        frame.value = -bit_count(filled) if filled else draws
    else:
        frame.value = filled == 0


@helper
def _after(cards: int, move: int) -> int:
    """Return a node's cards after a draw, or after the play from a slot."""
    if move == _WASTE:
        return _written(cards, _WASTE, FACE_DOWN) - (1 << _DRAWS_SHIFT)
    return _written(_written(cards, _WASTE, _read(cards, move)), move, NO_CARD)


@helper
def _next_child(work: Record, frame: Any) -> tuple[int, int]:
    """Take the frame's next move or rank, and return the node that it leads to."""
    choice = as_int(lowest_bit(frame.untried))
    frame.untried &= frame.untried - 1
    if frame.turning == _PLAYER:
        return _after(frame.cards, choice), as_int(frame.seen)
    is_counted = as_int(choice != NO_CARD)
    copies = work.unseen[choice] - _read(frame.seen, choice)
    frame.weight = copies if is_counted else frame.unweighed
    frame.unweighed -= frame.weight
    if not frame.unweighed:
        frame.untried = 0
    return _written(frame.cards, frame.turning, choice), frame.seen + (is_counted << (4 * choice))


@helper
def _take_value(work: Record, frame: Any, value: float) -> None:
    """Add a child's value to its frame."""
    if frame.turning != _PLAYER:
        frame.value += frame.weight * value
        frame.value /= 1 if frame.untried else frame.pool_size
        return
    frame.value = max(frame.value, value)
    # Stop at a certain win. When playing for score, it must also need no further draw.
    if value >= (frame.cards >> _DRAWS_SHIFT if work.for_score else 1):
        frame.untried = 0


@helper
def _find(memo: NDArray[np.void], frame: Any) -> int:
    """Return the index of a node in the memo, or of the free entry for it."""
    index = ((frame.cards ^ (frame.seen * 0x2545F4914F6CDD1D)) * -0x61C8864680B583EB) >> 36
    while True:
        index &= len(memo) - 1
        entry: Any = memo[index]
        if not entry.cards or (entry.cards == frame.cards and entry.seen == frame.seen):
            return as_int(index)
        index += 1


@kernel
def value_of_move(
    work: Record, stack: NDArray[np.void], memo: NDArray[np.void], cards: int, move: int
) -> float:
    """Return the value of a legal move from the root, or NaN if the nodes run out.

    The memo's length is a power of two, and is more than the workspace's `nodes_left`.
    """
    depth = 0
    _open(work, stack[0], _after(cards, move), as_int(0))
    while work.nodes_left:
        frame: Any = stack[depth]
        if frame.untried:
            child: Any = stack[depth + 1]
            child_cards, child_seen = _next_child(work, frame)
            _open(work, child, child_cards, child_seen)
            entry: Any = memo[_find(memo, child) if child.untried else 0]  # a leaf needs none
            if not child.untried:
                _take_value(work, frame, child.value)
            elif entry.cards:
                _take_value(work, frame, entry.value)
            else:
                depth += 1
            continue
        if not depth:
            return float(frame.value)
        entry = memo[_find(memo, frame)]
        entry.cards, entry.seen, entry.value = frame.cards, frame.seen, frame.value
        work.nodes_left -= 1
        depth -= 1
        _take_value(work, stack[depth], frame.value)
    return math.nan


def _cards_to_turn_up(view: Position) -> int:
    return len(view.stock) + sum(column.count(UNSEEN) for column in view.columns)


def fits_endgame(view: Position) -> bool:
    """Say whether the view's nodes can be written in four bits for each card and each rank."""
    copies = max(Counter(map(rank_of, view.pool)).values(), default=0)
    return view.cards_left <= MOST_CARDS and min(copies, _cards_to_turn_up(view)) < 16


def expected_nodes(view: Position) -> float:
    """Guess the size of the search: its tableaus, times the sets of cards that can turn up.

    Each card that is face down is taken to double that, since it matters where a card turns up.
    """
    tableau, hosts = ranks_of(view).tableau.ravel(), _hosts(view.variant)
    useful = np.bitwise_or.reduce(hosts[tableau])
    sets_by_size = np.ones(1)
    for rank, copies in Counter(map(rank_of, view.pool)).items():
        if useful >> rank & 1:
            sets_by_size = np.convolve(sets_by_size, np.ones(copies + 1))
    face_down = int((tableau == FACE_DOWN).sum())
    sets = float(sets_by_size[: len(view.stock) + face_down + 1].sum())
    return count_tableaus(view) * sets * (1 << face_down)


def endgame_values(view: Position, goal: Goal, most_nodes: float) -> Values | None:
    """Return each legal move's exact chance to win or expected score.

    The search starts again with a larger budget until it ends. Return None if a budget of at
    least `most_nodes` was not enough.
    """
    assert fits_endgame(view)
    tableau, height = view.cells(), view.variant.layout.height  # the slots take these in order
    ranks = [*as_ranks(tableau.values()).tolist(), *[NO_CARD] * (MOST_CARDS - len(tableau))]
    cards = sum(rank << 4 * slot for slot, rank in enumerate([*ranks, ranks_of(view).waste]))
    cards |= len(view.stock) << _DRAWS_SHIFT
    # A pile is left with its last slot, which holds its exposed card.
    slots: dict[Source, int] = {cell // height + 1: slot for slot, cell in enumerate(tableau)}
    slots["stock"] = _WASTE

    work, stack = _new_workspace(view, goal), np.empty(_DEEPEST, _FRAME)
    nodes = _FIRST_BUDGET  # most searches are small, and a small memo is several times as fast
    while True:
        work["nodes_left"], memo = nodes, np.zeros(2 * nodes, _ENTRY)
        values: Values = {}
        for move in view.legal_moves():
            value = value_of_move(work, stack, memo, cards, slots[move.source])
            values[move.source] = -value if goal == "score" else value
        if not any(map(math.isnan, values.values())):
            return values
        if nodes >= most_nodes:
            return None
        nodes *= 8


def _hosts(variant: Variant) -> Integers:
    """Return, by rank, a bit for each rank that accepts it. A card face down may need any."""
    hosts = fits_of(variant).hosts.copy()
    hosts[FACE_DOWN] = (1 << KINDS) - 1
    return hosts


def _new_workspace(view: Position, goal: Goal) -> Record:
    """Return the workspace, with the rules and the position filled in."""
    work, cells, above = new_record(_WORKSPACE), list(view.cells()), view.variant.layout.cells_above
    for slot, cell in enumerate(cells):
        work["covered_by"][slot] = bit_set(map(cells.index, above[cell].intersection(cells)))
    work["accepts"], work["hosts"] = fits_of(view.variant).accepts, _hosts(view.variant)
    work["unseen"] = np.bincount(as_ranks(view.pool), minlength=RANK_CODES)
    work["out_of_play"] = len(view.pool) - _cards_to_turn_up(view)
    work["must_play"], work["for_score"] = view.variant.must_play, goal == "score"
    return work
