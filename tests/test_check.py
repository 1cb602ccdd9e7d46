import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
from golfsolve import InputError, Position, solve
from golfsolve.hindsight import analyse, review
from golfsolve.played import read_moves, replay
from positions import NAMES, positions
from running import answers, golfsolve, refusal

SEED_0 = Position.from_seed(0, "B")  # QC on the waste; 2H 2C JC 8S KC 3S 3C exposed; TS 4C next


def play(text, position=SEED_0):
    return replay(position, read_moves(text, position.variant)[0])


@pytest.mark.parametrize(
    "text",
    [
        "3 draw draw 6 1",
        "moves: 3\nd d 6 1",
        "My game\nJC (column 3)\n  2-3. draw 2, to 4C\n4. 3S (6)\nfrom 1",
        "JC, d, D, 3s, 2♥",
        "Tuesday, game 7\n1. JC\n2. draw\n3) stock\n4: 3S\n5. column 1\n",
        "play jc then draw x2; 3S -> 2H.",
        "JC from column 3\ndraw TS\ndraw 4C  # at last\n3S from 6\n2H",
        '"JC"\r\n"draw"\r\n"draw"\r\n6\r\n1\r\n'.encode("utf-16"),
        '[3, "draw", {"from": "stock", "card": "4C"}, {"card": "3S"}, {"from": 1}]',
    ],
)
def test_ways_to_jot_a_game(text):
    game = play(text)
    assert game.fault is None
    assert [move.source for move in game.moves] == [3, "stock", "stock", 6, 1]


@pytest.mark.parametrize(
    ("text", "legal_moves", "why"),
    [
        ("3 1", 1, "2H cannot go on JC"),
        ("8", 0, "there is no column 8"),
        ("0", 0, "there is no column 0"),
        ("JS", 0, "JS is not exposed"),
        ("TS", 0, "TS is in the stock"),
        ("JC JC", 1, "JC is not in the tableau"),
        ("draw x17", 16, "the stock is empty"),
        ("JC from 5", 0, "column 5 has KC on top, not JC"),
    ],
)
def test_illegal_moves_say_why(text, legal_moves, why):
    game = play(text)
    assert len(game.moves) == legal_moves
    assert why in game.fault.cause


def test_rules_particular_to_a_game():
    assert "nothing plays on a King" in play("KC 1", Position.from_seed(0, "A")).fault.cause
    assert "covered by 8C and KC" in play("1", Position.from_seed(24, "tripeaks")).fault.cause
    assert "no stock" in play("d", Position.from_seed(24, "black-hole")).fault.cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3\nK", "line 2: 'K' needs its suit"),
        ("drw\n3", "line 1: 'drw' is not a move"),
        ("banana", "line 1: 'banana' is not a move"),
        ("Monday 3 5\ndraw", "line 1: 'Monday' is not a move"),
        ("3\nthe end", "line 2: 'the' is not a move"),
        ("d " * 4000, "over 1000 moves"),
        ('{"moves": [{"from": true}]}', "move 1 of its JSON"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_move_is_bad_input(text, cause):
    with pytest.raises(InputError, match=cause):
        play(text)


def test_a_title_is_never_dropped_in_silence():
    assert read_moves("Game 7\n3", SEED_0.variant)[1] == ["line 1, 'Game 7', is read as a title"]


def test_a_card_exposed_twice_is_asked_about():
    position = Position.parse("Stock: -\nWaste: 4C\n5H\n5H\n" + "-\n" * 7, "double-golf")
    with pytest.raises(InputError, match="could mean columns 1 and 2"):
        play("5H", position)


@given(st.binary() | st.text(' \n0123dxAKHS.,)from[]{}":'))
def test_arbitrary_text_is_moves_or_our_error(content):
    with contextlib.suppress(InputError):
        assert len(play(content).moves) <= 51


@settings(max_examples=60)
@given(positions(most_cards=10), st.randoms(use_true_random=True))
def test_hindsight_equals_the_naive_solver(start, rng):
    next_scores = {
        f.moves[0].source: f.score for f in analyse(start, "score", None, True).next_moves
    }
    assert next_scores == {
        m.source: naive.best_score(start.after(m.source)) for m in start.legal_moves()
    }

    path, moves = [start], []
    while legal := path[-1].legal_moves():
        moves.append(rng.choice(legal))
        path.append(path[-1].after(moves[-1].source))
    best = [naive.best_score(position) for position in path]
    steps = range(1, len(path))
    losing = next((n for n in steps if best[n - 1] <= 0 < best[n]), None)
    judged = review(start, moves, "score", None)
    costs = {n: best[n] - best[n - 1] for n in steps if best[n] > best[n - 1]}
    assert {slip.number: slip.cost for slip in judged.slips} == costs
    assert judged.losing_move == review(start, moves, "win", None).losing_move == losing
    for slip in judged.slips:
        better = path[slip.number - 1].after(slip.better.source)
        assert naive.best_score(better) == best[slip.number - 1]


@pytest.mark.parametrize("name", NAMES)
def test_a_best_line_jotted_by_column_is_faultless(name):
    position = Position.from_seed(1000, name)
    solution = solve(position)
    game = play(" ".join(str(move.source) for move in solution.moves), position)
    assert (game.fault, game.position.score) == (None, solution.score)
    assert review(position, game.moves, None, None).slips == ()


def test_command_reads_our_own_json():
    own = golfsolve("seed", 0, "--json").stdout
    [answer] = answers("check", "--seed", 0, "-v", "B", "--moves", "-", stdin=own)
    expected = {"legal": True, "removed": 35, "score": -3, "best_score": -3, "losing_move": None}
    assert answer.items() >= expected.items()


def test_command_marks_the_losing_move():
    arguments = ("check", "--seed", 0, "-v", "B", "--moves", "-")
    [answer] = answers(*arguments, stdin="draw x16")
    assert (answer["legal"], answer["removed"], answer["score"]) == (True, 0, 35)
    before = play("d " * (answer["losing_move"] - 1)).position
    assert (solve(before).status, solve(before.after("stock")).status) == ("won", "lost")
    text = golfsolve(*arguments, stdin="draw x16").stdout
    assert "lost the game" in text
    assert "hindsight" in text


def test_command_names_an_illegal_move():
    result = golfsolve(
        "check", "--seed", 0, "-v", "B", "--moves", "-", "--json", stdin="3\n1", status=1
    )
    assert "line 2: move 2 is illegal: 2H cannot go on JC" in result.stderr
    assert json.loads(result.stdout).items() >= {"legal": False, "illegal_move": 2}.items()
    assert "both" in refusal("check", "-", "-v", "B", "--moves", "-")
