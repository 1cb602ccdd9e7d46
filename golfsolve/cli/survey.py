"""What `batch` and `grade` share: where the deals come from, who works, and the CSV."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from golfsolve.cli.files import display_name, open_input, pass_on
from golfsolve.cli.terminal import progress
from golfsolve.dealing.shuffles import find_shuffle
from golfsolve.errors import InputError, in_file, located
from golfsolve.game.variants import Variant
from golfsolve.notation.deal_files import stored_decks
from golfsolve.notation.decks import Order
from golfsolve.notation.seeds import settle_seed

if TYPE_CHECKING:
    from golfsolve.dealing.sources import DealSource
    from golfsolve.surveys.batch import Run
    from golfsolve.surveys.records.output import CsvOutput
    from golfsolve.surveys.tasks import Task


@dataclass(frozen=True)
class Survey:
    start: int | str | None
    shuffle: str | None
    deals: str | None
    order: Order | None
    jobs: int | None
    scheduler: str | None
    output: str | None
    resume: bool
    force: bool

    def __post_init__(self) -> None:
        if self.resume and self.force:
            raise InputError("--resume continues a file and --force replaces it: choose one")
        if self.resume and self.output is None:
            raise InputError("--resume needs the file to continue: add -o FILE")
        if self.deals is None and self.order:
            raise InputError("--order is for the decks of a file: add --deals FILE")
        if self.deals is not None and (self.shuffle or isinstance(self.start, str)):
            raise InputError("--deals takes the place of a shuffle: leave one out")
        with suppress(OSError):
            if self.deals and self.output and Path(self.deals).samefile(self.output):
                raise located("the CSV would replace the deals: give it another name", self.output)

    def source(
        self, variants: Sequence[Variant], count: int | None, stack: ExitStack
    ) -> tuple[DealSource, range]:
        """With no count, all the deals that there are."""
        from golfsolve.dealing.sources import Seeds

        if self.deals is None:
            first, numbering = None, find_shuffle(self.shuffle)
            if self.start is not None:
                first, numbering = settle_seed(self.start, self.shuffle)
            return Seeds(numbering), numbering.batch_seeds(first, count)
        with (
            in_file(display_name(self.deals)),
            open_input(self.deals) as file,
            progress("Reading", None),
        ):
            decks = stored_decks(file, variants, self.order, partial(pass_on, self.deals))
        stack.enter_context(closing(decks))
        first = 1 if self.start is None else int(self.start)
        if not 1 <= first <= decks.count:
            cause = f"--start {first} is out of range: its deals run from 1 to {decks.count:,}"
            raise located(cause, display_name(self.deals))
        return decks, range(first, decks.count + 1)[:count]

    def open_csv(self, tasks: Sequence[Task], stack: ExitStack) -> CsvOutput | None:
        from golfsolve.surveys.records.output import IfExists, open_output
        from golfsolve.surveys.records.rows import RowFormat

        if self.output is None:
            return None
        if_exists: IfExists = "resume" if self.resume else "replace" if self.force else "refuse"
        return stack.enter_context(open_output(self.output, RowFormat(tasks), if_exists))

    def workers(self, stack: ExitStack) -> Run:
        from golfsolve.surveys.batch import run_chunks

        if self.scheduler is None:
            return partial(run_chunks, jobs=self.jobs)
        from golfsolve.surveys.cluster import connect

        return partial(stack.enter_context(connect(self.scheduler)).run_chunks, jobs=self.jobs)
