"""The nouns of a link check: a link in use, its place in a source, and what there is to say of it."""

from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, count
from operator import add
from pathlib import Path
from typing import NamedTuple

from docstrata.core.findings import Failure, Finding, Severity
from docstrata.dialects.model import Link
from docstrata.engine.result import BuiltPage, PageLink, Site
from docstrata.links.addresses import Address
from docstrata.links.readers import Reader
from docstrata.site.link_replacements import Replacement


class Use(NamedTuple):
    """A link in one built page, or in one edition's navigation."""

    key: str
    """Of the edition."""
    page: BuiltPage | None
    link: PageLink

    @property
    def file(self) -> str:
        """The name of the source that it stands in."""
        return self.link.file or (self.page.file if self.page else "")

    @property
    def is_rooted(self) -> bool:
        """Whether it was written as a full URL or an absolute path, whatever the build made of that."""
        return Address.of(self.link.destination).is_rooted


@dataclass(frozen=True, eq=False)
class SourceFile:
    name: str
    path: Path
    text: str
    """Exactly as saved."""
    editable: bool
    """False for a file of a version that is built from git."""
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
        return [0, *map(add, accumulate(map(len, lines[:-1])), count(1))]

    def place(self, link: Link) -> tuple[int, int]:
        """The line and column, without reading the whole text again for each of many links."""
        line = bisect(self._line_starts, link.span.start)
        start = self._line_starts[line - 1]
        return line, link.span.start - start + 1 - self.text.startswith("\ufeff", start, 1)


class Spot(NamedTuple):
    """A link where it is written."""

    file: SourceFile
    link: Link


class Spelling(NamedTuple):
    """One target as each kind of link has to name it. Empty where that kind cannot."""

    markdown: str
    html: str
    """The build resolves no raw HTML, so this is relative to the page's URL and not to its file."""
    full: str
    """For autolinks and bare URLs."""

    @staticmethod
    def same(destination: str) -> "Spelling":
        return Spelling(destination, destination, destination)

    def for_link(self, link: Link) -> str:
        return {"html": self.html, "autolink": self.full, "bare": self.full}.get(link.syntax, self.markdown)


@dataclass(frozen=True)
class Remark:
    """What is wrong with a link, before it is traced to its source."""

    rule: str
    message: str
    severity: Severity = "warning"
    rewrite: Spelling | None = None
    """The one safe mend."""
    suggestion: str = ""
    move: Replacement | None = None
    """The entry of `links.replace` that makes the same fix where no source can be edited."""
    applies: Callable[[Spot | None], bool] | None = None
    """For a remark that depends on how, or amid which words, the link is written, if that is known."""


class Fault(NamedTuple):
    """A finding, with the edit that mends it if there is a safe one."""

    finding: Finding
    spot: Spot | None = None
    rewrite: str = ""
    move: Replacement | None = None
    """The entry to add to `links.replace`, for a link whose source cannot be edited."""


def uses_of(site: Site, where: Callable[[PageLink], object] | None = None) -> Iterator[Use]:
    """`where` is asked once for all the pages that have the same links."""
    chosen = cache(lambda facts: list(filter(where, facts.links)))
    for key, edition in site.editions.items():
        for page in edition.pages:
            for link in chosen(page.facts):
                yield Use(key, page, link)
        for link in filter(where, edition.nav_links):
            yield Use(key, None, link)
