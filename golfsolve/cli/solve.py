"""`solve`: the best line for boards that were typed or saved."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import click

from golfsolve.analysis.aims import deduced
from golfsolve.cli import options
from golfsolve.cli.files import display_name, file_notices, open_input
from golfsolve.cli.request import Request
from golfsolve.errors import InputError, in_file
from golfsolve.game.position import Position
from golfsolve.game.variants import Variant
from golfsolve.notation.boards import read_board
from golfsolve.notation.deal_files import holds_many_deals, read_positions
from golfsolve.notation.decks import Order
from golfsolve.notation.text import LARGEST_TEXT
from golfsolve.views.terminal import complain


@click.command()
@click.argument("files", type=options.FILE, metavar="FILE...", nargs=-1, required=True)
@options.variants
@options.rows
@options.order
@options.question
def solve(files: tuple[str, ...], rows: bool, order: Order | None, **settings: Any) -> None:
    """Solve boards that you typed or saved.

    A board is an opening or a game in progress. `golfsolve deal 7` prints one to copy: the stock,
    the waste card, and a line for each column with its exposed card last. A FILE may also have many
    deals, one on each line, and - reads standard input.

    Write ?? for a card that you do not know yet. If the known cards cannot win, the answer is the
    shortest way to turn up an unknown one.
    """
    request, refused = Request(**settings), False
    with suppress(BrokenPipeError):
        for number, file in enumerate(files):
            if file == "-" and file in files[:number]:  # it can be read only once
                continue
            try:
                for count, positions in _boards(file, request.variants, rows, order):
                    origin = {"file": file, "shuffle": None, "seed": count}
                    heading = display_name(file) + (f", deal {count}" if count else "")
                    positions = [_deduced(position, file) for position in positions]
                    request.answer(heading, positions, origin, every_move=True)
            except InputError as error:
                complain(error)
                refused = True
    if refused:
        raise click.exceptions.Exit(2)


def _deduced(position: Position, file: str) -> Position:
    position, notice = deduced(position)
    if notice:
        file_notices(file, notice)
    return position


def _boards(
    file: str, variants: tuple[Variant, ...], rows: bool, order: Order | None
) -> Iterator[tuple[int | None, list[Position]]]:
    """Yield each deal's number in the file, and the deal as a position of each variant.

    Deals are numbered from 1. If the file is a single board, its number is None.
    """
    with in_file(display_name(file)), open_input(file) as opened:
        head = opened.read(LARGEST_TEXT + 1)
        if holds_many_deals(head, variants[0]):
            deals = read_positions(head, opened, variants, order, partial(file_notices, file))
            yield from enumerate(deals, 1)
            return
        boards = [read_board(head, variant, rows=rows, order=order) for variant in variants]
    file_notices(file, *(remark for _, notices in boards for remark in notices))
    yield None, [position for position, _ in boards]
