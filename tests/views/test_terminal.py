"""Tables, colour and the progress bar."""

import errno
import io
import re
import sys
import time
from unittest import mock

import pyte
import pytest
from click import style, unstyle

from golfsolve import RunError
from golfsolve.views import terminal, text
from running import wait_for


class Screen(io.StringIO):
    def isatty(self):
        return True

    def lines(self):
        screen = pyte.Screen(80, 5)
        pyte.Stream(screen).feed(self.getvalue().replace("\n", "\r\n"))
        return "\n".join(map(str.rstrip, screen.display)).strip().splitlines()

    def wait_to_show(self, words):
        wait_for(lambda: words in "".join(self.lines()), mock.Mock(poll=lambda: None))


def test_colour_does_not_disturb_a_table():
    rows = [[style("won", "green"), "5", "x"], [], ["unknown", style("1,000", bold=True)]]
    lines = text.table(["", "Deals", "Note"], rows, right=[1])
    assert list(map(unstyle, lines)) == [
        "         Deals  Note",
        "won          5  x",
        "",
        "unknown  1,000",
    ]


def test_output_that_cannot_be_written_is_named():
    full = mock.Mock(**{"flush.side_effect": OSError(errno.ENOSPC, "No space left on device")})
    with pytest.raises(RunError, match="cannot write the output: No space left"):
        terminal.show("text", stream=full)


def test_progress_makes_way_for_other_lines_and_leaves_no_trace(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Screen())
    monkeypatch.setenv("TERM", "xterm")
    with terminal.progress("Solving", 4000, "deals", done=1000) as advance:
        time.sleep(terminal._TICK)  # a bar is not drawn more often
        advance(1000)
        assert re.fullmatch(r"Solving:  50%\|.{20}\| 2,000 deals, .*/s, .* left", *screen.lines())
        terminal.complain("oh")
        screen.wait_to_show("Solving")
    assert screen.lines() == ["Error: oh"]


def test_slow_work_shows_its_progress_on_a_terminal(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Screen())
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(terminal, "_PATIENCE", 0.2)

    def work(report):
        report(0.5)
        screen.wait_to_show("50%")
        return "the answer"

    assert terminal.with_progress("Weighing", work) == "the answer"
    assert "Weighing" in screen.getvalue()
