"""The `golfsolve` command, and how each way of ending becomes an exit status."""

import re
from collections import UserDict
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from golfsolve.cli import BAD_INPUT, FAILED, INTERRUPTED
from golfsolve.errors import InputError, RunError, as_closed_pipe
from golfsolve.version import __version__
from golfsolve.views.terminal import complain, showing_notices

# The commands under each heading of --help, with the module that defines each. The first line of a
# command's own help is repeated here, so that the list needs no command's module.
COMMANDS = {
    "Solve a deal": {
        "seed": ("solve", "Solve a numbered deal, and show the moves."),
        "solve": ("solve", "Solve boards that you typed or saved."),
        "course": ("play", "Score a round of nine or eighteen holes."),
    },
    "Play without peeking": {
        "play": ("play", "Play a deal, or be coached through the game on your table."),
        "odds": ("odds", "Find the best move without seeing the hidden cards."),
        "check": ("check", "Replay a game, and find where it went wrong."),
    },
    "Measure many deals": {
        "batch": ("surveys", "Solve or play many deals, and sum them up."),
        "report": ("surveys", "Sum up and chart saved batches."),
        "reproduce": ("surveys", "Recompute Jan Wolter's published figures."),
    },
    "Make games and levels": {
        "games": ("games", "List the games, or describe and draw one."),
        "deal": ("games", "Print a numbered deal as a board, or many as one deck a line."),
        "grade": ("surveys", "Grade deals as easy, medium or hard."),
    },
}
_MODULES = {name: module for group in COMMANDS.values() for name, (module, _) in group.items()}


class _LoadedOnUse(UserDict[str, Any]):
    """The commands by name. A command's module is imported only when the command is asked for."""

    def __getitem__(self, name: str) -> Any:
        return getattr(import_module(f"golfsolve.cli.{self.data[name]}"), name)


@contextmanager
def _endings() -> Iterator[None]:
    """Turn each expected exception into an exit status, and print one line if it is an error.

    Left to Click, Ctrl-C and a closed pipe would both give status 1.
    """
    try:
        yield
        return
    except KeyboardInterrupt:
        status = INTERRUPTED
    except click.ClickException as error:
        if isinstance(error, click.NoSuchOption) and re.match("-[0-9]", error.option_name):
            complain("the seed is out of range: a seed cannot be negative")
        else:
            complain(" ".join(error.format_message().split()))
        status = BAD_INPUT
    except InputError as error:
        complain(error)
        status = BAD_INPUT
    except (RunError, OSError) as error:
        status = FAILED
        if isinstance(error, OSError) and isinstance(as_closed_pipe(error), BrokenPipeError):
            status = 0  # a program such as `head` has read all that it wants
        elif isinstance(error, OSError) and error.strerror:
            complain(f"{error.filename or 'cannot read or write'}: {error.strerror}")
        else:
            complain(error)
    except MemoryError:
        complain("out of memory. If this is a batch of deals, try fewer --jobs")
        status = FAILED
    raise click.exceptions.Exit(status)


class _Commands(click.Group):
    """A Click group that handles failures with `_endings`, and lists commands under headings."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args[:1] == ["help"]:  # `help play` means `play --help`
            args = [*[word for word in args if word != "help"][:1], "--help"]
        with _endings():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        with _endings(), showing_notices():
            super().invoke(ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:<9}", line) for name, (_, line) in commands.items()])


@click.group(
    cls=_Commands,
    commands=_LoadedOnUse(_MODULES),
    invoke_without_command=True,
    subcommand_metavar="COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="golfsolve %(version)s")
@click.pass_context
def cli(context: click.Context) -> None:
    """Solve Golf solitaire and its relatives exactly.

    \b
    golfsolve seed 1000                       solve one deal of Golf
    golfsolve batch --count 10k -o deals.csv  see how many deals can be won
    golfsolve play                            play, or be coached
    golfsolve help play                       read about one command
    """
    if not context.invoked_subcommand:
        click.echo(context.get_help())


def run_command() -> int:
    """Run the command that `sys.argv` names, and return its exit status.

    It goes through Click's `main`, which also handles shell completion (ending in SystemExit) and
    expands wildcards on Windows.
    """
    try:
        return int(cli.main(prog_name="golfsolve", standalone_mode=False) or 0)
    except SystemExit as completed:
        return int(completed.code or 0)
