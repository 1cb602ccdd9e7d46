import itertools
import statistics
import threading
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
from golfsolve import InputError, Position, RunError, odds, solve
from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Seeds
from golfsolve.engines.hidden import memory
from golfsolve.notation.boards import board_text
from golfsolve.notation.games import find_variant
from golfsolve.surveys.batch import run_chunks
from golfsolve.surveys.tasks import plan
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
        r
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


def test_a_position_that_cannot_fit_is_refused(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: 30_000_000)
    with pytest.raises(
        RunError, match=r"needs \d+ MB of memory, and only 27 MB is free: --estimate"
    ):
        odds(Position.from_seed(5, "C"))


def test_a_batch_runs_fewer_deals_at_once_to_fit(monkeypatch):
    """Either deal fits in this much, but not while the other is being valued."""
    monkeypatch.setattr(memory, "free_bytes", lambda: 220_000_000)
    grow_to, grown = memory.Reservation.grow_to, []
    both_planned = threading.Barrier(2, timeout=120)

    def in_step(self, size):
        both_planned.wait()
        grown.append(grow_to(self, size))
        both_planned.wait()
        return grown[-1]

    monkeypatch.setattr(memory.Reservation, "grow_to", in_step)
    tasks = [plan(find_variant("B"), "politaire", hidden=True)]
    chunks = run_chunks(tasks, Seeds(SHUFFLES["politaire"]), np.array([2, 2]), jobs=2)
    assert [codes.item() for _, codes in chunks] == [106150, 106150]
    assert False in grown


def test_a_job_waits_until_there_is_room(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: 1000)
    waiting, events = threading.Event(), []

    def second():
        with memory.reserved(600, waiting.set):
            events.append("second begins")

    thread = threading.Thread(target=second)
    with memory.reserved(600, pytest.fail), memory.reserved(200, pytest.fail):
        thread.start()
        assert waiting.wait(60)
        events.append("first ends")
    thread.join()
    assert events == ["first ends", "second begins"]
