"""The files that one version's pages can read: its own, its frozen includes, and today's project."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from docstrata.core import disk, limits
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.sources.model import Edition, Source, Version
from docstrata.sources.reads import Reads


class StaticFiles(Mapping[str, Source]):
    """The site's static files. Each lookup counts as a read, so a version depends only on those it uses."""

    def __init__(self, folder: Path | None, files: Mapping[str, Source], reads: Reads) -> None:
        self._folder, self._files, self._reads = folder, files, reads

    def __getitem__(self, path: str) -> Source:
        source = self._files.get(path)
        if source:
            self._reads[source.location] = source.digest
            return source
        if self._folder and not os.path.lexists(location := os.path.join(self._folder, path)):
            self._reads[os.path.normpath(location)] = None
        raise KeyError(path)

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


@dataclass(frozen=True, kw_only=True)
class SourceTree:
    settings: Settings
    """Today's settings, with `config` and `docs_dir` as they hold for this version."""
    cache: Cache
    edition: Edition
    static: Mapping[str, Source]
    components: Mapping[str, str]
    """The templates of the site's own MDX components, by name."""
    reads: Reads
    """The state of each file that has been read so far, besides the version's own."""
    work_tree: Path | None = None
    """The top of the temporary work tree, while a release runs in one."""

    @property
    def version(self) -> Version:
        return self.edition.version

    def name_of(self, path: str) -> str:
        """Return how findings name a file of the version, also one that a plugin made."""
        page = self.edition.pages.get(path)
        source = page.source if page else self.edition.files.get(path)
        return source.name if source else f"{self.version.label}/{path}"

    def read_outside(self, location: str, limit: int | None = limits.PAGE_BYTES) -> bytes | None:
        """Read a file that a page includes from beyond its version's folder. None says that it is missing."""
        location = os.path.normpath(location)
        content = None
        if os.path.isfile(location):
            bounds = self.work_tree, self.cache.folder if self.version.ref else self.settings.project
            if not any(folder and disk.is_source(location, folder) for folder in bounds):
                raise Failure(Finding("", 1, "an included file lies outside the project", rule="outside"))
            content = disk.read_bytes(location, os.path.relpath(location, self.settings.root), limit)
        is_temporary = self.work_tree and Path(location).is_relative_to(self.work_tree)
        if not is_temporary and not os.path.isdir(location):
            self.reads[location] = None if content is None else disk.digest(content)
        return content

    def place_of(self, path: str) -> str:
        """Return where the version has the file at a path from the folder of mkdocs.yml.

        A release has its own copy of what its pages included when it was cut. What a later edit includes
        comes from today's project.
        """
        own = os.path.join(self.version.base, path)
        if self.version.ref or self.work_tree or self.version.base == self.settings.root:
            return own
        is_frozen = disk.is_inside(own, self.version.folder) and self.read_outside(own, None) is not None
        return own if is_frozen else os.path.join(self.settings.root, path)
