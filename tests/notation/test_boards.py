import contextlib
import json
import re
from dataclasses import replace
from itertools import compress, zip_longest

import click
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from golfsolve import InputError, Position
from golfsolve.game.cards import RANK_NAMES, rank_of
from golfsolve.game.view import view_of
from golfsolve.notation.decks import deck_line, read_order
from golfsolve.notation.writing import board_json, board_text, place_rows
from golfsolve.views import cards
from positions import CHANGED, NAMES, RNGS, games_in_progress, random_game
from running import DATA

CLEAN = (DATA / "same-deal" / "clean.txt").read_text()
STOCK, WASTE, *COLUMNS = CLEAN.splitlines()
SYMBOLS = str.maketrans("SHCD", "♠♥♣♦")
SPELLINGS = [
    lambda card: card,
    lambda card: card.replace("T", "10").lower(),
    lambda card: card.translate(SYMBOLS),
    lambda card: card.translate(SYMBOLS) + "\ufe0f",
    lambda card: f"<{card}>",
    lambda card: f'"{card}"',
]


def ranks(position):
    piles = (*position.columns, [position.waste or "-"], position.stock)
    return ["".join(card[0] for card in pile) for pile in piles]


def lines(*each):
    return "\n".join(each) + "\n"


@pytest.mark.parametrize("path", sorted((DATA / "same-deal").iterdir()), ids=lambda p: p.name)
def test_seed_0_however_it_is_typed(path):
    order = "rows,waste,stock" if path.name == "one-line.txt" else None
    found, expected = (
        Position.parse(path.read_bytes(), "B", order=order),
        Position.from_seed(0, "B"),
    )
    if found.waste is None:
        found = found.after("stock")
    assert found == expected or (path.name == "ranks-only.txt" and ranks(found) == ranks(expected))


@st.composite
def typed(draw, position, pile):
    """Text for a position in some spelling, and the options that it needs."""
    variant, choose = position.variant, lambda *options: draw(st.sampled_from(options))
    spell, gap = choose(*SPELLINGS), choose(" ", "  ", "\t", ",", ", ", ";")
    as_rows = variant.layout.is_columns and position.cards_left and draw(st.booleans())
    if not variant.layout.is_columns or as_rows:
        rows = (
            place_rows(position)
            if not variant.layout.is_columns
            else zip_longest(*position.columns)
        )
        hole = choose("-", "") if gap in ",;\t" and variant.layout.is_columns else "-"
        body = [gap.join(spell(card) if card else hole for card in row) for row in rows]
    else:
        colon = choose("", ": ", ":")
        body = [
            colon + gap.join(map(spell, c)) if c else choose("-", ":") for c in position.columns
        ]
    waste = (
        pile if draw(st.booleans()) or position.cards_left == variant.tableau_size else pile[-1:]
    )
    piles = [(choose("Foundations:", "foundation:", "WASTE:"), waste)]
    piles += [(choose("Talon:", "stock:"), position.stock)] * bool(variant.stock_size)
    labelled = [
        gap.join([label, *map(spell, cards)]) + choose("", " -") * (not cards)
        for label, cards in piles
    ]
    title = choose(
        [],
        ["Game 7"],
        ["Hole 3"],
        ["Deck 7"],
        ["98270"],
        ["# 2H was a mistake", ""],
        ["Übung, 25.12."],
    )
    end = choose("\n", "\r\n", "\r")
    text = end.join(title + choose(labelled + body, [*body, "", *labelled])) + choose("", end)
    # Rows show in a card after a gap, or in a line too long for a column.
    empty = [not column for column in position.columns]
    heights = [len(column) for column in position.columns]
    evident = heights != sorted(heights, reverse=True) or (
        as_rows and (len(empty) if hole else empty.count(False)) > variant.layout.height
    )
    needs_rows = bool(as_rows and not evident)
    if variant.layout.piles <= variant.layout.height and variant.layout.is_columns:
        stated = {"rows" if as_rows else "columns": True}
    else:
        stated = {"rows": needs_rows}
    return text.encode(choose("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32")), stated


@settings(max_examples=500)
@given(games_in_progress(), st.data())
def test_any_position_in_any_spelling_reads_back(game, data):
    position, pile = game
    content, stated = data.draw(typed(position, pile))
    assert Position.parse(content, position.variant, **stated) == position
    for text in board_text(position), json.dumps(board_json(position)):
        assert Position.parse(text, position.variant) == position


