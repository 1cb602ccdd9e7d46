import itertools
import statistics
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
from golfsolve import InputError, Position, odds, solve
from golfsolve.analysis.odds import Odds, exact_odds
from golfsolve.game.view import view_of
from golfsolve.notation.writing import board_text
from golfsolve.views.odds import stated
from positions import positions
from running import DATA, answers, golfsolve, key, refusal

GOALS = st.sampled_from(["win", "score"])
IN_PROGRESS = DATA / "in-progress.txt"


def assert_equals_naive(position, goal):
    found = odds(position, goal)
    values = [move.value for move in found.moves]
    expected = naive.move_values(position, goal)
    assert {m.source: m.value for m in found.moves} == pytest.approx(expected, abs=1e-5)
    assert values == sorted(values, reverse=goal == "win")
    assert not values or found.value == values[0]


@settings(max_examples=300)
@given(positions(["A", "B", "C"], most_cards=9, most_stock=7), GOALS)
def test_equals_the_naive_expectimax(position, goal):
    assert_equals_naive(position, goal)


@settings(max_examples=12)
@given(positions(["A", "B", "C"], most_cards=6, most_stock=0, ranks=13), st.data(), GOALS)
def test_equals_it_with_stocks_of_many_rows(position, data, goal):
    seen = [card[0] for column in position.columns for card in column] + [position.waste[0]]
    stock = [r for r in data.draw(st.permutations(naive.RANKS + "27Q")) if seen.count(r) < 3][:11]
    assert_equals_naive(replace(position, stock=tuple(stock)), goal)


@pytest.mark.slow
def test_the_largest_stock_of_all():
    """Seventeen cards before the first draw, of all thirteen ranks."""
    position = Position.from_seed(0, "C")
    columns = (("5",), ("9",), *[()] * 5)
    position = replace(position, columns=columns, waste=None, stock=(*naive.RANKS, *"A23K"))
    assert_equals_naive(position, "score")


@settings(max_examples=60)
@given(positions(["A", "B", "C"], most_cards=9, most_stock=4), GOALS)
def test_ignores_the_order_and_never_beats_peeking(position, goal):
    found, peeking = odds(position, goal), []
    for stock in itertools.permutations(position.stock):
        assert odds(replace(position, stock=stock), goal) == found
        peeking.append(solve(replace(position, stock=stock)).score)
    if goal == "win":
        assert found.value <= statistics.mean(score <= 0 for score in peeking) + 1e-6
    else:
        assert found.value >= statistics.mean(peeking) - 1e-5


# The other rows take longer; benchmarks/hidden_stock.py checks them all.
@pytest.mark.parametrize(
    "row",
    [
        pytest.param(r, marks=[] if r["variant"] + r["seed"] == "B2" else pytest.mark.slow)
        for r in key("hidden-stock.csv")
        if r["seed"] == "1" or (r["seed"], r["goal"]) == ("2", "win")
    ],
    ids=lambda row: "-".join(row.values()),
)
def test_key(row):
    found = odds(Position.from_seed(int(row["seed"]), row["variant"]), row["goal"])
    assert found.value == pytest.approx(float(row["value"]), abs=2e-5)


def test_a_finished_game_has_its_value_and_no_moves():
    cleared = replace(Position.from_seed(0, "B"), columns=((),) * 7)
    assert [(o.value, o.moves) for o in (odds(cleared), odds(cleared, "score"))] == [
        (1, ()),
        (-16, ()),
    ]


def test_command():
    [answer] = answers("odds", IN_PROGRESS, "-v", "b")
    assert answer == {
        "variant": "B",
        "goal": "win",
        "value": 0.7,
        "exact": True,
        "moves": [
            {"from": 3, "card": "6C", "value": 0.7},
            {"from": "stock", "card": None, "value": pytest.approx(11 / 30)},
        ],
    }
    assert "Play 6C from column 3" in golfsolve("odds", IN_PROGRESS, "-v", "b").stdout
    assert "expect a score" in golfsolve("odds", IN_PROGRESS, "-v", "b", "--goal", "score").stdout


def test_a_seed_does_not_give_away_its_stock():
    text = golfsolve("odds", "--seed", 1000, "-v", "a").stdout
    assert " ".join(Position.from_seed(1000, "A").stock[:6]) not in text
    assert "face down" in text


def test_refusals():
    assert "exactly one --variant" in refusal("odds", "--seed", 1)
    assert "FILE or as --seed" in refusal("odds", "-v", "A")
    hidden = Position.parse(board_text(Position.from_seed(1, "A")), "A", hidden_stock=True)
    with pytest.raises(InputError, match="odds"):
        solve(hidden)


@settings(max_examples=60)
@given(positions(["B+9x4", "C+3x12"], most_cards=9, most_stock=7), GOALS)
def test_the_exact_engine_takes_other_columns(position, goal):
    [found] = exact_odds([view_of(position)], goal, lambda done: None)
    expected = naive.move_values(position, goal)
    assert {move.source: move.value for move in found.moves} == pytest.approx(expected, abs=1e-5)


def test_cards_face_down():
    job = ("odds", DATA / "tripeaks-endgame.txt", "-v", "tripeaks")
    [answer] = answers(*job)
    assert answer["moves"][0] == {"from": 4, "card": "6S", "value": 1}
    assert [move["value"] for move in answer["moves"][1:]] == [0, 0]
    assert "your chance to win is 100.000%" in golfsolve(*job).stdout


def test_a_seed_shows_only_what_the_game_does():
    position = Position.from_seed(1004, "tripeaks")
    text = golfsolve("odds", "--seed", 1004, "-v", "tripeaks").stdout
    assert text.count("??") == 18
    *rows, last = position.text().splitlines()[2:]
    bracketed = [" ".join(f"<{card}>" for card in row.split()) for row in rows]
    for board in (
        text,
        "\n".join([*position.text().splitlines()[:2], *bracketed, last]),
        f"{last} 2D",
        position.text(),
    ):
        assert odds(Position.parse(board, "tripeaks", hidden_stock=True)) == odds(position)


@pytest.mark.parametrize(
    ("value", "goal", "close", "words"),
    [
        (0.4043, "win", True, "about 40%"),
        (0.004, "win", True, "under 1%"),
        (0.997, "win", True, "over 99%"),
        (0.63, "win", False, "roughly 60%"),
        (0.04, "win", False, "under 10%"),
        (0.97, "win", False, "over 90%"),
        (3.76, "score", True, "about 3.8"),
        (-0.3, "score", False, "roughly 0"),
    ],
)
def test_an_estimate_claims_no_more_than_is_known(value, goal, close, words):
    assert stated(Odds(value, (), exact=False, close=close), goal) == words


@pytest.mark.parametrize(
    ("piles", "sentence"),
    [
        ("Stock: 9 T\nWaste: 5\n6 K", "No order of the unseen cards can win this game"),
        ("Stock: -\nWaste: 5\n6 K", "The game is over: no move is left, with a score of 2."),
    ],
)
def test_the_advice_when_nothing_can_win(piles, sentence):
    assert sentence in golfsolve("odds", "-", "-v", "B", stdin=piles + "\n-" * 6).stdout
