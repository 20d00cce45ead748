"""The files of one language's site that can be made without composing a whole version."""

import os
from collections.abc import Collection, Sequence

from docstrata.core import urls
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.engine.jobs import jobs_for
from docstrata.engine.preview import Preview, preview_key
from docstrata.engine.result import BuiltEdition, BuiltPage, Facts
from docstrata.engine.visibility import is_transparent
from docstrata.serve.sources import Sources
from docstrata.site.history import catalog_files
from docstrata.site.moved import moved_pages
from docstrata.site.redirects import redirect_page, redirects_of
from docstrata.sources.model import LATEST, Catalog, Edition, Listed
from docstrata.sources.versions import list_versions
from docstrata.theme.paths import HISTORY

_NOTHING = Blob.of("")


class QuickSite:
    def __init__(self, settings: Settings, cache: Cache, published: Sequence[Listed]) -> None:
        self.settings, self._cache, self._published = settings, cache, published
        self.sources = Sources(settings, cache, published)
        self.shared: dict[str, Blob] = {}
        """The styles, scripts and images of the pages shown so far. Their names follow their content."""
        self.reads: dict[str, str | None] = {}
        """The digest of each file that those pages read, where the versions' folders do not hold it."""
        self._is_transparent = is_transparent(settings)
        self._preview: tuple[str, Preview] | None = None
        self.changed(())

    def changed(self, paths: Collection[str]) -> None:
        self.sources.changed(paths)
        self._files: dict[str, Blob] = {}
        self._redirects: dict[str, tuple[str, str]] | None = None
        self._versions: Sequence[Listed] | None = None
        self._has_history = False

    def forget(self) -> None:
        """Let go of all that was kept of earlier texts. What is still current comes back from the disk."""
        if self._preview:
            self._preview = self._preview[0], Preview(self.settings, self._cache)

    def versions(self) -> Sequence[Listed]:
        self._versions = self._versions or list_versions(self.settings, self._published)
        return self._versions

    def version_at(self, path: str) -> tuple[Listed | None, str]:
        """The version whose folder or alias holds the path, and that folder."""
        for version in self.versions():
            for name in version.names:
                if path.startswith(folder := f"{self.settings.prefix}{name}/"):
                    return version, folder
        return None, ""

    def find(self, path: str) -> Blob | None:
        """None says only that it takes a build to tell."""
        if path in self._files:
            return self._files[path]
        version, folder = self.version_at(path)
        if self._is_transparent and not self._preview and (first := self._first_page(version, folder, path)):
            return first
        catalog, prefix = self.sources.catalog(version.name if version else ""), self.settings.prefix
        if path.startswith((prefix + HISTORY, f"{prefix}versions.json")) and not self._has_history:
            self._files |= catalog_files(self.settings, self._cache, catalog, self.versions())
            self._has_history = True
        elif source := catalog.static.get(path):
            return Blob(source.digest, source.size, source.location)
        elif self._is_transparent:
            edition = catalog.editions.get(version.name) if version else catalog.unversioned
            within = path.removeprefix(folder)
            if edition and (page := _page_at(edition, within)):
                self._files |= self._compose(catalog, edition, page, folder)
            elif path.endswith(".html") and not (edition and within in edition.files):
                return self._redirect(catalog, path)
        return self._files.get(path)

    def _first_page(self, version: Listed | None, folder: str, path: str) -> Blob | None:
        """Of the other versions it waits only for the latest, which holds most pages' canonical URL."""
        name = version.name if version else ""
        latest = [other.name for other in self.versions() if version and LATEST in other.names]
        if not path.endswith(".html") or not (catalog := self.sources.glance([name, *latest])):
            return None
        edition = catalog.editions.get(name) if name else catalog.unversioned
        if not edition or not (page := _page_at(edition, path.removeprefix(folder))):
            return None
        files = self._compose(catalog, edition, page, folder)
        first = files.pop(path)
        self._files |= files
        return first

    def _compose(self, catalog: Catalog, edition: Edition, path: str, folder: str) -> dict[str, Blob]:
        name = edition.version.name
        job = jobs_for(self.settings, self._cache, catalog, [name] if name else [], draft=False)[0]
        try:
            if not self._preview or self._preview[0] != preview_key(job):
                self._preview = preview_key(job), Preview(self.settings, self._cache)
            built = self._preview[1].page(job, path)
        finally:
            self.reads |= job.reads
            if os.path.islink((source := edition.pages[path].source).location):
                self.reads[source.location] = source.digest
        self.shared |= built.shared
        return {folder + file: blob for file, blob in built.files.items()}

    def _redirect(self, catalog: Catalog, path: str) -> Blob | None:
        if self._redirects is None:
            facts = (
                self.settings,
                catalog,
                self.versions(),
                {n: _outline(e) for n, e in catalog.editions.items()},
            )
            pairs = (moved_pages(*facts) | redirects_of(*facts)).items()
            self._redirects = {urls.file_of(source): (source, target) for source, target in pairs}
        return Blob.of(redirect_page(*self._redirects[path])) if path in self._redirects else None


def _page_at(edition: Edition, file: str) -> str | None:
    return next((path for path, page in edition.pages.items() if urls.file_of(page.url) == file), None)


def _outline(edition: Edition) -> BuiltEdition:
    """As much of a built version as its redirects depend on."""
    pages = tuple(
        BuiltPage(path, page.source.name, page.url, "", Facts.of((), (), ()), _NOTHING)
        for path, page in edition.pages.items()
    )
    files = dict.fromkeys([*edition.files, *(urls.file_of(page.url) for page in pages)], _NOTHING)
    return BuiltEdition(edition.version, "", files, {}, pages, (), ())
