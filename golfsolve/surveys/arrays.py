"""Surveys for Python programs: the results as NumPy structured arrays, in the deals' order."""

import io
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from golfsolve.dealing.shuffles import deck_of, find_shuffle
from golfsolve.dealing.sources import DealSource, Seeds, StoredDecks, as_deck
from golfsolve.errors import InputError, in_file
from golfsolve.game.position import Position
from golfsolve.game.validation import require_position
from golfsolve.game.variants import Variant
from golfsolve.jit import Integers
from golfsolve.notation.deal_files import DealFile
from golfsolve.notation.decks import arrangement
from golfsolve.notation.games import VariantName, find_variant
from golfsolve.surveys.base import Rows
from golfsolve.surveys.grades import TRIES, Graded, Grading
from golfsolve.surveys.measures import choose_measure
from golfsolve.surveys.run import Survey, Workers

File: TypeAlias = str | PathLike[str]


def solve_seeds(
    seeds: Iterable[int],
    variant: VariantName,
    shuffle: str = "politaire",
    *,
    goal: str | None = None,
    budget: int | None = None,
    engine: str = "auto",
    jobs: int | None = None,
    executor: Executor | None = None,
    player: str | None = None,
) -> NDArray[np.void]:
    """Solve numbered deals, or let a `player` play them, and return a row for each.

    The solver's rows have `seed`, `status`, `removed`, `score` and `optimal`. A player's have
    `seed`, `won`, `removed` and `score`.

    The work runs on `jobs` threads, by default one for each core. Given an `executor`, it runs
    there, and `jobs` says how many workers to keep busy. The executor is left open.
    """
    game = find_variant(variant)
    source, numbers = _numbered(seeds, game, shuffle)
    measure = choose_measure(game, source.name, goal, budget, engine, player=player)
    return _rows(Survey([measure], source, numbers, Workers(jobs, executor)))


def solve_deals(
    file: File | Iterable[Position],
    variant: VariantName,
    order: str | None = None,
    *,
    goal: str | None = None,
    budget: int | None = None,
    engine: str = "auto",
    jobs: int | None = None,
    executor: Executor | None = None,
    player: str | None = None,
) -> NDArray[np.void]:
    """Like `solve_seeds`, for a file of deals or a list of opening positions.

    The rows' `seed` counts the deals from 1. A position may come from any game that lays out the
    same cards, and is played by the rules of `variant`.
    """
    game, workers = find_variant(variant), Workers(jobs, executor)
    with _stored(file, game, order) as (source, seeds):
        measure = choose_measure(game, source.name, goal, budget, engine, player=player)
        return _rows(Survey([measure], source, seeds, workers))


def grade(
    deals: Iterable[int] | Iterable[Position] | File,
    variant: VariantName,
    shuffle: str = "politaire",
    *,
    order: str | None = None,
    tries: int = TRIES,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> NDArray[np.void]:
    """Grade some seeds, a list of opening positions or a file of deals, and return a row for each.

    The rows have `seed`, `status`, `score`, `win_share`, `difficulty` and `grade`. The difficulty
    is NaN unless the deal is won. The ordinary player has `tries` games at each deal. `jobs` and
    `executor` are as for `solve_seeds`.
    """
    game, workers = find_variant(variant), Workers(jobs, executor)
    given: Any = list(deals) if isinstance(deals, Iterator) else deals
    if isinstance(given, str | PathLike) or _starts_with_position(given):
        if find_shuffle(shuffle).name != "politaire":
            raise InputError("a shuffle is for seeds: a file or a position gives the cards itself")
        with _stored(given, game, order) as (source, seeds):
            return _rows(Grading([Graded(game, source.name, tries)], source, seeds, workers))
    if order is not None:
        raise InputError("an order is for the decks of a file, not for seeds")
    source, seeds = _numbered(given, game, shuffle)
    return _rows(Grading([Graded(game, source.name, tries)], source, seeds, workers))


def _starts_with_position(deals: object) -> bool:
    is_collection = isinstance(deals, Iterable) and getattr(deals, "ndim", 1) == 1
    return is_collection and isinstance(next(iter(deals), None), Position)  # type: ignore[call-overload]


@contextmanager
def _stored(
    deals: File | Iterable[Position], game: Variant, order: str | None
) -> Iterator[tuple[DealSource, Integers]]:
    """Check and store the decks of a file or of positions, and yield them with their numbers."""
    if isinstance(deals, str | PathLike):
        given = arrangement(order=order)
        with in_file(fspath(deals)), Path(deals).open("rb") as opened:
            decks = DealFile(opened, [game], given).stored()
    elif order is not None:
        raise InputError("an order is for the decks of a file, not for positions")
    elif isinstance(deals, Iterable):
        each = [_deck_of(position, game, number) for number, position in enumerate(deals, 1)]
        decks = StoredDecks("positions", len(each), {game: io.BytesIO(b"".join(each))})
    else:
        found = type(deals).__name__
        raise InputError(f"expected the path of a file or a list of positions, not a {found}")
    with closing(decks):
        yield decks, np.arange(1, decks.count + 1)


def _deck_of(position: Position, game: Variant, number: int) -> bytes:
    """Return the deck that deals an opening position, or raise an InputError with its number."""
    try:
        require_position(position)
        if position.stock_hidden:
            raise InputError("its stock is hidden, but a survey needs to know every card")
        position = replace(position, variant=game, unseen=())
        require_position(position)
        return as_deck(deck_of(position))
    except InputError as error:
        raise InputError(f"position {number}: {error}") from None


def _numbered(seeds: Iterable[int], game: Variant, name: str) -> tuple[DealSource, Integers]:
    """Check a caller's shuffle and seeds, and return them as a source and an array."""
    shuffle = find_shuffle(name)
    shuffle.check_variant(game)
    check = partial(shuffle.check_seed, in_batch=True)
    is_flat = getattr(seeds, "ndim", 1) == 1
    if isinstance(seeds, str | bytes) or not isinstance(seeds, Iterable) or not is_flat:
        raise InputError("seeds is a range, a list or a flat array of whole numbers")
    if isinstance(seeds, range) and seeds:
        check(seeds[-1])  # so that a huge range is refused at once
    return Seeds(shuffle), np.fromiter(map(check, seeds), np.int64)


def _rows(survey: Survey) -> Rows:
    """Run a survey of one measure, and return all its rows in one array."""
    [measure] = survey.measures
    rows, done = np.empty(len(survey.seeds), measure.ROW), 0
    with closing(survey.run()) as chunks:
        for chunk in chunks:
            rows[done : done + len(chunk[measure])] = chunk[measure]
            done += len(chunk[measure])
    return rows
