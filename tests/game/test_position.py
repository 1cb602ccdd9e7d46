import json
from dataclasses import dataclass, replace

import pytest
from hypothesis import given

import naive
from golfsolve import InputError, Move, Position, odds, simulate, solve
from golfsolve.game.history import History
from golfsolve.game.validation import require_position
from golfsolve.game.view import lacks_played_cards, view_of
from golfsolve.notation.writing import board_json
from positions import RNGS, board, dealt_again, games_in_progress, in_random_games

DEAL, PEAKS = Position.from_seed(0, "B"), Position.from_seed(1004, "tripeaks")


@given(in_random_games())
def test_moves_are_the_rule_books(position):
    game, columns, waste = position.variant, position.columns, position.waste
    expected = {Move(n, card): (left, card) for n, card, left in naive.plays(game, columns, waste)}
    if position.stock and naive.may_draw(game, columns, waste):
        expected[Move("stock", position.stock[0])] = columns, position.stock[0]
    after = {move: position.after(move) for move in position.legal_moves()}
    assert {move: (p.columns, p.waste) for move, p in after.items()} == expected
    for source in {"stock", *range(len(columns) + 2)} - {move.source for move in expected}:
        with pytest.raises(InputError):
            position.after(source)


def test_a_hidden_card_must_be_told():
    view = view_of(DEAL)
    with pytest.raises(InputError, match="turns up 1 unseen card, and it was told 0"):
        view.after(view.legal_moves()[-1])
    assert (
        view.after("stock", "TS") == view_of(DEAL.after("stock")) == view.after(Move("stock", "TS"))
    )
    assert view.after("stock", "T").waste == "T"
    assert view.after("stock", "2").waste == "2S"  # the only one
    for card, cause in ("TC", "has been seen"), ("7", "no Sevens are left"), ("1X", "not a card"):
        with pytest.raises(InputError, match=cause):
            view.after("stock", card)


def test_a_face_down_card_must_be_told():
    view = view_of(PEAKS).after(20).after("stock", "KD")
    assert view.columns[:18] == (("??",),) * 18
    view = view.after(22).after(27)
    with pytest.raises(InputError, match="told 0"):
        view.after("stock", "TC").after(28)
    assert view.after("stock", "TC").after(28, "8S").columns[17] == ("8S",)


@given(games_in_progress(), RNGS)
def test_a_view_shows_nothing_of_where_the_unseen_cards_lie(game, rng):
    position = game[0]
    view, other = view_of(position), dealt_again(position, rng)
    assert vars(view_of(other)) == vars(view)


@pytest.mark.parametrize("start", [DEAL, view_of(DEAL), History(DEAL), History(view_of(DEAL))])
def test_a_move_must_name_the_right_card(start):
    assert start.after(Move(3, "JC")) == start.after(Move(3, "J")) == start.after(3)
    for card, cause in (
        ("KS", "column 3 has JC on top, not KS"),
        ("JS", "not JS"),
        (4, "not a card"),
    ):
        with pytest.raises(InputError, match=cause):
            start.after(Move(3, card))
    with pytest.raises(InputError, match=r"the stock has TS on top|cannot turn up"):
        start.after(Move("stock", "TC"))


def test_views_differ_by_their_unseen_cards():
    view = view_of(Position.from_seed(3, "B+stock=5"))
    assert view != replace(view, unseen=view.unseen[1:])
    assert {view} == {Position.parse(view.text(), view.variant, hidden_stock=True)}
    known = Position.from_seed(3, "B+stock=5").after("stock").after("stock")
    assert {known} == {Position.parse(known.text(), known.variant)}


def test_a_move_with_a_value_is_the_same_move():
    @dataclass(frozen=True, eq=False)
    class Valued(Move):
        value: float

    assert {Valued(3, "JC", 0.5)} == {Move(3, "JC")} != {Move(3, "JS")}


def test_a_position_from_a_name_and_lists_or_from_a_dict():
    made = Position("golf-b", list(map(list, DEAL.columns)), DEAL.waste, list(DEAL.stock))
    assert {made} == {DEAL} == {Position.parse(json.loads(json.dumps(board_json(DEAL))), "B")}
    with pytest.raises(InputError, match="unknown variant"):
        Position("D", [], None, [])


def test_a_view_of_a_game_joined_midway():
    view = view_of(PEAKS).after(20).after("stock", "KD")
    joined = replace(view, unseen=(*view.unseen, "AC", "2D"))
    require_position(joined)
    assert (lacks_played_cards(view), lacks_played_cards(joined)) == (False, True)


def test_a_view_of_a_level_hides_its_face_down_cards():
    assert Position.parse(PEAKS.text(), "tripeaks", hidden_stock=True) == view_of(PEAKS)
    known = Position.parse(PEAKS.text().replace("7S", "??"), "tripeaks", hidden_stock=True)
    assert known.columns[:3] == (("3D",), ("??",), ("5S",))


IMPOSSIBLE = [
    (board("A", "5", "4", stock="9" * 200), "the stock has 200 cards, but Golf-A has at most 16"),
    (board("A", "5", "4", stock="A23456789TJQKA234"), "the stock has 17 cards"),
    (board("A", "5", "444466"), "column 1 has 6 cards"),
    (98270, "expected a Position"),
    (replace(DEAL, columns=5), "lists of cards"),
    (board("C+12x12+decks=4", "5", " ".join(["56" * 6] * 12)), "too many (Fives|Sixes)"),
    (board("B", "5", "4X"), "'X' is not a card"),
    (replace(DEAL, stock=DEAL.stock[1:], unseen=DEAL.stock[:1]), "more unseen cards"),
    (replace(DEAL, waste=7), "not a card"),
    (replace(DEAL, waste="QH"), "QH appears twice"),
    (replace(DEAL, waste="JK"), "too many Jokers"),
    (replace(DEAL, columns=("KS", *DEAL.columns[1:])), "lists of cards"),
    (replace(DEAL, stock=("??",), stock_hidden=True), "'\\?\\?'"),
    (replace(PEAKS, columns=((), *PEAKS.columns[1:])), "place 1 is empty, but JS still covers it"),
]


@pytest.mark.parametrize("job", [solve, odds, simulate])
@pytest.mark.parametrize(("position", "cause"), IMPOSSIBLE, ids=[each[1] for each in IMPOSSIBLE])
def test_a_position_made_by_hand_must_be_possible(job, position, cause):
    with pytest.raises(InputError, match=cause):
        job(position)
