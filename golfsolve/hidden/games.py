"""Kernels in which a player of `policies` plays whole games, on real deals or sampled ones."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.ranks import FACE_DOWN
from golfsolve.hidden.policies import WEIGHTED, choose
from golfsolve.hidden.table import DRAW, draw, playable, random_below, set_up, take
from golfsolve.jit import as_int, helper, kernel
from golfsolve.jit.arrays import Bytes, Integers


@helper
def _play_on(
    table: Any, cells: Bytes, stock: Bytes, policy: int, patience: int, line: Bytes
) -> int:
    """Play to the end and return the score. The moves go in `line`, unless that is empty."""
    count = 0
    while table.cards_left:
        piles = playable(table, table.waste)
        if not (piles or table.stock_left):
            break
        move = choose(table, piles, policy, patience)
        if move == DRAW:
            draw(table, stock)
        else:
            take(table, move, cells)
        if len(line):
            line[count] = move
            count += 1
    return as_int(table.cards_left or -table.stock_left)


@kernel
def play_deals(
    tables: NDArray[np.void],
    views: Bytes,
    wastes: Bytes,
    unseen: Bytes,
    cells: Bytes,
    stocks: Bytes,
    policy: int,
    patience: int,
    line: Bytes,
    scores: Integers,
) -> None:
    """Play each deal, and fill `scores` by deal and attempt. Attempts differ in random choices.

    `views`, `wastes` and `unseen` are what the player knows of each deal, and must agree with
    `cells` and `stocks`, where the cards really lie. `line` is empty, or has room for every move.
    """
    table: Any = tables[0]
    for deal in range(len(scores)):
        for attempt in range(scores.shape[1]):
            waste, stock = as_int(wastes[deal]), stocks[deal]
            set_up(table, views[deal], waste, len(stock), unseen[deal], attempt)
            scores[deal, attempt] = _play_on(table, cells[deal], stock, policy, patience, line)


@kernel
def first_choice(
    tables: NDArray[np.void], view: Bytes, waste: int, stock_size: int, unseen: Bytes, patience: int
) -> int:
    """Return the weighted player's move. The view must have a legal move."""
    table: Any = tables[0]
    set_up(table, view, waste, stock_size, unseen, as_int(0))
    return choose(table, playable(table, waste), as_int(WEIGHTED), patience)


@kernel
def play_out(
    tables: NDArray[np.void],
    view: Bytes,
    waste: int,
    stock_size: int,
    unseen: Bytes,
    moves: Integers,
    patience: int,
    salt: int,
    cells: Bytes,
    scores: Integers,
) -> None:
    """Fill `scores` with playouts, by sampled deal and first move. The moves must be legal.

    `unseen` is shuffled in place for each deal: its first cards are the stock, and the next lie
    face down. `salt` picks the shuffles, and `cells` is working memory.
    """
    table: Any = tables[0]
    set_up(table, view, waste, stock_size, unseen, salt)
    # `set_up` reseeds the table's generator for each playout, so the shuffles keep their own state.
    shuffle_state = table.random
    for sample in range(len(scores)):
        table.random = shuffle_state
        for card in range(len(unseen) - 1, 0, -1):
            other = random_below(table, card + 1)
            unseen[card], unseen[other] = unseen[other], unseen[card]
        shuffle_state, dealt = table.random, stock_size
        for cell in range(len(view)):
            if view[cell] == FACE_DOWN:
                cells[cell] = unseen[dealt]
                dealt += 1
        stock = unseen[:stock_size]
        for number in range(len(moves)):
            set_up(table, view, waste, stock_size, unseen, sample)
            if moves[number] == DRAW:
                draw(table, stock)
            else:
                take(table, moves[number], cells)
            score = _play_on(table, cells, stock, as_int(WEIGHTED), patience, cells[:0])
            scores[sample, number] = score
