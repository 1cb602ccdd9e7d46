"""One deal's tables, worked out before its search. `encoding.BOARD` says what each holds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.kernels.encoding import (
    ENDING_SHIFT,
    NEVER,
    NO_CARD,
    RANK_COUNT,
    TABLEAU_SHIFT,
    UNCOVERING_SHIFT,
    WASTE_SHIFT,
)
from golfsolve.kernels.jit import as_int, helper, kernel
from golfsolve.kernels.plays import height_of
from golfsolve.kernels.vectors import load, maximum, store


@helper
def _read_tableau(board: Any, tableau: NDArray[np.uint8]) -> None:
    """Entries for height 0 are never written: they stay zero."""
    board.start = board.cards = 0
    for column in range(board.columns):
        covers_another = board.covers_another[column]
        ending = (1 - covers_another) << (ENDING_SHIFT + tableau[column, 0])
        for beneath in range(tableau.shape[1]):
            rank = as_int(tableau[column, beneath])
            if rank == NO_CARD:
                break
            below, here = (column, beneath), (column, beneath + 1)
            own_slack = load(board.supplies, rank) - load(board.demands, rank)
            store(board.column_slack, here, load(board.column_slack, below) + own_slack)
            uncovering = (beneath + covers_another > 0) << (UNCOVERING_SHIFT + rank)
            board.facts[here] = (1 << rank) | uncovering | ending
            board.top[here] = rank
            board.burden[here] = board.burden[below] + board.card_burden[beneath, rank]
            board.cards += 1
            board.start += 1 << (TABLEAU_SHIFT + column * board.height_bits)


@helper
def _read_stock(board: Any, stock: NDArray[np.uint8]) -> None:
    board.stock_size = size = len(stock)
    store(board.stock_slack, size, 0)
    board.within_reach[size] = 0
    for rank in range(RANK_COUNT):
        board.next_draw[size, rank] = board.next_draw[NEVER, rank] = NEVER
    for drawn in range(size - 1, -1, -1):
        card, later = stock[drawn], drawn + 1
        store(board.stock_slack, drawn, load(board.stock_slack, later) + load(board.supplies, card))
        board.within_reach[drawn] = board.within_reach[later] | board.accepts[card]
        for rank in range(RANK_COUNT):
            accepted = (board.accepts[card] >> rank) & 1
            board.next_draw[drawn, rank] = later if accepted else board.next_draw[later, rank]


@helper
def _work_out_excuses(board: Any) -> None:
    """For each n, the most slack that a group can gain if up to n cards stay in the tableau.

    What stays is the bottom of each column, so this is a knapsack with one choice a column.
    """
    for staying in range(board.cards + 1):
        store(board.excused, staying, 0)
    for column in range(board.columns):
        tallest = height_of(board, board.start, column)
        for staying in range(board.cards, 0, -1):
            most = load(board.excused, staying)
            for height in range(1, min(tallest, staying) + 1):
                elsewhere = load(board.excused, staying - height)
                most = maximum(most, elsewhere - load(board.column_slack, (column, height)))
            store(board.excused, staying, most)


@kernel
def set_deal(
    boards: NDArray[np.void], tableau: NDArray[np.uint8], waste: int, stock: NDArray[np.uint8]
) -> None:
    """Put a deal on a board that has its game, with the empty line as the best so far."""
    board: Any = boards[0]
    _read_tableau(board, tableau)
    _read_stock(board, stock)
    _work_out_excuses(board)
    board.start |= waste << WASTE_SHIFT
    board.best_line[board.cards] = board.start
    board.best_score = board.cards or -board.stock_size
    board.nodes = 0
