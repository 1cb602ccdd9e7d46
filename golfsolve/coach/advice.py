"""A game in progress, with advice. A change that is refused leaves the game as it was."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import reduce
from typing import Literal, TypeAlias

from golfsolve.analysis.aims import deduced
from golfsolve.analysis.odds import Adviser, Odds, ValuedMove
from golfsolve.analysis.review import Review, judge
from golfsolve.analysis.solve import best_line, each_next_move, searcher_for, settle_limits
from golfsolve.coach.attempt import Attempt
from golfsolve.errors import InputError
from golfsolve.game.cards import UNSEEN, Card
from golfsolve.game.history import History, Location
from golfsolve.game.position import Move, Position, cards_removed
from golfsolve.game.rules import Goal
from golfsolve.game.solution import Solution

# Where the solver's line leads. "reveal": it turns up a `??`. "retry": this try can neither win nor
# turn up a card, but another might. "lost": no try can win. "unknown": a budget ran out.
Outlook: TypeAlias = Literal["win", "reveal", "retry", "lost", "unknown"]


class Coach:
    """Records a player's tries at one deal, and advises on what the player knows of it.

    On a first try the advice comes from the expert, the best simulated player. After a retry, or if
    the player may see the stock, it follows the solver's line, even if some cards are still `??`.
    """

    def __init__(self, attempt: Attempt, goal: Goal) -> None:
        self.goal = goal
        self._past = _each_step(attempt)  # what `undo` goes back through
        self._expert, self._solver = Adviser(), LineAdviser()
        self._odds: dict[tuple[Position, Goal], Odds] = {}
        self._is_prepared = False

    @property
    def attempt(self) -> Attempt:
        return self._past[-1]

    @property
    def game(self) -> History:
        """The current try. If the program deals, it has cards that the player must not be shown."""
        return self.attempt.history

    @property
    def view(self) -> Position:
        """The position as the player knows it."""
        return self.attempt.as_seen.now

    @property
    def is_over(self) -> bool:
        return not self.view.needs and not self.view.legal_moves()

    # Advice

    def prepare(self) -> None:
        """Load every kernel that this game can need, so that no move waits for one to compile."""
        from golfsolve.search.searcher import Searcher
        from golfsolve.search.shortest import load_kernels

        start = self.attempt.as_seen.start
        Searcher(start.variant).prepare()
        load_kernels(start.variant)
        if start.stock_hidden:
            self._expert.prepare(start)
        self._is_prepared = True

    def advice(self) -> Odds | None:
        """Return the value of each move, or None while a card is still to be named."""
        if not self._is_prepared:
            self.prepare()
        return None if self.view.needs else self._odds_of(self.view)

    def _odds_of(self, view: Position, goal: Goal | None = None) -> Odds:
        key = view, goal or self.goal
        if key not in self._odds:
            adviser = self._expert if view.stock_hidden else self._solver
            self._odds[key] = adviser.odds(*key)
        return self._odds[key]

    def advised_run(self) -> list[Move]:
        """Return the advised moves up to the first that draws, or that turns up an unseen card."""
        view, run = self.view, list[Move]()
        while not view.needs and (moves := self._odds_of(view).moves):
            run.append(Move(moves[0].source, moves[0].card))
            if moves[0].source == "stock":
                break
            view = view.begin(moves[0].source)
        return run

    def line(self) -> Solution | None:
        """Return the solver's line that the advice follows, or None if it follows no line."""
        return None if self.view.stock_hidden or not self.advice() else self._solver.line(self.view)

    def outlook(self) -> Outlook | None:
        """Return where the solver's line leads, or None if the advice follows no line."""
        if not (line := self.line()):
            return None
        if line.reveals:
            return "reveal"
        if line.status != "lost":
            return "win" if line.status == "won" else "unknown"
        return "lost" if self.is_hopeless() else "retry"

    def is_hopeless(self) -> bool:
        """Say whether the cards seen so far prove that no try can win."""
        return self._solver.line(self.attempt.as_seen.learned()).status == "lost"

    def review(self) -> Review:
        """Return a review of this try, which values each move just as `advice` does."""
        views = self.attempt.as_seen.positions
        values = list(map(self._odds_of, views))
        return judge(self.game, self.goal, values, lambda n: self._odds_of(views[n], "score"))

    def best_possible(self) -> Solution | None:
        """Return the solution of the whole deal, if all its cards are known by now."""
        known = self.game.known()
        return quick_verdict(known.start) if known else None

    # Changes

    def play(self, moves: Iterable[Move]) -> None:
        """Make these moves, which must be legal. `undo` takes them back one at a time."""
        for move in moves:
            self._record(self.game.after(move.source))

    def extend(self, onward: History) -> None:
        """Append the moves and named cards of a history that starts from the current position."""
        for step in onward.steps:
            self._record(History(self.game.start, (*self.game.steps, step)))

    def name(self, cards: Iterable[Card]) -> None:
        """Name the cards that have turned up, in the order of `Position.needs`."""
        self._record(reduce(History.naming, cards, self.game))

    def _record(self, game: History) -> None:
        self._past.append(replace(self.attempt, history=game))

    def undo(self, steps: int = 1) -> None:
        """Go back some steps, at most to the start of this try. From there, undo the retry."""
        if len(self._past) == 1:
            raise InputError("there is nothing to undo")
        in_this_try = sum(each.number == self.attempt.number for each in self._past) - 1
        del self._past[-max(min(steps, in_this_try), 1) :]

    def retry(self) -> None:
        """Start the deal again, remembering every card that has been seen."""
        self._past.append(self.attempt.retried())

    def fix(self, cards: Mapping[Location, Card]) -> None:
        """Correct some cards, as if they had been typed rightly from the start of this try."""
        self._past = _each_step(self.attempt.corrected(cards))
        self._odds.clear()  # a corrected card that is already gone changes what a `??` can be


def _each_step(attempt: Attempt) -> list[Attempt]:
    """Return the try as it stood at its start and after each move."""
    start, steps = attempt.history.start, attempt.history.steps
    return [replace(attempt, history=History(start, steps[:n])) for n in range(len(steps) + 1)]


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
