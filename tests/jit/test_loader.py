"""Kernels are compiled once, and whatever befalls the cache costs a compile and nothing more."""

import os
import subprocess
import sys
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType

import numba
import numpy as np
import pytest

from golfsolve import RunError
from golfsolve.jit import cache, compiler, kernel, loader
from running import DATA, golfsolve, start

SMALL_JOB = ("deal", 10_000, "--count", 2000)  # which needs one small kernel
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")
Pair = namedtuple("Pair", "numbers weight")


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))


def test_every_kind_of_argument_and_result(empty_cache):
    weigh = kernel(lambda pair, offset: pair.numbers[1, 0] * pair.weight + offset)
    grid = np.arange(12).reshape(3, 4)
    assert weigh(Pair(grid, 0.5), -1) == 1.0
    assert weigh(Pair(grid[::2, 1:], np.uint8(3)), True) == 28
    assert kernel(lambda number: number > 2**40)(2**41) is True
    assert kernel(lambda: None)() is None


def test_a_kernel_reads_and_writes_a_record_in_place(empty_cache):
    def count(pair):
        pair.numbers.inner.total += pair.numbers.steps[1] * pair.weight

    records = np.zeros(2, [("steps", "i8", 2), ("inner", [("total", "i8")])])
    records["steps"] = [[1, 2], [3, 4]]
    kernel(count)(Pair(records[1], 10))
    assert records["inner"]["total"].tolist() == [0, 40]


def test_a_kernels_exception_reaches_python(empty_cache):
    def check(number):
        if number < 0:
            raise ValueError("negative")

    with pytest.raises(ValueError, match="negative"):
        kernel(check)(-1)


@pytest.mark.parametrize(
    ("function", "cause"), [(lambda x: (x, x), "returns"), (lambda x: print(x), "needs .*Py")]
)
def test_a_kernel_that_could_not_run_without_numba_is_refused(empty_cache, function, cause):
    with pytest.raises(TypeError, match=cause):
        kernel(function)(1)


@pytest.fixture
def compiles(empty_cache, monkeypatch):
    """A list that grows by one with each compile."""
    jobs, compile_kernel = [], compiler.compile_kernel
    monkeypatch.setattr(
        compiler, "compile_kernel", lambda *job: jobs.append(job) or compile_kernel(*job)
    )
    return jobs


def square(number):
    return number * number


def test_threads_that_call_at_once_share_one_compile(compiles):
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(kernel(square), range(4))) == [0, 1, 4, 9]
    assert len(compiles) == 1


@pytest.mark.slow
def test_two_processes_that_compile_at_once_leave_one_sound_file(empty_cache, tmp_path):
    with start(*SMALL_JOB) as one, start(*SMALL_JOB) as two:
        assert one.communicate()[0] == two.communicate()[0] != ""
    assert [path.suffix for path in tmp_path.rglob("*.*")] == [".kernel"]
    assert golfsolve(*SMALL_JOB, env={}).stderr == ""


def test_a_warm_run_does_not_import_numba():
    golfsolve("seed", 98270, "-v", "A")
    imports = golfsolve("seed", 98270, "-v", "A", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "llvmlite" in imports
    assert "numba" not in imports


def test_a_command_that_runs_no_kernel_does_not_import_llvm():
    key = DATA / "politaire-golf.csv"
    imports = golfsolve("report", key, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "numpy" in imports
    assert "llvmlite" not in imports


def test_with_no_writable_folder_every_run_compiles(tmp_path):
    (tmp_path / "file").touch()
    result = golfsolve(*SMALL_JOB, env={"NUMBA_CACHE_DIR": str(tmp_path / "file")})
    assert "cannot be kept" in result.stderr
    assert result.stdout == golfsolve(*SMALL_JOB).stdout


def test_a_program_is_told_that_kernels_need_compiling():
    code = "from golfsolve import *\ntry: solve_seeds([1], 'A')\nexcept RunError as e: print(e)"
    env = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    assert b"unset NUMBA_DISABLE_JIT" in subprocess.check_output(
        [sys.executable, "-c", code], env=env
    )


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:256] + bytes(256) + b[512:]],
    ids=["emptied", "cut", "zeroed"],
)
def test_a_damaged_cache_costs_one_compile(compiles, tmp_path, damage):
    assert kernel(square)(3) == 9  # each new kernel looks on disk, as a new process would
    [file] = tmp_path.rglob("*.kernel")
    file.write_bytes(damage(file.read_bytes()))
    assert [(kernel(square)(3), len(compiles)) for _ in range(2)] == [(9, 2), (9, 2)]


