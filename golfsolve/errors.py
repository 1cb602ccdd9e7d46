"""Errors and notices, and helpers for wording them."""

import errno
import logging
import operator
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, NamedTuple

_listener = ContextVar[Callable[[str], None]]("listener")


class InputError(ValueError):
    """The request or a file is wrong. The message names the cause, after any file and line."""

    def __init__(self, cause: str, line: int | None = None, file: str | None = None) -> None:
        super().__init__(cause)
        self.cause, self.line, self.file = cause, line, file

    def __str__(self) -> str:
        where = [printable(self.file)] if self.file else []
        where += [f"line {self.line}"] if self.line else []
        return f"{', '.join(where)}: {self.cause}" if where else self.cause


class Choice(NamedTuple):
    """One way to read an ambiguous board, with cards that the user can compare with the table."""

    option: str  # what settles it, as `option` writes that
    arrangement: Any  # the same, for `read_board`
    waste: str
    draw: str
    exposed: str


class AmbiguousError(InputError):
    """A board that can be read in several ways. Its message ends with a table of them."""

    def __init__(self, cause: str, choices: Sequence[Choice] = ()) -> None:
        super().__init__(cause)
        self.choices = choices

    def __str__(self) -> str:
        table = self.table([choice.option for choice in self.choices])
        return "\n".join([f"{super().__str__()}. Add the option that fits your game:", *table])

    def table(self, labels: Sequence[str]) -> list[str]:
        """Return a heading and a line for each choice, which starts with its label."""
        rows = [("", "Waste", "First draw", "Exposed cards")]
        rows += [(label, *choice[2:]) for label, choice in zip(labels, self.choices, strict=True)]
        width = max(map(len, labels))
        return [
            f"  {a:{width}}  {waste:5}  {draw:10}  {exposed}" for a, waste, draw, exposed in rows
        ]


class RunError(RuntimeError):
    """The request was valid, but the disk, the memory or the cluster failed."""


def notice(message: str) -> None:
    """Tell the user something that is no error. It goes to the logger `golfsolve` by default."""
    _listener.get(logging.getLogger("golfsolve").info)(message)


@contextmanager
def notices_to(listener: Callable[[str], None]) -> Iterator[None]:
    """Hand this thread's notices to `listener` instead, which may pass them on with `notice`."""
    outer = _listener.get(logging.getLogger("golfsolve").info)

    def hear(message: str) -> None:
        _listener.set(outer)
        try:
            listener(message)
        finally:
            _listener.set(hear)

    _listener.set(hear)
    try:
        yield
    finally:
        _listener.set(outer)


def printable(text: object) -> str:
    """Escape control characters, so that users' text cannot send commands to a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(text))


def quoted(text: object, limit: int = 40) -> str:
    """Put users' text in quotes for a message, printable and cut to `limit` characters."""
    whole = str(text)
    return f"'{printable(whole[:limit])}{'...' if len(whole) > limit else ''}'"


def option(name: str, value: str | bool | None = None) -> str:
    """Name an option in a message, as a Python caller writes it: `rows=True`, `order=`.

    The command line passes its messages through `as_flags`, so one wording suits both.
    """
    return f"`{name}={'' if value is None else repr(value)}`"


def as_flags(message: str) -> str:
    """Rewrite each `option` in a message as the command line spells it: --rows, -v tripeaks."""

    def flag(found: re.Match[str]) -> str:
        name = "-v" if found[1] == "variant" else "--" + found[1].replace("_", "-")
        return f"{name} {found[2]}" if found[2] else name

    return re.sub(r"`([a-z_]+)=(?:True|'([^'`]*)')?`", flag, message)


@contextmanager
def in_file(file: str) -> Iterator[None]:
    """Add the file's name to any error or notice. An `OSError` becomes an `InputError`."""
    try:
        with notices_to(lambda message: notice(f"{printable(file)}: {message}")):
            yield
    except InputError as error:
        error.file = error.file or file
        raise
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", file=file) from None


def whole_number(value: Any, what: str) -> int:
    """Return a Python or NumPy integer as an `int`, and refuse any other value."""
    if not isinstance(value, bool):
        with suppress(TypeError):
            return operator.index(value)
    raise InputError(f"{what} is a whole number, not a {type(value).__name__}")


def as_closed_pipe(error: OSError) -> OSError:
    """Turn Windows' error for a closed pipe, an invalid argument, into a `BrokenPipeError`."""
    is_closed = sys.platform == "win32" and error.errno == errno.EINVAL
    return BrokenPipeError(errno.EPIPE, "Broken pipe") if is_closed else error


def counted(number: int, noun: str) -> str:
    """Put a number before its noun: `1 card`, `2 cards`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[object], last_joint: str = "and") -> str:
    """Join items as a sentence does: `2, 3 and 5`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {last_joint} {last}" if others else last
