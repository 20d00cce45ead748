"""The versions that are only on the published branch, read from their HTML for a link check."""

from collections.abc import Iterator
from dataclasses import replace

from docstrata.core import urls
from docstrata.core.blobs import SHARED, Blob
from docstrata.core.cache import Cache
from docstrata.core.edits import replace_spans
from docstrata.core.settings import Settings
from docstrata.dialects.article import PageLink
from docstrata.dialects.html_facts import links_and_anchors
from docstrata.engine.result import BuiltEdition, BuiltPage, Facts
from docstrata.history.files import PublishedFiles
from docstrata.history.page_html import find_article
from docstrata.site.link_rewrites import restoring_edits
from docstrata.site.result import Site
from docstrata.sources.model import Listed, Version
from docstrata.theme.paths import CHANGES_FILE

_UNREAD = Blob.of(b"")
"""Stands for a published file. A link check only needs to know that it is there."""
_NOT_WRITTEN_BY_AUTHORS = ("404.html", CHANGES_FILE)


def with_published(site: Site, cache: Cache, branch: PublishedFiles, branch_name: str) -> Site:
    """Add the listed versions that this run did not build, as the branch has them."""
    prefix, editions = site.settings.prefix, dict(site.editions)
    paths = [path for path in branch.paths if path.startswith(prefix + SHARED)]
    for listed in site.versions:
        if listed.name in editions or listed.name not in site.kept:
            continue
        files = site.kept[listed.name]
        editions[listed.name] = _edition(site.settings, cache, listed, files, branch_name)
        paths += [f"{prefix}{name}/{path}" for name in listed.names for path in files.paths]
    return replace(site, editions=editions, files=dict.fromkeys(paths, _UNREAD) | dict(site.files))


def html_files(files: PublishedFiles) -> Iterator[tuple[str, bytes]]:
    return files.read(path for path in files.paths if path.endswith(".html"))


def _edition(
    settings: Settings, cache: Cache, listed: Listed, files: PublishedFiles, branch: str
) -> BuiltEdition:
    url = f"{settings.prefix}{listed.name}/"
    version = Version(
        name=listed.name,
        title=listed.title,
        url=url,
        folder=settings.root / "versioned_docs" / f"version-{listed.name}",  # Where its sources would be.
        label=f"{branch}:{url.rstrip('/')}",
        base=settings.root,
        aliases=listed.aliases,
        unreleased=listed.unreleased,
    )
    facts = cache.remember(f"published links/{listed.name}", files.key, lambda: _read_pages(files))
    pages = tuple(
        BuiltPage(path, f"{version.label}/{path}", urls.url_of(path), "", facts[path], _UNREAD)
        for path in facts
    )
    return BuiltEdition(version, files.key, dict.fromkeys(files.paths, _UNREAD), {}, pages, (), ())


def _read_pages(files: PublishedFiles) -> dict[str, Facts]:
    """Read each page's links as they were before finishing, and its anchors."""
    pages = {}
    for path, content in html_files(files):
        article = None if path in _NOT_WRITTEN_BY_AUTHORS else find_article(content)
        if article is not None:
            html = article.decode(errors="replace")
            references, anchors = links_and_anchors(replace_spans(html, restoring_edits(html)))
            links = (PageLink(link.destination, link.destination, link.kind) for link in references)
            pages[path] = Facts.of((), anchors, links)
    return pages
