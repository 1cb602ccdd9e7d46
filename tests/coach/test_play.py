"""`play` through pipes: whole games, slips, typed boards and saved games."""

import json
import re
import shlex
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from golfsolve import Position, solve
from golfsolve.coach.advice import Coach
from golfsolve.coach.attempt import Attempt
from golfsolve.coach.session import Session, Settings
from golfsolve.game.history import History
from golfsolve.game.view import view_of
from golfsolve.notation.games import find_variant
from golfsolve.notation.text import LONGEST_LINE
from golfsolve.notation.writing import board_json
from playing import CASES, screens, states
from running import DATA, answers, golfsolve, refusal

SEED_0 = ("play", "-v", "B+stock=4", "--seed", 0)  # a short stock makes the advice quick
BOARD = ("play", "-v", "B", DATA / "in-progress.txt")


def keys_for(deal):
    """What a player types who takes every advice, and names each card by its rank."""
    coach, keys = Coach([Attempt.dealt(History(deal))], "win"), []
    while not coach.is_over:
        needs = coach.view.begin((move := coach.advice().moves[0]).source).needs
        coach.play([move])
        tops = dict(coach.view.exposed()) | {"stock": coach.view.waste}
        keys += ["", *(tops[where] if tops[where] == "JK" else tops[where][0] for where in needs)]
    return keys, coach.view.score


@pytest.mark.parametrize(
    "name", ["B+4x4+stock=6", str(DATA / "twin-peaks.toml")], ids=["columns", "places"]
)
def test_a_coached_game_is_the_dealt_one_and_can_be_checked(name, tmp_path):
    position, board, saved = Position.from_seed(1003, name), tmp_path / "board", tmp_path / "game"
    board.write_text(view_of(position).text())
    keys, score = keys_for(position)
    first, *_, last = found = states("play", "-v", name, board, lines=[*keys, f"save {saved}"])
    assert len(found) == len(keys) + 2
    assert not any(state["error"] for state in found)
    assert (first["over"], first["needs"], last["over"], last["score"]) == (False, [], True, score)
    assert (last["review"]["skill"], last["review"]["score_mistakes"]) == (0, [])
    [checked] = answers("check", saved, "--hidden-stock", "--estimate")
    assert checked.items() >= last["review"].items()
    assert answers("check", saved)[0]["score"] == score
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
    assert found[0]["position"]["unseen"] == list(view_of(position).unseen)
    assert [state["error"] for state in found[1:3]] == ["3D is not exposed", "KD is not exposed"]
    assert not any("KD" in state["error"] for state in found[3:])


def test_one_engine_serves_many_games():
    board = json.dumps(answers("deal", 7, "-v", "A+stock=2")[0]["position"])
    empty, by_seed, by_board, ms = states(
        "play", "-v", "A+stock=2", lines=["new 7", f"new {board}", "new ms24"]
    )
    assert (empty["position"], empty["moves"]) == (None, [])
    assert by_seed == by_board | {"seed": 7, "notices": []}
    assert ms["position"]["waste"] == "JH"


@pytest.mark.parametrize("name", ["B", pytest.param("double-golf", marks=pytest.mark.slow)])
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


def test_with_a_seed_advice_and_enter_wait_for_a_hint():
    unasked = screens(*SEED_0, lines=["", ""])
    assert not re.search(">..<|>Stock<|Play |move 2", unasked)
    hinted = screens(*SEED_0, lines=["hint", "", ""])
    assert re.search(">..<|>Stock<", hinted)
    assert "move 2," in hinted
    assert "move 3," not in hinted


@pytest.mark.parametrize("name", ["A+stock=2", "black-hole", "tripeaks", "elevator"])
def test_a_turn_fits_80_by_24(name):
    text = golfsolve("play", "-v", name, "--seed", 1000, stdin="hint", env={"COLUMNS": "80"}).stdout
    for screen in text.partition("To carry on")[0].split("> hint"):
        assert len(screen.splitlines()) < 24
        assert max(map(len, screen.splitlines())) <= 80


