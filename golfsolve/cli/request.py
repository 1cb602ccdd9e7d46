"""What `seed` and `solve` share: their options, and the answer that they print for one deal."""

from dataclasses import dataclass
from typing import Any

from golfsolve.analysis.simulate import simulate
from golfsolve.analysis.solve import Question, analyse, settle_question
from golfsolve.cli import options
from golfsolve.game.position import Position
from golfsolve.game.variants import Variant
from golfsolve.views.answers import Answer, answer_json, show_answers
from golfsolve.views.terminal import with_spinner, write_json


@dataclass(frozen=True)
class Request:
    """The options that the two commands share."""

    variants: tuple[Variant, ...]
    goal: str | None
    budget: int | None
    points: str | None
    remove: str | None
    player: str | None
    as_json: bool

    def __post_init__(self) -> None:
        if self.player:
            options.refuse("--budget", "--points", "--remove", because=options.NOT_FOR_A_PLAYER)
        if self.remove is not None:
            options.refuse("--goal", because="does not go with --remove, which is its own goal")

    def _question(self, variant: Variant) -> Question:
        return settle_question(variant, self.goal, self.budget, self.points, self.remove)

    def answer(
        self, heading: str, positions: list[Position], origin: dict[str, Any], every_move: bool
    ) -> None:
        """Solve or play one deal, and print the answer. `positions` has the deal in each game.

        `origin` holds the JSON fields that say where the deal came from. With `every_move`, each
        legal next move is solved too.
        """

        def work(position: Position) -> Answer:
            if self.player:
                return Answer(position, simulate(position, self.player, self.goal), ())
            best, *next_moves = analyse(position, self._question(position.variant), every_move)
            return Answer(position, best, next_moves)

        challenge = self._question(positions[0].variant).challenge
        label = "Playing" if self.player else "Solving"
        answers = with_spinner(label, lambda: list(map(work, positions)))
        if not self.as_json:
            show_answers(heading, answers, self.player, challenge)
            return
        if self.player:
            origin = origin | {"player": self.player, "goal": self.goal or "win"}
        for answer in answers:
            fields = answer_json(answer, every_move and not self.player)
            write_json({"variant": answer.position.variant.name, **origin, **fields})
