"""Lines with another aim than the best score: to turn up a `??`, remove a rank, or earn points."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import repeat
from typing import NamedTuple, TypeAlias

from golfsolve.errors import InputError, option, quoted, whole_number
from golfsolve.game.cards import DECK, RANK_NAMES, UNSEEN, WILD, a_card, plural, rank_of, without
from golfsolve.game.history import History
from golfsolve.game.layout import PEAKS
from golfsolve.game.position import Move, Position, Source, cards_removed
from golfsolve.game.rules import SCORINGS, Scoring, one_of
from golfsolve.game.solution import Solution, with_draws
from golfsolve.game.variants import Variant
from golfsolve.game.view import filled_with, named_cards

Asked: TypeAlias = str | tuple[str | int, int] | Mapping[str, int]

_PLURALS = {plural(rank).lower(): rank for rank in range(WILD + 1)}


# Positions with `??`: what can be deduced, won or turned up with the cards that are known. A line
# may draw past an unknown card, but never plays one or plays on one.


def deduced(position: Position, tell: Callable[[str], None] = lambda remark: None) -> Position:
    """Return the position with its `??` filled in if only one rank is possible, and `tell` of it.

    If the position does not list its unseen cards, they are first worked out from the deck.
    """
    if position.stock_hidden or not (count := position.unknown_count):
        return position
    if not position.unseen:
        position = replace(position, unseen=without(position.variant.deck, named_cards(position)))
    unseen = position.unseen
    if len(set(map(rank_of, unseen))) > 1:
        return position
    card, rank = unseen[0] if len(set(unseen)) == 1 else unseen[0][0], rank_of(unseen[0])
    spare = without(unseen, [card] * count)[: position.variant.out_of_play]
    cards, named = (f"{count} unknown cards", plural) if count > 1 else ("unknown card", a_card)
    tell(f"the {cards} (??) can only be {named(rank)}")
    return replace(filled_with(position, repeat(card)), unseen=spare)


def solve_partly_known(
    position: Position, solve_known: Callable[[Position], Solution], budget: int | None
) -> Solution:
    """Return a win with the known cards, else a line that turns up a `??`, else the best loss.

    `solve_known` solves a position that has no `??`. If the budget runs out, there may be no line.
    """
    is_undecided = False
    if not any(UNSEEN in column for column in position.columns):
        known = _known_cards_only(within_reach(position))
        if known and (found := solve_known(known)).status == "won":
            piles = (move.source for move in found.moves if move.source != "stock")
            moves, end = with_draws(position, piles)
            # A better line would draw fewer cards, so only a `??` that this one passes could help.
            passes_unknown = UNSEEN in (position.waste, *(move.card for move in moves))
            optimal = found.optimal and not passes_unknown
            return Solution("won", cards_removed(moves), end.score, optimal, moves)
    else:
        exposing, is_proven = exposing_line(position, budget)
        if exposing is not None:
            return _unproven(position, exposing)
        is_undecided = not is_proven
    if UNSEEN in (position.waste, *position.stock):
        return _unproven(position, drawing_line(position))
    # If no `??` can be exposed, then it makes no difference which cards they are.
    if not is_undecided:
        return solve_known(filled_with(position, iter(position.unseen)))
    return _unproven(position, ())


def _known_cards_only(position: Position) -> Position | None:
    """Take the `??` out of the waste and the stock. Return None if that leaves no waste card."""
    wastes = [card for card in (position.waste, *position.stock) if card != UNSEEN]
    stock = tuple(filter(None, wastes[1:]))
    return replace(position, waste=wastes[0], stock=stock, unseen=()) if wastes else None


def within_reach(position: Position) -> Position:
    """Return the position with only those stock cards that a line is sure to be able to draw.

    Under must-play a line cannot count on drawing past a `??`, since that card may force a play.
    """
    wastes = (position.waste, *position.stock)
    if not position.variant.must_play or UNSEEN not in wastes:
        return position
    return replace(position, stock=position.stock[: max(wastes.index(UNSEEN) - 1, 0)])


def exposing_line(position: Position, budget: int | None) -> tuple[tuple[Move, ...] | None, bool]:
    """Return a shortest line that exposes a tableau `??`, or None, and whether that is proven."""
    from golfsolve.search.shortest import shortest_line

    covers = position.variant.layout.cells_above
    objectives = [covers[cell] for cell, card in position.cells().items() if card == UNSEEN]
    found = shortest_line(within_reach(position), objectives, 1, budget)
    return with_draws(position, found.piles)[0] if found.met else None, found.proven


def drawing_line(position: Position) -> tuple[Move, ...]:
    """Return the draws up to the stock's first `??`, with any plays that the game forces."""
    moves = []
    while position.waste != UNSEEN and (legal := position.legal_moves()):
        moves.append(legal[-1])
        position = position.begin(legal[-1])
    return tuple(moves)


