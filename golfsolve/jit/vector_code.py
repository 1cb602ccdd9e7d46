"""Implements the functions of `vectors` for Numba, with LLVM's generic vector types.

No instruction set is assumed: LLVM picks the best that the processor has.
"""

import math
import operator
from collections.abc import Callable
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


def _implement(name: str, result_type: _Function, generate: _Function) -> None:
    """Tell Numba how to type and compile calls to a function of `vectors`.

    `result_type` takes the arguments' types. It returns the result's type, or None if the function
    does not take such arguments. `generate` emits the code of a call.
    """
    declared = getattr(vectors, name)
    type_callable(declared)(lambda context: result_type)
    lower_builtin(declared, types.VarArg(types.Any))(generate)


def _intrinsic(result_type: _Function) -> _Function:
    """Make the decorated code generator implement the function of the same name in `vectors`."""
    return lambda generate: _implement(generate.__name__, result_type, generate)


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """Emit a call of one of LLVM's intrinsic functions."""
    kind = values[0].type
    suffix = f"v{kind.count}{kind.element}" if isinstance(kind, ir.VectorType) else "p0"
    shape = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.{suffix}")
    return builder.call(function, values)


def _pick_lanes(builder: Any, part: Any, lanes: list[int], filler: Any = None) -> Any:
    """Emit a part's lanes in the order given. An index one past the last picks `filler`, or 0."""
    picks = ir.Constant(ir.VectorType(_INT32, len(lanes)), lanes)
    return builder.shuffle_vector(part, filler or ir.Constant(part.type, None), picks)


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


@_intrinsic(_vector_at)
def load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    addresses = _addresses(context, builder, signature, values)
    return cgutils.pack_array(builder, [builder.load(at, align=1) for at in addresses])


@_intrinsic(lambda array, index, value: types.void)
def store(context: Any, builder: Any, signature: Any, values: Any) -> None:
    array, index, value = signature.args
    parts = _parts(context, builder, values[2], value, _vector_at(array, index))
    for part, at in zip(parts, _addresses(context, builder, signature, values), strict=True):
        builder.store(part, at, align=1)


@_intrinsic(lambda array, index: types.void)
def prefetch(context: Any, builder: Any, signature: Any, values: Any) -> None:
    [first] = _addresses(context, builder, signature, values, checked=False)
    at = builder.bitcast(first, cgutils.voidptr_t)
    reading, keep_close, data = _INT32(0), _INT32(3), _INT32(1)
    _call(builder, "prefetch", ir.VoidType(), at, reading, keep_close, data)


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
    _implement(emit.__name__, _wider, _part_by_part(emit))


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


def _where_below(builder: Any, vector: _VectorType, x: Any, y: Any, kept: Any) -> Any:
    return builder.select(_is_below(builder, vector, x, y), kept, ir.Constant(vector.part, None))


_implement("where_below", lambda a, b, value: a, _part_by_part(_where_below))


# Across the lanes of a vector of one part


@_intrinsic(lambda a, b: types.int64)
def lanes_below(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    a, b = signature.args
    [x] = _parts(context, builder, values[0], a, a)
    [y] = _parts(context, builder, values[1], b, a)
    bits = builder.bitcast(_is_below(builder, a, x, y), ir.IntType(a.part.count))
    return builder.zext(bits, _INT64)


@_intrinsic(lambda a: types.int64)
def least_lane(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    part = builder.extract_value(values[0], 0)
    return builder.zext(_call(builder, "vector.reduce.umin", part.type.element, part), _INT64)


@_intrinsic(lambda a: types.int64)
def lane_sum(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    part = builder.extract_value(values[0], 0)
    wide = builder.zext(part, ir.VectorType(_INT32, part.type.count))
    return builder.zext(_call(builder, "vector.reduce.add", _INT32, wide), _INT64)


@_intrinsic(lambda a, bit: a if isinstance(bit, types.IntegerLiteral) else None)
def without_bit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    part, bit = builder.extract_value(values[0], 0), signature.args[1].literal_value
    lanes = [lane - bit if lane & bit else part.type.count for lane in range(part.type.count)]
    return cgutils.pack_array(builder, [_pick_lanes(builder, part, lanes)])


@_intrinsic(lambda a, steps, filler: a if isinstance(steps, types.IntegerLiteral) else None)
def moved_up(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    part, steps = builder.extract_value(values[0], 0), signature.args[1].literal_value
    [filler] = _parts(context, builder, values[2], signature.args[2], signature.return_type)
    lanes = [lane - steps if lane >= steps else part.type.count for lane in range(part.type.count)]
    return cgutils.pack_array(builder, [_pick_lanes(builder, part, lanes, filler)])


# Single integers


def _define_on_64_bits(name: str, emit: _Function) -> None:
    """Define a function of one integer from `emit(builder, the integer widened to 64 bits)`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, context.cast(builder, values[0], signature.args[0], types.int64))

    _implement(name, lambda number: types.int64, generate)


_define_on_64_bits("as_int", lambda builder, number: number)
_define_on_64_bits("bit_count", lambda builder, bits: builder.ctpop(bits))
_define_on_64_bits("lowest_bit", lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
