"""The text that views share: headings, tables, wrapped lines, and the wording of figures.

Every view is a list of strings, coloured with `click.style`, which `terminal.show` prints. Pass
users' text through `printable` first.
"""

import textwrap
from collections.abc import Container, Iterable, Sequence
from itertools import zip_longest

from click import style, unstyle

from golfsolve.errors import listed, printable
from golfsolve.game.position import Move, Position, Source
from golfsolve.game.variants import Variant

SCREEN_WIDTH = 80  # fixed, so that an answer is the same text on every terminal
FEW_GAMES = 4  # more games than this get a table with a row for each
BOUND_NOTE = "<= and >= mark bounds: the best line found, which is not proven best."
_STATUS_COLOURS = {"won": "green", "lost": "red", "unknown": "yellow"}


def heading(text: str) -> str:
    """Return plain text in bold. It may quote the user."""
    return style(printable(text), bold=True)


def highlighted(text: str) -> str:
    return style(text, bold=True, reverse=True)


def dim(text: str) -> str:
    return style(text, dim=True) if text else ""


def verdict(status: str) -> str:
    """Return `won`, `lost` or `unknown` in its colour. Any other word is only bold."""
    return style(status, _STATUS_COLOURS.get(status), bold=True)


def width(text: str) -> int:
    """Count the characters that show on the screen."""
    return len(unstyle(text))


def padded(text: str, to_width: int, right: bool = False) -> str:
    """Add spaces after the text, or before it to align it to the `right`."""
    spaces = " " * (to_width - width(text))
    return spaces + text if right else text + spaces


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], right: Container[int] = ()
) -> list[str]:
    """Lay out rows of cells, with two spaces between columns, under `headings` if there are any.

    The columns numbered in `right`, from 0, are aligned to the right. A row may be short or empty.
    """
    grid = [list(map(dim, headings)), *rows] if headings else list(rows)
    widths = [max(map(width, column)) for column in zip_longest(*grid, fillvalue="")]
    return [
        "  ".join(padded(cell, widths[i], i in right) for i, cell in enumerate(row)).rstrip()
        for row in grid
    ]


def wrapped(paragraph: str) -> list[str]:
    """Break plain text into lines that fit the screen, at spaces only."""
    return textwrap.wrap(paragraph, SCREEN_WIDTH, break_long_words=False, break_on_hyphens=False)


def labelled(label: str, items: Iterable[str], separator: str = "") -> list[str]:
    """List items after a label, never breaking one. Later lines are indented to the first item."""
    lines, (*others, last) = [label], list(items) or [""]
    for item in *(each + separator for each in others), last:
        if width(lines[-1]) + 1 + width(item) > SCREEN_WIDTH and lines[-1] != label:
            lines.append(" " * len(label))
        lines[-1] += f" {item}"
    return lines


# Figures and moves


def at_most(figure: object, proven: bool) -> str:
    return f"{figure}" if proven else f"<= {figure}"


def at_least(figure: object, proven: bool) -> str:
    return f"{figure}" if proven else f">= {figure}"


def percent(share: float, decimals: int = 2) -> str:
    """Write a share as a percentage, but never as 0% or 100% when it is only nearly so."""
    step = 10**-decimals
    if 0 < 100 * share < step:
        return f"<{step:.{decimals}f}%"
    if 0 < 100 - 100 * share < step:
        return f">{100 - step:.{decimals}f}%"
    return f"{share:.{decimals}%}"


def where(sources: Sequence[Source], variant: Variant) -> str:
    """Name where cards turn up: `place 14`, `places 14 and 15`, `the stock`."""
    if "stock" in sources:
        return "the stock"
    return f"{variant.layout.pile_word}{'s' if sources[1:] else ''} {listed(sources)}"


def describe(move: Move, position: Position) -> str:
    if move.source == "stock":
        return f"draw {move.card}" if move.card else "draw"
    return f"{move.card} from {position.variant.layout.pile_word} {move.source}"
