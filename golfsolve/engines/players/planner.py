"""Best play of a face-up tableau against a *model* of the stock.

A model's states are numbered so that a draw always leads to a lower one. In the exact model a state
is the set of cards not yet seen. In the *mixed* one it is only how many draws are left, and each
draw has the present mix of ranks, as if cards were put back. That is small, and gives a good
estimate.

Tableaus go in odometer order from the empty one up. Each sends, through a ring for each chain, the
values of the play that leads to it.
"""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golfsolve.dealing.sources import Integers
from golfsolve.engines.ranks import KINDS, NO_CARD, RANK_CODES, accepted_ranks, as_ranks, ranks_of
from golfsolve.engines.tableaus import chain_tables
from golfsolve.engines.vectors import load, lowest_bit, maximum, store
from golfsolve.game.position import Position, Source
from golfsolve.game.rules import Goal
from golfsolve.jit import helper, kernel

Floats = NDArray[np.float32]

_LANES = 16
_ILLEGAL = -1.0  # below the value of every move


class Model(NamedTuple):
    """By state; the last is the present one."""

    draws_left: Integers
    ranks: Integers  # that a draw can give: the second axis of the next two
    chances: Floats
    leads_to: NDArray[np.uint32]


def mixed_model(view: Position) -> Model:
    ranks, counts = np.unique(as_ranks(view.pool), return_counts=True)
    draws_left = np.arange(len(view.stock) + 1)
    chances = np.outer(draws_left > 0, counts / max(counts.sum(), 1))
    leads_to = np.outer(np.maximum(draws_left - 1, 0), np.ones_like(counts))
    return Model(
        draws_left, ranks.astype(np.int64), chances.astype(np.float32), leads_to.astype(np.uint32)
    )


def exact_states(view: Position) -> int:
    return math.prod(count + 1 for count in Counter(as_ranks(view.pool).tolist()).values())


def exact_model(view: Position) -> Model:
    ranks, counts = np.unique(as_ranks(view.pool), return_counts=True)
    strides, states = np.cumprod([1, *(counts + 1)])[:-1], np.arange(exact_states(view))[:, None]
    held = states // strides % (counts + 1)
    sizes = held.sum(axis=1, keepdims=True)
    draws_left = np.maximum(sizes - (len(view.pool) - len(view.stock)), 0)
    chances = (held / np.maximum(sizes, 1) * (draws_left > 0)).astype(np.float32)
    leads_to = (states - strides * (held > 0)).astype(np.uint32)
    return Model(draws_left[:, 0].copy(), ranks.astype(np.int64), chances, leads_to)


class _Chains(NamedTuple):
    """By chain, and then by height."""

    lengths: Integers
    strides: Integers
    ring_starts: Integers
    ranks: Integers
    places: Integers
    covered_by: Integers


class _Work(NamedTuple):
    heights: Integers
    turns: Integers  # by chain: the tableau's number, modulo the size of the ring
    rings: Floats
    plays: Floats  # by the waste's rank, the best play; and in the last row, the draw
    hosts: Integers  # by rank, a bit for each rank that accepts it


_DRAWING = RANK_CODES


@helper
def _incoming(chains: _Chains, work: _Work, chain: int) -> int:
    """What was sent `stride` tableaus ago is one slot further round."""
    turn = work.turns[chain]
    slot: int = chains.ring_starts[chain] + (turn + 1 if turn < chains.strides[chain] else 0)
    return slot


@helper
def _gather_plays(chains: _Chains, work: _Work, filled: int) -> None:
    for lanes in range(0, work.plays.shape[1], _LANES):
        for waste in range(KINDS):
            store(work.plays, (waste, lanes), _ILLEGAL)
    for chain in range(len(chains.lengths)):
        height = work.heights[chain]
        if height and not filled & chains.covered_by[chain, height]:
            slot, hosts = _incoming(chains, work, chain), work.hosts[chains.ranks[chain, height]]
            while hosts:
                waste = lowest_bit(hosts)
                hosts &= hosts - 1
                for lanes in range(0, work.plays.shape[1], _LANES):
                    best = maximum(
                        load(work.plays, (waste, lanes)), load(work.rings, (slot, lanes))
                    )
                    store(work.plays, (waste, lanes), best)


@helper
def _better(play: float, draw: float, must_play: bool) -> float:
    return play if must_play and play >= 0 else max(play, draw)


