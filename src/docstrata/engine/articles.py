"""A rendered page within one version: its links have their targets, and its diagrams are drawn."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from html import escape, unescape

from docstrata.core.blobs import Blob
from docstrata.core.findings import Finding
from docstrata.dialects.model import Heading
from docstrata.engine.documents import SearchSection
from docstrata.engine.job import Job
from docstrata.engine.result import PageLink

H1 = "<h1"
"""Material adds a title to an article that lacks this."""
_IMAGE = re.compile(r'(<img\b[^<>]*?\ssrc=")([^"]*)')


@dataclass(frozen=True)
class Article:
    html: str
    title: str | None
    """Escaped text."""
    headings: tuple[Heading, ...]
    anchors: frozenset[str]
    links: tuple[PageLink, ...]
    sections: tuple[SearchSection, ...] | None = None
    """Its parts in the search index, if they were remembered with it."""
    shared: Mapping[str, Blob] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()


def with_diagrams(job: Job, path: str, url: str, article: Article) -> Article:
    """Draw the diagrams of the page at `path`. They replace images that name them, as those were written."""
    images = [link for link in article.links if link.kind == "image"]
    if 'class="dot"' not in article.html and not job.diagrams.may_show(
        "".join(i.destination for i in images)
    ):
        return article
    as_written = _swap_images(article.html, ((link.href, link.destination) for link in images))
    embedded = job.diagrams.embed(as_written, path, url)
    findings = (*article.findings, *embedded.findings)
    if embedded.html == as_written:
        return replace(article, findings=findings)
    left = {unescape(match[2]) for match in _IMAGE.finditer(embedded.html)}
    replaced = {link for link in images if link.destination not in left and link.href not in left}
    replaced &= {link for link in images if f'src="{escape(link.destination, quote=False)}"' in as_written}
    html = _swap_images(embedded.html, ((link.destination, link.href) for link in images))
    shared = {name: blob for name, blob in article.shared.items() if blob.digest[:16] in html}
    return replace(
        article,
        html=html,
        links=tuple(link for link in article.links if link not in replaced),
        sections=None,
        shared=shared | {name: Blob.of(content) for name, content in embedded.shared.items()},
        findings=findings,
    )


def _swap_images(html: str, pairs: Iterable[tuple[str, str]]) -> str:
    new = {old: escape(new, quote=False).replace('"', "&quot;") for old, new in pairs if old != new}
    return _IMAGE.sub(lambda match: match[1] + new.get(unescape(match[2]), match[2]), html) if new else html
