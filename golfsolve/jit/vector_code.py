"""Implements the functions of `vectors` for Numba, with LLVM's generic vector types.

No instruction set is assumed: LLVM picks the best that the processor has.
"""

import math
import operator
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from golfsolve.jit import vectors

_Function: TypeAlias = Callable[..., Any]

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_VECTOR_BITS = 512  # stated here too, since a saved kernel's name covers only this file
assert _VECTOR_BITS == 8 * vectors.VECTOR_BYTES


class _VectorType(types.Type):  # type: ignore[misc]
    """Numba's type for a vector, made of parts of equal size.

    It is not one long LLVM vector, since LLVM takes a vector of an odd length apart byte by byte.
    """

    def __init__(self, lane: Any, lanes: int, parts: int = 1) -> None:
        self.lane, self.parts = lane, parts
        self.is_float = isinstance(lane, types.Float)
        element = ir.FloatType() if self.is_float else ir.IntType(lane.bitwidth)
        self.part = ir.VectorType(element, lanes)
        super().__init__(f"Vector({lane}, {lanes}, {parts})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, ir.ArrayType(kind.part, kind.parts))


def _implement(declared: _Function, define: _Function) -> None:
    """Tell Numba how to type and compile calls to `declared`, whose Python body is never used.

    `define` takes the arguments' types. It returns the result's type and a function that generates
    the code, or None if it does not take such arguments.
    """

    @wraps(define)
    def result_type(*kinds: Any) -> Any:
        return (define(*kinds) or [None])[0]

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return define(*signature.args)[1](context, builder, signature, values)

    type_callable(declared)(lambda context: result_type)
    lower_builtin(declared, types.VarArg(types.Any))(generate)


def _intrinsic(define: _Function) -> None:
    """Implement the function of the same name in `vectors`."""
    _implement(getattr(vectors, define.__name__), define)


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """Emit a call of one of LLVM's intrinsic functions."""
    kind = values[0].type
    suffix = f"v{kind.count}{kind.element}" if isinstance(kind, ir.VectorType) else "p0"
    shape = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.{suffix}")
    return builder.call(function, values)


def _pick_lanes(builder: Any, part: Any, lanes: list[int]) -> Any:
    """Emit a part's lanes in the order given. An index one past the last lane picks a zero."""
    picks = ir.Constant(ir.VectorType(_INT32, len(lanes)), lanes)
    return builder.shuffle_vector(part, ir.Constant(part.type, None), picks)


def _parts(context: Any, builder: Any, value: Any, kind: Any, vector: _VectorType) -> list[Any]:
    """Emit a vector or a number, repeated to fill the parts of `vector`."""
    if isinstance(kind, _VectorType):
        return [builder.extract_value(value, i % kind.parts) for i in range(vector.parts)]
    lane = context.cast(builder, value, kind, vector.lane)
    part = builder.insert_element(ir.Constant(vector.part, None), lane, _INT32(0))
    return [_pick_lanes(builder, part, [0] * vector.part.count)] * vector.parts


# Memory


def _vector_at(array: Any, index: Any) -> _VectorType:
    """Return the type of the vector at `array[index]`, given the types of those two."""
    if not isinstance(array, types.NestedArray):
        return _VectorType(array.dtype, _VECTOR_BITS // array.dtype.bitwidth)
    axes = len(index) if isinstance(index, types.BaseTuple) else 1
    return _VectorType(array.dtype, array.shape[-1], math.prod(array.shape[axes:-1]))


def _addresses(
    context: Any, builder: Any, signature: Any, values: Any, checked: bool = True
) -> list[Any]:
    """Emit the address of each part of `array[index]`, which are a call's first two arguments."""
    array_kind, index_kind = signature.args[:2]
    if isinstance(index_kind, types.BaseTuple):
        axes = list(zip(cgutils.unpack_tuple(builder, values[1]), index_kind, strict=True))
    else:
        axes = [(values[1], index_kind)]
    index = [context.cast(builder, value, kind, types.intp) for value, kind in axes]
    index += [context.get_constant(types.intp, 0)] * (array_kind.ndim - len(index))
    array = context.make_array(array_kind)(context, builder, values[0])
    first = cgutils.get_item_pointer(
        context,
        builder,
        array_kind,
        array,
        index,
        boundscheck=checked and context.enable_boundscheck,
    )
    vector = _vector_at(array_kind, index_kind)
    first = builder.bitcast(first, vector.part.as_pointer())
    return [builder.gep(first, [_INT32(part)]) for part in range(vector.parts)]


@_intrinsic
def load(array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        addresses = _addresses(context, builder, signature, values)
        return cgutils.pack_array(builder, [builder.load(at, align=1) for at in addresses])

    return _vector_at(array, index), generate


@_intrinsic
def store(array: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        parts = _parts(context, builder, values[2], value, _vector_at(array, index))
        for part, at in zip(parts, _addresses(context, builder, signature, values), strict=True):
            builder.store(part, at, align=1)

    return types.void, generate


@_intrinsic
def prefetch(array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        [first] = _addresses(context, builder, signature, values, checked=False)
        at = builder.bitcast(first, cgutils.voidptr_t)
        reading, keep_close, data = _INT32(0), _INT32(3), _INT32(1)
        _call(builder, "prefetch", ir.VoidType(), at, reading, keep_close, data)

    return types.void, generate


# Lane by lane


def _wider(a: Any, b: Any) -> _VectorType | None:
    """Return the type of the operand with more parts, or None if neither is a vector."""
    kinds = [kind for kind in (a, b) if isinstance(kind, _VectorType)]
    return max(kinds, key=lambda kind: kind.parts, default=None)


def _part_by_part(emit: _Function) -> _Function:
    """Make a code generator that calls `emit(builder, vector type, a part of each operand...)`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = signature.return_type
        operands = zip(values, signature.args, strict=True)
        parts = [_parts(context, builder, value, kind, vector) for value, kind in operands]
        results = [emit(builder, vector, *same) for same in zip(*parts, strict=True)]
        return cgutils.pack_array(builder, results)

    return generate


def _define_operator(name: str, instruction: str) -> None:
    """Make one of Python's operators, and its in-place form, work lane by lane."""

    def emit(builder: Any, vector: _VectorType, x: Any, y: Any) -> Any:
        return getattr(builder, f"f{instruction}" if vector.is_float else instruction)(x, y)

    for symbol in getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__"):
        type_callable(symbol)(lambda context: _wider)
        lower_builtin(symbol, _VectorType, types.Any)(_part_by_part(emit))
        lower_builtin(symbol, types.Integer, _VectorType)(_part_by_part(emit))


_define_operator("add", "add")
_define_operator("sub", "sub")
_define_operator("mul", "mul")
_define_operator("truediv", "div")  # for floats only
_define_operator("and", "and_")
_define_operator("or", "or_")
_define_operator("lshift", "shl")
_define_operator("rshift", "lshr")


def _define_function(emit: _Function) -> None:
    """Implement the `vectors` function named like `emit`, which handles one part per operand."""

    def define(a: Any, b: Any) -> Any:
        vector = _wider(a, b)
        return None if vector is None else (vector, _part_by_part(emit))

    _implement(getattr(vectors, emit.__name__), define)


def _is_below(builder: Any, vector: _VectorType, x: Any, y: Any) -> Any:
    if vector.is_float:
        return builder.fcmp_ordered("<", x, y)
    return (builder.icmp_signed if vector.lane.signed else builder.icmp_unsigned)("<", x, y)


@_define_function
def minimum(builder: Any, vector: _VectorType, x: Any, y: Any) -> Any:
    return builder.select(_is_below(builder, vector, x, y), x, y)


@_define_function
def maximum(builder: Any, vector: _VectorType, x: Any, y: Any) -> Any:
    return builder.select(_is_below(builder, vector, y, x), x, y)


@_define_function
def saturating_add(builder: Any, vector: _VectorType, x: Any, y: Any) -> Any:
    return _call(builder, "uadd.sat", vector.part, x, y)


@_define_function
def times(builder: Any, vector: _VectorType, x: Any, y: Any) -> Any:
    wide = ir.VectorType(ir.IntType(2 * vector.lane.bitwidth), vector.part.count)
    product = builder.mul(builder.zext(x, wide), builder.zext(y, wide))
    shift = ir.Constant(wide, [vector.lane.bitwidth] * vector.part.count)
    return builder.trunc(builder.lshr(product, shift), vector.part)


@_intrinsic
def where_below(a: Any, b: Any, value: Any) -> Any:
    def emit(builder: Any, vector: _VectorType, x: Any, y: Any, kept: Any) -> Any:
        zero = ir.Constant(vector.part, None)
        return builder.select(_is_below(builder, vector, x, y), kept, zero)

    return a, _part_by_part(emit)


# Across the lanes of a vector of one part


@_intrinsic
def lanes_below(a: Any, b: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        [x] = _parts(context, builder, values[0], a, a)
        [y] = _parts(context, builder, values[1], b, a)
        bits = builder.bitcast(_is_below(builder, a, x, y), ir.IntType(a.part.count))
        return builder.zext(bits, _INT64)

    return types.int64, generate


@_intrinsic
def least_lane(a: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        part = builder.extract_value(values[0], 0)
        return builder.zext(_call(builder, "vector.reduce.umin", a.part.element, part), _INT64)

    return types.int64, generate


@_intrinsic
def lane_sum(a: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        part = builder.extract_value(values[0], 0)
        wide = builder.zext(part, ir.VectorType(_INT32, a.part.count))
        return builder.zext(_call(builder, "vector.reduce.add", _INT32, wide), _INT64)

    return types.int64, generate


@_intrinsic
def without_bit(a: Any, bit: Any) -> Any:
    if not isinstance(bit, types.IntegerLiteral):
        return None
    step, count = bit.literal_value, a.part.count

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = [lane - step if lane & step else count for lane in range(count)]
        part = _pick_lanes(builder, builder.extract_value(values[0], 0), lanes)
        return cgutils.pack_array(builder, [part])

    return a, generate


@_intrinsic
def moved_up(a: Any, steps: Any, filler: Any) -> Any:
    if not isinstance(steps, types.IntegerLiteral):
        return None
    by, count = steps.literal_value, a.part.count

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        [fill] = _parts(context, builder, values[2], filler, a)
        lanes = [lane - by if lane >= by else count for lane in range(count)]
        picks = ir.Constant(ir.VectorType(_INT32, count), lanes)
        part = builder.shuffle_vector(builder.extract_value(values[0], 0), fill, picks)
        return cgutils.pack_array(builder, [part])

    return a, generate


# Single integers


def _on_64_bits(emit: _Function) -> Any:
    """Define a function of one integer from `emit(builder, the integer widened to 64 bits)`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, context.cast(builder, values[0], signature.args[0], types.int64))

    return lambda number: (types.int64, generate)


_implement(vectors.as_int, _on_64_bits(lambda builder, number: number))
_implement(vectors.bit_count, _on_64_bits(lambda builder, bits: builder.ctpop(bits)))
_implement(vectors.lowest_bit, _on_64_bits(lambda builder, x: builder.cttz(x, cgutils.false_bit)))
