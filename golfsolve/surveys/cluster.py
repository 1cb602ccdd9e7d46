"""Running a batch's chunks on a Dask cluster."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any

import golfsolve
from golfsolve.dealing.sources import DealSource, Lot
from golfsolve.errors import InputError, RunError, notice, option, printable, quoted
from golfsolve.jit import Integers
from golfsolve.surveys.base import Measure, Rows
from golfsolve.surveys.run import Chunks, compute_chunk, dask_worker, run_chunks

_CONNECT_SECONDS = 10
_CHECK_SECONDS = 2.0
_REMEDY = f"If rows were going to a file, {option('resume', True)} continues it"


class Cluster:
    """A connection to a Dask scheduler, whose workers must all have our version of golfsolve."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._checked = 0.0
        self._told_of_waiting = False
        self._check_versions()

    def run_chunks(
        self,
        measures: Sequence[Measure],
        source: DealSource,
        seeds: range | Integers,
        jobs: int | None,
    ) -> Chunks:
        """Yield chunks as `run.run_chunks` does. `jobs` defaults to the cluster's threads."""
        from distributed import KilledWorker

        compute = partial(_compute_on_worker, golfsolve.__version__)
        try:
            while not (threads := self._count_threads()):
                time.sleep(0.2)
            executor = self._client.get_executor(pure=False)
            chunks = run_chunks(
                measures, source, seeds, jobs or threads, executor, compute, self._watch
            )
            with closing(chunks):
                yield from chunks
        except RunError:
            raise
        except Exception as error:  # Dask relays whatever a worker raised
            self._check_versions()
            cause = f"the cluster failed: {_cause(error)}"
            if isinstance(error, KilledWorker):  # by default, after four deaths
                cause = "Dask gave up, since each worker that took one piece of the work died"
                cause += ", perhaps for lack of memory"
            raise RunError(f"{cause}. {_REMEDY}") from error

    def _count_threads(self) -> int:
        """Return how many threads the workers have, and give a notice if there are none."""
        threads: int = sum(self._client.nthreads().values())
        if not threads and not self._told_of_waiting:
            notice("The cluster has no workers: waiting for some to join.")
        self._told_of_waiting = not threads
        return threads

    def _watch(self) -> None:
        """Count the workers' threads every few seconds, which also detects a lost scheduler."""
        if time.monotonic() > self._checked + _CHECK_SECONDS:
            self._count_threads()
            self._checked = time.monotonic()

    def _check_versions(self) -> None:
        """Raise RunError if any worker has another version of golfsolve, or none."""

        # Dask pickles a nested function by value, so it runs even where golfsolve is missing.
        def installed_version() -> str | None:
            try:
                import golfsolve
            except ImportError:
                return None
            return golfsolve.__version__

        try:
            versions = self._client.run(installed_version, on_error="ignore")
        except Exception as error:
            cause = f"lost touch with the Dask scheduler: {_cause(error)}"
            raise RunError(f"{cause}. {_REMEDY}") from error
        for worker, version in versions.items():
            _require_version(golfsolve.__version__, version, worker)


def _require_version(ours: str, theirs: str | None, worker: str) -> None:
    if theirs != ours:
        has = f"golfsolve version {printable(theirs)}" if theirs else "no golfsolve"
        raise RunError(f"Dask worker {printable(worker)} has {has}: install version {ours} there")


def _compute_on_worker(version: str, measures: Sequence[Measure], lot: Lot) -> list[Rows]:
    # This worker may have joined after the versions were checked.
    _require_version(version, golfsolve.__version__, dask_worker().address)
    return compute_chunk(measures, lot)


def _cause(error: BaseException) -> str:
    return printable(str(error).partition("\n")[0] or type(error).__name__)


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """Connect to a Dask scheduler, and disconnect afterwards."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'a cluster needs Dask: install the extra "cluster", or pip install distributed'
        ) from None
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("the scheduler needs an address, such as tcp://127.0.0.1:8786")
    # Silence Dask, which logs tracebacks for the errors that we report in one line.
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in ("distributed", "tornado", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{quoted(address)} is not a Dask address: {_cause(error)}") from None
    except Exception as error:
        where = quoted(address, 80)
        raise RunError(f"cannot reach a Dask scheduler at {where}: {_cause(error)}") from error
    try:
        yield Cluster(client)
    finally:
        with suppress(Exception):  # the scheduler drops a lost client's work by itself
            client.close(timeout=0.3)
