import itertools
import random
from functools import partial
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from golfsolve import InputError
from golfsolve.notation.games import find_variant
from golfsolve.surveys import csv_input
from golfsolve.surveys.csv_input import Saved, summarise
from golfsolve.surveys.measures import Hidden, Solved
from golfsolve.surveys.scores import wilson_interval
from running import DATA, answers, golfsolve, refusal

KEY_PATH = DATA / "politaire-golf.csv"
KEY = KEY_PATH.read_text()
HEADER, *ROWS = KEY.splitlines()
HIDDEN = "variant,shuffle,seed,goal,value\nB,politaire,1,win,0.000615\nB,politaire,2,win,0.106150\n"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")

    def summaries(*contents):
        sources = []
        for number, content in enumerate(contents):
            path = folder / f"{number}.csv"
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
            sources.append(Saved(path.name, partial(path.open, "rb")))
        return [summary.as_json() for summary in summarise(sources).tallies]

    return summaries


def table(*rows):
    return "\n".join([HEADER, *rows]) + "\n"


def each_line(change):
    return "".join(",".join(change(line.split(","))) + "\n" for line in KEY.splitlines())


def test_a_report_equals_its_batchs_summary():
    expected = answers("batch", "--count", 130)
    assert answers("report", KEY_PATH) == answers("report", "-", stdin=KEY) == expected


SAVED = {
    "semicolons": KEY.replace(",", ";"),
    "sep line": "sep=;\n" + KEY.replace(",", ";"),
    "tabs in UTF-16": KEY.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "BOM": KEY.encode("utf-8-sig"),
    "old Mac": KEY.replace("\n", "\r"),
    "capitals": KEY.upper(),
    "German truth": KEY.replace("true", "WAHR"),
    "spaces": KEY.replace(",", " , "),
    "quoted": each_line(lambda cells: [f'"{cell}"' for cell in cells]),
    "reordered": each_line(reversed),
    "added columns": each_line(lambda cells: ["n", *cells, '"a, ""note""\nof two lines"']).replace(
        '"a, ""note""\nof two lines"', "note", 1
    ),
    "title and empty rows": ("Größe,,\n\n" + KEY.replace("\nA", "\n,,,,,,,,\n\nA")).encode(
        "cp1252"
    ),
    "trimmed rows": KEY.replace(",\n", "\n"),
    "re-sorted": table(*sorted(ROWS, key=lambda row: row.split(",")[5])),
    "joined": table(*ROWS[:200]) + table(*ROWS[150:]),
    "decimals": KEY.replace(",35,", ",35.0,").replace(",-", ",\u2212"),
}


@pytest.mark.parametrize("form", SAVED)
def test_after_a_spreadsheet(report, form):
    assert report(SAVED[form]) == report(KEY)


@settings(max_examples=40)
@given(st.randoms(use_true_random=True), st.booleans())
def test_shards_merge_however_they_overlap(report, rng, disorder):
    expected = report(KEY)
    cuts = [0, *sorted(rng.sample(range(len(ROWS)), 4)), len(ROWS)]
    shards = [ROWS[max(a - rng.randrange(50), 0) : b] for a, b in itertools.pairwise(cuts)]
    shards += [ROWS[:: rng.randint(2, 9)], []]
    if disorder:
        rng.shuffle(rng.choice(shards))
    rng.shuffle(shards)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(csv_input, "_BLOCK_ROWS", rng.randint(1, 20))
        patch.setattr(csv_input, "_GATHERED_ROWS", rng.randint(1, 20))
        assert report(*(table(*shard) for shard in shards)) == expected


UNKNOWN = "A,politaire,7,unknown,30,5,false,win,10"
LOST = "A,politaire,7,lost,20,15,false,win,99"
PROVEN = "A,politaire,7,lost,33,2,true,score,"
WON = "A,politaire,7,won,35,0,false,win,99"


