"""`seed`, `deal`, `solve`, `course` and `reproduce`, and what all commands share."""

import re
import sys
from dataclasses import replace

import pytest

import golfsolve as package
import naive
from golfsolve import Move, Position
from golfsolve.cli.group import COMMANDS, cli
from golfsolve.cli.options import Number
from golfsolve.notation.moves import read_moves
from golfsolve.notation.writing import move_json
from golfsolve.views.answers import Answer, show_answers
from positions import NAMES
from running import DATA, answers, golfsolve, key, refusal, start

CLEAN = DATA / "same-deal" / "clean.txt"


def test_version_and_help():
    assert golfsolve("--version").stdout == f"golfsolve {package.__version__}\n"
    commands = ["seed", "solve", "course", "play", "odds", "check"]
    commands += ["batch", "report", "reproduce", "games", "deal", "grade"]
    assert re.findall(r"^  ([a-z]+)  ", golfsolve("--help").stdout, re.MULTILINE) == commands
    for command in commands:
        assert "--json" in golfsolve(command, "--help").stdout
        assert golfsolve("help", command).stdout == golfsolve(command, "--help").stdout
    assert golfsolve("help").stdout == golfsolve("help", "help").stdout == golfsolve("-h").stdout


@pytest.mark.parametrize("typed", ["10000", "10_000", "10,000", "10k", "10K", "0.01M"])
def test_counts(typed):
    assert Number().convert(typed, None, None) == 10_000


def test_seed_as_text():
    text = golfsolve("seed", 98270).stdout
    assert "AH  KH  AD  9H  JH  7H  9C" in text
    assert "Golf-A: lost, 1 card removed, score 34" in text
    assert "Golf-C: won, 35 cards removed, score -2" in text
    assert "1-13.  draw x12 to 6C  7H (6)\nLeft: 34 cards\n" in text
    assert all(text.count(f"Rule {rule}: ") == 1 for rule in "ABC")


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("A", "Rule A: nothing plays on a King. Score: cards left, or minus the stock if won."),
        ("black-hole", "Rule C: Kings and Aces connect. Score: cards left."),
    ],
)
def test_one_line_explains_the_rule_and_the_score(name, line):
    assert line in golfsolve("seed", 1000, "-v", name).stdout.splitlines()


def test_a_whole_answer_fits_a_screen_and_a_loss_ends_with_what_is_left():
    lines = golfsolve("seed", 0, "-v", "A").stdout.strip().splitlines()
    assert len(lines) < 35
    assert max(map(len, lines)) <= 80
    assert lines[-1] == "Left: 7S in column 6"
    assert "Left:" not in golfsolve("seed", 0, "-v", "B").stdout


