"""What the preview asks of the build: one page, one version, or the whole site."""

import os
import traceback
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from docstrata.core import urls
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding, as_failure
from docstrata.core.settings import Settings
from docstrata.sources.model import Edition, Listed

if TYPE_CHECKING:
    from docstrata.engine.result import BuiltEdition


class Order(NamedTuple):
    version: str | None = None
    """None asks for the whole site, and the empty name for the unversioned pages."""
    language: str = ""
    """The folder of the page's language."""
    folder: str = ""
    """The folder of the page's version or alias, within that."""
    page: str = ""
    """The path of one page's HTML, within that. Without it, the whole version is wanted."""


class PageFacts(NamedTuple):
    """What tells a page after it has been renamed."""

    source_digest: str
    title: str


class Built(NamedTuple):
    files: Mapping[str, Blob] = {}
    pages: Mapping[str, PageFacts] = {}
    findings: tuple[Finding, ...] = ()
    errors: tuple[Finding, ...] = ()
    """Why the build failed, if it did."""
    reads: Mapping[str, str | None] = {}
    """The state of each path outside the versions' folders that should be watched."""


def carry_out(order: Order, settings: Settings, cache: Cache, published: tuple[Listed, ...]) -> Built:
    reads: dict[str, str | None] = {}
    try:
        built = (_page if order.page else _site)(order, settings, cache, published, reads)
    except Exception as error:
        built = Built(errors=as_findings(error))
    return built._replace(reads=reads)


def as_findings(error: Exception) -> tuple[Finding, ...]:
    """Turn any error into findings, as a server goes on whatever one request meets."""
    if isinstance(error, Failure | OSError):
        return as_failure(error).findings
    return Failure("".join(traceback.format_exception(error))).findings


def _page(
    order: Order,
    settings: Settings,
    cache: Cache,
    published: tuple[Listed, ...],
    reads: dict[str, str | None],
) -> Built:
    """Run the loop for one page, and nothing that spans versions. Foreign code must see the whole version."""
    from docstrata.dialects.catalog import read_catalog
    from docstrata.dialects.docusaurus.layout.translations import languages_of
    from docstrata.engine.jobs import jobs_for
    from docstrata.engine.loop import build_version
    from docstrata.engine.schedule import build_versions
    from docstrata.site.languages import settings_for

    for language in languages_of(settings):
        if language.url == order.language:
            settings = settings_for(settings, language)
            break
    name = order.version or ""
    catalog = read_catalog(settings, cache, published, only=[settings.unreleased, name])
    jobs = jobs_for(settings, cache, catalog, [name] if name else [])
    if not jobs:
        return Built()
    job = jobs[0]
    paths = [path for path, page in job.edition.pages.items() if urls.file_of(page.url) == order.page]
    try:
        if job.runs_foreign_code:
            edition = build_versions([job], lambda *_: None)[name]
        elif paths:
            edition = build_version(replace(job, only_pages=frozenset(paths[:1])))
        else:
            return Built()
    finally:
        reads |= job.reads
    reads |= _to_watch(edition, job.edition)
    folder = order.language + order.folder
    own = {urls.file_of(page.url) for page in edition.pages} | {
        p for p in edition.files if not p.endswith(".html")
    }
    files = {
        folder + path: blob for path, blob in edition.files.items() if path in own and "search/" not in path
    }
    files |= {urls.join(order.language, path): blob for path, blob in edition.shared.items()}
    return Built(files, _facts([folder], edition, job.edition))


def _site(
    order: Order,
    settings: Settings,
    cache: Cache,
    published: tuple[Listed, ...],
    reads: dict[str, str | None],
) -> Built:
    from docstrata.links.internal import judge
    from docstrata.releases.published import published_files
    from docstrata.site.build import build_site

    only = [] if order.version is None else [order.version]
    site = build_site(settings, cache, only=only, published=published, branch=published_files(settings))
    pages: dict[str, PageFacts] = {}
    for language, own in {"": site, **site.translations}.items():
        for sources in own.catalog.all_editions:
            if edition := own.editions.get(sources.version.name):
                reads |= _to_watch(edition, sources)
                names = [f"{settings.prefix}{name}/" if name else "" for name in sources.version.names]
                pages |= _facts([f"{language}/{name}".lstrip("/") for name in names], edition, sources)
    return Built({**site.files}, pages, (*site.findings, *(judge(site) if only else ())))


def _to_watch(edition: "BuiltEdition", sources: Edition) -> dict[str, str | None]:
    linked = [source for source in sources.files.values() if os.path.islink(source.location)]
    return dict.fromkeys(edition.watched) | {s.location: s.digest for s in linked} | dict(edition.reads)


def _facts(folders: Iterable[str], edition: "BuiltEdition", sources: Edition) -> dict[str, PageFacts]:
    digests = {path: page.source.digest for path, page in sources.pages.items()}
    facts = {
        urls.file_of(page.url): PageFacts(digests.get(page.path, ""), page.title) for page in edition.pages
    }
    return {folder + path: own for folder in folders for path, own in facts.items()}
