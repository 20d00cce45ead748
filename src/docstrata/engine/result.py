"""What the loop gives for a version: its files, and the facts of each page that later stages read."""

import marshal
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from docstrata.core import disk
from docstrata.core.blobs import Blob
from docstrata.core.findings import Finding
from docstrata.dialects.article import PageLink
from docstrata.dialects.model import Heading
from docstrata.sources.model import Version


class Facts:
    """A page's headings, anchors and links. All pages that have the same ones share one object."""

    def __init__(self, stored: bytes) -> None:
        self._stored = stored

    @staticmethod
    def of(headings: Iterable[Heading], anchors: Iterable[str], links: Iterable[PageLink]) -> "Facts":
        # Only marshal's second format gives equal bytes for equal values.
        values = list(map(tuple, headings)), sorted(anchors), list(map(tuple, links))
        return _shared_facts(marshal.dumps(values, 2))

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared_facts, (self._stored,)

    @cached_property
    def digest(self) -> str:
        return disk.digest(self._stored)

    @cached_property
    def headings(self) -> tuple[Heading, ...]:
        return tuple(map(Heading._make, marshal.loads(self._stored)[0]))

    @cached_property
    def anchors(self) -> frozenset[str]:
        return frozenset(marshal.loads(self._stored)[1])

    @cached_property
    def links(self) -> tuple[PageLink, ...]:
        return tuple(map(PageLink._make, marshal.loads(self._stored)[2]))


@lru_cache(maxsize=1 << 15)
def _shared_facts(stored: bytes) -> Facts:
    return Facts(stored)


class BuiltPage(NamedTuple):
    path: str
    """Of its source, within the version: the key of `Edition.pages`, unless a plugin made the page."""
    file: str
    """Its source as findings name it."""
    url: str
    """Within the version, not percent-encoded."""
    title: str
    """Plain text."""
    facts: Facts
    html: Blob
    """The whole page, as the loop wrote it."""

    def article(self) -> bytes:
        """Return the page's content without the theme around it, where the theme marks that."""
        page = self.html.read()
        start, end = page.find(b"<article"), page.rfind(b"</article>")
        return page[start:end] if 0 <= start < end else page


class Footprint(NamedTuple):
    """What the rest of a version takes from a page's text. Other pages show its title and front matter."""

    title: str | None
    meta: Mapping[str, Any]
    digest: str
    """A digest of those two, its findings, the files that it shares or reads, and whether search lists it."""


@dataclass(frozen=True)
class BuiltEdition:
    version: Version
    key: str
    """Changes whenever anything else here does, or one of its sources."""
    files: Mapping[str, Blob]
    """By path within the version."""
    shared: Mapping[str, Blob]
    """The files below `SHARED` that it uses, by path within the site."""
    pages: tuple[BuiltPage, ...]
    nav_links: tuple[PageLink, ...]
    """Entries of its navigation that are not pages, each `href` being relative to the version's folder."""
    findings: tuple[Finding, ...]
    not_found: Blob | None = None
    """Its 404 page. The site has only one, at its root."""
    reads: Mapping[str, str | None] = field(default_factory=dict)
    """The state of each file of the project that it was seen to read besides its own, by its location."""
    watched: tuple[str, ...] = ()
    """Under `serve`, the paths that its plugins want watched."""
    footprints: Mapping[str, Footprint] = field(default_factory=dict)
    """By the path of each page's source. A version whose pages are observed has none."""
