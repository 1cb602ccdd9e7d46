"""States, packed and unpacked both by Python and by compiled code."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from golfsolve.game.layout import TABLEAU_BITS
from golfsolve.jit import kernel, new_record
from golfsolve.notation.games import find_variant
from golfsolve.search.encoding import DIGITS, NEVER, pack, set_digits, unpack, unpack_tableau

compiled_unpack_tableau = kernel(unpack_tableau)


@kernel
def round_trip(tableau, waste, drawn, out):
    state = pack(tableau, waste, drawn)
    out[0], out[1], out[2] = unpack(state)
    return state


@given(st.integers(0, 2**TABLEAU_BITS - 1), st.integers(0, 15), st.integers(0, NEVER))
def test_unpack_undoes_pack(tableau, waste, drawn):
    fields, out = (tableau, waste, drawn), np.zeros(3, np.int64)
    assert round_trip(*fields, out) == pack(*fields) >= 0
    assert tuple(out) == unpack(pack(*fields)) == fields


@given(st.sampled_from(["B", "black-hole", "C+3x16", "C+32x2+decks=2"]), st.data())
def test_a_tableaus_number_gives_back_its_heights(name, data):
    layout, digits = find_variant(name).layout, new_record(DIGITS)
    set_digits(digits, layout)
    heights = [data.draw(st.integers(0, layout.height)) for _ in range(layout.piles)]
    levels = np.zeros(layout.piles, np.int64)
    compiled_unpack_tableau(digits, int(digits["stride"][: layout.piles] @ heights), levels)
    assert (levels - digits["first_level"][: layout.piles]).tolist() == heights


def test_the_state_that_is_drawn_in_the_source():
    digits = new_record(DIGITS)
    set_digits(digits, find_variant("B").layout)
    tableau = digits["stride"][:7] @ [4, 0, 5, 5, 3, 5, 5]
    assert pack(tableau, 9, 6) == 0b101_101_011_101_101_000_100_1001_00000110
