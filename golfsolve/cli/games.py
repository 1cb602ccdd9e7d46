"""The `games` command, which lists the named games or describes any one."""

import click

from golfsolve.cli import options
from golfsolve.game.variants import VARIANTS
from golfsolve.notation.games import find_variants
from golfsolve.views.games import game_json, show_games
from golfsolve.views.terminal import write_json


@click.command()
@click.argument("names", metavar="[GAME]...", nargs=-1, shell_complete=options.complete_variant)
@click.option(
    "--variant",
    "-v",
    "more",
    multiple=True,
    metavar="GAME",
    shell_complete=options.complete_variant,
    help="The same as GAME.",
)
@options.as_json
def games(names: tuple[str, ...], more: tuple[str, ...], as_json: bool) -> None:
    """List the games, or describe and draw one.

    GAME is a name from the list, which may have changes after a +, or a .toml game file. More
    than four games, as from a range, are listed and not drawn.

    \b
    golfsolve games tripeaks+jokers=2
    golfsolve games B+5..9x5
    golfsolve games my-level.toml
    """
    chosen = find_variants(names + more)
    if as_json:
        for game in chosen or VARIANTS:
            write_json(game_json(game))
    else:
        show_games(chosen)
