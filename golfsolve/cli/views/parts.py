"""Pieces that several views share."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeVar

from rich import box
from rich.table import Column, Table
from rich.text import Text

from golfsolve.errors import printable
from golfsolve.game.position import Move, Position
from golfsolve.game.rules import Goal

T = TypeVar("T")

BOUND_NOTE = "<= and >= mark bounds: the best line found, which is not proven best."
_STATUS_STYLES = {"won": "bold green", "lost": "bold red", "unknown": "bold yellow"}
_SIDE_BY_SIDE = 3


def table(*headings: str, right: Sequence[int] = ()) -> Table:
    columns = [
        Column(Text(heading), justify="right" if index in right else "left", overflow="fold")
        for index, heading in enumerate(headings)
    ]
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)


def screenfuls(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """As many at a time as fit side by side."""
    return (items[first : first + _SIDE_BY_SIDE] for first in range(0, len(items), _SIDE_BY_SIDE))


def heading(text: str) -> Text:
    return Text(printable(text), style="bold")


def verdict(status: str) -> Text:
    return Text(status, style=_STATUS_STYLES.get(status, "bold"))


def at_most(figure: object, proven: bool) -> str:
    return f"{figure}" if proven else f"<= {figure}"


def at_least(figure: object, proven: bool) -> str:
    return f"{figure}" if proven else f">= {figure}"


def percent(share: float, decimals: int = 2) -> str:
    """Never 0% or 100% for what is only nearly so."""
    step = 10**-decimals
    if 0 < 100 * share < step:
        return f"<{step:.{decimals}f}%"
    if 0 < 100 - 100 * share < step:
        return f">{100 - step:.{decimals}f}%"
    return f"{share:.{decimals}%}"


def sampled(share: float, decimals: int = 2) -> str:
    """A sample can never show that a chance is 0% or 100%."""
    return percent(min(max(share, 1e-12), 1 - 1e-12), decimals)


def outward(figure: float, decimals: int, up: bool) -> str:
    """A bound, rounded so that it still holds."""
    scaled = round(figure * 10**decimals, 6)
    return f"{(math.ceil if up else math.floor)(scaled) / 10**decimals:.{decimals}f}"


def value(figure: float, goal: Goal, exact: bool, decimals: int = 3) -> str:
    """A chance to win or an expected score. `~` marks an estimate."""
    if goal == "score":
        return f"{figure:.{decimals}f}" if exact else f"~{figure:.1f}"
    return percent(figure, decimals) if exact else "~" + sampled(figure, min(decimals, 1))


def estimate_mark(exact: bool) -> str:
    return "" if exact else " (estimate)"


def describe(move: Move, position: Position) -> str:
    if move.source == "stock":
        return f"draw {move.card}" if move.card else "draw"
    return f"{move.card} from {position.variant.layout.pile_word} {move.source}"
