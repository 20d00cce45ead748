"""File locks that make runs take turns. The system releases a lock however its process ends."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_LOCK = "lock"


@contextmanager
def locked(file: Path) -> Iterator[None]:
    """Wait for the lock on a file, which is made if it is missing and then stays."""
    file.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(file, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        _acquire(descriptor)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def workspace(folder: Path) -> Iterator[None]:
    """Wait until the folder is this run's alone. It is made if it is missing, and deleted afterwards."""
    file = folder / _LOCK
    while True:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            folder.mkdir()
        try:
            descriptor = os.open(file, os.O_RDWR | os.O_CREAT, 0o666)
        except FileNotFoundError:
            continue
        _acquire(descriptor)
        # The run before this one may have deleted the file meanwhile, and a third one made it anew.
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(descriptor), os.stat(file)):
                break
        os.close(descriptor)
    try:
        yield
    finally:
        clear(folder)
        with suppress(OSError):
            file.unlink()
        os.close(descriptor)
        with suppress(OSError):
            # Windows deletes no file that is open, so there this cannot take another run's lock away.
            if sys.platform == "win32":
                file.unlink()
            folder.rmdir()


def clear(folder: Path) -> None:
    """Empty a workspace that this run holds."""
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        elif path.name != _LOCK:
            path.unlink()


def _acquire(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        while True:
            with suppress(PermissionError):
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
                return
            time.sleep(0.1)
    else:
        import fcntl

        # Unlike flock, this lock is not inherited by forked workers, which may outlive a killed parent.
        fcntl.lockf(descriptor, fcntl.LOCK_EX)
