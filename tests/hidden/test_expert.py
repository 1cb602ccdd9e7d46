"""The expert's advice is exact where it says so, and never lets a sure win go."""

import random
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
import naive_views
from golfsolve import InputError, Move, Position, odds, review, simulate
from golfsolve.analysis.odds import Adviser
from golfsolve.game.cards import without
from golfsolve.game.view import hiding, view_of
from golfsolve.hidden import expert
from golfsolve.hidden.endgame import endgame_values
from golfsolve.progress import no_progress
from positions import RNGS, board, dealt_again, random_game, random_position
from running import DATA, answers, golfsolve

GOALS = st.sampled_from(["win", "score"])
TWIN_PEAKS = DATA.parents[1] / "docs" / "twin-peaks.toml"


def random_view(rng, most_cards, most_draws, spare=None):
    """A view with a legal move, in any game, with some cards face down and some out of play."""
    while True:
        game = replace(random_game(rng, most_cards + 2), face_down=rng.random() < 0.6)
        position = random_position(rng, game, most_cards, most_draws)
        dealt = [*sum(position.columns, ()), *position.stock, *filter(None, [position.waste])]
        rest = without(game.deck, dealt)
        out_of_play = rng.sample(rest, min(len(rest), rng.choice([0, 1, 3, spare or 5])))
        position = replace(position, unseen=tuple(out_of_play))
        if position.legal_moves():
            return view_of(position)


def values_of(found):
    return {move.source: move.value for move in found.moves}


@settings(max_examples=200)
@given(RNGS, GOALS)
def test_four_cards_and_three_draws_are_always_exact(rng, goal):
    view = random_view(rng, 4, 3, spare=rng.choice([5, 5, 12]))
    found = odds(view, goal)
    assert found.exact
    assert all(move.exact for move in found.moves)
    assert values_of(found) == pytest.approx(naive_views.move_values(view, goal), abs=1e-5)


@settings(max_examples=150)
@given(RNGS, GOALS)
def test_larger_endgames_equal_the_naive_expectimax(rng, goal):
    view = random_view(rng, 8, 3, spare=2)
    assert endgame_values(view, goal, 1e9) == pytest.approx(naive_views.move_values(view, goal))


def test_an_endgame_may_fill_every_slot_or_run_out_of_nodes():
    view = hiding(board("C", "5", "6789T 43 2AKQJ", "3"), [(0, 0), (2, 0)])
    assert endgame_values(view, "score", 1e9) == pytest.approx(
        naive_views.move_values(view, "score")
    )
    longer = replace(view, stock=("??",) * 9, unseen=(*naive.RANKS,))
    assert endgame_values(longer, "win", 1) is None


@pytest.fixture
def no_exact_method(monkeypatch):
    """Leaves the expert only its estimates and its cheap proofs."""
    for limit in "LATTICE_PAIRS", "EXACT_PAIRS", "ENDGAME_NODES", "_FEW_CARDS":
        monkeypatch.setattr(expert, limit, 0)


@pytest.mark.parametrize("focus_pairs", [0, expert.FOCUS_PAIRS])
def test_whatever_is_called_exact_among_estimates_is_so(no_exact_method, monkeypatch, focus_pairs):
    monkeypatch.setattr(expert, "FOCUS_PAIRS", focus_pairs)
    rng, proven = random.Random(1), {0: 0, 1: 0, "estimates": 0}
    for _ in range(250):
        view = random_view(rng, 7, 3, spare=2)
        found, expected = odds(view, estimate=True), naive_views.move_values(view, "win")
        for move in found.moves:
            if move.exact:
                assert move.value == pytest.approx(expected[move.source])
            else:
                assert 0 < move.value < 1
        if found.exact:
            assert found.value == pytest.approx(max(expected.values()))
        if len(set(map(naive.rank, view.pool))) > 1 and view.stock:
            proven[found.value if found.exact else "estimates"] += 1
    assert min(proven.values()) >= 15, proven


def test_a_move_that_uses_up_the_last_host_is_exactly_lost(no_exact_method):
    view = view_of(board("B", "5", "6 4 2", "33T"))  # only the waste takes the Six
    assert naive_views.move_values(view, "win")[2] == 0
    found = odds(view, estimate=True)
    assert [(m.source, m.value, m.exact) for m in found.moves if m.exact] == [(2, 0, True)]


def test_the_expert_plays_for_score_when_the_planner_sees_no_win():
    position = Position.from_seed(2625, "A")
    for source in "stock", 5, 7, 3:
        position = position.after(source)
    assert expert.lacks_hosts(view_of(position.after(4)))
    assert not expert.lacks_hosts(view_of(position))
    play, draw = odds(position, "score", estimate=True).moves
    assert (play.source, draw.source) == (4, "stock")
    assert play.value < draw.value - 2
    assert odds(position, estimate=True).moves[0].source == 4
    assert simulate(position).moves[0].source == 4


@pytest.mark.parametrize(
    "proves", [expert.lacks_hosts, lambda view: expert.loses_with_any_cards(view, no_progress)]
)
def test_each_proof_of_a_loss_agrees_with_the_naive_expectimax(proves):
    rng = random.Random(2)
    lost = [view for view in (random_view(rng, 7, 3, 2) for _ in range(500)) if proves(view)]
    assert len(lost) > 40
    assert not any(any(naive_views.move_values(view, "win").values()) for view in lost)


