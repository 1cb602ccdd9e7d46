"""The weighted player's weights, in the order of the features in `policies`.

`benchmarks/tuning.py` fitted them to win the most deals, on seeds from 10^9 that nothing else uses.
"""

from golfsolve.game.variants import Variant

ORDINARY_NOISE = 2.0

_FACE_DOWN = (1, 0.3, 0, 0.1, 0.3, 0.5, 1, -0.2, 2, 1, -2, 0)
_COLUMNS = (1, 0.3, 0, 0, 0.3, 0.5, 2, -0.2, 2, 1, -2, 0)


def weights_for(variant: Variant) -> tuple[float, ...]:
    return _COLUMNS if variant.layout.is_columns else _FACE_DOWN
