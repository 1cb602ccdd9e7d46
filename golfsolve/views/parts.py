"""Pieces that several views share."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from golfsolve.errors import printable
from golfsolve.game.rules import Goal
from golfsolve.views.text import BOUND_NOTE, at_least, at_most, describe, percent

__all__ = ["BOUND_NOTE", "at_least", "at_most", "describe", "percent"]

if TYPE_CHECKING:  # rich is slow to import, and `odds` and `play` print without it
    from rich.table import Table
    from rich.text import Text

T = TypeVar("T")

VALUE_NAMES = {"win": "Chance to win", "score": "Expected score"}
_STATUS_STYLES = {"won": "bold green", "lost": "bold red", "unknown": "bold yellow"}
_SIDE_BY_SIDE = 3


def table(*headings: str, right: Sequence[int] = ()) -> "Table":
    """Start a table. The columns numbered in `right` are aligned to the right."""
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    columns = [
        Column(Text(heading), justify="right" if index in right else "left", overflow="fold")
        for index, heading in enumerate(headings)
    ]
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)


def screenfuls(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """Split items into groups that fit side by side on a screen."""
    return (items[first : first + _SIDE_BY_SIDE] for first in range(0, len(items), _SIDE_BY_SIDE))


def heading(text: str) -> "Text":
    from rich.text import Text

    return Text(printable(text), style="bold")


def verdict(status: str) -> "Text":
    from rich.text import Text

    return Text(status, style=_STATUS_STYLES.get(status, "bold"))


def sampled(share: float, decimals: int = 2) -> str:
    """Write a sampled chance as a percentage, but never 0% or 100%, which no sample can prove."""
    return percent(min(max(share, 1e-12), 1 - 1e-12), decimals)


def rounded_bound(figure: float, decimals: int, up: bool) -> str:
    """Write a bound, rounded so that it still holds: `up` for an upper bound, else down."""
    scaled = round(figure * 10**decimals, 6)
    return f"{(math.ceil if up else math.floor)(scaled) / 10**decimals:.{decimals}f}"


def as_shown(figure: float, goal: Goal) -> float:
    """Round an estimate to its precision: a chance to the nearest 5%, a score to the nearest 0.5.

    A chance under 7.5% is known more precisely, so it is rounded to the nearest 1%.
    """
    steps = 2 if goal == "score" else 100 if figure < 0.075 else 20
    return round(figure * steps) / steps


def value(figure: float, goal: Goal, exact: bool, decimals: int = 3) -> str:
    """Write a chance to win or an expected score. An estimate is coarse, and says "about"."""
    if exact:
        return f"{figure:.{decimals}f}" if goal == "score" else percent(figure, decimals)
    shown = as_shown(figure, goal)
    if goal == "score":
        return f"about {shown:g}"
    return {0.0: "almost none", 1.0: "almost certain"}.get(shown, f"about {shown:.0%}")
