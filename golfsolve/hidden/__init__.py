"""Play without seeing: the lattice, the planner, playouts and the simulated players."""

from typing import NamedTuple, TypeAlias

from golfsolve.game.layout import GOLF
from golfsolve.game.position import Position, Source
from golfsolve.game.variants import Variant

Values: TypeAlias = dict[Source, float]  # by legal move: its chance to win, or its expected score


class Advice(NamedTuple):
    """What the moves of a view are worth."""

    values: Values  # best first
    exact: frozenset[Source]  # the moves whose values are exact, not estimated


# What the lattice needs of a game.

LATTICE_COLUMNS, LATTICE_STOCK = 10, 17


def lattice_lacks(variant: Variant) -> str | None:
    """Say what the lattice, which gives exact odds, needs that this game lacks, if anything."""
    layout = variant.layout
    if not layout.is_columns or layout.piles > LATTICE_COLUMNS or layout.numbering > GOLF.numbering:
        return "columns with no more tableaus than Golf has"
    if len(variant.deck) != 52 or variant.out_of_play or variant.stock_size >= LATTICE_STOCK:
        return f"one whole deck with no Jokers, and a stock of under {LATTICE_STOCK} cards"
    if variant.face_down or not variant.fewer_draws_dominate or variant.first_waste != "dealt":
        return "a tableau face up, a first waste card, and a player who is free to draw"
    return None


def lattice_takes(view: Position) -> bool:
    """Say whether the lattice can value a view. Its pool must hold only the stock's cards."""
    return not view.unseen and not lattice_lacks(view.variant)
