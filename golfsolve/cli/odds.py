"""`odds`: best play with the stock face down."""

import click

from golfsolve.boards.write import move_json
from golfsolve.cli import options
from golfsolve.cli.files import choose_position
from golfsolve.cli.terminal import patiently, write_json
from golfsolve.hidden_stock import check_variant, work_out_odds
from golfsolve.variants import Goal, Variant


@click.command()
@options.position
@options.one_variant(names="A, B or C")
@options.hidden_goal
@options.as_json
def odds(
    file: str | None,
    seed: int | None,
    shuffle: str,
    rows: bool,
    variant: Variant,
    goal: Goal,
    as_json: bool,
) -> None:
    """Find the best move with the stock face down.

    The position is FILE or --seed. The board may list the stock in any order. If it lists the
    whole waste pile, it may give the stock as ?? or leave it out.
    """
    check_variant(variant)
    position = choose_position(file, seed, variant, shuffle, rows, hidden_stock=True)
    share_done = [0.0]
    found = patiently(
        "Weighing every order of the stock",
        lambda: work_out_odds(position, goal, share_done.append),
        lambda: share_done[-1],
    )
    if as_json:
        moves = [{**move_json(move), "value": move.value} for move in found.moves]
        write_json({"variant": variant.name, "goal": goal, "value": found.value, "moves": moves})
    else:
        from golfsolve.cli.views.odds import show_odds

        show_odds(position.face_down(), goal, found)
