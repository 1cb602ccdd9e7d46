"""`play` in a real pseudo-terminal: editing keys, pastes, Ctrl-C, and a stuck deal."""

import json
import os
import re
import shlex
import sys
from contextlib import contextmanager

import pytest

from golfsolve import Position, simulate
from golfsolve.game.view import view_of
from playing import app_folder_in
from running import COMMAND, DATA, answers

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

OPENING = "a 3 q 7 q 6 10 4 2 6 a"  # of TriPeaks seed 1001


@pytest.fixture
def terminal(tmp_path):
    import pexpect
    import pyte

    @contextmanager
    def start(*arguments):
        """Yields a function that types keys, and gives the screen once it ends with some text."""
        screen, command = pyte.Screen(80, 24), [*COMMAND, *map(str, arguments)]
        env = {**os.environ, "TERM": "xterm", "COLUMNS": "80", **app_folder_in(tmp_path)}
        stream = pyte.ByteStream(screen)
        with pexpect.spawn(command[0], command[1:], env=env, dimensions=(24, 80)) as child:
            child.delaybeforesend = None

            def type_in(keys, until=">"):
                child.send(keys)
                while True:
                    stream.feed(child.read_nonblocking(65536, 100))
                    text = "\n".join(line.rstrip() for line in screen.display).rstrip()
                    at_a_prompt = screen.buffer[screen.cursor.y][screen.cursor.x - 2].data == ">"
                    if re.search(f"(?s){until}$", text) and (at_a_prompt or until[-1] != ">"):
                        return text

            yield type_in, child

    return start


def test_a_whole_round_with_a_quit_and_a_reopening(terminal):
    name, seeds = "A+5x4+stock=8", range(1000, 1003)
    games = [simulate(Position.from_seed(seed, name), "greedy") for seed in seeds]
    first, second, third = (
        [f"col {m.source}".replace("col stock", "d") for m in game.moves] for game in games
    )
    with terminal("play", "-v", name, "--holes", 3, "--seed", 1000) as (type_in, child):
        assert "*" in type_in("", "hole 1 of 3, seed 1000, move 1,.*\n>")
        assert "move 1," in type_in("\r", "only once it is shown.*>")
        assert re.search(">..<|>Stock<", type_in("hnt\x02\x02i\r", "Expected score.*>"))  # Ctrl-B
        screen = type_in(first[0] + "\r", "move 2,.*\n>")
        assert screen.startswith("Golf-A")  # drawn in place, with what the move did
        assert (screen.count("Waste:"), screen.count("\nYou ")) == (1, 1)
        screen = type_in(" ".join(first[1:]) + "\r", "next hole>")
        assert re.search(f"Expected score at the start.*\n(.*\n)*You +{games[0].score} ", screen)
        type_in("n\r", "hole 2 of 3.*>")
        type_in(" ".join(second[:5]) + "\r", "move 6,.*>")
        child.send("quit\r")
        [command] = re.findall(r"To carry on, run `golfsolve (play \S+)`\.", child.read().decode())
        assert child.wait() == 0
    with terminal(*shlex.split(command)) as (type_in, child):
        type_in("", "hole 2 of 3 .*seed 1001, move 6,.*>")
        type_in(" ".join(second[5:]) + "\r", "next hole>")
        type_in("next\r", "hole 3 of 3.*>")
        screen = type_in(" ".join(third) + "\r", "this one again.*>")
        child.send("quit\r")
        assert "carry on" not in child.read().decode()
    course = ("course", "-v", name, "--holes", 3, "--start", 1000)
    for name, [card] in [
        ("You", answers(*course, "--player", "greedy")),
        ("Expert", answers(*course, "--player", "expert", "--goal", "score")),
        ("Best", answers(*course)),
    ]:
        row = re.search(f"(?m)^{name}((?: +-?[0-9]+){{4}})", screen)[1]
        assert list(map(int, row.split())) == [*card["holes"], card["total"]]
    assert f"{sum(game.score for game in games) - 15} over par" in screen
    assert "missed par" in screen


