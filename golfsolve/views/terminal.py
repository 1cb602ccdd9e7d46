"""What goes to the terminal: answers on standard output, and the rest on standard error."""

from __future__ import annotations

import json
import logging
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

import click

from golfsolve.errors import RunError, as_closed_pipe, as_flags, printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

    from golfsolve.progress import Progress

T = TypeVar("T")

_PATIENCE = 1.0  # seconds of work before progress is shown


def write(text: str, stream: TextIO | None = None) -> None:
    """Write text at once. A full disk raises RunError, and a closed pipe BrokenPipeError."""
    stream = stream or sys.stdout
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        if isinstance(closed := as_closed_pipe(error), BrokenPipeError):
            raise closed from None
        raise RunError(f"cannot write the output: {error.strerror}") from None


def write_json(value: Any, stream: TextIO | None = None) -> None:
    """Write a value as one line of JSON."""
    write(json.dumps(value) + "\n", stream)


def _console(stream: TextIO | None) -> Console:
    from rich.console import Console

    # The output can quote the user's text, so rich must not interpret markup or emoji names.
    return Console(file=stream, markup=False, emoji=False, highlight=False)


def show(*parts: RenderableType, stream: TextIO | None = None) -> None:
    """Print strings and rich objects, one below another. The terminal wraps any long string."""
    from rich.text import Text

    console = _console(stream)

    def print_all() -> None:
        for part in parts:
            console.print(part, soft_wrap=isinstance(part, str | Text))

    if console.legacy_windows and console.is_terminal:  # the old console has no escape codes
        print_all()
        return
    with console.capture() as capture:
        print_all()
    write("".join(line.rstrip() + "\n" for line in capture.get().splitlines()), stream)


def complain(message: object, prefix: str = "Error: ") -> None:
    """Print one line on standard error. A keyword such as `rows=True` is rewritten as --rows."""
    with suppress(OSError):
        print(prefix + as_flags(printable(message)), file=sys.stderr, flush=True)


def notice_once(message: str) -> None:
    """Give a notice, unless this command has given it already."""
    given = click.get_current_context().meta.setdefault("golfsolve.notices", set())
    if message not in given:
        given.add(message)
        notice(message)


def notice(message: object) -> None:
    """Tell the user something that is no error, such as a guess that we made."""
    complain(message, prefix="Note: ")


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())


@contextmanager
def showing_notices() -> Iterator[None]:
    """Print the library's log messages as notices, and keep them from the root logger."""
    log, handler = logging.getLogger("golfsolve"), _Notices()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    log.propagate = False
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.propagate = True


@contextmanager
def progress(
    label: str, total: float | None, unit: str = "", done: int = 0
) -> Iterator[Callable[[float], None]]:
    """Show a progress bar, on a terminal only, and yield the function that advances it."""
    if not sys.stderr.isatty():
        yield lambda amount: None
        return
    from golfsolve.views.progress import progress_bar

    with progress_bar(_console(sys.stderr), label, unit, measured=total is not None) as bar:
        task = bar.add_task(label, total=total, completed=done)
        yield lambda amount: bar.advance(task, amount)


def with_progress(label: str, work: Callable[[Progress], T]) -> T:
    """Return `work(report)`, and show a progress bar if it takes over a second.

    `work` calls `report` with the fraction that it has done, from 0 to 1.
    """
    latest = deque([0.0], maxlen=1)
    return with_spinner(label, lambda: work(latest.append), lambda: latest[0])


def with_spinner(
    label: str, work: Callable[[], T], share_done: Callable[[], float] | None = None
) -> T:
    """Return what `work` returns, and show the label if it takes over a second.

    If `share_done` is given, it is polled for the fraction done, which a bar shows. The work runs
    on another thread, so that Ctrl-C is handled even while Numba compiles a kernel.
    """
    executor = ThreadPoolExecutor(1)
    future = executor.submit(work)
    executor.shutdown(wait=False)
    if wait([future], _PATIENCE).not_done:
        with progress(label, 1.0 if share_done else None) as advance:
            shown = 0.0
            while wait([future], 0.1).not_done:
                share = share_done() if share_done else 0.0
                advance(share - shown)
                shown = share
    return future.result()
