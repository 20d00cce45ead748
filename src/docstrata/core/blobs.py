"""The content of output files, and the folder in which versions share them."""

import marshal
from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

from docstrata.core import disk
from docstrata.core.findings import Failure

SHARED = "_shared/"
"""Below the prefix: the theme's assets and the images that versions share, named by their content."""


Patch = tuple[int, int, bytes]
"""The start and the end of a stretch of bytes, and what takes its place."""


class Blob(NamedTuple):
    """The content of an output file: bytes in memory, or a stretch of a file on disk."""

    digest: str
    size: int
    source: bytes | str
    offset: int = 0
    patching: tuple[str, int, tuple[Patch, ...]] | None = None
    """Where the content is not what lies on disk: the digest and the size of that, and the patches."""

    @staticmethod
    def of(content: bytes | str) -> "Blob":
        data = content.encode() if isinstance(content, str) else content
        return Blob(disk.digest(data), len(data), data)

    def patched(self, patches: Sequence[Patch]) -> "Blob":
        """Return the content with patches, without reading it. The digest is that of how it is made."""
        if not patches:
            return self
        if isinstance(self.source, bytes) or self.patching:
            return Blob.of(apply_patches(self.read(), patches))
        size = self.size
        for start, end, new in patches:
            size += len(new) - (end - start)
        patching = self.digest, self.size, tuple(patches)
        # Only marshal's second format gives equal bytes for equal values.
        return Blob(disk.digest(marshal.dumps(patching, 2)), size, self.source, self.offset, patching)

    def read(self) -> bytes:
        if isinstance(self.source, bytes):
            return self.source
        with open(self.source, "rb", buffering=0 if self.size < 1 << 30 else -1) as file:
            return self.read_from(file)

    def read_from(self, file: BinaryIO) -> bytes:
        """Read from the blob's source, which the caller keeps open for many blobs."""
        digest, size, patches = self.patching or (self.digest, self.size, ())
        file.seek(self.offset)
        data = file.read(size)
        if disk.digest(data) != digest:
            raise Failure(f"{self.source!s} changed during the build; run the command again")
        return apply_patches(data, patches)


def apply_patches(data: bytes, patches: Sequence[Patch]) -> bytes:
    """Apply patches that do not overlap, in whatever order they are given."""
    pieces: list[bytes] = []
    done = 0
    for start, end, new in sorted(patches):
        pieces += data[done:start], new
        done = end
    return b"".join([*pieces, data[done:]]) if pieces else data
