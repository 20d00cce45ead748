"""The files that are made from the records of versions. Each is cached by what it depends on."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.findings import Finding
from docstrata.core.settings import Settings
from docstrata.history.files import PublishedFiles
from docstrata.history.sections.files import SectionFiles
from docstrata.site.finishing import link_patches
from docstrata.site.history_files import history_files
from docstrata.site.link_rewrites import LinkRewrites
from docstrata.site.llms import LLMS, llms_txt
from docstrata.site.result import Recorded, Site
from docstrata.site.search import Index, search_files
from docstrata.site.sitemap import sitemap_files
from docstrata.site.upgrade import Upgrade
from docstrata.sources.model import LATEST, Listed
from docstrata.theme.paths import CHANGES_FILE, HISTORY, SEARCH_INDEX

NOT_FOUND = "404.html"


class Spanning(NamedTuple):
    """Files by path within the site."""

    beneath: dict[str, Blob]
    """A file of the user's at the same path wins over these."""
    above: dict[str, Blob]
    findings: tuple[Finding, ...] = ()


def spanning_files(
    site: Site,
    cache: Cache,
    built: Mapping[str, Mapping[str, Blob]],
    rewrites: LinkRewrites,
    upgrade: Upgrade | None,
    section_files: Callable[[], SectionFiles],
) -> Spanning:
    """Return the files that are made from records.

    `built` has the finished files of each version that was built.
    """
    settings = site.settings
    latest = next(version for version in site.versions if LATEST in version.names)
    beneath = _lists_for_crawlers(site, cache, latest) | _not_found(site, latest, rewrites)
    if settings.options.values.get("blog"):
        from docstrata.site.feeds import feed_files

        beneath |= feed_files(settings, cache, site.catalog, built.get("", {}))
    above = search_files(settings, cache, search_indexes(site), latest.name)
    pages, sections = _history_files(site, cache), section_files()
    above |= {f"{settings.prefix}{HISTORY}{name}": blob for name, blob in (pages | sections.files).items()}
    if upgrade:
        above |= upgrade.theme_files
    return Spanning(beneath, above, sections.findings)


def _history_files(site: Site, cache: Cache) -> dict[str, Blob]:
    settings, history = site.settings, site.history
    with_changes = sorted(name for name, own in site.recorded.items() if CHANGES_FILE in own.files.paths)
    key = repr((settings.key, history.key, history.unversioned and history.unversioned.key, with_changes))
    make = partial(history_files, settings, history, with_changes)
    return cache.remember(f"history files/{settings.language}", key, make)


def _lists_for_crawlers(site: Site, cache: Cache, latest: Listed) -> dict[str, Blob]:
    settings, records = site.settings, site.history.records
    key = "\n".join([settings.site_url, *site.canonical_urls])
    make = partial(sitemap_files, settings.site_url, site.canonical_urls)
    files = dict(cache.remember(f"sitemap/{settings.language}", key, make))
    for version in site.versions:
        if version.name in records and site.recorded[version.name].is_ours:
            recorded = site.recorded[version.name]
            key = repr((settings.key, recorded.record.key, recorded.files.key, version.title, version.names))
            make = partial(_lists_of_version, settings, version, recorded)
            files |= cache.remember(f"lists/{settings.language}/{version.name}", key, make)
    if latest.name in records:
        start = settings.site_url + quote(f"{settings.prefix}{LATEST}/")
        has_copies = site.recorded[latest.name].is_ours
        key = repr((settings.key, records[latest.name].key, latest.title, has_copies))
        llms = partial(llms_txt, settings, latest.title, records[latest.name], start, has_copies)
        files[LLMS] = cache.remember(f"llms/{settings.language}", key, llms)
    return files


def _lists_of_version(settings: Settings, version: Listed, recorded: Recorded) -> dict[str, Blob]:
    record, own_files = recorded.record, recorded.own_files
    listed = [url for url, page in record.pages.items() if not page.unlisted]
    files: dict[str, Blob] = {}
    for name in version.names:
        folder = f"{settings.prefix}{name}/"
        start = settings.site_url and settings.site_url + quote(folder)
        # Material reads a version's own sitemap, for instant navigation and in the selector of mike's pages.
        own = sitemap_files(start, listed) | {LLMS: llms_txt(settings, version.title, record, start)}
        files |= {folder + path: blob for path, blob in own.items() if path not in own_files}
    return files


def _not_found(site: Site, latest: Listed, rewrites: LinkRewrites) -> dict[str, Blob]:
    """Take the latest release's 404 page, since a host serves only one, or else that of another version."""
    stored = site.recorded[latest.name].stored if latest.name in site.kept else None
    if stored and stored.not_found:
        page: Blob | None = Blob.of(stored.not_found)
    else:
        edition = site.editions.get(latest.name) or next(iter(site.editions.values()), None)
        page = edition.not_found if edition else None
    if page is None:
        return {}
    rewrite = rewrites.of_version("")
    return {NOT_FOUND: page.patched(link_patches(rewrite, page.read())) if rewrite else page}


class _PublishedIndex(NamedTuple):
    files: PublishedFiles

    @property
    def digest(self) -> str:
        return self.files.paths[SEARCH_INDEX]

    def read(self) -> bytes:
        return self.files.content(SEARCH_INDEX)


def search_indexes(site: Site) -> dict[str, Index]:
    """Return each version's search index, in the order of versions.json."""
    indexes: dict[str, Index] = {}
    for name in (*(version.name for version in site.versions), ""):
        if name in site.editions and SEARCH_INDEX in site.editions[name].files:
            indexes[name] = site.editions[name].files[SEARCH_INDEX]
        elif name in site.kept and SEARCH_INDEX in site.kept[name].paths:
            indexes[name] = _PublishedIndex(site.kept[name])
    return indexes
