"""Play without seeing the stock, nor any card that is face down.

`expert` values a view's moves by the best method that it can afford: the `lattice`, whole or in
`focus`, the `endgame` search, a `planner`, or `playouts` by one of the `quick` players.
"""

from typing import Literal, NamedTuple, TypeAlias

from golfsolve.game.layout import GOLF
from golfsolve.game.position import Source
from golfsolve.game.variants import Variant

Values: TypeAlias = dict[Source, float]  # by legal move: its chance to win, or its expected score

_MOST_COLUMNS, _MOST_STOCK = 10, 16


class Advice(NamedTuple):
    """What the moves of a view are worth."""

    method: Literal["exact", "search", "focus", "planner", "playouts"]
    values: Values  # best first, once they are ranked
    exact: frozenset[Source] = frozenset()  # the moves whose values are exact, not estimated


def exactly(values: Values) -> Advice:
    """Return advice in which every move's value is exact."""
    return Advice("exact", values, frozenset(values))


def lattice_lacks(variant: Variant) -> str | None:
    """Say what this game lacks, if anything, for the lattice to value every opening exactly."""
    layout = variant.layout
    if (
        not layout.is_columns
        or layout.piles > _MOST_COLUMNS
        or layout.combinations > GOLF.combinations
    ):
        return "columns with no more tableaus than Golf has"
    if len(variant.deck) != 52 or variant.out_of_play or variant.stock_size > _MOST_STOCK:
        return f"one whole deck with no Jokers, and a stock of under {_MOST_STOCK + 1} cards"
    if variant.face_down or not variant.fewer_draws_dominate or variant.first_waste != "dealt":
        return "a tableau face up, a first waste card, and a player who is free to draw"
    return None
