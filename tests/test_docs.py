"""The manual's examples are run, and its links followed."""

import doctest
import re
from pathlib import Path

import pytest

from running import answers, golfsolve

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("results/*.md")]


def test_python_examples():
    results = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False)
    assert results.attempted
    assert not results.failed


def test_the_board_and_the_game_in_the_manual(tmp_path):
    page = (ROOT / "docs" / "boards.md").read_text("utf-8")
    board, game = (text for kind, text in re.findall(r"(?s)```(\w*)\n(.*?)```", page) if not kind)
    (tmp_path / "board.txt").write_text(board)
    [checked] = answers("check", tmp_path / "board.txt", "-v", "B", "--moves", "-", stdin=game)
    assert (checked["legal"], checked["removed"]) == (True, 5)
    advice = golfsolve("odds", tmp_path / "board.txt", "-v", "B").stdout.splitlines()[-6:]
    assert "\n".join(advice) in (ROOT / "docs" / "hidden-stock.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall("(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
