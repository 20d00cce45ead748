"""The data of a link check: a link in a built page, its place in a source, and what is wrong with it."""

from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from docstrata.core.findings import Failure, Finding, Severity
from docstrata.dialects.article import PageLink
from docstrata.dialects.model import Link
from docstrata.engine.result import BuiltPage
from docstrata.links.addresses import Address
from docstrata.links.readers import Reader
from docstrata.site.link_replacements import Replacement
from docstrata.site.result import Site


class LinkUse(NamedTuple):
    """A link in one built page, or in one version's navigation."""

    key: str
    """The version's key in `Site.editions`."""
    page: BuiltPage | None
    link: PageLink
    is_text: bool = False
    """Whether the page only shows the URL, in its text or its code."""

    @property
    def file(self) -> str:
        """The name of the source file in which the link is written."""
        return self.link.file or (self.page.file if self.page else "")

    @property
    def is_rooted(self) -> bool:
        """Tell whether it was written as a full URL or an absolute path, whatever the build made of that."""
        return Address.of(self.link.destination).is_rooted


@dataclass(frozen=True, eq=False)
class SourceFile:
    """A page, a snippet or a file of navigation."""

    name: str
    path: Path
    text: str
    """The text exactly as it was saved."""
    editable: bool
    """It is false for a file of a version that is built from git."""
    reader: Reader

    @property
    def candidates(self) -> list[Link]:
        """All that is written like a link. Some of it may be code."""
        return self.reader.scan(self.text)

    @property
    def links(self) -> list[Link]:
        """The links that the renderer confirms. This renders the file, so it is slow."""
        with self._rendering():
            return self.reader.links(self.text)

    def in_code(self, offsets: list[int]) -> set[int]:
        """Return those of the offsets that the renderer shows as code."""
        with self._rendering():
            return self.reader.in_code(self.text, offsets)

    @contextmanager
    def _rendering(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # A Markdown extension may raise anything.
            cause = f"cannot render the file to tell its links from its code: {error!r}"
            raise Failure(Finding(self.name, 1, cause)) from None

    @cached_property
    def _line_starts(self) -> list[int]:
        lines = self.text.replace("\r\n", " \n").replace("\r", "\n").split("\n")
        return [0, *accumulate([len(line) + 1 for line in lines[:-1]])]

    def place(self, link: Link) -> tuple[int, int]:
        """Return a link's line and column. A BOM takes no column."""
        line = bisect(self._line_starts, link.span.start)
        start = self._line_starts[line - 1]
        return line, link.span.start - start + 1 - self.text.startswith("\ufeff", start, 1)


class Location(NamedTuple):
    """A link at the place where it is written."""

    file: SourceFile
    link: Link


class Spelling(NamedTuple):
    """One target, as each kind of link has to name it. A field is empty where that kind cannot."""

    markdown: str
    html: str
    """The build resolves no raw HTML, so this is relative to the page's URL and not to its file."""
    full: str
    """The full URL, which autolinks and bare URLs need."""

    @staticmethod
    def same(destination: str) -> "Spelling":
        return Spelling(destination, destination, destination)

    def for_link(self, link: Link) -> str:
        return {"html": self.html, "autolink": self.full, "bare": self.full}.get(link.syntax, self.markdown)


@dataclass(frozen=True)
class Problem:
    """What is wrong with a link, before it is traced to its source."""

    rule: str
    message: str
    severity: Severity = "warning"
    rewrite: Spelling | None = None
    """The new destination, if there is exactly one that is safe."""
    suggestion: str = ""
    move: Replacement | None = None
    """The entry of `links.replace` that makes the same fix where no source can be edited."""
    applies: Callable[[Location | None], bool] | None = None
    """Decides a problem that depends on how the link is written. It gets None if that is not known."""


class Fault(NamedTuple):
    """A finding, with the edit that fixes it if there is a safe one."""

    finding: Finding
    location: Location | None = None
    rewrite: str = ""
    move: Replacement | None = None
    """The entry to add to `links.replace`, for a link whose source cannot be edited."""

    @property
    def is_fixable(self) -> bool:
        return bool(self.rewrite or self.move)

    def also_in(self, versions: tuple[str, ...]) -> "Fault":
        versions = tuple(dict.fromkeys(self.finding.versions + versions))
        return self._replace(finding=replace(self.finding, versions=versions))


def uses_of(site: Site, where: Callable[[PageLink], object] | None = None) -> Iterator[LinkUse]:
    """List each page's different links, or those that `where` accepts. Equal pages ask it only once."""
    chosen = cache(lambda facts: dict.fromkeys(filter(where, facts.links)))
    for key, edition in site.editions.items():
        for page in edition.pages:
            for link in chosen(page.facts):
                yield LinkUse(key, page, link)
        for link in filter(where, edition.nav_links):
            yield LinkUse(key, None, link)
