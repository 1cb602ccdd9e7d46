"""What each release stored still opens, and programs that follow its manual still work.

The files in `data/release-*` came from those releases: never edit them.
"""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, replace

import pytest

import golfsolve as package
from golfsolve.game.view import view_of
from running import DATA, answers, golfsolve

RELEASES = sorted(DATA.glob("release-*"))
RELEASE = RELEASES[0]
ANSWERS = [
    pytest.param(release, case := json.loads(line), id=f"{release.name} {case['command']}")
    for release in RELEASES
    for line in (release / "answers.jsonl").read_text().splitlines()
]
JOBS = [
    pytest.param(release, name, job, id=f"{release.name} {name}")
    for release in RELEASES
    for name, job in json.loads((release / "jobs.json").read_text()).items()
]
# These keep their meaning, but not their value: they are wording, or statistics that may improve.
FREE = {"error", "notices", "interval", "score_interval", "repeats"}


def as_released(now, then):
    """An answer without the fields that it has gained, and with the free ones as they were."""
    if isinstance(then, dict):
        assert then.keys() <= now.keys()
        # A line that is not proven best may give way to another.
        free = FREE | {"moves", "removed", "score"} if then.get("variant") == "black-hole" else FREE
        return {k: v if k in free else as_released(now[k], v) for k, v in then.items()}
    if isinstance(then, list):
        return [as_released(*pair) for pair in zip(now, then, strict=True)]
    return pytest.approx(now, abs=1e-6) if isinstance(then, float) else now


@pytest.mark.parametrize(("release", "case"), ANSWERS)
def test_json_fields_keep_their_values(release, case):
    status, typed = int("illegal" in case["command"]), case.get("stdin", "")
    now = answers(*case["command"].split(), cwd=release, status=status, stdin=typed)
    assert as_released(now, case["answers"]) == case["answers"]


@pytest.mark.parametrize(("release", "name", "job"), JOBS)
def test_a_saved_csv_resumes(release, name, job, tmp_path):
    whole, file = (release / name).read_text(), tmp_path / name
    kept = whole[: whole.index("\n", len(whole) // 2) + 1]
    file.write_text(whole[: len(kept) + 9], newline="")
    words = ["batch"] * job.startswith("-") + job.split()
    words += ["--order", "rows,waste,stock"] * ("--deals" in job and "--order" not in job)
    golfsolve(*words, "-o", file, "--resume", cwd=release)
    now = file.read_text()
    assert now.startswith(kept)
    for old, new in zip(whole.splitlines(), now.splitlines(), strict=True):
        # An unproven score or the expert's may improve, and a grade may now be a harder one.
        end = 4 if ",false," in old or ",expert," in old else -1 if words[0] == "grade" else None
        assert old.split(",")[:end] == new.split(",")[:end]


SAVED = json.loads((DATA / "release-1.1" / "saved-positions.json").read_text())


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_game_opens_where_it_stopped(name):
    [state] = answers("play", DATA / "release-1.1" / name)
    assert as_released(state["position"], SAVED[name]) == SAVED[name]
    assert answers("check", DATA / "release-1.1" / name)[0]["legal"]


def test_board_text():
    assert golfsolve("deal", 1004, "-v", "tripeaks").stdout == (RELEASE / "peaks.txt").read_text()
    view = view_of(package.Position.from_seed(7, "tripeaks"))
    assert package.Position.parse((RELEASES[2] / "view.txt").read_text(), "tripeaks", True) == view


def test_a_program_over_the_public_names():
    assert issubclass(package.InputError, ValueError)
    assert issubclass(package.RunError, RuntimeError)

    peaks = package.Position.from_seed(seed=1004, variant="tripeaks", shuffle="politaire")
    assert (len(peaks.columns), peaks.columns[:2], peaks.waste) == (28, (("3D",), ("7S",)), "2D")
    assert (peaks.stock[:2], peaks.variant.name) == (("KD", "TC"), "tripeaks")
    text = (RELEASE / "peaks.txt").read_bytes()
    assert package.Position.parse(text=text, variant="tripeaks", rows=False) == peaks
    assert package.Position(peaks.variant, peaks.columns, peaks.waste, peaks.stock) in {peaks}
    assert replace(peaks, columns=(*peaks.columns[:27], ())).columns[27] == ()

    solution = package.solve(package.Position.from_seed(98270, "A"), goal="score", budget=None)
    assert solution == package.Solution("lost", 1, 34, True, solution.moves)
    assert astuple(solution)[:4] == ("lost", 1, 34, True)
    assert solution.moves[-1] == package.Move(source=6, card="7H")

    hidden = package.Position.parse((RELEASE / "board.txt").read_text(), "B", hidden_stock=True)
    chances = package.odds(hidden, goal="win")
    assert isinstance(chances, package.Odds)
    assert (chances.value, chances.moves[0].value) == pytest.approx((0.7, 0.7))
    assert {(move.source, move.card) for move in chances.moves} >= {("stock", None), (3, "6C")}

    with ThreadPoolExecutor(2) as pool:
        rows = package.solve_seeds(
            [98270, 0],
            "B",
            "politaire",
            goal=None,
            budget=None,
            engine="dfs",
            jobs=2,
            executor=pool,
        )
    assert rows.dtype.names == ("seed", "status", "removed", "score", "optimal")
    assert rows.tolist() == [(98270, "lost", 1, 34, True), (0, "won", 35, -3, True)]
