"""The files that are made from composed versions. Each is cached by what it depends on, and no more."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from docstrata.core import disk, urls
from docstrata.core.blobs import Blob
from docstrata.engine.job import Job
from docstrata.engine.result import BuiltEdition, BuiltPage
from docstrata.site.changes_page import changes_page
from docstrata.site.history import headings_json
from docstrata.site.llms import LLMS, llms_txt
from docstrata.site.redirects import redirect_page
from docstrata.site.root_search import joined_index
from docstrata.site.sitemap import sitemap
from docstrata.site.summaries import Summaries
from docstrata.sources.model import LATEST, Catalog, Listed
from docstrata.theme.paths import CHANGES_FILE, HISTORY, SEARCH_INDEX
from docstrata.theme.words import words_of


class Spanning(NamedTuple):
    beneath: dict[str, Blob]
    """A file of the user's at the same path wins over these."""
    above: dict[str, Blob]
    """These complete a file that a version composed."""


class _Lists(NamedTuple):
    files: dict[str, Blob]
    canonical: list[str]
    outline: str
    """Changes when a URL, title or heading of the version does."""


def spanning_files(
    jobs: Sequence[Job],
    catalog: Catalog,
    versions: Sequence[Listed],
    editions: Mapping[str, BuiltEdition],
    redirects: Mapping[str, str],
    summaries: Summaries | None,
) -> Spanning:
    """A draft has no summaries, and empty files in the place of those that need them."""
    settings, cache = jobs[0].settings, jobs[0].cache
    scope = f"{jobs[0].draft}/{settings.language}"
    beneath: dict[str, Blob] = {}
    above: dict[str, Blob] = {}
    lists, words = [], words_of(settings)
    for job in jobs:
        built = editions[job.version.name]
        key = built.key + repr(job.version)
        lists.append(cache.remember(f"lists/{scope}/{job.version.url}", key, partial(_lists, job, built)))
        beneath |= lists[-1].files
        if job.version.name and (not summaries or CHANGES_FILE in built.files):
            page = changes_page(words, catalog, versions, summaries, built) if summaries else Blob.of("")
            above |= {folder + CHANGES_FILE: page for folder in _folders(job)}

    def whole_site() -> dict[str, Blob]:
        texts = {urls.file_of(source): redirect_page(source, target) for source, target in redirects.items()}
        texts["sitemap.xml"] = sitemap(settings.site_url, (url for own in lists for url in own.canonical))
        headings = headings_json(catalog, editions, summaries) if summaries else ""
        texts[f"{settings.prefix}{HISTORY}headings.json"] = headings
        return {path: Blob.of(text) for path, text in texts.items()}

    key = disk.digest(repr((settings.key, redirects, [own.outline for own in lists])))
    beneath |= cache.remember(f"spanning/{scope}", key, whole_site)
    shown = next((e for e in editions.values() if LATEST in e.version.aliases), next(iter(editions.values())))
    if shown.not_found:
        beneath["404.html"] = shown.not_found
    if LATEST in shown.version.aliases:
        latest = f"{settings.prefix}{LATEST}/"
        job = next(job for job in jobs if job.version.name == shown.version.name)
        beneath[LLMS] = cache.remember(
            f"llms/{scope}", shown.key + repr(job.version), lambda: _llms(job, shown, latest, latest)
        )
        if "" in editions and SEARCH_INDEX in editions[""].files:
            indexes = editions[""].files[SEARCH_INDEX], shown.files[SEARCH_INDEX]
            key = latest + "".join(index.digest for index in indexes)
            above[SEARCH_INDEX] = cache.remember(
                f"root search/{scope}", key, lambda: joined_index(*indexes, latest)
            )
    return Spanning(beneath, above)


def _folders(job: Job) -> list[str]:
    return [f"{job.settings.prefix}{name}/" for name in job.version.names if name]


def _listed(job: Job, built: BuiltEdition) -> list[BuiltPage]:
    sources = job.edition.pages
    return [
        page for page in built.pages if not (page.path in sources and sources[page.path].meta.get("unlisted"))
    ]


def _llms(job: Job, built: BuiltEdition, folder: str, from_file: str) -> Blob:
    start = job.settings.site_url + quote(folder) if job.settings.site_url else quote(from_file)
    return Blob.of(llms_txt(job.settings, job.edition, _listed(job, built), start))


def _lists(job: Job, built: BuiltEdition) -> _Lists:
    version, pages = job.version, _listed(job, built)
    files = {}
    for folder in _folders(job):
        # Material reads a version's own sitemap, for instant navigation and in the selector of mike's pages.
        files[folder + "sitemap.xml"] = Blob.of(
            sitemap(job.settings.site_url, (folder + p.url for p in pages))
        )
        files[folder + LLMS] = _llms(job, built, folder, "")
    canonical = [job.canonical.get(page.path, version.url + page.url) for page in pages if not version.hidden]
    searched = [page.meta.get("search") for page in job.edition.pages.values()]
    outline = (
        version.name,
        canonical,
        searched,
        [(page.url, page.title, page.facts.outline) for page in pages],
    )
    return _Lists(files, canonical, disk.digest(repr(outline)))
