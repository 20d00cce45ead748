"""Put a finished folder in the place of another, in one step where the system can."""

import os
import sys
from pathlib import Path

_AT_FDCWD = -100
_EXCHANGE = 2


def swap(new: Path, place: Path, aside: Path) -> None:
    """Afterwards the old folder, if there was one, is at `new` or at `aside`."""
    if place.exists():
        if _exchange(os.fsencode(new), os.fsencode(place)):
            return
        place.rename(aside)
    try:
        new.rename(place)
    finally:
        recover(place, aside)


def recover(place: Path, aside: Path) -> None:
    """Undo a swap that was stopped between its two renames."""
    if aside.exists() and not place.exists():
        aside.rename(place)


def _exchange(one: bytes, other: bytes) -> bool:
    if sys.platform == "win32":
        return False
    import ctypes

    libc = ctypes.CDLL(None)
    if hasattr(libc, "renameat2"):
        return not libc.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _EXCHANGE)
    return hasattr(libc, "renamex_np") and not libc.renamex_np(one, other, _EXCHANGE)
