"""`odds`: the best move for a player who does not peek."""

from contextlib import suppress
from functools import partial

import click

from golfsolve.analysis.odds import odds_along
from golfsolve.cli import options
from golfsolve.cli.inputs import choose_position, game_of, refuse_unused
from golfsolve.errors import InputError, notice, notices_to
from golfsolve.game.cards import UNSEEN
from golfsolve.game.rules import GOALS, Goal
from golfsolve.game.validation import require_complete
from golfsolve.game.variants import Variant
from golfsolve.game.view import view_of
from golfsolve.notation.decks import Arrangement
from golfsolve.views.odds import odds_json, show_odds
from golfsolve.views.terminal import with_progress, write_json


@click.command()
@options.position
@options.one_variant(unless_saved=True)
@options.choice(
    "--goal",
    GOALS,
    default="win",
    show_default=True,
    help="Play for the best chance to win, or for the best expected score.",
)
@click.option(
    "--as-dealt", is_flag=True, help="Insist that the board names every card, as a whole deal does."
)
@click.option(
    "--estimate",
    is_flag=True,
    help="Answer quickly, with an estimate where an exact answer would be slow.",
)
@options.as_json
def odds(
    file: str | None,
    seed: int | str | None,
    shuffle: str | None,
    given: Arrangement,
    variant: Variant | None,
    goal: Goal,
    as_dealt: bool,
    estimate: bool,
    as_json: bool,
) -> None:
    """Find the best move without seeing the hidden cards.

    It gives the chance to win after each legal move. Give the position as a board in FILE, written
    as for `solve`, or as --seed. Write ?? for a card that is face down. If a board names every
    card, those that the game deals face down are hidden for you.

    The stock's order is ignored, so a count will do, as in `Stock: 12 cards`. If you know its
    order, use `solve` instead.

    The answer is exact for Golf and games of its size, if the board shows which cards are in the
    stock. Early in a game that can take a minute, and gigabytes of memory. Any other answer is
    marked as an estimate.

    \b
    golfsolve odds board.txt -v tripeaks
    golfsolve odds --seed 1000 -v B --estimate
    """
    refuse_unused(file, seed, shuffle)
    variant = game_of(file, variant)
    position = choose_position(file, seed, variant, shuffle, given, hidden_stock=not as_dealt)
    if as_dealt:
        require_complete(position)
    if file is not None and _lists_its_stock(file, variant, given):
        notice("odds ignores the order of the stock. If you know that order, use `golfsolve solve`")
    view = view_of(position)
    [found] = with_progress("Weighing the moves", partial(odds_along, [view], goal, estimate))
    if as_json:
        write_json({"variant": variant.name, "goal": goal, **odds_json(found)})
    else:
        show_odds(view, goal, found)


def _lists_its_stock(file: str, variant: Variant, given: Arrangement) -> bool:
    """Say whether a board names the stock's cards in an order, which `solve` could use."""
    with suppress(InputError), notices_to(lambda message: None):
        stock = choose_position(file, None, variant, None, given).stock
        return len(stock) > 1 and UNSEEN not in stock
    return False