@pytest.mark.parametrize(
    ("rows", "score"), [((UNKNOWN, LOST), 15), ((UNKNOWN, LOST, PROVEN), 2), ((UNKNOWN, WON), 0)]
)
def test_the_better_proven_row_wins(report, rows, score):
    for order in itertools.permutations(rows):
        [summary] = report(*map(table, order))
        assert (summary["deals"], summary["unknown"], summary["scores"]) == (1, 0, {score: 1})


@pytest.mark.parametrize(
    "rows",
    [
        (WON, LOST),
        (PROVEN, PROVEN.replace("33,2", "32,3")),
        (PROVEN, UNKNOWN.replace("30,5", "34,1")),
        (WON.replace("false", "true"), WON.replace("35,0", "35,-1")),
    ],
)
def test_contradictions_name_both_rows(report, rows):
    with pytest.raises(
        InputError, match=r"seed 7 under Golf-A: 0.csv, line 2 says .* 1.csv, line 2"
    ):
        report(*map(table, rows))


def test_shuffles_are_summed_up_apart(report):
    summaries = report(table(PROVEN, WON.replace("politaire", "pysol")))
    assert [(each["shuffle"], each["won"]) for each in summaries] == [
        ("politaire", 0),
        ("pysol", 1),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (PROVEN.replace("7", "1.2E+11"), r"the seed '1.2E\+11' may have lost digits"),
        (PROVEN.replace("7", "1.000"), "the seed '1.000' is not a plain whole number"),
        (PROVEN.replace("7", ""), "the seed '' is not"),
        (PROVEN.replace("7", "-7"), "seed -7 is out of range"),
        (PROVEN.replace("7", "9" * 19), "seed 9+ is out of range"),
        (PROVEN.replace("politaire,7", "kpat,0"), "seed 0 is out of range"),
        (PROVEN.replace("A", "Z"), "unknown variant"),
        (PROVEN.replace("lost", "won"), "no deal of Golf-A can have status won, removed 33"),
        (PROVEN.replace("33", "32"), "no deal of Golf-A can have"),
        (PROVEN.replace("true", "maybe"), "optimal is 'maybe'"),
        (PROVEN.replace("score", "sco"), "unknown goal"),
        (PROVEN + '"', "a quote is out of place"),
        (PROVEN[:18], "the row has 4 cells"),
        (PROVEN + PROVEN, "the row has 17 cells"),
        (PROVEN.replace("lost", "\x1b[2J"), r"the status '\\x1b\[2J'"),
        ("x" * 100_000, "the line is far too long"),
    ],
    ids=lambda text: text[:30],
)
def test_damage_is_named_with_its_line(report, row, cause):
    with pytest.raises(InputError, match=f"0.csv, line 103: {cause}"):
        report("A title\n" + table(*ROWS[:100], row, *ROWS[100:]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a batch file"),
        (HEADER, "no deals"),
        (KEY.replace("status", "state"), "no status column"),
        (KEY.replace("goal", "seed"), "two columns are named seed"),
        (b"PK\3\4\0\0", "not a text file"),
        (HIDDEN.replace("0.106150", "106150"), "line 3: the value '106150' is not from 0 to 1"),
        (HIDDEN.replace("0.106150", "nan"), "line 3: the value"),
        (HIDDEN + "B,politaire,2,win,0.2", "contradict"),
    ],
    ids=lambda text: text[:20],
)
def test_files_that_will_not_do(report, content, cause):
    with pytest.raises(InputError, match=cause):
        report(content)


@settings(max_examples=200)
@given(st.integers(0, 400), st.binary(max_size=6))
def test_arbitrary_damage_gives_a_summary_or_our_error(report, place, noise):
    content = KEY.encode()[:400]
    try:
        assert (
            1
            <= sum(each["deals"] for each in report(content[:place] + noise + content[place:]))
            <= 9
        )
    except InputError as error:
        assert str(error).isprintable()


def test_hidden_values_after_a_spreadsheet(report):
    saved = HIDDEN.replace(",", ";").replace("0.000615", "6,15E-04").replace("0.106150", "0,10615")
    assert report(saved) == report(HIDDEN)


