import atexit
import os
import shutil
import signal
import tempfile

from hypothesis import HealthCheck, settings

# Set before Numba loads, and inherited by every process that a test starts. A fresh cache makes
# the kernels compile again, this time checking every index.
os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(prefix="golfsolve-numba-")
os.environ["NUMBA_BOUNDSCHECK"] = "1"
atexit.register(shutil.rmtree, os.environ["NUMBA_CACHE_DIR"], ignore_errors=True)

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