def case(name, game):
    """What `play` prints for a file of keys, up to how to carry on."""
    return screens("play", "-v", game, lines=(CASES / name).read_text().splitlines())


def test_the_empty_line_after_a_board_is_no_move():
    text = case("empty-line-moves.keys", "tripeaks")
    assert "move 1," in text
    assert "You played" not in text
    board = (CASES / "empty-line-moves.keys").read_text().strip()
    assert "move 2," in screens("play", "-v", "tripeaks", lines=[board, "", ""])
    # A program gets no prompt that asks for that line, so there it still takes the advice.
    assert states("play", "-v", "tripeaks", lines=[board, ""])[-1]["score"] == 27


def test_a_refused_board_can_be_retyped():
    refused, _, started = case("retype-board.keys", "tripeaks").partition("4 8 j")
    assert "found 9 cards, but TriPeaks starts with 11" in refused
    assert "  1  k 9 a 3 q q a k 4\n" in refused
    assert "move 1," in started
    assert "move 2," not in started


@pytest.mark.parametrize(
    "mending",
    [
        ["q q 8 10 5 a 6", "", "undo", "fix 3 q q 8 10 5 a 6"],
        ["fix 3 q q 8 10 5 a 6"],
        ["fix 9 q", "fix 3 q q 8 10 5 k k", "fix 3: q q 8 10 5 a 6"],
        ["undo 4", "q q 8 10 5 a 6", "j 3 5 6 10 2 10", "9 5 q 9 k 6 k", "k 10 7 4 j j 7"],
        None,
    ],
)
def test_ways_to_mend_one_wrong_card(mending):
    typed = (CASES / "one-wrong-card.keys").read_text().splitlines()[:6]
    right = [line.replace("a k", "a 6") for line in typed]
    found = states("play", "-v", "B+stock=1", lines=[*typed, "", *(mending or right)])
    assert "Kings: 5" in found[7]["error"]
    assert found[-1]["moves"]
    assert found[-1]["position"] == states("play", "-v", "B+stock=1", lines=right)[-1]["position"]
    assert "`fix 2`" in screens("play", "-v", "B+stock=1", lines=[*typed, ""])


def test_a_drawn_card_typed_as_a_move_is_explained():
    board = ["Stock: 3 2 5", "Waste: 3", "4 K", "9", "Q", "K 2", "-", "-", "-"]
    assert "type `d 4`> 5\nColumn 5 is empty.\nIf 5 is the card that you drew, type `d 5`." in (
        screens("play", "-v", "B", lines=[*board, "4", "5"])
    )


def test_the_whole_run_is_shown_and_the_place_that_turns_up_is_marked():
    text = screens("play", "-v", "tripeaks", lines=["a 3 q 7 q 6 10 4 2 6 a", "27 20 26", "3"])
    assert re.search(r"\[\?\?\] \?\?\n(.*\n){4}Which card turned up in place 17\?", text)
    ladder = "Stock: 1 card\nWaste: 2\n5 4 3\n" + "-\n" * 5 + "K"
    text = screens("play", "-v", "B", lines=[*ladder.splitlines(), "run", "Q"])
    assert "Play 3 from column 1, then 4 (1), 5 (1), and draw." in text
    assert "Which card did you draw?" in text


def test_run_takes_the_advice_until_a_card_turns_up():
    start = ("play", "-v", "tripeaks", "--seed", 1003)
    by_move = states(*start, lines=[""] * 20)
    stops = [b for a, b in pairwise(by_move) if a["position"]["unseen"] != b["position"]["unseen"]]
    assert states(*start, lines=["run"] * len(stops))[1:] == stops


