"""What `batch` and `reproduce` print."""

import re

import numpy as np
import pytest
from click import unstyle

from golfsolve import __version__
from golfsolve.notation.games import find_variant
from golfsolve.surveys import wolter
from golfsolve.surveys.measures import Solved
from golfsolve.surveys.scores import student_t
from golfsolve.views.charts import chart_of
from golfsolve.views.summaries import summary_lines
from running import DATA, answers, golfsolve, key

KEY_PATH = DATA / "politaire-golf.csv"


def tally_of(name, scores, bounds=None):
    measure, seeds = Solved(find_variant(name), "politaire"), np.arange(len(scores))
    tally = measure.new_tally()
    tally.add(measure.rows_from(seeds, np.array(scores), np.array(bounds or scores)))
    return tally


def text_of(*tallies):
    return unstyle("\n".join(summary_lines(tallies)))


def test_reproduce_on_a_sample(tmp_path):
    job = ("reproduce", "--count", 130, "-o", tmp_path / "rows.csv")
    text = golfsolve(*job, "--plot", tmp_path / "chart.svg").stdout
    assert text.startswith("Every figure that a sample can judge matches Jan Wolter's")
    assert re.search("Seed 98270 removes +1 +1 +1 +1 +35 +35\n", text)
    assert text.endswith(golfsolve("batch", *job[1:], "--resume").stdout)
    assert (tmp_path / "rows.csv").read_bytes() == KEY_PATH.read_bytes()
    assert golfsolve(*job[:-1], "-").stdout == KEY_PATH.read_text()
    assert (tmp_path / "chart.svg").exists()


@pytest.mark.parametrize(
    ("won", "deals", "matches"),
    [(26_061, 100_000, True), (26_200, 100_000, False), (275, 1000, True), (330, 1000, False)],
)
def test_what_counts_as_wolters_win_rate(won, deals, matches):
    tally = tally_of("A", [0] * won + [3] * (deals - won))
    assert wolter.compare(tally).figures[0].matches is matches


def test_a_mismatch_fails(monkeypatch):
    monkeypatch.setitem(wolter._WOLTER["B"].removed_by_seed, 79848, 6)
    result = golfsolve("reproduce", "--count", 64, status=1)
    assert result.stdout.startswith("Some figures do NOT match")
    assert result.stdout.count("MISMATCH") == 1


def test_bounds_round_outward_and_a_sample_is_never_certain():
    bounded, all_won = tally_of("B", [2, 1, 1], [-9] * 3), tally_of("C", [-5] * 3)
    text = text_of(bounded, all_won)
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
    assert [each["variant"] for each in summaries[::3]] == ["elevator", "tripeaks"]
    assert not {"lost", "unknown"} & summaries[0].keys()
    assert {"won", "interval", "scores", "round_won_18", "round_par"} <= summaries[0].keys()
    assert answers("report", path) == summaries[3:] + summaries[:3]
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
    assert text.endswith(f"Made by golfsolve {__version__}.\n")
    assert answers("report", KEY_PATH)[0]["version"] == __version__
    assert max(map(len, text.splitlines())) <= 80


def test_a_summary_names_its_file_of_deals_and_counts_its_repeats(tmp_path, monkeypatch):
    (tmp_path / "decks.txt").write_text(golfsolve("deal", 1, "--count", 50, "-v", "B").stdout)
    job = ("batch", "--deals", "decks.txt", "-v", "B")
    text = golfsolve(*job, cwd=tmp_path).stdout
    assert text.startswith("Deals 1 to 50 of decks.txt\n4 of them repeat an earlier deal.\n")
    monkeypatch.setattr("golfsolve.dealing.sources._COMPARED_AT_ONCE", 7)  # so, several passes
    for part in (), ("--start", 3), ("--count", 22):
        [of_file] = answers(*job, *part, cwd=tmp_path)
        [of_seeds] = answers("batch", "-v", "B", "--start", 1, "--count", of_file["deals"], *part)
        assert of_file["repeats"] == of_seeds["repeats"] > 0


@pytest.mark.parametrize(("count", "is_mentioned"), [(800, True), (1000, False)])
def test_repeats_are_mentioned_from_2_percent(count, is_mentioned):
    tally = tally_of("B", [0] * count)
    assert ("repeat" in text_of(tally)) == (tally.repeats / count >= 0.02) == is_mentioned


