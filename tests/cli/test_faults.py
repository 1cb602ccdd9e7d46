"""Whatever the machine does to us, there is an answer or one clear line."""

import errno
import os
import signal
import subprocess
import sys
from unittest import mock

import pytest

from running import COMMAND, DATA, answers, golfsolve, refusal, start

KEY = DATA / "politaire-golf.csv"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


def with_startup(folder, code):
    (folder / "sitecustomize.py").write_text(code)
    return {"PYTHONPATH": str(folder)}


@pytest.mark.slow
@pytest.mark.parametrize(
    "env", [{"NUMBA_DISABLE_JIT": "1"}, {"MPLBACKEND": "none"}, {"COLUMNS": "0"}]
)
def test_settings_meant_for_other_programs(env, tmp_path):
    assert (
        "Win rate" in golfsolve("batch", "--count", 9, "--plot", tmp_path / "a.svg", env=env).stdout
    )


def test_standard_input_twice():
    assert answers("report", "-", "-", stdin=KEY.read_text()) == answers("report", KEY)


@posix_only
@pytest.mark.parametrize("command", [("report", "-"), ("solve", "-"), ("batch", "--deals", "-")])
def test_standard_input_closed(command):
    assert "standard input: it is closed" in refusal(*command, preexec_fn=lambda: os.close(0))


@posix_only
def test_a_report_that_is_killed_leaves_no_copy(tmp_path):
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([*COMMAND, "report", "-"], stdin=subprocess.PIPE, env=env) as process:
        process.stdin.write(KEY.read_bytes() * 100)  # more than a pipe holds, so it is being read
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert not list(tmp_path.iterdir())


@posix_only
@pytest.mark.parametrize(
    "module", ["click", "golfsolve.game.position", "numpy", "llvmlite.binding"]
)
def test_ctrl_c_during_imports(tmp_path, module):
    hook = f"lambda event, a: event == 'import' and a[0] == {module!r} and signal.raise_signal(2)"
    env = with_startup(tmp_path, f"import signal, sys; sys.addaudithook({hook})")
    assert golfsolve("batch", "--count", 9, env=env, status=130).stderr == "Interrupted.\n"


def test_a_closed_pipe_does_not_hide_an_illegal_move(tmp_path):
    (tmp_path / "moves").write_text("3 1")
    with start("check", "--seed", 0, "-v", "B", "--moves", tmp_path / "moves") as process:
        process.stdout.close()
        errors = process.stderr.read()
        assert (process.wait(), "Traceback" in errors) == (1, False)
        assert "move 2 is illegal" in errors


@posix_only
def test_a_named_pipe_cannot_be_resumed(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "regular file" in refusal("batch", "-o", tmp_path / "pipe", "--resume")


@posix_only
def test_a_chart_is_written_through_its_link(tmp_path):
    link, target = tmp_path / "link.svg", tmp_path / "target.svg"
    target.write_text("old")
    link.symlink_to(target)
    golfsolve("report", KEY, "--plot", link, "--force")
    assert link.is_symlink()
    assert "<svg" in target.read_text()


def test_with_no_command_the_help_is_printed():
    assert golfsolve().stdout == golfsolve("--help").stdout


@pytest.mark.parametrize(
    ("failure", "message"),
    [(MemoryError(), "out of memory"), (OSError(errno.EIO, "Input/output error"), "Input/output")],
)
def test_a_failure_on_the_working_thread_is_one_line(monkeypatch, failure, message):
    monkeypatch.setattr("golfsolve.search.searcher.new_record", mock.Mock(side_effect=failure))
    [line] = golfsolve("seed", 1, status=1).stderr.splitlines()
    assert message in line


def test_shell_completion():
    env = {
        "_GOLFSOLVE_COMPLETE": "bash_complete",
        "COMP_WORDS": "golfsolve seed 1 -v A,tri",
        "COMP_CWORD": "4",
    }
    assert golfsolve(env=env).stdout.split() == ["plain,A,tripeaks"]
