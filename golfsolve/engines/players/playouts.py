"""Moves valued by the weighted player's games, on fresh deals of the cards that it cannot see."""

import math
from collections.abc import Sequence

import numpy as np

from golfsolve.dealing.sources import Integers
from golfsolve.engines import Values
from golfsolve.engines.players.games import play_out
from golfsolve.engines.players.quick import WEIGHTED_PATIENCE, table_for
from golfsolve.engines.players.table import DRAW
from golfsolve.engines.ranks import as_ranks, ranks_of
from golfsolve.game.layout import GOLF
from golfsolve.game.position import Position, Source
from golfsolve.game.rules import Goal

# Playouts go in rounds, each for the moves that may still be best. A round plays about this many
# cards for each move; fewer in a game larger than Golf, which has more moves and longer runs.
ROUNDS, ROUND_CARDS = 6, 4000
_DOUBT = 2.0  # standard errors: a move that is further behind drops out
_SURE_WINS = 10  # a move that has won this many playouts, and lost none, needs no more
_STROKE = 0.01  # a card left costs this share of a win


class _Playouts:
    def __init__(self, view: Position) -> None:
        tableau, self._waste, stock = ranks_of(view)
        self._tables, self._cells = table_for(view.variant, "weighted"), tableau.ravel()
        self._draws, self._unseen, self._rounds = len(stock), np.sort(as_ranks(view.pool)), 0

    def scores(self, moves: Sequence[Source], samples: int) -> Integers:
        """By deal and first move."""
        firsts = np.array([DRAW if move == "stock" else move - 1 for move in moves], np.int64)
        scores, dealt = np.empty((samples, len(moves)), np.int64), np.empty_like(self._cells)
        view = self._cells, self._waste, self._draws, self._unseen
        self._rounds += 1
        play_out(self._tables, *view, firsts, WEIGHTED_PATIENCE, self._rounds, dealt, scores)
        return scores


def by_playouts(view: Position, goal: Goal) -> Values:
    """A move's value is the winner's, less how far it fell behind on the deals that both met."""
    playouts, running = _Playouts(view), [move.source for move in view.legal_moves()]
    cards = ROUND_CARDS * min(GOLF.size / view.variant.tableau_size, 1) ** 1.5
    samples = max(int(cards) // (view.cards_left + len(view.stock)), 5)
    scores = np.empty((0, len(running)))
    behind: Values = {}
    for _ in range(ROUNDS):
        scores = np.vstack([scores, playouts.scores(running, samples)])
        worth = (scores <= 0) - _STROKE * scores if goal == "win" else -scores
        gaps = worth[:, [worth.mean(axis=0).argmax()]] - worth
        means = gaps.mean(axis=0)
        stays = means <= _DOUBT * gaps.std(axis=0) / math.sqrt(len(gaps))
        behind |= dict(zip(running, means.tolist(), strict=True))
        best = scores[:, means.argmin()]
        running = [move for move, stay in zip(running, stays, strict=True) if stay]
        scores = scores[:, stays]
        is_sure = goal == "win" and len(best) >= _SURE_WINS and (best <= 0).all()
        if len(running) == 1 or is_sure:
            break
    if goal == "score":
        return {source: float(best.mean()) + gap for source, gap in behind.items()}
    chance = float((best <= 0).mean())
    return {source: max(chance - gap, 0.0) for source, gap in behind.items()}
