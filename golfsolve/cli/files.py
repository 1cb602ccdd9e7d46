"""Reading the files that a command names, and checking its chart's path before any work."""

import os
import sys
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from golfsolve.boards import read_board
from golfsolve.cli.terminal import notice
from golfsolve.errors import InputError, in_file, located
from golfsolve.position import Position
from golfsolve.text import LARGEST_TEXT
from golfsolve.variants import Variant

CHART_FORMATS = (".png", ".svg", ".pdf")


def display_name(file: str) -> str:
    return "standard input" if file == "-" else file


@cache  # a pipe can be read only once
def read_small_file(file: str) -> bytes:
    """One byte more than the limit at most, so that an endless file is refused at once."""
    with in_file(display_name(file)):
        if file == "-":
            return sys.stdin.buffer.read(LARGEST_TEXT + 1) if sys.stdin else b""
        with Path(file).open("rb") as opened:
            return opened.read(LARGEST_TEXT + 1)


_notice_once = cache(notice)


def pass_on(notices: Sequence[str], file: str) -> None:
    """Each once, though a file is read for several variants."""
    for remark in notices:
        _notice_once(f"{display_name(file)}: {remark}")


def read_position(file: str, variant: Variant, rows: bool, hidden_stock: bool = False) -> Position:
    content = read_small_file(file)
    with in_file(display_name(file)):
        position, notices = read_board(content, variant, hidden_stock=hidden_stock, rows=rows)
    pass_on(notices, file)
    return position


def choose_position(
    file: str | None,
    seed: int | None,
    variant: Variant,
    shuffle: str,
    rows: bool,
    hidden_stock: bool = False,
) -> Position:
    if file is not None and seed is None:
        return read_position(file, variant, rows, hidden_stock)
    if seed is not None and file is None:
        return Position.from_seed(seed, variant, shuffle)
    raise InputError("give the position as a FILE or as --seed N, but not both")


def check_chart_path(file: str | None, may_replace: bool, others: Sequence[str] = ()) -> None:
    if file is None:
        return
    path = Path(file)
    if path.suffix.lower() not in CHART_FORMATS:
        raise located("a chart's name must end in .png, .svg or .pdf", file)
    if not find_spec("matplotlib"):
        raise InputError(
            '--plot needs matplotlib: install the extra "plot", or pip install matplotlib'
        )
    try:
        if any(path.resolve() == Path(other).resolve() for other in others):
            raise located("the chart would replace the CSV: give it another name", file)
        if path.is_dir() or not path.parent.is_dir():
            cause = "it is a folder" if path.is_dir() else "its folder does not exist"
            raise located(f"cannot write it: {cause}", file)
        if path.exists() and not may_replace:
            raise located("it exists: --force replaces it", file)
    except OSError as error:
        raise located(f"cannot write it: {error.strerror}", file) from None
    if not os.access(path.parent, os.W_OK):
        raise located("cannot write it: its folder is read-only", file)