@given(games_in_progress(["A", "B", "C"]), st.sampled_from(["??", "some", "none", "sorted"]))
def test_a_hidden_stock_follows_from_the_rest(game, form):
    position, pile = game
    stock = {
        "??": ["??"] * len(position.stock),
        "some": [*position.stock[:2], *["??"] * len(position.stock[2:])],
        "sorted": sorted(position.stock),
    }.get(form)
    text = lines("Waste: " + " ".join(pile), *board_text(position).splitlines()[2:])
    text += "" if stock is None else "Stock: " + " ".join(stock)
    found = Position.parse(text, position.variant, hidden_stock=True)
    assert (found.columns, found.waste) == (position.columns, position.waste)
    assert sorted(found.stock) == sorted(position.stock)


@pytest.mark.parametrize("stock", ["Stock: ?? ??", "Stock: 2 cards", "Stock: 2"])
def test_a_game_joined_midway_needs_only_the_size_of_the_stock(stock, notices):
    board = lines(WASTE, *COLUMNS[:2], "3C", *"----")
    view = Position.parse(board + stock, "B", hidden_stock=True)
    assert (view.stock, len(view.unseen)) == (("??", "??"), 40)
    assert "the advice is an estimate" in notices[0]
    assert Position.parse(view.text(), "B", hidden_stock=True).unseen == view.unseen
    with pytest.raises(InputError, match=r"40 cards unaccounted for.* say how many"):
        Position.parse(board, "B", hidden_stock=True)


@given(games_in_progress(), RNGS)
def test_unknown_cards_may_lie_anywhere(game, rng):
    position, pile = game
    covered = []

    def cover(cards):
        chosen = [rng.random() < 0.2 for _ in cards]
        covered.extend(compress(cards, chosen))
        return tuple("??" if hide else card for card, hide in zip(cards, chosen, strict=True))

    columns, stock = tuple(map(cover, position.columns)), cover(position.stock)
    fields = board_json(replace(position, columns=columns, stock=stock))
    fields.pop("unseen", None)
    for waste in pile, pile[-1:]:
        found = Position.parse(fields | {"waste": waste}, position.variant)
        assert (found.columns, found.stock, found.stock_hidden) == (columns, stock, False)
        if covered:
            left_out = [*pile[: len(pile) - len(waste)], *position.unseen]
            assert sorted(found.unseen) == sorted(covered + left_out)
            for text in found.text(), json.dumps(board_json(found)):
                again = Position.parse(text, position.variant)
                assert (again, again.unseen) == (found, found.unseen)


