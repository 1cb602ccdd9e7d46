from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
import stored
from golfsolve import Position, RunError, solve, solve_seeds, sweep
from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Seeds, position_of
from golfsolve.game.layout import PEAKS, Layout
from golfsolve.game.ranks import deals_of, ranks_of
from golfsolve.game.solution import with_draws
from golfsolve.game.tableaus import list_tableaus
from golfsolve.notation.games import find_variant
from golfsolve.progress import no_progress
from golfsolve.search import searcher
from golfsolve.surveys.measures import Solved, batch_engine
from golfsolve.sweep import odometer
from golfsolve.sweep.odometer import fits_odometer
from positions import RNGS, positions, random_game
from running import DATA, key


def decks(variant, seeds):
    return Seeds(SHUFFLES["politaire"]).lot(np.array(seeds)).decks(variant)


def swept(variant, cards):
    return sweep.best_scores(deals_of(cards, variant), variant, no_progress).tolist()


@pytest.mark.parametrize("lanes", [32, 64])
@pytest.mark.parametrize("name", "ABC")
def test_right_at_the_width_of_any_processor(monkeypatch, name, lanes):
    monkeypatch.setattr(sweep, "best_lanes", lambda layout: lanes)
    expected = [int(row["score"]) for row in key("politaire-golf.csv") if row["variant"] == name]
    variant = find_variant(name)
    assert swept(variant, decks(variant, range(len(expected)))) == expected


@settings(max_examples=150)
@given(RNGS)
def test_the_list_equals_the_naive_solver_in_any_game(rng):
    variant = replace(random_game(rng), must_play=False)
    cards = decks(variant, [rng.randrange(10**9) for _ in range(6)])
    with pytest.MonkeyPatch.context() as patch:  # each shape of columns would compile anew
        patch.setattr(sweep, "fits_odometer", lambda layout: False)
        found = swept(variant, cards)
    assert found == [naive.best_score(position_of(deck, variant)) for deck in cards]


def test_the_odometer_with_four_decks_and_a_long_stock():
    deals, scores = zip(*stored.solved("long stock"), strict=True)
    variant = deals[0].variant
    assert fits_odometer(variant.layout)
    assert swept(variant, decks(variant, range(1000, 1012))) == list(scores)


def test_the_odometer_on_its_smallest_layout():
    variant = find_variant("A+2x1+stock=3")
    assert fits_odometer(variant.layout)
    cards = decks(variant, range(1000, 1012))
    assert swept(variant, cards) == [naive.best_score(position_of(e, variant)) for e in cards]


@pytest.mark.slow
def test_a_batch_gives_the_key_of_custom_games():
    for name, group in groupby(key("custom-games.csv"), lambda row: row["variant"]):
        rows = [(int(row["seed"]), int(row["removed"]), int(row["score"]), True) for row in group]
        found = solve_seeds([row[0] for row in rows], name)
        assert found[["seed", "removed", "score", "optimal"]].tolist() == rows


@pytest.mark.parametrize("name", ["tripeaks", str(DATA / "fir-trees.toml")], ids=["peaks", "trees"])
def test_the_engines_agree(name):
    assert np.array_equal(*(solve_seeds(range(70), name, engine=e) for e in ("sweep", "dfs")))


def test_the_tableaus_of_tripeaks():
    listed = list_tableaus(PEAKS)
    assert (len(listed.cards_left), len(listed.cells)) == (22_932, 119_364)


def test_a_layout_with_too_many_tableaus_to_list_goes_to_the_search(monkeypatch):
    monkeypatch.setattr("golfsolve.game.tableaus.MOST_LISTED", 1000)
    list_tableaus.cache_clear()
    variant = replace(find_variant("tripeaks"), layout=Layout.graph([[]] * 10))  # 1,024 of them
    assert list_tableaus(variant.layout) is None
    assert batch_engine(variant, "score", None, "auto") == "auto"
    list_tableaus.cache_clear()


@pytest.mark.parametrize(
    ("name", "goal", "budget", "engine"),
    [
        ("tripeaks", "score", None, "sweep"),
        ("tripeaks", "win", None, "sweep"),
        ("double-golf", "score", None, "sweep"),
        ("double-golf", "win", None, "auto"),
        ("panther-creek", "score", None, "auto"),
        ("B+6x6", "win", None, "sweep"),
        ("B+6x8", "score", None, "auto"),
        ("C+9x5+decks=2", "score", None, "sweep"),
        ("C+9x5+decks=2", "win", None, "auto"),
        ("B", "score", 1000, "auto"),
        ("B+must-play", "score", None, "auto"),
        ("black-hole", "score", None, "auto"),
    ],
)
def test_what_auto_chooses(name, goal, budget, engine):
    assert batch_engine(find_variant(name), goal, budget, "auto") == engine


ONE_SHAPE = [f"{rule}+4x4+decks=2+jokers=2+stock=9" for rule in "ABC"]  # so one kernel serves all


@settings(max_examples=600)
@given(positions(ONE_SHAPE, most_cards=16, most_stock=9), st.booleans())
def test_the_sweeps_line_has_the_naive_solvers_score(position, empty_waste):
    if empty_waste:
        position = replace(position, waste=None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(odometer, "_SLICE", 35)  # so that it pauses and goes on, many times
        line = sweep.best_line(ranks_of(position), position.variant, no_progress)
    moves, _ = with_draws(position, line)
    assert naive.replay(position, moves)[1] == naive.best_score(position)


@pytest.fixture
def hard_game(monkeypatch):
    """A small game that passes for a large one, in which the search soon gives way."""
    monkeypatch.setattr("golfsolve.game.variants.SMALL_LAYOUT", 0)
    monkeypatch.setattr(searcher, "NODES_BEFORE_SWEEP", 5)
    return find_variant(ONE_SHAPE[1])


@pytest.mark.parametrize("goal", ["win", "score"])
def test_the_sweep_settles_what_the_default_budget_leaves_open(hard_game, goal):
    statuses = set()
    for seed in range(20):
        position = Position.from_seed(seed, hard_game)
        found, best = solve(position, goal), naive.best_score(position)
        assert naive.replay(position, found.moves) == (found.removed, found.score)
        assert found.status == ("won" if best <= 0 else "lost")
        assert (found.optimal and found.score == best) or goal == "win"
        statuses |= {found.status, solve(position, goal, budget=5).status}
    assert statuses == {"won", "lost", "unknown"}


def test_a_batch_on_the_search_alone_never_sweeps(hard_game, monkeypatch):
    deals = deals_of(decks(hard_game, range(8)), hard_game)
    auto, dfs = (
        Solved(hard_game, "", budget=hard_game.default_budget, engine=e) for e in ("auto", "dfs")
    )
    by_both = auto.solve(deals, no_progress)
    monkeypatch.delattr(sweep, "best_line")
    assert np.array_equal(dfs.solve(deals, no_progress), by_both)
    with pytest.raises(ImportError):
        auto.solve(deals, no_progress)


def test_a_sweep_too_large_for_the_memory_is_refused_at_once(monkeypatch):
    monkeypatch.setattr("golfsolve.memory._ceilings", {"a limit": 0})
    with pytest.raises(RunError, match="needs 614 MB"):
        solve_seeds([1], "double-golf", goal="score")


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "score"), [(1437, 1), (3428, 3)])
def test_the_hardest_deals_of_double_golf(seed, score):
    position = Position.from_seed(seed, "double-golf")
    found = solve(position)
    assert (found.status, found.score, found.optimal) == ("lost", score, True)
    assert naive.replay(position, found.moves) == (found.removed, score)
