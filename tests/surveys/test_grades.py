import json

import numpy as np
import pytest

import naive
from golfsolve import Move, Position, grade, solve_seeds
from running import DATA, answers, golfsolve, refusal

JOB = ("grade", "-v", "escalator", "--start", 1000)


@pytest.mark.parametrize(
    "name", ["tripeaks", "B", str(DATA / "twin-peaks.toml")], ids=lambda n: n[-8:]
)
def test_levels_are_ready_to_ship(name):
    levels = answers("grade", "-v", name, "--start", 1000, "--count", 30)
    assert [each["score"] for each in levels] == solve_seeds(range(1000, 1030), name)[
        "score"
    ].tolist()
    for level in levels:
        position = Position.parse(json.dumps(level), level["variant"])
        assert position == Position.from_seed(level["seed"], name)
        if level["status"] == "won":
            moves = [Move(move["from"], move["card"]) for move in level["moves"]]
            assert naive.replay(position, moves) == (position.cards_left, level["score"])
            assert (
                level["grade"]
                == ["easy", "medium", "hard", "hard"][int(level["difficulty"] * 3 // 100)]
            )
        else:
            assert [level[k] for k in ("grade", "difficulty", "win_share", "moves")] == [
                "lost",
                None,
                0,
                None,
            ]


def test_grades_are_thirds_that_another_player_feels():
    seeds = range(1000, 4000)
    graded, games = grade(seeds, "tripeaks"), solve_seeds(seeds, "tripeaks", player="greedy")
    thirds = [graded["grade"] == name for name in ("easy", "medium", "hard")]
    assert all(850 < third.sum() < 1100 for third in thirds)
    easy, medium, hard = (games["won"][third].mean() for third in thirds)
    assert easy > medium + 0.2 > hard + 0.4
    won = np.sort(graded[graded["status"] == "won"], order=["difficulty", "seed"])
    assert won["win_share"][0] > 0.9 > 0.1 > won["win_share"][-1]


def test_a_grade_owes_nothing_to_its_batch(tmp_path):
    (file := tmp_path / "decks.txt").write_text(
        golfsolve("deal", 1005, "--count", 9, "-v", "escalator").stdout
    )
    fields = ["status", "score", "win_share", "grade"]
    expected = grade(range(1000, 1200), "escalator", jobs=3)[5:14]
    assert grade(file, "escalator", jobs=1)[fields].tolist() == expected[fields].tolist()
    kept = answers("grade", "--deals", file, "-v", "escalator", "--only", "lost")
    assert [each["seed"] for each in kept] == (
        np.flatnonzero(expected["grade"] == "lost") + 1
    ).tolist()


def test_only_counts_the_deals_kept_and_resumes(tmp_path):
    path, job = tmp_path / "levels.csv", (*JOB, "--only", "easy,HARD", "--count", 120)
    printed = golfsolve(*job, "-o", path, "--json").stdout
    header, *rows = (whole := path.read_text()).splitlines()
    assert header == "variant,shuffle,seed,status,score,win_share,difficulty,grade"
    assert len(rows) == 120
    assert {row.split(",")[-1] for row in rows} == {"easy", "hard"}
    for size in len(whole) // 2, len(whole):
        path.write_text(whole[:size])
        assert golfsolve(*job, "-o", path, "--resume", "--json").stdout == printed
        assert path.read_text() == whole
    assert "another --only" in refusal(*JOB, "--only", "easy,medium,hard", "-o", path, "--resume")
    assert path.read_text() == whole
    [summary] = answers("report", path, path, "--plot", tmp_path / "grades.png")
    assert summary["grades"]["easy"] + summary["grades"]["hard"] == summary["deals"] == 120


def test_the_summary():
    text = golfsolve(*JOB, "--count", 300).stdout
    assert all(word in text for word in ("300 graded", "easy", "medium", "hard", "ordinary player"))


def test_a_search_for_what_never_comes_stops_and_says_so():
    result = golfsolve("grade", "-v", "escalator+rule=A+stock=0", "--only", "easy", status=1)
    assert (
        "found 0 of 1,000 deals, and stopped at the limit: 20,000 deals in a row" in result.stderr
    )
