"""What `batch`, `grade` and `reproduce` share: their deals, their workers and their CSV."""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from golfsolve.cli.files import display_name, file_notices, open_input
from golfsolve.dealing.shuffles import find_shuffle
from golfsolve.errors import InputError, counted, in_file, located
from golfsolve.game.variants import Variant
from golfsolve.notation.deal_files import stored_decks
from golfsolve.notation.decks import Order
from golfsolve.notation.seeds import settle_seed
from golfsolve.views.terminal import notice, progress

if TYPE_CHECKING:
    from golfsolve.dealing.sources import DealSource
    from golfsolve.surveys.base import Chunk, Measure, Tally
    from golfsolve.surveys.csv_output import CsvOutput
    from golfsolve.surveys.run import Runner
    from golfsolve.surveys.scores import Summary


@dataclass(frozen=True)
class Survey:
    """The options of a run over many deals: which deals, where to compute, and where to write."""

    start: int | str | None = None
    shuffle: str | None = None
    deals: str | None = None
    order: Order | None = None
    jobs: int | None = None
    scheduler: str | None = None
    output: str | None = None
    resume: bool = False
    force: bool = False

    def __post_init__(self) -> None:
        if self.resume and self.force:
            raise InputError("--resume continues a file and --force replaces it: choose one")
        if self.resume and self.output is None:
            raise InputError("--resume needs the file to continue: add -o FILE")
        if self.deals is None and self.order:
            raise InputError("--order is for the decks of a file: add --deals FILE")
        if self.deals is not None and (self.shuffle or isinstance(self.start, str)):
            raise InputError("--deals gives the cards itself, so it cannot go with a shuffle")
        with suppress(OSError):
            if self.deals and self.output and Path(self.deals).samefile(self.output):
                raise located("the CSV would replace the deals: give it another name", self.output)

    def source(
        self, variants: Sequence[Variant], count: int | None, stack: ExitStack
    ) -> tuple[DealSource, range]:
        """Return the source of the deals, and their seeds. A `count` of None takes every deal.

        The deals of a file have their numbers in it, from 1, as their seeds.
        """
        from golfsolve.dealing.sources import Seeds

        if self.deals is None:
            first, numbering = None, find_shuffle(self.shuffle)
            if self.start is not None:
                first, numbering = settle_seed(self.start, self.shuffle)
            seeds = numbering.batch_seeds(first, count)
            for variant in variants:
                numbering.check_variant(variant)
            return Seeds(numbering), seeds
        with (
            in_file(display_name(self.deals)),
            open_input(self.deals) as file,
            progress("Reading", None),
        ):
            decks = stored_decks(file, variants, self.order, partial(file_notices, self.deals))
        stack.enter_context(closing(decks))
        first = 1 if self.start is None else int(self.start)
        if not 1 <= first <= decks.count:
            cause = f"--start {first} is out of range: its deals run from 1 to {decks.count:,}"
            raise located(cause, display_name(self.deals))
        return decks, range(first, decks.count + 1)[:count]

    def open_csv(self, measures: Sequence[Measure], stack: ExitStack) -> CsvOutput | None:
        """Open the CSV that -o names, if any. It stays open until `stack` is closed."""
        from golfsolve.surveys.csv_output import IfExists, open_output

        if self.output is None:
            return None
        if_exists: IfExists = "resume" if self.resume else "replace" if self.force else "refuse"
        return stack.enter_context(open_output(self.output, measures, if_exists))

    def runner(self, stack: ExitStack) -> Runner:
        """Return the function that computes chunks, on this machine's threads or a Dask cluster."""
        from golfsolve.surveys.run import run_chunks

        if self.scheduler is None:
            return partial(run_chunks, jobs=self.jobs)
        from golfsolve.surveys.cluster import connect

        return partial(stack.enter_context(connect(self.scheduler)).run_chunks, jobs=self.jobs)

    def run(
        self, measures: Sequence[Measure], source: DealSource, seeds: range, label: str
    ) -> Summary:
        """Measure every deal that the CSV does not have yet, and return the summary of them all."""
        from golfsolve.surveys.csv_output import CsvFile
        from golfsolve.surveys.run import write_and_tally
        from golfsolve.surveys.scores import Summary

        summary, count = Summary(), seeds.stop - seeds.start

        def show_progress(chunk: Chunk) -> None:
            advance(len(chunk[measures[0]]))

        def take_saved(chunk: Chunk) -> None:
            summary.add(chunk)
            show_progress(chunk)

        with ExitStack() as stack:
            csv = self.open_csv(measures, stack)
            if isinstance(csv, CsvFile) and self.resume:
                with progress("Reading", count, "deals") as advance:
                    seeds = csv.read_back(seeds, take_saved)
            chunks = self.runner(stack)(measures, source, seeds)
            saved, began = summary.deals, time.monotonic()
            if saved:
                notice(f"{self.output} has {saved:,} of the {counted(count, 'deal')} already.")
            with progress(label, count, "deals", saved) as advance:
                write_and_tally(chunks, summary, csv, show_progress)
        if sys.stderr.isatty() and count > saved:
            notice(f"{counted(count - saved, 'deal')} took {time.monotonic() - began:,.1f} s.")
        return summary

    def show(self, tallies: Sequence[Tally], stream: TextIO) -> None:
        """Print the summary as text, with the names of this survey's files."""
        from golfsolve.views.summaries import show_summaries

        csv_file = None if self.output == "-" else self.output
        show_summaries(tallies, stream, self.deals and display_name(self.deals), csv_file)

    @property
    def summary_stream(self) -> TextIO:
        """Where the summary goes: to standard error if the rows go to standard output."""
        return sys.stderr if self.output == "-" else sys.stdout
