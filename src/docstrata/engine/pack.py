"""A version's output in one file of the cache, named by its digest."""

import os
from collections.abc import Iterable, Mapping
from types import TracebackType

import xxhash

from docstrata.core import disk
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.sources.scan import Digests

PACKS = "packs"


class Pack:
    """Contents are written as they come, so that memory does not grow with the size of a version."""

    def __init__(self, cache: Cache, is_kept: bool = True) -> None:
        """A pack that is not kept has no file, and its blobs stay in memory."""
        self._is_kept, self._draft = is_kept, ""
        if not is_kept:
            return
        (cache.folder / PACKS).mkdir(parents=True, exist_ok=True)
        self._folder = cache.folder / PACKS
        self._draft = str(self._folder / f"{os.urandom(8).hex()}.tmp")
        self._file = open(self._draft, "wb", buffering=1 << 18)  # noqa: SIM115
        self._state = xxhash.xxh3_128()
        self._size = 0
        self._location = ""

    def __enter__(self) -> "Pack":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if not self._is_kept:
            return
        try:
            self._file.close()
            if kind is None:
                self._location = str(self._folder / self._state.hexdigest())
                os.replace(self._draft, self._location)
        finally:
            if os.path.exists(self._draft):
                os.unlink(self._draft)

    def add(self, data: bytes) -> Blob:
        """Append content to the pack.

        The blob can be read once the pack is closed and `placed` has been applied.
        """
        if not self._is_kept:
            return Blob.of(data)
        self._file.write(data)
        self._state.update(data)
        self._size += len(data)
        return Blob(disk.digest(data), len(data), self._draft, self._size - len(data))

    def placed(self, blob: Blob) -> Blob:
        return (
            Blob(blob.digest, blob.size, self._location, blob.offset) if blob.source is self._draft else blob
        )

    def all_placed(self, blobs: Mapping[str, Blob]) -> dict[str, Blob]:
        return {path: self.placed(blob) for path, blob in blobs.items()}


def packed(cache: Cache, contents: Mapping[str, bytes]) -> dict[str, Blob]:
    """Write these files to a pack of their own."""
    with Pack(cache) as pack:
        blobs = {path: pack.add(content) for path, content in contents.items()}
    return pack.all_placed(blobs)


def packs_of(cache: Cache, blobs: Iterable[Blob]) -> set[str]:
    folder = str(cache.folder / PACKS) + os.sep
    sources = {blob.source for blob in blobs}
    return {source for source in sources if isinstance(source, str) and source.startswith(folder)}


def are_whole(packs: Iterable[str], digests: Digests) -> bool:
    return all(digests.of_path(pack) == os.path.basename(pack) for pack in packs)
