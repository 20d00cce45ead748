"""The content of output files, and the folder in which versions share them."""

from typing import BinaryIO, NamedTuple

from docstrata.core import disk
from docstrata.core.findings import Failure

SHARED = "_shared/"
"""Below the prefix: the theme's assets and the images that versions share, named by their content."""


class Blob(NamedTuple):
    """The content of an output file: bytes in memory, or a stretch of a file on disk."""

    digest: str
    size: int
    source: bytes | str
    offset: int = 0

    @staticmethod
    def of(content: bytes | str) -> "Blob":
        data = content.encode() if isinstance(content, str) else content
        return Blob(disk.digest(data), len(data), data)

    def read(self) -> bytes:
        if isinstance(self.source, bytes):
            return self.source
        with open(self.source, "rb", buffering=0 if self.size < 1 << 30 else -1) as file:
            return self.read_from(file)

    def read_from(self, file: BinaryIO) -> bytes:
        """From its source, which the caller keeps open for many blobs."""
        file.seek(self.offset)
        if disk.digest(data := file.read(self.size)) != self.digest:
            raise Failure(f"{self.source!s} changed during the build; run the command again")
        return data
