"""The `golfsolve` command, and how each way of ending becomes an exit status."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

import golfsolve
from golfsolve.cli import (
    batch,
    check,
    course,
    deal,
    games,
    grade,
    odds,
    play,
    report,
    reproduce,
    solve,
)
from golfsolve.cli.main import INTERRUPTED
from golfsolve.cli.terminal import complain, listen_for_notices
from golfsolve.errors import InputError, RunError, as_closed_pipe

FAILED, BAD_INPUT = 1, 2

_JOBS = {
    "Solve a deal": (solve.seed, solve.solve, course.course),
    "Play without peeking": (play.play, odds.odds, check.check),
    "Measure many deals": (batch.batch, report.report, reproduce.reproduce),
    "Make games and levels": (games.games, deal.deal, grade.grade),
}


@contextmanager
def _endings() -> Iterator[None]:
    """Left to Click, Ctrl-C and a closed pipe would both be status 1."""
    try:
        yield
        return
    except KeyboardInterrupt:
        status = INTERRUPTED
    except click.ClickException as error:
        if isinstance(error, click.NoSuchOption) and re.match("-[0-9]", error.option_name):
            complain("the seed is out of range: none is negative")
        else:
            complain(" ".join(error.format_message().split()))
        status = BAD_INPUT
    except InputError as error:
        complain(error)
        status = BAD_INPUT
    except (RunError, OSError) as error:
        status = FAILED
        if isinstance(error, OSError) and isinstance(as_closed_pipe(error), BrokenPipeError):
            status = 0  # the reader has all that it wants
        else:
            complain(error)
    except MemoryError:
        complain("out of memory: try fewer --jobs")
        status = FAILED
    raise click.exceptions.Exit(status)


class _Commands(click.Group):
    def make_context(self, *arguments: Any, **settings: Any) -> click.Context:
        with _endings():
            return super().make_context(*arguments, **settings)

    def invoke(self, ctx: click.Context) -> None:
        with _endings():
            super().invoke(ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, commands in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(f"{c.name:<9}", c.get_short_help_str(64)) for c in commands])


@click.group(
    cls=_Commands,
    commands=[command for commands in _JOBS.values() for command in commands],
    invoke_without_command=True,
    subcommand_metavar="COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(golfsolve.__version__, message="golfsolve %(version)s")
@click.pass_context
def cli(context: click.Context) -> None:
    """Solve Golf solitaire and its relatives exactly.

    \b
    golfsolve seed 98270 --variant A
    golfsolve batch --count 10k -o deals.csv
    golfsolve play -v tripeaks --seed 1004
    """
    if not context.invoked_subcommand:
        click.echo(context.get_help())


def run_command() -> int:
    """Through Click's `main`, which completes for shells and expands wildcards on Windows."""
    listen_for_notices()
    try:
        return int(cli.main(prog_name="golfsolve", standalone_mode=False) or 0)
    except SystemExit as completed:
        return int(completed.code or 0)
