"""Fills in the workspace's tables for one deal, before its search. `state.WORKSPACE` lists them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.ranks import KINDS, NO_CARD
from golfsolve.jit import as_int, helper, kernel
from golfsolve.jit.vectors import load, maximum, store
from golfsolve.search.plays import find_levels
from golfsolve.search.state import ENDING_SHIFT, NEVER, UNCOVERING_SHIFT, WASTE_SHIFT


@helper
def _read_tableau(work: Any, cells: NDArray[np.uint8]) -> None:
    """Fill the tables indexed by level, count the cards, and put the tableau's number in `start`.

    The entries for an empty chain are never written, and are assumed to be zero.
    """
    work.start = work.cards = 0
    for chain in range(work.chains):
        bottom = work.chain_offsets[chain] + 1
        ending = (1 - work.uncovers[bottom]) << (ENDING_SHIFT + cells[work.cell[bottom]])
        for level in range(bottom, work.chain_offsets[chain + 1]):
            rank = as_int(cells[work.cell[level]])
            if rank == NO_CARD:
                break
            own_slack = load(work.supplies, rank) - load(work.demands, rank)
            store(work.chain_slack, level, load(work.chain_slack, level - 1) + own_slack)
            uncovering = work.uncovers[level] << (UNCOVERING_SHIFT + rank)
            work.facts[level] = (1 << rank) | uncovering | ending
            work.top[level] = rank
            work.burden[level] = work.burden[level - 1] + work.card_burden[level, rank]
            work.cards += 1
            work.start += work.strides[chain]


@helper
def _read_stock(work: Any, stock: NDArray[np.uint8]) -> None:
    """Fill `stock_slack` and `next_draw`, from the stock's last card to its first."""
    work.stock_size = size = len(stock)
    store(work.stock_slack, size, 0)
    for rank in range(KINDS):
        work.next_draw[size, rank] = work.next_draw[NEVER, rank] = NEVER
    for drawn in range(size - 1, -1, -1):
        card, later = stock[drawn], drawn + 1
        store(work.stock_slack, drawn, load(work.stock_slack, later) + load(work.supplies, card))
        for rank in range(KINDS):
            accepted = (work.accepts[card] >> rank) & 1
            work.next_draw[drawn, rank] = later if accepted else work.next_draw[later, rank]


@helper
def _slack_from_unplayed_cards(work: Any) -> None:
    """Fill `unplayed_slack`: for each n, the most slack that a group gains if up to n cards stay.

    A line that does not win leaves cards in the tableau, and those need no hosts. What stays is the
    bottom of each chain, so this is a knapsack problem with one choice for each chain.
    """
    for staying in range(work.cards + 1):
        store(work.unplayed_slack, staying, 0)
    find_levels(work, work.start)
    for chain in range(work.chains):
        offset = work.chain_offsets[chain]
        tallest = work.levels[chain] - offset
        for staying in range(work.cards, 0, -1):
            most = load(work.unplayed_slack, staying)
            for height in range(1, min(tallest, staying) + 1):
                elsewhere = load(work.unplayed_slack, staying - height)
                most = maximum(most, elsewhere - load(work.chain_slack, offset + height))
            store(work.unplayed_slack, staying, most)


@kernel
def set_deal(
    workspace: NDArray[np.void], cells: NDArray[np.uint8], waste: int, stock: NDArray[np.uint8]
) -> None:
    """Put a position into the workspace, with the empty line as the best so far.

    This assumes that `tables.new_workspace` made the workspace for the position's game. `cells` is
    the flattened tableau, and `stock` starts with the next card to be drawn.
    """
    work: Any = workspace[0]
    _read_tableau(work, cells)
    _read_stock(work, stock)
    _slack_from_unplayed_cards(work)
    work.start |= waste << WASTE_SHIFT
    work.best_line[work.cards] = work.start
    work.best_score = work.cards or -work.stock_size
    work.nodes = 0
