"""`check`, which reviews a played game in hindsight or as its player saw it."""

import os
from contextlib import suppress
from functools import partial
from typing import Any

import click

from golfsolve.analysis.review import check_game
from golfsolve.cli import options
from golfsolve.cli.inputs import Start, display_name, read_small_file, start_options
from golfsolve.coach.saved_games import read_own_moves
from golfsolve.errors import InputError, in_file
from golfsolve.game.position import Position
from golfsolve.game.rules import SCORINGS
from golfsolve.game.validation import require_complete
from golfsolve.notation.moves import names_every_draw, read_moves
from golfsolve.views.review import check_json, show_check
from golfsolve.views.terminal import complain, with_progress, write_json


@click.command()
@start_options
@click.option(
    "--moves",
    type=options.FILE,
    metavar="MOVES",
    help='A file of moves, - for standard input, or the moves themselves: "7H 3 draw".',
)
@click.option(
    "--hidden-stock", is_flag=True, help="Judge each move only by what the player could see."
)
@click.option(
    "--as-dealt",
    is_flag=True,
    help="With --hidden-stock, require a complete board, and hold each draw to its stock's order.",
)
@click.option(
    "--estimate",
    is_flag=True,
    help="With --hidden-stock, use quick estimates where exact values would be slow.",
)
@options.goal(
    help="Judge moves by the score, or only by the win.  [default: score in small games such as "
    "Golf and TriPeaks; win in others, and with --hidden-stock]",
)
@options.budget(help=f"In hindsight, the most positions to search for a move.  {options.NO_LIMIT}")
@options.choice("--points", SCORINGS, help="Count the TriPeaks points earned, by this scoring.")
@options.as_json
def check(start: Start, moves: str | None, as_dealt: bool, as_json: bool, **asked: Any) -> None:
    """Replay a game, and find where it went wrong.

    Give the starting position as a board in FILE, or as --seed, and the game with --moves. If FILE
    is a game that `play` saved, it needs nothing else.

    A move is a card, a column's number or `draw`, as in `7H 3 draw`. A card straight after `draw`
    is the one that was drawn. If a move is illegal, the exit status is 1.

    \b
    golfsolve check --seed 1000 -v B --moves "draw draw"
    golfsolve check game.json --hidden-stock
    """
    if start.file == moves == "-":
        raise InputError("the board and the moves cannot both come from standard input")
    if not asked["hidden_stock"]:
        options.refuse("--estimate", "--as-dealt", because="is for a review with --hidden-stock")
    if moves is not None:
        source, content = _moves_given(moves)
        with in_file(source):
            is_any_order = names_every_draw(content, start.variant) and not asked["points"]
        position = _read(start, asked["hidden_stock"] and not as_dealt, is_any_order)
        with in_file(source):
            played = read_moves(content, position)
    elif start.file is not None and start.seed is None:
        options.refuse("--rows", "--columns", "--order", because="is for a board, with --moves")
        source, content = display_name(start.file), read_small_file(start.file)
        with in_file(source):
            played = read_own_moves(content, start.variant)
    else:
        raise InputError("give the game with --moves, or a FILE that `play` saved")
    if as_dealt:
        require_complete(played.history.start)

    work = partial(check_game, played.history, is_legal=not played.fault, **asked)
    checked = with_progress("Reviewing", work)
    with suppress(BrokenPipeError):  # an illegal move must still give exit status 1
        if as_json:
            write_json(check_json(checked, played.fault.cause if played.fault else None))
        else:
            show_check(checked)
    if played.fault:
        cause = f"move {len(checked.game.moves) + 1} is illegal: {played.fault.cause}"
        complain(InputError(cause, played.fault.line, source))
        raise click.exceptions.Exit(1)


def _moves_given(moves: str) -> tuple[str, bytes | str]:
    """Return a name for messages and the text of --moves, which is a file or else the moves."""
    if " " in moves and not os.path.lexists(moves):
        return "--moves (no file has that name)", moves
    return display_name(moves), read_small_file(moves)


def _read(start: Start, may_be_a_view: bool, is_any_order: bool) -> Position:
    """Read the board, with its stock in order only if the moves need that and it has one."""
    if may_be_a_view and not is_any_order:
        with suppress(InputError):
            return start.read()
    return start.read(hidden_stock=may_be_a_view)
