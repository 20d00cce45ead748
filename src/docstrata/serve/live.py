"""The site as it is now: each file by its path, from the smallest build that has it."""

import os
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from docstrata.core.blobs import SHARED, Blob
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings, load_settings
from docstrata.dialects.docusaurus.layout.translations import languages_of
from docstrata.history.files import PublishedFiles
from docstrata.releases.published import known_versions, published_files
from docstrata.serve.builder import Builder
from docstrata.serve.orders import Built, Order, PageFacts, as_findings
from docstrata.site.hosting import Hosted
from docstrata.sources.model import LATEST, MDX, SAVED_MEANWHILE, Listed
from docstrata.sources.versions import list_versions
from docstrata.theme.paths import CHANGES, HISTORY

_WHOLE_SITE = Order()


class LiveSite:
    """It is safe to call from many threads. A fault in the sources is raised as a `Failure`."""

    def __init__(self, settings: Settings, cache: Cache, tell: Callable[[Sequence[Finding]], None]) -> None:
        self.settings = settings
        """The last settings that could be read."""
        self.url = ""
        """Where the server listens, once it does."""
        self.reads: dict[str, str | None] = {}
        """The state of each path outside the versions' folders that a build was seen to read."""
        self._tell = tell
        # A build of all versions may take minutes, and must not hold up the one that is being edited.
        self._pages, self._background = Builder(cache.folder, True), Builder(cache.folder, False)
        self._published = known_versions(settings)
        self._lock = threading.RLock()
        self._builds: dict[Order, Built] = {}
        self._state = os.urandom(6).hex()
        self._versions: Sequence[Listed] | None = None
        self._shown: dict[str, PageFacts] = {}
        self._edited: set[str] = set()
        self._errors: tuple[Finding, ...] = ()
        self._warned: set[Finding] = set()

    def changed(self, paths: Collection[str]) -> None:
        with self._lock:
            self._edited.update(self.settings.name_of(Path(path)) for path in paths)
            self._builds, self._state = {}, os.urandom(6).hex()
            if not paths or not all(path.endswith(MDX) for path in paths):
                self._versions = None

    def current_settings(self) -> Settings:
        with self._lock:
            if self._versions is None:
                try:
                    settings = load_settings(self.settings.file)
                    languages_of(settings)
                    self.settings, self._versions = settings, list_versions(settings, self._published)
                except Failure as failure:
                    raise self._told(failure.findings) from None
            return self.settings

    def read(self, path: str) -> Hosted | None:
        """Return the file at a path within the site."""
        for is_last in (False, False, True):
            blob = None
            try:
                blob = self._find(path)
                found = blob and Hosted(blob.digest, blob.read())
            except ConnectionError:
                raise
            except Exception as error:
                errors = as_findings(error)
                if is_last or not (blob or _is_passing(errors)):
                    raise self._told(errors) from None
                self.changed(())  # A file was saved a moment ago, or somebody emptied the cache.
            else:
                break
        return found

    def errors(self, path: str) -> Sequence[Finding]:
        """Return what stops the build of the version that a path lies in, though its own page may build."""
        try:
            return self._build(self._orders(path)[1]).errors
        except Exception as error:
            return as_findings(error)

    def new_name(self, path: str) -> str | None:
        """Return the path that a page has now, if it was shown at this one and has been renamed since."""
        if not (before := self._shown.get(path)):
            return None
        page, version = self._orders(path)
        own = {
            p: facts
            for p, facts in self._build(version).pages.items()
            if p.startswith(page.language + page.folder)
        }
        by_text = [p for p, facts in own.items() if facts.source_digest == before.source_digest != ""]
        by_title = [p for p, facts in own.items() if facts.title == before.title]
        return next((found[0] for found in (by_text, by_title) if len(found) == 1), None)

    def stop(self) -> None:
        self._pages.close()
        self._background.close()

    def _find(self, path: str) -> Blob | None:
        builds = self._builds
        for built in filter(None, [builds.get(_WHOLE_SITE), *builds.values()]):
            if path in built.files and (built is builds.get(_WHOLE_SITE) or not self._spans_versions(path)):
                return self._from(built, path)
        page, version = self._orders(path)
        is_kept = any(entry.kept and entry.name == page.version for entry in self._versions or ())
        if is_kept or SHARED in path:
            if blob := self._on_branch(path):
                return blob
            if is_kept:
                return None
        orders = [page, version] if path.endswith(".html") else [version]
        for order in [_WHOLE_SITE] if self._spans_versions(path) else orders:
            built = self._build(order)
            if built.errors:
                raise Failure(*built.errors)
            if path in built.files:
                return self._from(built, path)
        # Only the whole site has the redirects from a page's URL in older versions.
        is_old_url = (
            path.endswith(".html") and path not in self._shown and page.version != self.settings.unreleased
        )
        return self._build(_WHOLE_SITE).files.get(path) if is_old_url or SHARED in path else None

    def _from(self, built: Built, path: str) -> Blob:
        if path in built.pages:
            self._shown[path] = built.pages[path]
        return built.files[path]

    def _spans_versions(self, path: str) -> bool:
        return f"/{HISTORY}" in f"/{path}" or f"/{CHANGES}" in path or path.startswith("sitemap")

    def _orders(self, path: str) -> tuple[Order, Order]:
        """Return the order for the page at a path, and that for a version whose build has the file."""
        with self._lock:
            settings, versions = self.current_settings(), self._versions or ()
        language = max((own.url for own in languages_of(settings) if path.startswith(own.url)), default="")
        within = path.removeprefix(language)
        page = Order("", language, "", within)
        for entry in versions:
            for folder in (f"{settings.prefix}{name}/" for name in entry.names):
                if within.startswith(folder):
                    page = Order(entry.name, language, folder, within.removeprefix(folder))
        built = [entry for entry in versions if not entry.kept]
        built.sort(key=lambda entry: (entry.name != page.version, LATEST not in entry.names))
        return page, Order(built[0].name if built else None)

    def _build(self, order: Order) -> Built:
        if built := self._builds.get(order):
            return built
        builder = self._pages if order.page else self._background
        with builder.lock:
            with self._lock:
                # If a save comes meanwhile, the result goes to a table that nobody looks at any more.
                builds = self._builds
                serving = {
                    "serve_url": self.url + self.current_settings().base_path,
                    "run": self._state,
                }
                settings = replace(self.settings, **serving)  # type: ignore[arg-type]
            if order not in builds:
                builds[order] = builder.build(order, settings, self._published)
                self._report(order, builds[order])
            return builds[order]

    @cached_property
    def _branch(self) -> PublishedFiles | None:
        return published_files(self.settings)

    def _on_branch(self, path: str) -> Blob | None:
        """Return a file of a release that has no sources, as this clone last saw it published."""
        return Blob.of(self._branch.content(path)) if self._branch and path in self._branch.paths else None

    def _report(self, order: Order, built: Built) -> None:
        """Tell of errors, and of new warnings in edited files. An old site has hundreds of others."""
        with self._lock:
            self.reads = self.reads | dict(built.reads)
            if order.page or order.version is None:
                return
            if not _is_passing(built.errors):
                self._told(built.errors)
            own = {replace(f, line=0, column=0): f for f in built.findings if f.file in self._edited}
            if new := [finding for key, finding in own.items() if key not in self._warned]:
                self._tell(new)
            if not built.errors:
                self._warned = {
                    f for f in self._warned if not {order.version}.issuperset(f.versions)
                } | own.keys()

    def _told(self, errors: tuple[Finding, ...]) -> Failure:
        with self._lock:
            if errors and errors != self._errors:
                self._tell(errors)
            self._errors = errors
        return Failure(*errors)


def _is_passing(errors: Sequence[Finding]) -> bool:
    return any(error.rule == SAVED_MEANWHILE for error in errors)
