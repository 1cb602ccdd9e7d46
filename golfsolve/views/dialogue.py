"""The dialogue of `play`: with a person at a terminal or through pipes, or with a program."""

import os
import re
import select
import shlex
import shutil
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from copy import copy
from functools import cache, partial
from pathlib import Path

import click

from golfsolve.coach.session import Reply, Session
from golfsolve.errors import InputError, RunError, printable, quoted
from golfsolve.game.history import History
from golfsolve.notation.games import find_variant
from golfsolve.notation.text import LONGEST_LINE
from golfsolve.notation.writing import board_text
from golfsolve.views import coaching
from golfsolve.views.terminal import show, with_spinner, write, write_json
from golfsolve.views.text import heading, table, wrapped

_MOST_SKIPPED = 256  # a line this many times LONGEST_LINE is taken to be endless
_WAKE_SECONDS = 0.25
_LINE_END = re.compile(r"\r\n?|\n")
_HOME_AND_ERASE = "\x1b[H\x1b[J"


def at_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def serve(session: Session) -> None:
    """Print one JSON object at the start, and one for each line of standard input."""
    with_spinner("Getting ready", session.prepare)
    reply = Reply()
    with suppress(EOFError):
        while True:
            write_json(with_spinner("Thinking", partial(coaching.state_json, session, reply)))
            if reply.command == "quit":
                return
            reply = with_spinner("Thinking", partial(session.read, _piped_line()))


def converse(session: Session, game_name: str, notices: Sequence[str] = ()) -> None:
    """Show the table and read a line, in turns, and at the end say how to carry on.

    `game_name` is the game as the player named it, and `notices` are about the first position.
    """
    read_line: Callable[[str], str] = _echoed_line
    if at_terminal():
        read_line = _Editor(lambda: not session.coach or session.awaits_board_end).read_line
    screen, reply = _Screen(session), Reply(notices=notices)
    try:
        screen.show(coaching.reply_lines(session, reply, "", None, False), reply, True)
        while True:
            line = read_line(coaching.prompt(session))
            last, before = copy(session), session.attempt
            was_to_draw = coaching.asks_for_a_draw(session)
            reply = with_spinner("Thinking", partial(session.read, line))
            if reply.command == "quit":
                return
            message = coaching.reply_lines(session, reply, line, before, was_to_draw)
            if reply.command == "new" and at_terminal() and _is_worth_keeping(last):
                message += ["The last game is set aside.", *_how_to_carry_on(last, game_name)]
            screen.show(message, reply, session.attempt is not before or reply.command == "hint")
    except EOFError:
        return
    finally:
        with suppress(OSError):
            show(*_how_to_carry_on(session, game_name))


class _Screen:
    """Shows each turn: in place at a terminal, and else as plain lines."""

    def __init__(self, session: Session) -> None:
        self._session, self._background = session, ThreadPoolExecutor(1)
        self._can_redraw = at_terminal() and os.environ.get("TERM") != "dumb"
        self._has_drawn = False
        # At a terminal only the first move's kernels load at once, and the rest in the background.
        # `cache` makes each of the two happen only once.
        prepare = partial(session.prepare, in_full=not self._can_redraw)
        self._prepare_once = cache(partial(with_spinner, "Getting ready", prepare))
        self._prepare_the_rest = cache(partial(self._background.submit, session.prepare))

    def show(self, message: Sequence[str], reply: Reply, is_new: bool) -> None:
        """Show what a line did, and the table. As plain lines, that comes only if it `is_new`.

        In place, the table comes at once, and the coach works while the player reads it.
        """
        session, coach = self._session, self._session.coach
        if coach and self._can_redraw and reply.command != "help":
            self._draw(coaching.turn(session, message, is_thinking=True))
            self._draw(self._turn(message))
            self._background.submit(coach.think_ahead)
            if coach.game.steps:
                self._prepare_the_rest()
            return
        show(*message)
        if is_new and not (coach and coach.view.needs == ["stock"]):  # there the prompt says all
            show("", *self._turn(()))

    def _turn(self, message: Sequence[str]) -> list[str]:
        self._prepare_once()
        return with_spinner("Thinking", partial(coaching.turn, self._session, message))

    def _draw(self, lines: Sequence[str]) -> None:
        if not self._has_drawn:  # scroll what is on the screen away, so as to erase none of it
            write("\n" * shutil.get_terminal_size().lines)
        write(_HOME_AND_ERASE)
        show(*lines)
        self._has_drawn = True


# Starting and leaving


