"""`play`: a coach at the table, or a hint engine for another program."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import click

from golfsolve.cli import options
from golfsolve.cli.fields import odds_json, review_json
from golfsolve.cli.files import choose_position, display_name, game_of, read_small_file
from golfsolve.cli.session import HELP, Session
from golfsolve.cli.terminal import patiently, show, write, write_json
from golfsolve.errors import InputError, RunError, in_file, printable
from golfsolve.game.history import History
from golfsolve.game.rules import Goal
from golfsolve.game.variants import Variant
from golfsolve.notation.boards import board_json
from golfsolve.notation.decks import Order
from golfsolve.notation.saved_games import read_saved_game, saved_origin
from golfsolve.notation.text import LONGEST_LINE

_MOST_SKIPPED = 256  # times the longest line


@click.command()
@options.position
@options.one_variant(unless_saved=True)
@options.hidden_goal
@click.option("--peek", is_flag=True, help="See every card, and step through the best line.")
@click.option("--json", "as_json", is_flag=True, help="Answer each line with one JSON object.")
def play(
    file: str | None,
    seed: int | str | None,
    shuffle: str | None,
    rows: bool,
    order: Order | None,
    variant: Variant | None,
    goal: Goal,
    peek: bool,
    as_json: bool,
) -> None:
    """Play a deal, or be coached through the game on your table.

    With --seed it deals, and advises only on `hint`. With a board, from FILE or typed in, it
    advises each move and asks for each card that turns up. FILE may also be a game that it saved.
    """
    if file == "-" or (file is not None and seed is not None):
        raise InputError("give a FILE, --seed N or neither: standard input is for the moves")
    session = Session(game_of(file, variant), shuffle, goal, peek, rows, order)
    if seed is not None:
        session.deal(seed)
    elif file is not None:
        _open(session, file, rows, order)
    if as_json:
        _serve(session)
        return
    try:
        _converse(session)
    finally:
        with suppress(OSError):
            write("".join(printable(line) + "\n" for line in session.carrying_on()))


def _open(session: Session, file: str, rows: bool, order: Order | None) -> None:
    content = read_small_file(file)
    with in_file(display_name(file)):
        origin = saved_origin(content, session.variant)
        if origin:
            session.begin(read_saved_game(content, session.variant, session.peek), origin, file)
            return
    board = choose_position(file, None, session.variant, None, rows, order, not session.peek)
    session.begin(History(board))


def _piped_line() -> str:
    """Of a line that is too long, only enough for the session to refuse it."""
    line = rest = sys.stdin.buffer.readline(LONGEST_LINE + 1) if sys.stdin else b""
    if not line:
        raise EOFError
    for _ in range(_MOST_SKIPPED):
        if len(rest) <= LONGEST_LINE or rest.endswith(b"\n"):
            return line.decode("utf-8-sig", errors="replace").rstrip("\r\n")
        rest = sys.stdin.buffer.readline(LONGEST_LINE + 1)
    raise click.UsageError("standard input has a line that does not end")


def _attempt(session: Session, line: str) -> tuple[str | None, str | None]:
    """The command, and why it was refused."""
    try:
        return session.read(line), None
    except (InputError, RunError) as error:
        return None, str(error)


def _serve(session: Session) -> None:
    command = error = None
    while True:
        state = patiently("Thinking", partial(_state, session)) | {"error": error}
        write_json(state | {"help": HELP} if command == "help" else state)
        if command == "quit":
            return
        try:
            command, error = _attempt(session, _piped_line())
        except EOFError:
            return


def _state(session: Session) -> dict[str, Any]:
    coach = session.coach
    fields = {
        "variant": session.variant.name,
        "position": coach and board_json(coach.view),
        "needs": coach.view.needs if coach else [],
        **odds_json(coach.advice() if coach else None),
        "over": bool(coach and coach.is_over),
        "score": coach and coach.game.now.score,
        "notices": session.notices,
    }
    if coach and coach.is_over:
        best = coach.best_possible()
        fields |= {"review": review_json(coach.review()), "status": best and best.status}
    return fields


def _line_reader() -> Callable[[str], str]:
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        from prompt_toolkit import PromptSession

        editor: PromptSession[str] = PromptSession()
        waiting: list[str] = []

        def edited(prompt: str) -> str:
            """A paste of several lines comes as one."""
            if not waiting:
                waiting.extend(editor.prompt(prompt).splitlines() or [""])
            return waiting.pop(0)

        return edited

    def echoed(prompt: str) -> str:
        line = _piped_line()
        write(prompt + printable(line) + "\n")
        return line

    return echoed


def _converse(session: Session) -> None:
    from golfsolve.cli.views import coaching

    read_line, shown = _line_reader(), object()
    command: str | None = None
    while command != "quit":
        coach = session.coach
        now = coach and coach.game
        if now is not shown or command == "hint":
            show(*patiently("Thinking", partial(coaching.turn, session, command == "hint")))
            shown = now
        try:
            command, error = _attempt(session, read_line(coaching.prompt(session)))
        except EOFError:
            return
        coaching.show_reply(session, command, error)