def test_a_game_joined_midway_gets_an_estimate_and_a_notice():
    lines = (CASES / "midgame.txt").read_text().splitlines()
    typed = states("play", "-v", "tripeaks", lines=lines)[-1]
    assert "estimate" in " ".join(typed["notices"])
    for command in "play", "odds":
        result = golfsolve(command, CASES / "midgame.txt", "-v", "tripeaks", "--json")
        assert "estimate" in result.stderr
        found = json.loads(result.stdout)
        assert (found["exact"], found["moves"]) == (False, typed["moves"])


def test_a_level_as_dealt_gets_the_advice_of_its_seed(tmp_path):
    game, level = ("-v", CASES / "crown.toml"), tmp_path / "level.json"
    level.write_text(golfsolve("deal", 1, *game, "--json").stdout)
    assert answers("odds", level, *game, "--as-dealt") == answers("odds", "--seed", 1, *game)
    keys = ["run"] * 5
    by_seed = [state | {"seed": None} for state in states("play", "--seed", 1, *game, lines=keys)]
    assert states("play", level, "--as-dealt", lines=keys) == by_seed
    new = f"new {level.read_text().strip()}"
    assert states("play", *game, "--as-dealt", lines=[new, *keys])[1:] == by_seed
    check = ("check", *game, "--hidden-stock", "--moves", "-")
    judged = answers(*check, "--seed", 1, stdin="d")
    assert answers(*check, level, "--as-dealt", stdin="d") == judged

    partial = (CASES / "nine-unknown.txt", "-v", "tripeaks", "--as-dealt")
    for command in ("odds",), ("play",), ("check", "--moves", "-", "--hidden-stock"):
        assert "9 cards unknown" in refusal(*command, *partial)


def test_people_see_a_game_files_own_name():
    assert "@" not in golfsolve("play", "-v", CASES / "crown.toml", "--seed", 1, stdin="d").stdout


@pytest.mark.parametrize("command", ["play", "check"])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 1005}, "not those of politaire seed 1005"),
        ({"saved_game": "1"}, "must be the number 1"),
        ({"saved_game": 0}, "must be the number 1"),
        ({"saved_game": 2}, "later golfsolve"),
        ({"position": []}, 'no "position"'),
        ({"try": "2"}, '"try"'),
        ({"earlier_tries": [5]}, '"earlier_tries"'),
        ({"goal": "fun"}, '"goal"'),
        ({"round": {"holes": 2, "earlier_scores": [1, 2]}}, '"round"'),
        ({"round": {"holes": 2, "earlier_scores": [99]}}, '"round"'),
        ({"round": {"holes": 2, "earlier_scores": []}, "seed": None}, '"round"'),
        ({"remembered": 5}, '"remembered"'),
        ({"remembered": board_json(Position.from_seed(1, "tripeaks"))}, "does not match"),
    ],
)
def test_a_damaged_saved_game_is_refused(command, change, cause, tmp_path):
    saved = json.loads((DATA / "release-1.1" / "saved-deal.json").read_text())
    (tmp_path / "game").write_text(json.dumps(saved | change))
    assert cause in refusal(command, tmp_path / "game")


# It reports each kernel as it is loaded, among the objects that `play --json` prints.
TELLTALE = """
import golfsolve.jit as jit
from golfsolve.cli.main import run
load = jit._load
jit._load = lambda function, *rest: print("kernel", function, flush=True) or load(function, *rest)
run()
"""


@pytest.mark.slow
@pytest.mark.parametrize("name", ["A", "tripeaks"])
def test_no_kernel_is_loaded_after_the_first_prompt(name):
    keys = ["new 1000", *["run"] * 40, "new 1001", "d", "retry", *["run"] * 40, "retry", "run"]
    command = [sys.executable, "-c", TELLTALE, "play", "-v", name, "--json"]
    printed = subprocess.check_output(command, input="\n".join(keys), text=True).splitlines()
    is_load = [line.startswith("kernel") for line in printed]
    assert is_load == sorted(is_load, reverse=True)
    assert (is_load[0], is_load.count(False)) == (True, len(keys) + 1)


