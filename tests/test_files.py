"""Only --force replaces a file that is not ours, and nothing replaces a command's own inputs."""

import errno
import os
import sys
from unittest import mock

import pytest

from golfsolve.errors import InputError, RunError
from golfsolve.files import OutputFile

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out"


def test_a_file_that_appears_meanwhile_is_kept(path):
    output = OutputFile(str(path))
    output.check()
    path.write_text("theirs")
    for attempt in output.check, output.open, lambda: output.write(b"ours"):
        with pytest.raises(InputError, match=r"cannot write .*out: it exists"):
            attempt()
    assert path.read_text() == "theirs"
    OutputFile(str(path), force=True).write(b"ours")
    assert path.read_text() == "ours"


def test_our_own_file_is_replaced_until_someone_changes_it(path):
    output = OutputFile(str(path), is_ours=lambda old: old.startswith(b"ours"))
    output.write(b"ours 1")
    output.write(b"ours 2")
    assert path.read_text() == "ours 2"
    path.write_text("theirs")
    with pytest.raises(InputError, match="it exists"):
        output.write(b"ours 3")
    assert path.read_text() == "theirs"


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_replacing_keeps_the_mode_and_the_link(path, mode):
    path.write_text("old")
    path.chmod(mode)
    link = path.with_name("link")
    link.symlink_to(path)
    OutputFile(str(link), force=True).write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", mode)
    assert link.is_symlink()


@posix_only
@pytest.mark.parametrize("how", ["name", "symlink_to", "hardlink_to", "standard input"])
def test_force_never_replaces_an_input(path, how):
    path.write_text("decks")
    other = {"name": path, "standard input": "-"}.get(how, path.with_name("link"))
    if how.endswith("_to"):
        getattr(other, how)(path)
    output = OutputFile(str(path), force=True, keep=["absent", str(other)])
    with mock.patch("os.fstat", lambda descriptor: path.stat()):
        for attempt in output.open, lambda: output.write(b"rows"):
            with pytest.raises(InputError, match="already uses that file"):
                attempt()
    assert path.read_text() == "decks"


@posix_only
def test_each_unusable_name_gets_its_true_cause(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dangling").symlink_to("gone")
    os.mkfifo("pipe")
    causes = {"dangling": "link to .*gone", "no/file": "its folder does not", ".": "is a folder"}
    causes |= {"pipe": "not a regular file", "": "name is empty", "x" * 999: "too long"}
    for name, cause in (causes | {"both": "already uses"}).items():
        output = OutputFile(name, force=True, keep=["./both"])
        for attempt in output.check, output.open:
            with pytest.raises(InputError, match=cause):
                attempt()


@pytest.mark.parametrize("old", [[], ["old"]])
def test_a_full_disk_leaves_what_was_there(path, old):
    for text in old:
        path.write_text(text)
    full = OSError(errno.ENOSPC, "No space left on device")
    with mock.patch("os.fsync", side_effect=full), pytest.raises(RunError, match="out: No space"):
        OutputFile(str(path), force=True).write(b"new")
    assert [each.read_text() for each in path.parent.iterdir()] == old


def test_an_open_file_shuts_out_writers_under_any_name_but_not_readers(path):
    link = path.with_name("link")
    with OutputFile(str(path)).open() as file:
        file.write(b"rows")
        link.hardlink_to(path)
        with pytest.raises(InputError, match="another golfsolve is writing it"):
            OutputFile(str(link), force=True).open()
        assert (file.mode, link.read_bytes()) == ("xb+", b"rows")
    with OutputFile(str(link), force=True).open() as file:
        assert (file.mode, file.read()) == ("rb+", b"rows")