def _unproven(position: Position, moves: tuple[Move, ...]) -> Solution:
    """Return an `unknown` solution with this line, noting where it turns up a `??`."""
    end = reduce(Position.begin, moves, position)
    reveals = tuple(end.needs[1:] if end.waste == UNSEEN and end.needs[1:] else end.needs)
    return Solution("unknown", cards_removed(moves), end.score, False, moves, reveals=reveals)


# A challenge: to remove some cards of one rank from the tableau, in the fewest moves.


class Challenge(NamedTuple):
    """A request to remove a given number of cards of one rank."""

    rank: int
    cards: int

    def counted(self, cards: int) -> str:
        """Put a number before the rank's name: `1 King`, `2 Kings`."""
        return f"{cards} {RANK_NAMES[self.rank] if cards == 1 else plural(self.rank)}"

    def less(self, removed: int) -> "Challenge":
        """Return what is left of the challenge once some of its cards are removed."""
        return self._replace(cards=max(self.cards - removed, 0))

    def most_possible(self, position: Position) -> int:
        """Return the most cards of the rank that the tableau might hold, up to the number asked."""
        cards = list(position.cells().values())
        known = sum(card != UNSEEN and rank_of(card) == self.rank for card in cards)
        unseen = sum(rank_of(card) == self.rank for card in position.unseen)
        return min(self.cards, known + min(cards.count(UNSEEN), unseen))

    def removed_by(self, *moves: Move) -> int:
        """Count the cards of the rank that some moves play."""
        played = (move.card for move in moves if move.source != "stock")
        return sum(rank_of(card) == self.rank for card in played if card and card != UNSEEN)


@dataclass(frozen=True)
class RemovalSolution(Solution):
    """The shortest line for a challenge.

    `status` stays the position's verdict. `optimal` says that no line removes more of the cards
    that were asked for, or as many in fewer moves.
    """

    removed_of_rank: int


def find_challenge(asked: Asked, variant: Variant) -> Challenge:
    """Read "K=2", ("K", 2) or {"K": 2}, and check that the game is small enough to prove it."""
    parts: object = asked
    if isinstance(asked, str):
        name, _, digits = (part.strip() for part in asked.partition("="))
        parts = (name, int(digits)) if digits.isdecimal() and len(digits) < 10 else None
    elif isinstance(asked, Mapping) and len(asked) == 1:
        [parts] = asked.items()
    rank = _read_rank(str(parts[0])) if isinstance(parts, tuple | list) and parts else None
    if rank is None or not isinstance(parts, tuple | list) or len(parts) != 2:
        raise InputError(f"cannot remove {quoted(asked)}: give one rank and a count, as in K=2")
    if (cards := whole_number(parts[1], "the count of cards to remove")) < 1:
        raise InputError("the count of cards to remove is at least 1")
    if not variant.is_small:
        limit = "works only in small games, such as Golf and TriPeaks"
        raise InputError(f"removing cards of one rank {limit}, and {variant.title} is larger")
    return Challenge(rank, cards)


def _read_rank(name: str) -> int | None:
    from golfsolve.notation.words import read_card

    card = read_card(name)
    return rank_of(card) if card and card not in DECK else _PLURALS.get(name.lower())


