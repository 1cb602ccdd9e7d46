"""The sweep's memory, and the tables that put a deal in each of its lanes."""

from typing import Any

import numpy as np
from numba.core.codegen import get_host_cpu_features
from numpy.typing import NDArray

from golfsolve.kernels.encoding import VECTOR_BYTES, Bytes, aligned
from golfsolve.kernels.jit import helper, kernel
from golfsolve.kernels.vectors import store

COLUMNS, HEIGHT, LEVELS = 7, 5, 6
CARDS = COLUMNS * HEIGHT
UNREACHED = 255
MOST_HOSTS = 8  # four cards of each neighbouring rank

# Two rows of six vectors must fit the registers. Without AVX-512, 64 lanes spill and run slower.
LANES = VECTOR_BYTES if "+avx512bw" in get_host_cpu_features() else VECTOR_BYTES // 2

# A play from column c arrives exactly 6^(c-1) rows later, so a ring holds its arrivals: that many
# rows and one more, which is written while the next is read. Ring c runs from entry c to the next.
RING_STARTS = (0, *((LEVELS**c - 1) // (LEVELS - 1) + c for c in range(COLUMNS)))


def new_workspace(lanes: int) -> NDArray[np.void]:
    """An array of one record, which holds all that a sweep reads and writes."""
    pile = (COLUMNS, LEVELS)  # a column, and how many cards have been taken from it
    row = (LEVELS, lanes)
    fields = [
        # In: UNREACHED where the last card from one pile refuses the next from another, else 0.
        # Column 0's last card, before any is taken, is the first waste card.
        ("refuses", "u1", (*pile, *pile, lanes)),
        ("column_0_refuses", "u1", (*pile, *row)),  # the same, transposed
        # In: the draws that reach each stock card that accepts a pile's next card; then UNREACHED.
        ("hosts", "u1", (*pile, MOST_HOSTS, lanes)),
        # Out: by cards removed, the fewest draws that remove them.
        ("fewest_draws", "u1", (CARDS + 1, lanes)),
        # Working space
        ("rings", "u1", (RING_STARTS[-1], *row)),
        ("column_0_arrivals", "u1", row),
        ("fewest", "u1", row),
        ("one_more", "u1", row),
        ("into_column_0", "u1", row),
        ("next_card", "u1", (*pile, lanes)),
        ("taken", "u1", lanes),
        ("reading", "u4", 8),
        ("writing", "u4", 8),
        # In: the most hosts that any lane has.
        ("host_counts", "u1", pile),
    ]
    return aligned((1,), np.dtype(fields))


@helper
def _set_refusals(work: Any, lane: int, last: int, last_taken: int, accepted: int) -> None:
    for column in range(COLUMNS):
        for taken in range(HEIGHT):
            refusal = 0 if (accepted >> work.next_card[column, taken, lane]) & 1 else UNREACHED
            work.refuses[last, last_taken, column, taken, lane] = refusal
            if last == 0:
                work.column_0_refuses[column, taken, last_taken, lane] = refusal


@helper
def _set_hosts(work: Any, lane: int, stock: Bytes, accepts: NDArray[np.int64]) -> None:
    for column in range(COLUMNS):
        for taken in range(HEIGHT):
            count = 0
            for place in range(len(stock)):
                if (accepts[stock[place]] >> work.next_card[column, taken, lane]) & 1:
                    work.hosts[column, taken, count, lane] = place + 1
                    count += 1
            work.host_counts[column, taken] = max(work.host_counts[column, taken], count)


@kernel
def set_deals(
    workspace: NDArray[np.void],
    tableaus: Bytes,
    wastes: Bytes,
    stocks: Bytes,
    accepts: NDArray[np.int64],
) -> None:
    """Give each deal a lane. Lanes are independent, so any left over may hold anything."""
    work: Any = workspace[0]
    for column in range(COLUMNS):
        for taken in range(HEIGHT):
            store(work.hosts, (column, taken), UNREACHED)
            work.host_counts[column, taken] = 0
    for lane in range(len(wastes)):
        for column in range(COLUMNS):
            for taken in range(HEIGHT):
                work.next_card[column, taken, lane] = tableaus[lane, column, HEIGHT - 1 - taken]
        _set_hosts(work, lane, stocks[lane], accepts)
        for last in range(COLUMNS):
            for taken in range(LEVELS):
                card = work.next_card[last, taken - 1, lane] if taken else wastes[lane]
                _set_refusals(work, lane, last, taken, accepts[card])