def ask_for_game() -> str:
    """Ask which game to play, and return its name."""
    offered = {
        "A": "Golf-A, the classic: nothing plays on a King",
        "B": "Golf-B: a Queen plays on a King",
        "C": "Golf-C, the easiest: Kings and Aces play on each other too",
        "tripeaks": "TriPeaks",
    }
    return _ask("Which game? Any that `golfsolve games` lists will do.", offered, find_variant)


def ask_how_to_play(may_be_a_round: bool) -> str:
    """Ask whether to deal or to coach, and return "deal", "coach" or "round"."""
    ways = {"deal": "Deal me a game", "coach": "Coach me on the cards that I type"}
    ways |= {"round": "Deal me a round of nine holes, against par"} if may_be_a_round else {}
    return _ask("Shall I deal, or coach you on your own game?", ways)


def _ask(
    question: str, offered: Mapping[str, str], check: Callable[[str], object] | None = None
) -> str:
    """Return the answer chosen by its number or its first letters, or another that passes `check`.

    Enter chooses the first. Ctrl-D and `quit` end the command.
    """
    numbered = {str(number): answer for number, answer in enumerate(offered, 1)}
    show(heading(question), *table((), [(f"  {n}", offered[a]) for n, a in numbered.items()]))
    with suppress(EOFError):
        while (typed := _Editor(bool).read_line("[1]> ").strip()).lower() not in ("quit", "exit"):
            begun = (answer for answer in offered if answer.lower().startswith(typed.lower()))
            if answer := numbered.get(typed) or next(begun, None):
                return answer
            try:
                if not check or typed.isdigit():
                    raise InputError(f"{quoted(typed)} is no choice: type 1 to {len(offered)}")
                check(typed)
                return typed
            except InputError as error:
                show(*wrapped(coaching.sentence(str(error))))
    raise click.exceptions.Exit


def _is_finished(session: Session) -> bool:
    """Say whether nothing is left to play. At a terminal a lost game is kept, to be retried."""
    assert session.coach
    if session.round:
        return session.coach.is_over and not session.has_more_holes
    return session.coach.is_won or (session.coach.is_over and not at_terminal())


def _is_worth_keeping(session: Session) -> bool:
    """Say whether `new` would lose a round under way, or cards that the player has typed."""
    if not session.coach or _is_finished(session):
        return False
    attempt = session.coach.attempt
    has_begun = attempt.history.steps or attempt.number > 1 or session.scores
    return bool(has_begun and (session.round or not attempt.dealt_view))


def _how_to_carry_on(session: Session, game_name: str) -> list[str]:
    """Return the lines that say how to get back to this game, after saving it if that is needed.

    At a terminal the game is saved in the user's app folder. Otherwise the lines give the moves to
    type again. Even then the game is saved if typing could not restore it: after a retry, in a
    round, or if it is a board whose cards the program keeps hidden.
    """
    settings, coach, seed = session.settings, session.coach, session.origin.seed
    if not coach:
        lines = session.board.lines
        return _instructions(_options(session, game_name), lines) if lines else []
    if _is_finished(session):
        return []
    attempt, peek = coach.attempt, ["--peek"] * settings.peek
    is_first = attempt.number == 1 and not session.round
    can_be_typed = is_first and (seed is not None or not attempt.dealt_view)
    is_untouched = can_be_typed and seed is not None and not attempt.history.steps
    failure = []
    try:
        must_save = (at_terminal() and not is_untouched) or not can_be_typed
        if path := session.kept_in(Path(click.get_app_dir("golfsolve")) if must_save else None):
            return _instructions([*peek, str(path)])
    except (OSError, InputError, RunError) as error:
        failure = [printable(f"The game could not be saved: {error}.")]
    options, game = _options(session, game_name), attempt.as_seen
    if seed is not None and attempt.number == 1:
        return failure + _instructions(options, _typed_moves(attempt.history))
    options += [] if game.start.stock_hidden or peek else ["--peek"]
    board = board_text(game.start).splitlines()
    return failure + _instructions(options, board + _typed_moves(game))


def _options(session: Session, game_name: str) -> list[str]:
    """Return the options that start this game afresh, or that read its board in the same way."""
    settings, coach, (shuffle, seed) = session.settings, session.coach, session.origin
    given: dict[str, object] = {"--peek": settings.peek, "--goal": settings.goal}
    given |= {"--remove": settings.remove, "-v": game_name}
    if not coach:
        lines, order = settings.given
        given["--as-dealt"] = settings.as_dealt
        given |= {"--order": order} if order else {f"--{lines}": bool(lines)}
    elif seed is not None and coach.attempt.number == 1:
        given |= {"--seed": str(seed), "--shuffle": shuffle != "politaire" and shuffle}
    words = []
    for flag, value in given.items():
        words += [flag] if value is True else [flag, str(value)] if value else []
    return words


