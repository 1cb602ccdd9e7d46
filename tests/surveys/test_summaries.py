"""What `batch` and `reproduce` print."""

import re

import numpy as np
import pytest

from golfsolve.notation.games import find_variant
from golfsolve.surveys import wolter
from golfsolve.surveys.measures import Solved
from golfsolve.surveys.stats import student_t
from golfsolve.views.summaries import show_summaries
from running import DATA, answers, golfsolve, key

KEY_PATH = DATA / "politaire-golf.csv"


def tally_of(name, scores, bounds=None):
    measure, seeds = Solved(find_variant(name), "politaire"), np.arange(len(scores))
    tally = measure.new_tally()
    tally.add(measure.rows_from(seeds, np.array(scores), np.array(bounds or scores)))
    return tally


def test_reproduce_on_a_sample(tmp_path):
    job = ("reproduce", "--count", 130, "-o", tmp_path / "rows.csv")
    text = golfsolve(*job, "--plot", tmp_path / "chart.svg").stdout
    assert text.count(" match\n") == 9
    assert text.startswith(golfsolve("batch", *job[1:], "--resume").stdout)
    assert (tmp_path / "rows.csv").read_bytes() == KEY_PATH.read_bytes()
    assert golfsolve(*job[:-1], "-").stdout == KEY_PATH.read_text()
    assert (tmp_path / "chart.svg").exists()


@pytest.mark.parametrize(
    ("won", "deals", "matches"),
    [(26_061, 100_000, True), (26_200, 100_000, False), (275, 1000, True), (330, 1000, False)],
)
def test_what_counts_as_wolters_win_rate(won, deals, matches):
    tally = tally_of("A", [0] * won + [3] * (deals - won))
    assert wolter.compare(tally)[0].matches is matches


def test_a_mismatch_fails(tmp_path):
    misprint = (
        "from golfsolve.surveys.wolter import _WOLTER; _WOLTER['B'].removed_by_seed[79848] = 6"
    )
    (tmp_path / "sitecustomize.py").write_text(misprint)
    result = golfsolve("reproduce", "--count", 64, env={"PYTHONPATH": str(tmp_path)}, status=1)
    assert result.stdout.count("MISMATCH") == 1


def test_bounds_round_outward_and_a_sample_is_never_certain(capsys):
    bounded, all_won = tally_of("B", [2, 1, 1], [-9] * 3), tally_of("C", [-5] * 3)
    show_summaries([bounded, all_won], None)
    text = capsys.readouterr().out
    assert all(figure in text for figure in ("<= 1.4", ">= 33.6", "over 43%", " all\n", "knowing"))
    assert "99.9" not in text


def test_players_in_a_batch(tmp_path):
    path, job = (
        tmp_path / "games.csv",
        ("batch", "--start", 1000, "--count", 9, "-v", "elevator,tripeaks"),
    )
    job += ("--player", "expert,random,Greedy", "-o", path)
    summaries = answers(*job, "--plot", tmp_path / "players.png")
    header, *rows = (whole := path.read_text()).splitlines()
    assert header == "variant,shuffle,seed,player,goal,removed,score"
    assert [each["player"] for each in summaries] == ["random", "greedy", "expert"] * 2
    assert not {"lost", "unknown"} & summaries[0].keys()
    assert {"won", "interval", "scores", "round_won_18", "round_par"} <= summaries[0].keys()
    assert answers("report", path) == summaries
    path.write_text(whole[:700])
    text = golfsolve(*job, "--resume").stdout
    assert path.read_text() == whole
    assert re.search("TriPeaks random +TriPeaks greedy +TriPeaks expert", text)
    assert "par made" not in text
    assert "lost" not in text.lower()

    scores = [int(row.split(",")[-1]) for row in rows[2::6]]
    player = ("-v", "tripeaks", "--player", "expert")
    assert answers("course", *player)[0]["holes"] == scores
    [game] = answers("seed", 1000, *player)
    assert (game["player"], game["score"], game["won"]) == ("expert", scores[0], scores[0] <= 0)
    assert "status" not in game
    board = golfsolve("deal", 1000, "-v", "tripeaks").stdout
    assert answers("solve", "-", *player, stdin=board)[0]["moves"] == game["moves"]


