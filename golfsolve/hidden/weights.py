"""What a run of cards is worth to the weighted player.

`benchmarks/tuning.py` fitted the weights to win the most deals, on seeds from 10^9 that nothing
else uses. Those for Jokers, and for columns that are face down, are not fitted.
"""

from typing import NamedTuple

from golfsolve.game.variants import Variant


class Weights(NamedTuple):
    """The weights of the features that give a run its worth. Each card also counts 1."""

    # For each card of the run
    depth: float  # the length of the longest chain of cards under it
    depth_squared: float
    load: float  # the number of cards under it
    exposes: float  # each card that it exposes
    turns_up: float  # each of those that is face down
    scarce: float  # how scarce its hosts are
    needed: float  # the tableau cards that it can host, per card of its rank that is left
    # At the run's end
    coverage: float  # the chance that a draw gives a play
    carries_on: float  # the expected number of cards just turned up that can be played next
    # Only for a player who may *pass*: draw although it could play
    may_pass: float = 0.0  # a flag, not a weight: 1 if the player may pass
    strands: float = 0.0  # for each card: how scarce the hosts of its neighbouring ranks are
    unfinished: float = 0.0  # for stopping a run that could go on
    passing: float = 0.0  # for passing at once
    hurry: float = 0.0  # also for passing at once: the tableau's cards per card left in the stock
    # Not fitted
    joker: float = -2.0  # for playing a Joker
    noise: float = 0.0  # the most that is added at random to the worth of each first play


PLACES = Weights(0.118, 0.071, 0.466, 0.441, 0.596, 5.341, -1.762, 8.98, 0.976)
# Only the grades use these, so the tuning leaves them as they are.
COLUMNS = Weights(0.944, 0.126, 0.116, -0.416, 0.6, 4.193, -1.48, 5.806, 1.0)
# In columns it pays to pass, and so save a card that others will need. In TriPeaks it does not.
PATIENT = Weights(1.218, 0.03, -0.417, 2.579, 0.6, 25.202, -0.283, 12.157, 1.0)._replace(
    may_pass=1.0, strands=-22.204, unfinished=5.095, passing=1.678, hurry=-2.561
)

_ORDINARY_NOISE = 10.0  # about the usual difference in worth between two runs


def best_weights(variant: Variant) -> Weights:
    """Return the weights that win the most, for the expert's playouts."""
    return PATIENT if variant.layout.is_columns else PLACES


def ordinary_weights(variant: Variant) -> Weights:
    """Return the weights of the noisy player that grades deals. A change alters every grade."""
    return (COLUMNS if variant.layout.is_columns else PLACES)._replace(noise=_ORDINARY_NOISE)
