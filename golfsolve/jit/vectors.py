"""SIMD vectors for kernels. Python cannot call these functions: `vector_code` compiles them.

In an ordinary array, a *vector* is the 64 bytes that start at `array[index]`, and each number in it
is a *lane*. A record's field has a shape that is known when compiling, so there the vector is all
of `field[index]`, whatever its size. Each of its rows along the last axis is one *part*.

Arithmetic, `&`, `|` and shifts work lane by lane. A number, or a vector of one part, is repeated
to fit, as in NumPy.
"""

from typing import Any, TypeAlias

Vector: TypeAlias = Any

VECTOR_BYTES = 64


def load(array: Any, index: Any) -> Vector:
    """Return `array[index]` as a vector."""
    raise NotImplementedError


def store(array: Any, index: Any, value: Vector) -> None:
    """Set `array[index]` to a vector or a number."""
    raise NotImplementedError


def prefetch(array: Any, index: Any) -> None:
    """Start to bring `array[index]` into the processor's cache. The index may be out of bounds."""
    raise NotImplementedError


def minimum(a: Vector, b: Vector) -> Vector:
    """Return the smaller value of each lane."""
    raise NotImplementedError


def maximum(a: Vector, b: Vector) -> Vector:
    """Return the larger value of each lane."""
    raise NotImplementedError


def saturating_add(a: Vector, b: Vector) -> Vector:
    """Add unsigned lanes, stopping at the top of their range."""
    raise NotImplementedError


def times(a: Vector, b: Vector) -> Vector:
    """Multiply unsigned lanes as fixed-point fractions: return the high half of each product."""
    raise NotImplementedError


def where_below(a: Vector, b: Vector, value: Vector) -> Vector:
    """Return `value` in each lane in which a < b, and zero elsewhere."""
    raise NotImplementedError


def lanes_below(a: Vector, b: Vector) -> int:
    """Return an integer with a bit set for each lane in which a < b."""
    raise NotImplementedError


def least_lane(a: Vector) -> int:
    """Return the smallest lane, reading all as unsigned."""
    raise NotImplementedError


def lane_sum(a: Vector) -> int:
    """Return the sum of a byte vector's lanes, reading all as unsigned."""
    raise NotImplementedError


def without_bit(a: Vector, bit: int) -> Vector:
    """Return a vector whose lane i is `a[i - bit]` if `i & bit` is set, and zero otherwise.

    `bit` must be a constant power of two.
    """
    raise NotImplementedError


def moved_up(a: Vector, steps: int, filler: int) -> Vector:
    """Return a vector whose lane i is `a[i - steps]`, or `filler` where i is less than `steps`.

    `steps` must be a constant.
    """
    raise NotImplementedError


def as_int(number: Any) -> int:
    """Cast a number to int64, since a kernel's sums of unsigned bytes would stay unsigned."""
    return int(number)


def lowest_bit(bits: int) -> int:
    """Return the index of an integer's lowest set bit, or 64 for zero."""
    raise NotImplementedError


def bit_count(bits: int) -> int:
    """Return how many bits of an integer are set."""
    raise NotImplementedError