PEAKS = board_text(Position.from_seed(24, "tripeaks"))
MISTAKES = [
    ("B", CLEAN.replace("QC", "??"), "line 2: only a card of the tableau or the stock"),
    ("B", lines("Stock: ?? ??", "Unseen: TS", WASTE, *COLUMNS), "for 2 cards, but .* only 1"),
    (
        "B",
        lines("Stock: K", "Waste: 2", "K K", "3", "K", "K", *"---"),
        "line 6: .* lines 1, 3 and 5",
    ),
    ("tripeaks", "k 9 a 3 q q a k 4", "found 9 cards, but TriPeaks starts with 11"),
    ("tripeaks", "k 9 a 3 q q a k 4\nWaste: 8", "the 10 cards that show, not 9"),
    ("B", {"columns": [{"AS"}]}, "only cards and lists"),
    ("B", CLEAN.replace("TC QS", "1X QS"), "line 3: '1X' is not a card"),
    ("B", lines("1X 7D 5D", *COLUMNS[1:], STOCK, WASTE), "line 1: '1X' is not a card"),
    ("B", CLEAN.replace("Talon", "Talom"), "line 1: 'Talom:' is not a card"),
    ("B", CLEAN.replace("Foundations", "Ablage"), "line 2: 'Ablage:' is not a card"),
    ("B", CLEAN.replace("4H", "-"), "line 3: JS lies on a card that is gone"),
    ("B", CLEAN + CLEAN, "line 10: a second stock line"),
    ("B", lines(STOCK, *COLUMNS), "no waste line"),
    ("B", lines(STOCK, "Waste: -", *COLUMNS), "the waste is empty, but cards are missing"),
    ("B", lines(STOCK, WASTE, *COLUMNS[:6]), "line 8: found 6 columns"),
    ("B", lines(STOCK, WASTE, *COLUMNS[:4], "", "", "", COLUMNS[4]), "found 5 columns"),
    ("B", lines(STOCK, WASTE, "TC QS 4H JS 2H 3C", *COLUMNS[1:6], "-"), "line 3: column 1 has 6"),
    ("B", lines(STOCK + " 3C", WASTE, *COLUMNS[:6], "-"), "line 1: the stock has 17 cards"),
    ("B", lines(STOCK, WASTE, "TC 7H 9D KS 8C 7S QH", "QS 7D"), "line 4: this row has 2 places"),
    ("B", PEAKS, "row has 3 places|found 4 columns"),
    ("tripeaks", CLEAN, "4 rows"),
    ("tripeaks", PEAKS.replace("JC 4H", "- 4H"), "line 4: place 1 is empty, but 8C still covers"),
    ("tripeaks", PEAKS.replace(" 7H", ""), "line 6: row 4 has 9 places, not 10"),
    ("black-hole", "Stock: 2C\nWaste: 3C\n" + "-\n" * 17, "Black Hole has none"),
    ("double-golf", "Stock: 2C 2C 2C\nWaste: 3C\n" + "-\n" * 9, "2C appears 3 times"),
    ("B", '{"columns": [["AS"]],\n"waste": }', "line 2: it is not valid JSON"),
    ("B", '{"columns": [[["AS"]]]}', "something other than cards"),
    ("B", '{"stock": [], "stock": []}', "'stock' twice"),
    ("B", "[" * 100_000, "far more here"),
    ("B", '{"a":' * 100_000, "JSON"),
    ("B", '{"columns": [[' + "1" * 5000 + "]]}", "too long a number|not a card"),
    ("B", b"PK\3\4\0\0\0", "not a text file"),
    ("B", " " * 1_000_001, "over 1 MB"),
    ("B", "A\n" * 400_000, "far more here"),
    ("tripeaks", "Top: J 10 K\n" + "-\n" * 3 + "Waste is 7\nStock: -", "line 1: 'Top:' .* Row 1:"),
    ("tripeaks", "J 10 K\nRow 2: -\nWaste is 7\nStock: -", "line 1: this line has no label"),
    ("B", "Deck: 5 cards", "found 0 columns"),
    ("B", None, "expected text"),
]


@pytest.mark.parametrize(("name", "text", "cause"), MISTAKES, ids=[m[2] for m in MISTAKES])
def test_mistakes_get_their_cause(name, text, cause):
    with pytest.raises(InputError, match=cause):
        Position.parse(text, name)


def test_blank_lines_are_empty_columns_between_columns_or_in_black_hole_solvers_format():
    body = ["", *COLUMNS[1:3], "", *COLUMNS[4:6], ""]
    position = Position.parse(lines("A title", "", STOCK, WASTE, *body), "B")
    assert [len(column) for column in position.columns] == [0, 5, 5, 0, 5, 5, 0]
    typed = [STOCK.replace("Talon", "Stock"), "Waste: QC"]
    position = Position.parse(lines(*typed, *COLUMNS[:3], "", *COLUMNS[4:]), "B")
    assert [len(column) for column in position.columns] == [5, 5, 5, 0, 5, 5, 5]
    with pytest.raises(InputError, match="found 6 columns"):  # one may have been forgotten
        Position.parse(lines(*typed, "", *COLUMNS[:6]), "B")


def test_a_spreadsheets_padding_does_not_turn_columns_into_rows():
    padded = [
        line.replace(" ", ",").ljust(40, ",") for line in (STOCK, WASTE, *COLUMNS[:5], "", "")
    ]
    assert Position.parse(lines(*padded), "B").columns[:5] == Position.from_seed(0, "B").columns[:5]
    with pytest.raises(InputError, match="use `rows=True`"):
        Position.parse(lines(*padded[:-2]), "B")


def parses_or_is_refused(content, name, hidden):
    with contextlib.suppress(InputError):
        position = Position.parse(content, name, hidden_stock=hidden)
        assert len(position.columns) == position.variant.layout.piles
        assert max(map(len, position.columns)) <= position.variant.layout.height


