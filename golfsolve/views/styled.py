"""The former names of `text` and `terminal.show`."""

from collections.abc import Iterable, Sequence

from golfsolve.views.terminal import show
from golfsolve.views.text import labelled, table

__all__ = ["aligned", "labelled", "show_lines"]


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    return table((), rows)


def show_lines(lines: Iterable[str]) -> None:
    show(*lines)
