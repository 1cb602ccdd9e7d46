"""The `course` command, which scores consecutive deals as the holes of a round of golf."""

from functools import partial

import click

from golfsolve.analysis.course import play_course
from golfsolve.cli import options
from golfsolve.errors import InputError
from golfsolve.game.rules import GOALS, HOLES
from golfsolve.game.variants import Variant
from golfsolve.notation.seeds import settle_seed
from golfsolve.views.terminal import with_spinner, write_json


@click.command()
@click.option(
    "--holes",
    type=options.Number(1, 2 * HOLES),
    default=HOLES,
    show_default=True,
    help="How many deals to play, up to 18.",
)
@click.option(
    "--start",
    type=options.Seed(),
    default=1000,
    show_default=True,
    help="The seed of the first hole.",
)
@options.variants
@options.shuffle
@options.player
@click.option(
    "--goal",
    type=click.Choice(GOALS, case_sensitive=False),
    help="What the player plays for.  [default: win]",
)
@options.budget
@options.as_json
def course(
    holes: int,
    start: int | str,
    variants: tuple[Variant, ...],
    shuffle: str | None,
    player: str | None,
    goal: str | None,
    budget: int | None,
    as_json: bool,
) -> None:
    """Score a round of nine or eighteen holes.

    Each hole is a deal, played as well as it can be with every card known, or by a --player who
    does not peek. Par is 5 a hole, and a total of zero or less wins the round.
    """
    if player and budget:
        raise InputError("--budget limits the solver's search, so it does not go with --player")
    if goal == "win" and not player:
        raise InputError("--goal win needs a --player: the solver always plays a hole for score")
    first, numbering = settle_seed(start, shuffle)
    seeds, shuffle = range(first, first + holes), numbering.name
    work = partial(play_course, seeds, variants, shuffle, budget, player, goal)
    cards = with_spinner("Playing", work)
    if not as_json:
        from golfsolve.views.scorecard import show_scorecards

        show_scorecards(cards, seeds, shuffle, player)
        return
    for card in cards:
        fields = {
            "variant": card.variant.name,
            "shuffle": shuffle,
            "seeds": list(seeds),
            "holes": [hole.score for hole in card.holes],
            "total": card.total.score,
            "par": card.par,
            "won": card.total.status == "won",
        }
        proof = {"status": card.total.status, "optimal": card.total.optimal}
        write_json(fields | ({"player": player, "goal": goal or "win"} if player else proof))
