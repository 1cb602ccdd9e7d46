"""Text becomes a position, and back. Either form of text gives a `Draft`, which is then checked."""

from golfsolve.boards.checks import to_position
from golfsolve.boards.from_json import draft_from_json
from golfsolve.boards.from_text import draft_from_text
from golfsolve.position import Position
from golfsolve.text import decode, looks_like_json, read_json
from golfsolve.variants import Variant


def read_board(
    content: str | bytes, variant: Variant, *, hidden_stock: bool = False, rows: bool = False
) -> tuple[Position, list[str]]:
    """The position, and notices of anything that its owner should look over."""
    text = decode(content)
    if looks_like_json(text):
        draft = draft_from_json(read_json(text, variant), variant)
    else:
        draft = draft_from_text(text, variant, rows)
    return to_position(draft, variant, hidden_stock), draft.notices
