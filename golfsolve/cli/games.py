"""The `games` command, which lists the named games or describes any one."""

from typing import Any

import click

from golfsolve.cli import options
from golfsolve.game.variants import VARIANTS, Variant
from golfsolve.notation.games import find_variants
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

    GAME is a name from the list, which may have changes after a +, or a .toml game file.

    \b
    golfsolve games tripeaks+jokers=2
    golfsolve games my-level.toml
    """
    chosen = find_variants(names + more)
    if as_json:
        for game in chosen or VARIANTS:
            write_json(_as_json(game))
        return
    from golfsolve.views.games import show_game, show_games

    for game in chosen:
        show_game(game)
    if not chosen:
        show_games(VARIANTS)


def _as_json(game: Variant) -> dict[str, Any]:
    layout = game.layout
    shape: dict[str, Any] = {"columns": layout.piles, "height": layout.height}
    if not layout.is_columns:
        covers = [[cover + 1 for cover in own] for own in layout.covered_by]
        shape = {"rows": layout.row_widths, "covers": covers}
    names = ("title", "aliases", "rule", "decks", "jokers", "must_play", "face_down")
    fields = {"variant": game.name} | {name: getattr(game, name) for name in names}
    return fields | {"tableau": game.tableau_size, "stock": game.stock_size, **shape}
