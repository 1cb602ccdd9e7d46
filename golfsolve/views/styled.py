"""Coloured lines of text that can be printed without rich.

Importing rich takes longer than solving a deal, so the answer to one deal is made of these lines.
"""

import os
import sys
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

import click

from golfsolve.views.terminal import write

if TYPE_CHECKING:
    from rich.text import Text

SCREEN_WIDTH = 80  # fixed, so that an answer is the same text on every terminal


class Styled(str):
    """A line with the colour codes of `click.style`. Rich can print it among other views."""

    def __rich__(self) -> "Text":
        from rich.text import Text

        return Text.from_ansi(self)


def width(text: str) -> int:
    """Count the characters that show on the screen."""
    return len(click.unstyle(text))


def padded(text: str, to_width: int) -> str:
    return text + " " * (to_width - width(text))


def aligned(rows: Sequence[Sequence[str]]) -> list[Styled]:
    """Lay rows of cells out as a table, with two spaces between its columns."""
    widths = [max(map(width, column)) for column in zip_longest(*rows, fillvalue="")]
    return [Styled("  ".join(map(padded, row, widths)).rstrip()) for row in rows]


def labelled(label: str, items: Iterable[str]) -> list[Styled]:
    """Return lines that list items after a label. Wrapped lines are indented to the first item."""
    lines = [label]
    for item in items:
        if width(lines[-1]) + 1 + width(item) > SCREEN_WIDTH and lines[-1] != label:
            lines.append(" " * len(label))
        lines[-1] += f" {item}"
    return list(map(Styled, lines))


def show_lines(lines: Iterable[str]) -> None:
    """Print lines, in colour on a terminal. NO_COLOR and FORCE_COLOR work as they do in rich."""
    text = "".join(line.rstrip() + "\n" for line in lines)
    may_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    if may_colour and sys.stdout.isatty():
        click.echo(text, nl=False)  # it translates the codes for a Windows console
    else:
        write(text if may_colour and os.environ.get("FORCE_COLOR") else click.unstyle(text))
