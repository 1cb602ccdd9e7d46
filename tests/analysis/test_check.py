import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
from golfsolve import Position, next_moves, solve
from golfsolve.analysis.review import hindsight
from golfsolve.game.history import History
from golfsolve.notation.moves import read_moves
from positions import NAMES, in_random_games, positions
from running import answers, golfsolve, refusal


def play(text, position=None):
    played = read_moves(text, position or Position.from_seed(0, "B"))
    assert not played.fault
    return played.history


@settings(max_examples=60)
@given(positions(most_cards=10) | in_random_games(most_cards=10), st.randoms(use_true_random=True))
def test_hindsight_equals_the_naive_solver(start, rng):
    next_scores = {f.moves[0].source: f.score for f in next_moves(start, "score")}
    assert next_scores == {
        m.source: naive.best_score(start.after(m.source)) for m in start.legal_moves()
    }

    game = History(start)
    while legal := game.now.legal_moves():
        game = game.after(rng.choice(legal).source)
    path = game.positions
    best = [naive.best_score(position) for position in path]
    steps = range(1, len(path))
    losing = next((n for n in steps if best[n - 1] <= 0 < best[n]), None)
    judged = hindsight(game, "score", None)
    costs = {n: best[n] - best[n - 1] for n in steps if best[n] > best[n - 1]}
    assert {mistake.move: mistake.cost for mistake in judged.mistakes} == costs
    assert judged.losing_move == hindsight(game, "win", None).losing_move == losing
    for mistake in judged.mistakes:
        better = path[mistake.move - 1].after(mistake.better.source)
        assert naive.best_score(better) == best[mistake.move - 1]


@pytest.mark.parametrize("name", NAMES)
def test_a_best_line_jotted_by_column_is_faultless(name):
    position = Position.from_seed(1000, name)
    solution = solve(position)
    game = play(" ".join(str(move.source) for move in solution.moves), position)
    assert game.now.score == solution.score
    assert hindsight(game, None, None).mistakes == ()


def test_command_reads_our_own_json():
    own = golfsolve("seed", 0, "--json").stdout
    [answer] = answers("check", "--seed", 0, "-v", "B", "--moves", "-", stdin=own)
    expected = {"legal": True, "removed": 35, "score": -3, "best_score": -3, "losing_move": None}
    assert answer.items() >= expected.items()


def test_command_marks_the_losing_move():
    arguments = ("check", "--seed", 0, "-v", "B", "--moves", "-")
    [answer] = answers(*arguments, stdin="draw x16")
    assert (answer["legal"], answer["removed"], answer["score"]) == (True, 0, 35)
    before = play("d " * (answer["losing_move"] - 1)).now
    assert (solve(before).status, solve(before.after("stock")).status) == ("won", "lost")
    text = golfsolve(*arguments, stdin="draw x16").stdout
    assert "lost the game" in text
    assert "This review knows the stock" in text


def test_command_names_an_illegal_move():
    result = golfsolve(
        "check", "--seed", 0, "-v", "B", "--moves", "-", "--json", stdin="3\n1", status=1
    )
    assert "line 2: move 2 is illegal: 2H cannot go on JC" in result.stderr
    assert json.loads(result.stdout).items() >= {"legal": False, "illegal_move": 2}.items()
    assert "both" in refusal("check", "-", "-v", "B", "--moves", "-")


def test_moves_may_be_given_inline_unless_a_file_has_that_name(tmp_path):
    job = ("check", "--seed", 0, "-v", "B", "--moves")
    assert answers(*job, "3 draw") == answers(*job, "-", stdin="3 draw")
    (tmp_path / "3 draw").write_text("draw")
    assert answers(*job, "3 draw", cwd=tmp_path)[0]["removed"] == 0
    assert "cannot read it" in refusal(*job, "3", cwd=tmp_path)
    assert "no file has that name" in refusal(*job, "my game.txt", cwd=tmp_path)
