"""Writes users' files. Every chart, CSV and saved game goes through `OutputFile`."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from golfsolve.errors import InputError, RunError, option, printable

_LARGEST_OURS = 2**26  # bytes: far more than any chart or saved game


@dataclass(frozen=True)
class OutputFile:
    """A file that the user asked for, and what it may replace.

    An existing file is replaced only with `force`, or if `is_ours` recognises its contents. None
    of the files in `keep` ever is, under any name or link. A symbolic link is followed.
    """

    name: str
    force: bool = False
    keep: Sequence[str] = ()  # the command's other files, with `-` for standard input
    is_ours: Callable[[bytes], bool] | None = None
    remedy: str = f"{option('force', True)} replaces it"  # ends the refusal of an existing file

    def check(self) -> None:
        """Raise an InputError if `write` would be refused now. Call it before any long work."""
        with self._failing_as(InputError):
            target = self._target()
            if target.exists():
                self._check_replaceable(target)
            if not os.access(target.parent, os.W_OK):
                raise self._refusal("its folder is read-only")

    def write(self, content: bytes) -> None:
        """Write the whole file. After a refusal or a RunError, what was there is unchanged.

        It checks again, since a file may have appeared or changed since `check` was called.
        """
        self.check()
        with self._failing_as(RunError):
            target = self._target()
            try:
                _create(target, content, 0o666)
            except FileExistsError:
                self._check_replaceable(target)
                _replace(target, content)

    def open(self) -> io.FileIO:
        """Open the file to be read and written in place, with no buffer, and lock it until closed.

        Its `mode` is "xb+" if it is new. An existing file keeps its contents.
        """
        with self._failing_as(InputError):
            target = self._target()
            try:
                file = io.FileIO(target, "x+")
            except FileExistsError:
                file = io.FileIO(target, "r+")
            try:
                if _is_locked_by_another(file):
                    raise self._refusal("another golfsolve is writing it")
                if "x" not in file.mode:
                    self._check_replaceable(target)
            except BaseException:
                file.close()
                raise
        return file

    def _target(self) -> Path:
        """Return the path that the name leads to, or refuse a name that cannot be this file's."""
        path, target = Path(self.name), Path(os.path.realpath(self.name))
        if any(_is_same(target, other) for other in self.keep):
            raise self._refusal("the command already uses that file, so give another name")
        if target.is_dir() or self.name.endswith(("/", os.sep)):
            raise self._refusal("it is a folder" if self.name else "the name is empty")
        if path.exists() and not path.is_file():
            raise self._refusal("it is not a regular file")
        if path.is_symlink() and not path.exists():
            raise self._refusal(f"it is a link to {printable(target)}, which does not exist")
        if not target.parent.is_dir():
            raise self._refusal("its folder does not exist")
        return target

    def _check_replaceable(self, target: Path) -> None:
        if not (self.force or self._is_recognised(target)):
            raise self._refusal(f"it exists. {self.remedy}")
        if not os.access(target, os.W_OK):
            raise self._refusal("it is read-only")

    def _is_recognised(self, target: Path) -> bool:
        if not self.is_ours or target.stat().st_size > _LARGEST_OURS:
            return False
        return self.is_ours(target.read_bytes())

    def _refusal(self, cause: object, kind: type[Exception] = InputError) -> Exception:
        return kind(cannot_write(self.name, cause))

    @contextmanager
    def _failing_as(self, kind: type[Exception]) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self._refusal(error.strerror, kind) from None


def cannot_write(name: str, cause: object) -> str:
    return f"cannot write {printable(name) or repr('')}: {cause}"


def _is_same(target: Path, other: str) -> bool:
    """Say whether `other` names the file at `target`, which need not exist yet."""
    with suppress(OSError):
        return os.path.samestat(target.stat(), os.fstat(0) if other == "-" else Path(other).stat())
    return other != "-" and target == Path(os.path.realpath(other))


def _create(path: Path, content: bytes, mode: int) -> None:
    """Write a new file, or raise FileExistsError. A file that cannot be finished is removed."""
    file = open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    try:
        with file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        path.unlink()
        raise


def _replace(target: Path, content: bytes) -> None:
    """Write a file under another name and then rename it. It keeps the old one's permissions."""
    old, unfinished = target.stat(), target.with_name(f".golfsolve-{os.urandom(4).hex()}")
    _create(unfinished, content, 0o600)
    try:
        if sys.platform != "win32":
            with suppress(OSError):  # a user can set only some groups, and only root the owner
                os.chown(unfinished, -1, old.st_gid)
                os.chown(unfinished, old.st_uid, -1)
        with suppress(OSError):  # some file systems have no modes
            unfinished.chmod(stat.S_IMODE(old.st_mode))
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


def _is_locked_by_another(file: io.FileIO) -> bool:
    """Try to lock an open file against other writers, whatever name they know it by.

    The system frees the lock when the file is closed, however the process ends.
    """
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(2**42)  # locked bytes cannot be read there, so lock one far past the end
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return True
    except OSError:
        pass  # a file system without locks, as some clusters have, is no reason to stop
    file.seek(0)
    return False
