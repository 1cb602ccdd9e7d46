"""A draft becomes a position, if the game could have led to it."""

from collections import Counter

from golfsolve.boards.draft import FACE_DOWN, Draft, Entry
from golfsolve.cards import DECK, RANK_NAMES, RANKS, Card, has_suit, rank_of
from golfsolve.errors import InputError, LineError, counted
from golfsolve.position import Position
from golfsolve.variants import Variant


def to_position(draft: Draft, variant: Variant, hidden_stock: bool) -> Position:
    tableau = [entry for column in draft.columns for entry in column]
    _check_tableau(draft.columns, variant)
    for entry in (*tableau, *(draft.waste or ())):
        if entry.card == FACE_DOWN:
            raise LineError("only a stock card can be '??': all others must be known", entry.line)
    if not draft.waste and variant.first_waste == "AS" and len(tableau) == variant.tableau_size:
        draft.waste = [Entry("AS", None)]

    listed = [*tableau, *(draft.waste or ()), *(draft.stock or ())]
    known = sorted((e for e in listed if e.card != FACE_DOWN), key=lambda entry: entry.line or 0)
    _check_deck(known, variant)
    unseen = _unseen([entry.card for entry in known], variant)
    stock = _read_stock(draft, unseen, variant, hidden_stock)
    if not draft.waste:
        _check_no_waste(draft, len(tableau), len(stock), variant)

    columns = tuple(tuple(entry.card for entry in column) for column in draft.columns)
    waste = draft.waste[-1].card if draft.waste else None
    position = Position(variant, columns, waste, tuple(stock))
    return position.face_down() if hidden_stock else position


def _check_tableau(columns: list[list[Entry]], variant: Variant) -> None:
    if len(columns) != variant.columns:
        found = counted(len(columns), "column")
        raise InputError(f"found {found}, but {variant.title} has {variant.columns}")
    for index, column in enumerate(columns):
        if len(column) > variant.height:
            found = f"column {index + 1} has {len(column)} cards"
            limit = f"a column of {variant.title} has at most {variant.height}"
            raise LineError(f"{found}, but {limit}", column[variant.height].line)
        for cover in variant.covered_by(index):
            if columns[cover] and not column:
                card, line = columns[cover][0]
                raise LineError(f"place {index + 1} is empty, but {card} still covers it", line)


def _check_deck(entries: list[Entry], variant: Variant) -> None:
    lines_of: dict[Card, list[int | None]] = {}
    ranks: Counter[int] = Counter()
    for card, line in entries:
        lines = lines_of.setdefault(card, [])
        lines.append(line)
        if has_suit(card) and len(lines) > variant.decks:
            times = "twice" if len(lines) == 2 else f"{len(lines)} times"
            also = f" (first on line {lines[0]})" if lines[0] and lines[0] != line else ""
            raise LineError(f"{card} appears {times}{also}{_missing(entries, variant)}", line)
    for card, line in entries:
        ranks[rank := rank_of(card)] += 1
        if ranks[rank] > 4 * variant.decks:
            name = RANK_NAMES[rank] + ("es" if RANK_NAMES[rank] == "Six" else "s")
            total = sum(rank_of(entry.card) == rank for entry in entries)
            found = f"too many {name}: {total}, where the game has {4 * variant.decks}"
            raise LineError(found + _missing(entries, variant), line)


def _missing(entries: list[Entry], variant: Variant) -> str:
    """What a slip in a whole deck has probably pushed out."""
    unseen = _unseen([entry.card for entry in entries], variant)
    if len(entries) != 52 * variant.decks or not 1 <= len(unseen) <= 3:
        return ""
    return f", and {', '.join(unseen)} {'is' if len(unseen) == 1 else 'are'} missing"


def _unseen(cards: list[Card], variant: Variant) -> list[Card]:
    """The rest of the deck. Where a rank was given without suits, so is the rest of that rank."""
    rest = list((Counter(DECK * variant.decks) - Counter(cards)).elements())
    unseen: list[Card] = []
    for rank in RANKS:
        of_rank, suitless = [card for card in rest if card[0] == rank], cards.count(rank)
        unseen += [rank] * (len(of_rank) - suitless) if suitless else of_rank
    return unseen


def _read_stock(draft: Draft, unseen: list[Card], variant: Variant, hidden: bool) -> list[Card]:
    # Without a first waste card, that card is still in the stock.
    most = variant.stock_size + (not draft.waste and variant.first_waste == "dealt")
    unaccounted = f"{counted(len(unseen), 'card')} unaccounted for"
    see_odds = "with the stock face down, use odds" if variant.is_classic else "list its cards"

    if draft.stock is None:
        if not unseen or not variant.stock_size:
            return []
        if not hidden:
            advice = f"add one, 'Stock: -' if it is empty; or, {see_odds}"
            raise InputError(f"no stock line, and {unaccounted}: {advice}")
        if len(unseen) > most:
            advice = "list the whole waste pile, or the stock's cards in any order"
            raise InputError(f"{unaccounted}, but the stock holds at most {most}: {advice}")
        draft.notices.append(f"no stock line: the {unaccounted} must be the stock")
        return unseen

    if len(draft.stock) > most:
        limit = f"has at most {most}" if most else "has none"
        found = f"the stock has {counted(len(draft.stock), 'card')}"
        raise LineError(f"{found}, but {variant.title} {limit}", draft.stock[most].line)
    stock = [entry.card for entry in draft.stock if entry.card != FACE_DOWN]
    if face_down := len(draft.stock) - len(stock):
        line = draft.stock[0].line
        if not hidden:
            raise LineError(f"the stock has unknown cards ('??'): {see_odds}", line)
        if face_down != len(unseen):
            extra = len(unseen) - face_down
            advice = f"{extra} too many, so list the whole waste pile" if extra > 0 else "too few"
            raise LineError(f"{unaccounted}, but the stock has {face_down} '??': {advice}", line)
        stock += unseen
    return stock


def _check_no_waste(draft: Draft, in_tableau: int, in_stock: int, variant: Variant) -> None:
    """Only before the first move is there no waste card."""
    # A stock worked out from the missing cards proves nothing: one of them may be the waste.
    stock_is_guessed = in_stock and draft.stock is None and draft.waste is None
    if in_tableau + in_stock == 52 * variant.decks and not stock_is_guessed:
        return
    if draft.waste is None:
        raise InputError(
            "no waste line: add one, such as 'Waste: 4C', or 'Waste: -' if it is empty"
        )
    if in_tableau == variant.tableau_size or variant.first_waste == "AS":
        raise InputError("the waste is empty, but cards are missing: name its top card")
    draft.notices.append("the waste is empty, though cards have been played")
