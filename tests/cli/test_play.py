"""Whole games, through pipes and through a real pseudo-terminal."""

import json
import os
import re
import shlex
import sys
from contextlib import contextmanager

import pytest

from golfsolve import Position, simulate, solve
from positions import NAMES
from running import COMMAND, DATA, answers, golfsolve

SEED_0 = ("play", "-v", "B", "--seed", 0)
BOARD = ("play", "-v", "B", DATA / "in-progress.txt")


def states(*arguments, lines, **settings):
    return answers(*arguments, stdin="".join(f"{line}\n" for line in lines), **settings)


def keys_for(position):
    """What a player types who takes every advice, and names each card by its rank."""
    view, keys = position.view(), []
    for move in simulate(position).moves:
        position, begun = position.after(move), view.begin(move.source)
        tops = dict(position.exposed()) | {"stock": position.waste}
        cards = [tops[where] for where in begun.needs]
        view = view.after(move.source, *cards)
        keys += ["", *(card if card == "JK" else card[0] for card in cards)]
    return keys


@pytest.mark.parametrize(
    "name", ["B", "tripeaks", str(DATA / "twin-peaks.toml")], ids=lambda n: n[-8:]
)
def test_a_coached_game_is_the_experts_and_can_be_checked(name, tmp_path):
    position, board, saved = Position.from_seed(1003, name), tmp_path / "board", tmp_path / "game"
    board.write_text(position.view().text())
    keys = [*keys_for(position), f"save {saved}"]
    first, *_, last = found = states("play", "-v", name, board, lines=keys)
    assert len(found) == len(keys) + 1
    assert not any(state["error"] for state in found)
    assert (first["over"], first["needs"], first["exact"]) == (False, [], False)
    assert (last["over"], last["score"], last["review"]["skill"]) == (
        True,
        simulate(position).score,
        0,
    )
    [checked] = answers("check", saved, "--hidden-stock", "--estimate")
    assert checked.items() >= last["review"].items()
    assert answers("check", saved)[0]["score"] == last["score"]
    assert states("play", saved, lines=[])[0]["position"] == last["position"]


def test_a_game_saved_while_a_card_is_needed(tmp_path):
    asking = states(*BOARD, lines=["3", "d", f"save {tmp_path / 'game'}"])[-2]
    assert states("play", tmp_path / "game", lines=[]) == [asking]
    assert answers("check", tmp_path / "game")[0]["removed"] == 1


def test_a_slip_is_explained_and_changes_nothing():
    slips = [
        "1",
        "9",
        "KS",
        "banana",
        "undo",
        "save",
        "new x",
        "new {",
        "\x1b[2J",
        "3 3 3",
        "3 " * 99_000,
    ]
    first, *rest = states(*BOARD, lines=slips)
    assert "7C cannot go on 5D" in rest[0]["error"]
    assert all(state["error"] and state | {"error": None} == first for state in rest)
    _, asking, *wrong = states(*BOARD, lines=["d", "K", "7S", "7 9", "draw", ""])
    assert (asking["needs"], asking["position"]["waste"], asking["moves"]) == (["stock"], "??", [])
    assert "no Kings are left" in wrong[0]["error"]
    assert all(state["error"] and state | {"error": None} == asking for state in wrong)


def test_undo_goes_back_over_moves_and_a_mistyped_card():
    found = states(
        *BOARD, lines=["3", "d", "9", "undo", "7", "undo", "u", "undo", "3 draw 7", "undo 9"]
    )
    assert found[4] == found[2] == found[6]
    assert found[5]["position"]["waste"] == "7H"
    assert (found[7], found[8], found[9], found[10]) == (found[1], found[0], found[5], found[0])


def test_a_dealt_game_gives_no_hidden_card_away():
    position, guesses = Position.from_seed(1004, "tripeaks"), ["3D", "KD", "draw 9H", "d 9H", "7S"]
    found = states("play", "-v", "tripeaks", "--seed", 1004, lines=guesses)
    assert found[0]["position"]["rows"][0] == ["??"] * 3
    assert set(found[0]["position"]["stock"]) == {"??"}
    assert found[0]["position"]["unseen"] == list(position.view().unseen)
    assert [state["error"] for state in found[1:3]] == ["3D is not exposed", "KD is not exposed"]
    assert not any("KD" in state["error"] for state in found[3:])


def test_one_engine_serves_many_games():
    board = json.dumps(answers("deal", 7)[0]["position"])
    empty, by_seed, by_board, ms = states(
        "play", "-v", "B", lines=["new 7", f"new {board}", "new ms24"]
    )
    assert (empty["position"], empty["moves"]) == (None, [])
    assert by_seed == by_board
    assert ms["position"]["waste"] == "JH"


@pytest.mark.parametrize("name", ["B", "tripeaks", "double-golf"])
def test_peeking_steps_through_the_best_line(name):
    best = solve(Position.from_seed(1000, name))
    found = states("play", "-v", name, "--seed", 1000, "--peek", lines=[""] * len(best.moves))
    assert [state["moves"][0]["from"] for state in found[:-1]] == [
        move.source for move in best.moves
    ]
    assert found[-1]["score"] == best.score


