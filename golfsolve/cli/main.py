"""Starts the command and ends the process. Its imports are quick, so Ctrl-C works at once."""

import contextlib
import gc
import io
import os
import signal
import sys
from typing import NoReturn

from golfsolve.cli import INTERRUPTED


def _prepare() -> None:
    """Set up the environment and the standard streams, before any library reads them."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start threads we never use
    # Drop settings meant for other programs: kernels must be compiled, and charts need no window.
    for name in "NUMBA_DISABLE_JIT", "MPLBACKEND":
        os.environ.pop(name, None)
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    sys.stdout, sys.stderr = (
        stream or open(os.devnull, "w")  # noqa: PTH123, SIM115
        for stream in (sys.stdout, sys.stderr)
    )
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()  # or an old console prints colour codes as text


def _leave(status: int) -> NoReturn:
    """End the process at once. The command has already closed its files.

    A normal exit would wait for any thread that is still searching or compiling.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if status == INTERRUPTED:
        with contextlib.suppress(OSError):
            sys.stderr.write("Interrupted.\n")
    for stream in sys.stdout, sys.stderr:
        with contextlib.suppress(OSError):
            stream.flush()
    os._exit(status)


def run() -> NoReturn:
    """Run the command line, and exit with its status. This is the `golfsolve` script."""
    heard = []

    def interrupt(*_: object) -> NoReturn:
        heard.append(True)
        raise KeyboardInterrupt

    def unraisable(report: "sys.UnraisableHookArgs") -> None:
        if heard:  # Ctrl-C came during a callback, from which no exception can propagate
            _leave(INTERRUPTED)
        sys.__unraisablehook__(report)

    try:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
        sys.unraisablehook = unraisable
        _prepare()
        from golfsolve.cli.group import run_command

        _leave(run_command())
    except BaseException as error:
        # An import that is interrupted may fail in any way at all.
        if heard or isinstance(error, KeyboardInterrupt):
            _leave(INTERRUPTED)
        raise
