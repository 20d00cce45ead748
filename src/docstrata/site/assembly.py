"""Puts the versions, their aliases, the redirects and all other files in their places in the site."""

from collections.abc import Mapping
from dataclasses import replace

from docstrata.core import disk, urls
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.history.model import History
from docstrata.history.record import Page, Record
from docstrata.site.llms import LLMS
from docstrata.site.redirects import redirect_page, with_chosen_redirects
from docstrata.site.result import Site
from docstrata.site.root_files import root_files
from docstrata.site.sitemap import SITEMAP
from docstrata.site.spanning import NOT_FOUND, Spanning
from docstrata.site.version_redirects import served_urls, version_redirects
from docstrata.site.versions import versions_json
from docstrata.sources.model import LATEST
from docstrata.theme.paths import CHANGES_FILE, HISTORY, markdown_name

FilesByVersion = Mapping[str, Mapping[str, Blob]]
"""For each version that was built, its files by path within it."""


def assemble(site: Site, cache: Cache, built: FilesByVersion, spanning: Spanning) -> Site:
    settings, catalog = site.settings, site.catalog
    static = {path: Blob(file.digest, file.size, file.location) for path, file in catalog.static.items()}
    own = _joined(site, built, static)
    redirects = _redirects(site, built, own)
    pages = cache.remember(f"redirects/{settings.language}", repr(redirects), lambda: _pages_of(redirects))
    beneath = pages | spanning.beneath | root_files(settings, cache, catalog)
    above = spanning.above | {f"{settings.prefix}versions.json": Blob.of(versions_json(site.versions))}

    made = [path + blob.digest for files in (beneath, static, above) for path, blob in files.items()]
    keys = [edition.key for edition in site.editions.values()] + [files.key for files in site.kept.values()]
    keys += [finished.key + finished.changes for finished in site.finished.values()]
    key = disk.digest("".join([settings.key, repr(site.versions), *made, *keys]))
    findings = site.findings + spanning.findings
    return replace(site, files=beneath | own | above, redirects=redirects, findings=findings, key=key)


def assemble_draft(site: Site, cache: Cache) -> Site:
    """Put an empty file wherever a link may lead to one that only a whole build makes.

    The records of a draft hold only its pages' URLs and sources.
    """
    empty = Blob.of(b"")
    built, records, identity = {}, {}, {}
    for name, edition in site.editions.items():
        copies = [markdown_name(urls.file_of(page.url)) for page in edition.pages]
        lists = [CHANGES_FILE, SITEMAP, LLMS] if name else []
        built[name] = {**dict.fromkeys([*copies, *lists], empty), **edition.files}
        pages = [Page(urls.url_of(page.url), "", "", "", page.path) for page in edition.pages]
        records[name] = Record("", {page.url: page for page in pages}, {}, lambda _: (), lambda _: iter(()))
        numbers = {page.url: site.catalog.identity.get((name, page.source)) for page in pages}
        identity[name] = {url: number for url, number in numbers.items() if number is not None}
    unversioned = records.pop("", None)
    site = replace(site, history=History(site.versions, records, unversioned, identity))
    others = [SITEMAP, LLMS, NOT_FOUND, f"{site.settings.prefix}{HISTORY}index.html"]
    if site.settings.options.values.get("blog"):
        from docstrata.site.feeds import feed_files

        others += feed_files(site.settings, cache, site.catalog, built.get("", {}))
    return assemble(site, cache, built, Spanning(dict.fromkeys(others, empty), {}))


def _redirects(site: Site, built: FilesByVersion, files: Mapping[str, Blob]) -> dict[str, str]:
    """Return the site's redirects. A real file wins over one, also where only the branch has the file."""
    settings, prefix = site.settings, site.settings.prefix
    latest = next(version for version in site.versions if LATEST in version.names)
    is_left_out = latest.name in site.catalog.editions and latest.name not in site.editions
    home = next(iter(site.editions.values())).version.url if is_left_out else f"{prefix}{LATEST}/"
    paths = {**built, **{name: own.paths for name, own in site.kept.items()}}
    redirects = version_redirects(settings, site.history, paths, home)
    redirects = with_chosen_redirects(settings, redirects, lambda: served_urls(settings, site.history))
    kept = {name: paths[v.name] for v in site.versions if v.name in site.kept for name in v.names}

    def is_taken(file: str) -> bool:
        name, _, rest = file.removeprefix(prefix).partition("/")
        return file in files or (file.startswith(prefix) and rest in kept.get(name, ()))

    return {source: target for source, target in redirects.items() if not is_taken(urls.file_of(source))}


def _pages_of(redirects: Mapping[str, str]) -> dict[str, Blob]:
    return {urls.file_of(source): Blob.of(redirect_page(source, to)) for source, to in redirects.items()}


def _joined(site: Site, built: FilesByVersion, static: Mapping[str, Blob]) -> dict[str, Blob]:
    """Join the versions, their aliases and shared files, the unversioned pages and the static files."""
    prefix = site.settings.prefix
    unversioned = site.editions[""].pages if "" in site.editions else ()
    pages = {urls.file_of(page.url): page.file for page in unversioned}
    source_of = pages | {path: source.name for path, source in site.catalog.static.items()}
    files = {**built.get("", {}), **static}
    for name, edition in site.editions.items():
        files |= edition.shared
        for alias in edition.version.names if name else ():
            folder = f"{prefix}{alias}/"
            own = {folder + path: blob for path, blob in built[name].items()}
            if taken := sorted(own.keys() & source_of.keys()):
                cause = f"version {name} has a file at this URL too: /{taken[0]}"
                raise Failure(Finding(source_of[taken[0]], 1, cause))
            files |= own
    for path in static.keys() & pages.keys():
        raise Failure(Finding(source_of[path], 1, f"this file has the same URL as {pages[path]}"))
    reserved = {"versions.json", *(name for version in site.versions for name in version.names)}
    for path in source_of.keys() & {prefix + name for name in reserved}:
        raise Failure(Finding(source_of[path], 1, f"/{path} is needed for the site's versions"))
    return files
