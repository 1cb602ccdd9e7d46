"""What the benchmarks share: timing a process, and reporting a figure against its limit.

A machine's speed drifts, so a limit on time is a ratio of two things that are timed in turns.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Seeds
from golfsolve.jit import Integers
from golfsolve.surveys.base import Measure
from golfsolve.surveys.csv_output import open_output
from golfsolve.surveys.run import Workers

GOLFSOLVE = [sys.executable, "-m", "golfsolve"]
HERE = Path(__file__).resolve().parents[1]

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every start-up would compile our modules


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float  # seconds, on all threads
    peak: float  # MB resident
    output: str


def run(
    command: Sequence[object], env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> Cost:
    """Run a program to its end, and return what it cost. Exit if it fails."""
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=output,
            stderr=output,
            env={**os.environ, **(env or {})},
            cwd=cwd,
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    if process.returncode:
        sys.exit(f"{command[0]} failed:\n{text}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(wall, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6, text)


def golfsolve(
    *arguments: object, env: Mapping[str, str] | None = None, checkout: Path | None = None
) -> Cost:
    """Run a command, from another checkout if one is given. Paths must then be absolute."""
    return run([*GOLFSOLVE, *arguments], env, checkout)


def checkout_folder(text: str) -> Path:
    """Read a command-line argument that names a checkout of golfsolve."""
    if not Path(text, "golfsolve").is_dir():
        raise argparse.ArgumentTypeError(f"there is no golfsolve in {text}")
    return Path(text).resolve()


def earlier_version(description: str | None) -> Path | None:
    """Parse a command line whose only option is --earlier, and return that checkout."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--earlier", type=checkout_folder, help="a checkout to compare with")
    folder: Path | None = parser.parse_args().earlier
    return folder


def cpu_seconds(statement: str, warm_up: str, checkout: Path | None = None) -> float:
    """Time a statement over the public names in a new process, after an untimed warm-up."""
    program = (
        f"import sys, time; sys.path.insert(0, {str(checkout or HERE)!r})\n"
        f"from golfsolve import *\n{warm_up}\nbegan = time.process_time()\n{statement}\n"
        "print(time.process_time() - began)"
    )
    return float(run([sys.executable, "-c", program]).output.split()[-1])


def batch_to_csv(
    measures: Sequence[Measure], seeds: Integers, jobs: int = 1
) -> tuple[Cost, list[str]]:
    """Do what `batch` does, with no start-up, and return the cost and each row's status."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "deals.csv"
        wall, cpu = time.perf_counter(), time.process_time()
        with (
            open_output(str(path), measures, "refuse") as csv,
            closing(
                Workers(jobs).chunks(measures, Seeds(SHUFFLES[measures[0].shuffle]), seeds)
            ) as chunks,
        ):
            csv.begin()
            for chunk in chunks:
                csv.write(chunk)
        cost = Cost(time.perf_counter() - wall, time.process_time() - cpu, 0, "")
        return cost, [row.split(",")[3] for row in path.read_text().splitlines()[1:]]


class Report:
    """Prints figures, and remembers whether any missed what it must reach."""

    def __init__(self) -> None:
        self.missed = False

    def figure(
        self,
        name: str,
        value: float,
        unit: str,
        *,
        least: float = 0,
        most: float = 0,
        aim: float = 0,
    ) -> None:
        """Print one figure. It must be at `least` or at `most` so much, and `aim` is the hope."""
        verdict = ""
        if least or most:
            met = value >= least if least else value <= most
            limit = f">= {least:g}" if least else f"<= {most:g}"
            verdict = f"{'ok' if met else 'MISSED'}: must be {limit}"
            self.missed |= not met
        verdict += f"; aim {aim:g}" if aim else ""
        print(f"{name:<58}{float(f'{value:.4g}'):>9g} {unit:<8}{verdict}", flush=True)

    def finish(self) -> None:
        """Exit with status 1 if any figure missed its limit."""
        sys.exit(int(self.missed))
