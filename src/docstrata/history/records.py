"""Takes each version's reading from the cache, or has its pages read, on all cores."""

import sys
from collections.abc import Mapping
from functools import partial

from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.workers import from_both_ends, run_jobs
from docstrata.history.article_store import ArticleStore
from docstrata.history.built_pages import built_pages
from docstrata.history.files import VersionFiles
from docstrata.history.reading import Reader, Reading, ToRead
from docstrata.history.record import Page
from docstrata.sources.scan import Digests

_WORTH_WORKERS = 600
"""Files. Fewer are read sooner than workers start."""


class _Shared:
    """Keeps one object for each distinct page and copy. Most are the same in many versions."""

    def __init__(self) -> None:
        self._pages: dict[Page, Page] = {}
        self.copies: dict[Blob, Blob] = {}

    def take_in(self, reading: Reading) -> Reading:
        """Change the reading in place, since the cache holds on to it too."""
        pages = [self._pages.setdefault(page, page) for page in reading.pages.values()]
        copies = [self.copies.setdefault(blob, blob) for blob in reading.copies.values()]
        articles = list(map(sys.intern, reading.copies))
        reading.pages.clear()
        reading.pages.update({page.url: page for page in pages})
        reading.copies.clear()
        reading.copies.update(zip(articles, copies, strict=True))
        return reading


def read_versions(
    versions: Mapping[str, ToRead], articles: ArticleStore, cache: Cache, slot: str
) -> dict[str, Reading]:
    keys = {name: version.files.key + version.rewrite_key for name, version in versions.items()}
    shared = _Shared()
    readings = {}
    for name in versions:
        if known := cache.load(f"{slot}/{name}", keys[name]):
            readings[name] = shared.take_in(known)
    digests = Digests(cache, slot)
    damaged = {blob for blob in shared.copies if not _is_whole(blob, digests)}
    if damaged:
        readings = {name: own for name, own in readings.items() if damaged.isdisjoint(own.copies.values())}

    stale = {name: version for name, version in versions.items() if name not in readings}
    if stale:
        import selectolax.lexbor  # noqa: F401  Each worker would import it by itself.

    reader = Reader(articles)
    sources = {name: version.sources() for name, version in stale.items()}
    known = built_pages(stale, sources, reader, cache, slot, partial(_is_whole, digests=digests))

    def read(name: str) -> Reading:
        return reader.read(stale[name].files, sources[name], stale[name].rewrite_url, known.get(name, {}))

    unread = sum(len(version.files.paths) for name, version in stale.items() if name not in known)
    names = from_both_ends(list(stale))
    for name, reading in run_jobs(read, names, needs_fork=True, is_worth_workers=unread >= _WORTH_WORKERS):
        readings[name] = shared.take_in(reading)
        cache.save(f"{slot}/{name}", keys[name], reading)
    digests.save()
    if stale:
        articles.sweep({str(blob.source) for blob in shared.copies})
    return {name: readings[name] for name in versions}


def _is_whole(copy: Blob | None, digests: Digests) -> bool:
    return copy is not None and digests.of_path(str(copy.source)) == copy.digest


def page_digests(cache: Cache, files: VersionFiles) -> dict[str, str]:
    """Return the digest of each page's content by its URL, to tell whether two builds say the same."""
    reading = Reader(ArticleStore(cache)).read(files, {})
    return {url: page.digest for url, page in reading.pages.items()}
