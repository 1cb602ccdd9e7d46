"""A position with `??` in it: what can be deduced, won or turned up with the cards that are known.

A line may draw past an unknown card, but never plays one or plays on one.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import repeat

from golfsolve.game.cards import UNSEEN, a_card, plural, rank_of, without
from golfsolve.game.position import Move, Position, cards_removed
from golfsolve.game.solution import Solution, with_draws


def deduced(position: Position) -> tuple[Position, str | None]:
    """Return the position with its `??` filled in if only one rank is possible, and any notice.

    If the position does not list its unseen cards, they are first worked out from the deck.
    """
    if position.stock_hidden or not (count := position.unknown_count):
        return position, None
    if not position.unseen:
        position = replace(position, unseen=without(position.variant.deck, position.named_cards))
    unseen = position.unseen
    if len(set(map(rank_of, unseen))) > 1:
        return position, None
    card, rank = unseen[0] if len(set(unseen)) == 1 else unseen[0][0], rank_of(unseen[0])
    spare = without(unseen, [card] * count)[: position.variant.out_of_play]
    filled = replace(position.filled_with(repeat(card)), unseen=spare)
    if count > 1:
        return filled, f"the {count} unknown cards (??) can only be {plural(rank)}"
    return filled, f"the unknown card (??) can only be {a_card(rank)}"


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
            moves, end = with_draws(position, _piles(found.moves))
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
        return solve_known(position.filled_with(iter(position.unseen)))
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


def _piles(moves: tuple[Move, ...]) -> list[int]:
    return [move.source for move in moves if move.source != "stock"]
