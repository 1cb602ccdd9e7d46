"""What `seed` and `solve` share: their options, and the answer that they print for one deal."""

from dataclasses import dataclass
from typing import Any

from golfsolve.analysis.simulate import Game, simulate
from golfsolve.analysis.solve import Question, analyse, settle_question
from golfsolve.cli import options
from golfsolve.game.position import Position
from golfsolve.game.solution import Solution
from golfsolve.game.variants import Variant
from golfsolve.notation.writing import board_json, move_json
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
        for variant in self.variants:  # so that a bad option is refused before any file is read
            self._question(variant)

    def _question(self, variant: Variant) -> Question:
        return settle_question(variant, self.goal, self.budget, self.points, self.remove)

    def answer(
        self, heading: str, positions: list[Position], origin: dict[str, Any], every_move: bool
    ) -> None:
        """Solve or play one deal, and print the answer. `positions` has the deal in each game.

        `origin` holds the JSON fields that say where the deal came from. With `every_move`, each
        legal next move is solved too.
        """

        def work(position: Position) -> list[Solution] | list[Game]:
            if self.player:
                return [simulate(position, self.player, self.goal)]
            return analyse(position, self._question(position.variant), every_move)

        label = "Playing" if self.player else "Solving"
        found = with_spinner(label, lambda: list(map(work, positions)))
        if not self.as_json:
            from golfsolve.views.answers import Answer, reworded, show_answers

            challenge = self._question(self.variants[0]).challenge
            answers = [Answer(p, own[0], own[1:]) for p, own in zip(positions, found, strict=True)]
            show_answers(heading, [reworded(each, challenge) for each in answers], self.player)
            return
        for position, (best, *others) in zip(positions, found, strict=True):
            fields = {"variant": position.variant.name, **origin}
            if self.player:
                fields |= {"player": self.player, "goal": self.goal or "win"}
            fields |= _figures(best)
            fields |= {"position": board_json(position), "moves": list(map(move_json, best.moves))}
            if every_move and not self.player:
                fields["next_moves"] = [move_json(way.moves[0]) | _figures(way) for way in others]
            write_json(fields)


def _figures(found: Solution | Game) -> dict[str, Any]:
    """Return a result's JSON fields, all but its moves."""
    return {name: value for name, value in vars(found).items() if name != "moves"}
