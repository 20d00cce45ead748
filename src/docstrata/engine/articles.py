"""Draw a page's diagrams into its article."""

import re
from collections.abc import Iterable
from dataclasses import replace
from html import escape, unescape

from docstrata.core.blobs import Blob
from docstrata.dialects.article import Article
from docstrata.engine.job import Job

H1 = "<h1"
"""Material adds a title to an article that lacks this."""
_IMAGE = re.compile(r'(<img\b[^<>]*?\ssrc=")([^"]*)')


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
