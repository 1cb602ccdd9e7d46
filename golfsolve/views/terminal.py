"""What goes to the terminal: answers on standard output, and the rest on standard error."""

import json
import logging
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any, TextIO, TypeVar

import click

from golfsolve.errors import AmbiguousError, RunError, as_closed_pipe, as_flags, printable
from golfsolve.progress import Progress

T = TypeVar("T")

_PATIENCE = 1.0  # seconds of work before progress is shown
_TICK = 0.1  # seconds between two drawings of the progress bar
_BAR_WIDTH = 20


def write(text: str, stream: TextIO | None = None) -> None:
    """Write text at once. A full disk raises RunError, and a closed pipe BrokenPipeError."""
    stream = stream or sys.stdout
    try:
        with _status_line.making_way_for(stream):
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


class _Notices(logging.Handler):
    """Prints each notice once, although a file may be read for several games."""

    def __init__(self) -> None:
        super().__init__()
        self._given: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._given:
            self._given.add(message)
            complain(message, prefix="Note: ")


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


# Progress


class _StatusLine:
    """The terminal's last line, where progress is drawn again and again. Threads share it."""

    def __init__(self) -> None:
        self._lock, self._width = threading.RLock(), 0

    def draw(self, text: str) -> None:
        """Replace what the line shows, and leave the cursor at its start."""
        with self._lock, suppress(OSError):
            with suppress(OSError):  # a line that wrapped could not be replaced
                text = text[: (os.get_terminal_size(2).columns or 80) - 1]
            if text or self._width:
                print(f"\r{text.ljust(self._width)}\r", end="", file=sys.stderr, flush=True)
            self._width = len(text)

    @contextmanager
    def making_way_for(self, stream: TextIO) -> Iterator[None]:
        """Keep the line empty while something is written to a stream that may share the screen."""
        if not stream.isatty():
            yield
            return
        with self._lock:
            self.draw("")
            yield


_status_line = _StatusLine()


class _Bar:
    """The progress of some work: how much is done, and how fast that has grown lately."""

    def __init__(self, label: str, total: float | None, unit: str = "", done: float = 0) -> None:
        self._label, self._total, self._unit, self._done = label, total, unit, done
        self._began = time.monotonic()
        self._recent = deque([(self._began, done)], maxlen=round(30 / _TICK))

    def advance(self, amount: float) -> None:
        self._done += amount

    def reach(self, share: float) -> None:
        if share:  # some work reports only that it is still running
            self._total, self._done = 1, share

    def text(self) -> str:
        """Return the bar with the time left or, if the total is not known, the time so far."""
        now, done = time.monotonic(), self._done
        spinner = "-\\|/"[int((now - self._began) / _TICK) % 4]
        if not self._total:
            return f"{spinner} {self._label} {_clock(now - self._began)}"
        then, done_then = self._recent[0]
        self._recent.append((now, done))
        share, rate = min(done / self._total, 1), (done - done_then) / max(now - then, _TICK)
        words = [f"{spinner} {self._label} [{'#' * int(share * _BAR_WIDTH):.<{_BAR_WIDTH}}]"]
        words.append(f"{int(100 * share):>3}%")
        if self._unit:
            speed = f", {rate:,.{0 if rate >= 10 else 2}f}/s" if rate else ""
            words.append(f"{done:,.0f} {self._unit}{speed}")
        if rate > 0:
            words.append(f"{_clock((1 - share) * self._total / rate)} left")
        return " ".join(words)


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


@contextmanager
def _shown(bar: _Bar) -> Iterator[None]:
    """Keep drawing a bar from another thread, if standard error is a terminal."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield
        return

    def keep_drawing() -> None:
        while not finished.wait(_TICK):
            _status_line.draw(bar.text())

    finished, drawer = threading.Event(), threading.Thread(target=keep_drawing, daemon=True)
    drawer.start()
    try:
        _status_line.draw(bar.text())
        yield
    finally:
        finished.set()
        drawer.join()
        _status_line.draw("")


@contextmanager
def progress(
    label: str, total: float | None, unit: str = "", done: int = 0
) -> Iterator[Callable[[float], None]]:
    """Show a progress bar, on a terminal only, and yield the function that advances it."""
    with _shown(bar := _Bar(label, total, unit, done)):
        yield bar.advance


def with_progress(label: str, work: Callable[[Progress], T]) -> T:
    """Return `work(report)`, and show its progress if it takes over a second.

    `work` may call `report` with the fraction that it has done, from 0 to 1. It runs on another
    thread, so that Ctrl-C is handled even while Numba compiles a kernel.
    """
    bar, executor = _Bar(label, None), ThreadPoolExecutor(1)
    future = executor.submit(work, bar.reach)
    executor.shutdown(wait=False)
    if wait([future], _PATIENCE).not_done:
        with _shown(bar):
            while wait([future], _TICK).not_done:  # on Windows, Ctrl-C cannot end a longer wait
                pass
    return future.result()


def with_spinner(label: str, work: Callable[[], T]) -> T:
    """Return `work()`, and show the label if it takes over a second."""
    return with_progress(label, lambda report: work())
