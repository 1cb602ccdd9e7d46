"""Runs the quick players, those of `policies`, on deals and positions."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.position import Position, Source
from golfsolve.game.ranks import FACE_DOWN, Deals, as_ranks, ranks_of
from golfsolve.game.variants import Variant
from golfsolve.hidden.games import play_deals
from golfsolve.hidden.policies import GREEDY, RANDOM, WEIGHTED
from golfsolve.hidden.table import DRAW, new_table
from golfsolve.hidden.weights import best_weights, ordinary_weights
from golfsolve.jit.arrays import Integers

# The ordinary player, which is used to grade deals, is a weighted one with noise in its choices.
Quick: TypeAlias = Literal["random", "greedy", "weighted", "ordinary"]

WEIGHTED_PATIENCE = 10
# Each player's policy and its *patience*: the most plays that it tries in searching the runs from
# one first card. With a dozen columns, finding the very longest run would be solving the game.
_POLICIES = {
    "random": (RANDOM, 0),
    "greedy": (GREEDY, 1000),
    "weighted": (WEIGHTED, WEIGHTED_PATIENCE),
    "ordinary": (WEIGHTED, 40),
}
_NO_LINE = np.empty(0, np.uint8)


def table_for(variant: Variant, player: Quick) -> NDArray[np.void]:
    """Return a new workspace for this game (see `table`), with the player's weights."""
    tables = new_table(variant)
    tables[0]["weights"] = (ordinary_weights if player == "ordinary" else best_weights)(variant)
    return tables


def scores_of_deals(deals: Deals, variant: Variant, player: Quick, attempts: int = 1) -> Integers:
    """Play each deal `attempts` times, and return the scores by deal and attempt."""
    cells = deals.tableaus.reshape(len(deals), -1)
    covered = np.array([cell not in variant.face_up for cell in range(variant.tableau_size)])
    views = np.where(covered, np.uint8(FACE_DOWN), cells)
    unseen = np.hstack([cells[:, covered], deals.stocks, deals.out_of_play])
    scores = np.empty((len(deals), attempts), np.int64)
    known = (views, deals.wastes, np.ascontiguousarray(unseen))
    dealt, policy = (cells, deals.stocks), _POLICIES[player]
    play_deals(table_for(variant, player), *known, *dealt, *policy, _NO_LINE, scores)
    return scores


def line_of(position: Position, player: Quick, attempts: int = 1) -> tuple[list[Source], Integers]:
    """Play a known position, and return the last attempt's moves and every attempt's score."""
    view, (cells, waste, stock) = position.view(), ranks_of(position)
    seen = ranks_of(view).tableau.reshape(1, -1)
    known = seen, np.array([waste], np.uint8), as_ranks(view.pool)[None]
    line = np.full(cells.size + len(stock), DRAW + 1, np.uint8)
    scores = np.empty((1, attempts), np.int64)
    dealt, policy = (cells.reshape(1, -1), stock[None]), _POLICIES[player]
    play_deals(table_for(position.variant, player), *known, *dealt, *policy, line, scores)
    moves = [move for move in line.tolist() if move <= DRAW]
    return ["stock" if move == DRAW else move + 1 for move in moves], scores[0]
