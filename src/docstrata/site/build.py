"""The build from start to end: versions, their pages, their records, their history, and finishing."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace

from docstrata.core import urls
from docstrata.core.cache import Cache
from docstrata.core.findings import UsageError
from docstrata.core.progress import Progress, silent
from docstrata.core.settings import Settings
from docstrata.dialects.article import PageLink
from docstrata.dialects.catalog import read_catalog
from docstrata.dialects.docusaurus.layout.translations import languages_of
from docstrata.engine.compile_ahead import compiling_templates
from docstrata.engine.jobs import jobs_for
from docstrata.engine.result import BuiltEdition
from docstrata.engine.schedule import build_versions
from docstrata.history.files import PublishedFiles
from docstrata.history.sections.files import SectionFiles, start_section_files
from docstrata.site.assembly import assemble, assemble_draft
from docstrata.site.canonical import canonical_urls, listed_urls
from docstrata.site.finishing import finish_built, plan_finishing
from docstrata.site.kept_ahead import reading_kept_versions
from docstrata.site.languages import in_all_languages, settings_for
from docstrata.site.link_rewrites import LinkRewrites, link_rewrites
from docstrata.site.records import history_of_site, published_folders, record_versions
from docstrata.site.refinishing import refinish
from docstrata.site.result import Site
from docstrata.site.spanning import spanning_files
from docstrata.site.upgrade import upgrade_of
from docstrata.sources.model import Catalog, Listed
from docstrata.sources.versions import list_versions
from docstrata.theme.chrome import chrome_of


def build_site(
    settings: Settings,
    cache: Cache,
    *,
    only: Sequence[str] = (),
    published: Sequence[Listed] = (),
    branch: PublishedFiles | None = None,
    draft: bool = False,
    progress: Progress = silent,
) -> Site:
    """Build the site in all its languages.

    `published` lists the versions on the published branch, and `branch` has its files. A draft has articles
    and the paths of all files, which is enough to check links.
    """

    def build(settings: Settings) -> Site:
        site = _read_sources(settings, cache, published, branch)
        with nullcontext() if draft or only else reading_kept_versions(site, cache, branch):
            site = _build_versions(site, cache, only, draft, progress)
        if draft:
            return assemble_draft(site, cache)
        rewrites = link_rewrites(settings, cache, site.versions)
        site = replace(site, recorded=record_versions(site, cache, branch, rewrites))
        # What spans a few versions must not evict what spans them all from the cache.
        spanning_cache = cache.within("some versions") if only else cache
        site = replace(site, history=history_of_site(site, spanning_cache))
        with start_section_files(settings, site.history, spanning_cache) as section_files:
            return _finish(site, spanning_cache, rewrites, section_files)

    with nullcontext() if draft else compiling_templates(settings, cache):
        return in_all_languages(settings, build)


def build_history(
    settings: Settings,
    cache: Cache,
    published: Sequence[Listed] = (),
    branch: PublishedFiles | None = None,
    progress: Progress = silent,
) -> Site:
    """Run the build only as far as the history, in the default language."""
    languages = languages_of(settings)
    settings = settings_for(settings, languages[0]) if languages else settings
    site = _build_versions(_read_sources(settings, cache, published, branch), cache, (), False, progress)
    recorded = record_versions(site, cache, branch, link_rewrites(settings, cache, site.versions))
    return replace(site, history=history_of_site(replace(site, recorded=recorded), cache))


def _read_sources(
    settings: Settings, cache: Cache, published: Sequence[Listed], branch: PublishedFiles | None
) -> Site:
    """Find the versions, and the files that each is built from or has on the published branch."""
    versions = list_versions(settings, published)
    kept = published_folders(settings, [version for version in versions if version.kept], branch)
    return Site(settings, read_catalog(settings, cache, published), versions, {}, {}, {}, (), "", kept=kept)


def _build_versions(site: Site, cache: Cache, only: Sequence[str], draft: bool, progress: Progress) -> Site:
    """Get the pages of every version that has sources. The result has no files yet."""
    settings = site.settings
    jobs = jobs_for(settings, cache, site.catalog, _chosen(site.catalog, only), draft)
    editions = _with_chrome_links(settings, build_versions(jobs, progress))
    findings = tuple(finding for edition in editions.values() for finding in edition.findings)
    if "tags" in settings.options.values:
        from docstrata.sources.tags import tag_notes

        findings += tuple(tag_notes(settings))
    return replace(site, editions=editions, findings=findings)


def _finish(
    site: Site, cache: Cache, rewrites: LinkRewrites, section_files: Callable[[], SectionFiles]
) -> Site:
    settings, history, recorded = site.settings, site.history, site.recorded
    canonical = canonical_urls(settings, history)
    upgrade = upgrade_of(settings, cache, not all(version.is_ours for version in recorded.values()))
    plan = plan_finishing(settings, history, recorded, canonical, rewrites, upgrade)
    built = {
        name: finish_built(cache, plan[name], own, recorded[name]) for name, own in site.editions.items()
    }
    changed = [refinish(cache, plan[name], recorded[name]) for name in site.kept]
    site = replace(
        site,
        finished={name: finish.state() for name, finish in plan.items()},
        changed_pages={path: blob for files in changed for path, blob in files.items()},
        link_rewrites=rewrites,
        canonical_urls=listed_urls(history, canonical),
    )
    return assemble(site, cache, built, spanning_files(site, cache, built, rewrites, upgrade, section_files))


def _chosen(catalog: Catalog, only: Sequence[str]) -> list[str]:
    known = {alias: name for name, edition in catalog.editions.items() for alias in edition.version.names}
    if unknown := [name for name in only if name not in known]:
        raise UsageError(f"there is no version {unknown[0]}; the versions are {', '.join(catalog.editions)}")
    return [name for name in catalog.editions if not only or name in map(known.get, only)]


def _with_chrome_links(settings: Settings, editions: dict[str, BuiltEdition]) -> dict[str, BuiltEdition]:
    """Add the links of the top bar and the footer to one version, so that they are checked once."""
    if not editions:
        return editions
    edition = editions.get("") or next(iter(editions.values()))
    to_root = "../" * edition.version.url.count("/") or "./"
    links = []
    for href in chrome_of(settings).hrefs():
        is_from_root = href[0] == "/" and urls.is_local(href)
        links.append(PageLink(href, to_root + href[1:] if is_from_root else href, "link", settings.file.name))
    return editions | {edition.version.name: replace(edition, nav_links=(*edition.nav_links, *links))}
