"""A batch's file survives whatever stops the batch. These use real processes."""

import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from golfsolve import InputError
from golfsolve.cli.group import cli
from golfsolve.notation.games import find_variants
from golfsolve.surveys.csv_output import CsvFile
from golfsolve.surveys.measures import choose_measure
from running import COMMAND, DATA, answers, golfsolve, has_rows, refusal, start, wait_for

KEY = (DATA / "politaire-golf.csv").read_bytes()
RELEASE = Path(__file__).with_name("release-1.2")  # what that version wrote: never edit
JOB = ("batch", "--count", 130)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "deals.csv"


@posix_only
@pytest.mark.parametrize("how", [pytest.param("SIGKILL", marks=pytest.mark.slow), "SIGINT"])
def test_a_stopped_run_resumes_to_the_same_bytes(path, tmp_path, how):
    with start("batch", "--count", "1000M", "--engine", "dfs", "-o", path) as process:
        wait_for(has_rows(path, 200), process)
        process.send_signal(signal.Signals[how])
        errors = process.communicate(timeout=120)[1]
    if how == "SIGINT":
        assert (process.returncode, errors.splitlines()[-1]) == (130, "Interrupted.")
        assert "--resume continues it" in errors
        assert path.read_bytes().endswith(b",true,score,\n")
    job = ("batch", "--count", path.read_bytes().count(b"\n") // 3 + 100)
    assert answers(*job, "-o", path, "--resume") == answers(*job, "-o", tmp_path / "unbroken.csv")
    assert path.read_bytes() == (tmp_path / "unbroken.csv").read_bytes()


@posix_only
@pytest.mark.parametrize("job", ["solve_seeds([1000], game, **endless)", "solve(deal, **endless)"])
def test_ctrl_c_stops_a_search_that_would_never_end(job):
    """In a program, which unlike the command waits for its threads before it ends."""
    program = f"""
import signal, threading
from golfsolve import Position, solve, solve_seeds
from golfsolve.search.searcher import Runner

def interrupt_once(self, *arguments):
    Runner.continue_depth_first = go_on
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

go_on, Runner.continue_depth_first = Runner.continue_depth_first, interrupt_once
game, endless = "panther-creek", dict(goal="score", budget=2**60)
deal = Position.from_seed(1000, game)
try:
    {job}
except KeyboardInterrupt:
    print("heard")
"""
    assert subprocess.check_output([sys.executable, "-c", program], timeout=240) == b"heard\n"


@posix_only
def test_a_full_disk_leaves_whole_rows(path):
    import resource

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    env = {"PYTHONDONTWRITEBYTECODE": "1"}  # under the limit, Python would save half a module
    result = golfsolve(*JOB, "-o", path, status=1, preexec_fn=limit_file_size, env=env)
    assert "--resume" in result.stderr
    assert path.read_bytes() == KEY[: KEY.rindex(b"\n", 0, 5000) + 1]
    golfsolve(*JOB, "-o", path, "--resume")
    assert path.read_bytes() == KEY


@pytest.mark.parametrize(
    "left",
    [None, b"", KEY[:20], KEY[:1000], KEY[:1000] + bytes(5000), KEY[:-1], KEY],
    ids=["missing", "empty", "torn header", "torn row", "zeros", "no line end", "finished"],
)
def test_whatever_a_crash_left(path, left):
    if left is not None:
        path.write_bytes(left)
    assert [each["deals"] for each in answers(*JOB, "-o", path, "--resume")] == [130] * 3
    assert path.read_bytes() == KEY


def test_a_cut_at_any_byte_keeps_every_whole_seed():
    measures = [choose_measure(variant, "politaire") for variant in find_variants(["A,B,C"])]
    with tempfile.TemporaryFile(buffering=0) as file:

        def resumed(content):
            file.seek(0)
            file.truncate(file.write(content))
            csv = CsvFile(file, "f", measures, is_resumed=True)
            list(csv.read_back(range(130)))
            csv.begin()
            file.seek(0)
            return csv.seeds_done, file.read()

        for size in range(600):
            done = max(KEY[:size].count(b"\n") - 1, 0) // 3
            assert resumed(KEY[:size]) == (done, b"".join(KEY.splitlines(True)[: 1 + 3 * done]))
        with pytest.raises(InputError, match="line 27"):
            resumed(KEY[:990] + bytes(300) + KEY[990:])


@pytest.mark.parametrize(
    ("name", "job"),
    [
        ("peaks-verdicts.csv", "-v tripeaks --goal win --start 1000 --count 45"),
        ("double-verdicts.csv", "-v double-golf --start 1435 --count 5"),
        pytest.param(
            "double-scores.csv",
            "-v double-golf --goal score --start 1436 --count 3",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_file_with_unproven_rows_opens_and_resumes(path, name, job):
    path.write_bytes(old := (RELEASE / name).read_bytes())
    [before] = answers("report", path)
    assert before["unproven"] > 0
    [after] = answers("batch", *job.split(), "-o", path, "--resume")
    assert path.read_bytes().startswith(old)
    assert after["deals"] == int(job.split()[-1]) > before["deals"]
    assert [after] == answers("batch", *job.split(), "-o", path, "--resume")
    assert [after] == answers("report", path)


def test_a_larger_count_extends_a_finished_file(path):
    golfsolve("batch", "--count", 50, "-o", path)
    assert answers(*JOB, "-o", path, "--resume") == answers(*JOB)
    assert path.read_bytes() == KEY


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (KEY, "--start 1", "line 2: cannot resume: it is from another job, with seed '0'"),
        (KEY, "--count 129", "raise --count"),
        (KEY, "-v A,B", "line 4: cannot resume: it is from another job, with variant 'C'"),
        (KEY, "--shuffle pysol", "shuffle 'politaire'"),
        (KEY, "--goal win", "goal 'score'"),
        (KEY, "--budget 9", "budget 'none'"),
        (KEY, "--hidden-stock", "whose header is variant,shuffle,seed,goal,value"),
        (KEY.replace(b"\n", b"\r\n"), "", "not this job's file"),
        (KEY.replace(b"5,won,35", b"5,won,34", 1), "", "damaged"),
        (KEY + b"my notes", "--count 200", "damaged"),
        (b"shopping list", "", "not this job's file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_file_is_refused_untouched(path, content, options, cause):
    path.write_bytes(content)
    assert cause in refusal(*JOB, *options.split(), "-o", path, "--resume")
    assert path.read_bytes() == content


def test_only_force_replaces_a_file(path):
    path.write_bytes(KEY * 2)
    assert "it exists" in refusal(*JOB, "-o", path)
    assert path.read_bytes() == KEY * 2
    golfsolve(*JOB, "-o", path, "--force")
    assert path.read_bytes() == KEY


@pytest.mark.slow
def test_a_running_batch_can_be_read_but_not_written(path):
    job = ("batch", "--count", "1000M", "-j", 1, "--engine", "dfs", "-o", path)
    with start(*job) as first:
        wait_for(has_rows(path, 390), first)
        (link := path.with_name("link.csv")).hardlink_to(path)
        for name, option in (path, "--resume"), (path, "--force"), (link, "--force"):
            assert "another golfsolve is writing it" in refusal(*job[:-1], name, option)
        link.unlink()
        with path.open("rb") as file:
            assert file.read(len(KEY)) == KEY
    golfsolve(*JOB, "-o", path, "--force")  # the killed batch's lock is no obstacle
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    "kind", ["png", *(pytest.param(k, marks=pytest.mark.slow) for k in ("svg", "pdf"))]
)
def test_resuming_redraws_only_a_chart_of_ours(path, kind):
    from matplotlib.figure import Figure

    chart = path.with_name(f"chart.{kind}")
    job = ("batch", "-v", "B", "-o", path, "--resume", "--plot", chart, "--count")
    (figure := Figure()).suptitle("golfsolve 1.2")
    figure.savefig(chart)
    theirs = chart.read_bytes()
    assert "not marked as a chart of golfsolve's" in refusal(*job, 5)
    assert (chart.read_bytes(), path.exists()) == (theirs, False)
    chart.unlink()
    golfsolve(*job, 5)
    first = chart.read_bytes()
    golfsolve(*job, 9)
    assert chart.read_bytes() != first


def test_a_file_that_appears_during_a_batch_is_kept(path, monkeypatch):
    chart = path.with_name("chart.svg")
    monkeypatch.setattr(CsvFile, "sync", lambda csv: chart.write_text("mine"))
    result = golfsolve("batch", "--count", 5, "-v", "B", "-o", path, "--plot", chart, status=2)
    assert ("Win rate" in result.stdout, "it exists" in result.stderr) == (True, True)
    assert chart.read_text() == "mine"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_summary_on_a_full_disk_gets_a_plain_message():
    with Path("/dev/full").open("w") as full:
        arguments = [*COMMAND, "report", DATA / "politaire-golf.csv"]
        result = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1
    assert result.stderr == "Error: cannot write the output: No space left on device\n"


@pytest.mark.parametrize("command", ["batch", "grade"])
def test_force_never_replaces_an_input(tmp_path, command):
    game, decks = tmp_path / "game.toml", tmp_path / "decks.txt"
    game.write_text((DATA / "twin-peaks.toml").read_text())
    decks.write_text(golfsolve("deal", 1000, "--count", 3, "-v", game).stdout)
    before = game.read_text(), decks.read_text()
    job = (command, "-v", game, "--order", "rows,waste,stock", "--force", "--deals")
    for output in game, decks:
        assert "already uses that file" in refusal(*job, decks, "-o", output)
    with decks.open() as stdin:
        arguments = [*COMMAND, *map(str, job), "-", "-o", decks]
        assert subprocess.run(arguments, stdin=stdin, capture_output=True).returncode == 2
    assert (game.read_text(), decks.read_text()) == before


def test_rows_go_to_a_standard_output_that_has_no_descriptor():
    result = CliRunner().invoke(cli, [*map(str, JOB), "-o", "-"], catch_exceptions=False)
    assert result.stdout_bytes == KEY
