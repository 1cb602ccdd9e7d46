"""What the sweep needs of a game, and the choice between the sweep and the search.

A function named `..._lacks` says what is missing, or gives None if the engine can do the job.
"""

from typing import Literal, TypeAlias

from golfsolve.errors import InputError
from golfsolve.game.layout import Layout
from golfsolve.game.rules import Goal, one_of
from golfsolve.game.variants import Variant

Engine: TypeAlias = Literal["dfs", "sweep"]
ENGINES = ("auto", "dfs", "sweep")

# The limits of the sweep's odometer
_MOST_COUNTED = 1 << 24  # tableaus; the rings for this many take up to 0.6 GB
_TALLEST_COUNTED = 20  # cards in a column; about this many vectors should stay in registers


def fits_odometer(layout: Layout) -> bool:
    """Say whether the sweep can count through this layout's tableaus, with no list of them."""
    shape_fits = layout.is_columns and layout.piles > 1 and layout.height <= _TALLEST_COUNTED
    return shape_fits and layout.numbering <= _MOST_COUNTED


def _count_tableaus(layout: Layout) -> int | None:
    """Count a layout's tableaus, or return None if there are too many for the sweep."""
    from golfsolve.game.tableaus import MOST_LISTED, list_tableaus  # deferred: it loads NumPy

    if fits_odometer(layout):
        return layout.numbering
    if layout.is_columns:
        return layout.numbering if layout.numbering <= MOST_LISTED else None
    listed = list_tableaus(layout)
    return listed and len(listed.cards_left)


def sweep_lacks(variant: Variant) -> str | None:
    """Say what the sweep needs that this game lacks, if anything."""
    if not variant.fewer_draws_dominate:
        return "a player who is free to draw"
    return None if _count_tableaus(variant.layout) else "a layout with fewer tableaus"


def batch_engine(variant: Variant, goal: Goal, budget: int | None, asked: str) -> Engine:
    """Choose the engine for a batch. `budget` is one that the user gave, not the default."""
    asked = one_of(ENGINES, asked, "engine")
    if asked == "sweep":
        if lacking := sweep_lacks(variant):
            raise InputError(f"the sweep cannot solve {variant.title}: it needs {lacking}")
        if budget:
            raise InputError("the sweep has no nodes to count: leave out the budget or the engine")
        return "sweep"
    if asked == "dfs" or budget or sweep_lacks(variant):
        return "dfs"
    # The sweep's cost grows with the number of tableaus. The search is cheapest when the stock is
    # short or only won or lost is asked. The limits below are the measured break-even points.
    tableaus = _count_tableaus(variant.layout) or 0
    has_long_stock = 6 * variant.stock_size >= variant.tableau_size
    if goal == "score":
        return "sweep" if tableaus <= 1 << 17 or has_long_stock else "dfs"
    # For the goal "win", a layout of places always uses the search. The sweep would report other
    # scores, and a saved batch must give the same output when it is resumed.
    is_quicker = tableaus <= 1 << (19 if has_long_stock else 17)
    return "sweep" if is_quicker and variant.layout.is_columns else "dfs"
