"""The reader gives the very position that was written, or refuses it and offers the way to it."""

import json
from itertools import permutations, zip_longest
from pprint import pformat

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from golfsolve import InputError, Position
from golfsolve.errors import AmbiguousError, as_flags
from golfsolve.game.view import view_of
from golfsolve.notation.decks import Order, deck_line, read_order, tableau_lines
from golfsolve.notation.writing import place_rows
from positions import CHANGED, NAMES, RNGS, games_in_progress, random_game
from running import DATA, answers, refusal

FILES = DATA / "other-programs"
SEEDS = st.integers(0, 10**6)
NUMBERS = dict(zip("ATJQK", ["1", "10", "11", "12", "13"], strict=True))
SPELLINGS = {
    "suited": " ".join,
    "numbers": lambda cards: " ".join(NUMBERS.get(card[0], card[0]) for card in cards),
    "1 and 10": lambda cards: ",".join(c[0] for c in cards).replace("A", "1").replace("T", "10"),
    "run together": lambda cards: "".join(card[0] for card in cards).replace("A", "1").lower(),
    "1 and 0": lambda cards: "".join(c[0] for c in cards).replace("A", "1").replace("T", "0"),
    "one suit": lambda cards: " ".join(card[0] + "H" for card in cards),
    "wrapped list": lambda cards: pformat(list(cards), width=40, compact=True),
    "JSON": lambda cards: json.dumps(cards, indent=1),
}


def ranks(position):
    piles = (*position.columns, [position.waste or "-"], position.stock)
    return ["".join(card[0] for card in pile) for pile in piles]


def read_or_choose(text, position, hidden=False):
    """Assert that the text gives this position: at once, or by a choice that shows its cards."""
    try:
        found = Position.parse(text, position.variant, hidden)
    except AmbiguousError as error:
        exposed = [card[0] for _, card in position.exposed()][:13]
        outcomes = []
        for choice in error.choices:  # as a user would, try those whose cards are on the table
            flag, _, value = as_flags(choice.option).partition(" ")
            fits = [card[0] for card in choice.exposed.split()] == exposed
            fits &= choice.waste[0] == (position.waste or "-")[0] or position.waste == "AS"
            if fits and (hidden or choice.draw[0] == (*position.stock, "-")[0][0]):
                options = {flag[2:]: value or True}
                outcomes.append(ranks(Position.parse(text, position.variant, hidden, **options)))
        assert ranks(position) in outcomes
        return False
    assert ranks(found) == ranks(position)
    return True


@st.composite
def any_writing(draw):
    """A random deal of a random game, in a random order, shape and spelling, labelled or not.

    It keeps the manual's conventions: a labelled stock, or one after a waste card on its own line,
    starts with its next card; rows of one length go from the top; and a list is not wrapped into
    lines that have the lengths of the tableau's rows or columns.
    """
    choose = lambda *options: draw(st.sampled_from(options))  # noqa: E731
    game = choose(*NAMES, *CHANGED, "B+5x5", "A+4x6", None) or random_game(draw(RNGS), 30)
    position = Position.from_seed(draw(SEEDS), game)
    variant, layout = position.variant, position.variant.layout
    spellings = list(SPELLINGS) if position.cards_left > 20 and not variant.jokers else ["suited"]
    spell = SPELLINGS[choose(*spellings)]
    form = choose("rows", "rows-up", *["columns"] * layout.is_columns)
    cards = deck_line(position, read_order(form)).split()[: layout.size]
    widths = [len(line) for line in tableau_lines(layout, form)]
    has_shape = choose(True, False) and (form != "rows-up" or widths != widths[::-1])
    assume(layout.piles > 1 or form != "rows-up")  # one list of it has the length of its column
    rest = iter(cards)
    tableau = [[next(rest) for _ in range(width)] for width in widths] if has_shape else [cards]
    waste = [position.waste] * bool(position.waste)
    sequence = choose(*permutations(["tableau", "waste", "stock"]))
    style = choose("labels", "parts", "pile", "one line")
    is_after = sequence.index("stock") == sequence.index("waste") + 1
    step = 1 if style == "labels" or (style == "parts" and is_after) else choose(1, -1)
    parts = {"tableau": tableau, "waste": [waste], "stock": [list(position.stock[::step])]}
    if style == "one line":
        return spell([card for part in sequence for line in parts[part] for card in line]), position
    if style == "pile":
        pile = [card for part in sequence if part != "tableau" for card in parts[part][0]]
        lines = [*tableau, pile] if sequence[0] == "tableau" else [pile, *tableau]
        return "\n".join(spell(line) for line in lines if line), position
    labels = {"waste": "Waste: ", "stock": "Stock: "} if style == "labels" else {}
    text = [
        labels.get(part, "") + (spell(line) if line else "-")
        for part in sequence
        for line in parts[part]
        if line or part in labels
    ]
    return "\n".join(text), position


@settings(max_examples=1000)
@given(any_writing())
def test_any_writing_of_a_deal_gives_that_deal_or_offers_it(writing):
    read_or_choose(*writing)


