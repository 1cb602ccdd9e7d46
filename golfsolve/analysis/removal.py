"""A challenge to remove some cards of one rank from the tableau, in the fewest moves."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple, TypeAlias

from golfsolve.analysis.unknown import exposing_line, within_reach
from golfsolve.errors import InputError, quoted, whole_number
from golfsolve.game.cards import RANK_NAMES, UNSEEN, WILD, has_suit, plural, rank_of
from golfsolve.game.position import Move, Position, cards_removed
from golfsolve.game.solution import Solution, with_draws
from golfsolve.game.variants import Variant

Asked: TypeAlias = str | tuple[str | int, int] | Mapping[str, int]

_PLURALS = {plural(rank).lower(): rank for rank in range(WILD + 1)}


class Challenge(NamedTuple):
    """A request to remove a given number of cards of one rank."""

    rank: int
    cards: int

    def counted(self, cards: int) -> str:
        """Put a number before the rank's name: `1 King`, `2 Kings`."""
        return f"{cards} {RANK_NAMES[self.rank] if cards == 1 else plural(self.rank)}"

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

    card = "A" if name == "1" else read_card(name)
    return rank_of(card) if card and not has_suit(card) else _PLURALS.get(name.lower())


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
        return RemovalSolution(
            **vars(verdict), removed_of_rank=challenge.removed_by(*verdict.moves)
        )
    moves, end = with_draws(position, found.piles)
    already_up = reduce(Position.begin, moves[:-1], position).needs
    optimal = not _unknown_turns_up_within(position, len(moves) - 1)
    line = replace(
        verdict,
        removed=cards_removed(moves),
        score=end.score,
        optimal=optimal,
        moves=moves,
        reveals=tuple(where for where in end.needs if where not in already_up),
    )
    return RemovalSolution(**vars(line), removed_of_rank=found.met)


def _unknown_turns_up_within(position: Position, moves: int) -> bool:
    """Say whether a `??` can turn up in fewer than `moves` moves, in time for a shorter line."""
    if moves < 1 or not position.unknown_count:
        return False
    exposing, _ = exposing_line(position, None)
    is_exposed = exposing is not None and len(exposing) < moves
    return is_exposed or UNSEEN in (position.waste, *position.stock)[:moves]
