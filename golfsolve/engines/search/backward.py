"""A win, read from its last move to its first, is a game that the same search can play.

Columns are played from the foot up, and the stock is met from its last card, with the waste card
at its end. A run may start anywhere, but must *end* with a card that a stock card accepts, and
drawing to that card is what frees the next run. `Variant.is_reversible` says where that holds.
Only the verdict carries over: backward scores, and lines that do not clear, mean nothing.
"""

import numpy as np

from golfsolve.engines.ranks import ANY_WASTE, NO_CARD, Ranks


def reverse_deal(ranks: Ranks) -> Ranks:
    tableau = np.full_like(ranks.tableau, NO_CARD)
    for reversed_column, column in zip(tableau, ranks.tableau, strict=True):
        cards = column[column != NO_CARD]
        reversed_column[: len(cards)] = cards[::-1]
    return Ranks(tableau, ANY_WASTE, np.append(ranks.stock[::-1], np.uint8(ranks.waste)))
