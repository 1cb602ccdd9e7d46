"""Runs golfsolve under another system's Python, and checks it against this one."""

import json
import subprocess
import sys
import time
from pathlib import Path

SYSTEM, *PYTHON = sys.argv[1:]
THERE, HERE = [*PYTHON, "-m", "golfsolve"], [sys.executable, "-m", "golfsolve"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
BOARD = Path(__file__).parents[1] / "tests" / "data" / "in-progress.txt"


def run(system, command, status=0, stdin=b""):
    result = subprocess.run([*system, *command.split()], input=stdin, capture_output=True)
    assert result.returncode == status, (command, result.stderr.decode())
    assert b"Traceback" not in result.stderr, result.stderr.decode()
    return result


def passed(what):
    print(f"ok: {what}", flush=True)


def same_answers(command, here=None, stdin=b""):
    theirs, ours = (
        run(THERE, f"{command} --json", 0, stdin),
        run(HERE, f"{here or command} --json", 0, stdin),
    )
    answers = [list(map(json.loads, each.stdout.splitlines())) for each in (theirs, ours)]
    assert answers[0] == answers[1] != [], answers
    passed(command)


Path("board.txt").write_bytes(BOARD.read_bytes())
same_answers("seed 98270 -v A,C,tripeaks+jokers=2,black-hole")
warm = run(THERE, "seed 98270")
assert b"\x1b" not in warm.stdout
assert b"Compiling" not in warm.stderr
passed("a second run loads the kernels that the first saved")

job = "batch --count 300 -v A,B,tripeaks -o"
run(HERE, f"{job} expected.csv")
expected = Path("expected.csv").read_bytes()
Path("shard-1.csv").write_bytes(expected[:5000])
run(THERE, f"{job} shard-1.csv --resume")
assert Path("shard-1.csv").read_bytes() == expected
passed("batch --resume writes the same bytes")

endless = "batch --count 1G -v B --engine dfs --jobs 1 -o endless.csv"  # slower than `report`
with subprocess.Popen([*THERE, *endless.split()], **PIPES) as writer:
    try:
        while not Path("endless.csv").exists() or Path("endless.csv").stat().st_size < 1000:
            assert writer.poll() is None
            time.sleep(0.1)
        assert b"another golfsolve is writing" in run(THERE, f"{endless} --resume", 2).stderr
        passed("a second writer is refused")
        assert b"Win rate" in run(THERE, "report endless.csv").stdout
        assert writer.poll() is None
        passed("report reads a running batch")
    finally:
        writer.kill()

run(THERE, "batch --start 300 --count 64 -v A -o shard-2.csv")
shards = "report shard-1.csv shard-2.csv"
same_answers("report shard-*.csv" if SYSTEM == "windows" else shards, shards)

with subprocess.Popen([*THERE, *endless.split()[:-1], "-"], **PIPES) as talker:
    talker.stdout.readline()
    talker.stdout.close()
    assert (talker.wait(), talker.stderr.read()) == (0, b"")
passed("a closed pipe ends quietly")

same_answers("odds board.txt -v B")
same_answers("odds --seed 1000 -v B --estimate")
same_answers("batch --count 2 -v tripeaks --player random,greedy,expert")
same_answers("play board.txt -v B", stdin=b"\nd\n7\nundo\n")
same_answers("grade -v escalator --count 20")
