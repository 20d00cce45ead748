"""The cache on disk. Every entry carries a checksum, so a damaged one reads as missing."""

import os
import pickle
import sys
import tempfile
import time
from collections import OrderedDict
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import xxhash

from docstrata.core import disk
from docstrata.core.workers import beside

T = TypeVar("T")
_CHECKSUM = 32
_HELD_WITHIN = 16_000_000
_SWEEPS_IN_LIFETIME = 30


class Cache:
    """Named slots, each holding one value and the key that it was made for, so the cache stays bounded."""

    def __init__(self, folder: Path, memory: int | None = None) -> None:
        """`memory` bounds the stored bytes of the values that are also held in memory."""
        self.folder = folder
        self._memory, self._held = memory, 0
        self._loaded: OrderedDict[str, tuple[str, Any, int]] = OrderedDict()

    def __reduce__(self) -> tuple[Any, ...]:
        return Cache, (self.folder, self._memory)

    def load(self, slot: str, key: str = "") -> Any:
        """Return the value saved in the slot for this key by this very installation, or None."""
        if slot not in self._loaded or self._loaded[slot][0] != key:
            try:
                with open(self._path(slot), "rb") as file:
                    stored = file.read()
            except OSError:
                return None
            body = stored[_CHECKSUM:]
            if stored[:_CHECKSUM] != _checksum(key, body):
                return None
            self._hold(slot, key, pickle.loads(body), len(body))
        self._loaded.move_to_end(slot)
        return self._loaded[slot][1]

    def save(self, slot: str, key: str, value: Any) -> None:
        body = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        if not os.path.isdir(folder := f"{self.folder}/slots"):
            os.makedirs(folder, exist_ok=True)
        # Not through a rename: a slot that is written in part fails its checksum.
        with open(self._path(slot), "wb") as file:
            file.write(_checksum(key, body) + body)
        self._hold(slot, key, value, len(body))

    def remember(self, slot: str, key: str, make: Callable[[], T]) -> T:
        value: T | None = self.load(slot, key)
        if value is None:
            self.save(slot, key, value := make())
        return value

    @contextmanager
    def remember_beside(self, slot: str, key: str, make: Callable[[], T]) -> Iterator[Callable[[], T]]:
        """Give a function that returns what `remember` does. A missing value is made on another core."""
        remember = partial(self.remember, slot, key, make)
        with beside(remember) if self.load(slot, key) is None else nullcontext(remember) as result:
            yield result

    def within(self, subfolder: str) -> "Cache":
        return Cache(self.folder / subfolder, _HELD_WITHIN)

    def sweep(self, subfolder: str, seconds: float, keep: Container[str] = ()) -> None:
        """Delete old files that are not in use. Recent ones may belong to a run that is under way."""
        # Asking a large folder for the age of each file takes longer than a rebuild, so it is seldom done.
        mark = f"last sweep of {subfolder}"
        if 0 <= time.time() - (self.load(mark) or 0) < seconds / _SWEEPS_IN_LIFETIME:
            return
        self.save(mark, "", time.time())
        with suppress(OSError), os.scandir(self.folder / subfolder) as entries:
            for entry in entries:
                if entry.path not in keep and time.time() - entry.stat().st_mtime > seconds:
                    os.unlink(entry.path)

    def _hold(self, slot: str, key: str, value: Any, size: int) -> None:
        self._held -= self._loaded.pop(slot, ("", None, 0))[2]
        while self._memory is not None and self._loaded and self._held + size > self._memory:
            self._held -= self._loaded.popitem(last=False)[1][2]
        self._held += size
        self._loaded[slot] = key, value, size

    def _path(self, slot: str) -> str:
        return f"{self.folder}/slots/{disk.digest(slot)}"


@contextmanager
def open_cache(root: Path, keep: bool = True) -> Iterator[Cache]:
    """Open the project's cache, or a temporary one that starts empty and is not kept."""
    if keep:
        folder = root / ".cache" / "docstrata"
        if not (folder / ".gitignore").is_file():
            disk.write_atomic(folder / ".gitignore", b"*\n")
        yield Cache(folder)
    else:
        with tempfile.TemporaryDirectory(prefix="docstrata-") as temporary:
            yield Cache(Path(temporary))


def _checksum(key: str, body: bytes) -> bytes:
    return disk.digest(installation() + key + disk.digest(body)).encode()


@cache
def own_code() -> str:
    """Return a digest of docstrata's own files."""
    return disk.digest("".join(map(disk.digest_of_file, _files_below(str(Path(__file__).parents[1])))))


def _files_below(folder: str) -> Iterator[str]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if not entry.is_dir():
            yield entry.path
        elif entry.name != "__pycache__":
            yield from _files_below(entry.path)


@cache
def installation() -> str:
    """Return a digest of docstrata's own files and of the versions of all packages beside it."""
    folders = {Path(xxhash.__file__).parent.parent, *(Path(p) for p in sys.path if p.endswith("-packages"))}
    packages = sorted(
        name for path in folders if path.is_dir() for name in os.listdir(path) if name.endswith(".dist-info")
    )
    return disk.digest(repr((own_code(), sys.version, packages)))
