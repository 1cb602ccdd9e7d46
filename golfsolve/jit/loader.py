"""Loads a kernel's object code, and calls it.

The code's entry function takes two pointers, for the result and for an exception, and then one
machine word for each number, array or record among the arguments. It returns a Numba status code.
"""

import ctypes
import marshal
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeAlias

import llvmlite
import llvmlite.binding as llvm

from golfsolve.errors import RunError

Function: TypeAlias = Callable[[list[float]], Any]

RESULT_TYPES: dict[str, Any] = {
    "none": ctypes.c_void_p,  # always null, which ctypes reads as None
    "bool": ctypes.c_bool,
    "int64": ctypes.c_int64,
    "float64": ctypes.c_double,
}
ENTRY = "golfsolve_entry"
_RETURNED = (0, -2)  # the status codes for returning a value, and for returning None

_engines: list[Any] = []  # each owns the memory of one kernel's code


class _Exception(ctypes.Structure):
    """The start of Numba's record of an exception: its class and arguments, pickled."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


@cache
def processor_features() -> str:
    """List this processor's instruction sets, as in `+avx2,-avx512bw`."""
    with suppress(RuntimeError):  # LLVM cannot tell on every system
        return str(llvm.get_host_cpu_features().flatten())
    return ""


def machine() -> tuple[str, ...]:
    """Describe what object code is made for: the system, the processor, Python and LLVM."""
    processor = llvm.get_host_cpu_name(), processor_features()
    return llvm.get_process_triple(), *processor, sys.version, llvmlite.__version__


@cache
def check_system() -> None:
    """Raise RunError if the system forbids running compiled code, which would crash the process."""
    try:
        llvm.check_jit_execution()
    except OSError as error:
        raise RunError(
            "this system forbids memory that is both writable and executable, which golfsolve's "
            "compiled code needs: look at SELinux, or at systemd's MemoryDenyWriteExecute"
        ) from error


def load(code: bytes, example_words: list[float]) -> Function:
    """Load what `compiler.compile_kernel` made, and return a function that calls it.

    That function takes the arguments as machine words. `example_words`, from any one call, show
    which of them are floats.
    """
    result_name, object_files = marshal.loads(code)
    result_type = RESULT_TYPES[result_name]
    word_types = [ctypes.c_double if type(w) is float else ctypes.c_int64 for w in example_words]
    pointers = ctypes.POINTER(result_type), ctypes.POINTER(ctypes.c_void_p)
    prototype = ctypes.CFUNCTYPE(ctypes.c_int, *pointers, *word_types)
    function = prototype(_link(object_files))

    def call(words: list[float]) -> Any:
        result, exception = result_type(), ctypes.c_void_p()
        if function(result, exception, *words) in _RETURNED:
            return result.value
        assert exception.value
        record = _Exception.from_address(exception.value)
        exception_class, arguments, *_ = pickle.loads(ctypes.string_at(record.pickled, record.size))
        raise exception_class(*arguments or ())

    return call


def target_machine() -> Any:
    """Return a new description of this machine, for LLVM to make or link code with."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)


def _link(object_files: list[bytes]) -> int:
    """Link object files into this process, and return the address of their entry function."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    _engines.append(engine)
    for object_file in object_files:
        engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
    engine.finalize_object()
    return int(engine.get_function_address(ENTRY))