def test_a_warm_seed_imports_no_compiler_and_no_reader():
    golfsolve("seed", 0)
    imports = golfsolve("seed", 0, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.split()
    assert "golfsolve.views.answers" in imports
    assert not {"numba", "golfsolve.notation.boards"} & set(imports)


def test_games_are_answered_in_the_order_of_their_table():
    for command in ("seed", 1000, "--budget", 9), ("games",):
        found = answers(*command, "-v", "tripeaks,B+6x6,B")
        assert [each["variant"] for each in found] == ["B", "B+6x6", "tripeaks"]


@pytest.mark.parametrize(("first", "count"), [(1, 50), (11, 1), (1000, 50), (0, 2001)])
def test_deal_says_how_many_decks_it_repeats(first, count):
    result = golfsolve("deal", first, "--count", count)
    _, *decks = result.stdout.splitlines()
    assert len(decks) == count
    repeats = count - len(set(decks))
    assert re.findall("Note: ([0-9]+) of these", result.stderr) == [str(repeats)] * bool(repeats)


def test_a_decks_name_follows_it_into_the_answer():
    order, *decks = golfsolve("deal", 1000, "--count", 2).stdout.splitlines()
    file = f"{order}\nMonday: {decks[0]}\n{decks[1]}\n"
    found = answers("solve", "-", "-v", "A", stdin=file)
    assert [(each["seed"], each["name"]) for each in found] == [(1, "Monday"), (2, None)]
    assert "deal 1 (Monday)\n" in golfsolve("solve", "-", "-v", "A", stdin=file).stdout


def test_odds_says_in_one_line_that_it_ignores_a_stocks_order():
    game = ("-v", "B+3x2+stock=3")
    board = golfsolve("deal", 1000, *game).stdout
    [line] = golfsolve("odds", "-", *game, stdin=board).stderr.splitlines()
    assert "ignores the order" in line
    assert "`golfsolve solve`" in line
    counted = re.sub("Talon: .*", "Stock: 3 cards", board)
    assert "ignores" not in golfsolve("odds", "-", *game, stdin=counted).stderr
    assert not golfsolve("odds", "--seed", 1000, *game).stderr


def test_a_shuffle_that_agrees_with_the_file_is_accepted():
    game = ("-v", "B+3x2+stock=3")
    file = golfsolve("deal", 1000, *game, "--json").stdout
    assert answers("odds", "-", "--shuffle", "politaire", stdin=file)
    assert "--shuffle is for a seed" in refusal("odds", "-", "--shuffle", "kpat", stdin=file)


@pytest.mark.parametrize("name", ["B", "tripeaks", "thieves", "black-hole"])
@pytest.mark.parametrize("seed", [1000, 1004, 98270])
def test_a_line_without_suits_has_no_draw_that_looks_like_a_count(name, seed):
    board = re.sub(r"(?<=[0-9ATJQK])[SHCD]\b", "", golfsolve("deal", seed, "-v", name).stdout)
    text = golfsolve("solve", "-", "-v", name, stdin=board).stdout
    assert not re.search("draw [0-9]", text)
    [solved] = answers("solve", "-", "-v", name, stdin=board)
    start = Position.parse(text, name)
    assert start == Position.parse(board, name)
    rows = "\n".join(re.findall(r"^ *[0-9-]+\. .*", text, re.MULTILINE))
    for pasted in text, rows, re.sub(" +", " ", text).replace("\n\n", "\n"):
        played = read_moves(pasted, start)
        assert played.fault is None
        assert list(map(move_json, played.history.moves)) == solved["moves"]


@pytest.mark.parametrize("games", ["B", "A,B,C"])
@pytest.mark.parametrize("length", [0, 2, 9])
def test_an_answer_in_other_words_pastes_back(games, length, capsys):
    found = []
    for name in games.split(","):
        position = Position.from_seed(0, name)
        best = package.solve(position)
        best = replace(best, moves=best.moves[:length], optimal=False)
        remarks = ["Next: play 7H, and then 3 more.", "Draw 2"]
        found.append(Answer(position, best, (), "2 Kings in 9 moves", "First: these", remarks))
    show_answers("board.txt", found, None)
    text = capsys.readouterr().out
    assert "Golf-B: 2 Kings in 9 moves\n" in text
    assert text.endswith("\n\nNext: play 7H, and then 3 more.\nDraw 2\n\n")
    for position, best, *_ in found:
        assert Position.parse(text, position.variant) == position
        assert read_moves(text, position).history.moves == best.moves


def test_seed_as_json():
    a, _, c = answers("seed", 98270)
    expected = {"variant": "A", "shuffle": "politaire", "seed": 98270, "status": "lost"}
    assert a.items() >= {**expected, "removed": 1, "score": 34, "optimal": True}.items()
    assert c["position"]["columns"][0] == ["8D", "9S", "2H", "QH", "AH"]
    assert (c["position"]["waste"], c["position"]["stock"][0]) == ("4C", "KD")
    moves = [Move(move["from"], move["card"]) for move in c["moves"]]
    assert naive.replay(Position.from_seed(98270, "C"), moves) == (35, -2)


def test_a_twenty_digit_seed():
    assert answers("seed", 10**20 - 1, "--shuffle", "PySol", "-v", "b")[0]["seed"] == 10**20 - 1


def test_every_variant_at_once():
    text = golfsolve("seed", 1000, "-v", ",".join(NAMES)).stdout
    assert len(re.findall("^[A-Z].*: (won|lost), ", text, re.MULTILINE)) == len(NAMES)
    assert "score <= " in text


@pytest.mark.parametrize("name", ["A,B,C", *NAMES[3:]])
def test_a_deal_piped_to_solve_gives_the_seeds_results(name):
    board = golfsolve("deal", 1001, "-v", name.split(",")[0]).stdout
    solved = answers("solve", "-", "-v", name, stdin=board)
    for from_seed, from_text in zip(answers("seed", 1001, "-v", name), solved, strict=True):
        assert from_text.pop("next_moves")
        assert from_text == {**from_seed, "file": "-", "shuffle": None, "seed": None, "name": None}


def test_solve_shows_each_next_move_and_a_line_for_a_lost_game():
    text = golfsolve("solve", DATA / "in-progress.txt", "-v", "B").stdout
    assert "Golf-B: lost, 11 cards removed, score 1" in text
    assert re.search(r"6C from column 3 +1 lost", text)
    assert re.search(r"draw QD +1 lost", text)
    assert len(re.findall(r"\([1-7]\)", text)) == 11


def test_every_way_of_typing_seed_0():
    deck = DATA / "same-deal" / "one-line.txt"
    found = answers("solve", *set(deck.parent.iterdir()) - {deck})
    found += answers("solve", deck, "--order", "rows,waste,stock")
    assert [(each["removed"], each["score"]) for each in found] == [
        (34, 1),
        (35, -3),
        (35, -8),
    ] * 24


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("duplicate.txt", ", line 4: TC appears twice, and 7H is missing (see also line 3)"),
        ("not-a-card.txt", ", line 4: '1X' is not a card"),
        ("eight-columns.txt", ", line 10: found 8 columns"),
        ("stock-forgotten.txt", ": no stock line, and 16 cards unaccounted for"),
        ("five-of-a-rank.txt", ", line 8: too many Sevens: 9, where the game has 4"),
        ("empty.txt", ": there are no cards"),
        ("absent.txt", ": cannot read it"),
    ],
)
def test_a_mistake_gets_its_file_line_and_cause(name, cause):
    assert name + cause in refusal("solve", DATA / "mistakes" / name)


