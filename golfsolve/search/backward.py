"""Reverses a position, so that the search can look for a win from its last move to its first.

In the reversed game the columns are upside down, the stock is in reverse order, and the first waste
card is the stock's last. A run may start with any card, but must *end* with one that a stock card
accepts. Drawing to that stock card then frees the next run to start anywhere.
`Variant.is_reversible` says in which games this holds. Only the verdict carries over: backward
scores, and lines that do not clear the tableau, mean nothing.

With no stock, and an empty waste that takes any card, the game is one run that may start and end
anywhere. That position is *symmetric*: its reverse follows the ordinary rules.
"""

import numpy as np

from golfsolve.game.ranks import ANY_WASTE, NO_CARD, Ranks
from golfsolve.game.variants import Variant


def is_symmetric(ranks: Ranks, variant: Variant) -> bool:
    """Say whether a position has the same verdict with its columns upside down."""
    return variant.is_reversible and ranks.waste == ANY_WASTE and not len(ranks.stock)


def upside_down(ranks: Ranks) -> Ranks:
    """Return the position with each column's cards in the opposite order."""
    heights = (ranks.tableau != NO_CARD).sum(axis=1, keepdims=True)
    # Negative indices wrap round to the empty cells, so those stay at the top of each column.
    depths = heights - 1 - np.arange(ranks.tableau.shape[1])
    return ranks._replace(tableau=np.take_along_axis(ranks.tableau, depths, axis=1))


def reverse_deal(ranks: Ranks) -> Ranks:
    """Return the position that a backward search plays."""
    stock = np.append(ranks.stock[::-1], np.uint8(ranks.waste))
    return Ranks(upside_down(ranks).tableau, ANY_WASTE, stock)
