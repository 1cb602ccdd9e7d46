"""The `golfsolve` command, and how each way of ending becomes an exit status."""

import contextlib
import gc
import io
import os
import sys
from pathlib import Path
from typing import NoReturn

import click

import golfsolve
from golfsolve.cli import batch, check, course, odds, report, reproduce, solve
from golfsolve.cli.terminal import complain, listen_for_notices
from golfsolve.errors import InputError, RunError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(golfsolve.__version__, message="golfsolve %(version)s")
def cli() -> None:
    """Solve Golf solitaire and its relatives exactly.

    \b
    golfsolve seed 98270 --variant A
    golfsolve batch --count 10k -o deals.csv
    golfsolve solve my-board.txt
    """


for command in (
    *(solve.seed, solve.deal, solve.solve, check.check, odds.odds, course.course),
    *(batch.batch, report.report, reproduce.reproduce),
):
    cli.add_command(command)


def _run_command() -> int:
    # Click's own `main` would turn Ctrl-C and a closed pipe into status 1.
    try:
        with cli.make_context("golfsolve", sys.argv[1:] or ["--help"]) as context:
            cli.invoke(context)
    except click.exceptions.Exit as finished:
        return finished.exit_code
    except click.ClickException as error:
        complain(" ".join(error.format_message().split()))
        return BAD_INPUT
    except InputError as error:
        complain(error)
        return BAD_INPUT
    except BrokenPipeError:
        pass  # the reader has all that it wants
    except (RunError, OSError) as error:
        complain(error)
        return FAILED
    except MemoryError:
        complain("out of memory: try fewer --jobs")
        return FAILED
    return 0


def run() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start threads we never use
    gc.set_threshold(100_000)  # importing Numba makes many objects and no garbage
    sys.stdout, sys.stderr = (
        stream or Path(os.devnull).open("w")  # noqa: SIM115
        for stream in (sys.stdout, sys.stderr)
    )
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        listen_for_notices()
        status = _run_command()
    except KeyboardInterrupt:
        complain("Interrupted.", prefix="")
        status = INTERRUPTED
    # Files are closed by now. A normal exit would wait for any thread that is compiling, and
    # would spend a tenth of a second taking Numba apart.
    for stream in sys.stdout, sys.stderr:
        with contextlib.suppress(OSError):
            stream.flush()
    os._exit(status)
