"""What goes to the terminal: answers on standard output, and the rest on standard error."""

import json
import logging
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext, suppress
from functools import cache, partial
from typing import Any, TextIO, TypeVar

import click

from golfsolve.errors import AmbiguousError, RunError, as_closed_pipe, as_flags, printable
from golfsolve.progress import Progress, no_progress

T = TypeVar("T")

_PATIENCE = 1.0  # seconds of work before progress is shown
_TICK = 0.1  # seconds between two drawings of the progress bar


def write(text: str, stream: TextIO | None = None) -> None:
    """Write text at once. A full disk raises RunError, and a closed pipe BrokenPipeError."""
    stream = stream or sys.stdout
    try:
        bars = sys.modules.get("tqdm") if stream.isatty() else None
        with bars.tqdm.external_write_mode(stream) if bars else nullcontext():
            stream.write(text)
            stream.flush()
    except OSError as error:
        if isinstance(closed := as_closed_pipe(error), BrokenPipeError):
            raise closed from None
        raise RunError(f"cannot write the output: {error.strerror}") from None


def write_json(value: Any, stream: TextIO | None = None) -> None:
    """Write a value as one line of JSON."""
    write(json.dumps(value) + "\n", stream)


def show(*lines: str, stream: TextIO | None = None) -> None:
    """Print the lines of a view. They keep their colours only on a terminal, or if forced to."""
    stream = stream or sys.stdout
    text = "".join(line.rstrip() + "\n" for line in lines)
    is_wanted = stream.isatty() or os.environ.get("FORCE_COLOR")
    is_allowed = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    write(text if is_wanted and is_allowed else click.unstyle(text), stream)


def complain(message: object, prefix: str = "Error: ") -> None:
    """Print one line on standard error. A keyword such as `rows=True` is rewritten as --rows."""
    lines = [as_flags(printable(message))]
    if isinstance(message, AmbiguousError):
        table = message.table([as_flags(choice.option) for choice in message.choices])
        lines = [as_flags(printable(str(message).partition("\n")[0])), *table]
    with suppress(OSError, RunError):
        write(prefix + "\n".join(lines) + "\n", sys.stderr)


@contextmanager
def showing_notices() -> Iterator[None]:
    """Print the library's log messages as notices, and keep them from the root logger.

    Each is printed once, although a file may be read for several games.
    """
    log, print_once = logging.getLogger("golfsolve"), cache(partial(complain, prefix="Note: "))

    def divert(record: logging.LogRecord) -> bool:
        print_once(record.getMessage())
        return False  # so the record goes no further

    log.setLevel(logging.INFO)
    log.addFilter(divert)
    try:
        yield
    finally:
        log.removeFilter(divert)


# Progress


@contextmanager
def progress(
    label: str, total: float | None, unit: str = "", done: int = 0
) -> Iterator[Callable[[float], object]]:
    """Show a progress bar, on a terminal only, and yield the function that advances it."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield no_progress
        return
    from tqdm import tqdm

    tqdm.set_lock(threading.RLock())  # its own lock is for several processes, and would be leaked
    counts = " {n:,} " + unit + ", {rate_fmt}," if unit else ""
    form = "{l_bar}{bar:20}|" + counts + " {remaining} left" if total else "{desc}: {elapsed}"
    looks: dict[str, Any] = {"bar_format": form, "unit": "", "unit_scale": True, "miniters": 0}
    try:
        with tqdm(desc=label, total=total, initial=done, leave=False, **looks) as bar:
            yield bar.update
    finally:
        write("\x1b[K", sys.stderr)  # erases any ^C that the terminal echoed after the bar


def with_progress(label: str, work: Callable[[Progress], T]) -> T:
    """Return `work(report)`, and show its progress if it takes over a second.

    `work` may call `report` with the fraction that it has done, from 0 to 1. It runs on another
    thread, so that Ctrl-C is handled even while Numba compiles a kernel.
    """
    reported, executor = deque([0.0], maxlen=1), ThreadPoolExecutor(1)
    future, shown = executor.submit(work, reported.append), 0.0
    executor.shutdown(wait=False)
    if wait([future], _PATIENCE).not_done:
        with progress(label, 1 if reported[0] else None) as advance:
            while wait([future], _TICK).not_done:  # on Windows, Ctrl-C cannot end a longer wait
                before, shown = shown, reported[0]
                advance(shown - before)
    return future.result()


def with_spinner(label: str, work: Callable[[], T]) -> T:
    """Return `work()`, and show the label if it takes over a second."""
    return with_progress(label, lambda report: work())