@settings(max_examples=300)
@given(st.binary() | st.text(), st.sampled_from(NAMES), st.booleans())
def test_arbitrary_bytes(content, name, hidden):
    parses_or_is_refused(content, name, hidden)


@settings(max_examples=400)
@given(games_in_progress(), st.data(), st.booleans())
def test_arbitrary_damage_to_a_board(game, data, hidden):
    text = board_text(game[0])
    for _ in range(data.draw(st.integers(1, 3))):
        place, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 20))
        text = (
            text[:place]
            + data.draw(st.text(" \n,:-?#<>\"'1A\t", max_size=4))
            + text[place + length :]
        )
    parses_or_is_refused(text, game[0].variant, hidden)


KEYS = st.sampled_from(["columns", "rows", "tableau piles", "stock", "waste", "hole", "position"])
LEAVES = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["AS", "??", "-", ""])
)


@settings(max_examples=300)
@given(
    st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=7) | st.dictionaries(KEYS, inner)),
    st.sampled_from(NAMES),
    st.booleans(),
)
def test_arbitrary_json(value, name, hidden):
    parses_or_is_refused(json.dumps(value), name, hidden)


@pytest.mark.parametrize("path", sorted((DATA / "tripeaks").iterdir()), ids=lambda p: p.name)
def test_tripeaks_however_it_is_typed(path):
    order = {"bottom-up-zero-for-ten.txt": "rows-up"}.get(path.name, "rows")
    is_open = path.name not in ("labelled.txt", "no-labels.txt")
    if is_open:
        with pytest.raises(InputError, match=f"order='{order},waste,stock'"):
            Position.parse(path.read_bytes(), "tripeaks")
    found = Position.parse(path.read_bytes(), "tripeaks", order=order if is_open else None)
    assert ranks(found) == ranks(Position.from_seed(1004, "tripeaks"))


@pytest.mark.parametrize("suits", ["", "[SHCD]"])
def test_a_spreadsheets_own_numbers_are_no_cards(suits):
    body = [f"{n},{column[:8]}" for n, column in enumerate(COLUMNS, 1)]
    text = re.sub(rf"(?<=[\dATJQK]){suits}\b", "", lines(*body, "Waste: QC", "Stock: -"))
    assert ranks(Position.parse(text, "B"))[:2] == ["TQ4", "775"]


def test_rows_as_on_a_screen():
    found = Position.parse((DATA / "aligned-rows.txt").read_bytes(), "B")
    assert ranks(found)[:7] == ["767", "83", "T3264", "K", "", "25", ""]


def test_a_lone_number_in_the_stock():
    text = (DATA / "stock-count.txt").read_text()
    assert Position.parse(text, "B").stock == ("??",) * 7
    found = Position.parse(re.sub(r"(?<=\w)[SHCD]\b", "", text), "B")
    assert found.stock == ("7",)
    counted = lines("Stock: 16", WASTE, *COLUMNS)
    assert Position.parse(counted, "B", hidden_stock=True) == view_of(Position.from_seed(0, "B"))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("B", PEAKS, "It would fit `variant='tripeaks'`"),
        ("tripeaks", CLEAN, "It would fit `variant='A'`, `variant='B'`"),
        ("B", Position.from_seed(24, "thieves").text(), "at most 16.*variant='thieves'"),
        ("B", CLEAN.replace("J", "B").replace("Q", "D"), "ranks are A, 2 to 10"),
        ("B", "Король пик Король червей", "found no board: a board is"),
        ("B", '<?xml version="1.0"?>\n<state game-type="golf">\n<card rank="ace"/>', "a board is"),
        ("B", "language ESSENCE' 1.0\nletting layout be [[1, 14], [27, 40]]", "a board is"),
        (
            "B",
            lines(STOCK, WASTE, *(f"{n}: {c}" for n, c in zip("1234568", COLUMNS, strict=True))),
            "numbered 8",
        ),
        (
            "B",
            lines(STOCK, WASTE, "1   2   3   4   5   6   7", "  TC"),
            "TC lies under no one column",
        ),
        ("B", " ".join(Position.from_seed(0, "B").stock * 3), "found 48 cards and no labels"),
    ],
    ids=lambda value: value[:20],
)
def test_other_games_and_formats_are_told_what_would_do(name, text, cause):
    with pytest.raises(InputError, match=cause):
        Position.parse(text, name)


