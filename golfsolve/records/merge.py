"""Summaries of saved batches, in which every deal counts once.

Files in order of seed are merged as streams, so memory stays constant and only files whose seeds
overlap are open together. If a file turns out to be in another order, all rows are held at once.
"""

import heapq
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from golfsolve.errors import InputError, in_file, located, printable
from golfsolve.records.reader import ALL_SERIES, Rows, read_blocks
from golfsolve.results import MILLIONTHS, floors_of, possible_results, scores_of
from golfsolve.stats import Summary, new_summary

_GATHERED_ROWS = 1 << 15
_VALUE_TOLERANCE = 50  # millionths: a spreadsheet may keep only four decimals
_IS_HIDDEN = np.array([series.hidden_goal is not None for series in ALL_SERIES])


class Source(NamedTuple):
    name: str  # for messages
    path: Path  # of a file that can be read more than once


class _OutOfOrderError(Exception):
    pass


def summarise(
    sources: Sequence[Source], progress: Callable[[int], None] = lambda size: None
) -> list[Summary]:
    """One summary for each series in the files. `progress` hears of bytes read."""

    def blocks(number: int, progress: Callable[[int], None]) -> Generator[Rows, None, None]:
        with in_file(sources[number].name):
            for rows in read_blocks(sources[number].path, progress):
                rows["file"] = number
                yield rows

    first_seeds = []
    for number in range(len(sources)):
        with closing(blocks(number, lambda size: None)) as peek:
            if (first := next(peek, None)) is not None:
                first_seeds.append((int(first["seed"].min()), number))
    if not first_seeds:
        names = ", ".join(source.name for source in sources[:3])
        raise located("there are no deals under the header", names)

    streams = [blocks(number, progress) for number in range(len(sources))]
    try:
        return _summarise(_whole_seeds(streams, first_seeds), sources)
    except _OutOfOrderError:
        for stream in streams:
            stream.close()
        everything = [rows for _, number in first_seeds for rows in blocks(number, progress)]
        return _summarise(iter([np.concatenate(everything)]), sources)


def _whole_seeds(
    streams: Sequence[Iterator[Rows]], first_seeds: list[tuple[int, int]]
) -> Iterator[Rows]:
    """Yield all the rows, in lots such that no seed is in two."""
    reached = sorted(first_seeds)  # a heap: no file has rows to come below its seed here
    gathered, size, enough, yielded_below = [], 0, _GATHERED_ROWS, 0
    while reached:
        _, number = heapq.heappop(reached)
        rows = next(streams[number], None)
        if rows is None:
            continue
        if rows["seed"].min() < yielded_below:
            raise _OutOfOrderError
        heapq.heappush(reached, (int(rows["seed"][-1]), number))
        gathered.append(rows)
        size += len(rows)
        if size >= enough:
            rows, yielded_below = np.concatenate(gathered), max(yielded_below, reached[0][0])
            complete = rows["seed"] < yielded_below
            yield rows[complete]
            gathered = [rows[~complete]]
            size = len(gathered[0])
            enough = 2 * size + _GATHERED_ROWS
    yield np.concatenate(gathered)


def _summarise(lots: Iterator[Rows], sources: Sequence[Source]) -> list[Summary]:
    summaries: dict[int, Summary] = {}
    for lot in filter(len, lots):
        rows = _best_of_each_deal(lot, sources)
        for number in np.flatnonzero(np.bincount(rows["series"])).tolist():
            if number not in summaries:
                summaries[number] = new_summary(ALL_SERIES[number])
            own = rows["series"] == number
            summaries[number].add(rows["seed"][own], rows["code"][own].astype(np.int64))
    return [summaries[number] for number in sorted(summaries)]


def _best_of_each_deal(rows: Rows, sources: Sequence[Source]) -> Rows:
    """Each row says that a deal's true figure lies in some range. Those ranges must meet."""
    rows = rows.take(np.lexsort((rows["code"], rows["series"], rows["seed"])))
    is_new = (np.diff(rows["seed"], prepend=-1) != 0) | (np.diff(rows["series"], prepend=-1) != 0)
    if is_new.all():
        return rows
    starts = np.flatnonzero(is_new)
    codes, hidden = rows["code"].astype(np.int64), _IS_HIDDEN[rows["series"]]
    lows = np.where(hidden, codes - _VALUE_TOLERANCE, floors_of(codes))
    highs = np.where(hidden, codes, scores_of(codes))
    clashes = np.maximum.reduceat(lows, starts) > np.minimum.reduceat(highs, starts)
    if clashes.any():
        clash = int(clashes.argmax())
        deal = slice(starts[clash], [*starts, len(rows)][clash + 1])
        pair = rows[deal][[lows[deal].argmax(), highs[deal].argmin()]]
        raise _contradiction(np.sort(pair, order=["file", "line"]), sources)
    return rows.take(starts)


def _contradiction(pair: Rows, sources: Sequence[Source]) -> InputError:
    series, claims = ALL_SERIES[pair[0]["series"]], []
    for row in pair:
        if series.hidden_goal:
            claim = f"{row['code'] / MILLIONTHS:.6f}"
        else:
            result = possible_results(series.variant)[row["code"]]
            claim = f"{result.status} with {'best ' * result.optimal}score {result.score}"
        claims.append(f"{printable(sources[row['file']].name)}, line {row['line']} says {claim}")
    deal = f"{series.shuffle} seed {pair[0]['seed']} under {series.variant.name}"
    return InputError(f"two rows contradict each other on {deal}: {', but '.join(claims)}")
