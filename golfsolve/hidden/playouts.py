"""Values moves by playouts: games that the weighted player finishes after the move.

Each playout deals the unseen cards afresh, and all the moves are tried on the same deals.
"""

import math

import numpy as np
from numpy.typing import NDArray

from golfsolve.game.layout import GOLF
from golfsolve.game.position import Position, Source
from golfsolve.game.ranks import as_ranks, ranks_of
from golfsolve.game.rules import Goal
from golfsolve.hidden import Values
from golfsolve.hidden.quick import DRAW, first_choice, new_sight, play_out
from golfsolve.jit import Integers

Floats = NDArray[np.float64]

# Playouts go in rounds, each for the moves that may still be best. A round plays about this many
# cards for each move; fewer in a game larger than Golf, which has more moves and longer runs.
ROUNDS, ROUND_CARDS = 6, 4000
# A value shown to the player uses as many deals as STATED_ROUNDS rounds, or _FEWEST_STATED if more.
STATED_ROUNDS, _FEWEST_STATED = 10, 100
_DOUBT = 2.0  # a move drops out once it is more than this many standard errors behind the best
_SURE_WINS = 10  # a move that has won this many playouts, and lost none, needs no more

# Moves are compared in units of one win. By goal, this is what one point of score is worth.
_STROKE = {"win": 0.01, "score": 0.05}
# A prior keeps a few noisy playouts from overruling the weighted player's choice. It expects any
# other move to cost _PLAY_COST, or _DRAW_COST for a draw, with a standard deviation of _SPREAD.
_PLAY_COST, _DRAW_COST, _SPREAD = 0.02, 0.06, 0.04


class _Playouts:
    """The playouts of one view. Each round has new deals."""

    def __init__(self, view: Position, first_round: int = 0) -> None:
        tableau, waste, stock = ranks_of(view)
        self._cells, self._rounds = tableau.ravel(), first_round
        unseen = np.sort(as_ranks(view.pool))
        self._view = new_sight(view.variant, "weighted"), self._cells, waste, len(stock), unseen

    def expected_costs(self, moves: Integers) -> Floats:
        """Return what the prior expects each move to cost."""
        own = first_choice(*self._view)
        return np.where(moves == own, 0, np.where(moves == DRAW, _DRAW_COST, _PLAY_COST))

    def scores(self, moves: Integers, samples: int) -> Integers:
        """Play one round, and return the scores by deal and first move."""
        scores, dealt = np.empty((samples, len(moves)), np.int64), np.empty_like(self._cells)
        self._rounds += 1
        play_out(*self._view, moves, self._rounds, dealt, scores)
        return scores


def _gaps(worth: Floats, expected_costs: Floats) -> tuple[Floats, float]:
    """Return how far each move's posterior mean is behind the best, and the standard error.

    `worth` has the playouts' results, by deal and move.
    """
    deals, moves = worth.shape
    means = worth.sum(axis=0) / deals
    # All moves were tried on the same deals, so each deal's mean is subtracted. The 0.1 keeps a few
    # playouts that happen to agree from looking certain.
    noise = worth - worth.sum(axis=1, keepdims=True) / moves - (means - means.sum() / moves)
    variance = 2 * (np.square(noise).sum() + 0.1) / ((deals - 1) * (moves - 1) + 1) / deals
    trust = _SPREAD**2 / (_SPREAD**2 + variance)
    belief = trust * means - (1 - trust) * expected_costs
    return belief.max() - belief, math.sqrt(variance * trust)


def _as_moves(sources: list[Source]) -> Integers:
    return np.array([DRAW if source == "stock" else source - 1 for source in sources], np.int64)


def _samples_in_a_round(view: Position) -> int:
    cards = ROUND_CARDS * min(GOLF.size / view.variant.tableau_size, 1) ** 0.75
    return max(int(cards) // (view.cards_left + len(view.stock)), 5)


def rank_by_playouts(view: Position, goal: Goal) -> Values:
    """Return values that rank the moves, from rounds of playouts in which poor moves drop out.

    A move's value is the winner's, less how far it was behind when it dropped out.
    """
    sources = [move.source for move in view.legal_moves()]
    moves, samples, playouts = _as_moves(sources), _samples_in_a_round(view), _Playouts(view)
    costs, running = playouts.expected_costs(moves), np.arange(len(moves))
    scores, behind = np.empty((0, len(moves))), np.zeros(len(moves))
    for _ in range(ROUNDS):
        scores = np.vstack([scores, playouts.scores(moves[running], samples)])
        wins = scores <= 0 if goal == "win" else 0
        gaps, error = _gaps(wins - _STROKE[goal] * scores, costs[running])
        behind[running], best, stays = gaps, scores[:, gaps.argmin()], gaps <= _DOUBT * error
        running, scores = running[stays], scores[:, stays]
        is_sure = goal == "win" and len(best) >= _SURE_WINS and (best <= 0).all()
        if len(running) == 1 or is_sure:
            break
    if goal == "score":
        values = best.mean() + behind / _STROKE[goal]
    else:
        values = np.maximum((best <= 0).mean() - behind, 0)
    return dict(zip(sources, values.tolist(), strict=True))


def value_by_playouts(view: Position, goal: Goal, sources: list[Source]) -> Values:
    """Return each move's share of wins, or its mean score, in one large round of playouts.

    The deals differ from those of `rank_by_playouts`, whose winner was partly just lucky in them.
    """
    samples = max(STATED_ROUNDS * _samples_in_a_round(view), _FEWEST_STATED)
    scores = _Playouts(view, first_round=ROUNDS).scores(_as_moves(sources), samples)
    # Half a win and half a loss are added, since no sample shows that a chance is 0 or 1.
    values = ((scores <= 0).sum(0) + 0.5) / (samples + 1) if goal == "win" else scores.mean(0)
    return dict(zip(sources, values.tolist(), strict=True))
