"""The `check` command, which reviews a played game in hindsight or as its player saw it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

import click

from golfsolve.analysis.aims import find_scoring, points_of
from golfsolve.analysis.review import Hindsight, Review, fair_review, hindsight
from golfsolve.analysis.solve import solve
from golfsolve.cli import options
from golfsolve.cli.files import (
    choose_position,
    display_name,
    game_of,
    read_small_file,
)
from golfsolve.coach.saved_games import has_moves, read_saved_game
from golfsolve.errors import InputError, in_file, located, notice
from golfsolve.game.history import History
from golfsolve.game.position import Position, cards_removed
from golfsolve.game.rules import Goal
from golfsolve.game.validation import require_complete
from golfsolve.game.variants import Variant
from golfsolve.notation.decks import Arrangement
from golfsolve.notation.moves import Replay, read_moves
from golfsolve.views.review import hindsight_json, review_json
from golfsolve.views.terminal import complain, with_progress, with_spinner, write_json

_NO_MOVES = "give the game with --moves FILE, or a FILE that `play` saved"

# Returns the starting position. Its argument says whether to read the board as a player's view.
_StartReader: TypeAlias = Callable[..., Position]


@click.command()
@options.position
@options.one_variant(unless_saved=True)
@click.option("--moves", type=options.FILE, help="The file of moves, or - for standard input.")
@click.option(
    "--hidden-stock", is_flag=True, help="Judge each move only by what the player could see."
)
@options.as_dealt
@options.estimate
@options.goal
@options.budget
@options.points
@options.as_json
def check(
    file: str | None,
    seed: int | str | None,
    shuffle: str | None,
    given: Arrangement,
    variant: Variant | None,
    moves: str | None,
    hidden_stock: bool,
    as_dealt: bool,
    estimate: bool,
    goal: Goal | None,
    budget: int | None,
    points: str | None,
    as_json: bool,
) -> None:
    """Replay a game, and find where it went wrong.

    Give the starting position as a board in FILE, or as --seed, and the game with --moves. If FILE
    is a game that `play` saved, it needs nothing else.

    A move is a card, a column's number or `draw`, as in `7H 3 draw draw 10c`. If a move is illegal,
    the exit status is 1.
    """
    if file == moves == "-":
        raise InputError("the board and the moves cannot both come from standard input")
    variant = game_of(file, variant)
    if budget and hidden_stock:
        raise InputError("--hidden-stock takes no budget: --estimate makes it quick")
    if estimate and not hidden_stock:
        raise InputError("--estimate is only for a review with --hidden-stock")
    scoring = points and find_scoring(points, variant)
    read_start = partial(choose_position, file, seed, variant, shuffle, given)
    if moves is not None:
        played = _replay(read_start, moves, may_be_a_view=hidden_stock and not as_dealt)
    elif file is not None and seed is None:
        played, moves = _replay_own_moves(read_start, file, variant), file
    else:
        raise InputError(_NO_MOVES)
    played = _without_unnamed_card(played)
    if as_dealt:
        require_complete(played.history.start)

    game, known = played.history, played.history.known()
    if not known and not hidden_stock:
        notice("some cards were never seen, so each move is judged by what could be seen")
    is_fair, fair_goal = hidden_stock or not known, goal or "win"
    judged: Review | Hindsight | None = None
    if known and not is_fair and not played.fault:
        game = known
        judged = with_spinner("Reviewing", partial(hindsight, known, goal, budget))
    elif not played.fault:
        judged = with_progress("Reviewing", partial(fair_review, game, fair_goal, estimate))
    earned: dict[str, int | None] = {}
    if scoring:
        most = known and with_spinner("Scoring", lambda: solve(known.start, goal, points=points))
        earned = {"points": points_of(game, scoring), "most_points": getattr(most, "points", None)}

    with suppress(BrokenPipeError):  # an illegal move must still give exit status 1
        if as_json:
            fields = _as_json(played, judged, fair_goal if is_fair else None)
            write_json({"variant": variant.name, **fields, **earned})
        else:
            from golfsolve.views.review import show_check

            show_check(game, judged, fair_goal, **earned)
    if played.fault:
        cause = f"move {len(game.moves) + 1} is illegal: {played.fault.cause}"
        complain(located(cause, display_name(moves), played.fault.line))
        raise click.exceptions.Exit(1)


def _replay_own_moves(read_start: _StartReader, file: str, variant: Variant) -> Replay:
    """Replay a saved game, or a JSON answer that has both a position and moves."""
    content = read_small_file(file)
    with in_file(display_name(file)):
        saved = read_saved_game(content, variant)
    if saved:
        if saved.tries[-1].number > 1:
            notice("only its last try is judged, and the review forgets the earlier ones")
        return Replay(saved.tries[-1].history, saved.fault)
    if not has_moves(content, variant):
        raise InputError(_NO_MOVES)
    return _replay(read_start, file, may_be_a_view=True, at_the_table=True)


def _replay(
    read_start: _StartReader, moves: str, may_be_a_view: bool, at_the_table: bool = False
) -> Replay:
    """Read the board and the file `moves`, and return the replay that gets furthest.

    The board is first read with its stock in order. If `may_be_a_view`, and that reading fails or
    leaves cards unknown, it is read again as a player's view. `at_the_table` is as for
    `read_moves`.
    """
    outcomes: list[Replay] = []
    errors = []
    for hidden in (False, True) if may_be_a_view else (False,):
        try:
            position, content = read_start(hidden), read_small_file(moves)
            if position.unknown_count and may_be_a_view and not hidden:
                continue
            with in_file(display_name(moves)):
                outcomes.append(read_moves(content, position, at_the_table=at_the_table))
        except InputError as error:
            errors.append(error)
        if outcomes and not outcomes[-1].fault:
            break
    if not outcomes:
        raise errors[-1]
    return max(outcomes, key=lambda each: len(each.history.moves))


def _without_unnamed_card(played: Replay) -> Replay:
    """Return the replay without its last move, if that turns up a card that is not named.

    Such a move cannot be judged.
    """
    game = played.history
    if not game.now.needs:
        return played
    if not game.steps:
        raise InputError("an exposed card of the board is '??': name it")
    notice("the last move is not judged, since it turns up a card that is not named")
    return Replay(History(game.start, game.steps[:-1]))


def _as_json(
    played: Replay, judged: Review | Hindsight | None, fair_goal: Goal | None
) -> dict[str, Any]:
    """Return the answer's fields. `fair_goal` is None for a review in hindsight."""
    game, fault = played.history, played.fault
    fields = {
        "legal": not fault,
        "removed": cards_removed(game.moves),
        "score": game.now.score,
        "illegal_move": len(game.moves) + 1 if fault else None,
        "reason": fault and fault.cause,
    }
    if fair_goal and not isinstance(judged, Hindsight):
        return fields | {"goal": fair_goal} | review_json(judged)
    assert not isinstance(judged, Review)
    return fields | hindsight_json(judged)
