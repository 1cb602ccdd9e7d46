"""Fits the weighted player's weights and the corrections of the estimates, and prints them.

Name PLACES, PATIENT, planner, face-up or face-down to fit just that.
"""

import sys
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from golfsolve import Position, simulate
from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Seeds
from golfsolve.game.ranks import deals_of
from golfsolve.game.view import view_of
from golfsolve.hidden import expert, quick
from golfsolve.hidden.expert import Expert
from golfsolve.hidden.playouts import value_by_playouts
from golfsolve.hidden.quick import Weights, scores_of_deals
from golfsolve.notation.games import find_variant
from measure import HERE

TUNING_SEEDS = 10**9
TWIN_PEAKS = str(HERE / "docs/twin-peaks.toml")
# For each set of weights, its games and the deals of each in a round.
FITS = {
    "PLACES": {"tripeaks": 8000},
    "PATIENT": {"B": 1000, "double-golf": 700, "panther-creek": 400, "lincoln-greens": 100},
}
# For each correction, its games and their deals.
CORRECTED = {
    "planner": dict.fromkeys(
        ["C+must-play", "C+5x5+stock=12", "C+stock=10", "escalator+stock=15"], 200
    ),
    "face-up": {"double-golf": 1000, "panther-creek": 200, "C+8x8+decks=2+stock=25": 100},
    "face-down": {"tripeaks": 1500, "elevator": 500, TWIN_PEAKS: 500, "C+face-down": 150},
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


def rough_estimates(deal: Position, name: str) -> Iterator[tuple[float, ...]]:
    """Play a deal, and yield from a few of its views the result, the raw log odds and the terms."""
    game, adviser = simulate(deal), Expert(deal.variant)
    positions = list(accumulate(game.moves, Position.after, initial=deal))[:-1]
    for view in (view_of(each) for each in positions[:: deal.cards_left // 3]):
        method, values, exact = adviser._rank(
            view, "win", adviser._value_moves(view, "win", "advice")
        )
        move = next(iter(values))
        if method not in ("planner", "playouts") or move in exact:
            return
        chance = (value_by_playouts(view, "win", [move]) if method == "playouts" else values)[move]
        needed, terms = expert.correction_terms(view, method, chance)
        if needed == name:
            yield game.won, expert.log_odds(chance), *terms


def fit_correction(name: str, games: dict[str, int]) -> None:
    """Fit one correction's terms to the expert's real wins, by logistic regression."""
    deals = (
        Position.from_seed(TUNING_SEEDS + n, game) for game in games for n in range(games[game])
    )
    rows = np.array([row for deal in deals for row in rough_estimates(deal, name)])
    won, raw, terms = rows[:, 0], rows[:, 1], rows[:, 2:]
    fitted = np.zeros(terms.shape[1])
    for _ in range(40):  # Newton's method, in half steps
        chances = 1 / (1 + np.exp(-raw - terms @ fitted))
        curvature = terms.T * chances * (1 - chances) @ terms
        fitted += np.linalg.solve(curvature, terms.T @ (won - chances)) / 2
    print(name, fitted.round(3).tolist(), flush=True)


if __name__ == "__main__":
    for fitting, jobs in (fit, FITS), (fit_correction, CORRECTED):
        for name, games in jobs.items():
            if name in sys.argv[1:] or not sys.argv[1:]:
                fitting(name, games)
