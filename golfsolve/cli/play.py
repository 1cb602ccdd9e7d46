"""The `play` command, which coaches a player, or gives hints in JSON to another program."""

from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any

import click

from golfsolve.analysis.course import play_course
from golfsolve.cli import options
from golfsolve.cli.fields import odds_json, review_json
from golfsolve.cli.leaving import leave, set_aside
from golfsolve.coach.session import HELP, Session, Settings
from golfsolve.errors import InputError, RunError, as_flags, in_file, notice, printable
from golfsolve.game.rules import GOALS, HOLES
from golfsolve.game.variants import Variant
from golfsolve.notation.seeds import settle_seed
from golfsolve.notation.writing import board_json
from golfsolve.views import dialogue
from golfsolve.views.terminal import with_spinner, write, write_json

TRY_IS_SPENT = "this try can neither win nor turn up an unknown card: type `retry`"
DEAL_IS_LOST = "no try can win from this starting position"


@click.command()
@options.position
@options.one_variant(unless_saved=True)
@options.hidden_goal
@options.as_dealt
@click.option("--peek", is_flag=True, help="See every card, and step through the best line.")
@click.option("--json", "as_json", is_flag=True, help="Answer each line with one JSON object.")
def play(
    file: str | None, seed: int | str | None, variant: Variant | None, as_json: bool, **chosen: Any
) -> None:
    """Play a deal, or be coached through the game on your table.

    With --seed the program deals, and advises when you type `hint`. With a board, from FILE or
    typed in, it advises each move and asks you for each card that turns up. FILE may also be a
    saved game.

    If you are stuck on a deal that you can restart, type `retry`. The coach remembers the cards,
    and leads you to a win if there is one. Type `help` for the other commands.
    """
    if file == "-" or (file is not None and seed is not None):
        raise InputError("give a FILE, --seed N or neither: standard input is for the moves")
    if chosen["peek"] and chosen["as_dealt"]:
        raise InputError("--peek shows the cards that --as-dealt hides: choose one")
    if file is not None:
        session = _open(file, variant, chosen)
    elif variant is None:
        raise options.needs_a_variant()
    else:
        session = Session(Settings(variant, **chosen))
        if seed is not None:
            session.deal(seed)
    with_spinner("Getting ready", session.prepare)
    if as_json:
        _serve(session)
        return
    try:
        _converse(session)
    finally:
        with suppress(OSError):
            _print(leave(session, dialogue.at_terminal()))


def _print(lines: list[str]) -> None:
    write("".join(printable(line) + "\n" for line in lines))


def _open(file: str, variant: Variant | None, chosen: dict[str, Any]) -> Session:
    """Start a session from a saved game or a board."""
    from golfsolve.cli.files import display_name, game_of, read_small_file
    from golfsolve.coach.saved_games import named_in, read_saved_game

    settings = Settings(game_of(file, variant), **chosen)
    session, content = Session(settings), read_small_file(file)
    with in_file(display_name(file)):
        if saved := read_saved_game(content, settings.variant, settings.peek):
            if (named := named_in(content)) and named != settings.variant:
                raise InputError(f"it is a game of {named.title}: leave out --variant")
            if saved.fault:
                number = len(saved.attempt.history.moves) + 1
                raise InputError(f"move {number} is illegal: {saved.fault.cause}")
            session.begin(saved.attempt, saved.origin, file)
            return session
        board = settings.read_board(content)
        for remark in board.notices:
            notice(remark)
    session.begin(board.attempt)
    return session


def _obey(session: Session, line: str) -> tuple[str | None, str | None]:
    """Act on a line, and return its command's name and its error message. Either may be None."""
    try:
        return session.read(line), None
    except (InputError, RunError) as error:
        return None, as_flags(str(error))


def _serve(session: Session) -> None:
    """Print one JSON object at the start, and one for each line of standard input."""
    command = error = None
    while True:
        fields = with_spinner("Thinking", partial(_as_json, session)) | {"error": error}
        write_json(fields | {"help": HELP} if command == "help" else fields)
        if command == "quit":
            return
        try:
            command, error = _obey(session, dialogue.piped_line())
        except EOFError:
            return


