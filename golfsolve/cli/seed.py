"""`seed`: the best line for a numbered deal."""

from typing import Any

import click

from golfsolve.cli import options
from golfsolve.cli.request import Request
from golfsolve.notation.seeds import numbered_deal, settle_seed


@click.command()
@click.argument("number", metavar="SEED", type=options.Seed())
@options.variants
@options.shuffle
@options.question
def seed(number: int | str, shuffle: str | None, **settings: Any) -> None:
    """Solve a numbered deal, and show the moves.

    SEED is the deal's number. The solver knows every card, even the order of the stock, so `lost`
    means that no line of moves wins. A lower score is better.

    A PySolFC number can be typed as that program shows it, such as ms24 or '#ms24'.

    \b
    golfsolve seed 1000
    golfsolve seed 1004 -v tripeaks --points classic
    golfsolve seed 1000 -v B --player expert
    """
    request, (number, numbering) = Request(**settings), settle_seed(number, shuffle)
    positions = [numbered_deal(number, each, numbering.name) for each in request.variants]
    origin = {"shuffle": numbering.name, "seed": number}
    request.answer(f"Seed {number} ({numbering.name})", positions, origin, every_move=False)
