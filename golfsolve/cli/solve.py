"""`seed`, `deal` and `solve`: one position at a time, with the stock known."""

from typing import Any

import click

from golfsolve.boards.write import board_json, board_text, move_json
from golfsolve.cli import options
from golfsolve.cli.files import display_name, read_position
from golfsolve.cli.terminal import complain, patiently, write, write_json
from golfsolve.errors import InputError
from golfsolve.hindsight import Analysis, analyse
from golfsolve.position import Position
from golfsolve.solver import Finding
from golfsolve.variants import Variant

# So that `seed -5` is a seed out of range, not an unknown option.
_NEGATIVE_NUMBERS = {"ignore_unknown_options": True}


@click.command(context_settings=_NEGATIVE_NUMBERS)
@click.argument("number", metavar="SEED", type=options.Number())
@options.variants
@options.shuffle
@options.goal
@options.budget
@options.as_json
def seed(
    number: int,
    variants: tuple[Variant, ...],
    shuffle: str,
    goal: str | None,
    budget: int | None,
    as_json: bool,
) -> None:
    """Solve a numbered deal, and show the moves."""
    positions = [Position.from_seed(number, variant, shuffle) for variant in variants]
    analyses = patiently("Solving", lambda: [analyse(each, goal, budget) for each in positions])
    _answer(f"Seed {number} ({shuffle})", analyses, as_json, {"shuffle": shuffle, "seed": number})


@click.command(context_settings=_NEGATIVE_NUMBERS)
@click.argument("number", metavar="SEED", type=options.Number())
@options.one_variant("A")
@options.shuffle
@options.as_json
def deal(number: int, variant: Variant, shuffle: str, as_json: bool) -> None:
    """Print a numbered deal as board text."""
    position = Position.from_seed(number, variant, shuffle)
    if as_json:
        origin = {"variant": variant.name, "shuffle": shuffle, "seed": number}
        write_json({**origin, "position": board_json(position)})
    else:
        write(board_text(position))


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@options.variants
@options.rows
@options.goal
@options.budget
@options.as_json
def solve(
    files: tuple[str, ...],
    variants: tuple[Variant, ...],
    rows: bool,
    goal: str | None,
    budget: int | None,
    as_json: bool,
) -> None:
    """Solve boards that you typed or saved.

    A board is an opening or a game in progress; - is standard input. `golfsolve deal 7` prints
    one to copy: the stock, the waste card, and a line for each column with its exposed card last.
    """

    def solve_file(file: str) -> None:
        positions = [read_position(file, variant, rows) for variant in variants]
        analyses = patiently(
            "Solving", lambda: [analyse(each, goal, budget, every_move=True) for each in positions]
        )
        _answer(
            display_name(file), analyses, as_json, {"file": file, "shuffle": None, "seed": None}
        )

    refused = False
    for file in files:
        try:
            solve_file(file)
        except InputError as error:
            complain(error)
            refused = True
    if refused:
        raise click.exceptions.Exit(2)


def _figures(found: Finding) -> dict[str, Any]:
    return {
        "status": found.status,
        "removed": found.removed,
        "score": found.score,
        "optimal": found.optimal,
    }


def _answer(heading: str, analyses: list[Analysis], as_json: bool, origin: dict[str, Any]) -> None:
    if not as_json:
        from golfsolve.cli.views.solutions import show_analyses

        show_analyses(heading, analyses)
        return
    for position, best, next_moves in analyses:
        fields = {"variant": position.variant.name, **origin, **_figures(best)}
        fields |= {"position": board_json(position), "moves": list(map(move_json, best.moves))}
        if next_moves is not None:
            fields["next_moves"] = [
                {**move_json(found.moves[0]), **_figures(found)} for found in next_moves
            ]
        write_json(fields)