def test_force_is_no_name_for_a_saved_game(tmp_path):
    last = states(*SEED_0, lines=["save --force"], cwd=tmp_path)[-1]
    assert "a file's name" in last["error"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("options", [["--as-dealt", "--order", "rows,waste,stock"], ["--columns"]])
def test_carrying_on_with_half_a_board_keeps_the_options_for_reading_it(options):
    text = golfsolve("play", "-v", "B", *options, stdin="7D 8D TS\n").stdout
    assert f"`golfsolve play -v B {' '.join(options)}` and type:\n7D 8D TS" in text


OPENING = "8 A 5 Q 3 6 8 6 J 9 2"
LINES = [
    *(
        OPENING,
        json.dumps(board_json(view_of(Position.from_seed(0, "tripeaks")))),
        "",
        "run",
        "hint",
    ),
    *("Stock: 99 cards", "Stock: 23 cards", "Stock: 3", "Waste: K K", "new 1", "new", "new x"),
    *("new {", "new 1 2 3", "20", "20 19", "d", "d K", "K", "7 7 7", "undo", "undo x", "retry"),
    *("next", "fix 20 K", "fix 19 9, 20 x", "fix waste 8", "save", "save /"),
]


@settings(max_examples=200)
@given(st.sampled_from([OPENING, "new 1"]), st.lists(st.sampled_from(LINES), max_size=8))
@example(OPENING, ["Stock: 99 cards", "Stock: 23 cards"])
def test_a_refused_line_leaves_the_game_as_it_was(start, lines):
    session = Session(Settings(find_variant("tripeaks")))
    session.read(start)
    for line in lines:
        coach, before = session.coach, (session.attempt, session.origin, session.awaits_board_end)
        typed = session.board.lines
        if session.read(line).error and coach:
            assert session.coach is coach
            assert (session.attempt, session.origin, session.awaits_board_end) == before
            assert session.board.lines == typed


@pytest.mark.parametrize("order", ["rows,waste,stock", "rows-up,stock-reversed,waste"])
@pytest.mark.parametrize("prefix", ["", "new "])
def test_one_key_picks_the_order_of_a_deck(order, prefix):
    game = ("-v", "tripeaks")
    deck = golfsolve("deal", 7, *game, "--count", 1, "--order", order).stdout.splitlines()[-1]
    _, asked, wrong = states("play", *game, lines=[prefix + deck, "99"])
    assert (asked["position"], wrong["choices"]) == (None, asked["choices"])
    number = [choice["option"] for choice in asked["choices"]].index(f"--order {order}") + 1
    picked = states("play", *game, lines=[prefix + deck, "99", number])[-1]
    assert picked["position"] == states("play", *game, "--seed", 7, lines=[])[0]["position"]
    waste = Position.from_seed(7, "tripeaks").waste
    assert re.search(f"  {number} +{waste} ", screens("play", *game, lines=[prefix + deck]))


def test_save_keeps_a_file_that_has_changed_since_and_the_commands_own(tmp_path):
    file, game = tmp_path / "game.json", tmp_path / "crown.toml"
    session = Session(Settings(find_variant("B")))
    assert not any(session.read(line).error for line in ["new 0", f"save {file}", "d"])
    file.chmod(0o600)
    assert not session.read(f"save {file}").error
    assert sys.platform == "win32" or file.stat().st_mode & 0o777 == 0o600
    file.write_text("precious")
    assert "exists" in session.read(f"save {file}").error
    assert file.read_text() == "precious"
    game.write_bytes((CASES / "crown.toml").read_bytes())
    assert states("play", "-v", game, "--seed", 1, lines=[f"save --force {game}"])[-1]["error"]
    assert game.read_bytes() == (CASES / "crown.toml").read_bytes()


def test_a_refused_long_line_does_not_repeat_the_last_notice(tmp_path):
    _, saved, last = states(*SEED_0, lines=[f"save {tmp_path / 'game'}", "d " * LONGEST_LINE])
    assert saved["notices"]
    assert (last["error"], last["notices"]) == ("that line is far too long", [])
