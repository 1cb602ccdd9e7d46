"""Reads the files that a command names, and the position and the game in them."""

import io
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click

from golfsolve.cli import options
from golfsolve.errors import InputError, in_file
from golfsolve.game.position import Position
from golfsolve.game.variants import Variant
from golfsolve.notation.decks import Arrangement
from golfsolve.notation.seeds import numbered_deal
from golfsolve.notation.text import LARGEST_TEXT, decode, json_values


def display_name(file: str) -> str:
    return "standard input" if file == "-" else file


def open_input(file: str) -> io.BufferedReader:
    """Open a file for reading bytes. `-` is standard input."""
    if file != "-":
        return Path(file).open("rb")
    if not sys.stdin:
        raise InputError("it is closed")
    unbuffered: Any = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    return io.BufferedReader(unbuffered)


def read_small_file(file: str) -> bytes:
    """Return a file's bytes. Reading stops just past LARGEST_TEXT, where a parser refuses it.

    The bytes are cached until the command ends, since a pipe can be read only once.
    """
    kept: dict[str, bytes] = click.get_current_context().meta.setdefault("golfsolve.files", {})
    if file not in kept:
        with in_file(display_name(file)), open_input(file) as opened:
            kept[file] = opened.read(LARGEST_TEXT + 1)
    return kept[file]


def refuse_unused(file: str | None, seed: object, shuffle: str | None) -> None:
    """Refuse the options of a board if the position is a seed, and --shuffle if it is a file.

    A shuffle that agrees with the one that a JSON file names is let through.
    """
    if file is None and seed is not None:
        options.refuse("--rows", "--columns", "--order", because="is for a board, not a seed")
    if file is not None and seed is None and shuffle and shuffle not in _shuffles_named(file):
        options.refuse("--shuffle", because="is for a seed: a FILE gives the cards itself")


def _shuffles_named(file: str) -> list[object]:
    content = read_small_file(file)
    try:
        values = json_values(decode(content))
    except InputError:  # it is not JSON
        return []
    return [value.get("shuffle") for value in values if isinstance(value, dict)]


def game_of(file: str | None, given: Variant | None) -> Variant:
    """Return the game that the user gave, or else the one that a JSON file names."""
    if not given and file is not None:
        from golfsolve.notation.deal_files import games_named

        with in_file(display_name(file)):
            named = games_named(read_small_file(file))
        given = named[0] if len(named) == 1 else None
    if not given:
        raise options.needs_a_variant()
    return given


@dataclass(frozen=True)
class Start:
    """A command's position, which is given as a board in a file or as a seed."""

    variant: Variant
    file: str | None
    seed: int | str | None
    shuffle: str | None
    given: Arrangement

    def read(self, hidden_stock: bool = False) -> Position:
        """Deal the seed, or read the board. `hidden_stock` reads a board as a view."""
        if self.file is None and self.seed is not None:
            return numbered_deal(self.seed, self.variant, self.shuffle)
        if self.file is None or self.seed is not None:
            raise InputError("give the position either as a FILE or as --seed N")
        from golfsolve.notation.boards import read_board

        with in_file(display_name(self.file)):
            return read_board(read_small_file(self.file), self.variant, hidden_stock, self.given)


def start_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that give a position, and hand them to the command as one `Start`."""

    @click.argument("file", type=options.FILE, required=False)
    @click.option("--seed", type=options.Seed(), help="Use this numbered deal instead of a FILE.")
    @options.together(options.shuffle, options.arrangement, options.one_variant(unless_saved=True))
    @wraps(command)
    def combined(file: str | None, seed: Any, shuffle: str | None, **others: Any) -> None:
        refuse_unused(file, seed, shuffle)
        variant = game_of(file, others.pop("variant"))
        command(Start(variant, file, seed, shuffle, others.pop("given")), **others)

    return combined
