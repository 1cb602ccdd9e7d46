"""Large batches: time and memory as they grow, `report`, and Dask against local threads."""

import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

from measure import GOLFSOLVE, Cost, Report, golfsolve, run


def growth(report: Report, path: Path) -> None:
    """Run a million deals beside ten batches of 100k, so that a busy machine slows both alike."""

    def cost(count: str, start: int) -> Cost:
        job = ("batch", "-v", "B", "-j", 1, "--count", count, "--start", start, "--force")
        return golfsolve(*job, "-o", path.with_name(f"{count}.csv"))

    cost("64", 0)  # compiles the kernels
    with ThreadPoolExecutor(1) as other_core:
        running = other_core.submit(cost, "1M", 0)
        small = [cost("100k", start) for start in range(0, 10**6, 10**5)]
    large = running.result()
    report.figure("1M deals under B on one thread", large.cpu, "s")
    report.figure("  peak memory", large.peak, "MB", most=400)
    report.figure("  against 100k, memory", large.peak / small[0].peak, "times", most=1.1)
    # This compares CPU time. Real time swings by more than the 15% allowed.
    seconds = statistics.mean(each.cpu for each in small)
    report.figure("  against 100k, time", large.cpu / seconds, "times", most=11.5)


def many_games(report: Report, path: Path) -> None:
    """Time one batch of 16 games against 16 batches, side by side, and check its memory."""

    def cost(stock: object, count: int, *options: object) -> Cost:
        job = ("batch", "-v", f"tripeaks+stock={stock}", "-j", 1, "--count", count, *options)
        return golfsolve(*job, "-o", path.with_name(f"{stock}.csv"), "--force")

    for count, *options in (20_000,), (50, "--player", "ordinary,expert"):
        cost(23, 64, *options)  # compiles the kernels
        with ThreadPoolExecutor(1) as other_core:
            together = other_core.submit(cost, "8..23", count, *options)
            apart = sum(cost(stock, count, *options).cpu for stock in range(8, 24))
        name = f"16 games against 16 batches, {'played' if options else 'solved'}"
        report.figure(name, together.result().cpu / apart, "times", most=1)
    small, large = (cost("8..23", count).peak for count in (20_000, 100_000))
    report.figure("  peak memory, solved", large, "MB")
    report.figure("  100k against 20k deals", large / small, "times", most=1.1)


def reading(report: Report, path: Path) -> None:
    """Time `report` on ten million rows, made by giving those of 10,000 deals new seeds."""
    golfsolve("batch", "--count", "10k", "--force", "-o", path)
    header, *rows = path.read_text().splitlines(keepends=True)
    cells, large = [row.split(",", 3) for row in rows], path.with_name("large.csv")
    for file, count in (path, 3 * 10**6), (large, 10**7):
        with file.open("w") as target:
            target.write(header)
            for index, (variant, shuffle, _, rest) in zip(range(count), cycle(cells)):
                target.write(f"{variant},{shuffle},{index // 3},{rest}")
    only_parsing = f"import csv\nfor row in csv.reader(open({str(large)!r})): pass"
    small, cost = golfsolve("report", path), golfsolve("report", large)
    report.figure("`report`, 10M rows, peak memory", cost.peak, "MB")
    report.figure("  against 3M rows", cost.peak / small.peak, "times", most=1.1)
    report.figure("  time", cost.cpu, "s")
    parsing = run([sys.executable, "-c", only_parsing])
    report.figure("  against the csv module alone", cost.cpu / parsing.cpu, "times", most=5)


def decks(report: Report, path: Path) -> None:
    """Time a million decks from a file against a million seeds, side by side."""
    file, job = path.with_name("decks.txt"), ("batch", "-v", "B", "-j", 1, "--force", "-o")
    with file.open("wb") as target:
        subprocess.run([*GOLFSOLVE, "deal", "0", "--count", "1M"], stdout=target, check=True)
    with ThreadPoolExecutor(1) as other_core:
        seeds = other_core.submit(golfsolve, *job, path.with_name("seeds.csv"), "--count", "1M")
        cost = golfsolve(*job, path.with_name("decks.csv"), "--deals", file)
    report.figure(
        "1M decks against 1M seeds, time", cost.cpu / seeds.result().cpu, "times", most=1.5
    )
    report.figure("  peak memory", cost.peak, "MB", most=400)


def cluster(report: Report, path: Path) -> None:
    """Compare the speed of two Dask workers on this machine with that of two threads."""
    from distributed import LocalCluster

    job = ("batch", "--count", "150k", "--force", "-o")
    remote = path.with_name("remote.csv")
    on_loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **on_loopback) as workers:
        on_dask = ("--scheduler", workers.scheduler_address)
        golfsolve("batch", "--count", "2k", *on_dask)  # the workers load the kernels
        shares = []
        for _ in range(3):
            shares.append(
                golfsolve(*job, path, "-j", 2).wall / golfsolve(*job, remote, *on_dask).wall
            )
            assert remote.read_bytes() == path.read_bytes()
    share = 100 * statistics.median(shares)
    report.figure("Two Dask workers against two threads", share, "%", least=85)


if __name__ == "__main__":
    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        for stage in growth, many_games, reading, decks, cluster:
            if stage.__name__ in sys.argv[1:] or not sys.argv[1:]:
                stage(report, Path(folder) / "deals.csv")
    report.finish()