def test_a_summary_opens_with_its_deals_and_keeps_its_order(tmp_path):
    text = golfsolve("batch", "--count", 130, "-o", "deals.csv", cwd=tmp_path).stdout
    assert text.startswith("Politaire seeds 0 to 129\n")
    marks = ("deals.csv", "Win rate", "Mean score", "par made", "B against Golf-A", "35  ", "Worst")
    places = [text.index(mark) for mark in marks]
    assert places == sorted(places)
    assert max(map(len, text.splitlines())) <= 80


def test_a_summary_names_its_file_of_deals(tmp_path):
    (tmp_path / "decks.txt").write_text(golfsolve("deal", 1, "--count", 11, "-v", "B").stdout)
    job = ("batch", "--deals", "decks.txt", "-v", "B")
    assert golfsolve(*job, cwd=tmp_path).stdout.startswith("Deals 1 to 11 of decks.txt\n")
    [summary] = answers(*job, cwd=tmp_path)
    assert [summary[name] for name in ("first_seed", "last_seed", "repeats")] == [1, 11, None]


def test_a_repeated_deal_is_mentioned_and_listed_once():
    text = golfsolve("report", KEY_PATH).stdout
    assert text.count("repeat") == 1
    assert "10 of them repeat" in text
    worst = text.partition("Worst")[2].splitlines()[1]
    assert re.findall(r"(\d+) \(", worst)[0] == "1"
    assert not {"11", "111"} & set(re.findall(r"(\d+) \(", worst))
    assert [each["seed"] for each in answers("report", KEY_PATH)[0]["worst"][:3]] == [1, 11, 111]


def test_the_distribution_is_short_and_counts_every_deal(capsys):
    scores = [0] * 500 + [1] * 300 + [2] * 170 + list(range(5, 35))
    show_summaries([tally_of("B", scores)])
    table = capsys.readouterr().out.partition("\n removed")[2].partition("\n\n")[0]
    rows = re.findall(r"(\d+)(?: to (\d+))? +(\d+) +([\d.]+)%", table)
    assert len(rows) <= 16
    assert sum(int(count) for _, _, count, _ in rows) == len(scores)
    for low, high, count, share in rows:
        within = sum(int(low) <= 35 - score <= int(high or low) for score in scores)
        assert (int(count), float(share)) == (within, within / 10)


@pytest.mark.parametrize(
    ("name", "scores", "bounds", "has_par", "has_worst"),
    [
        ("B", [0, 2], None, True, True),
        ("C", [-3, -1], None, True, False),
        ("tripeaks", [-3, 2], None, False, True),
        ("black-hole", [0, 9], [0, 1], False, False),
    ],
)
def test_only_what_means_something_is_shown(capsys, name, scores, bounds, has_par, has_worst):
    show_summaries([tally_of(name, scores * 50, bounds and bounds * 50)])
    text = capsys.readouterr().out
    assert ("par made" in text, "Worst" in text) == (has_par, has_worst)


@pytest.mark.parametrize(("deals", "shown"), [(40, "25%"), (20_000, "25.0%")])
def test_precision_follows_the_sample(capsys, deals, shown):
    show_summaries([tally_of("A", [0, 1, 2, 3] * (deals // 4))])
    assert re.search("Win rate +(.*)", capsys.readouterr().out)[1] == shown


def test_the_mean_score_has_an_interval():
    scores = [int(row["score"]) for row in key(KEY_PATH.name) if row["variant"] == "A"]
    margin = 1.978524 * np.std(scores, ddof=1) / len(scores) ** 0.5
    expected = [np.mean(scores) - margin, np.mean(scores) + margin]
    assert answers("report", KEY_PATH)[0]["score_interval"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("freedom", "t"),
    [(1, 12.706205), (2, 4.302653), (9, 2.262157), (129, 1.978524), (10**9, 1.959964)],
)
def test_students_t_agrees_with_the_tables(freedom, t):
    assert student_t(freedom) == pytest.approx(t, abs=1e-6)


def test_a_chart_says_when_its_axis_leaves_scores_out(tmp_path):
    from golfsolve.views.charts import save_charts

    for outliers in [], [30, 34]:
        save_charts([tally_of("B", [0, 1] * 5000 + outliers)], tmp_path / "chart.svg")
        assert ("Not drawn: 2 deals" in (tmp_path / "chart.svg").read_text()) == bool(outliers)
