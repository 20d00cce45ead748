"""The build: settings, catalog, versions, and the files that span them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from docstrata.core import disk, urls
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding, UsageError
from docstrata.core.progress import Progress, silent
from docstrata.core.settings import Settings
from docstrata.dialects.catalog import read_catalog
from docstrata.engine.jobs import jobs_for
from docstrata.engine.result import BuiltEdition, PageLink, Site
from docstrata.engine.schedule import build_versions
from docstrata.site.history import catalog_files, empty_files
from docstrata.site.languages import in_all_languages
from docstrata.site.moved import moved_pages
from docstrata.site.redirects import redirects_of
from docstrata.site.spanning import spanning_files
from docstrata.site.summaries import summaries_of
from docstrata.sources.model import Catalog, Listed
from docstrata.sources.versions import list_versions
from docstrata.theme.chrome import Chrome, chrome_of


def build_site(
    settings: Settings,
    cache: Cache,
    *,
    only: Sequence[str] = (),
    published: Sequence[Listed] = (),
    draft: bool = False,
    progress: Progress = silent,
) -> Site:
    """`published` are the versions that only the branch has. A draft is fit for checking links only."""
    return in_all_languages(settings, lambda own: _build(own, cache, only, published, draft, progress))


def _build(
    settings: Settings,
    cache: Cache,
    only: Sequence[str],
    published: Sequence[Listed],
    draft: bool,
    progress: Progress,
) -> Site:
    versions = list_versions(settings, published)
    catalog = read_catalog(settings, cache, published)
    jobs = jobs_for(settings, cache, catalog, _chosen(catalog, only), draft)
    editions = _with_links(settings, chrome_of(settings), build_versions(jobs, progress))
    static = {
        path: Blob(source.digest, source.size, source.location) for path, source in catalog.static.items()
    }
    files = _joined(settings, catalog, versions, editions, static)
    redirects = moved_pages(settings, catalog, versions, editions) | redirects_of(
        settings, catalog, versions, editions
    )
    redirects = {source: target for source, target in redirects.items() if urls.file_of(source) not in files}
    summaries = None if draft else summaries_of(settings, cache, catalog)
    listing = (
        catalog_files(settings, cache, catalog, versions, summaries)
        if summaries
        else empty_files(settings, versions)
    )
    spanning = spanning_files(jobs, catalog, versions, editions, redirects, summaries)
    files = spanning.beneath | files | listing | spanning.above
    # A version that is not built still shows in the history and in the next one's list of changes.
    made = [blob.digest for blob in (*listing.values(), *spanning.above.values())]
    key = disk.digest(
        repr((settings.key, versions, static, made, redirects, [e.key for e in editions.values()]))
    )
    findings = tuple(finding for edition in editions.values() for finding in edition.findings)
    return Site(settings, catalog, versions, editions, files, redirects, findings, key)


def _chosen(catalog: Catalog, only: Sequence[str]) -> list[str]:
    known = {n: name for name, edition in catalog.editions.items() for n in (name, *edition.version.aliases)}
    if unknown := [name for name in only if name not in known]:
        raise UsageError(f"there is no version {unknown[0]}; the versions are {', '.join(catalog.editions)}")
    return [name for name in catalog.editions if not only or name in map(known.get, only)]


def _joined(
    settings: Settings,
    catalog: Catalog,
    versions: Sequence[Listed],
    editions: Mapping[str, BuiltEdition],
    static: dict[str, Blob],
) -> dict[str, Blob]:
    """The versions, their aliases and shared files, the unversioned pages and the static files."""
    root = editions[""].files if "" in editions else {}
    folders = tuple(f"{settings.prefix}{name}/" for v in versions for name in v.names)
    pages = {urls.file_of(page.url): page.file for page in editions[""].pages} if root else {}
    names = pages | {path: source.name for path, source in catalog.static.items()}
    files = {**root, **static}
    for name, edition in editions.items():
        files |= edition.shared
        for folder in (name, *edition.version.aliases) if name else ():
            own = {f"{settings.prefix}{folder}/{path}": blob for path, blob in edition.files.items()}
            if taken := sorted(own.keys() & names.keys()):
                raise Failure(
                    Finding(names[taken[0]], 1, f"version {name} has a file at this URL too: /{taken[0]}")
                )
            files |= own
    for path in static.keys() & pages.keys():
        raise Failure(Finding(names[path], 1, f"this file has the same URL as {pages[path]}"))
    for path in names.keys() & {f"{settings.prefix}versions.json", *(folder[:-1] for folder in folders)}:
        raise Failure(Finding(names[path], 1, f"/{path} is needed for the site's versions"))
    return files


def _with_links(
    settings: Settings, chrome: Chrome, editions: dict[str, BuiltEdition]
) -> dict[str, BuiltEdition]:
    """The links of the top bar and the footer are on every page, so one version has them checked."""
    if not editions:
        return editions
    edition = editions.get("") or next(iter(editions.values()))
    to_root = "../" * edition.version.url.count("/") or "./"
    links = tuple(
        PageLink(
            href,
            to_root + href[1:] if href[0] == "/" and urls.is_local(href) else href,
            "link",
            settings.file.name,
        )
        for href in chrome.hrefs()
    )
    return editions | {edition.version.name: replace(edition, nav_links=edition.nav_links + links)}
