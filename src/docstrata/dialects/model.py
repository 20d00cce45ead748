"""A page as HTML, before any version has given its links a target."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Literal, NamedTuple

from docstrata.core.edits import Span
from docstrata.core.findings import Finding

Kind = Literal["link", "image"]
"""`link` is followed by the reader (`href`); `image` is loaded by the page (`src`)."""
Syntax = Literal["inline", "definition", "autolink", "bare", "html", "import"]
EXCERPT = "?truncated=true"
"""After the path of an imported blog post, this asks for the post's opening alone."""
DOC_CARDS = '<div class="grid cards" data-doc-cards></div>'
"""Stands for `<DocCardList>`, whose cards come from each version's own sidebar."""


class Reference(NamedTuple):
    """A URL in a page's HTML."""

    destination: str
    """As the author gave it, with Markdown and HTML escapes resolved and percent-encoding untouched."""
    kind: Kind
    origin: str = ""
    """The partial that it stands in, relative to the page's folder or from `@site/`; else empty."""


class Link(NamedTuple):
    """A URL in a source file."""

    destination: str
    """Equal to the destination of the reference that it becomes."""
    kind: Kind
    span: Span
    """The destination alone, without brackets, quotes or title."""
    syntax: Syntax


class Heading(NamedTuple):
    level: int
    id: str
    title: str
    """Escaped text, without tags."""


@dataclass(frozen=True)
class Document:
    parts: tuple[str, ...]
    """The HTML, cut open where the value of each reference's attribute belongs."""
    references: tuple[Reference, ...]
    title: str | None
    """The escaped text of the page's own first-level heading."""
    headings: tuple[Heading, ...]
    anchors: frozenset[str]
    findings: tuple[Finding, ...] = ()
    """Each one's `file` is an origin, as in a reference."""
    reads: Mapping[str, str | None] = field(default_factory=dict)
    """The digest of the text of each file that was asked for, by origin; None where it was missing."""
    classes: frozenset[str] = frozenset()
    """The CSS classes that the author has given to elements."""

    def html(self, urls: Iterable[str]) -> str:
        pieces = [""] * (2 * len(self.parts) - 1)
        pieces[::2] = self.parts
        pieces[1::2] = [escape(url, quote=False).replace('"', "&quot;") for url in urls]
        return "".join(pieces)
