"""`games` and `deal`: the commands that print games and their deals, and solve nothing."""

import click

from golfsolve.cli import options
from golfsolve.dealing.shuffles import deal as deal_one
from golfsolve.game.variants import VARIANTS, Variant
from golfsolve.notation.decks import DEFAULT_ORDER, read_order
from golfsolve.notation.seeds import settle_seed
from golfsolve.notation.writing import board_json, board_text
from golfsolve.views.games import game_json, note_repeats, show_decks, show_games
from golfsolve.views.terminal import write, write_json


@click.command()
@click.argument("names", metavar="[GAME]...", nargs=-1, shell_complete=options.complete_variant)
@options.game_names("more", help="The same as GAME.")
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
    chosen = options.in_table_order(names + more)
    if as_json:
        for game in chosen or VARIANTS:
            write_json(game_json(game))
    else:
        show_games(chosen)


@click.command()
@click.argument("number", metavar="SEED", type=options.Seed())
@options.one_variant("A")
@options.shuffle
@click.option("--count", type=options.Number(1), help="Print this many decks, from SEED on.")
@click.option(
    "--order",
    metavar="PARTS",
    help=f"Print each deal as one deck, with its cards in this order. {options.ORDER_PARTS}  "
    "[default with --count: rows,waste,stock]",
)
@options.as_json
def deal(
    number: int | str,
    variant: Variant,
    shuffle: str | None,
    count: int | None,
    order: str | None,
    as_json: bool,
) -> None:
    """Print a numbered deal as a board, or many as one deck a line.

    SEED is the deal's number. A board has the stock (next card first), the waste card and the
    tableau. A deck is a deal's cards on one line. `solve` reads either form back, and so does
    `batch --deals`.

    \b
    golfsolve deal 1000 -v tripeaks
    golfsolve deal 1000 --count 20 > decks.txt
    """
    if as_json:
        options.refuse("--order", because="is for decks as text: JSON labels each part of a deal")
    first, shuffler = settle_seed(number, shuffle)
    shuffler.check_variant(variant)
    seeds = shuffler.batch_seeds(first, count) if count else range(first, first + 1)
    if as_json:
        for seed in seeds:
            origin = {"variant": variant.name, "shuffle": shuffler.name, "seed": seed}
            write_json({**origin, "position": board_json(deal_one(seed, variant, shuffler))})
    elif count or order is not None:
        show_decks(seeds, variant, shuffler, DEFAULT_ORDER if order is None else read_order(order))
    else:
        write(board_text(deal_one(first, variant, shuffler)))
    note_repeats(seeds, shuffler)