def test_a_win_with_no_draw_is_certain_and_is_played(no_exact_method):
    rng, sure = random.Random(3), 0
    for _ in range(150):
        game = random_game(rng)
        position = random_position(rng, game, wander=1)
        if position.stock and naive.best_score(replace(position, stock=())) <= 0:
            sure += 1
            for goal, value in ("win", 1), ("score", -len(position.stock)):
                found = odds(position, goal, estimate=True)
                assert (found.value, found.exact) == (value, True)
                assert simulate(position, goal=goal).score == -len(position.stock)
    assert sure > 30


def test_a_sure_win_outlives_the_search_that_found_it(monkeypatch):
    view = view_of(Position.from_seed(542628, "C+16x2+jokers=4+stock=3"))
    adviser = Adviser()
    assert adviser.odds(view, "win").value == 1
    monkeypatch.setattr(expert, "SURE_WIN_NODES", 1)
    while view.cards_left:
        found = adviser.odds(view, "win")
        assert (found.value, found.exact) == (1, True)
        view = view.after(found.moves[0])


def test_the_expert_plays_a_sure_win_that_its_playouts_would_lose():
    assert simulate(Position.from_seed(542628, "C+16x2+jokers=4+stock=3")).score == -3


def test_exact_odds_put_a_win_with_no_draw_before_other_certain_wins():
    position = board("B", "5", "4 56", "55")  # the Four first also wins, but only with a draw
    assert values_of(odds(position)) == {1: 1, 2: 1, "stock": 1}
    assert odds(position).moves[0].source == 2


@settings(max_examples=60)
@given(RNGS)
def test_an_expected_score_is_one_that_could_be_made(rng):
    game = rng.choice(["escalator+stock=3", "B+stock=16+jokers=2", "tripeaks+stock=2", "A+stock=1"])
    position = dealt_again(random_position(rng, game, most_cards=24, most_stock=16), rng)
    for move in odds(position, "score", estimate=True).moves:
        assert -len(position.stock) <= move.value <= position.cards_left


@pytest.mark.parametrize(
    ("job", "value"),
    [
        ((DATA / "advice" / "last-card.txt", "-v", TWIN_PEAKS), 4 / 31),
        (("--seed", 553259, "-v", "B+1x1+rule=C+stock=1"), 8 / 50),
        ((DATA / "advice" / "no-win-possible.txt", "-v", "escalator+stock=15"), 0),
        (("--seed", 542628, "-v", "C+16x2+jokers=4+stock=3"), 1),
        (("--seed", 2, "-v", "A+rule=B"), 0.106150),
    ],
)
def test_known_exact_answers(job, value):
    [answer] = answers("odds", *job)
    assert answer["value"] == pytest.approx(value, abs=1e-6 * (0 < value < 1))
    assert answer["exact"]


def test_a_game_joined_midway_is_exact_only_where_it_is_certain():
    def joined(columns):
        view = view_of(board("B", "5", columns, ""))
        return odds(replace(view, stock=("??",), unseen=tuple("3379J")))

    assert (joined("2").value, joined("2").exact) == (pytest.approx(2 / 5), False)
    assert (joined("6").value, joined("6").exact) == (1, True)
    assert (joined("K").value, joined("K").exact) == (0, True)


def test_a_valued_move_equals_the_plain_move():
    position = board("B", "5", "46 K", "T9")
    moves = odds(position).moves
    assert set(moves) == set(view_of(position).legal_moves())
    assert next(move for move in moves if move.card) in position.legal_moves()
    assert moves[0] != replace(moves[0], value=0.5)


def test_a_review_refuses_a_move_that_names_the_wrong_card():
    with pytest.raises(InputError, match="has 6 on top, not K"):
        review(board("B", "5", "46 K", "T9"), [Move(1, "K")])


def test_an_estimate_is_shown_coarsely_and_marked_once():
    text = golfsolve("odds", "--seed", 1004, "-v", "tripeaks").stdout
    [answer] = answers("odds", "--seed", 1004, "-v", "tripeaks")
    assert f"Chance to win: roughly {10 * round(10 * answer['value'])}%." in text
    assert "~" not in text
    assert "estimate" not in text


@pytest.mark.slow
def test_no_kernel_is_loaded_after_preparing():
    program = """if True:
        import sys
        from golfsolve import Position
        from golfsolve.analysis.odds import Adviser
        from golfsolve.game.view import view_of
        from golfsolve.jit import loader
        position, adviser = Position.from_seed(1, sys.argv[1]), Adviser()
        adviser.prepare(view_of(position))
        loader.load = None
        while moves := adviser.odds(view_of(position), "win").moves:
            position = position.after(moves[0].source)
    """
    for game in "B", "tripeaks+face-up", "elevator", "black-hole":
        subprocess.run([sys.executable, "-c", program, game], check=True)


def test_json_marks_the_estimates_beside_a_sure_win():
    [answer] = answers("odds", "--seed", 542628, "-v", "C+16x2+jokers=4+stock=3")
    assert answer["moves"][0].keys() == {"from", "card", "value"}
    assert [move["exact"] for move in answer["moves"] if move["from"] == "stock"] == [False]
