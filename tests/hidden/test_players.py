import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
from golfsolve import Position, odds, simulate, solve_seeds
from golfsolve.game.rules import PLAYERS
from golfsolve.game.view import view_of
from golfsolve.hidden import expert, playouts
from golfsolve.hidden.expert import Expert
from golfsolve.hidden.planner import ExactPlan, MixedPlan
from golfsolve.hidden.quick import line_of
from positions import NAMES, RNGS, board, dealt_again, in_random_games, positions, random_position

KINDS_OF_PLAN = st.sampled_from([ExactPlan, MixedPlan])
GOALS = st.sampled_from(["win", "score"])
FACE_DOWN = ["tripeaks", "elevator", "B+face-down", "tripeaks+jokers=2+stock=15+must-play"]


@pytest.fixture
def hasty(monkeypatch):
    """An expert that takes each of its ways on positions that are quick to play."""
    for name, value in (
        ("LATTICE_PAIRS", 100_000),
        ("EXACT_PAIRS", 10_000),
        ("FOCUS_PAIRS", 50_000),
        ("MIXED_PAIRS", 100_000),
        ("ENDGAME_NODES", 4096),
    ):
        monkeypatch.setattr(expert, name, value)
    monkeypatch.setattr(expert, "SEARCH_NODES", 20_000)
    monkeypatch.setattr(playouts, "ROUND_CARDS", 300)
    monkeypatch.setattr(playouts, "ROUNDS", 2)
    monkeypatch.setattr(playouts, "_FEWEST_STATED", 5)


@pytest.mark.parametrize("name", [*NAMES, *FACE_DOWN[2:], "C+stock=9"])
def test_no_player_peeks_and_every_game_replays(name, hasty):
    """With the unseen cards dealt again, two games agree until they turn up different cards."""
    rng, position = random.Random(name), Position.from_seed(1000, name)
    for player in PLAYERS:
        game = simulate(position, player)
        assert naive.replay(position, game.moves, to_the_end=True) == (game.removed, game.score)
        for stop in rng.sample(
            range(len(game.moves)), min(len(game.moves), 1 if player == "expert" else 4)
        ):
            other = unseen_dealt_again(position, game.moves[:stop], rng)
            sources = [move.source for move in simulate(other, player).moves]
            assert sources[: stop + 1] == [move.source for move in game.moves[: stop + 1]]


def unseen_dealt_again(start, moves, rng):
    """A deal that looks the same for as long as these moves."""
    now = start
    for move in moves:
        now = now.after(move)
    other = dealt_again(now, rng)
    columns = tuple(a + b[len(a) :] for a, b in zip(other.columns, start.columns, strict=True))
    drawn = start.stock[: len(start.stock) - len(now.stock)]
    return replace(start, columns=columns, stock=drawn + other.stock, unseen=other.unseen)


@settings(max_examples=100)
@given(in_random_games(), st.sampled_from(PLAYERS), GOALS, st.booleans())
def test_any_game_replays(position, player, goal, face_down):
    position = replace(position, variant=replace(position.variant, face_down=face_down))
    game = simulate(position, player, goal)
    assert naive.replay(position, game.moves, to_the_end=True) == (game.removed, game.score)


def test_random_matches_its_exact_chance():
    rng, attempts, tested = random.Random(1), 20_000, 0
    for name in ["B", "C", "thieves", "tripeaks", "all-in-a-row"] * 12:
        position = random_position(rng, name, ranks=5, wander=0.8)
        chance = naive.random_players_chance(position)
        share = (line_of(position, "random", attempts)[1] <= 0).mean()
        assert abs(share - chance) <= 4 * (chance * (1 - chance) / attempts) ** 0.5 + 1e-9
        tested += 0.05 < chance < 0.95
    assert tested > 15


@settings(max_examples=200)
@given(positions(["B", "C", "thieves", *FACE_DOWN], most_cards=10))
def test_greedy_begins_a_longest_run_of_what_it_sees(position):
    view = view_of(position)
    runs = {
        place: naive.longest_run(view.variant, left, card)
        for place, card, left in naive.plays(view.variant, view.columns, view.waste)
    }
    moves = simulate(position, "greedy").moves
    if runs:
        assert runs[moves[0].source] == max(runs.values())
    else:
        assert not moves or moves[0].source == "stock"


@pytest.mark.parametrize(
    ("name", "percents"),
    [
        ("A", (0.31, 0.79)),
        ("B", (1.10, 2.38)),
        ("C", (8.97, 17.39)),
        ("tripeaks", (39.0, 41.5)),
        ("tripeaks+face-up", (39.0, 47.7)),
    ],
)
def test_win_rates_agree_with_an_independent_program(name, percents):
    for player, percent in zip(("random", "greedy"), percents, strict=True):
        chance, games = percent / 100, solve_seeds(range(1000, 51_000), name, player=player)
        assert abs(games["won"].mean() - chance) < 4 * (chance * (1 - chance) / 40_000) ** 0.5


