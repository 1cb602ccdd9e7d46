import hashlib
import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from golfsolve import InputError, Position, grade, odds, solve, solve_deals, solve_seeds
from golfsolve.game.view import view_of
from running import DATA, answers, golfsolve, key, refusal

KEY = (DATA / "politaire-golf.csv").read_text()  # an independent solver's first 130 seeds
WHOLE_KEY_SHA256 = (
    "8e1be20323f8eef3b3e8760eb2263a6efb9e096fb8ab0bd44965538b45e91422"  # and its 1,000
)


@pytest.mark.parametrize(
    ("engine", "jobs"), [("sweep", 3), pytest.param("dfs", 2, marks=pytest.mark.slow)]
)
def test_writes_the_key_byte_for_byte(tmp_path, engine, jobs):
    path = tmp_path / "deals.csv"
    golfsolve("batch", "--count", "1k", "--engine", engine, "-j", jobs, "-o", path)
    assert path.read_text().startswith(KEY)
    assert hashlib.sha256(path.read_bytes()).hexdigest() == WHOLE_KEY_SHA256


def key_scores(name):
    return [int(row["score"]) for row in key("politaire-golf.csv") if row["variant"] == name]


@pytest.mark.parametrize("count", [1, 31, 33, 64, 65, 130])
def test_any_count_is_right_whatever_the_vector_width(count):
    expected = key_scores("B")
    assert solve_seeds(range(count), "B", jobs=1)["score"].tolist() == expected[:count]


@settings(max_examples=20)
@given(
    st.lists(st.integers(1, 2**31 - 1), max_size=8),
    st.sampled_from("ABC"),
    st.sampled_from(["politaire", "pysol", "kpat"]),
)
def test_the_engines_agree(seeds, name, shuffle):
    swept, searched = (solve_seeds(seeds, name, shuffle, engine=e) for e in ("sweep", "dfs"))
    assert swept["seed"].tolist() == seeds
    assert np.array_equal(swept, searched)


@pytest.mark.parametrize("name", "ABC")
def test_the_sweep_gives_the_peers_verdicts(name):
    rows = [row for row in key("pysol-verdicts.csv") if row["variant"] == name]
    found = solve_seeds([int(row["seed"]) for row in rows], name, "pysol")
    assert found["status"].tolist() == [row["status"] for row in rows]


@pytest.mark.parametrize("name", ["B", "panther-creek", "double-golf", "all-in-a-row", "tripeaks"])
@pytest.mark.parametrize(
    "options", [{"goal": "win", "budget": 3000}, {"goal": "score", "budget": 40_000}]
)
def test_a_result_owes_nothing_to_threads_or_neighbours(name, options):
    seeds = [1000 + 7 * n % 20 for n in range(20)]
    alone = [solve(Position.from_seed(seed, name), **options) for seed in seeds]
    expected = [
        (n, s.status, s.removed, s.score, s.optimal) for n, s in zip(seeds, alone, strict=True)
    ]
    for jobs in 1, 3:
        assert solve_seeds(seeds, name, jobs=jobs, **options).tolist() == expected


@pytest.mark.slow
def test_any_executor_will_do_and_is_left_open():
    expected = solve_seeds(range(200), "A")
    spawn = multiprocessing.get_context("spawn")
    for executor in ThreadPoolExecutor(2), ProcessPoolExecutor(2, spawn):
        with executor:
            assert np.array_equal(solve_seeds(np.arange(200), "A", executor=executor), expected)
            assert executor.submit(abs, -1).result() == 1


@pytest.mark.parametrize(
    "seeds", [[-1], [1.5], "12", 12, range(2**64), [2**63], np.ones((2, 2), int), [np.ones(2, int)]]
)
def test_bad_seeds(seeds):
    with pytest.raises(InputError, match="seed"):
        solve_seeds(seeds, "A", "pysol")


@pytest.mark.parametrize(
    ("dealt_as", "name"),
    [("A", "C"), ("tripeaks",) * 2, ("all-in-a-row",) * 2, ("B+stock=3",) * 2],
)
def test_a_list_of_positions(dealt_as, name):
    rows = solve_deals([Position.from_seed(seed, dealt_as) for seed in range(1, 6)], name)
    assert rows.tolist() == solve_seeds(range(1, 6), name).tolist()
    assert len(solve_deals([], name)) == 0


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (Position.from_seed(0, "B").after("stock"), "only openings"),
        (view_of(Position.from_seed(0, "B")), "stock is hidden"),
        (Position.from_seed(0, "tripeaks"), "found 28 columns"),
        (7, "expected a Position"),
    ],
)
def test_a_position_that_will_not_do_is_named(second, cause):
    with pytest.raises(InputError, match=f"position 2: .*{cause}"):
        solve_deals([Position.from_seed(1, "B"), second], "B")


def test_an_argument_that_cannot_apply_is_refused():
    deals = [Position.from_seed(1, "B")]
    for call in (
        lambda: solve_deals(deals, "B", "rows,waste,stock"),
        lambda: grade([1], "B", order="rows,waste,stock"),
        lambda: grade(deals, "B", "pysol"),
    ):
        with pytest.raises(InputError, match="is for"):
            call()