def test_one_bad_file_does_not_stop_the_rest():
    found = answers("solve", DATA / "mistakes" / "empty.txt", DATA, CLEAN, "-v", "C", status=2)
    assert [(each["file"], each["score"]) for each in found] == [(str(CLEAN), -8)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids such names")
def test_users_text_is_never_markup_or_an_escape(tmp_path):
    good, bad = tmp_path / "[bold]:smile:\x1b[2J.txt", tmp_path / "[red]\n.txt"
    good.write_bytes(CLEAN.read_bytes())
    bad.write_text(CLEAN.read_text().replace("7H", "x\x1b]0;\x07"))
    result = golfsolve("solve", good, bad, status=2)
    assert "[bold]:smile:\\x1b[2J.txt" in result.stdout
    assert "[red]\\n.txt, line 4: 'x\\x1b]0'" in result.stderr
    assert "\x1b" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("seed -5", "out of range"),
        ("seed 1 --typo", "No such option"),
        ("seed five", "not a whole number"),
        ("seed", "Missing argument"),
        ("seed 1 -v relaxed", "ambiguous"),
        ("seed 1 --budget 0", "too small"),
        ("deal 1 -v A,B", "exactly one"),
        ("course --holes 0", "too small"),
        ("course --shuffle kpat --start 0", "out of range"),
        ("reproduce --count 1M", "too large"),
        ("report absent.csv", "absent.csv: cannot read it"),
        ("odds --seed 1 -v B --rows", "--rows is for a board, not a seed"),
        ("odds --seed 1 -v B --order rows,waste,stock", "--order is for a board, not a seed"),
        ("odds - -v B --shuffle pysol", "--shuffle is for a seed"),
        ("seed 1 --remove K=2 --goal score", "--goal does not go with --remove"),
        ("seed 1 --player greedy --budget 5", "--budget is for the solver"),
        ("deal 1 --json --order rows,waste,stock", "--order is for decks as text"),
        ("seed 1 --player greedy --goal score", "only by the expert"),
        ("help putt", "No such command"),
        ("deal 1 -v B+stock=8..9", "exactly one"),
        ("putt", "No such command"),
    ],
)
def test_bad_usage(arguments, cause):
    assert cause in refusal(*arguments.split())


def test_course():
    for card in answers("course", "--start", 0, "--holes", 18):
        rows = [row for row in key("politaire-golf.csv") if row["variant"] == card["variant"]]
        holes = [int(row["score"]) for row in rows[:18]]
        expected = {"holes": holes, "total": sum(holes), "par": 90, "won": sum(holes) <= 0}
        assert card.items() >= expected.items()
    assert re.search(r"Total +45 +33 +22 +-49", golfsolve("course").stdout)


def test_a_course_out_of_budget_is_marked():
    text = golfsolve("course", "-v", "double-golf", "--budget", "1k").stdout
    assert re.search(r"Total +45 +<= ", text)


@pytest.mark.parametrize("arguments", [("seed", 0), ("batch", "--count", 9)])
def test_plain_terminals(arguments):
    assert golfsolve(*arguments, env={"PYTHONIOENCODING": "ascii"}).stdout.count("\\u") == 0
    colour = re.compile(r"\x1b\[(1;)?3[0-9]m")
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": ""}
    assert colour.search(golfsolve(*arguments, env=terminal).stdout)
    assert not colour.search(golfsolve(*arguments, env={**terminal, "NO_COLOR": "1"}).stdout)


@pytest.mark.parametrize("arguments", [("seed", 0), ("batch", "--count", "1000M", "-o", "-")])
def test_a_closed_pipe_ends_quietly(arguments):
    with start(*arguments) as process:
        process.stdout.close()
        assert "Error" not in process.stderr.read()
        assert process.wait() == 0


@pytest.mark.slow
def test_compiling_is_announced_and_then_cached(tmp_path):
    cold, warm = (golfsolve("seed", 0, env={"NUMBA_CACHE_DIR": str(tmp_path)}) for _ in range(2))
    assert cold.stderr.count("Compiling") == 1
    assert (warm.stdout, warm.stderr) == (cold.stdout, "")


def test_the_list_of_commands_quotes_their_own_help():
    listed = {name: line for group in COMMANDS.values() for name, (_, line) in group.items()}
    assert listed == {name: each.help.splitlines()[0] for name, each in cli.commands.items()}
