"""The expert: it values each move of a view by the best method that it can afford.

It is given a view and nothing else, and keeps nothing from one move to the next. Work is counted in
tableaus, nodes and playouts, never in seconds, so its advice is the same on any machine.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from golfsolve.engines.choice import lattice_lacks
from golfsolve.engines.players import planner
from golfsolve.engines.players.quick import Playouts
from golfsolve.game.cards import UNSEEN, rank_of
from golfsolve.game.position import Position, Source
from golfsolve.game.rules import Goal

Values = dict[Source, float]

# The most work for one move, in pairs of a tableau and a state of the stock.
LATTICE_PAIRS = 30_000_000
EXACT_PAIRS = 500_000
MIXED_PAIRS = 6_000_000
SEARCH_NODES = 500_000
# Playouts go in rounds, each for the moves that may still be best. A round plays about this many
# cards for each move.
ROUNDS, ROUND_CARDS = 6, 4000
_DOUBT = 2.0  # standard errors: a move that is further behind drops out
_STROKE = 0.01  # in playouts, a card left costs this share of a win

# Added to the log odds of an estimate, so that on average it is the expert's real chance.
_PLANNER_SHIFT, _PLAYOUT_SHIFT = 0.0, 0.0


class Advice(NamedTuple):
    values: Values  # best first
    exact: bool


def advise(view: Position, goal: Goal, heartbeat: Callable[[], None] = lambda: None) -> Advice:
    """Moves with the same chance to win, as when there is none, go by their expected score."""
    assert view.stock_hidden
    values, exact = _value_moves(view, goal, heartbeat)
    if goal == "score":
        return Advice(_in_order(values, values.__getitem__), exact)
    best = max(values.values())
    scores = dict.fromkeys(values, 0.0)
    if sum(value >= best * (1 - 1e-6) for value in values.values()) > 1:
        scores, _ = _value_moves(view, "score", heartbeat)
        values = {source: best if v >= best * (1 - 1e-6) else v for source, v in values.items()}
    return Advice(_in_order(values, lambda source: (-values[source], scores[source])), exact)


def _in_order(values: Values, key: Callable[[Source], float | tuple[float, float]]) -> Values:
    return {source: values[source] for source in sorted(values, key=key)}


def _value_moves(view: Position, goal: Goal, heartbeat: Callable[[], None]) -> tuple[Values, bool]:
    heartbeat()
    if any(UNSEEN in column for column in view.columns):
        return _by_playouts(view, goal), False
    tableaus, states = planner.count_tableaus(view), planner.exact_states(view)
    if tableaus * max(states, 16) <= EXACT_PAIRS:
        return planner.plan(view, planner.exact_model(view), goal), True
    if not view.stock or len(set(map(rank_of, view.pool))) == 1:
        return _by_search(view, goal, heartbeat)
    if not lattice_lacks(view.variant) and tableaus * max(states, 200) <= LATTICE_PAIRS:
        from golfsolve.engines.hidden.runner import value_moves

        return value_moves([view], goal, lambda done: heartbeat())[0], True
    if tableaus * max(len(view.stock) + 1, 16) > MIXED_PAIRS:
        return _by_playouts(view, goal), False
    values = planner.plan(view, planner.mixed_model(view), goal)
    return _shifted(values, _PLANNER_SHIFT) if goal == "win" else values, False


def _shifted(chances: Values, shift: float) -> Values:
    factor = math.exp(shift)
    return {source: p * factor / (p * factor + 1 - p) for source, p in chances.items()}


def _by_search(view: Position, goal: Goal, heartbeat: Callable[[], None]) -> tuple[Values, bool]:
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
    return values, exact


def _by_playouts(view: Position, goal: Goal) -> Values:
    """A move's value is the winner's, less how far it fell behind on the deals that both met."""
    playouts, running = Playouts(view), [move.source for move in view.legal_moves()]
    samples = max(ROUND_CARDS // (view.cards_left + len(view.stock)), 8)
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
        if len(running) == 1:
            break
    if goal == "score":
        return {source: float(best.mean()) + gap for source, gap in behind.items()}
    chance = float((best <= 0).mean())
    return _shifted(
        {source: max(chance - gap, 0.0) for source, gap in behind.items()}, _PLAYOUT_SHIFT
    )
