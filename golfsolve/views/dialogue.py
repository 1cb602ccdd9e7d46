"""The lines that `play` reads, from a pipe or from a terminal."""

import os
import re
import select
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress

import click

from golfsolve.errors import printable
from golfsolve.notation.text import LONGEST_LINE
from golfsolve.views.terminal import write

_MOST_SKIPPED = 256  # a line this many times LONGEST_LINE is taken to be endless
_WAKE_SECONDS = 0.25
_LINE_END = re.compile(r"\r\n?|\n")


def at_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def piped_line() -> str:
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


def echoed_line(prompt: str) -> str:
    """Read a line from a pipe, and print it after the prompt as if it had been typed."""
    line = piped_line()
    write(prompt + printable(line) + "\n")
    return line


class Editor:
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
