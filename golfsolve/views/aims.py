"""The words for an answer whose line aims to turn up a card, or to remove cards of one rank."""

from collections.abc import Sequence

from golfsolve.analysis.removal import Challenge, RemovalSolution
from golfsolve.errors import counted, listed
from golfsolve.game.cards import UNSEEN
from golfsolve.game.position import Source
from golfsolve.game.solution import Solution
from golfsolve.game.variants import Variant
from golfsolve.views.solutions import Answer

_WHOLE_DEAL = {
    "won": "The whole deal can be won.",
    "lost": "The whole deal cannot be won.",
    "unknown": "Whether the whole deal can be won depends on the unknown cards.",
}


def _where(sources: Sequence[Source], variant: Variant) -> str:
    """Name where cards turn up: `place 14`, `places 14 and 15`, `the stock`."""
    if list(sources) == ["stock"]:
        return "the stock"
    return f"{variant.layout.pile_word}{'s' if sources[1:] else ''} {listed(sources)}"


def reworded(answer: Answer, challenge: Challenge | None) -> Answer:
    """Return the answer, with its own verdict, title and remarks if the usual ones mislead."""
    best = answer.best
    if not isinstance(best, Solution):
        return answer
    if challenge and isinstance(best, RemovalSolution):
        is_met = best.removed_of_rank == challenge.most_possible(answer.position)
        if is_met or not best.reveals:
            return _for_challenge(answer, best, challenge)
    if not answer.position.unknown_count:
        return answer
    if best.reveals:
        return _for_reveal(answer, best, challenge)
    if best.status == "lost":
        remark = "No line can turn up an unknown card (??), so those cannot change the result."
        return answer._replace(remarks=[remark])
    if best.status == "unknown":
        verdict = "unknown: the budget ran out before any line turned up a ??"
        return answer._replace(next_moves=(), verdict=verdict, remarks=["Try a larger --budget."])
    remarks = ["The known cards are enough to win."]
    if any(move.card == UNSEEN for move in best.moves):
        remarks.append("A stock card that is not known yet (??) might allow a better score.")
    verdict = f"won, {counted(best.removed, 'card')} removed, score {best.score}"
    return answer._replace(next_moves=(), verdict=verdict, remarks=remarks)


def _for_reveal(answer: Answer, best: Solution, challenge: Challenge | None) -> Answer:
    """Return the answer, reworded for a line that turns up an unknown card."""
    variant, cards = answer.position.variant, "cards" if best.reveals[1:] else "card"
    aim = f"remove {challenge.counted(challenge.cards)}" if challenge else "win"
    unknown = f"the unknown {cards} in {_where(best.reveals, variant)}"
    how = "Play this line, which turns up" if best.moves else "You can already see"
    write = "Then write" if best.moves else "Write"
    remarks = [f"{how} {unknown}.", f"{write} the {cards} over the ??, and ask again."]
    if best.moves and not variant.is_small:
        remarks.append("This game is large, so the search had a budget: a shorter line may exist.")
    return answer._replace(
        next_moves=(),
        verdict=f"unknown: the cards known so far are not enough to {aim}",
        line_title=f"The way to an unknown card, in {counted(len(best.moves), 'move')}",
        remarks=remarks,
    )


def _for_challenge(answer: Answer, best: RemovalSolution, challenge: Challenge) -> Answer:
    """Return the answer, reworded for a line that removes cards of one rank (--remove)."""
    removed, moves = challenge.counted(best.removed_of_rank), counted(len(best.moves), "move")
    verdict = f"{removed} removed in {moves}"
    if best.removed_of_rank < challenge.cards:
        most = f"only {removed} can be removed, in {moves}"
        verdict = most if best.removed_of_rank else f"{removed} can be removed"
    remarks = [_WHOLE_DEAL[best.status]]
    if not best.optimal:
        remarks.append("A card that is not known yet (??) might allow a shorter line.")
    return answer._replace(
        next_moves=(), verdict=verdict, line_title="The shortest line", remarks=remarks
    )
