"""A played game, judged."""

from rich.console import RenderableType

from golfsolve.cli.terminal import show
from golfsolve.cli.views import parts
from golfsolve.errors import counted
from golfsolve.hindsight import Review
from golfsolve.played import Replay
from golfsolve.position import Position, cards_removed


def show_review(start: Position, game: Replay, review: Review | None) -> None:
    show(parts.heading(start.variant.title), "", *parts.layout(start), "")
    if review is None:
        show(
            f"After {counted(len(game.moves), 'legal move')}:", "", *parts.layout(game.position), ""
        )
        return

    end, best = game.position, review.at_start
    removed = counted(cards_removed(game.moves), "card")
    moves_made = counted(len(game.moves), "move")
    views: list[RenderableType] = [
        f"A legal game of {moves_made}: {removed} removed, score {end.score}.",
        f"The best possible: {best.status}, score {parts.at_most(best.score, best.optimal)}.",
    ]
    if review.slips:
        table = parts.table("Move", "Played", "Better", "Strokes", "", right=(0, 3))
        for slip in review.slips:
            moves = (parts.describe(move, start) for move in (slip.played, slip.better))
            cost, remark = (
                parts.at_least(slip.cost, slip.exact),
                "lost the game" * slip.lost_the_game,
            )
            table.add_row(str(slip.number), *moves, cost, remark)
        views += ["", table, ""]
    elif best.optimal and review.at_end.optimal:
        views.append("No move cost a stroke.")
    if review.losing_move:
        views.append(f"The game could be won until move {review.losing_move}.")
    if review.at_end.score < end.score:
        reach = parts.at_most(review.at_end.score, review.at_end.optimal)
        onward = parts.describe(review.at_end.moves[0], start)
        views.append(f"The game stops early: playing on, with {onward}, can still score {reach}.")
    if not (best.optimal and review.at_end.optimal):
        views.append(f"{parts.BOUND_NOTE} Only proven slips are listed: --goal score finds more.")
    views.append("This is hindsight, with the stock known: a fair move at the table can cost here.")
    show(*views)
