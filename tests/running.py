"""The command line, run as users run it."""

import csv
import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner

from golfsolve.cli.group import cli

DATA = Path(__file__).parent / "data"
COMMAND = [sys.executable, "-m", "golfsolve"]


def golfsolve(*arguments, status=0, stdin="", cwd=".", **settings):
    """Run a command in this process. With `env` or `preexec_fn` it gets a process of its own."""
    run = _in_a_process if settings else _in_this_process
    result = run(list(map(str, arguments)), stdin, cwd, **settings)
    assert "Traceback" not in result.stderr
    assert result.returncode == status, result.stderr
    return result


def _in_this_process(arguments, stdin, cwd):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(cwd)
        runner = CliRunner(env={"COLUMNS": "100"}, catch_exceptions=False)
        result = runner.invoke(cli, arguments, stdin, prog_name="golfsolve")
    # Which test meets the first compile is a matter of chance.
    stderr = re.sub("Note: Compiling .*\n", "", result.stderr)
    return subprocess.CompletedProcess(arguments, result.exit_code, result.stdout, stderr)


def _in_a_process(arguments, stdin, cwd, env=None, preexec_fn=None):
    return subprocess.run(
        [*COMMAND, *arguments],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PYTHONIOENCODING": "utf-8", "COLUMNS": "100", **(env or {})},
        timeout=600,
        cwd=cwd,
        preexec_fn=preexec_fn,
    )


def answers(*arguments, **settings):
    lines = golfsolve(*arguments, "--json", **settings).stdout.splitlines()
    return [json.loads(line) for line in lines]


def refusal(*arguments, **settings):
    """The one line that bad usage gets, or that line and its table of choices."""
    result = golfsolve(*arguments, status=2, **settings)
    assert result.stdout == ""
    line, *table = re.sub("(?m)^Note: .* title\n", "", result.stderr).splitlines()
    assert not table or line.endswith("fits your game:")
    return "\n".join([line, *table])


@contextmanager
def start(*arguments):
    """A running command, which does not outlive a failed test."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition, process):
    deadline = time.monotonic() + 300  # only against hanging for ever
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_rows(path, count):
    return lambda: path.exists() and path.read_bytes().count(b"\n") > count


def key(name):
    with (DATA / name).open(newline="") as file:
        return list(csv.DictReader(file))
