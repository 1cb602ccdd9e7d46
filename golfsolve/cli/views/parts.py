"""Pieces that several views share."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TypeVar

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from golfsolve.boards.write import peak_rows
from golfsolve.cards import Card
from golfsolve.errors import counted, printable
from golfsolve.position import Move, Position
from golfsolve.solver import Status

T = TypeVar("T")

BOUND_NOTE = "<= and >= mark bounds: the best line found, which is not proven best."
_STATUS_STYLES = {"won": "bold green", "lost": "bold red", "unknown": "bold yellow"}
_SIDE_BY_SIDE = 3
# Where each TriPeaks card starts on its line, in half cards.
_PEAK_OFFSETS = ((3, 9, 15), (2, 4, 8, 10, 14, 16), range(1, 19, 2), range(0, 20, 2))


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


def verdict(status: Status) -> Text:
    return Text(status, style=_STATUS_STYLES[status])


def at_most(figure: object, proven: bool) -> str:
    return f"{figure}" if proven else f"<= {figure}"


def at_least(figure: object, proven: bool) -> str:
    return f"{figure}" if proven else f">= {figure}"


def percent(share: float, decimals: int = 2) -> str:
    """Never 0% or 100% for what is only nearly so."""
    step = 10**-decimals
    if 0 < 100 * share < step:
        return f"<{step:.{decimals}f}%"
    return (
        f">{100 - step:.{decimals}f}%" if 0 < 100 - 100 * share < step else f"{share:.{decimals}%}"
    )


def describe(move: Move, position: Position) -> str:
    if move.source == "stock":
        return f"draw {move.card}" if move.card else "draw"
    return f"{move.card} from {position.variant.pile_word} {move.source}"


def _card(card: Card | None, width: int = 0, exposed: bool = False) -> Text:
    colour = "red" if card and card[1:] in ("H", "D") else ""
    return Text((card or "").ljust(width), style=f"{colour} {'bold' * exposed}".strip())


def layout(position: Position) -> list[RenderableType]:
    """The cards as they lie on the table, and then the waste and the stock."""
    lines = _peaks(position) if position.variant.peaks else _columns(position)
    piles = Table.grid(padding=(0, 1))
    no_waste = "empty: any card starts" if position.variant.first_waste == "any" else "empty"
    piles.add_row("Waste:", _card(position.waste) if position.waste else no_waste)
    if position.variant.stock_size:
        stock, order = position.stock, "face down" if position.stock_hidden else "next first"
        piles.add_row("Stock:", Text(" ").join(map(_card, stock)) or "empty")
        if stock:
            piles.add_row("", Text(f"{counted(len(stock), 'card')}, {order}", "dim"))
    return [*lines, "", piles]


def _columns(position: Position) -> list[Text]:
    numbers = range(1, len(position.columns) + 1)
    lines = [Text("".join(f"{number:<4}" for number in numbers), style="dim")]
    for depth, row in enumerate(zip_longest(*position.columns), 1):
        cards = zip(row, position.columns, strict=True)
        lines.append(Text().join(_card(card, 4, depth == len(column)) for card, column in cards))
    return lines


def _peaks(position: Position) -> list[Text]:
    exposed = {move.source for move in position.exposed()}
    lines, place = [], 0
    for row, offsets in zip(peak_rows(position), _PEAK_OFFSETS, strict=True):
        line, first_place = Text(), place + 1
        for card, offset in zip(row, offsets, strict=True):
            place += 1
            line += Text(" " * (2 * offset - len(line))) + _card(card or "-", 0, place in exposed)
        lines.append(line + Text(" " * (42 - len(line)) + f"places {first_place}-{place}", "dim"))
    return lines
