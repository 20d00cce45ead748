"""The build: settings, catalog, versions, and the files that span them."""

from collections.abc import Mapping, Sequence

from docstrata import disk, urls
from docstrata.built import Blob, BuiltEdition, Site
from docstrata.cache import Cache
from docstrata.catalog.model import LATEST, Catalog, Listed
from docstrata.catalog.read import read_catalog
from docstrata.catalog.versions import list_versions
from docstrata.engine.compose import compose_all
from docstrata.engine.job import Job
from docstrata.engine.jobs import jobs_for
from docstrata.findings import Failure, Finding, UsageError
from docstrata.progress import Progress, silent
from docstrata.settings import Settings
from docstrata.site.languages import in_all_languages
from docstrata.site.redirects import redirect_page, redirects_of
from docstrata.site.root_search import INDEX, joined_index
from docstrata.site.sitemap import sitemap
from docstrata.site.versions import versions_json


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
    editions = compose_all(jobs, progress)
    static = {
        path: Blob(source.digest, source.size, source.location) for path, source in catalog.static.items()
    }
    key = disk.digest(repr((settings.key, versions, static, [edition.key for edition in editions.values()])))
    files = _joined(settings, catalog, versions, editions, static)
    redirects = redirects_of(settings, catalog, versions, editions)
    redirects = {source: target for source, target in redirects.items() if urls.file_of(source) not in files}
    spanning = cache.remember(
        f"spanning/{draft}/{settings.language}", key, lambda: _spanning(jobs, versions, editions, redirects)
    )
    files = spanning | files | {path: spanning[path] for path in (INDEX,) if path in spanning}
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
    folders = tuple(f"{settings.prefix}{name}/" for v in versions for name in (v.name, *v.aliases))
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


def _spanning(
    jobs: Sequence[Job],
    versions: Sequence[Listed],
    editions: Mapping[str, BuiltEdition],
    redirects: Mapping[str, str],
) -> dict[str, Blob]:
    settings = jobs[0].settings
    texts = {urls.file_of(source): redirect_page(source, target) for source, target in redirects.items()}
    texts[f"{settings.prefix}versions.json"] = versions_json(versions)
    canonical = []
    for job in jobs:
        version, sources = job.version, job.edition.pages
        pages = [
            p
            for p in editions[version.name].pages
            if not (p.path in sources and sources[p.path].meta.get("unlisted"))
        ]
        canonical += [
            job.canonical.get(page.path, version.url + page.url) for page in pages if not version.hidden
        ]
        # Material reads a version's own sitemap for instant navigation.
        for folder in (f"{settings.prefix}{name}/" for name in (version.name, *version.aliases) if name):
            texts[folder + "sitemap.xml"] = sitemap(settings.site_url, (folder + page.url for page in pages))
    texts["sitemap.xml"] = sitemap(settings.site_url, canonical)
    files = {path: Blob.of(text) for path, text in texts.items()}
    shown = next((e for e in editions.values() if LATEST in e.version.aliases), next(iter(editions.values())))
    if shown.not_found:
        files["404.html"] = shown.not_found
    if "" in editions and INDEX in editions[""].files and LATEST in shown.version.aliases:
        files[INDEX] = joined_index(
            editions[""].files[INDEX], shown.files[INDEX], f"{settings.prefix}{LATEST}/"
        )
    return files
