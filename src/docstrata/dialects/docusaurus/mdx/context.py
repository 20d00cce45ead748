"""Holds what is gathered while a page is written, for the page as a whole and for each file in it."""

import re
from bisect import bisect
from collections import ChainMap, Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from docstrata.core import disk, limits
from docstrata.core.edits import Span
from docstrata.core.findings import Finding, Severity
from docstrata.dialects.docusaurus.layout.slugs import Slugger
from docstrata.dialects.docusaurus.mdx.tree import Line, PastLimit, Tag, Tree
from docstrata.dialects.docusaurus.options import MarkdownOptions
from docstrata.dialects.model import Heading, Kind, Link, Reference, Syntax

REFERENCE_MARK = "\0"
"""The character on both sides of a reference's number in unfinished HTML. Sources are cleared of it."""
REFERENCE = re.compile(f'{REFERENCE_MARK}([0-9]{{1,9}}){REFERENCE_MARK}(?=["#,)&\\s])')


class Html(str):
    """This is a value that is markup already. Jinja knows it by `__html__`."""

    def __html__(self) -> str:
        return self


class Located(str):
    """This is a string that knows where it was written, in case it turns out to be a URL."""

    origin: str
    span: Span
    syntax: Syntax


@dataclass
class Page:
    load: Callable[[str], str | None]
    components: Mapping[str, str]
    highlight: bool
    options: MarkdownOptions
    # Markup nests in both directions; these two break the circle of imports.
    write_file: Callable[["Page", str, str, "File | None", Mapping[str, object]], str]
    write_pieces: Callable[["File", list[str | Tag]], str]
    references: list[Reference] = field(default_factory=list)
    links: dict[Span, Link] = field(default_factory=dict)
    """The links in the page's own file, with spans in its cleaned text."""
    title: str | None = None
    may_have_title: bool = True
    headings: list[Heading] = field(default_factory=list)
    anchors: set[str] = field(default_factory=set)
    findings: list[Finding] = field(default_factory=list)
    reads: dict[str, str | None] = field(default_factory=dict)
    classes: set[str] = field(default_factory=set)
    scripts: dict[str, object] = field(default_factory=dict)
    """The exports of each JavaScript file that has been read, by origin."""
    excerpts: set[str] = field(default_factory=set)
    """The origins of the posts of which only the opening is shown."""
    footnotes: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    depth: int = 0
    script_depth: int = 0
    size: int = 0
    """The number of characters that imports and expressions have added."""

    def read(self, origin: str) -> str | None:
        text = self.load(origin)
        self.reads[origin] = None if text is None else disk.digest(text)
        return text

    def note_link(self, url: str, kind: Kind) -> None:
        if isinstance(url, Located) and not url.origin:
            self.links[url.span] = Link(str(url), kind, url.span, url.syntax)

    def count(self, name: str) -> int:
        self.counts[name] += 1
        return self.counts[name]


@dataclass
class File:
    """This is the page's own file, one use of a partial, or a JavaScript file that is imported."""

    page: Page
    text: str
    origin: str
    parent: "File | None"
    tree: Tree
    names: ChainMap[str, object]
    """The values that expressions can name."""
    imports: dict[str, Line] = field(default_factory=dict)
    """The module that each imported name comes from."""
    definitions: dict[str, tuple[Located, str]] = field(default_factory=dict)
    slugger: Slugger = field(default_factory=Slugger)
    citations: list[str] = field(default_factory=list)
    """The labels of the footnotes that have been cited, in order."""
    footnote_numbers: dict[str, int] = field(default_factory=dict)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def place(self, offset: int) -> tuple[int, int]:
        line = bisect(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def report(
        self, offset: int, cause: str, rule: str, severity: Severity = "warning", mend: str = ""
    ) -> None:
        line, column = self.place(offset)
        self.page.findings.append(Finding(self.origin, line, cause, column, severity, rule, mend=mend))

    def spend(self, offset: int, size: int) -> None:
        """Count added text towards the page's limit.

        Partials and constants can each use the one before many times, so their sum is bounded.
        """
        self.page.size += size
        if self.page.size > limits.PAGE_BYTES:
            limit = f"{limits.PAGE_BYTES / 1e6:g} MB"
            raise PastLimit(offset, f"imports and expressions add more than the limit of {limit} to the page")

    def locate(self, value: str, source: Line, syntax: Syntax) -> Located:
        located = Located(value)
        located.origin, located.syntax = self.origin, syntax
        located.span = Span(source.start, source.start + len(source.text))
        return located

    def refer(self, url: str, kind: Kind) -> str:
        """Record a URL, and return the placeholder to write as the value of an `href` or `src`."""
        origin = url.origin if isinstance(url, Located) else self.origin
        self.page.note_link(url, kind)
        self.page.references.append(Reference(str(url), kind, origin))
        return f"{REFERENCE_MARK}{len(self.page.references) - 1}{REFERENCE_MARK}"
