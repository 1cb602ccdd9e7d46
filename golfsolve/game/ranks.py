"""Turns positions and rules into arrays of ranks, which is how kernels take them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.cards import ALL_CARDS, JOKER, RANKS, UNSEEN, WILD, Card, rank_of
from golfsolve.game.position import Position
from golfsolve.game.variants import Variant
from golfsolve.jit import Bytes, Integers

RANK_COUNT = 13
KINDS = WILD + 1  # the ranks, and the Joker
NO_CARD = 14  # an empty place; as the waste, it accepts nothing
FACE_DOWN = 15
RANK_CODES = 16
ANY_WASTE = WILD  # the empty waste of All in a Row accepts what a Joker does
NO_HOST = 255  # in `next_hosts`: the rest of the stock has no card that accepts the rank

_RANK_BY_NUMBER = np.array([rank_of(card) for card in ALL_CARDS], np.uint8)


class Ranks(NamedTuple):
    """One position, with each card as its rank. The stock starts with the next card to be drawn."""

    tableau: Bytes  # [pile, card from the bottom], filled up with NO_CARD
    waste: int
    stock: Bytes


@dataclass(frozen=True)
class Deals:
    """Many opening positions: `Ranks` with one more axis in front."""

    tableaus: Bytes
    wastes: Bytes
    stocks: Bytes
    out_of_play: Bytes

    def __len__(self) -> int:
        return len(self.wastes)

    def __getitem__(self, index: int) -> Ranks:
        return Ranks(self.tableaus[index], int(self.wastes[index]), self.stocks[index])

    def among(self, chosen: NDArray[Any] | slice) -> "Deals":
        """Return the deals that an index array, a mask or a slice chooses."""
        return Deals(*(cards[chosen] for cards in vars(self).values()))


def deals_of(decks: Bytes, variant: Variant) -> Deals:
    """Split decks into tableaus, wastes and stocks. Each deck is a row of ALL_CARDS indices."""
    ranks, layout = _RANK_BY_NUMBER[decks], variant.layout
    tableaus = ranks[:, : layout.size].reshape(len(decks), layout.piles, layout.height)
    stocks, out_of_play = np.hsplit(ranks[:, variant.cards_laid :], [variant.stock_size])
    any_waste = np.full(len(decks), ANY_WASTE, np.uint8)
    wastes = any_waste if variant.first_waste == "any" else ranks[:, layout.size].copy()
    return Deals(tableaus.copy(), wastes, stocks.copy(), out_of_play)


def as_ranks(cards: Iterable[Card]) -> Bytes:
    """Return the cards' ranks, with FACE_DOWN for one that is unseen."""
    return np.array([FACE_DOWN if card == UNSEEN else rank_of(card) for card in cards], np.uint8)


def ranks_of(position: Position) -> Ranks:
    """Return a position as arrays of ranks."""
    layout, cells = position.variant.layout, position.cells()
    tableau = np.full(layout.size, NO_CARD, np.uint8)
    tableau[list(cells)] = as_ranks(cells.values())
    if position.waste:
        waste = rank_of(position.waste)
    else:
        waste = ANY_WASTE if position.variant.first_waste == "any" else NO_CARD
    return Ranks(tableau.reshape(layout.piles, layout.height), waste, as_ranks(position.stock))


def suitless(ranks: Ranks, variant: Variant) -> Position:
    """Return a position with no suits that plays just as these ranks do."""
    names = (*RANKS, JOKER)
    piles = (tuple(names[r] for r in pile if r != NO_CARD) for pile in ranks.tableau.tolist())
    waste = None if ranks.waste == NO_CARD else names[ranks.waste]
    return Position(variant, tuple(piles), waste, tuple(names[r] for r in ranks.stock.tolist()))


class Fits(NamedTuple):
    """Which ranks go on which, in the forms that kernels look up."""

    accepts: Integers  # by the waste's rank, a bit for each rank that it accepts
    hosts: Integers  # by a card's rank, a bit for each rank that accepts it
    # The same two with Jokers aside: a row for the rank below and one for that above, or NO_CARD.
    neighbours: Bytes
    host_neighbours: Bytes


@cache
def fits_of(variant: Variant) -> Fits:
    """Return a game's tables of which ranks go on which. They are shared: change only a copy."""
    pairs, ranks = np.zeros((RANK_CODES, RANK_CODES), np.bool_), np.arange(RANK_CODES)
    pairs[:KINDS, :KINDS] = [[variant.accepts(w, r) for r in range(KINDS)] for w in range(KINDS)]
    beside = (ranks + np.array([[-1], [1]])) % RANK_COUNT
    # `pairs` is by the waste's rank and then a card's, so its transpose gives each card's hosts.
    bits = (each @ (1 << ranks.astype(np.int64)) for each in (pairs, pairs.T))
    is_beside = (each[ranks, beside] & (ranks < RANK_COUNT) for each in (pairs, pairs.T))
    return Fits(*bits, *(np.where(each, beside, NO_CARD).astype(np.uint8) for each in is_beside))


def next_hosts(stock: Bytes, accepts: Integers) -> Bytes:
    """Return a table of how far to draw to reach each rank's next host.

    It is indexed by rank and cards drawn so far, and gives the total cards drawn, or NO_HOST.
    """
    is_host = (accepts[stock] >> np.arange(RANK_CODES)[:, None]) & 1
    hosts = np.full((RANK_CODES, len(stock) + 1), NO_HOST, np.uint8)
    hosts[:, :-1] = np.where(is_host, np.arange(1, len(stock) + 1), NO_HOST)
    return np.minimum.accumulate(hosts[:, ::-1], axis=1)[:, ::-1].copy()