def _typed_moves(game: History) -> list[str]:
    """Return the moves on one line, with any cards that the player had to name."""
    words = []
    for before, step in zip(game.positions, game.steps, strict=False):
        source, card = step.move.source, step.move.card
        words += ["d" if source == "stock" else f"col {source}", *step.named]
        if source == "stock" and card and before.begin(source).needs:
            words.append(card)
    return [" ".join(words)] if words else []


def _instructions(options: list[str], typed: Sequence[str] = ()) -> list[str]:
    command, ending = shlex.join(["golfsolve", "play", *options]), " and type:" if typed else "."
    return list(map(printable, [f"To carry on, run `{command}`{ending}", *typed]))


# Reading lines


def _piped_line() -> str:
    """Read a line of standard input, or raise EOFError.

    A line that is too long is cut just past LONGEST_LINE, so that the session still refuses it.
    """
    line = rest = sys.stdin.buffer.readline(LONGEST_LINE + 1) if sys.stdin else b""
    if not line:
        raise EOFError
    for _ in range(_MOST_SKIPPED):
        if len(rest) <= LONGEST_LINE or rest.endswith(b"\n"):
            return line.decode("utf-8-sig", errors="replace").rstrip("\r\n")
        rest = sys.stdin.buffer.readline(LONGEST_LINE + 1)
    raise click.UsageError("standard input has a line that does not end")


def _echoed_line(prompt: str) -> str:
    """Read a line from a pipe, and print it after the prompt as if it had been typed."""
    line = _piped_line()
    write(prompt + printable(line) + "\n")
    return line


class _Editor:
    """Reads lines at a terminal, with editing keys and a history.

    In `play` an empty line makes the advised move, so stray ones are dropped from a pasted board.
    """

    def __init__(self, is_typing_board: Callable[[], bool]) -> None:
        if sys.platform != "win32":  # there the console itself edits lines
            with suppress(ImportError):
                import readline  # noqa: F401 - `input` uses it once it is imported
        self._is_typing_board = is_typing_board
        self._pasted: list[str] = []  # whole lines that are still to be handed out
        self._unfinished = ""  # the last line of a paste, if it had no line end
        self._paste_is_board = False

    def read_line(self, prompt: str) -> str:
        """Return the next line. A paste of several lines is handed out one line at a time."""
        if self._pasted == [""] and self._paste_is_board and not self._is_typing_board():
            self._pasted = []
        if self._pasted:
            write(prompt + printable(self._pasted[0]) + "\n")
            return self._pasted.pop(0)
        begun, self._unfinished = self._unfinished, ""
        lines = (begun + _edited_line(prompt + printable(begun))).splitlines() or [""]
        if lines[-1].strip():
            # `input` stops at the first half of a Windows line end.
            *more, self._unfinished = _LINE_END.split(_waiting_text().removeprefix("\n"))
            lines += more
        self._paste_is_board = self._is_typing_board()
        if self._paste_is_board and any(lines[2::2]) and not any(lines[1::2]):
            lines = lines[::2]  # some terminals turn each Windows line end into two
        if self._paste_is_board:  # only a last empty line is kept, to end the board
            lines = [*filter(str.strip, lines[:-1]), lines[-1].rstrip()]
        first, *self._pasted = lines
        return first


def _edited_line(prompt: str) -> str:
    """Read a line with `input`. After Ctrl-C or Ctrl-D, leave the cursor on a new line."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            # readline misses a Ctrl-C that comes just as it prompts, until another signal comes.
            # A timer sends it one regularly.
            signal.signal(signal.SIGALRM, lambda *_: None)
            signal.setitimer(signal.ITIMER_REAL, _WAKE_SECONDS, _WAKE_SECONDS)
            stack.callback(signal.setitimer, signal.ITIMER_REAL, 0)
        try:
            return input(prompt)
        except (EOFError, KeyboardInterrupt):
            write("\n")
            raise


def _waiting_text() -> str:
    """Return what has reached the terminal and is still unread: the rest of a paste."""
    chunks = []
    while sys.platform != "win32" and select.select([sys.stdin], [], [], 0)[0]:
        chunks.append(os.read(sys.stdin.fileno(), LONGEST_LINE))
        if not chunks[-1]:
            break
    return b"".join(chunks).decode(errors="replace")
