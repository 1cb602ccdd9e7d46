"""Sets the quick players to work on deals and positions."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from golfsolve.dealing.sources import Bytes, Integers
from golfsolve.engines.players.games import play_deals, play_out
from golfsolve.engines.players.policies import GREEDY, NOISE, RANDOM, WEIGHTED
from golfsolve.engines.players.table import DRAW, new_table
from golfsolve.engines.players.weights import ORDINARY_NOISE, weights_for
from golfsolve.engines.ranks import FACE_DOWN, NO_CARD, Deals, as_ranks, ranks_of
from golfsolve.game.position import Position, Source
from golfsolve.game.variants import Variant

Quick: TypeAlias = Literal["random", "greedy", "weighted", "ordinary"]  # the last has noise

# The most cards tried in looking down the runs from one first card. Runs in Golf are seldom so
# many, but with a dozen columns to choose from, finding the very longest would be solving the game.
GREEDY_PATIENCE, WEIGHTED_PATIENCE = 1000, 40

_POLICIES = {
    "random": (RANDOM, 0),
    "greedy": (GREEDY, GREEDY_PATIENCE),
    "weighted": (WEIGHTED, WEIGHTED_PATIENCE),
    "ordinary": (WEIGHTED, WEIGHTED_PATIENCE),
}
_NO_LINE = np.empty(0, np.uint8)


def _table(variant: Variant, player: Quick) -> NDArray[np.void]:
    tables = new_table(variant)
    tables["weights"] = weights_for(variant)
    tables["weights"][0, NOISE] = ORDINARY_NOISE * (player == "ordinary")
    return tables


def scores_of_deals(deals: Deals, variant: Variant, player: Quick, attempts: int = 1) -> Integers:
    """By deal and attempt."""
    cells = deals.tableaus.reshape(len(deals), -1)
    covered = np.array([cell not in variant.face_up for cell in range(variant.tableau_size)])
    views = np.where(covered, np.uint8(FACE_DOWN), cells)
    unseen = np.hstack([cells[:, covered], deals.stocks, deals.out_of_play])
    scores = np.empty((len(deals), attempts), np.int64)
    known = (views, deals.wastes, np.ascontiguousarray(unseen))
    play_deals(
        _table(variant, player), *known, cells, deals.stocks, *_POLICIES[player], _NO_LINE, scores
    )
    return scores


def line_of(position: Position, player: Quick, attempts: int = 1) -> tuple[list[Source], Integers]:
    """The moves of the last attempt at a position whose cards are known, and all the scores."""
    view, (cells, waste, stock) = position.view(), ranks_of(position)
    known = (
        ranks_of(view).tableau.reshape(1, -1),
        np.array([waste], np.uint8),
        as_ranks(view.pool)[None],
    )
    line = np.full(cells.size + len(stock), NO_CARD + DRAW, np.uint8)
    scores = np.empty((1, attempts), np.int64)
    dealt = cells.reshape(1, -1), stock[None]
    play_deals(_table(position.variant, player), *known, *dealt, *_POLICIES[player], line, scores)
    return [
        "stock" if move == DRAW else move + 1 for move in line.tolist() if move <= DRAW
    ], scores[0]


class Playouts:
    """The weighted player's games from a view, on fresh deals of the cards that it cannot see."""

    def __init__(self, view: Position) -> None:
        tableau, waste, stock = ranks_of(view)
        self._unseen: Bytes = np.sort(as_ranks(view.pool))
        self._view = (
            _table(view.variant, "weighted"),
            tableau.ravel(),
            waste,
            len(stock),
            self._unseen,
        )
        self._rounds = 0

    def scores(self, moves: Sequence[Source], samples: int) -> Integers:
        """By deal and first move."""
        firsts = np.array([DRAW if move == "stock" else move - 1 for move in moves], np.int64)
        scores, cells = np.empty((samples, len(moves)), np.int64), np.empty_like(self._view[1])
        self._rounds += 1
        play_out(*self._view, firsts, WEIGHTED_PATIENCE, self._rounds, cells, scores)
        return scores
