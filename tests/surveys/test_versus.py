"""Comparisons on the same deals, and the count of repeated deals."""

from itertools import pairwise

import numpy as np
import pytest

from golfsolve import Position
from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import RepeatedSeeds, count_repeats
from golfsolve.surveys import csv_input
from golfsolve.surveys.scores import student_t
from running import DATA, answers, golfsolve

HEADER, *ROWS = (DATA / "politaire-golf.csv").read_text().splitlines()
SCORES = {name: np.array([int(r.split(",")[5]) for r in ROWS if r[0] == name]) for name in "ABC"}


def table(rows):
    return "\n".join([HEADER, *rows]) + "\n"


def rows_of(**seeds):
    return table(row for row in ROWS if int(row.split(",")[2]) in seeds.get(row[0], ()))


def check(versus, this, other, seeds):
    ours, theirs = SCORES[this][seeds], SCORES[other][seeds]
    wins, gaps = (ours <= 0).astype(int) - (theirs <= 0), ours - theirs

    def normal_interval(values):
        margin = student_t(len(values) - 1) * values.std(ddof=1) / len(values) ** 0.5
        return [values.mean() - margin, values.mean() + margin]

    assert versus == {
        "variant": other,
        "player": None,
        "deals": len(seeds),
        "only_this": (wins == 1).sum(),
        "only_other": (wins == -1).sum(),
        "win_rate_gap": pytest.approx(wins.mean()),
        "win_rate_interval": pytest.approx(normal_interval(wins), abs=2 / len(seeds)),
        "score_gap": pytest.approx(gaps.mean()),
        "score_interval": pytest.approx(normal_interval(gaps)),
    }


def test_each_game_is_compared_with_the_one_before():
    first, second, third = answers("batch", "--count", 130)
    assert first["versus"] is None
    check(second["versus"], "B", "A", range(130))
    check(third["versus"], "C", "B", range(130))


def test_a_report_compares_the_shared_deals_though_a_game_turns_up_late(monkeypatch):
    monkeypatch.setattr(csv_input, "_BLOCK_ROWS", 7)
    monkeypatch.setattr(csv_input, "_GATHERED_ROWS", 7)
    saved = rows_of(A=range(100), B=range(60, 130), C=range(0, 130, 2))
    _, second, third = answers("report", "-", stdin=saved)
    check(second["versus"], "B", "A", range(60, 100))
    check(third["versus"], "C", "B", range(60, 130, 2))
    assert (second["first_seed"], second["last_seed"]) == (60, 129)


def test_a_report_says_when_deals_are_unrelated():
    saved = rows_of(A=range(50), B=range(50, 100))
    assert answers("report", "-", stdin=saved)[1]["versus"] is None
    text = golfsolve("report", "-", stdin=saved).stdout
    assert "seeds 50 to 99: Golf-B" in text
    assert "different deals" in text
    assert "not compared deal by deal, since they share no seed" in text


def test_unknown_deals_are_left_out_and_bounds_give_no_score():
    rows = [
        *("A,politaire,1,unknown,30,5,false,win,9", "B,politaire,1,won,35,0,true,win,9"),
        *("A,politaire,2,won,35,0,true,win,9", "B,politaire,2,lost,33,2,true,win,9"),
    ]
    versus = answers("report", "-", stdin=table(rows))[1]["versus"]
    assert [versus[n] for n in ("deals", "only_this", "only_other", "score_gap")] == [1, 0, 1, 2]
    rows += "A,politaire,3,lost,30,5,false,win,9", "B,politaire,3,lost,34,1,true,win,9"
    versus = answers("report", "-", stdin=table(rows))[1]["versus"]
    assert [versus[n] for n in ("deals", "score_gap", "score_interval")] == [2, None, None]


def test_only_games_that_deal_alike_are_compared():
    job = ("batch", "--count", 9, "-v", "B,C+must-play,tripeaks,thieves", "--player")
    summaries = answers(*job, "random,greedy")
    rivals = [each["versus"] and tuple(each["versus"].values())[:2] for each in summaries]
    assert rivals == [
        *(None, ("B", "random"), ("B", "greedy"), ("C+must-play", "random")),
        *(None, ("tripeaks", "random"), None, ("thieves", "random")),
    ]


def test_the_true_reason_is_given_for_no_comparison():
    text = golfsolve("batch", "--count", 9, "-v", "B,thieves", "--player", "random").stdout
    assert "since they deal different cards" in " ".join(text.split())
    rows = "A,politaire,1,unknown,30,5,false,win,9", "B,politaire,1,won,35,0,true,win,9"
    text = golfsolve("report", "-", stdin=table(rows)).stdout
    assert "since no deal has a verdict in both" in " ".join(text.split())


@pytest.mark.parametrize("shuffle", ["politaire", "pysol"])
def test_games_that_differ_in_stock_are_compared_deal_by_deal(shuffle):
    short, whole = (Position.from_seed(1000, name, shuffle) for name in ("C+stock=9", "C"))
    assert (short.columns, short.waste, short.stock) == (
        whole.columns,
        whole.waste,
        whole.stock[:9],
    )
    job = ("batch", "--start", 1000, "--count", 60, "--shuffle", shuffle)
    summaries = answers(*job, "-v", "C+stock=9..13")
    for fewer, more in pairwise(summaries):
        versus = more["versus"]
        assert (versus["variant"], versus["deals"]) == (fewer["variant"], 60)
        assert (versus["only_this"], versus["only_other"]) == (more["won"] - fewer["won"], 0)


def test_whole_decks_from_a_file_serve_a_range_of_stocks():
    decks, games = (
        golfsolve("deal", 1000, "--count", 20, "-v", "C").stdout,
        ("-v", "C+stock=14..16"),
    )
    of_file = answers("batch", "--deals", "-", *games, stdin=decks)
    of_seeds = answers("batch", "--start", 1000, "--count", 20, *games)
    assert [each["versus"] for each in of_file] == [each["versus"] for each in of_seeds]


@pytest.mark.parametrize(
    "seeds",
    [
        range(250),
        [11, 12, 22, 111, 121, 1111, 1212, 1221, 121212, 123123, 123123123],
        [1, 123456789, 10**18 + 1, 123456789123456789, int("1" * 19), 2**63 - 1],
    ],
)
def test_repeats_are_the_seeds_that_deal_the_same_cards(seeds):
    seeds = sorted(seeds)
    deals = [Position.from_seed(seed, "A") for seed in seeds]
    finder = RepeatedSeeds(SHUFFLES["politaire"])
    found = np.concatenate([finder.find(part) for part in np.array_split(np.array(seeds), 3)])
    assert found.tolist() == [deal in deals[:number] for number, deal in enumerate(deals)]


@pytest.mark.parametrize(
    ("shuffle", "count", "repeats"),
    [("politaire", 10_000, 108), ("politaire", 10**6, 1098), ("pysol", 10_000, 0)],
)
def test_the_number_of_repeats(shuffle, count, repeats):
    assert count_repeats(SHUFFLES[shuffle], range(count)) == repeats
