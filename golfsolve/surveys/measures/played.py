"""Deals played by a simulated player, who sees only what the table shows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from golfsolve.analysis.simulate import play_game
from golfsolve.dealing.sources import Lot, position_of
from golfsolve.errors import option
from golfsolve.game.ranks import deals_of
from golfsolve.game.rules import PLAYERS, Player, find_goal, one_of
from golfsolve.game.variants import Variant
from golfsolve.jit.arrays import Integers
from golfsolve.progress import Heartbeat
from golfsolve.surveys.cells import Cells, read_whole, tidy
from golfsolve.surveys.measures.base import DEAL_COLUMNS, Measure, Rows, score_limits
from golfsolve.surveys.measures.scores import Scored


@dataclass(frozen=True)
class Played(Scored):
    """The score that one player makes on each deal."""

    player: Player = "expert"

    ROW = np.dtype([("seed", "i8"), ("won", "?"), ("removed", "i4"), ("score", "i4")])
    COLUMNS = (*DEAL_COLUMNS, "player", "goal", "removed", "score")
    WRITTEN_BY = f"a batch with {option('player')}"

    @property
    def largest_chunk(self) -> int:
        if self.player == "expert":
            return 1
        return 8192 if self.variant.is_small or self.player == "random" else 256

    def compute(self, lot: Lot, heartbeat: Heartbeat) -> Rows:
        variant, decks = self.variant, lot.decks(self.variant)
        if self.player == "expert":
            positions = (position_of(deck, variant) for deck in decks)
            games = (play_game(each, self.player, self.goal, heartbeat) for each in positions)
            scores = np.array([game.score for game in games])
        else:
            from golfsolve.hidden.quick import scores_of_deals

            scores = scores_of_deals(deals_of(decks, variant), variant, self.player)[:, 0]
        removed = variant.tableau_size - np.maximum(scores, 0)
        return self.new_rows(seed=lot.seeds, won=scores <= 0, removed=removed, score=scores)

    def lower_bounds(self, rows: Rows) -> Integers:
        return rows["score"].astype(np.int64)  # a player's score is exact, so it is its own bound

    @property
    def played_by(self) -> str:
        return f"{self.player} for score" if self.goal == "score" else self.player

    @property
    def settings(self) -> dict[str, str]:
        return super().settings | {"player": self.player, "goal": self.goal}

    @classmethod
    def parse(cls, variant: Variant, shuffle: str, cells: Cells) -> tuple[Measure, tuple[Any, ...]]:
        goal = find_goal(tidy(cells["goal"]))
        player = one_of(PLAYERS, tidy(cells["player"]), "player")
        removed, score = (read_whole(cells[column], column) for column in ("removed", "score"))
        lowest, highest = score_limits(variant)
        if not lowest <= score <= highest or removed != variant.tableau_size - max(score, 0):
            raise cls.impossible(variant, cells)
        return cls(variant, shuffle, goal, player), (score <= 0, removed, score)
