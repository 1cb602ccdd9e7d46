"""Fits the weighted player's weights by the cross-entropy method, and prints them."""

import sys

import numpy as np

from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Seeds
from golfsolve.engines.players import weights
from golfsolve.engines.players.quick import scores_of_deals
from golfsolve.engines.players.weights import Weights
from golfsolve.engines.ranks import deals_of
from golfsolve.notation.games import find_variant

TUNING_SEEDS = 10**9
# For each set of weights, its games and the deals of each in a round.
FITS = {
    "PLACES": {"tripeaks": 8000},
    "PATIENT": {"B": 1000, "double-golf": 700, "panther-creek": 400, "lincoln-greens": 100},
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
    """From the present weights."""
    random, source = np.random.default_rng(0), Seeds(SHUFFLES["politaire"])
    mean, spread = np.array(getattr(weights, name)), np.array(SPREADS[name])
    for turn in range(ROUNDS):
        tried, merit = mean + spread * random.standard_normal((TRIED, len(mean))), np.zeros(TRIED)
        for game, count in games.items():
            variant, seeds = find_variant(game), TUNING_SEEDS + turn * count + np.arange(count)
            deals = deals_of(source.lot(seeds).decks(variant), variant)
            for number, each in enumerate(tried):
                setattr(weights, name, Weights(*each))
                scores = scores_of_deals(deals, variant, "weighted")
                merit[number] += (scores <= 0).mean() - 0.05 * np.maximum(scores, 0).mean()
        best = tried[np.argsort(-merit)[:KEPT]]
        mean, spread = best.mean(axis=0), 0.65 * spread + 0.45 * best.std(axis=0)
    print(name, "=", Weights(*mean.round(3).tolist()), flush=True)


if __name__ == "__main__":
    for name, games in FITS.items():
        if name in sys.argv[1:] or not sys.argv[1:]:
            fit(name, games)
