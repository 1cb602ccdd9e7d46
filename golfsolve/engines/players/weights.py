"""The weighted player's weights, in the order of the features in `policies`.

`benchmarks/tuning.py` fitted them to win the most deals, on seeds from 10^9 that nothing else uses.
The weights for Jokers, and for columns that are face down, are not fitted.
"""

from golfsolve.game.variants import Variant

ORDINARY_NOISE = 10.0  # about as much as one run is worth over another

PLACES = (1.0, 0.118, 0.071, 0.466, 0.441, 0.596, 5.341, -1.762, 8.98, 0.976, -2.0, 0.0)
COLUMNS = (1.0, 0.944, 0.126, 0.116, -0.416, 0.6, 4.193, -1.48, 5.806, 1.0, -2.0, 0.0)
TALL_COLUMNS = (1.0, 0.358, 0.028, -0.089, 0.111, 0.676, 4.443, -2.341, 4.912, 1.127, -2.0, 0.0)


def weights_for(variant: Variant) -> tuple[float, ...]:
    layout = variant.layout
    return PLACES if not layout.is_columns else COLUMNS if layout.height < 7 else TALL_COLUMNS
