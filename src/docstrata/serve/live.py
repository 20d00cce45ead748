"""The site as it is now: each file by its path, from the quickest source that has it."""

import gc
import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from docstrata.core import git, urls
from docstrata.core.blobs import SHARED, Blob
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings, load_settings
from docstrata.dialects.docusaurus.layout.translations import Language, languages_of
from docstrata.engine.preview import prune_documents
from docstrata.releases.published import branch_of, known_versions, last_seen
from docstrata.serve.builder import Built, Order, as_findings
from docstrata.serve.builds import Builds
from docstrata.serve.quick import QuickSite
from docstrata.site.languages import settings_for
from docstrata.sources.model import LATEST, MDX, SAVED_MEANWHILE
from docstrata.theme.paths import HISTORY

_TIDY_EVERY = 20
_ONLY_LANGUAGE = Language("", "", "", Path())


class LiveSite:
    """Safe to call from many threads. A fault in the sources is raised as a `Failure`."""

    def __init__(self, settings: Settings, cache: Cache, tell: Callable[[Sequence[Finding]], None]) -> None:
        self.settings = settings
        """The last that could be read."""
        self._cache, self._tell = cache, tell
        self._published = known_versions(settings)
        self._lock = threading.RLock()
        self._builds = Builds(self._on_built)
        self._sites: dict[Language, QuickSite] = {}
        self._are_settings_stale = True
        self._edited: set[str] = set()
        self._errors: tuple[Finding, ...] = ()
        self._warned: set[Finding] = set()
        self._changes = 0

    def changed(self, paths: Collection[str]) -> None:
        with self._lock:
            self._changes += 1
            self._edited.update(self.settings.name_of(Path(path)) for path in paths)
            self._are_settings_stale |= not all(path.endswith(MDX) for path in paths)
            self._builds.clear()
            for site in self._sites.values():
                site.changed(paths)

    def current_settings(self) -> Settings:
        with self._lock:
            if self._are_settings_stale:
                try:
                    self._load()
                except Failure as failure:
                    raise self._told(failure.findings) from None
            return self.settings

    def read(self, path: str, is_guess: bool = False) -> tuple[str, bytes] | None:
        """The digest and content of the file at a path within the site. A guess is not worth a build."""
        for is_last in (False, False, True):
            blob = None
            try:
                blob = self._find(path, is_guess)
                found = blob and (blob.digest, blob.read())
            except ConnectionError:
                raise
            except Exception as error:
                errors = as_findings(error)
                if is_last or not (blob or _is_passing(errors)):
                    raise self._told(errors) from None
                # A file was saved a moment ago, or somebody emptied the cache.
                with self._lock:
                    self._sites, self._are_settings_stale = {}, True
                    self._builds.clear()
            else:
                break
        return found

    def errors(self, path: str) -> Sequence[Finding]:
        """What stops the build of the version that a path lies in, if in another page."""
        try:
            with self._lock:
                _, site, within = self._site_at(path)
                order = self._order(site, within)
            return self._builds.get(order).errors
        except Exception as error:
            return as_findings(error)

    def reads(self) -> dict[str, str | None]:
        with self._lock:
            return {path: digest for site in self._sites.values() for path, digest in site.reads.items()}

    def tidy(self, is_idle: bool) -> None:
        """Every so many saves, and if possible between two of them."""
        with self._lock, suppress(Failure, OSError):
            if self._changes >= _TIDY_EVERY * (1 if is_idle else 2):
                self._changes = 0
                for site in self._sites.values():
                    site.forget()
                gc.collect()
                prune_documents(self._cache, [site.sources.catalog() for site in self._sites.values()])

    def stop(self) -> None:
        self._builds.stop()

    def _find(self, path: str, is_guess: bool) -> Blob | None:
        with self._lock:
            language, site, within = self._site_at(path)
            for other, own in self._sites.items():
                if blob := own.shared.get(own.settings.to_top + path) or (
                    other == language and site.find(within)
                ):
                    return blob
            if is_guess:
                return None
            order, (version, _) = self._order(site, within), site.version_at(within)
            is_adopted = version and version.name not in site.sources.catalog().editions
        if is_adopted or within.startswith(site.settings.prefix + SHARED):
            if blob := self._on_branch(path):
                return blob
            for built in self._builds.at_hand():
                if path in built.files:
                    return built.files[path]
        if errors := (built := self._builds.get(order)).errors:
            raise Failure(*errors)
        return built.files.get(path)

    def _order(self, site: QuickSite, path: str) -> Order:
        """The smallest build that has the file, if the site has."""
        prefix, names = site.settings.prefix, site.sources.catalog().editions
        latest = [v for v in site.versions() if LATEST in v.names]
        near = [
            v.name for v in (site.version_at(path)[0], *latest, *site.versions()) if v and v.name in names
        ]
        spans_all = path == "sitemap.xml" or path.startswith((prefix + SHARED, prefix + HISTORY))
        return Order(
            self.settings.file, self._cache.folder, self._published, () if spans_all else tuple(near[:1])
        )

    def _site_at(self, path: str) -> tuple[Language, QuickSite, str]:
        """The site of the language that a path belongs to, and the path within that."""
        self.current_settings()
        language = next(language for language in reversed(self._sites) if path.startswith(language.url))
        return language, self._sites[language], path.removeprefix(language.url)

    def _load(self) -> None:
        settings = load_settings(self.settings.file)
        wanted = {language: settings_for(settings, language) for language in languages_of(settings)}
        self._sites = {
            language: site
            if (site := self._sites.get(language)) and _is_same(site.settings, own)
            else QuickSite(own, self._cache, self._published)
            for language, own in (wanted or {_ONLY_LANGUAGE: settings}).items()
        }
        self.settings, self._are_settings_stale = settings, False

    def _on_branch(self, path: str) -> Blob | None:
        """A file of a release that has no sources, as this clone last saw it published."""
        if not self._published or "\n" in path or "\0" in path or urls.join("", path) != path:
            return None
        for name in last_seen(branch_of(self.settings), path):
            with suppress(git.GitError):
                return Blob.of(git.run(self.settings.project, "cat-file", "blob", name))
        return None

    def _on_built(self, built: Built) -> None:
        """Of the warnings, only the new ones in files that were edited: an old site has hundreds."""
        with self._lock:
            if not _is_passing(built.errors):
                self._told(built.errors)
            own = {replace(f, line=0, column=0): f for f in built.findings if f.file in self._edited}
            if new := [finding for key, finding in own.items() if key not in self._warned]:
                self._tell(new)
            if not built.errors:
                names = {name for _, name in built.packs}
                self._warned = {f for f in self._warned if not names.issuperset(f.versions)} | own.keys()

    def _told(self, errors: tuple[Finding, ...]) -> Failure:
        with self._lock:
            if errors and errors != self._errors:
                self._tell(errors)
            self._errors = errors
        return Failure(*errors)


def _is_same(one: Settings, other: Settings) -> bool:
    return (one.key, one.config.text) == (other.key, other.config.text)


def _is_passing(errors: Sequence[Finding]) -> bool:
    return any(error.rule == SAVED_MEANWHILE for error in errors)
