"""What `play` prints as it ends, so that the player can carry on later."""

import re
import shlex
from itertools import count
from pathlib import Path

import click

from golfsolve.cli.options import variant_as_typed
from golfsolve.coach.attempt import Attempt
from golfsolve.coach.session import Session
from golfsolve.errors import RunError
from golfsolve.game.history import History


def leave(session: Session, at_terminal: bool) -> list[str]:
    """Return the lines that say how to get back to this game, after saving it if that is needed.

    At a terminal the game is saved in the user's app folder. Otherwise the lines give the moves to
    type again. Even then the game is saved if typing could not restore it: after a retry, or if it
    is a board whose cards the program keeps hidden.
    """
    settings, coach = session.settings, session.coach
    command = ["golfsolve", "play"]
    command += ["--peek"] if settings.peek else []
    command += ["--goal", "score"] if settings.goal == "score" else []
    with_game = [*command, "-v", variant_as_typed(settings.variant)]
    if not coach:
        with_game += ["--as-dealt"] if settings.as_dealt else []
        with_game += (
            ["--rows"] if (settings.given.lines == "rows" and not settings.given.order) else []
        )
        with_game += ["--order", str(settings.given.order)] if settings.given.order else []
        return _instructions(with_game, session.board.lines) if session.board.lines else []
    attempt, seed = coach.attempt, session.origin.seed
    if not coach.view.cards_left or (coach.is_over and not at_terminal):
        return []
    if session.saved and session.saved[1] == attempt:
        return _instructions([*command, str(session.saved[0])])

    can_be_typed = attempt.number == 1 and (seed is not None or not attempt.dealt_view)
    is_untouched = can_be_typed and seed is not None and not attempt.history.steps
    failure = []
    if (at_terminal and not is_untouched) or not can_be_typed:
        try:
            return _instructions([*command, str(_save_in_app_folder(session))])
        except (OSError, RunError) as error:
            failure = [f"The game could not be saved: {error}."]
    if seed is not None and attempt.number == 1:
        with_game += ["--seed", str(seed)]
        shuffle = str(session.origin.shuffle)
        with_game += [] if shuffle == "politaire" else ["--shuffle", shuffle]
        return failure + _instructions(with_game, _typed_moves(attempt.history))
    return failure + _typed_again(with_game, attempt)


def set_aside(session: Session) -> list[str]:
    """Save the game that `new` has replaced, and return the lines that say how to get it back.

    Nothing is saved if the program was turning up the cards, or if play had not begun.
    """
    attempt = session.coach and session.coach.attempt
    if not attempt or attempt.dealt_view or not (attempt.history.steps or attempt.number > 1):
        return []
    lines = leave(session, at_terminal=True)
    return ["The last game is set aside.", *lines] if lines else []


def _save_in_app_folder(session: Session) -> Path:
    """Save the game under a new name, or over its own earlier save there, and return the path."""
    folder = Path(click.get_app_dir("golfsolve"))
    folder.mkdir(parents=True, exist_ok=True)
    if session.saved and session.saved[0].parent == folder.resolve():
        path = session.saved[0]
    else:
        name = re.sub(r"\W+", "-", session.settings.variant.title.lower())[:40]
        paths = (folder / f"{name}-{number}.json" for number in count(1))
        path = next(path for path in paths if not path.exists())
    session.save_to(path)
    return path


def _typed_again(command: list[str], attempt: Attempt) -> list[str]:
    """Return instructions to retype the board and the moves, naming only the cards seen so far."""
    game = attempt.as_seen
    if not game.start.stock_hidden and "--peek" not in command:
        command = [*command, "--peek"]
    return _instructions(command, [*game.start.text().splitlines(), *_typed_moves(game)])


def _typed_moves(game: History) -> list[str]:
    """Return the moves on one line, with any cards that the player had to name."""
    words = []
    for before, step in zip(game.positions, game.steps, strict=False):
        source, card = step.move.source, step.move.card
        words += ["d" if source == "stock" else f"col {source}", *step.named]
        if source == "stock" and card and before.begin(source).needs:
            words.append(card)
    return [" ".join(words)] if words else []


def _instructions(command: list[str], typed: list[str] | None = None) -> list[str]:
    ending = " and type:" if typed else "."
    return [f"To carry on, run `{shlex.join(command)}`{ending}", *(typed or ())]