@kernel
def _plan(
    chains: _Chains, model: Model, work: _Work, cleared: Floats, stopped: Floats, must_play: bool
) -> None:
    """Leave the full tableau's moves in the work's rings and its last row of plays."""
    count, states, plays = len(chains.lengths), len(model.draws_left), work.plays
    cards_left = 0
    while True:
        filled = blocked = 0
        for chain in range(count):
            filled |= chains.places[chain, work.heights[chain]]
        for chain in range(count):  # a card that is gone, though still covered
            for height in range(
                work.heights[chain] + 1, chains.lengths[chain] + 1 if filled else 0
            ):
                blocked |= filled & chains.covered_by[chain, height]

        if not blocked:
            _gather_plays(chains, work, filled)
            for state in range(states):
                value = stopped[cards_left] if model.draws_left[state] == 0 else np.float32(0)
                for kind in range(len(model.ranks)):
                    after = model.leads_to[state, kind]
                    best = _better(
                        plays[model.ranks[kind], after], plays[_DRAWING, after], must_play
                    )
                    value += model.chances[state, kind] * best
                plays[_DRAWING, state] = value if cards_left else cleared[state]
            for chain in range(count):
                if work.heights[chain] < chains.lengths[chain]:
                    waste = chains.ranks[chain, work.heights[chain] + 1]
                    slot = chains.ring_starts[chain] + work.turns[chain]
                    for state in range(states):
                        best = _better(plays[waste, state], plays[_DRAWING, state], must_play)
                        work.rings[slot, state] = best

        chain = 0
        while chain < count and work.heights[chain] == chains.lengths[chain]:
            chain += 1
        if chain == count:
            return
        work.heights[chain] += 1
        cards_left += 1
        for lower in range(chain):
            cards_left -= work.heights[lower]
            work.heights[lower] = 0
        for each in range(count):
            work.turns[each] = _incoming(chains, work, each) - chains.ring_starts[each]


def _chains_of(view: Position) -> tuple[_Chains, Integers]:
    """The position's own chains, the longest last to keep the rings small; and their top cells."""
    tables, cells = chain_tables(view.variant.layout), ranks_of(view).tableau.ravel()
    ranks = np.append(cells, NO_CARD).astype(np.int64)[tables.cells]
    lengths = (ranks != NO_CARD).sum(axis=1)
    order = [chain for chain in np.argsort(lengths, kind="stable") if lengths[chain]]
    strides = np.cumprod([1, *(lengths[order] + 1)])[:-1]
    starts = np.cumsum([0, *(strides + 1)])
    places, covered_by = tables.places[order], tables.covered_by[order]
    chains = _Chains(lengths[order], strides, starts, ranks[order], places, covered_by)
    return chains, tables.cells[order, lengths[order]]


def count_tableaus(view: Position) -> int:
    """How many the odometer counts through."""
    layout = view.variant.layout
    if layout.is_columns:
        return math.prod(len(column) + 1 for column in view.columns)
    return math.prod(sum(bool(view.columns[p]) for p in chain) + 1 for chain in layout.chains)


def plan(view: Position, model: Model, goal: Goal) -> dict[Source, float]:
    """Each legal move's chance to win, or expected score, if the stock obeys the model."""
    chains, top_cells = _chains_of(view)
    accepts, cards, states = accepted_ranks(view.variant), view.cards_left, len(model.draws_left)
    lanes, each_rank = -(-states // _LANES) * _LANES, np.arange(RANK_CODES)
    work = _Work(
        heights=np.zeros_like(chains.lengths),
        turns=np.zeros_like(chains.lengths),
        rings=np.zeros((chains.ring_starts[-1], lanes), np.float32),
        plays=np.zeros((_DRAWING + 1, lanes), np.float32),
        hosts=((accepts >> each_rank[:, None]) & 1) @ (1 << each_rank),
    )
    # More is better, and nothing is negative: for a score, the strokes saved.
    for_score = goal == "score"
    cleared = (cards + model.draws_left if for_score else np.ones(states)).astype(np.float32)
    stopped = ((cards - np.arange(cards + 1)) * for_score).astype(np.float32)
    _plan(chains, model, work, cleared, stopped, view.variant.must_play)

    slots = chains.ring_starts[:-1] + (work.turns + 1) % (chains.strides + 1)
    piles = (top_cells // view.variant.layout.height + 1).tolist()
    found: dict[Source, float] = dict(
        zip(piles, work.rings[slots, states - 1].tolist(), strict=True)
    )
    found["stock"] = float(work.plays[_DRAWING, states - 1])
    values = ((move.source, found[move.source]) for move in view.legal_moves())
    return {source: cards - value if for_score else min(value, 1.0) for source, value in values}