@pytest.mark.parametrize("name", ["B", "tripeaks", "escalator", "double-golf"])
def test_lines_that_show_the_tableau_need_no_option_if_the_waste_card_has_its_own(name):
    position = Position.from_seed(7, name)
    deck = [*(card for column in position.columns for card in column)]
    waste, stock, layout = position.waste, " ".join(position.stock), position.variant.layout
    for form in "rows", "columns" if layout.is_columns else "rows-up":
        tableau = "\n".join(" ".join(deck[n] for n in line) for line in tableau_lines(layout, form))
        assert read_or_choose(f"{tableau}\n{waste}\n{stock}", position)
        assert read_or_choose(f"{waste}\n{stock}\n\n{tableau}", position)
        if not position.variant.face_down:
            assert read_or_choose(f"{tableau}\n{waste}", view_of(position), hidden=True)
        assert not read_or_choose(f"{tableau}\n{waste} {stock}", position)
        assert not read_or_choose(f"{tableau}\n{stock}\n{waste}", position)


@pytest.mark.parametrize(
    ("name", "is_plain"), [("tripeaks", True), ("elevator", True), ("B", False)]
)
@pytest.mark.parametrize("form", ["rows", "rows-up"])
def test_the_cards_that_show_on_one_line(name, is_plain, form):
    view = view_of(Position.from_seed(7, name))
    cards = deck_line(view, read_order(form)).split()[: view.variant.cards_laid]
    assert read_or_choose(" ".join(c for c in cards if c != "??"), view, hidden=True) == is_plain


@given(games_in_progress(["B+6x6", "C+4x4", "panther-creek"]), st.booleans())
def test_a_square_tableau_is_never_turned(game, as_rows):
    position, pile = game
    lines = zip_longest(*position.columns, fillvalue="- ") if as_rows else position.columns
    body = [" ".join(line) or "-" for line in lines]
    text = "\n".join([*body, f"Waste: {' '.join(pile)}", f"Stock: {' '.join(position.stock)}"])
    if len(body) == len(position.columns):
        read_or_choose(text, position)
    assert Position.parse(text, position.variant, rows=as_rows, columns=not as_rows) == position


@pytest.mark.parametrize(
    ("file", "game", "options", "score"),
    [
        ("deck-by-columns.txt", "B", "--order columns,waste,stock", -3),
        ("stock-from-its-end.txt", "tripeaks", "--order rows,stock-reversed,waste", -5),
        ("deck-bottom-up.txt", "tripeaks", "--order rows-up,waste,stock", -8),
        ("square.txt", "B+6x6", "--rows", -3),
        ("stock-line-first.txt", "tripeaks", "--order waste,stock,rows", -13),
        ("stock-line-first-ranks.txt", "tripeaks", "--order waste,stock,rows", -13),
        ("pile-top-last.txt", "tripeaks", "--order stock-reversed,waste,rows", None),
        ("one-for-ace.txt", "tripeaks", "--order rows,waste,stock", -8),
        ("wrapped-lists.txt", "tripeaks", "--order rows,waste,stock", -8),
    ],
)
def test_an_open_order_is_refused_and_the_offered_option_settles_it(file, game, options, score):
    assert f"\n  {options} " in refusal("solve", FILES / file, "-v", game)
    [answer] = answers("solve", FILES / file, "-v", game, *options.split())
    assert answer["score"] == score or (score is None and answer["status"] == "won")


@pytest.mark.parametrize(
    ("file", "score"), [("ranks-as-numbers.txt", -8), ("one-suit.txt", -8), ("empty-waste.txt", 1)]
)
def test_labelled_boards_of_other_programs(file, score):
    assert answers("solve", FILES / file, "-v", "tripeaks")[0]["score"] == score


@pytest.mark.parametrize("hidden", [False, True])
def test_a_short_stock_beside_a_whole_tableau(hidden):
    text = (FILES / "stock-cut-short.txt").read_text().rstrip()
    with pytest.raises(InputError, match=r"line 6: the stock lists 12 of its 23 .* other 11"):
        Position.parse(text, "tripeaks", hidden)
    assert len(Position.parse(text + " ??" * 11, "tripeaks", hidden).stock) == 23
    deal = Position.from_seed(7, "B")
    drawn = deal.after("stock").after("stock")
    typed = drawn.text().replace("Talon", "Stock")
    pile = typed.replace("Foundations:", f"Waste: {deal.waste} {deal.stock[0]}")
    for each in drawn.text(), pile, typed.replace("Stock:", "Stock (14):"):
        assert len(Position.parse(each, "B", hidden).stock) == 14


NINE = "Stock: {}\nWaste: {}\n{}\n8 3\n2 6\nK\n-\n5\n-"


