"""A course's scorecard."""

from collections.abc import Sequence

from golfsolve.analysis.course import Scorecard
from golfsolve.errors import counted
from golfsolve.game.rules import PAR
from golfsolve.views import parts
from golfsolve.views.terminal import show


def show_scorecards(
    all_cards: Sequence[Scorecard], seeds: range, shuffle: str, player: str | None
) -> None:
    """Print a table with a row for each hole, and a column for each variant."""
    how = f"played by the {player} player" if player else "played perfectly, with every card known"
    show(parts.heading(f"{counted(len(seeds), 'hole')} {how} ({shuffle} seeds)"))
    for cards in parts.screenfuls(all_cards):
        titles = (card.variant.title for card in cards)
        table = parts.table("Hole", "Seed", "Par", *titles, right=range(1, 6))
        for hole, seed in enumerate(seeds):
            scores = (parts.at_most(c.holes[hole].score, c.holes[hole].optimal) for c in cards)
            table.add_row(str(hole + 1), str(seed), str(PAR), *scores)
        table.add_row()
        totals, par = [card.total for card in cards], cards[0].par
        table.add_row("Total", "", str(par), *(parts.at_most(t.score, t.optimal) for t in totals))
        against = (parts.at_most(f"{total.score - par:+d}", total.optimal) for total in totals)
        table.add_row("Against par", "", "", *against)
        verdicts = ("not won" if player and total.score > 0 else total.status for total in totals)
        table.add_row("Round", "", "", *map(parts.verdict, verdicts))
        show("", table)
    show("", "A total of zero or less wins the round.")
    if not all(card.total.optimal for card in all_cards):
        show(parts.BOUND_NOTE)
