import json
import re
from pathlib import Path

import numpy as np
import pytest

import naive
from golfsolve import Move, Position, grade, solve_seeds
from golfsolve.jit.cache import read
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
            third = ["easy", "medium", "hard", "hard"][int(level["difficulty"] * 3 // 100)]
            if third == "easy" and level["win_share"] < 0.5:
                third = "medium"
            assert level["grade"] == (third if level["win_share"] >= 0.1 else "hard")
        else:
            assert [level[k] for k in ("grade", "difficulty", "win_share", "moves")] == [
                "lost",
                None,
                0,
                None,
            ]


@pytest.mark.slow
def test_grades_are_thirds_that_another_player_feels():
    seeds = range(1000, 4000)
    graded, games = grade(seeds, "tripeaks"), solve_seeds(seeds, "tripeaks", player="greedy")
    thirds = [graded["grade"] == name for name in ("easy", "medium", "hard")]
    assert all(850 < third.sum() < 1100 for third in thirds)
    easy, medium, hard = (games["won"][third].mean() for third in thirds)
    assert easy > medium + 0.2 > hard + 0.4
    won = np.sort(graded[graded["status"] == "won"], order=["difficulty", "seed"])
    assert won["win_share"][0] > 0.9 > 0.1 > won["win_share"][-1]


@pytest.mark.slow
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


@pytest.mark.slow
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


def test_a_search_for_what_never_comes_stops_and_says_so():
    result = golfsolve("grade", "-v", "escalator+rule=A+stock=0", "--only", "easy", status=1)
    assert (
        "found 0 of 1,000 deals, and stopped at the limit: 20,000 deals in a row" in result.stderr
    )


EVERY_GRADE = ("--only", "easy,medium,hard,lost")


@pytest.mark.slow
def test_only_never_keeps_a_deal_twice(tmp_path):
    path, job = tmp_path / "levels.csv", ("grade", "-v", "escalator", "--count", 30)
    levels = answers(*job, *EVERY_GRADE, "-o", path)
    assert [each["seed"] for each in levels] == [n for n in range(32) if n not in (11, 22)]
    whole = path.read_text()
    path.write_text(whole[:300])
    golfsolve(*job, *EVERY_GRADE, "-o", path, "--resume")
    assert path.read_text() == whole

    assert "2 of them repeat" in golfsolve(*job, "-o", path, "--force", "--json").stderr
    with_repeats = path.read_text()
    golfsolve(*job[:-1], 34, *EVERY_GRADE, "-o", path, "--resume")
    added = path.read_text().removeprefix(with_repeats).splitlines()
    assert [row.split(",")[2] for row in added] == ["30", "31", "32", "34"]

    decks = golfsolve("deal", 1, "--count", 12, "-v", "escalator").stdout
    levels = answers(*job, *EVERY_GRADE, "--deals", "-", stdin=decks)
    assert [each["seed"] for each in levels] == [*range(1, 11), 12]


def test_resuming_refuses_a_gap(tmp_path):
    path, job = tmp_path / "grades.csv", (*JOB, "--count", 400, "-o")
    golfsolve(*job, path)
    lines = path.read_text().splitlines(keepends=True)
    path.write_text(damaged := "".join(lines[:300] + lines[320:]))
    cause = "line 301: cannot resume: rows are missing or out of order: seed 1299 should be next"
    assert cause in refusal(*job, path, "--resume", "--json")
    assert path.read_text() == damaged


def test_the_summary_says_when_a_grade_is_rare():
    text = " ".join(golfsolve("grade", "-v", "B", "--start", 1000, "--count", 30).stdout.split())
    assert all(words in text for words in ("rare in this game", "% are easy", "--win-share"))
    rows = grade(range(1000, 1030), "B")
    won = rows[rows["status"] == "won"]
    assert f"never won {(won['win_share'] == 0).sum()} of the {len(won)} winnable" in text
    assert all(f"{row['seed']} {row['grade']} {row['win_share']:.1%}" in text for row in won)
    assert "rare" not in golfsolve("grade", "-v", "tripeaks", "--count", 9, "--only", "hard").stdout


def test_the_scale_is_made_once_for_each_game_and_number_of_tries(monkeypatch):
    kept = {}
    monkeypatch.setattr(
        "golfsolve.jit.cache.read", lambda n: kept.get(n) if "scale" in n else read(n)
    )
    monkeypatch.setattr("golfsolve.jit.cache.write", kept.__setitem__)
    job = ("grade", "-v", "tripeaks", "--count", 9, "--json", "--tries")
    first, _ = (golfsolve(*job, tries).stdout for tries in (20, 21))
    assert sum("scale" in name for name in kept) == 2
    monkeypatch.setattr("golfsolve.surveys.grades._SAMPLE_SEEDS", None)  # sampling would now fail
    assert golfsolve(*job, 20).stdout == first


LEVELS = ("grade", "-v", "tripeaks", "--start", 1000)


@pytest.mark.parametrize(("only", "tries"), [((), 200), (("--only", "medium"), 30)])
def test_levels_by_win_share(tmp_path, only, tries):
    job = (*LEVELS, "--win-share", "30..60", "--count", 20, "--tries", tries, *only, "-o")
    levels = answers(*job, path := tmp_path / "levels.csv")
    expected = [
        (row["seed"], row["win_share"])
        for row in grade(range(1000, 1300), "tripeaks", tries=tries)
        if 0.3 <= row["win_share"] <= 0.6 and (not only or row["grade"] == "medium")
    ]
    assert [(each["seed"], each["win_share"]) for each in levels] == expected[:20]
    assert all(abs(share * tries - round(share * tries)) < 1e-4 for _, share in expected)
    [summary] = answers("report", path)
    shares = [each["win_share"] for each in levels if each["grade"] == "medium"]
    assert summary["win_shares"]["medium"] == pytest.approx(np.mean(shares))

    assert re.search(rf"\n{levels[-1]['seed']} +[a-z]+ +\d", golfsolve("report", path).stdout)

    whole = path.read_text()
    path.write_text(whole[: len(whole) // 2])
    assert answers(*job, path, "--resume") == levels
    assert path.read_text() == whole


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("", "--tries 20", "another --tries"),
        ("--win-share 40..60", "--win-share 40..60 --tries 20", "another --tries"),
        ("--win-share 40..60", "--win-share 45..60", "--win-share"),
        ("--win-share 40..60", "--win-share 40..65", "--win-share"),
        ("--win-share 40..60", "", "seed"),
        ("", "--win-share 1..100", "--win-share"),
        ("--win-share 40..60", "--win-share 40..60 --count 9", "raise --count"),
    ],
)
def test_resuming_mixes_no_tries_or_ranges(tmp_path, before, after, cause):
    golfsolve(*LEVELS, "--count", 40, *before.split(), "-o", path := tmp_path / "levels.csv")
    whole, error = path.read_text(), refusal(*LEVELS, *after.split(), "-o", path, "--resume")
    assert "cannot resume" in error
    assert cause in error
    assert path.read_text() == whole


def test_grades_without_floors_open_as_stored_but_do_not_resume(tmp_path):
    old = (Path(__file__).with_name("release-1.2") / "grades-a.csv").read_text()
    (path := tmp_path / "grades.csv").write_text(old)
    [summary] = answers("report", path)
    assert summary["grades"]["easy"] == old.count(",easy") > 0
    job = ("grade", "-v", "A", "--start", 1000, "--count", 30, "-o", path)
    assert "give --force instead" in refusal(*job, "--resume")
    assert path.read_text() == old
    golfsolve(*job, "--force")
    assert re.sub(",[a-z]+\n", "", path.read_text()) == re.sub(",[a-z]+\n", "", old)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--win-share 60..40", "the lower first"),
        ("--win-share 0.4..0.6", "whole percentages"),
        ("--win-share 40..160", "from 0 to 100"),
        ("--win-share 41..49 --tries 10", "raise --tries"),
        ("--win-share 10..40 --only easy", "easy needs 50%"),
        ("--win-share 0..40 --only lost", "must be winnable"),
        ("--tries 0", "--tries must be from 1 to 10,000"),
        ("--tries 11k", "--tries must be from 1 to 10,000"),
        ("--force", "no file to replace"),
    ],
)
def test_levels_that_cannot_be_are_refused_at_once(options, cause):
    assert cause in refusal(*LEVELS, *options.split())


