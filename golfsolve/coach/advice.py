"""Advice on a player's tries at one deal. A change that is refused leaves the game as it was."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import Literal, TypeAlias

from golfsolve.analysis.aims import Challenge, deduced
from golfsolve.analysis.odds import Adviser, Odds, ValuedMove
from golfsolve.analysis.review import Review, judge
from golfsolve.analysis.solve import best_line, each_next_move, next_moves, searcher_for, solve
from golfsolve.coach.attempt import Attempt
from golfsolve.errors import InputError
from golfsolve.game.cards import UNSEEN, Card, plural
from golfsolve.game.history import History, Location
from golfsolve.game.position import Move, Position, cards_removed
from golfsolve.game.rules import Goal
from golfsolve.game.solution import Solution

# Large games need a limit on the nodes for an answer that the player is waiting on.
_BUDGET_FOR_A_MOVE = 300_000
_BUDGET_FOR_A_VERDICT = 3_000_000

# Where the solver's line leads. "reveal": it turns up a `??`. "retry": this try can neither win nor
# turn up a card, but another might. "lost": no try can win. "unknown": a budget ran out.
Outlook: TypeAlias = Literal["win", "reveal", "retry", "lost", "unknown"]


class Coach:
    """Records a player's tries at one deal, and advises on what the player knows of it.

    On a first try the advice comes from the expert, the best simulated player. After a retry, or if
    the player may see the stock, it follows the solver's line, even if some cards are still `??`.
    With a challenge, to win is to remove the cards that it asks for.
    """

    def __init__(
        self, tries: Sequence[Attempt], goal: Goal, challenge: Challenge | None = None
    ) -> None:
        self.goal, self.challenge = goal, challenge
        *self._earlier, attempt = tries
        self._past = _each_step(attempt)  # what `undo` goes back through in this try
        self._expert, self._solver = Adviser(), _LineAdviser()
        self._odds: dict[tuple[Position, Goal], Odds] = {}
        self._thinking = threading.Lock()  # an adviser serves one thread at a time

    @property
    def tries(self) -> list[Attempt]:
        """Each try as it ended, and last the current one."""
        return [*self._earlier, self.attempt]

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
    def still_wanted(self) -> Challenge | None:
        """The part of the challenge, if there is one, that this try has yet to meet."""
        return self.challenge and self.challenge.less(self.challenge.removed_by(*self.game.moves))

    @property
    def is_won(self) -> bool:
        wanted = self.still_wanted
        return not (wanted.cards if wanted else self.view.cards_left)

    @property
    def is_over(self) -> bool:
        return not self.view.needs and (self.is_won or not self.view.legal_moves())

    # Advice

    def prepare(self, in_full: bool) -> None:
        """Load every kernel that this game can need, so that no move waits for one to compile.

        Unless `in_full`, leave out those that can serve only once more cards are seen.
        """
        start = self.attempt.as_seen.start
        if in_full or not start.stock_hidden:
            from golfsolve.search.searcher import Searcher
            from golfsolve.search.shortest import load_kernels

            Searcher(start.variant).prepare()
            load_kernels(start.variant)
        if start.stock_hidden:
            self._expert.prepare(start, in_full)

    def think_ahead(self) -> None:
        """Work out what a hint or the review will need. Another thread may call this."""
        for view in reversed(self.attempt.as_seen.positions):
            if view.stock_hidden and not view.needs:
                self._odds_of(view, self.goal)

    def advice(self) -> Odds | None:
        """Return the value of each move, or None while a card is still to be named."""
        if self.view.needs:
            return None
        wanted = self.still_wanted
        if wanted and self.is_over:
            return Odds(float(self.is_won), ())
        if wanted and self.line():
            return self._solver.challenge_odds(self.view, wanted)
        return self._odds_of(self.view, self.goal)

    def _odds_of(self, view: Position, goal: Goal) -> Odds:
        if (view, goal) not in self._odds:
            adviser = self._expert if view.stock_hidden else self._solver
            with self._thinking:
                # The other thread may have valued it while this one waited.
                self._odds[view, goal] = self._odds.get((view, goal)) or adviser.odds(view, goal)
        return self._odds[view, goal]

    def advised_run(self) -> list[Move]:
        """Return the advised moves up to the first that turns up an unseen card."""
        view, run, line, odds = self.view, list[Move](), self.line(), self.advice()
        planned = list((line and line.moves) or (odds.moves[:1] if odds else ()))
        while planned and not view.needs:
            move = planned.pop(0)
            run.append(Move(move.source, move.card))
            view = view.begin(move.source)
            if not (planned or view.needs or (line and self.challenge)):
                planned += self._odds_of(view, self.goal).moves[:1]
        return run

    def line(self) -> Solution | None:
        """Return the solver's line that the advice follows, or None if it follows no line."""
        view, wanted = self.view, self.still_wanted
        if view.needs:
            return None
        if wanted:
            line = self._solver.challenge_line(view, wanted)
            # Until it is sure, the expert's play turns up more cards than the solver's would.
            return line if line.status == "won" or not view.stock_hidden else None
        if view.stock_hidden:
            return None
        self._odds_of(view, self.goal)  # valuing each move may find a better line
        return self._solver.line(view)

    def outlook(self) -> Outlook | None:
        """Return where the solver's line leads, or None if the advice follows no line."""
        if not (line := self.line()):
            return None
        if line.status == "won":
            return "win"
        if line.status == "unknown":
            return "reveal" if line.reveals else "unknown"
        return "lost" if self.is_hopeless() else "retry"

    def is_hopeless(self) -> bool:
        """Say whether the cards seen so far prove that no try can win."""
        start, asked = self.attempt.as_seen.learned(), self.challenge
        line = self._solver.challenge_line(start, asked) if asked else self._solver.line(start)
        return line.status == "lost"

    def review(self) -> Review | None:
        """Return a review of this try, which values each move just as `advice` does.

        A challenge has none, since the chance of meeting it is not known.
        """
        if self.challenge:
            return None
        views = self.attempt.as_seen.positions
        values = [self._odds_of(view, self.goal) for view in views]
        return judge(self.game, self.goal, values, lambda n: self._odds_of(views[n], "score"))

    def best_possible(self) -> Solution | None:
        """Return the solution of the whole deal, if all its cards are known by now."""
        known = self.game.known()
        return _verdict(known.start, is_quick=True) if known else None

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
        if len(self._past) > 1:
            del self._past[max(len(self._past) - steps, 1) :]
        elif self._earlier:
            self._past = _each_step(self._earlier.pop())
        else:
            raise InputError("there is nothing to undo")

    def retry(self) -> None:
        """Start the deal again, remembering every card that has been seen."""
        self._earlier, self._past = self.tries, [self.attempt.retried()]

    def fix(self, cards: Mapping[Location, Card]) -> None:
        """Correct some cards, as if they had been typed rightly from the start."""
        self._past = _each_step(self.attempt.corrected(cards))
        earlier, self._earlier = self._earlier, []
        for attempt in earlier:
            with suppress(InputError):  # the right cards forbid that try, so it cannot come back
                self._earlier.append(attempt.corrected(cards))
        # A corrected card that is already gone changes what a `??` can be.
        self._odds, self._solver = {}, _LineAdviser()