@pytest.mark.slow
def test_two_processors_never_swap_code(tmp_path):
    here = {"NUMBA_CACHE_DIR": str(tmp_path)}
    other = {**here, "NUMBA_CPU_NAME": "generic"}
    assert all("Compiling" in golfsolve(*SMALL_JOB, env=env).stderr for env in (here, other))
    assert golfsolve(*SMALL_JOB, env=here).stderr == ""
    one, two = tmp_path.rglob("*.kernel")
    contents = one.read_bytes(), two.read_bytes()
    two.write_bytes(contents[0])
    one.write_bytes(contents[1])
    assert "Compiling" in golfsolve(*SMALL_JOB, env=here).stderr


@pytest.mark.slow
@posix_only
def test_a_cache_that_cannot_be_written_costs_only_the_compile(tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    result = golfsolve(*SMALL_JOB, env={"NUMBA_CACHE_DIR": str(tmp_path)}, preexec_fn=limit)
    assert result.stdout == golfsolve(*SMALL_JOB).stdout
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_the_cache_is_in_the_users_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name, **_: tmp_path / name)
    assert kernel(square)(3) == 9
    assert len(list(tmp_path.glob("golfsolve/square-*.kernel"))) == 1


SOURCE = """
import numpy as np
from collections import namedtuple
STEP, UNUSED, TABLE, Pair = 1, 1, np.zeros(5000), namedtuple("Pair", "a b")
other.LIMIT = 1
def inner(x, by=1): return x + STEP + TABLE[x] + other.LIMIT
def make(n): return lambda x: [inner(y) * n for y in Pair(x, 2)]
outer = make(1)
"""


def name_of(source):
    module = {"other": ModuleType("other")}
    exec(source, module)
    return cache.file_name(module["outer"], (int,))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("x + STEP", "x - STEP"),
        ("= 1, 1,", "= 2, 1,"),
        ("by=1", "by=2"),
        ("x, 2)", "x, 3)"),
        ("make(1)", "make(2)"),
        ("LIMIT = 1", "LIMIT = 2"),
        ("LIMIT = 1", "LIMIT = TABLE[2500] = 1"),
        ("a b", "b a"),
    ],
)
def test_a_kernels_name_changes_with_all_that_it_uses(old, new):
    assert name_of(SOURCE.replace(old, new)) != name_of(SOURCE)


def test_a_kernels_name_ignores_what_it_does_not_use():
    assert name_of("# A comment\n" + SOURCE.replace("= 1, 1,", "= 1, 2,")) == name_of(SOURCE)


def test_a_kernels_name_changes_with_numbas_settings_file(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    plain = name_of(SOURCE)
    (tmp_path / ".numba_config.yaml").write_text("opt: '0'")
    assert name_of(SOURCE) != plain


@pytest.mark.parametrize(
    "change",
    [(numba.config, "LOOP_VECTORIZE", 0), (cache, "_compiler_digest", lambda: "upgraded")],
    ids=["a setting", "an upgrade"],
)
def test_code_that_its_name_would_misstate_is_not_saved(empty_cache, monkeypatch, tmp_path, change):
    numba.config.reload_config()  # or the new cache folder would make it forget the setting
    monkeypatch.setattr(*change)
    assert kernel(square)(3) == 9
    assert not list(tmp_path.rglob("*.kernel"))


def test_versions_share_a_folder_until_one_is_long_unused(compiles, monkeypatch, tmp_path):
    def run(version):
        monkeypatch.setattr(cache, "machine", lambda: version)
        assert kernel(square)(3) == 9
        return set(tmp_path.rglob("*.kernel"))

    [first] = run(1)
    assert (len(run(2)), len(run(1)), len(compiles)) == (2, 2, 2)
    os.utime(first, (0, 0))
    files = run(3)
    assert (len(files), first in files) == (2, False)


@posix_only
@pytest.mark.parametrize("pattern", ["golfsolve", "golfsolve/*.kernel"])
def test_code_that_any_user_can_write_is_not_loaded(compiles, tmp_path, pattern):
    kernel(square)(3)
    [path] = tmp_path.glob(pattern)
    path.chmod(0o777)
    assert (kernel(square)(3), len(compiles)) == (9, 2)


def test_a_system_that_forbids_compiled_code_gets_a_clear_error(monkeypatch):
    def refuse():
        raise OSError(13, "cannot allocate executable memory")

    monkeypatch.setattr(loader.llvm, "check_jit_execution", refuse)
    loader.check_system.cache_clear()
    with pytest.raises(RunError, match="writable and executable"):
        kernel(square)(3)