def tally_of(scores, bounds=None):
    measure, seeds = Solved(find_variant("B"), "politaire"), np.arange(len(scores))
    tally = measure.new_tally()
    tally.add(measure.rows_from(seeds, np.array(scores), np.array(bounds or scores)))
    return tally


def test_intervals():
    assert wilson_interval(45077, 100_000) == pytest.approx((0.4477, 0.4539), abs=5e-5)
    tally = tally_of([0] * 5 + [3] * 5, [0] * 5 + [3] * 2 + [-16] * 3)
    assert tally.interval == (wilson_interval(5, 10)[0], wilson_interval(8, 10)[1])

    values = Hidden(find_variant("B"), "politaire", "win").new_tally()
    sample = np.array([random.Random(n).randrange(10**6) for n in range(50)])
    values.add(values.measure.new_rows(seed=np.arange(50), value=sample / 10**6))
    spread = 2.009575 * sample.std(ddof=1) / 50**0.5
    assert values.interval == pytest.approx((sample.mean() + np.array([-spread, spread])) / 10**6)


def test_round_chances_equal_a_count_of_all_rounds():
    totals = [sum(holes) for holes in itertools.product([-4, 1, 12], repeat=9)]
    expected = [sum(total <= most for total in totals) / 3**9 for most in (0, 45)]
    assert tally_of([-4, 1, 12]).round_chances() == pytest.approx(expected)


def test_a_chart(tmp_path):
    chart, hidden = tmp_path / "chart.PNG", tmp_path / "hidden.csv"
    hidden.write_text(HIDDEN + "B,politaire,1,score,12.919563\n")
    golfsolve("report", KEY_PATH, hidden, "--plot", chart)
    assert chart.read_bytes().startswith(b"\x89PNG")
    assert "it exists" in refusal("report", KEY_PATH, "--plot", chart)
    assert sorted(tmp_path.iterdir()) == [chart, hidden]


@pytest.mark.slow
def test_a_chart_ignores_the_users_matplotlib_settings(tmp_path):
    plain, styled = tmp_path / "plain.svg", tmp_path / "styled.svg"
    golfsolve("report", KEY_PATH, "--plot", plain)
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}):
        golfsolve("report", KEY_PATH, "--plot", styled)
    assert styled.read_bytes() == plain.read_bytes()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("content", [table(PROVEN), KEY], ids=["buffered", "written at once"])
def test_a_full_temporary_disk_is_not_blamed_on_the_input(monkeypatch, content):
    open_full_disk = partial(Path("/dev/full").open, "w+b")
    monkeypatch.setattr("tempfile.TemporaryFile", lambda **_: open_full_disk())
    monkeypatch.setattr(csv_input, "_BYTES_IN_MEMORY", 1)
    error = golfsolve("report", "-", stdin=content, status=1).stderr
    assert "temporary file: No space left" in error


def test_a_chart_of_players_leaves_out_no_other_kind(tmp_path):
    chart, hidden, played = (tmp_path / name for name in ("chart.svg", "hidden.csv", "played.csv"))
    hidden.write_text(HIDDEN + "B,politaire,1,score,12.919563\n")
    golfsolve("batch", "-v", "B", "--count", 5, "--player", "greedy", "-o", played)
    golfsolve("report", played, hidden, "--plot", chart)
    assert "Greedy" in chart.read_text()
    assert "Stock face down" in chart.read_text()


@pytest.mark.parametrize(
    ("module", "option"),
    [("matplotlib", "--plot=chart.png"), ("distributed", "--scheduler=127.0.0.1:1")],
)
def test_a_missing_extra_is_named_before_any_work(tmp_path, module, option):
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules['{module}'] = None")
    env = {"PYTHONPATH": str(tmp_path)}
    assert f"pip install {module}" in refusal("batch", option, "-o", "x.csv", env=env, cwd=tmp_path)
    assert not (tmp_path / "x.csv").exists()