@pytest.mark.parametrize(
    ("game", "way", "start"),
    [
        ("", "", r"Golf-A, seed \d+, move 1,.*>"),
        ("Tri", "coach", "board of TriPeaks.*board>"),
        ("B+3x3", "3", "hole 1 of 9.*>"),
    ],
)
def test_bare_play_asks_two_questions(terminal, game, way, start):
    with terminal("play") as (type_in, _):
        type_in("", "Which game.*>")
        type_in("9\r", "no choice.*>")
        type_in(f"{game}\r", "deal, or coach.*>")
        assert re.search(f"(?s){start}", type_in(f"{way}\r", start))


@pytest.mark.parametrize(
    "paste",
    [
        f"{OPENING}\r\n",
        f"{OPENING}\r\n\r\n",
        f"\x1b[200~{OPENING}\r\n\r\n\x1b[201~\r",
        (view_of(Position.from_seed(1001, "tripeaks")).text() + "\n").replace("\n", "\r\n"),
    ],
    ids=["one line", "with an empty line", "marked by the terminal", "many lines"],
)
def test_a_paste_with_windows_line_ends_makes_no_move(terminal, paste):
    with terminal("play", "-v", "tripeaks") as (type_in, _):
        type_in("", "board>")
        type_in(paste, "move 1,.*>")
        assert "Saved 0 moves" in type_in("save ~/game\r", "Saved.*>")


def test_doubled_line_ends_do_not_press_enter_for_the_player(terminal):
    paste = view_of(Position.from_seed(1001, "tripeaks")).text().strip() + "\n"
    with terminal("play", "-v", "tripeaks") as (type_in, _):
        type_in("", "board>")
        type_in(paste.replace("\n", "\r\r"), "move 1,.*>")
        type_in("\r", "game has started.*>")
        assert "Saved 0 moves" in type_in("save ~/game\r", "Saved.*>")


def test_new_sets_a_typed_game_aside(terminal, tmp_path):
    with terminal("play", "-v", "tripeaks") as (type_in, _):
        type_in("", "board>")
        type_in(f"{OPENING}\r", "start>")
        type_in("d 4\r", "move 2,.*>")
        assert "set aside" in type_in("new\r", "board>")
    [saved] = tmp_path.rglob("tripeaks-1.json")
    assert json.loads(saved.read_text())["moves"] == [{"from": "stock", "card": "4"}]


def test_ctrl_c_saves_the_game_and_prints_one_command(terminal):
    with terminal("play", "-v", "B", DATA / "in-progress.txt") as (type_in, child):
        screen = type_in("", "move 1,.*\n>")
        assert "Play 6C from column 3" in screen
        assert "\nThe advice ignores the order of the stock" in screen  # not drawn over
        type_in("\r", "move 2,.*>")
        child.sendintr()
        farewell = child.read().decode()
        assert child.wait() == 130
    [command] = re.findall(r"To carry on, run `golfsolve (play \S+)`\.", farewell)
    with terminal(*shlex.split(command)) as (type_in, _):
        assert "move 2," in type_in("")


@pytest.mark.slow
def test_a_stuck_player_who_makes_a_slip_is_led_to_a_win(terminal):
    deal, drawn = Position.from_seed(1001, "tripeaks"), 0
    with terminal("play", "-v", "tripeaks") as (type_in, _):
        type_in("", "board>")
        type_in(f"{OPENING}\r", "start>")
        assert "[??]" in type_in("27 20 26\r", "place 17\\? >")
        type_in("9\r", "move 4,.*>")  # it is a Three
        type_in("fix 17 3\r", "now 3.*>")
        screen = type_in("retry\r", "try 2,.*>")
        while "You won" not in screen:
            turn, prompt = screen.rpartition("\n>" if "\n>" in screen[-3:] else "\n")[::2]
            if "did you draw" in prompt:
                keys, drawn = deal.stock[drawn], drawn + 1
            elif "turned up" in prompt:
                keys = " ".join(deal.columns[int(n) - 1][0] for n in re.findall("[0-9]+", prompt))
            else:
                keys = "retry" if "`retry`" in turn.rpartition("Waste:")[2] else "run"
            screen = type_in(f"{keys}\r")
        assert re.search("You won on try [2-5]", screen)