NUMBERS = dict(zip("ATJQK", ["1", "10", "11", "12", "13"], strict=True))
SUIT_NAMES = {"S": "Spades", "H": "hearts", "C": "CLUBS", "D": "Diamond"}
STYLES = {
    "plain": " ".join,
    "run together": "".join,
    "zero": lambda cards: " ".join(cards).replace("T", "0"),
    "numbers": lambda cards: " ".join(
        NUMBERS.get(c[0], c[0]) + c[1] if c != "JK" else "*" for c in cards
    ),
    "words": lambda cards: ", ".join(
        "Joker" if c == "JK" else f"{RANK_NAMES[rank_of(c)]} of {SUIT_NAMES[c[1]]}" for c in cards
    ),
}


@st.composite
def brought(draw, position, pile):
    """Text for a position as people bring it: numbered, tabled, aligned or wrapped."""
    layout, choose = position.variant.layout, lambda *options: draw(st.sampled_from(options))
    spell, numbers = STYLES[choose(*STYLES)], range(1, layout.piles + 1)
    grid = list(zip_longest(*position.columns, fillvalue=""))
    form = choose("numbered", "header", "markdown", "sheet") if layout.is_columns else "rows"
    if form == "rows":
        label = choose("", "Row {}: ")
        rows = [" ".join(spell([c]) if c else "-" for c in row) for row in place_rows(position)]
        body = [label.format(n) + row for n, row in enumerate(rows, 1)]
    elif form == "numbered":
        label = choose("{}: ", "{}. ", "Col {}) ", "Column #{}: ", "pile {} ", "{},")
        assume(label != "{}," or layout.piles > layout.height)  # or these could be its rows
        columns = enumerate(position.columns, 1)
        body = [label.format(n) + (spell(cards) or choose("empty", "-")) for n, cards in columns]
    elif form == "header":
        pitch = choose(3, 4, 7)
        body = ["".join(f"{cell:<{pitch}}" for cell in row) for row in (numbers, *grid)]
    elif form == "markdown":
        rows = [map(str, numbers), [":---:"] * layout.piles, *grid]
        body = [f"| {' | '.join(row)} |" for row in rows]
    else:
        body = [",".join(row) for row in ([f"Column {n}" for n in numbers], *grid)]
    piles = [choose("Waste: ", "Discard pile: ", "**Waste:** ") + (spell(pile) or "empty")]
    if position.variant.stock_size:
        cut, label = choose(5, 99), choose("Stock: ", "Deck: ", "Draw pile:\n", "Stock ({}): ")
        parts = [spell(position.stock[n : n + cut]) for n in range(0, len(position.stock), cut)]
        piles.append(label.format(len(position.stock)) + ("\n".join(parts) or "empty"))
    return lines(*choose([*body, *piles], [*piles, "", *body]))


@settings(max_examples=500)
@given(games_in_progress(), st.data())
def test_any_position_as_people_bring_it_reads_back(game, data):
    assert Position.parse(data.draw(brought(*game)), game[0].variant) == game[0]


def drawn(position):
    return click.unstyle("\n".join(cards.drawing(position)))


@settings(max_examples=200)
@given(games_in_progress())
def test_our_own_drawing_and_views_read_back(game):
    position = game[0]
    for each in position, view_of(position):
        for text in each.text(), json.dumps(board_json(each)), drawn(each):
            assert Position.parse(text, each.variant, each.stock_hidden) == each


@given(RNGS)
def test_the_drawing_of_any_layout_reads_back(rng):
    position = Position.from_seed(1, random_game(rng, 30))
    assert Position.parse(drawn(position), position.variant) == position


