"""All that composing one version depends on."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from docstrata.core import disk, limits
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.sources.model import Edition, Source, Version

if TYPE_CHECKING:
    from docstrata.diagrams.embed import Diagrams


@dataclass(frozen=True)
class Job:
    settings: Settings
    cache: Cache
    edition: Edition
    diagrams: "Diagrams"
    canonical: Mapping[str, str] = field(default_factory=dict)
    """For each page's path, the URL within the site that search engines should keep."""
    static: Mapping[str, Source] = field(default_factory=dict)
    lent: Mapping[str, Source] = field(default_factory=dict)
    """Today's logo, styles and scripts from `docs/`, where this version has none of its own."""
    components: Mapping[str, str] = field(default_factory=dict)
    has_root_page: bool = False
    draft: bool = False
    dropped: tuple[str, ...] = ()
    """Its pages that `docs/` no longer has, where it takes today's `nav` and must add them."""
    reads: dict[str, str | None] = field(default_factory=dict)
    """Filled while composing: the digest of each file read besides the catalog's, or None if missing."""
    edit_links: dict[tuple[str, str], str | None] = field(default_factory=dict)
    """Filled while composing, for each folder."""

    @property
    def version(self) -> Version:
        return self.edition.version

    @cached_property
    def key(self) -> str:
        """Of all but the pages' own texts."""
        edition, version = self.edition, self.version
        nav_file = version.nav_file and disk.read_bytes(version.nav_file, version.nav_file.name)
        facts = (
            (self.settings.key, str(self.settings.file), self.diagrams.key, self.has_root_page, self.draft),
            (version.name, version.url, version.label, version.folder, version.base, version.unreleased),
            (nav_file, edition.sidebars, edition.generated, edition.findings, self.components),
            [page.url for page in edition.pages.values()],
            (self.canonical, list(self.static), self.lent, self.dropped),
        )
        files = [f"{path}\0{source.name}\0" for path, source in edition.files.items()]
        others = [source.digest for path, source in edition.files.items() if path not in edition.pages]
        return disk.digest("".join([repr(facts), *files, *others]))

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """The digest of each page."""
        return tuple([page.source.digest for page in self.edition.pages.values()])

    @cached_property
    def front_matter(self) -> str:
        return disk.digest(repr([page.meta for page in self.edition.pages.values()]))

    def read_outside(self, location: str, limit: int | None = limits.PAGE_BYTES) -> bytes | None:
        """A file that a page includes from beyond its version's folder, or None if there is none."""
        location = os.path.normpath(location)
        content = None
        if os.path.isfile(location):
            if not disk.is_source(location, self.cache.folder if self.version.ref else self.settings.project):
                raise Failure(Finding("", 1, "an included file lies outside the project", rule="outside"))
            content = disk.read_bytes(location, os.path.relpath(location, self.settings.root), limit)
        self.reads[location] = None if content is None else disk.digest(content)
        return content
