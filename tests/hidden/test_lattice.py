"""The lattice in any game, and in focus: its values are what a real strategy achieves."""

import random
import statistics
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
from golfsolve import Position, odds
from golfsolve.game.view import view_of
from golfsolve.hidden import expert, focus
from golfsolve.hidden.expert import Expert
from golfsolve.hidden.lattice import Lattice
from golfsolve.progress import no_progress
from positions import in_random_games, random_position
from running import answers, golfsolve

GOALS = st.sampled_from(["win", "score"])


@settings(max_examples=400)
@given(in_random_games(most_cards=8, most_stock=7), GOALS)
def test_it_equals_the_naive_expectimax_with_places_jokers_and_many_decks(position, goal):
    variant = replace(position.variant, must_play=False, face_down=False)
    position = replace(position, variant=variant, unseen=())
    if (view := view_of(position)).legal_moves():
        expected = naive.move_values(position, goal)
        assert Lattice([view], goal, no_progress).values(view) == pytest.approx(expected, abs=1e-4)


def followed(lattice, position, goal):
    """The result of always making the move that a lattice values most, and stopping at its edge."""
    while values := lattice.values(view_of(position)):
        after = position.after((max if goal == "win" else min)(values, key=values.get))
        if lattice.values(view_of(after)) is None:
            break
        position = after
    return position.score <= 0 if goal == "win" else position.score


@pytest.mark.parametrize("goal", ["win", "score"])
def test_a_focused_value_is_achieved_and_never_beats_best_play(goal, monkeypatch):
    monkeypatch.setitem(focus.LEAST_WEIGHT, goal, 1e-3)
    rng, sign, short = random.Random(1), 1 if goal == "win" else -1, 0
    for name in ["A", "C", "thieves", "escalator"] * 10:
        position = random_position(rng, name, most_cards=9, most_stock=4, ranks=6)
        if not (view := view_of(position)).legal_moves():
            continue
        lattice = Lattice([view], goal, no_progress, focused=True, spare_bytes=1 << 20)
        values, exact = lattice.values(view), naive.move_values(position, goal)
        assert all(sign * values[move] <= sign * exact[move] + 1e-5 for move in exact)
        best = max(sign * value for value in values.values())
        deals = (replace(position, stock=stock) for stock in permutations(position.stock))
        achieved = statistics.mean(followed(lattice, deal, goal) for deal in deals)
        assert sign * achieved == pytest.approx(best, abs=1e-5)
        short += best < max(sign * value for value in exact.values()) - 1e-3
    assert short >= 2


def test_the_focus_keeps_within_its_rows(monkeypatch):
    monkeypatch.setattr(focus, "MOST_KEPT_ROWS", 1000)
    deal = Position.from_seed(2, "B")
    view = view_of(replace(deal, columns=tuple(column[:2] for column in deal.columns)))
    assert len(focus.focus(view, "score", rows=10)[1]) == 100


@pytest.mark.parametrize(
    ("seed", "rule", "exact"),
    [
        (2012, "B", 0.4043),
        pytest.param(2009, "A", 0.3486, marks=pytest.mark.slow),
        pytest.param(2004, "C", 0.9642, marks=pytest.mark.slow),
    ],
)
def test_an_estimate_of_golf_is_within_a_point(seed, rule, exact):
    job = "odds", "--seed", seed, "-v", rule, "--estimate"
    [answer] = answers(*job)
    assert not answer["exact"]
    assert exact - 0.01 < answer["value"] <= exact + 1e-4
    assert f"Chance to win: about {answer['value']:.0%}." in golfsolve(*job).stdout


def test_play_keeps_its_lattice_and_advice_owes_nothing_to_it(monkeypatch):
    made = []
    monkeypatch.setattr(expert, "Lattice", lambda *job: made.append(job) or Lattice(*job))
    monkeypatch.setattr(expert, "LATTICE_PAIRS", 0)
    position = Position.from_seed(3, "C+6x6")
    position = replace(position, columns=tuple(c[:3] for c in position.columns))
    position = replace(position, stock=position.stock[:9])
    player = Expert(position.variant)
    for _ in range(4):
        position = position.after(player.choose(view_of(position), "win"))
    assert len(made) == 1
    advice, fresh = player.advise(view_of(position), "win"), odds(position, estimate=True)
    assert advice.method == "focus"
    assert advice == Expert(position.variant).advise(view_of(position), "win")
    assert fresh.close
