"""`odds`: the best move for a player who does not peek."""

from functools import partial

import click

from golfsolve.analysis.odds import odds_along
from golfsolve.cli import options
from golfsolve.cli.inputs import Start, start_options
from golfsolve.errors import notice
from golfsolve.game.rules import Goal
from golfsolve.game.validation import require_complete
from golfsolve.game.view import lists_its_stock, view_of
from golfsolve.views.odds import odds_json, show_odds
from golfsolve.views.terminal import with_progress, write_json


@click.command()
@start_options
@options.goal(default="win", help="Play for the chance to win, or for the score.  [default: win]")
@click.option(
    "--as-dealt", is_flag=True, help="Insist that the board names every card, as a whole deal does."
)
@click.option(
    "--estimate",
    is_flag=True,
    help="Answer quickly, with an estimate where an exact answer would be slow.",
)
@options.as_json
def odds(start: Start, goal: Goal, as_dealt: bool, estimate: bool, as_json: bool) -> None:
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
    position = start.read(hidden_stock=not as_dealt)
    if as_dealt:
        require_complete(position)
    if start.file is not None and lists_its_stock(start.read):
        notice("odds ignores the order of the stock. If you know that order, use `golfsolve solve`")
    view = view_of(position)
    [found] = with_progress("Weighing the moves", partial(odds_along, [view], goal, estimate))
    if as_json:
        write_json({"variant": view.variant.name, "goal": goal, **odds_json(found)})
    else:
        show_odds(view, goal, found)
