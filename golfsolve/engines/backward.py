"""A win, read from its last move to its first, is a game that the same search can play.

Columns are played from the foot up, and the stock is met from its last card, with the waste card
at its end. A run may start anywhere, but must *end* with a card that a stock card accepts, and
drawing to that card is what frees the next run. Rules B and C read the same in both directions.
Only the verdict carries over: backward scores, and lines that do not clear, mean nothing.
"""

from collections.abc import Iterable

import numpy as np

from golfsolve.engines.deals import Ranks, accepted_ranks
from golfsolve.kernels.encoding import ANY_WASTE, NO_CARD
from golfsolve.variants import Variant


def reverse_deal(ranks: Ranks) -> Ranks:
    tableau = np.full_like(ranks.tableau, NO_CARD)
    for reversed_column, column in zip(tableau, ranks.tableau, strict=True):
        cards = column[column != NO_CARD]
        reversed_column[: len(cards)] = cards[::-1]
    return Ranks(tableau, ANY_WASTE, np.append(ranks.stock[::-1], np.uint8(ranks.waste)))


def forward_score(ranks: Ranks, line: Iterable[int], variant: Variant) -> int:
    """The score of clearing the tableau from these columns, drawing only where we must."""
    accepts = accepted_ranks(variant).tolist()
    columns = [column[column != NO_CARD].tolist() for column in ranks.tableau]
    waste, undrawn = ranks.waste, ranks.stock[::-1].tolist()
    for column in line:
        card = columns[column - 1].pop()
        while not (accepts[waste] >> card) & 1:
            waste = undrawn.pop()
        waste = card
    return -len(undrawn)