def test_a_repeated_deal_is_mentioned_and_listed_once():
    text = golfsolve("report", KEY_PATH).stdout
    assert text.count("repeat") == 1
    assert "10 of them repeat" in text
    worst = text.partition("Worst")[2].splitlines()[1]
    assert re.findall(r"(\d+) \(", worst)[0] == "1"
    assert not {"11", "111"} & set(re.findall(r"(\d+) \(", worst))
    assert [each["seed"] for each in answers("report", KEY_PATH)[0]["worst"][:3]] == [1, 11, 111]


def test_the_distribution_is_short_and_counts_every_deal():
    scores = [0] * 500 + [1] * 300 + [2] * 170 + list(range(5, 35))
    table = text_of(tally_of("B", scores)).partition("Removed")[2].partition("\n\n")[0]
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
def test_only_what_means_something_is_shown(name, scores, bounds, has_par, has_worst):
    text = text_of(tally_of(name, scores * 50, bounds and bounds * 50))
    assert ("par made" in text, "Worst" in text) == (has_par, has_worst)


@pytest.mark.parametrize(("deals", "shown"), [(40, "25%"), (20_000, "25.0%")])
def test_precision_follows_the_sample(deals, shown):
    assert (
        re.search("Win rate +(.*)", text_of(tally_of("A", [0, 1, 2, 3] * (deals // 4))))[1] == shown
    )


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


@pytest.mark.parametrize(
    ("deals", "shown"), [(120, "about 30%"), (3000, "27%"), (300_000, "26.7%")]
)
def test_a_rounds_chance_is_rounded_to_what_the_sample_supports(deals, shown):
    tally = tally_of("B", [-1, -1, 1, 1, 1] * (deals // 5))  # five -1s of nine: 26.66%
    assert re.search("round won +(.*)", text_of(tally))[1] == shown


def test_a_chart_says_when_its_axis_leaves_deals_out():
    for outliers in [], [30, 34]:
        chart = chart_of([tally_of("B", [0, 1] * 5000 + outliers)], "svg")
        assert chart.count(b"Not drawn: 2 deals") == len(outliers)  # under each of the two panels


# Many games


def test_a_range_gives_a_row_for_each_game_and_report_gives_the_same(tmp_path):
    path, chart = tmp_path / "rows.csv", tmp_path / "chart.svg"
    job = ("batch", "--start", 1000, "--count", 40, "--player", "random,ordinary")
    text = golfsolve(*job, "-v", "tripeaks+stock=8..23", "-o", path, "--plot", chart).stdout
    assert re.findall(r"(?m)^stock=(\d+) ", text) == [str(n) for n in range(8, 24)]
    assert max(map(len, text.splitlines()[2:])) <= 80
    assert golfsolve("report", path).stdout == text.replace(f"The rows are in {path}.\n", "")
    assert all(word in chart.read_text() for word in ("Cards in the stock", "Ordinary"))
    [alone] = answers(*job[:-1], "ordinary", "-v", "tripeaks+stock=20")
    assert re.search(r"stock=20 .* (\d+)% \(\d+ to \d+\)\n", text)[1] == f"{alone['won'] * 2.5:.0f}"

    names = [row.split(",")[0] for row in path.read_text().splitlines()[1:33:2]]
    assert names == sorted(names)  # rows keep their order, so the file resumes in any order typed
    whole = path.read_bytes()
    text = golfsolve(*job, "-v", "tripeaks,tripeaks+stock=8..22", "-o", path, "--resume").stdout
    assert (re.findall(r"(?m)^stock=(\d+) ", text)[:2], path.read_bytes()) == (["23", "8"], whole)


@pytest.mark.parametrize(
    ("games", "names"),
    [
        ("B+3..7x5", "Golf-B 3x5 4x5 5x5 6x5 7x5"),
        ("C+4x3..5+jokers=1,C+4x3..4+jokers=1+stock=9", "Golf-C+jokers=1 4x3+stock=40"),
        ("C,B,A,thieves,B+stock=3", "Game Golf-C Golf-B Golf-A Thieves Golf-B+stock=3"),
        (f"{DATA / 'twin-peaks.toml'}+stock=6..10", "twin-peaks stock=6 stock=7"),
        (f"B,{DATA / 'twin-peaks.toml'}+stock=7..10", "Game Golf-B twin-peaks+stock=7"),
    ],
    ids=lambda text: text[-20:],
)
def test_rows_are_named_by_what_differs(games, names):
    text = golfsolve(
        "batch", "--start", 1000, "--count", 3, "--player", "random", "-v", games
    ).stdout
    rows = text.split("\n\n")[1].splitlines()[1:]
    assert " ".join(row.split()[0] for row in rows).startswith(names)
    assert "@" not in text
