"""Draws the cards as they lie on the table, each column or place under its number."""

from collections.abc import Mapping
from itertools import pairwise, zip_longest

from click import style

from golfsolve.errors import counted
from golfsolve.game.cards import JOKER, UNSEEN, Card
from golfsolve.game.layout import Layout
from golfsolve.game.position import Position
from golfsolve.notation.writing import stock_words
from golfsolve.views.text import dim, highlighted, labelled, padded

# The marks to the left and right of a card that is playable, advised, or waiting to be named.
PLAYABLE = " ", style("*", "green", bold=True)
ADVISED = highlighted(">"), highlighted("<")
ASKED = highlighted("["), highlighted("]")
_WIDTH = 4
_COLOURS = {"H": "red", "D": "red", UNSEEN: "blue", JOKER: "magenta"}

Marks = Mapping[int, tuple[str, str]]  # the marks for each pile's top card; piles count from 1


def coloured(name: Card, exposed: bool = False) -> str:
    """Give a card the colour of its suit. An exposed card is bold."""
    colour = _COLOURS.get(name) or _COLOURS.get(name[1:])
    return style(name, colour, bold=exposed or None) if name else ""


def drawing(position: Position) -> list[str]:
    """Draw the tableau, and under it the waste card and the stock."""
    no_waste = "empty: any card starts" if position.variant.first_waste == "any" else "empty"
    piles = [("Waste:", [coloured(position.waste) if position.waste else no_waste])]
    stock, order = position.stock, "face down" if position.stock_hidden else "next first"
    count = dim(f"{counted(len(stock), 'card')}, {order}")
    if UNSEEN in stock and position.stock_hidden:
        piles.append(("Stock:", [count]))
    elif stock:
        piles += [("Stock:", list(map(coloured, stock_words(stock)))), ("", [count])]
    elif position.variant.stock_size:
        piles.append(("Stock:", ["empty"]))
    if position.stock_hidden and position.unseen:
        piles.append(("Unseen:", list(map(coloured, position.unseen))))
    margin = max(len(label) for label, _ in piles)
    lines = [line for label, items in piles for line in labelled(label.ljust(margin), items)]
    return [*tableau(position), "", *lines]


def tableau(position: Position, marks: Marks | None = None) -> list[str]:
    """Draw the tableau. Unless `marks` is None, every card has room for a mark on each side."""
    layout, exposed = position.variant.layout, dict(position.exposed())

    def cell(pile: int, name: Card, is_top: bool = True) -> str:
        text = coloured(name, is_top and pile in exposed)
        if marks is None:
            return text
        before, after = marks.get(pile if is_top else 0, (" ", " "))
        return before + text + after

    def number(pile: int) -> str:
        return dim(f"{pile}" if marks is None else f" {pile}")

    if layout.is_columns:
        starts = [_WIDTH * pile for pile in range(layout.piles)]
        lines = [_line(starts, [number(pile + 1) for pile in range(layout.piles)])]
        for depth, row in enumerate(zip_longest(*position.columns, fillvalue=""), 1):
            tops = (depth == len(column) for column in position.columns)
            lines.append(_line(starts, list(map(cell, range(1, len(row) + 1), row, tops))))
        return lines
    lines = []
    for offsets in _offsets_by_row(layout):
        starts, piles = list(offsets.values()), [pile + 1 for pile in offsets]
        cards = [cell(pile, next(iter(position.columns[pile - 1]), "-")) for pile in piles]
        lines += [_line(starts, list(map(number, piles))), _line(starts, cards)]
    return lines


def _line(starts: list[int], cells: list[str]) -> str:
    """Lay out texts on one line, each starting at its offset in `starts`."""
    line = ""
    for start, text in zip(starts, cells, strict=True):
        line = padded(line, start) + text
    return line


def _offsets_by_row(layout: Layout) -> list[dict[int, int]]:
    """Return a dict for each row, from the top, that maps its places to their offsets on a line."""
    if layout.picture:
        rows = [line for line in layout.picture if line]
        step = _WIDTH if any(b - a == 1 for row in rows for a, b in pairwise(row)) else _WIDTH // 2
        pairs = zip(layout.in_rows(range(layout.piles)), rows, strict=True)
        return [{pile: step * x for pile, x in zip(*pair, strict=True)} for pair in pairs]
    # A layout with no picture is drawn from the bottom up: first the exposed places, and then each
    # other place centred above those that cover it.
    starts: dict[int, int] = {}
    tiers: list[dict[int, int]] = []
    while len(starts) < layout.piles:
        waiting = (pile for pile in range(layout.piles) if pile not in starts)
        ready = [pile for pile in waiting if starts.keys() >= set(layout.covered_by[pile])]
        below = {pile: [starts[cover] for cover in layout.covered_by[pile]] for pile in ready}
        wanted = {pile: round(sum(own) / len(own)) if own else 0 for pile, own in below.items()}
        tier, free = {}, 0
        for pile in sorted(ready, key=wanted.__getitem__):
            tier[pile] = max(wanted[pile], free)
            free = tier[pile] + _WIDTH
        starts |= tier
        tiers.insert(0, tier)
    return tiers