def fewest_moves(position: Position, challenge: Challenge, verdict: Solution) -> RemovalSolution:
    """Return a shortest line that meets the challenge, or else that comes closest to it.

    `verdict` is the position's solution. If the known cards fall short, unknown ones might help,
    and the verdict's line turns up a `??`, then that line is returned instead.
    """
    from golfsolve.search.shortest import shortest_line

    cells, covers = position.cells(), position.variant.layout.cells_above
    objectives = [
        covers[cell] | {cell}
        for cell, card in cells.items()
        if card != UNSEEN and rank_of(card) == challenge.rank
    ]
    found = shortest_line(within_reach(position), objectives, challenge.cards)
    if found.met < challenge.most_possible(position) and verdict.reveals:
        removed = challenge.removed_by(*verdict.moves)
        return RemovalSolution(**vars(verdict), removed_of_rank=removed)
    moves, end = with_draws(position, found.piles)
    already_up = reduce(Position.begin, moves[:-1], position).needs
    optimal = not _unknown_turns_up_within(position, len(moves) - 1)
    reveals = tuple(where for where in end.needs if where not in already_up)
    figures = verdict.status, cards_removed(moves), end.score, optimal
    return RemovalSolution(*figures, moves, found.met, reveals=reveals)


def _unknown_turns_up_within(position: Position, moves: int) -> bool:
    """Say whether a `??` can turn up in fewer than `moves` moves, in time for a shorter line."""
    if moves < 1 or not position.unknown_count:
        return False
    exposing, _ = exposing_line(position, None)
    is_exposed = exposing is not None and len(exposing) < moves
    return is_exposed or UNSEEN in (position.waste, *position.stock)[:moves]


# TriPeaks played for points.


@dataclass(frozen=True)
class PointsSolution(Solution):
    """The line that earns the most points. `status` stays the position's verdict."""

    points: int


def find_scoring(name: str, variant: Variant) -> Scoring:
    """Return the scoring with this name, or raise an InputError if the game is not TriPeaks."""
    if variant.layout != PEAKS:
        found = f"points are scored in TriPeaks, not in {variant.title}"
        raise InputError(f"{found}: use {option('variant', 'tripeaks')}")
    return SCORINGS[one_of(tuple(SCORINGS), name, "scoring")]


def points_of(game: History, scoring: Scoring) -> int:
    """Return the points that a game's moves earn. Its first play is taken to start a new run."""
    peaks = len(scoring.peaks)
    points, run, cleared = 0, 0, game.start.columns[:peaks].count(())
    for move in game.moves:
        if move.source == "stock":
            points, run = points + scoring.draw, 0
            points = max(points, 0) if scoring.stops_at_zero else points
            continue
        points, run = points + scoring.first_card + scoring.step * run, run + 1
        if move.source <= peaks:
            points, cleared = points + scoring.peaks[cleared], cleared + 1
    return points


def most_points(
    position: Position, scoring: Scoring, to_win: bool, verdicts: Sequence[Solution]
) -> list[PointsSolution]:
    """Return the line with the most points, followed by the best that begins with each next move.

    `verdicts` has the position's solution, and then one for each next move. With `to_win`, only
    lines that clear the tableau count, wherever there are any.
    """
    from golfsolve.sweep.points import PointsTable

    table = cache(lambda must_clear: PointsTable(position, scoring, must_clear))
    firsts: list[Source | None] = [None, *(verdict.moves[0].source for verdict in verdicts[1:])]
    found = []
    for first, verdict in zip(firsts, verdicts, strict=True):
        lines = table(to_win and verdict.status == "won").best_lines(first)
        games = (reduce(History.after, line, History(position)) for line in lines)
        game = max(games, key=lambda game: points_of(game, scoring))
        removed, points = cards_removed(game.moves), points_of(game, scoring)
        status = "won" if not game.now.cards_left else verdict.status
        found.append(PointsSolution(status, removed, game.now.score, True, game.moves, points))
    return found
