"""The expert: it values each move of a view by the best method that it can afford.

It is given a view and nothing else, and its advice owes nothing to earlier moves. Work is counted
in tableaus, nodes and playouts, never in seconds, so its advice is the same on any machine.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from golfsolve.engines.choice import lattice_lacks
from golfsolve.engines.players.odometer import count_tableaus
from golfsolve.engines.players.planners import Plan, exact_states
from golfsolve.engines.players.quick import Playouts
from golfsolve.game.cards import UNSEEN, rank_of
from golfsolve.game.layout import GOLF
from golfsolve.game.position import Position, Source
from golfsolve.game.rules import Goal

Values = dict[Source, float]

# The most work for one move, in pairs of a tableau and a state of the stock.
LATTICE_PAIRS = 30_000_000
EXACT_PAIRS = 300_000
MIXED_PAIRS = 5_100_000
SEARCH_NODES = 500_000
# Playouts go in rounds, each for the moves that may still be best. A round plays about this many
# cards for each move; fewer in a game larger than Golf, which has more moves and longer runs.
ROUNDS, ROUND_CARDS = 6, 4000
_DOUBT = 2.0  # standard errors: a move that is further behind drops out
_SURE_WINS = 10  # a move that has won this many playouts, and lost none, needs no more
_STROKE = 0.01  # in playouts, a card left costs this share of a win

# Both estimates are low: cards put back may never come, and the expert outplays its playouts. Their
# log odds are scaled and shifted by these, fitted to exact values in Golf and to wins in TriPeaks.
_PLANNER_FIT, _PLAYOUT_FIT = (1.15, 1.55), (1.0, 0.15)


class Advice(NamedTuple):
    values: Values  # best first
    exact: bool


class Expert:
    """It keeps its latest plans only to save time. `heartbeat` may raise to stop it."""

    def __init__(self, heartbeat: Callable[[], None] = lambda: None) -> None:
        self._heartbeat = heartbeat
        self._plans: dict[Goal, Plan] = {}

    def advise(self, view: Position, goal: Goal) -> Advice:
        """Moves with the same chance to win, as when there is none, go by their expected score."""
        assert view.stock_hidden
        values, exact = self._value_moves(view, goal)
        if goal == "score":
            return Advice(dict(sorted(values.items(), key=lambda pair: pair[1])), exact)
        best, scores = max(values.values()), dict.fromkeys(values, 0.0)
        tied = [source for source, value in values.items() if value >= best * (1 - 1e-6)]
        if len(tied) > 1 and (exact or not 0 < best < 0.99):
            scores, _ = self._value_moves(view, "score", is_tie_break=True)
            values |= dict.fromkeys(tied, best)
        return Advice(
            dict(sorted(values.items(), key=lambda pair: (-pair[1], scores[pair[0]]))), exact
        )

    def _value_moves(self, view: Position, goal: Goal, is_tie_break: bool = False) -> Advice:
        self._heartbeat()
        if any(UNSEEN in column for column in view.columns):
            return Advice(_by_playouts(view, goal), False)
        tableaus, states = count_tableaus(view), exact_states(view)
        has_lattice = not (is_tie_break or lattice_lacks(view.variant))
        if tableaus * max(states, 16) <= EXACT_PAIRS // (4 if has_lattice or is_tie_break else 1):
            return Advice(self._by_plan(view, goal, is_exact=True), True)
        if not view.stock or len(set(map(rank_of, view.pool))) == 1:
            return _by_search(view, goal, self._heartbeat)
        if has_lattice and tableaus * max(states, 200) <= LATTICE_PAIRS:
            from golfsolve.engines.hidden.runner import value_moves

            return Advice(value_moves([view], goal, lambda done: self._heartbeat())[0], True)
        # Most numbers of a layout with covers are no tableau, and cost little.
        if tableaus * max(len(view.stock), 16) > MIXED_PAIRS * (
            1 if view.variant.layout.is_columns else 3
        ):
            return Advice(_by_playouts(view, goal), False)
        values = self._by_plan(view, goal, is_exact=False)
        return Advice(_calibrated(values, *_PLANNER_FIT) if goal == "win" else values, False)

    def _by_plan(self, view: Position, goal: Goal, is_exact: bool) -> Values:
        if goal not in self._plans or not self._plans[goal].covers(view, goal, is_exact):
            self._plans[goal] = Plan(view, goal, is_exact)
        return self._plans[goal].values(view)


def _calibrated(chances: Values, scale: float, shift: float) -> Values:
    wins = {source: chance**scale * math.exp(shift) for source, chance in chances.items()}
    return {source: win / (win + (1 - chances[source]) ** scale) for source, win in wins.items()}


def _by_search(view: Position, goal: Goal, heartbeat: Callable[[], None]) -> Advice:
    """Nothing is left to chance, so the position can be solved."""
    from golfsolve.engines.search.plan import Searcher

    known = replace(view, stock=view.pool[: len(view.stock)], stock_hidden=False, unseen=())
    searcher, values, exact = Searcher(view.variant, heartbeat), {}, True
    nodes = SEARCH_NODES if goal == "win" else SEARCH_NODES // 25
    for move in known.legal_moves():
        found = searcher.solve(known.after(move), goal, nodes)
        exact &= found.status != "unknown" if goal == "win" else found.optimal
        chance = {"won": 1.0, "lost": 0.0, "unknown": 0.5}[found.status]
        values[move.source] = chance if goal == "win" else float(found.score)
    return Advice(values, exact)


def _by_playouts(view: Position, goal: Goal) -> Values:
    """A move's value is the winner's, less how far it fell behind on the deals that both met."""
    playouts, running = Playouts(view), [move.source for move in view.legal_moves()]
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
        running, scores = (
            [m for m, stay in zip(running, stays, strict=True) if stay],
            scores[:, stays],
        )
        is_sure = goal == "win" and len(best) >= _SURE_WINS and (best <= 0).all()
        if len(running) == 1 or is_sure:
            break
    if goal == "score":
        return {source: float(best.mean()) + gap for source, gap in behind.items()}
    chance = float((best <= 0).mean())
    return _calibrated(
        {source: max(chance - gap, 0.0) for source, gap in behind.items()}, *_PLAYOUT_FIT
    )
