"""`check`: a played game, in hindsight."""

from typing import Any

import click

from golfsolve.boards.write import move_json
from golfsolve.cli import options
from golfsolve.cli.files import choose_position, display_name, pass_on, read_small_file
from golfsolve.cli.terminal import complain, patiently, write_json
from golfsolve.errors import InputError, in_file, located
from golfsolve.hindsight import Review, review
from golfsolve.played import Replay, read_moves, replay
from golfsolve.position import cards_removed
from golfsolve.variants import Variant


@click.command()
@options.position
@options.one_variant()
@click.option("--moves", metavar="FILE", required=True, help="The game, or - for standard input.")
@options.goal
@options.budget
@options.as_json
def check(
    file: str | None,
    seed: int | None,
    shuffle: str,
    rows: bool,
    variant: Variant,
    moves: str,
    goal: str | None,
    budget: int | None,
    as_json: bool,
) -> None:
    """Replay a game, and find where it went wrong.

    The position is FILE or --seed. A move is a card with its suit, a column number, or `draw`:
    for example `7H 3 draw draw 10c`. An illegal move gives exit status 1.
    """
    if file == moves == "-":
        raise InputError("the board and the moves cannot both come from standard input")
    position = choose_position(file, seed, variant, shuffle, rows)
    content = read_small_file(moves)
    with in_file(display_name(moves)):
        jotted, notices = read_moves(content, variant)
        game = replay(position, jotted)
    pass_on(notices, moves)
    judged = None
    if not game.fault:
        judged = patiently("Reviewing", lambda: review(position, game.moves, goal, budget))

    if as_json:
        write_json({"variant": variant.name, **_as_json(game, judged)})
    else:
        from golfsolve.cli.views.review import show_review

        show_review(position, game, judged)
    if game.fault:
        cause = f"move {len(game.moves) + 1} is illegal: {game.fault.cause}"
        complain(located(cause, display_name(moves), game.fault.line))
        raise click.exceptions.Exit(1)


def _as_json(game: Replay, judged: Review | None) -> dict[str, Any]:
    fields = {
        "legal": not game.fault,
        "removed": cards_removed(game.moves),
        "score": game.position.score,
        "illegal_move": len(game.moves) + 1 if game.fault else None,
        "reason": game.fault and game.fault.cause,
        "losing_move": judged and judged.losing_move,
        "best_score": judged and judged.at_start.score,
        "optimal": judged and judged.at_start.optimal,
    }
    slips = [
        {
            "move": slip.number,
            "played": move_json(slip.played),
            "better": move_json(slip.better),
            "cost": slip.cost,
            "exact": slip.exact,
        }
        for slip in (judged.slips if judged else ())
    ]
    return {**fields, "mistakes": slips}
