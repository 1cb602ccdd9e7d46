"""Positions as arrays of ranks, which is how the kernels take them."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golfsolve.cards import ACE, rank_of
from golfsolve.kernels.encoding import ANY_WASTE, NO_CARD, RANK_COUNT, Bytes
from golfsolve.position import Position
from golfsolve.shuffles import Shuffle
from golfsolve.variants import Variant


class Ranks(NamedTuple):
    """One position."""

    tableau: Bytes  # [column, card from the bottom], filled up with NO_CARD
    waste: int
    stock: Bytes


@dataclass(frozen=True)
class Deals:
    """Many opening positions: `Ranks` with one more axis in front."""

    tableaus: Bytes
    wastes: Bytes
    stocks: Bytes

    def __len__(self) -> int:
        return len(self.wastes)

    def __getitem__(self, index: int) -> Ranks:
        return Ranks(self.tableaus[index], int(self.wastes[index]), self.stocks[index])


@cache
def neighbours(variant: Variant) -> Bytes:
    """By the waste's rank: the rank below that it accepts, and the rank above; else NO_CARD."""
    table = np.full((2, 16), NO_CARD, np.uint8)
    for waste in range(RANK_COUNT):
        for side, rank in enumerate(((waste - 1) % RANK_COUNT, (waste + 1) % RANK_COUNT)):
            if variant.accepts(waste, rank):
                table[side, waste] = rank
    return table


@cache
def accepted_ranks(variant: Variant) -> NDArray[np.int64]:
    """By the waste's rank: a bit for each rank that it accepts."""
    every_rank = (1 << RANK_COUNT) - 1
    table = np.bitwise_or.reduce(1 << neighbours(variant).astype(np.int64)) & every_rank
    table[ANY_WASTE] = every_rank
    return np.asarray(table)


def ranks_of(position: Position) -> Ranks:
    variant = position.variant
    tableau = np.full((variant.columns, variant.height), NO_CARD, np.uint8)
    for row, column in zip(tableau, position.columns, strict=True):
        row[: len(column)] = [rank_of(card) for card in column]
    if position.waste:
        waste = rank_of(position.waste)
    else:
        waste = ANY_WASTE if variant.first_waste == "any" else NO_CARD
    return Ranks(tableau, waste, np.array([rank_of(card) for card in position.stock], np.uint8))


def deal_many(seeds: NDArray[np.int64], variant: Variant, shuffle: Shuffle) -> Deals:
    """What `shuffles.deal` gives for each seed, at compiled speed."""
    from golfsolve.kernels import shuffle as kernels

    twister = seeds >= shuffle.twister_from
    if shuffle.name == "politaire":
        groups = [(True, kernels.shuffle_politaire)]
    else:
        groups = [(False, kernels.shuffle_congruential), (True, kernels.shuffle_twister)]
    size = len(shuffle.fresh_deck(variant, twister=False))
    ranks = np.empty((len(seeds), size), np.uint8)
    for uses_twister, kernel in groups:
        chosen = twister == uses_twister
        if not chosen.any():
            continue
        deck = shuffle.fresh_deck(variant, uses_twister)
        order = np.tile(np.arange(size, dtype=np.uint8), (int(chosen.sum()), 1))
        kernel(seeds[chosen], order, np.empty(kernels.WORKSPACE, np.int64))
        order = order[:, ::-1]
        if shuffle.sets_ace_aside(variant):
            ace_last = np.argsort(order == deck.index("AS"), axis=1, kind="stable")
            order = np.take_along_axis(order, ace_last, axis=1)
        ranks[chosen] = np.array([rank_of(card) for card in deck], np.uint8)[order]

    columns, waste, stock = shuffle.lay_out(variant, range(size))
    if waste:
        wastes = ranks[:, waste[0]].copy()
    else:
        wastes = np.full(len(seeds), ACE if variant.first_waste == "AS" else ANY_WASTE, np.uint8)
    return Deals(ranks.take(columns, axis=1), wastes, ranks.take(np.array(stock, int), axis=1))
