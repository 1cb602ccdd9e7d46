"""Fits the weighted player's weights and the calibration of the estimates, and prints them.

Name PLACES, PATIENT or calibration to fit just that.
"""

import sys
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from golfsolve import Position, simulate
from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Seeds
from golfsolve.game.ranks import deals_of
from golfsolve.hidden import expert, quick
from golfsolve.hidden.expert import Expert
from golfsolve.hidden.playouts import value_by_playouts
from golfsolve.hidden.quick import Weights, scores_of_deals
from golfsolve.notation.games import find_variant
from measure import HERE

TUNING_SEEDS = 10**9
# For each set of weights, its games and the deals of each in a round.
FITS = {
    "PLACES": {"tripeaks": 8000},
    "PATIENT": {"B": 1000, "double-golf": 700, "panther-creek": 400, "lincoln-greens": 100},
}
CALIBRATION_DEALS = {
    **dict.fromkeys(["tripeaks", "escalator", "elevator", str(HERE / "docs/twin-peaks.toml")], 500),
    **dict.fromkeys(["thieves", "double-golf", "C+face-down", "C+5x5+stock=12"], 200),
    **dict.fromkeys(["escalator+stock=15", "C+stock=10", "B+face-down"], 150),
    **dict.fromkeys(["A", "B", "C", "C+must-play", "tripeaks+face-up"], 100),
    **dict.fromkeys(["double-putt", "C+9x4", "C+8x8+decks=2+stock=25"], 80),
    "panther-creek": 250,
}
ROUNDS, TRIED, KEPT = 24, 30, 7
SPREAD = Weights(0.3, 0.03, 0.1, 0.4, 0.5, 3, 1, 3, 1.5, joker=0)
SPREADS = {
    "PLACES": SPREAD,
    "PATIENT": SPREAD._replace(
        turns_up=0, carries_on=0, strands=3, unfinished=2, passing=1, hurry=0.5
    ),
}


def fit(name: str, games: dict[str, int]) -> None:
    """Improve one set of weights by the cross-entropy method, starting from the present ones."""
    random, source = np.random.default_rng(0), Seeds(SHUFFLES["politaire"])
    mean, spread = np.array(getattr(quick, name)), np.array(SPREADS[name])
    for turn in range(ROUNDS):
        tried, merit = mean + spread * random.standard_normal((TRIED, len(mean))), np.zeros(TRIED)
        for game, count in games.items():
            variant, seeds = find_variant(game), TUNING_SEEDS + turn * count + np.arange(count)
            deals = deals_of(source.lot(seeds).decks(variant), variant)
            for number, each in enumerate(tried):
                setattr(quick, name, Weights(*each))
                scores = scores_of_deals(deals, variant, "weighted")
                merit[number] += (scores <= 0).mean() - 0.05 * np.maximum(scores, 0).mean()
        best = tried[np.argsort(-merit)[:KEPT]]
        mean, spread = best.mean(axis=0), 0.65 * spread + 0.45 * best.std(axis=0)
    print(name, "=", Weights(*mean.round(3).tolist()), flush=True)


def raw_estimates(deal: Position, offset: int) -> Iterator[tuple[str, Position, float, bool]]:
    """Play a deal, and yield from about every tenth view its method, raw chance and result."""
    game = simulate(deal)
    positions = list(accumulate(game.moves, Position.after, initial=deal))[:-1]
    step, expert = max(3, deal.cards_left // 10), Expert(deal.variant)
    for view in (position.view() for position in positions[offset % step :: step]):
        method, values, exact = expert._rank(
            view, "win", expert._value_moves(view, "win", "advice")
        )
        move = next(iter(values))
        if method == "playouts":
            values = value_by_playouts(view, "win", [move])
        if move not in exact and not expert._sure_wins.first_move(view):
            yield method, view, values[move], game.won


def fit_calibration() -> None:
    """Fit each method's terms to the expert's real wins, by logistic regression."""
    rows = [
        row
        for game, count in CALIBRATION_DEALS.items()
        for number in range(count)
        for row in raw_estimates(Position.from_seed(TUNING_SEEDS + number, game), number)
    ]
    for method in expert.WEIGHTS:
        own = [row[1:] for row in rows if row[0] == method]
        terms = np.array([expert.terms(view, method, chance) for view, chance, _ in own])
        raw = np.array([expert.log_odds(chance) for _, chance, _ in own])
        won, fitted = np.array([won for *_, won in own]), np.zeros(terms.shape[1])
        for _ in range(40):  # Newton's method, in half steps
            chances = 1 / (1 + np.exp(-raw - terms @ fitted))
            curvature = terms.T * chances * (1 - chances) @ terms
            fitted += np.linalg.solve(curvature, terms.T @ (won - chances)) / 2
        print(method, fitted.round(2).tolist(), flush=True)


if __name__ == "__main__":
    for name, games in FITS.items():
        if name in sys.argv[1:] or not sys.argv[1:]:
            fit(name, games)
    if "calibration" in sys.argv[1:] or not sys.argv[1:]:
        fit_calibration()
