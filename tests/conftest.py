import logging
import math
import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

# Every process that a test starts inherits these. Kernels then check every index, and are kept for
# the next run in a cache of their own.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["NUMBA_CACHE_DIR"] = str(Path(__file__).parents[1] / ".pytest_cache" / "kernels")
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of them would compile every module

# A background job inherits Ctrl-C ignored, and would pass that on to the commands under test.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def notices(caplog):
    """The notices that a Python caller gets during the test."""
    caplog.set_level(logging.INFO, "golfsolve")
    heard = []
    caplog.handler.addFilter(lambda record: heard.append(record.getMessage()) or True)
    return heard


def pytest_addoption(parser):
    parser.addoption("--all-examples", action="store_true", help="run every Hypothesis example")


def pytest_collection_modifyitems(config, items):
    """Give each Hypothesis test a quarter of its examples, unless all are asked for."""
    if config.getoption("--all-examples"):
        return
    for test in filter(is_hypothesis_test, {item.function for item in items}):
        own = test._hypothesis_internal_use_settings  # nothing public can change a test's settings
        test._hypothesis_internal_use_settings = settings(
            own, max_examples=math.ceil(own.max_examples / 4)
        )
