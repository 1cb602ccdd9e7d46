import subprocess
import sys
import threading
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

import golfsolve.memory as memory
from golfsolve import Position, RunError, odds
from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Seeds
from golfsolve.hidden import lattice_passes
from golfsolve.notation.games import find_variant
from golfsolve.surveys.measures import choose_measure
from golfsolve.surveys.run import Workers


def have_free(monkeypatch, size):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=size))


def refusal(size):
    with pytest.raises(RunError) as raised, memory.reserved(size, pytest.fail):
        pass
    return str(raised.value)


def test_a_position_that_cannot_fit_is_refused(monkeypatch):
    have_free(monkeypatch, 30_000_000)
    with pytest.raises(
        RunError, match=r"needs \d+ MB of memory, and only 27 MB is free: .*estimate"
    ):
        odds(Position.from_seed(5, "C"))


@pytest.mark.slow
def test_a_batch_runs_fewer_deals_at_once_to_fit(monkeypatch):
    """Either deal fits in this much, but not while the other is being valued."""
    have_free(monkeypatch, 220_000_000)
    resize, grown = memory.Reservation.resize, []
    both_measured = threading.Barrier(2, timeout=120)

    def in_step(self, size):
        if not size:
            return resize(self, size)
        both_measured.wait()
        grown.append(resize(self, size))
        both_measured.wait()
        return grown[-1]

    monkeypatch.setattr(memory.Reservation, "resize", in_step)
    tasks = [choose_measure(find_variant("B"), "politaire", hidden=True)]
    chunks = Workers(2).chunks(tasks, Seeds(SHUFFLES["politaire"]), np.array([2, 2]))
    assert [chunk[tasks[0]]["value"].item() for chunk in chunks] == [0.10615, 0.10615]
    assert False in grown[2:]  # the first two only ask for a stack


@pytest.mark.slow
def test_without_room_for_the_stack_more_rows_give_the_very_same_values(monkeypatch):
    position, measure_queues = Position.from_seed(4, "B"), lattice_passes.measure_queues
    rows, found = [], []

    def counting(*arguments):
        measure_queues(*arguments)
        rows.append(arguments[-1].sum())

    monkeypatch.setattr(lattice_passes, "measure_queues", counting)
    for free in 240_000_000, 400_000_000:
        have_free(monkeypatch, free)
        found.append(odds(position))
    assert found[0] == found[1]
    assert rows[1] < rows[0] / 2


def test_a_job_waits_until_there_is_room(monkeypatch):
    have_free(monkeypatch, 1000)
    waiting, events = threading.Event(), []

    def second():
        with memory.reserved(600, waiting.set):
            events.append("second begins")

    thread = threading.Thread(target=second)
    with memory.reserved(600, pytest.fail), memory.reserved(200, pytest.fail):
        thread.start()
        assert waiting.wait(60)
        events.append("first ends")
    thread.join()
    assert events == ["first ends", "second begins"]


@pytest.mark.parametrize("system", ["win32", "darwin", "linux"])
def test_every_system_is_held_to_the_memory_that_is_free(monkeypatch, system):
    have_free(monkeypatch, 100_000_000)
    monkeypatch.setattr(memory, "sys", SimpleNamespace(platform=system))
    assert refusal(95_000_000).endswith("needs 95 MB of memory, and only 90 MB is free")


def test_a_job_does_not_wait_for_another_process(monkeypatch):
    """Two SLURM jobs on one machine each have a limit of their own."""
    holder = (
        "from golfsolve import memory\n"
        "with memory.reserved(200_000_000, print): print('holding', flush=True); input()"
    )
    have_free(monkeypatch, 300_000_000)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", holder], **pipes) as other:
        assert other.stdout.readline() == "holding\n"
        with memory.reserved(200_000_000, pytest.fail):
            other.communicate("\n")


def test_a_ceiling_counts_what_the_process_already_uses(monkeypatch):
    monkeypatch.setattr(memory, "_ceilings", {})
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: SimpleNamespace(rss=210_000_000))
    memory.set_ceiling(310_000_000, "the worker's limit")
    assert refusal(200_000_000).endswith("only 90 MB fits under the worker's limit")


def test_an_allocation_that_fails_is_named_and_its_bytes_given_back(monkeypatch):
    have_free(monkeypatch, 100_000_000)
    for _ in range(2):
        refused = pytest.raises(RunError, match="needs 80 MB of memory, and the system refused it")
        with refused, memory.reserved(80_000_000, pytest.fail):
            raise MemoryError


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these limits")


@on_linux
def test_the_limit_on_addresses_counts(monkeypatch):
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: SimpleNamespace(vms=900_000_000))
    monkeypatch.setattr(psutil.Process, "rlimit", lambda *_: (1_000_000_000, -1))
    assert refusal(200_000_000).endswith("only 90 MB fits under ulimit -v")


VERSION_2 = {
    "own": "0::/job/step",
    "job/step/memory.max": "max",
    "job/memory.max": "90000000",
    "job/memory.high": "50000000",
    "job/memory.stat": "anon 10000000\nfile 35000000\nshmem 30000000",
}
VERSION_1 = {
    "own": "5:cpu:/\n4:memory:/job/step",
    "memory/job/memory.limit_in_bytes": "50000000",
    "memory/job/memory.stat": "total_cache 35000000\ntotal_rss 10000000\ntotal_shmem 30000000",
}


@on_linux
@pytest.mark.parametrize("files", [VERSION_1, VERSION_2])
def test_a_cgroups_lowest_limit_counts_with_its_shared_memory(monkeypatch, tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "own")
    assert "only 9 MB fits under the limit of this job" in refusal(20_000_000)
