"""A rendered page within one version, where its links have their targets."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from docstrata.core.blobs import Blob
from docstrata.core.findings import Finding
from docstrata.dialects.model import Heading, Kind


class PageLink(NamedTuple):
    destination: str
    """The URL as it is in the source. For a link that a plugin made, it is the same as `href`."""
    href: str
    """The URL as it is in the built page. A destination that led to no file is left as it was written."""
    kind: Kind
    file: str = ""
    """The name of the partial or the navigation's file that it stands in; empty for the page's own."""


class SearchSection(NamedTuple):
    id: str | None
    title: str | None
    """None takes the page's title."""
    text: str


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
