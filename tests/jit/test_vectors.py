"""The vector type against NumPy."""

import numpy as np
import pytest

from golfsolve.jit import kernel
from golfsolve.jit import vectors as v

RNG = np.random.default_rng(0)


def rows(dtype, count=2):
    shape = count, 64 // np.dtype(dtype).itemsize
    if dtype == "f4":
        return RNG.standard_normal(shape).astype(dtype)
    return RNG.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


@kernel
def arithmetic(given, out):
    a, b = v.load(given, 0), v.load(given, 1)
    for row, value in enumerate((a + b, a - b, 3 - a, v.minimum(a, b), v.maximum(a, 5))):
        v.store(out, row, value)
    v.store(out, 5, v.where_below(a, b, a))
    v.store(out, 6, v.moved_up(a, 3, 9))
    v.store(out, 7, v.without_bit(a, 2))
    return v.lanes_below(a, b)


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i8", "f4"])
def test_arithmetic(dtype):
    (a, b), out = (given := rows(dtype)), rows(dtype, 8)
    below, lanes = arithmetic(given, out), np.arange(len(a))
    expected = [a + b, a - b, 3 - a, np.minimum(a, b), np.maximum(a, 5), np.where(a < b, a, 0)]
    expected += [np.where(lanes < 3, 9, np.roll(a, 3)), np.where(lanes & 2, np.roll(a, 2), 0)]
    assert out.tolist() == [each.tolist() for each in expected]
    assert below % 2**64 == sum(1 << int(lane) for lane in np.flatnonzero(a < b))


@kernel
def unsigned(given, out):
    a, b = v.load(given, 0), v.load(given, 1)
    for row, value in enumerate(
        (a & b, a | b, a << 3, a >> 3, v.saturating_add(a, b), v.times(a, b))
    ):
        v.store(out, row, value)
    return (v.least_lane(a) << 32) + v.lane_sum(a)


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_unsigned_lanes(dtype):
    (a, b), out = (given := rows(dtype)), rows(dtype, 6)
    assert divmod(unsigned(given, out), 1 << 32) == (a.min(), a.sum())
    wide, top = a.astype(int), np.iinfo(dtype).max
    expected = [a & b, a | b, a << 3, a >> 3, np.minimum(wide + b, top), wide * b // (top + 1)]
    assert out.tolist() == [each.tolist() for each in expected]


def test_a_records_field_is_a_vector_of_several_parts():
    @kernel
    def add(records):
        own = records[0]
        v.store(own.grid, 1, v.load(own.grid, 0) + v.load(own.row, ()))

    records = np.zeros(1, [("grid", "u1", (2, 3, 32)), ("row", "u1", 32)])
    records["grid"][0, 0], records["row"] = np.arange(96).reshape(3, 32), np.arange(32)
    add(records)
    assert np.array_equal(records["grid"][0, 1], records["grid"][0, 0] + records["row"])


def test_bits():
    count = kernel(lambda bits: 100 * v.lowest_bit(bits) + v.bit_count(bits))
    assert [divmod(count(bits), 100) for bits in (0, 12, -(2**63))] == [(64, 0), (2, 2), (63, 1)]


def test_the_tests_check_a_vectors_index():
    with pytest.raises(IndexError):
        kernel(lambda given: v.least_lane(v.load(given, 2)))(rows("u1"))


@kernel
def product_and_quotient(given, out):
    v.store(out, 0, v.load(given, 0) * v.load(given, 1))
    v.store(out, 1, v.load(given, 0) / v.load(given, 1))


def test_floats_multiply_and_divide():
    a, b = given = rows("f4")
    product_and_quotient(given, out := np.empty_like(given))
    assert np.array_equal(out, [a * b, a / b])