def test_a_list_of_positions():
    positions = [Position.from_seed(seed, "escalator") for seed in range(1000, 1020)]
    fields = ["status", "score", "win_share", "grade"]
    expected = grade(range(1000, 1020), "escalator")[fields].tolist()
    assert grade(iter(positions), "escalator")[fields].tolist() == expected


def test_levels_read_back_in_their_own_game():
    levels = golfsolve(*LEVELS, "--count", 3, "--json").stdout
    assert [each["variant"] for each in answers("batch", "--deals", "-", stdin=levels)] == [
        "tripeaks"
    ]
    again = answers("grade", "--deals", "-", stdin=levels)
    assert [each["win_share"] for each in again] == [
        each["win_share"] for each in answers(*LEVELS, "--count", 3)
    ]
    assert "needs exactly one --variant" in refusal("grade")
    decks = golfsolve("deal", 1000, "--count", 3).stdout
    assert "needs exactly one --variant" in refusal("grade", "--deals", "-", stdin=decks)


def test_a_decks_name_follows_it_and_a_copy_is_no_new_level():
    order, *decks = golfsolve("deal", 1000, "--count", 3, "-v", "B").stdout.splitlines()
    names = ["Sunny beach", "Copy", "Level 17", "Last"]
    lines = (f"{name}: {deck}" for name, deck in zip(names, [decks[0], *decks], strict=True))
    job, text = ("--deals", "-", "-v", "B"), "\n".join([order, *lines])
    levels = answers("grade", *job, *EVERY_GRADE, "--start", 1, stdin=text)
    assert [(each["seed"], each["name"]) for each in levels] == [
        (1, "Sunny beach"),
        (3, "Level 17"),
        (4, "Last"),
    ]
    assert "Level 17" in golfsolve("grade", *job, stdin=text).stdout
    [summary] = answers("batch", *job, stdin=text)
    assert summary["repeats"] == 1
    assert [each["name"] for each in summary["worst"]] == [
        names[each["seed"] - 1] for each in summary["worst"]
    ]
    worst = golfsolve("batch", *job, stdin=text).stdout.partition("Worst deals")[2]
    assert ("1 'Sunny beach' (" in worst, "Copy" in worst) == (True, False)