def _each_step(attempt: Attempt) -> list[Attempt]:
    """Return the try as it stood at its start and after each move."""
    start, steps = attempt.history.start, attempt.history.steps
    return [replace(attempt, history=History(start, steps[:n])) for n in range(len(steps) + 1)]


def _verdict(position: Position, is_quick: bool) -> Solution:
    """Solve a position that may have `??`. If quick, it takes no more than a player will wait."""
    goal, budget = position.variant.default_goal, position.variant.default_budget
    budget = _BUDGET_FOR_A_VERDICT if budget and is_quick else budget
    return best_line(searcher_for(position), position, goal, budget)


def can_be_won(deal: Position, challenge: Challenge | None) -> bool:
    """Say whether a short search proves that a deal can be won, or else its challenge met."""
    if challenge:
        return _LineAdviser().challenge_line(deal, challenge).status == "won"
    return solve(deal, "win", None if deal.variant.is_small else _BUDGET_FOR_A_MOVE).status == "won"


class _LineAdviser:
    """Values moves by the best line that begins with each. The positions may have `??`."""

    def __init__(self) -> None:
        # The rest of each line is kept, since a later search with less budget might not find it.
        self._lines: dict[Position, Solution] = {}
        self._challenge_lines: dict[tuple[Position, Challenge], Solution] = {}

    def line(self, position: Position) -> Solution:
        """Return a win with the known cards, else a line that turns up a `??`, or the best loss."""
        if (position := deduced(position)) not in self._lines:
            self._lines[position] = _verdict(position, is_quick=position.unknown_count > 0)
        return self._lines[position]

    def odds(self, view: Position, goal: Goal) -> Odds:
        """Value each legal move by the best line that begins with it, best first.

        For the goal "win" the value is 1 if that line wins, and else 0. Otherwise it is the score.
        """
        position, best, game = deduced(view), self.line(view), view.variant
        limits = game.default_goal, game.default_budget and _BUDGET_FOR_A_MOVE
        lines = each_next_move(searcher_for(position), position, best, *limits)
        for line in lines:
            first, rest = line.moves[0], line.moves[1:]
            onward = replace(line, moves=rest, removed=cards_removed(rest))
            self._lines[position.begin(first)] = onward
        if lines:  # with a budget, another move's search may do better
            self._lines[position] = lines[0]
        return _odds_from(view, best, lines, goal)

    def challenge_line(self, view: Position, wanted: Challenge) -> Solution:
        """Return the shortest line that meets a challenge, else one that turns up a `??`.

        Its `status` is the challenge's, not the deal's. If it is lost, the line removes the most.
        """
        if not wanted.cards:
            return Solution("won", 0, view.score, True, ())
        position = deduced(History(view).learned())
        if (key := (position, wanted)) not in self._challenge_lines:
            line = solve(position, remove=(plural(wanted.rank), wanted.cards))
            self._challenge_lines[key] = _judged_by(wanted, position, line)
        return self._challenge_lines[key]

    def challenge_odds(self, view: Position, wanted: Challenge) -> Odds:
        """Value each legal move, best first: 1 if it keeps a sure way to meet the challenge."""
        position = deduced(History(view).learned())
        found = next_moves(position, remove=(plural(wanted.rank), wanted.cards))
        lines = [_judged_by(wanted, position, line) for line in found]
        return _odds_from(view, self.challenge_line(view, wanted), lines, "win")


def _judged_by(wanted: Challenge, position: Position, line: Solution) -> Solution:
    """Return a line with the status that it gives the challenge."""
    if wanted.removed_by(*line.moves) == wanted.cards:
        return replace(line, status="won", reveals=())
    if line.reveals and wanted.most_possible(position) == wanted.cards:
        return replace(line, status="unknown")
    return replace(line, status="lost", reveals=())


def _odds_from(view: Position, best: Solution, lines: Sequence[Solution], goal: Goal) -> Odds:
    """Return the odds that a view's best line gives, with the lines that begin with each move."""

    def value(line: Solution) -> float:
        return float(line.status == "won" if goal == "win" else line.score)

    def is_proven(line: Solution) -> bool:
        return line.status != "unknown" if goal == "win" else line.optimal

    cards = {move.source: move.card for move in view.legal_moves() if move.card != UNSEEN}
    moves = []
    for line in lines:
        source = line.moves[0].source
        moves.append(ValuedMove(source, cards.get(source), value(line), exact=is_proven(line)))
    exact = all(map(is_proven, [best, *lines]))
    return Odds(moves[0].value if moves else value(best), tuple(moves), exact=exact)
