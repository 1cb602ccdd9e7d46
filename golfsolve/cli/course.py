"""`course`: a round of golf under best play."""

import click

from golfsolve.cli import options
from golfsolve.cli.terminal import patiently, write_json
from golfsolve.scorecard import play_course
from golfsolve.variants import HOLES, Variant


@click.command()
@click.option(
    "--holes", type=options.Number(1, 2 * HOLES), default=HOLES, help="9 (default) or 18."
)
@click.option("--start", type=options.Number(), default=1000, show_default=True, help="First seed.")
@options.variants
@options.shuffle
@click.option("--goal", type=click.Choice(["score"]), hidden=True, expose_value=False)
@options.budget
@options.as_json
def course(
    holes: int,
    start: int,
    variants: tuple[Variant, ...],
    shuffle: str,
    budget: int | None,
    as_json: bool,
) -> None:
    """Score a round of nine or eighteen holes.

    Each hole is a deal, played as well as it can be. Par is 5 a hole, and a total of zero or
    less wins the round.
    """
    seeds = range(start, start + holes)
    cards = patiently("Playing", lambda: play_course(seeds, variants, shuffle, budget))
    if not as_json:
        from golfsolve.cli.views.scorecard import show_scorecards

        show_scorecards(cards, seeds, shuffle)
        return
    for card in cards:
        write_json(
            {
                "variant": card.variant.name,
                "shuffle": shuffle,
                "seeds": list(seeds),
                "holes": [hole.score for hole in card.holes],
                "total": card.total.score,
                "par": card.par,
                "won": card.total.status == "won",
                "status": card.total.status,
                "optimal": card.total.optimal,
            }
        )
