"""Fits the weighted player's weights by the cross-entropy method, and prints them."""

import numpy as np

from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Seeds
from golfsolve.engines.players import weights
from golfsolve.engines.players.policies import CARD, JOKER
from golfsolve.engines.players.quick import scores_of_deals
from golfsolve.engines.ranks import deals_of
from golfsolve.notation.games import find_variant

TUNING_SEEDS = 10**9
# For each set of weights, its games and the deals of each in a round.
FITS = {
    "PLACES": {"tripeaks": 8000},
    "COLUMNS": {"B": 3000, "C": 3000},
    "TALL_COLUMNS": {"double-golf": 500, "panther-creek": 100},
}
ROUNDS, TRIED, KEPT = 22, 36, 8
SPREAD = (0, 0.3, 0.04, 0.1, 0.4, 0.5, 1.5, 0.4, 2, 1.5, 0, 0)


def fit(name: str, games: dict[str, int]) -> None:
    random, source = np.random.default_rng(0), Seeds(SHUFFLES["politaire"])
    mean, spread = np.array(getattr(weights, name), float), np.array(SPREAD)
    assert spread[CARD] == spread[JOKER] == 0  # one sets the scale; these games lack the other
    for turn in range(ROUNDS):
        tried, merit = mean + spread * random.standard_normal((TRIED, len(mean))), np.zeros(TRIED)
        for game, count in games.items():
            variant, seeds = find_variant(game), TUNING_SEEDS + turn * count + np.arange(count)
            deals = deals_of(source.lot(seeds).decks(variant), variant)
            for number, each in enumerate(tried):
                setattr(weights, name, tuple(each))
                scores = scores_of_deals(deals, variant, "weighted")
                merit[number] += (scores <= 0).mean() - 0.05 * np.maximum(scores, 0).mean()
        best = tried[np.argsort(-merit)[:KEPT]]
        mean, spread = best.mean(axis=0), 0.6 * spread + 0.45 * best.std(axis=0)
    print(name, "=", tuple(mean.round(3).tolist()), flush=True)


if __name__ == "__main__":
    for name, games in FITS.items():
        fit(name, games)
