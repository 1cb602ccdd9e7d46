"""Compiles a kernel to object code with Numba. It is imported only when the cache lacks one."""

import marshal
import runpy
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, TypeAlias

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from golfsolve.errors import RunError
from golfsolve.jit import vector_code  # noqa: F401 - importing it teaches Numba our vectors
from golfsolve.jit.loader import ENTRY, RESULT_TYPES, target_machine

Types: TypeAlias = tuple[Any, ...]  # of a call's arguments, as `jit._flatten` describes them

# Without its runtime (`_nrt`) and its wrappers for Python, the code needs nothing from Numba.
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}
_SETTINGS_THAT_SHAPE_CODE = (
    *("OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "BOUNDSCHECK", "DEBUGINFO_DEFAULT"),
    *("CPU_NAME", "CPU_FEATURES", "ENABLE_AVX"),
)
_WORD, _STATUS = ir.IntType(64), ir.IntType(32)
# Byte offsets in an array object. NumPy's C interface fixes its fields after Python's own header.
_DATA, _SHAPE, _STRIDES = (object.__basicsize__ + 8 * word for word in (0, 2, 3))
_RECORD_DATA = object.__basicsize__ + 8  # and in a record's, where it follows the size


def compile_kernel(
    function: Callable[..., Any], types: Types, new_helpers: list[Callable[..., Any]]
) -> bytes:
    """Return the name of a kernel's result type and its object files, packed for `loader.load`.

    This first registers the helpers in `new_helpers` with Numba, and empties that list.
    """
    if numba.config.DISABLE_JIT:
        raise RunError("golfsolve's kernels run only when compiled: unset NUMBA_DISABLE_JIT")
    with global_compiler_lock:
        while new_helpers:
            register_jitable(forceinline=True, **_OPTIONS)(new_helpers.pop())
        dispatcher = numba.njit(**_OPTIONS)(function)
        dispatcher.compile(tuple(map(_numba_type, types)))
        [compiled] = dispatcher.overloads.values()
        result = str(numba.types.unliteral(compiled.signature.return_type))
        if result not in RESULT_TYPES:
            raise TypeError(f"{function.__name__} returns {result}, which no kernel may")
        _check_self_contained(function, compiled.library._final_module)
        entry = _compile_entry(compiled.fndesc.mangled_name, types)
        return marshal.dumps((result, [compiled.library._get_compiled_object(), entry]))


def has_only_outside_settings() -> bool:
    """Say whether Numba compiles as the environment and its settings file alone would have it.

    Only those are in a saved kernel's name, but a program can also assign to `numba.config`.
    """
    outside = runpy.run_path(numba.config.__file__)  # a fresh copy, which reads them again
    return all(getattr(numba.config, name) == outside[name] for name in _SETTINGS_THAT_SHAPE_CODE)


def _numba_type(described: Any) -> Any:
    """Turn one of our descriptions of a type into Numba's own."""
    if isinstance(described, np.dtype):
        return numba.from_dtype(described)
    if described in (int, float):
        return numba.int64 if described is int else numba.float64
    if isinstance(described[0], type):
        tuple_class, items = described
        return numba.types.BaseTuple.from_types(list(map(_numba_type, items)), tuple_class)
    dtype, axes, is_contiguous = described
    return numba.types.Array(numba.from_dtype(dtype), axes, "C" if is_contiguous else "A")


def _check_self_contained(function: Callable[..., Any], module: Any) -> None:
    """Refuse code that calls outside itself: without Numba, LLVM would abort on loading it."""
    symbols = [*module.functions, *module.global_variables]
    outside = [s.name for s in symbols if s.is_declaration and not s.name.startswith("llvm.")]
    if outside:
        raise TypeError(f"{function.__name__} needs {', '.join(outside)}, which no kernel may")


def _compile_entry(symbol: str, types: Types) -> bytes:
    """Compile the entry function, which unpacks each array into the words that Numba's code takes.

    Unpacking in Python would cost ten microseconds a call, and a search makes several per deal.
    """
    module, leaves = ir.Module(), list(_leaves(types))
    parameters = [_WORD, _WORD, *(ir.DoubleType() if leaf is float else _WORD for leaf in leaves)]
    entry = ir.Function(module, ir.FunctionType(_STATUS, parameters), ENTRY)
    builder = ir.IRBuilder(entry.append_basic_block())

    def read(address: Any, offset: int) -> Any:
        pointer = builder.inttoptr(builder.add(address, _WORD(offset)), _WORD.as_pointer())
        return builder.load(pointer)

    words = list(entry.args[:2])
    for leaf, word in zip(leaves, entry.args[2:], strict=True):
        if not isinstance(leaf, tuple):
            words.append(read(word, _RECORD_DATA) if isinstance(leaf, np.dtype) else word)
            continue
        dtype, axes, _ = leaf
        shape, strides = (
            [read(read(word, field), 8 * axis) for axis in range(axes)]
            for field in (_SHAPE, _STRIDES)
        )
        owners = _WORD(0), _WORD(0)  # only reference counting would use them
        size = reduce(builder.mul, shape, _WORD(1))
        words += [*owners, size, _WORD(dtype.itemsize), read(word, _DATA), *shape, *strides]
    callee = ir.Function(module, ir.FunctionType(_STATUS, [word.type for word in words]), symbol)
    builder.ret(builder.call(callee, words))
    return bytes(target_machine().emit_object(llvm.parse_assembly(str(module))))


def _leaves(types: Types) -> Iterator[Any]:
    """Yield the types of some arguments, with each tuple replaced by its items."""
    for described in types:
        is_tuple = isinstance(described, tuple) and isinstance(described[0], type)
        yield from _leaves(described[1]) if is_tuple else [described]
