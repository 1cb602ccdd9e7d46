"""One message serves Python callers and the command line, each in its own spelling."""

import ast
import re
from pathlib import Path

import pytest

import golfsolve
from golfsolve import InputError, Position
from running import refusal

PACKAGE = Path(golfsolve.__file__).parent
OTHER_PROGRAMS_FLAGS = {"--memory-limit"}  # Dask's


def strings_in(path):
    """Yield every string of a module but its docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in set(nodes) - docstrings:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def test_the_library_names_no_flag():
    paths = set(PACKAGE.rglob("*.py")) - {PACKAGE / "errors.py"}
    paths = {path for path in paths if path.parent.name not in ("cli", "views", "coach")}
    assert paths
    flags = [
        (path.name, flag)
        for path in paths
        for text in strings_in(path)
        for flag in re.findall(r"(?<![\w-])(?:--[a-z][a-z-]+|-[vjo](?= ))", text)
        if flag not in OTHER_PROGRAMS_FLAGS
    ]
    assert flags == []


def test_an_option_is_spelled_as_its_reader_would_type_it():
    board = Position.from_seed(1, "tripeaks").text()
    with pytest.raises(InputError, match=r"use `rows=True` .* fit `variant='tripeaks'`$"):
        Position.parse(board, "B")
    error = refusal("solve", "-", "-v", "B", stdin=board)
    assert re.search("use --rows .* fit -v tripeaks$", error)
