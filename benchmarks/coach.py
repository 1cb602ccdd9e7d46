"""`play --json`: the wait for each reply, over whole games that take the advice."""

import json
import os
import subprocess
import time

import numpy as np

from measure import GOLFSOLVE, Report

GAMES = 12


def waits(game: str) -> tuple[list[float], float]:
    """Seconds for each reply, and the peak MB."""
    command, seconds = [*GOLFSOLVE, "play", "-v", game, "--json"], []
    engine = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert engine.stdin
    assert engine.stdout
    engine.stdout.readline()
    for seed in range(1000, 1000 + GAMES):
        line, is_over = f"new {seed}", False
        while not is_over:
            began = time.perf_counter()
            print(line, file=engine.stdin, flush=True)
            line, is_over = "", json.loads(engine.stdout.readline())["over"]
            seconds.append(time.perf_counter() - began)
    engine.stdin.close()
    return seconds, os.wait4(engine.pid, 0)[2].ru_maxrss / 1000


if __name__ == "__main__":
    report = Report()
    for game in "A", "B", "C", "tripeaks":
        waits(game)  # fills the compile cache
        seconds, peak = waits(game)
        slow = float(np.quantile(seconds, 0.95))
        report.figure(f"{game}, {len(seconds)} replies, 95% within", slow, "s", most=0.5, aim=0.1)
        report.figure("  slowest, with the loading of kernels", max(seconds), "s", most=2)
        report.figure("  peak memory", peak, "MB", most=1000)
    report.finish()