@settings(max_examples=300)
@given(st.integers(0, 10**6), st.sampled_from([*NAMES[1:], "B+6x6"]), st.data())
def test_an_opening_with_one_token_damaged_is_never_misread(seed, name, data):
    """All of an opening's cards are there, so only dropping one of a pile's can spell another."""
    position = Position.from_seed(seed, name)
    text = data.draw(brought(position, [position.waste] * bool(position.waste)))
    token = data.draw(st.sampled_from(list(re.finditer(r"[^\s,|]+", text))))
    damage = data.draw(
        st.sampled_from(["{0}X", "1{0}", "{0}{0}", "{0} {0}", "{0} 7", "ß", "%", "AS", "99"])
    )
    damaged = text[: token.start()] + damage.format(token[0]) + text[token.end() :]
    assume(not re.search("Column (7 |1)#", damaged))  # that is an empty column and a comment
    with contextlib.suppress(InputError):
        assert ranks(Position.parse(damaged, name)) == ranks(position)


@given(st.integers(0, 10**6), st.sampled_from(NAMES + CHANGED), st.data())
def test_a_deck_in_any_order_reads_back(seed, name, data):
    position = Position.from_seed(seed, name)
    forms = ["rows", "rows-up"] + ["columns", "columns-up"] * position.variant.layout.is_columns
    parts = [
        data.draw(st.sampled_from(each)) for each in (forms, ["waste"], ["stock", "stock-reversed"])
    ]
    order = ",".join(data.draw(st.permutations(parts)))
    line = STYLES[data.draw(st.sampled_from(list(STYLES)))](
        deck_line(position, read_order(order)).split()
    )
    assert Position.parse(line, name, order=order) == position


def test_what_each_part_of_an_order_means():
    position = Position.from_seed(0, "B")
    for order, first, last in (
        ("rows,waste,stock", "TC 7H", "2S QD"),
        ("rows-up,stock-reversed,waste", "2H 2C", "TS QC"),
        ("columns,stock,waste", "TC QS", "QD QC"),
        ("waste,stock,columns-up", "QC TS", "JD QH"),
    ):
        line = deck_line(position, read_order(order))
        assert (line[:5], line[-5:]) == (first, last)
    with pytest.raises(InputError, match="not three parts"):
        read_order("rows,rows,stock")


def test_unlabelled_columns_are_not_taken_for_rows():
    text = lines(*COLUMNS, "QC", STOCK.partition(" ")[2])
    assert Position.parse(text, "B") == Position.from_seed(0, "B")


def test_too_many_of_a_rank_is_not_blamed_on_one_suit():
    board = "Stock: -\nWaste: K\n5 5 5 5\n5 5 5\n5H\n5H\n" + "-\n" * 5
    with pytest.raises(InputError, match=r"too many Fives: 9, where the game has 8"):
        Position.parse(board, "double-golf")


def test_a_jack_and_a_king_count_as_two_cards_in_a_wrapped_stock():
    columns = "\n".join(["A2345"] * 4 + ["6789T"] * 3)
    position = Position.parse(f"Waste: 6\nStock: KKKJJJJK\nQQQQ789T\n{columns}", "B")
    assert "".join(position.stock) == "KKKJJJJKQQQQ789T"


@pytest.mark.parametrize("typo", ["Stok:", "DrawX pile:", "Reserve cards"])
def test_cards_under_a_mistyped_label_never_join_the_pile_above(typo):
    deal = Position.from_seed(1004, "tripeaks")
    rows = deal.text().splitlines()[2:]
    waste, stock = f"Waste: {deal.waste}", " ".join(deal.stock)
    for tableau in rows, [f"Row {n}: {row}" for n, row in enumerate(rows, 1)]:
        with pytest.raises(InputError):
            Position.parse(lines(waste, typo, stock[:30], stock[30:], "", *tableau), "tripeaks")
        titled = lines(waste, typo, *tableau, f"Stock: {stock}")
        remarked = lines("Stock:", "next card first", stock, waste, *tableau)
        assert Position.parse(titled, "tripeaks") == Position.parse(remarked, "tripeaks") == deal


def test_a_line_of_gaps_alone_is_refused():
    with pytest.raises(InputError, match="line 1: with cards gone"):
        Position.parse("- " * 10, "tripeaks", hidden_stock=True)


@pytest.mark.parametrize("first", ["T5", "t95"])
def test_ranks_that_are_run_together_after_a_ten_are_no_label(first):
    text = lines("Waste: 4", "Stock: -", first, "KQ", "J2")
    assert ranks(Position.parse(text, "B+3x3", columns=True))[:3] == [first.upper(), "KQ", "J2"]
