"""`solve`: the best line for boards that were typed or saved."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import click

from golfsolve.analysis.aims import deduced
from golfsolve.cli import options
from golfsolve.cli.files import display_name, open_input
from golfsolve.cli.request import Request
from golfsolve.errors import InputError, in_file, notice
from golfsolve.game.variants import Variant
from golfsolve.notation.deal_files import Deal, DealFile
from golfsolve.notation.decks import Arrangement
from golfsolve.views.terminal import complain


@click.command()
@click.argument("files", type=options.FILE, metavar="FILE...", nargs=-1, required=True)
@options.variants
@options.arrangement
@options.question
def solve(files: tuple[str, ...], given: Arrangement, **settings: Any) -> None:
    """Solve boards that you typed or saved.

    A board is an opening or a game in progress. `golfsolve deal 7` prints one to copy: the stock,
    the waste card, and a line for each column with its exposed card last. A FILE may also have many
    deals, one on each line, and - reads standard input.

    Write ?? for a card that you do not know yet. If the known cards cannot win, the answer is the
    shortest way to turn up an unknown one.
    """
    request, refused = Request(**settings), False
    asked = request.variants if options.is_typed("--variant") else ()
    with suppress(BrokenPipeError):
        for number, file in enumerate(files):
            if file == "-" and file in files[:number]:  # it can be read only once
                continue
            try:
                for count, name, positions in _deals(file, asked, given):
                    origin = {"file": file, "shuffle": None, "seed": count, "name": name}
                    heading = display_name(file) + (f", deal {count}" if count else "")
                    heading += f" ({name})" if name and name != str(count) else ""
                    request.answer(heading, positions, origin, every_move=True)
            except InputError as error:
                complain(error)
                refused = True
    if refused:
        raise click.exceptions.Exit(2)


def _deals(file: str, variants: tuple[Variant, ...], given: Arrangement) -> Iterator[Deal]:
    """Yield a file's deals. Only an error in reading them gets the file's name."""
    with in_file(display_name(file)), open_input(file) as opened:
        for deal in DealFile(opened, variants, given).deals():
            positions = []
            for position, remark in map(deduced, deal.positions):
                positions.append(position)
                if remark:
                    notice(remark)
            yield deal._replace(positions=positions)
