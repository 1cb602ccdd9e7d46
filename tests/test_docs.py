"""The manual's examples are run, and its links followed."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import golfsolve as package
from running import COMMAND, golfsolve

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("results/*.md")]


def blocks(page, kind):
    """The code blocks of one kind, each with the name of the file that it shows, if any."""
    found = re.findall(r"(?s)```(\w*) ?(\S*)\n(.*?)```", (ROOT / page).read_text("utf-8"))
    return [(name, text) for own, name, text in found if own == kind]


def pages_with(kind):
    pages = [page.relative_to(ROOT) for page in PAGES if page.name != "CONTRIBUTING.md"]
    return pytest.mark.parametrize("page", [page for page in pages if blocks(page, kind)], ids=str)


@pytest.fixture
def folder(tmp_path):
    """A folder with every file that the manual shows."""
    for page in PAGES:
        for name, text in blocks(page, "text") + blocks(page, "toml"):
            if name:
                (tmp_path / name).write_text(text)
    return tmp_path


def printed(command, folder):
    if command.startswith("golfsolve reproduce"):  # `.ci/run` compares this with a real run
        return (ROOT / "results" / "wolter.txt").read_text("utf-8")
    status = 2 if "deck.txt" in command else 0
    result = golfsolve(*shlex.split(command)[1:], cwd=folder, status=status)
    return result.stdout + result.stderr


@pages_with("console")
def test_the_output_shown_is_what_is_printed(page, folder):
    for _, example in blocks(page, "console"):
        command, _, shown = example.removeprefix("$ ").partition("\n")
        output = printed(command, folder)
        for part in shown.split("...\n"):
            assert part in output


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
@pages_with("sh")
def test_shell_examples(page, folder):
    """With fewer deals. `.ci/run` installs and reproduces, and clusters have their own tests."""
    examples = [text for _, text in blocks(page, "sh") if not re.search("venv|dask", text)]
    script = re.sub("golfsolve reproduce.*", "", "".join(examples))
    if "-o deals.csv" not in script:
        golfsolve("batch", "--count", 2, "-o", folder / "deals.csv")
    script = re.sub(r"--count \w+", "--count 2", script)
    script = script.replace("golfsolve ", f"{shlex.join(COMMAND)} ")
    result = subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True)
    assert result.returncode == 0, result.stderr


def test_python_examples():
    results = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False)
    assert results.attempted
    assert not results.failed


def test_every_public_name_is_documented():
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in package.__all__ if not re.search(rf"`{name}\b", page)] == []


def test_the_files_in_the_manual(folder):
    peaks = package.Position.parse((folder / "peaks.txt").read_text(), "tripeaks")
    assert peaks == package.Position.from_seed(1004, "tripeaks").after(20)
    assert (folder / "twin-peaks.toml").read_text() == (ROOT / "docs/twin-peaks.toml").read_text()


@pytest.mark.slow
def test_the_client_in_the_manual():
    [(_, client)] = blocks("docs/formats.md", "python")
    score = package.simulate(package.Position.from_seed(1004, "tripeaks")).score
    assert subprocess.check_output([sys.executable, "-c", client]).split() == [
        b"Score:",
        b"%d" % score,
    ]


def test_the_picture_of_the_coach_is_true():
    typed = "8H AC 5H QH 3S 6D 8C 6C JC 9C 2D\n\n\n\nK\n"
    [(_, picture)] = blocks("README.md", "text")
    assert picture in golfsolve("play", "-v", "tripeaks", stdin=typed).stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall("(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