def test_nine_cards_or_one_nine():
    with pytest.raises(InputError, match=r"line 1: .* 'Stock: 9 cards' .* 'Stock: 9\?'"):
        Position.parse(NINE.format(9, 5, "7 6"), "B", hidden_stock=True)
    whole_pile = "A A A A 2 2 2 3 3 3 4 4 4 4 5 5 6 6 7 7 7 8 8 8 T T T T J J J J Q Q 5"
    for stock, waste, column, size in (
        ("9 cards", 5, "7 6", 9),
        ("9?", 5, "7 6", 1),
        ("9H", 5, "7 6", 1),
        (9, 5, "9 9 9 9", 9),
        (9, whole_pile, "7 6", 9),
        (9, "Q Q K K K 9 9 9 " + whole_pile, "7 6", 1),
        (14, 5, "7 6", 14),
        (12, 5, "7 6", 12),
        (0, 5, "7 6", 0),
    ):
        view = Position.parse(NINE.format(stock, waste, column), "B", hidden_stock=True)
        assert len(view.stock) == size


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("header-row.txt", "--columns"),
        ("header-row.txt", "--order rows-up"),
        ("named-columns.txt", "--rows"),
        ("colon-prefix.txt", "--order rows"),
        ("clean.txt", "--order columns,waste,stock-reversed"),
        ("solvitaire.json", "--rows"),
    ],
)
def test_an_option_that_contradicts_the_labels_is_refused(file, options):
    path = DATA / "same-deal" / file
    assert "contradicts" in refusal("solve", path, "-v", "B", *options.split())
    agreeing = "--rows" if "header" in file else "--columns"
    assert answers("solve", path, "-v", "B", agreeing)[0]["score"] == -3


@pytest.mark.parametrize(("ace", "expected"), [("1", ["AT", "5AT"]), ("A", ["T", "5T"])])
def test_10_is_two_cards_only_on_a_page_that_writes_aces_as_1_and_tens_as_0(ace, expected):
    text = f"Stock: 304{ace}7\nWaste: 9\n10\n510\n" + "-\n" * 5
    assert ranks(Position.parse(text, "B"))[:2] == expected


@pytest.mark.parametrize("name", ["B", "tripeaks", "black-hole", "all-in-a-row"])
@pytest.mark.parametrize("width", [1, 10, 12, 13, 24, 26])
def test_wrapping_a_deck_says_nothing_of_its_order(name, width):
    position = Position.from_seed(7, name)
    cards = deck_line(position, Order()).split()
    text = "\n".join(" ".join(cards[n : n + width]) for n in range(0, len(cards), width))
    if (name, width) != ("all-in-a-row", 13):  # those are its rows
        assert not read_or_choose(text, position)
    assert Position.parse(text, name, order="rows") == position


def test_columns_with_a_slip_are_not_taken_for_a_deck():
    columns = Position.from_seed(7, "black-hole").text().partition("\n")[2]
    with pytest.raises(InputError, match="order of its cards in Black Hole is not known"):
        Position.parse(columns.replace("\n", " ", 1), "black-hole")


@settings(max_examples=200)
@given(games_in_progress(["B", "tripeaks", "all-in-a-row"]), st.data())
def test_ranks_as_numbers_in_a_game_in_progress(game, data):
    position, pile = game
    spell = SPELLINGS[data.draw(st.sampled_from(["numbers", "1 and 10"]))]
    rows = position.columns if position.variant.layout.is_columns else place_rows(position)
    lines = [f": {spell([card or '-' for card in row])}" for row in rows]
    text = "\n".join([*lines, f"Waste: {spell(pile)}", f"Stock: {spell(position.stock)}"])
    assert ranks(Position.parse(text, position.variant)) == ranks(position)


@pytest.mark.parametrize(
    ("stock", "columns", "expected"),
    [
        ("12", "K9J\nQ47", "?" * 12),
        ("12", "K91\nQ47", "A2"),
        ("12", "13 9 1\n12 4 7", "Q"),
        ("12", "KS 9S\nQH 4H", "?" * 12),
        ("K109", "K9J\nQ47", "KT9"),
    ],
)
def test_a_number_is_read_as_the_rest_of_the_page_is_spelled(stock, columns, expected):
    text = f"Stock: {stock}\nWaste: 5\n{columns}\n-"
    assert ranks(Position.parse(text, "B+3x3"))[-1] == expected


@pytest.mark.parametrize(
    ("column", "cause"),
    [("9S 12", "'12' is not a card"), ("9S 9S", "9S appears twice")],
)
def test_one_slip_among_suited_cards_is_no_new_spelling(column, cause):
    with pytest.raises(InputError, match=cause):
        Position.parse(f"Stock: 2S 3S\nWaste: 5S\nKS JS\n{column}", "B+2x3", columns=True)


def test_two_foundations_are_refused():
    game = "black-hole+17x6+decks=2"
    error = refusal("solve", FILES / "two-foundations.txt", "-v", game)
    assert "line 1: the waste has 2 cards, but only one pile is supported" in error


def test_a_stock_as_long_as_the_tableau_is_never_taken_for_it():
    position = Position.from_seed(7, "B+4x3+stock=12")
    tableau = " ".join(deck_line(position, Order()).split()[:12])
    stock = " ".join(position.stock)
    assert not read_or_choose(f"{stock}\n{position.waste}\n{tableau}", position)
    covers = Position.from_seed(7, "row@c......+rule=B+stock=7")
    text = f"{' '.join(covers.stock)}\n{covers.waste}\n{' '.join(covers.cells().values())}"
    assert not read_or_choose(text, covers)
