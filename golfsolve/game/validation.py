"""Refuses positions that cannot arise. Typed boards and Python's positions get the same checks.

Kernels check no index and count cards in bytes, so they must never get an impossible position.
"""

from collections import Counter
from collections.abc import Sequence

from golfsolve.errors import InputError, counted, option
from golfsolve.game.cards import UNSEEN, Card, has_suit, plural, rank_of, without
from golfsolve.game.position import Position, checked_card
from golfsolve.game.variants import Variant
from golfsolve.game.view import lacks_played_cards

# A board's piles are its columns or places, and then these three, which count from the end.
_WASTE, _STOCK, _UNSEEN_PILE = -3, -2, -1


class ImpossibleError(InputError):
    """Cards that the game cannot have. `culprits` has the pile and index of each one at fault."""

    def __init__(self, cause: str, *culprits: tuple[int, int]) -> None:
        super().__init__(cause)
        self.culprits = culprits


def check_piles(variant: Variant, piles: Sequence[Sequence[Card]]) -> None:
    """Raise an ImpossibleError unless the piles fit the game's layout and deck.

    The piles are the columns or places, then the waste (its top card or all of it), the stock, and
    last the unseen cards, which are what the `??` cards might be.
    """
    *columns, waste, stock, unseen = piles
    _check_tableau(variant, columns)
    # Until a first card is turned to the waste, that card is still in the stock.
    most = variant.stock_size + (not waste and variant.first_waste == "dealt")
    if len(stock) > most:
        limit = f"{variant.title} has {f'at most {most}' if most else 'none'}"
        found = f"the stock has {counted(len(stock), 'card')}"
        raise ImpossibleError(f"{found}, but {limit}", (_STOCK, most))
    if UNSEEN in (*waste[-1:], *unseen):
        where = (_UNSEEN_PILE, unseen.index(UNSEEN)) if UNSEEN in unseen else (_WASTE, -1)
        raise ImpossibleError("only a card of the tableau or the stock can be '??'", where)
    _check_copies(variant, piles)
    if (total := sum(map(len, (*columns, waste, stock)))) > variant.cards_dealt:
        found = f"the tableau, the waste and the stock have {total} cards"
        cause = f"{found}, but {variant.title} deals {variant.cards_dealt}"
        raise ImpossibleError(cause, (_WASTE, 0), *[(_STOCK, 0)] * bool(stock))


def _check_tableau(variant: Variant, columns: Sequence[Sequence[Card]]) -> None:
    layout = variant.layout
    if len(columns) != layout.piles:
        found = counted(len(columns), layout.pile_word)
        raise ImpossibleError(f"found {found}, but {variant.title} has {layout.piles}")
    for pile, column in enumerate(columns):
        name = f"{layout.pile_word} {pile + 1}"
        if len(column) > layout.height:
            limit = f"a {layout.pile_word} of {variant.title} has at most {layout.height}"
            cause = f"{name} has {len(column)} cards, but {limit}"
            raise ImpossibleError(cause, (pile, layout.height))
        for cover in layout.covered_by[pile]:
            if columns[cover] and not column:
                cause = f"{name} is empty, but {columns[cover][0]} still covers it"
                raise ImpossibleError(cause, (cover, 0))


def _check_copies(variant: Variant, piles: Sequence[Sequence[Card]]) -> None:
    """Refuse more of a card, or of a rank, than the deck has."""
    cards = {
        (pile, index): checked_card(card)
        for pile, own in enumerate(piles)
        for index, card in enumerate(own)
        if card != UNSEEN
    }

    def refusal(cause: str, *culprits: tuple[int, int]) -> ImpossibleError:
        # If a whole deck was given, one of the cards that it lacks was probably meant.
        lacking = without(variant.deck, cards.values())
        if len(cards) == len(variant.deck) and 1 <= len(lacking) <= 3:
            cause += f", and {', '.join(lacking)} {'is' if len(lacking) == 1 else 'are'} missing"
        return ImpossibleError(cause, *culprits)

    for card, count in Counter(cards.values()).items():
        if count > variant.decks and has_suit(card):
            cause = f"{card} appears {'twice' if count == 2 else f'{count} times'}"
            raise refusal(cause, *(where for where in cards if cards[where] == card))
    for rank, count in Counter(map(rank_of, cards.values())).items():
        if count > variant.copies(rank):
            cause = f"too many {plural(rank)}: {count}, where the game has {variant.copies(rank)}"
            raise refusal(cause, *(where for where in cards if rank_of(cards[where]) == rank))


def check_deck(cards: Sequence[Card], variant: Variant) -> None:
    """Raise an InputError unless the game's deck has all these cards."""
    _check_copies(variant, [cards])


def require_position(position: object, *, unknown_cards: bool = False) -> None:
    """Raise an InputError unless this is a position that can arise in its game.

    Only a view may have `??`, unless `unknown_cards` allows it in any position.
    """
    if not isinstance(position, Position):
        raise InputError("expected a Position: make one with Position.from_seed or Position.parse")
    variant, columns, unseen = position.variant, position.columns, position.unseen
    piles = (*columns, position.stock, unseen) if isinstance(columns, tuple) else (columns,)
    if not all(isinstance(pile, tuple) for pile in piles):
        raise InputError("a position's columns are lists of cards, and so is its stock")
    waste = () if position.waste is None else (position.waste,)
    check_piles(variant, (*columns, waste, position.stock, unseen))
    unknown = position.unknown_count
    if lacks_played_cards(position) and not (position.stock_hidden or unknown):
        raise InputError(f"this position has more unseen cards than {variant.title} can hide")
    if unknown and not (position.stock_hidden or unknown_cards):
        raise InputError("this needs every card to be known, but some are '??'")
    if unknown > len(unseen) and (unseen or position.stock_hidden):
        raise InputError("this position has more '??' than unseen cards that they could be")
    if position.stock_hidden and position.needs:
        raise InputError("this view has '??' for an exposed card")


def require_complete(position: Position) -> None:
    """Raise an InputError if any card is unknown, since the program must turn them all up."""
    if count := position.unknown_count:
        found = f"this board leaves {counted(count, 'card')} unknown"
        needs = "needs every card, and the stock in order"
        raise InputError(f"{option('as_dealt', True)} {needs}, but {found}")
