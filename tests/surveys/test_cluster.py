"""A real Dask scheduler and real worker processes, all on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from distributed import Client

from golfsolve import solve_seeds
from running import DATA, golfsolve, has_rows, start, wait_for

LOOPBACK = ["--host", "127.0.0.1", "--protocol", "tcp://", "--dashboard-address", "127.0.0.1:0"]

pytestmark = pytest.mark.xdist_group("dask")


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.workers = folder, stack, []
        contact = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", contact)
        wait_for(lambda: contact.exists() and contact.read_text().endswith("}"), self.scheduler)
        self.address = json.loads(contact.read_text())["address"]
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    def _start(self, role, *arguments, env=None):
        command = [
            sys.executable,
            "-m",
            f"distributed.cli.dask_{role}",
            *LOOPBACK,
            "--no-dashboard",
        ]
        process = subprocess.Popen(
            [*command, *map(str, arguments)],
            env={**os.environ, "DASK_TEMPORARY_DIRECTORY": str(self.folder), **(env or {})},
            stderr=subprocess.DEVNULL,
            cwd=self.folder,
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def add_worker(self, startup=None, *options):
        env, before = {}, len(self.client.nthreads())
        if startup:
            folder = tempfile.mkdtemp(dir=self.folder)
            Path(folder, "sitecustomize.py").write_text(startup)
            env["PYTHONPATH"] = folder
        worker = self._start(
            "worker", self.address, "--nthreads", 1, "--no-nanny", *options, env=env
        )
        self.workers.append(worker)
        wait_for(lambda: len(self.client.nthreads()) > before, worker)
        return worker


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("dask"), stack)


@pytest.fixture
def cluster(shared_cluster):
    """The module's scheduler, with no workers yet."""
    yield shared_cluster
    while shared_cluster.workers:
        shared_cluster.workers.pop().kill()
    wait_for(lambda: not shared_cluster.client.nthreads(), shared_cluster.scheduler)


@pytest.fixture
def own_cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(tmp_path, stack)


@pytest.mark.slow
def test_the_same_bytes_though_a_worker_is_killed(cluster, tmp_path):
    job, local, remote = ("batch", "--count", 1200), tmp_path / "local.csv", tmp_path / "remote.csv"
    summary = golfsolve(*job, "-o", local).stdout
    doomed, _ = cluster.add_worker(), cluster.add_worker()
    with start(*job, "--engine", "dfs", "-o", remote, "--scheduler", cluster.address) as batch:
        wait_for(has_rows(remote, 100), batch)
        doomed.kill()
        assert remote.stat().st_size < local.stat().st_size
        printed, errors = batch.communicate()
    assert batch.returncode == 0, errors
    assert remote.read_bytes() == local.read_bytes()
    assert printed.replace("remote.csv", "local.csv").split() == summary.split()

    executor = cluster.client.get_executor()
    assert np.array_equal(
        solve_seeds(range(300), "C", executor=executor), solve_seeds(range(300), "C")
    )


@pytest.mark.slow
def test_every_kind_of_survey_runs_on_a_cluster(cluster, tmp_path):
    cluster.add_worker()
    hidden = ("batch", "--hidden-stock", "--start", 1, "--count", 1, "-v", "A,B", "-o", "-")
    decks, game = tmp_path / "decks.txt", ("-v", DATA / "twin-peaks.toml", "-o", "-")
    decks.write_text(golfsolve("deal", 1, "--count", 20, *game[:2]).stdout)
    players = ("batch", "--deals", decks, "--player", "greedy,expert", *game)
    for job in hidden, players, ("grade", "--count", 20, "--only", "hard", *game):
        assert golfsolve(*job, "--scheduler", cluster.address).stdout == golfsolve(*job).stdout


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_after_ctrl_c_the_workers_are_free_for_the_next_batch(cluster):
    worker = cluster.add_worker()
    endless = ("-v", "panther-creek", "--goal", "score", "--budget", "1000000G", "--start", 1000)

    def is_busy():
        return any(cluster.client.run(lambda dask_worker: len(dask_worker.active_threads)).values())

    with start("batch", *endless, "--count", 1, "--scheduler", cluster.address) as batch:
        wait_for(is_busy, batch)
        batch.send_signal(signal.SIGINT)
        assert batch.wait() == 130
    wait_for(lambda: not is_busy(), worker)
    assert "Win rate" in golfsolve("batch", "--count", 9, "--scheduler", cluster.address).stdout


@pytest.mark.slow
def test_a_workers_memory_limit_is_named(cluster):
    cluster.add_worker(None, "--memory-limit", "1GB")
    job = ("batch", "--hidden-stock", "--start", 5, "--count", 1, "-v", "C")
    assert "--memory-limit" in golfsolve(*job, "--scheduler", cluster.address, status=1).stderr


@pytest.mark.slow
def test_work_that_kills_its_workers_names_resume(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")  # not 3, to be quick
    with ExitStack() as stack:
        cluster = Cluster(tmp_path, stack)
        cluster.add_worker(
            "import os, golfsolve.surveys.run as it; it.compute_chunk = lambda *_: os._exit(1)"
        )
        error = golfsolve("batch", "--count", 1, "--scheduler", cluster.address, status=1).stderr
    assert all(words in error for words in ("died", "--resume continues it"))


OTHER_VERSION = "import golfsolve; golfsolve.__version__ = golfsolve.version.__version__ = '0.1'"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("startup", "cause"),
    [
        (OTHER_VERSION, "has golfsolve version 0.1"),
        ("import sys; sys.modules['golfsolve'] = None", "has no golfsolve"),
    ],
)
def test_a_worker_with_another_version_is_named(cluster, tmp_path, startup, cause):
    cluster.add_worker(startup)
    result = golfsolve("batch", "--scheduler", cluster.address, "-o", tmp_path / "x.csv", status=1)
    assert cause in result.stderr
    assert not (tmp_path / "x.csv").exists()


def test_a_batch_waits_for_workers_and_checks_those_that_join(cluster):
    with start("batch", "--scheduler", cluster.address) as batch:
        assert "no workers" in batch.stderr.readline()
        cluster.add_worker(OTHER_VERSION)
        assert "has golfsolve version 0.1" in batch.communicate()[1]
    assert batch.returncode == 1


@pytest.mark.slow
def test_losing_the_scheduler_is_a_clear_failure(own_cluster, tmp_path):
    cluster, path = own_cluster, tmp_path / "deals.csv"
    cluster.add_worker()
    job = ("batch", "--count", "1M", "--engine", "dfs", "-o", path, "--scheduler", cluster.address)
    with start(*job) as batch:
        wait_for(has_rows(path, 1), batch)
        cluster.client.close()
        cluster.scheduler.kill()
        errors = batch.communicate(timeout=300)[1]
    assert batch.returncode == 1
    assert "lost touch with the Dask scheduler" in errors
    assert "Traceback" not in errors
    assert path.read_bytes().endswith(b"\n")


def test_an_unreachable_scheduler_costs_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr("golfsolve.surveys.run._CONNECT_SECONDS", 0.5)
    path = tmp_path / "deals.csv"
    path.write_text("precious")
    with socket.socket() as deaf:  # ours, and not listening
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        result = golfsolve("batch", "--scheduler", address, "-o", path, "--force", status=1)
    assert f"cannot reach a Dask scheduler at '{address}'" in result.stderr
    assert path.read_text() == "precious"