def _as_json(session: Session) -> dict[str, Any]:
    coach, notices = session.coach, list(map(as_flags, session.notices))
    outlook, line = coach and coach.outlook(), coach and coach.line()
    if coach and coach.attempt.number > 1 and outlook in ("retry", "lost"):
        notices.append(TRY_IS_SPENT if outlook == "retry" else DEAL_IS_LOST)
    fields = {
        "variant": session.settings.variant.name,
        "position": coach and board_json(coach.view),
        "needs": coach.view.needs if coach else [],
        **odds_json(coach.advice() if coach else None),
        "over": bool(coach and coach.is_over),
        "score": coach and coach.view.score,
        "try": coach and coach.attempt.number,
        "outlook": outlook,
        "reveals": line.reveals if line else [],
        "notices": notices,
    }
    if coach and coach.is_over:
        best = coach.best_possible()
        fields |= {"review": review_json(coach.review()), "status": best and best.status}
    return fields


def _converse(session: Session) -> None:
    """Show the table and read a line, in turns, until the player leaves."""
    from golfsolve.views import coaching

    read_line = dialogue.echoed_line
    if dialogue.at_terminal():
        read_line = dialogue.Editor(lambda: not session.coach or session.awaits_board_end).read_line
    shown: object = "nothing"
    command = None
    while command != "quit":
        attempt = session.coach and session.coach.attempt
        if attempt is not shown or command == "hint":
            coaching.show_turn(session, is_hint=command == "hint")
            shown = attempt
        try:
            line = read_line(coaching.prompt(session))
        except EOFError:
            return
        if session.awaits_board_end and not line.strip():  # Enter here only ends the board
            session.awaits_board_end, command = False, None
            write("The game has started. From now on, Enter takes the advice.\n")
            continue
        before, last_game = coaching.Before.of(session), copy(session)
        command, error = _obey(session, line)
        if command == "new" and dialogue.at_terminal():
            _print(set_aside(last_game))
        coaching.show_reply(session, before, line, command, error)


@click.command()
@click.option(
    "--holes",
    type=options.Number(1, 2 * HOLES),
    default=HOLES,
    show_default=True,
    help="How many deals to play, up to 18.",
)
@click.option(
    "--start",
    type=options.Seed(),
    default=1000,
    show_default=True,
    help="The seed of the first hole.",
)
@options.variants
@options.shuffle
@options.player
@click.option(
    "--goal",
    type=click.Choice(GOALS, case_sensitive=False),
    help="What the player plays for.  [default: win]",
)
@options.budget
@options.as_json
def course(
    holes: int,
    start: int | str,
    variants: tuple[Variant, ...],
    shuffle: str | None,
    player: str | None,
    goal: str | None,
    budget: int | None,
    as_json: bool,
) -> None:
    """Score a round of nine or eighteen holes.

    Each hole is a deal, played as well as it can be with every card known, or by a --player who
    does not peek. Par is 5 a hole, and a total of zero or less wins the round.
    """
    if player and budget:
        raise InputError("--budget limits the solver's search, so it does not go with --player")
    if goal == "win" and not player:
        raise InputError("--goal win needs a --player: the solver always plays a hole for score")
    first, numbering = settle_seed(start, shuffle)
    seeds, shuffle = range(first, first + holes), numbering.name
    work = partial(play_course, seeds, variants, shuffle, budget, player, goal)
    cards = with_spinner("Playing", work)
    if not as_json:
        from golfsolve.views.review import show_scorecards

        show_scorecards(cards, seeds, shuffle, player)
        return
    for card in cards:
        fields = {
            "variant": card.variant.name,
            "shuffle": shuffle,
            "seeds": list(seeds),
            "holes": [hole.score for hole in card.holes],
            "total": card.total.score,
            "par": card.par,
            "won": card.total.status == "won",
        }
        proof = {"status": card.total.status, "optimal": card.total.optimal}
        write_json(fields | ({"player": player, "goal": goal or "win"} if player else proof))
