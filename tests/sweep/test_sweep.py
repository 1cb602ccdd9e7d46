from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings

import naive
import stored
from golfsolve import solve_seeds
from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Seeds, position_of
from golfsolve.game.layout import PEAKS, Layout
from golfsolve.game.ranks import deals_of
from golfsolve.game.tableaus import list_tableaus
from golfsolve.notation.games import find_variant
from golfsolve.sweep import runner
from golfsolve.sweep.choice import batch_engine, fits_odometer, sweep_lacks
from positions import RNGS, random_game
from running import DATA, key


def decks(variant, seeds):
    return Seeds(SHUFFLES["politaire"]).lot(np.array(seeds)).decks(variant)


def swept(variant, cards, *lanes):
    return runner.best_scores(deals_of(cards, variant), variant, lambda: None, *lanes).tolist()


@pytest.mark.parametrize("lanes", [32, 64])
@pytest.mark.parametrize("name", "ABC")
def test_right_at_the_width_of_any_processor(name, lanes):
    expected = [int(row["score"]) for row in key("politaire-golf.csv") if row["variant"] == name]
    variant = find_variant(name)
    assert swept(variant, decks(variant, range(len(expected))), lanes) == expected


@settings(max_examples=150)
@given(RNGS)
def test_the_list_equals_the_naive_solver_in_any_game(rng):
    variant = replace(random_game(rng), must_play=False)
    assert not sweep_lacks(variant)
    cards = decks(variant, [rng.randrange(10**9) for _ in range(6)])
    with pytest.MonkeyPatch.context() as patch:  # each shape of columns would compile anew
        patch.setattr(runner, "fits_odometer", lambda layout: False)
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
    assert batch_engine(variant, "score", None, "auto") == "dfs"
    list_tableaus.cache_clear()


@pytest.mark.parametrize(
    ("name", "goal", "budget", "engine"),
    [
        ("tripeaks", "score", None, "sweep"),
        ("tripeaks", "win", None, "dfs"),
        ("B+6x6", "win", None, "sweep"),
        ("B+6x8", "score", None, "dfs"),
        ("C+9x5+decks=2", "score", None, "sweep"),
        ("C+9x5+decks=2", "win", None, "dfs"),
        ("B", "score", 1000, "dfs"),
        ("B+must-play", "score", None, "dfs"),
        ("black-hole", "score", None, "dfs"),
    ],
)
def test_what_auto_chooses(name, goal, budget, engine):
    assert batch_engine(find_variant(name), goal, budget, "auto") == engine