def test_importing_the_package_and_its_help_load_nothing_heavy():
    script = (
        "import sys; from golfsolve.cli.group import cli; list(cli.commands.values()); "
        "print({'numba', 'numpy', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_summary_agrees_with_the_key():
    for summary in answers("batch", "--count", 130):
        rows = [row for row in key("politaire-golf.csv") if row["variant"] == summary["variant"]]
        scores = [int(row["score"]) for row in rows]
        won = sum(score <= 0 for score in scores)
        assert [summary[f] for f in ("deals", "won", "lost", "unknown")] == [130, won, 130 - won, 0]
        assert summary["mean_score"] == pytest.approx(np.mean(scores))
        assert summary["mean_removed"] == pytest.approx(np.mean([int(r["removed"]) for r in rows]))
        assert summary["scores"] == {str(score): scores.count(score) for score in scores}
        assert summary["removed"]["35"] == won
        worst = sorted(range(130), key=lambda seed: -scores[seed])[:5]
        assert [each["seed"] for each in summary["worst"]] == worst


def test_rows_to_standard_output_and_the_summary_aside():
    result = golfsolve("batch", "--count", 130, "-v", "c", "-v", "b,A,a", "-o", "-")
    assert result.stdout == KEY
    assert "Win rate" in result.stderr


def test_unknown_deals_are_counted_apart_and_marked():
    arguments = ("batch", "--count", 30, "-v", "panther-creek", "--budget", 400)
    [summary] = answers(*arguments)
    assert summary["unknown"] > 0 < summary["won"]
    assert (
        summary["interval"][0]
        < summary["win_rate"]
        < 1 - summary["lost"] / 30
        <= summary["interval"][1]
    )
    text = golfsolve(*arguments).stdout
    assert all(mark in text for mark in ("Unknown", "<=", ">=", "lower bounds"))


def test_the_last_seed_of_all():
    rows = golfsolve("batch", "--start", 2**63 - 1, "--count", 1, "-v", "C", "-o", "-").stdout
    assert rows.splitlines()[1].startswith(f"C,politaire,{2**63 - 1},")


@pytest.mark.slow
def test_hidden_stock_rows_resume_and_report(tmp_path):
    path, job = tmp_path / "hidden.csv", ("batch", "--hidden-stock", "--start", 1, "-v", "A,B")
    golfsolve(*job, "--count", 1, "-o", path)
    path.write_text(path.read_text() + "A,politaire,2,win,0.0")
    summaries = answers(*job, "--count", 2, "-o", path, "--resume")
    assert path.read_text().splitlines() == [
        "variant,shuffle,seed,goal,value",
        *("A,politaire,1,win,0.000000", "B,politaire,1,win,0.000615"),
        *("A,politaire,2,win,0.088566", "B,politaire,2,win,0.106150"),
    ]
    assert summaries == answers("report", path, path)
    assert (
        summaries[0].items()
        >= {"variant": "A", "deals": 2, "goal": "win", "mean": 0.044283}.items()
    )
    assert "chance to win" in golfsolve("report", path).stdout
    assert "goal 'win'" in refusal(*job, "--goal", "score", "-o", path, "--resume")
    assert "not this job's file" in refusal("batch", "-o", path, "--resume")


def test_hidden_stock_scores():
    [summary] = answers(
        "batch", "--hidden-stock", "--goal", "score", "--start", 1, "--count", 1, "-v", "A"
    )
    assert summary["mean"] == odds(Position.from_seed(1, "A"), "score").value


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--count 0", "too small"),
        ("--count 1.5", "not a whole number"),
        ("--count 1,00", "not a whole number"),
        ("--start -1", "out of range"),
        (f"--start {2**63 - 1} --count 2", "2^63"),
        (f"--shuffle pysol --start {2**63}", "2^63"),
        ("--shuffle kpat --start 0", "from 1"),
        ("-v golf", "ambiguous"),
        ("-v A,,B", "unknown variant"),
        ("-j 0", "too small"),
        ("-v black-hole --engine sweep", "fewer tableaus"),
        ("-v B+must-play --engine sweep", "free to draw"),
        ("--engine sweep --budget 5", "no nodes"),
        ("-v black-hole --hidden-stock", "--player expert"),
        ("--hidden-stock --budget 5", "no budget"),
        ("--resume --force", "choose one"),
        ("--plot chart.gif", ".png, .svg or .pdf"),
        ("--plot nowhere/chart.png", "folder does not exist"),
        ("-o nowhere/deals.csv", "folder does not exist"),
        ("-o .", "cannot write"),
        ("-o x.png --plot x.png", "already uses that file"),
        ("-o - --force", "no file to replace"),
        ("--order rows,waste,stock", "add --deals"),
        ("--player greedy --engine dfs", "no budget or engine"),
        ("--player greedy --goal score", "only by the expert"),
        ("-v B+stock=9..8", "backward"),
        ("-o - --resume", "regular file"),
        ("--colour", "No such option"),
    ],
)
def test_bad_usage_is_one_line_before_any_work(tmp_path, arguments, cause):
    assert cause in refusal("batch", "-o", "deals.csv", *arguments.split(), cwd=tmp_path)
    assert not list(tmp_path.iterdir())
