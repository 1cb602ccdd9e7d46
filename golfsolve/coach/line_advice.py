"""Advice for a player who knows where the cards lie: it follows the solver's best line."""

from dataclasses import replace

from golfsolve.analysis.odds import Odds, ValuedMove
from golfsolve.analysis.solve import best_line, each_next_move, searcher_for, settle_limits
from golfsolve.analysis.unknown import deduced
from golfsolve.game.cards import UNSEEN
from golfsolve.game.position import Position, cards_removed
from golfsolve.game.rules import Goal
from golfsolve.game.solution import Solution

# Large games need a limit on the nodes for an answer that the player is waiting on.
_BUDGET_FOR_A_MOVE = 300_000
_BUDGET_FOR_A_VERDICT = 3_000_000


def quick_verdict(position: Position) -> Solution:
    """Solve a position that may have `??`, in no more time than a player will wait."""
    goal, budget = settle_limits(position.variant, None, None)
    position = deduced(position)[0]
    return best_line(searcher_for(position), position, goal, budget and _BUDGET_FOR_A_VERDICT)


class LineAdviser:
    """Values moves by the best line that begins with each. The positions may have `??`."""

    def __init__(self) -> None:
        # The rest of each line is kept, since a later search with less budget might not find it.
        self._lines: dict[Position, Solution] = {}

    def line(self, position: Position) -> Solution:
        """Return a win with the known cards, else a line that turns up a `??`, or the best loss."""
        position = deduced(position)[0]
        if position in self._lines:
            return self._lines[position]
        if position.unknown_count:
            line = quick_verdict(position)
        else:
            limits = settle_limits(position.variant, None, None)
            line = best_line(searcher_for(position), position, *limits)
        return self._lines.setdefault(position, line)

    def odds(self, view: Position, goal: Goal) -> Odds:
        """Value each legal move by the best line that begins with it, best first.

        For the goal "win" the value is 1 if that line wins, and else 0. Otherwise it is the score.
        """
        position, best = deduced(view)[0], self.line(view)
        search_goal, budget = settle_limits(position.variant, None, None)
        budget = budget and _BUDGET_FOR_A_MOVE
        lines = each_next_move(searcher_for(position), position, best, search_goal, budget)
        for line in lines:
            first, rest = line.moves[0], line.moves[1:]
            onward = replace(line, moves=rest, removed=cards_removed(rest))
            self._lines[position.begin(first)] = onward
        if lines:  # with a budget, another move's search may do better
            self._lines[position] = lines[0]

        def value(line: Solution) -> float:
            return float(line.status == "won" if goal == "win" else line.score)

        def is_proven(line: Solution) -> bool:
            return line.status != "unknown" if goal == "win" else line.optimal

        cards = {move.source: move.card for move in view.legal_moves() if move.card != UNSEEN}
        sources = [line.moves[0].source for line in lines]
        exact = all(map(is_proven, [best, *lines]))
        moves = tuple(
            ValuedMove(source, cards.get(source), value(line), exact=exact or is_proven(line))
            for source, line in zip(sources, lines, strict=True)
        )
        return Odds(moves[0].value if moves else value(best), moves, exact=exact)
