"""Put finished folders and files in the place of others, in one step where the system can."""

import errno
import os
import shutil
import signal
import sys
from collections.abc import Container, Sequence
from contextlib import suppress
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

_AT_FDCWD = -100
_EXCHANGE = 2


def is_fixed(folder: Path) -> bool:
    """Whether nothing can take the folder's place: it is a mount point, or its parent is not ours."""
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


def swap(new: Path, place: Path, aside: Path) -> bool:
    """Afterwards the old folder, if there was one, is at `new` or at `aside`. False if it cannot be moved.

    That is so in the lower layers of a container's image, and on Windows while a program has it open.
    """
    if place.exists():
        with suppress(OSError):
            shutil.copymode(place, new)
            if sys.platform != "win32":
                os.chown(new, -1, place.stat().st_gid)
        if _exchange(os.fsencode(new), os.fsencode(place)):
            return True
        try:
            place.rename(aside)
        except OSError as error:
            if error.errno in (errno.EXDEV, errno.EBUSY, errno.EACCES, errno.EPERM):
                return False
            raise
    try:
        new.rename(place)
    finally:
        recover(place, aside)
    return True


def exchange_all(pairs: Sequence[tuple[Path, Path]]) -> bool:
    """All or none, on Linux. It happens in a process that a signal to this one's group does not reach."""
    names = [(os.fsencode(one), os.fsencode(other)) for one, other in pairs]
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        if child := os.fork():
            return not os.waitpid(child, 0)[1]
        done = []
        try:
            os.setsid()
            done = list(takewhile(lambda pair: _exchange(*pair), names))
            for pair in done if len(done) < len(names) else ():
                _exchange(*pair)
        finally:
            os._exit(len(done) < len(names))
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def _replace_folder(new: Path, place: Path) -> None:
    if not swap(new, place, new.with_name(f"{os.urandom(6).hex()}.old")):
        replace_contents(new, place)


def replace_contents(new: Path, place: Path, spared: Container[str] = ()) -> None:
    """Each file and folder is replaced in one step, but one after the other."""
    names = sorted(name for name in os.listdir(new) if name not in spared)
    for name in names:
        if (new / name).is_dir() != (place / name).is_dir():
            _delete(place / name)
        if (new / name).is_dir():
            _replace_folder(new / name, place / name)
        else:
            (new / name).replace(place / name)
    for name in set(os.listdir(place)).difference(names):
        if name not in spared:
            _delete(place / name)


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def recover(place: Path, aside: Path) -> None:
    """Undo a swap that was stopped between its two renames."""
    if aside.exists() and not place.exists():
        aside.rename(place)


def _exchange(one: bytes, other: bytes) -> bool:
    if sys.platform == "win32":
        return False
    libc = _libc()
    if hasattr(libc, "renameat2"):
        return not libc.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _EXCHANGE)
    return hasattr(libc, "renamex_np") and not libc.renamex_np(one, other, _EXCHANGE)


@cache
def _libc() -> Any:
    import ctypes

    return ctypes.CDLL(None)