@pytest.mark.parametrize("player", PLAYERS)
@pytest.mark.parametrize("name", ["C", "tripeaks+jokers=2+stock=15", "all-in-a-row"])
def test_a_game_owes_nothing_to_threads_or_chunks(name, player, hasty):
    seeds = [1000 + 3 * n % 7 for n in range(7)]
    alone = [simulate(Position.from_seed(seed, name), player).score for seed in seeds]
    for jobs in 1, 3:
        assert solve_seeds(seeds, name, player=player, jobs=jobs)["score"].tolist() == alone


@settings(max_examples=300)
@given(in_random_games(most_cards=8, most_stock=5), GOALS, st.integers(0, 2))
def test_the_exact_planner_equals_the_naive_expectimax(position, goal, spare):
    position = replace(position, stock=position.stock[spare:], unseen=position.stock[:spare])
    if (view := view_of(position)).legal_moves():
        found = ExactPlan(view, goal).values(view)
        assert found == pytest.approx(naive.move_values(position, goal), abs=1e-4)


@settings(max_examples=100)
@given(in_random_games(most_cards=8), st.sampled_from([1, 2, 5, 15, 19]), GOALS)
def test_the_mixed_planner_is_right_where_the_mix_never_changes(position, draws, goal):
    position = replace(position, stock=(position.waste or "7",) * draws)
    if (view := view_of(position)).legal_moves():
        found, expected = MixedPlan(view, goal).values(view), naive.move_values(position, goal)
        assert found == pytest.approx(expected, abs=0.02 if goal == "win" else 0.3)


@settings(max_examples=60)
@given(positions(["B", "escalator", "thieves+must-play"]), GOALS, KINDS_OF_PLAN, RNGS)
def test_a_kept_plan_gives_the_very_values_of_a_new_one(position, goal, kind, rng):
    view = view_of(position)
    plan = kind(view, goal)
    while plays := [move for move in view.legal_moves() if move.source != "stock"]:
        if plan.serves(view):
            assert plan.values(view) == kind(view, goal).values(view)
        view = view.after(rng.choice(plays))


def cannot_be_won(position):
    chances = naive.move_values(position, "win")
    return chances and not any(chances.values())


@settings(max_examples=100)
@given(positions(["A", "B", "C", "thieves", "escalator"], most_cards=8).filter(cannot_be_won))
def test_where_nothing_can_win_the_expert_plays_for_score(position):
    scores = naive.move_values(position, "score")
    for advice in odds(position), odds(position, estimate=True):
        assert scores[advice.moves[0].source] == pytest.approx(min(scores.values()), abs=1e-4)


def test_the_expert_draws_though_it_could_play_when_that_is_better():
    position = board("B", "4", "5 467", "8")  # the Five must carry the Six to the Four
    assert [move.source for move in simulate(position).moves] == ["stock", 2, 2, 1, 2]


@pytest.mark.parametrize("name", ["B", "tripeaks", "double-golf", "black-hole"])
def test_without_a_kept_lattice_the_expert_plays_the_advice(name, hasty, monkeypatch):
    monkeypatch.setattr(Expert, "_by_kept_lattice", lambda *_: None)
    position, ways = Position.from_seed(1004, name), Counter()
    for move in simulate(position).moves:
        advice = odds(position, estimate=True)
        assert advice.moves[0].source == move.source
        ways[advice.exact] += 1
        position = position.after(move)
    assert ways[True]
    assert ways[False] or name == "black-hole"


@pytest.mark.slow
def test_the_expert_beats_greedy():
    games = [solve_seeds(range(2000, 2060), "tripeaks", player=p) for p in ("greedy", "expert")]
    assert np.sum(games[1]["won"]) > np.sum(games[0]["won"]) + 5


@pytest.mark.slow
def test_the_expert_outplays_the_player_of_its_playouts_where_those_are_few():
    deals = [Position.from_seed(seed, "panther-creek") for seed in range(2000, 2006)]
    own = sum(line_of(deal, "weighted")[1][0] for deal in deals)
    assert sum(simulate(deal).score for deal in deals) < own - 10


@pytest.mark.parametrize(("name", "may_pass"), [("B", True), ("B+must-play", False)])
def test_the_weighted_player_passes_only_where_the_rules_allow(name, may_pass):
    passes = 0
    for seed in range(20):
        position = Position.from_seed(seed, name)
        line, [score] = line_of(position, "weighted")
        for source in line:
            passes += source == "stock" and len(position.legal_moves()) > 1
            position = position.after(source)
        assert (position.score, position.legal_moves()) == (score, [])
    assert bool(passes) == may_pass


def test_the_expert_takes_only_a_view():
    deal = Position.from_seed(0, "B")
    with pytest.raises(AssertionError):
        Expert(deal.variant).advise(deal, "win")
