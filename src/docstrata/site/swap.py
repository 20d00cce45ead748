"""Move staged files into the output folder: all of them, or none."""

import errno
import os
import signal
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path

from docstrata.core import urls
from docstrata.core.findings import Failure, as_failure

_MOVING = "moving"
"""The file in the workspace that stays locked until the last file has moved."""


def is_fixed(folder: Path) -> bool:
    """Tell whether the folder is a mount point, or lies in a folder that we may not write to."""
    if not folder.is_dir():
        return False
    # A bind mount looks like any folder, but Linux refuses a move across it before it seeks the file.
    absent = os.urandom(8).hex()
    try:
        os.rename(folder / absent, folder.parent / absent)
    except OSError as error:
        if error.errno == errno.EXDEV:
            return True
    return os.path.ismount(folder) or not os.access(folder.parent, os.W_OK)


def move_in(
    staged: Sequence[Path], folder: Path, work: Path, present: Collection[str], gone: Collection[str]
) -> None:
    """Move the files of each staged folder in, in turn. Those that are `gone` leave after the first.

    Each file changes in one step. If a step fails, all are undone. Where the system can fork, this runs in a
    process that outlives a killed build.
    """

    def move() -> None:
        with ExitStack() as undo:
            mover = _Mover(folder, work, present, undo)
            mover.merge(str(staged[0]), "")
            mover.remove(gone)
            for source in staged[1:]:
                mover.merge(str(source), "")
            undo.pop_all()

    with _lock(work):
        _detached(move)


def await_moves(work: Path) -> None:
    """Wait for the files that a killed build is still moving."""
    with _lock(work):
        pass


class _Mover:
    def __init__(self, folder: Path, work: Path, present: Collection[str], undo: ExitStack) -> None:
        self._folder, self._present, self._undo = str(folder), set(present), undo
        (work / "old").mkdir()
        self._places = (f"{work}/old/{number}" for number in count())

    def merge(self, source: str, path: str) -> None:
        """Move a staged file or folder to a path. A folder that is new moves in one step."""
        place = os.path.join(self._folder, path) if path else self._folder
        if not os.path.lexists(place):
            os.rename(source, place)
            self._undo.callback(os.rename, place, source)
            self._present.update([path] if path else os.listdir(place))
        elif os.path.isdir(source):
            for name in sorted(os.listdir(source)):
                self.merge(f"{source}/{name}", f"{path}/{name}" if path else name)
        elif os.path.isdir(place):
            os.rmdir(place)
            self._undo.callback(os.mkdir, place)
            self.merge(source, path)
        elif path in self._present:
            self._set_aside(place, keep=True)
            os.replace(source, place)
        else:
            cause = "and another file of the site differ only in letter case, which this disk ignores"
            raise Failure(f"{path} {cause}; rename one of them")

    def remove(self, paths: Collection[str]) -> None:
        for path in paths:
            self._set_aside(os.path.join(self._folder, path), keep=False)
        for path in sorted(urls.folders_of(paths), reverse=True):
            with suppress(OSError):  # It still holds files.
                os.rmdir(place := os.path.join(self._folder, path))
                self._undo.callback(os.mkdir, place)

    def _set_aside(self, place: str, keep: bool) -> None:
        """Put a file where an undo can find it.

        With `keep`, the file also stays where it is, so that a server never finds its place empty.
        """
        aside = next(self._places)
        if keep:
            with suppress(OSError):
                os.link(place, aside, follow_symlinks=False)
        if not os.path.lexists(aside):
            os.rename(place, aside)
        self._undo.callback(os.replace, aside, place)


@contextmanager
def _lock(work: Path) -> Iterator[None]:
    """Hold the lock on moving files. Unlike the workspace's own lock, this one passes to a forked process."""
    with open(work / _MOVING, "ab") as file:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _detached(work: Callable[[], None]) -> None:
    """Do the work in a process that a signal to this one's group does not reach, and wait for it."""
    if sys.platform == "win32":
        work()
        return
    reader, writer = os.pipe()
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        if not (child := os.fork()):
            _work_and_exit(work, partial(os.write, writer))
        os.close(writer)
        with open(reader, "rb") as pipe:
            cause = pipe.read().decode(errors="replace")
        if os.waitpid(child, 0)[1]:
            raise Failure(cause or "the new files could not be moved into the output folder")
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def _work_and_exit(work: Callable[[], None], tell: Callable[[bytes], object]) -> None:
    code = 1
    try:
        os.setsid()
        work()
        code = 0
    except (Failure, OSError) as error:
        tell(str(as_failure(error)).encode(errors="replace"))
    finally:
        os._exit(code)
