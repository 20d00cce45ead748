"""The final files of a version, whether this run built them or they lie on the published branch."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from docstrata.core import disk
from docstrata.core.blobs import Blob

ReadFiles = Callable[[Iterable[str]], Iterator[tuple[str, bytes]]]
"""Gives each of the paths with its content, in the same order."""


class BuiltFiles(NamedTuple):
    key: str
    blobs: Mapping[str, Blob]

    @property
    def paths(self) -> Mapping[str, object]:
        return self.blobs

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        return ((path, self.blobs[path].read()) for path in paths)

    def digests(self, paths: Iterable[str]) -> dict[str, str]:
        return {path: self.blobs[path].digest for path in paths}


@dataclass(frozen=True)
class PublishedFiles:
    """Files on the published branch. None is read until it is asked for."""

    paths: Mapping[str, str]
    """The git object id of each file."""
    read: ReadFiles

    @cached_property
    def key(self) -> str:
        return disk.digest("".join([f"{path}\0{oid}" for path, oid in sorted(self.paths.items())]))

    def digests(self, paths: Iterable[str]) -> dict[str, str]:
        return {path: disk.digest(content) for path, content in self.read(paths)}

    def content(self, path: str) -> bytes:
        return dict(self.read([path]))[path]

    def folders(self, parent: str) -> dict[str, "PublishedFiles"]:
        """Return the files of each folder in `parent`, by the folder's name, with paths within the folder."""
        found: dict[str, dict[str, str]] = {}
        for path, oid in self.paths.items():
            if path.startswith(parent):
                name, _, rest = path[len(parent) :].partition("/")
                if rest:
                    found.setdefault(name, {})[rest] = oid
        return {name: PublishedFiles(ids, self._reader(f"{parent}{name}/")) for name, ids in found.items()}

    def _reader(self, folder: str) -> ReadFiles:
        def read(paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
            for path, content in self.read([folder + path for path in paths]):
                yield path.removeprefix(folder), content

        return read


VersionFiles = BuiltFiles | PublishedFiles
"""Paths are within the version, and `key` changes whenever a file does."""