def test_save_replaces_only_its_own_file(tmp_path):
    (other := tmp_path / "other").write_text("precious")
    lines = ["save other", "save mine", "5 d", "save mine", "save absent/x"]
    errors = [state["error"] for state in states(*SEED_0, lines=lines, cwd=tmp_path)[1:]]
    assert "exists" in errors[0]
    assert errors[1:4] == [None] * 3
    assert "cannot write" in errors[4]
    assert other.read_text() == "precious"
    taken_up, undone = states("play", tmp_path / "mine", lines=["undo 2"])
    assert (taken_up["position"]["waste"], undone["position"]["waste"]) == ("TS", "QC")
    assert "leave out --variant" in golfsolve("play", "-v", "C", tmp_path / "mine", status=2).stderr
    assert "from its start" in golfsolve("solve", tmp_path / "mine").stderr
    assert "from its start" not in golfsolve("check", tmp_path / "mine").stderr
    states(*SEED_0, lines=["save --force other"], cwd=tmp_path)
    assert json.loads(other.read_text())["seed"] == 0


@pytest.mark.parametrize(
    ("arguments", "lines"),
    [
        (SEED_0, ["5 d", "3"]),
        (BOARD, ["3", "d", "7", "d"]),
        (
            ("play", "-v", "tripeaks"),
            ["8 A 5 Q 3 6 8 6 J 9 2", "20", "d K", "22 27", "d T 28", "8"],
        ),
    ],
)
def test_at_the_end_of_input_it_prints_how_to_carry_on(arguments, lines):
    text = golfsolve(*arguments, stdin="\n".join(lines)).stdout
    command, typed = re.search(
        r"(?s)To carry on, run `golfsolve (.*?)` and type:\n(.*)", text
    ).groups()
    again = states(*shlex.split(command), lines=typed.splitlines())[-1]
    assert again == states(*arguments, lines=lines)[-1]
    assert not again["error"]


def test_with_a_seed_advice_waits_for_a_hint():
    assert not re.search(">..<|>Stock<|Play ", golfsolve(*SEED_0).stdout)
    assert re.search(">..<|>Stock<", golfsolve(*SEED_0, stdin="hint").stdout)


@pytest.mark.parametrize(
    "name", [name for name in NAMES if Position.from_seed(0, name).variant.decks == 1]
)
def test_a_turn_fits_80_by_24(name):
    text = golfsolve("play", "-v", name, "--seed", 1000, stdin="hint", env={"COLUMNS": "80"}).stdout
    for screen in text.partition("To carry on")[0].split("> hint"):
        assert len(screen.splitlines()) < 24
        assert max(map(len, screen.splitlines())) <= 80


@contextmanager
def terminal(*arguments):
    """Yields a function that types keys, and gives the screen once it shows some text."""
    import pexpect
    import pyte

    screen, env = pyte.Screen(80, 24), {**os.environ, "TERM": "xterm", "COLUMNS": "80"}
    command = [*COMMAND, *map(str, arguments)]
    with pexpect.spawn(command[0], command[1:], env=env, dimensions=(24, 80), timeout=300) as child:
        screen.write_process_input, stream, child.delaybeforesend = (
            child.send,
            pyte.ByteStream(screen),
            None,
        )

        def type_in(keys, until=">"):
            child.send(keys)
            while True:
                stream.feed(child.read_nonblocking(65536, 300))
                text = "\n".join(line.rstrip() for line in screen.display).rstrip()
                if re.search(f"(?s){until}$", text):
                    return text

        yield type_in, child


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("name", ["B", "tripeaks"])
def test_a_whole_game_at_a_terminal(name):
    game = simulate(Position.from_seed(1003, name))
    with terminal("play", "-v", name, "--seed", 1003) as (type_in, child):
        assert "*" in type_in("", "move 1,.*\n>")
        assert re.search(
            ">..<|>Stock<", type_in("hnt\x02\x02i\r", "> hint.*%.*\n>")
        )  # Ctrl-B goes back
        for number in range(2, len(game.moves) + 1):
            type_in("\r", f"move {number},.*\n>")
        screen = type_in("\r", "quit\n>")
        assert f"with a score of {game.score}" in screen
        assert "Luck" in screen
        assert "Knowing every card, this deal could" in screen
        child.send("quit\r")
        child.read()
        assert child.wait() == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_pasted_board_and_ctrl_c_at_a_terminal():
    board = (DATA / "in-progress.txt").read_text().strip()
    with terminal("play", "-v", "B") as (type_in, child):
        type_in("", "board>")
        assert "Play 6C from column 3. Chance to win: 70.0%" in type_in(
            f"\x1b[200~{board}\x1b[201~\r", "`help`.\n>"
        )
        type_in("\r", "move 2,.*\n>")
        assert "To carry on" in type_in("\x03", "col 3\nInterrupted.")
        child.read()
        assert child.wait() == 130
