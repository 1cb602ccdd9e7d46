"""Changed games, game files and players, through every command."""

import re

import pytest

from golfsolve import Position
from golfsolve.notation.moves import read_moves
from golfsolve.notation.writing import move_json
from positions import NAMES
from running import DATA, answers, golfsolve, refusal

TWIN, TREES = (str(DATA / f"{name}.toml") for name in ("twin-peaks", "fir-trees"))


def test_the_list_and_one_game():
    assert [each["variant"] for each in answers("games")] == NAMES
    assert re.search(r"thieves +B +1 deck, 2 Jokers +7 columns of 5 +18", golfsolve("games").stdout)
    text = golfsolve("games", TWIN).stdout
    assert "    1           2\n    ??          ??\n  3   4       5   6\n" in text
    assert answers("games", "-v", TWIN)[0]["covers"][:2] == [[3, 4], [5, 6]]


@pytest.mark.parametrize(
    "name", [*NAMES[3:], "B+6x6+must-play", TWIN, TREES], ids=lambda n: n[-14:]
)
def test_our_own_output_pasted_back_whole(name):
    [answer], text = answers("seed", 1002, "-v", name), golfsolve("seed", 1002, "-v", name).stdout
    [checked] = answers(
        "check", "--seed", 1002, "-v", name, "--moves", "-", "--budget", 9, stdin=text
    )
    assert (checked["legal"], checked["score"]) == (True, answer["score"])
    assert (
        answers("solve", "-", "-v", name, "--budget", 9, stdin=text)[0]["position"]
        == answer["position"]
    )


def test_one_game_is_picked_from_the_answers_for_several(tmp_path):
    games = ("-v", "A,B,C,A+must-play,tripeaks")
    (file := tmp_path / "pasted.txt").write_text(golfsolve("seed", 0, *games).stdout, "utf-8")
    for answer in answers("seed", 0, *games):
        [checked] = answers("check", file, "--moves", file, "-v", answer["variant"])
        assert (checked["legal"], checked["score"]) == (True, answer["score"])


def test_a_saved_batch_needs_no_game_file_and_never_merges_two_games(tmp_path):
    file, one, two = tmp_path / "mine.toml", tmp_path / "1.csv", tmp_path / "2.csv"
    job, text = ("batch", "--count", 100, "-v", file), (DATA / "twin-peaks.toml").read_text()
    file.write_text(text)
    summaries = answers(*job, "-o", one)
    file.write_text(text.replace(" o o   o o", " o o  o o"))
    assert "another job" in refusal(*job, "-o", one, "--resume")
    summaries += answers(*job, "-o", two)
    file.unlink()
    reported = answers("report", one, two, "--plot", tmp_path / "chart.svg")
    assert sorted(reported, key=str) == sorted(summaries, key=str)


def test_pysolfcs_numbers_in_every_command():
    [answer] = answers("seed", "#ms32000", "-v", "B")
    assert (answer["shuffle"], answer["seed"], answer["position"]["waste"]) == (
        "pysol-ms",
        32000,
        "AD",
    )
    assert answers("deal", "#00000000000000032000")[0]["position"]["waste"] == "JH"
    assert answers("course", "--start", "ms32000", "-v", "B")[0]["holes"][0] == answer["score"]
    row = golfsolve("batch", "--start", "ms32000", "--count", 1, "-v", "B", "-o", "-").stdout
    assert f"B,pysol-ms,32000,{answer['status']},{answer['removed']}," in row


@pytest.mark.parametrize("command", [("seed", 98270), ("course",)])
def test_a_players_loss_is_never_called_lost(command):
    text = golfsolve(*command, "-v", "A", "--player", "random").stdout
    assert "not won" in text
    assert "lost" not in text


@pytest.mark.parametrize(
    ("picture", "is_flat"),
    [("  o\no   o", True), (" o\n\no o", True), (" o\no o", False), ("o o o", False)],
)
def test_a_picture_in_which_nothing_covers_anything_gets_a_notice(tmp_path, picture, is_flat):
    (file := tmp_path / "p.toml").write_text(f'name="p"\nrule="C"\nlayout="""\n{picture}"""')
    assert golfsolve("games", file).stderr.count("no place covers another") == is_flat


def test_a_row_for_each_run_and_the_cards_that_a_loss_leaves():
    text = golfsolve("seed", 0, "-v", "A").stdout
    [answer] = answers("seed", 0, "-v", "A")
    sources = "".join("d" if move["from"] == "stock" else "p" for move in answer["moves"])
    starts = [run.start() + 1 for run in re.finditer("d*p+", sources)]
    assert list(map(int, re.findall(r"^ *([0-9]+)[-.]", text, re.MULTILINE))) == starts
    assert re.search(r"^Left: \w\w in column [1-7]$", text, re.MULTILINE)
    assert "Left:" not in golfsolve("seed", 0, "-v", "B").stdout


@pytest.mark.parametrize(
    "options",
    [
        ("-v", "tripeaks"),
        ("-v", "tripeaks,tripeaks+rule=A", "--points", "classic"),
        ("-v", "tripeaks,tripeaks+rule=A", "--player", "greedy"),
    ],
    ids=["plain", "points", "player"],
)
def test_a_line_of_bare_ranks_cannot_be_taken_for_counts(options):
    board = DATA / "other-programs" / "ranks-only.txt"
    text = golfsolve("solve", board, *options).stdout
    assert "draw the 3" in text
    assert not re.search("draw [0-9]", text)
    assert max(map(len, text.splitlines()[1:])) <= 80
    for answer in answers("solve", board, *options):
        game = read_moves(text, Position.parse(text, answer["variant"]))
        assert list(map(move_json, game.history.moves)) == answer["moves"]


def test_a_range_is_a_game_for_each_number_and_many_games_get_a_table():
    games = ("-v", f"{TWIN}+stock=8..12")
    found, text = answers("seed", 1000, *games), golfsolve("seed", 1000, *games).stdout
    assert [len(each["position"]["stock"]) for each in found] == [8, 9, 10, 11, 12]
    rows = re.findall(r"^twin-peaks\+stock=([0-9]+)  .* score (.*)", text, re.MULTILINE)
    assert rows == [(str(stock), str(each["score"])) for stock, each in enumerate(found, 8)]
    _, *listed = golfsolve("games", *games).stdout.splitlines()
    assert [line.split()[0] for line in listed] == [f"twin-peaks+stock={n}" for n in range(8, 13)]
