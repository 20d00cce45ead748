"""A release's record as the published branch stores it, so that a fresh clone reads none of its pages.

The file has one JSON value on each line: the format with a checksum of the rest, the summary, and the
sections of each distinct article. All of it can be read from the pages again, so a file that is damaged or
has another format counts as missing.
"""

import json
from collections.abc import Callable, Iterable
from typing import NamedTuple

from docstrata.core import disk
from docstrata.history.record import Entry, Link, Page, Record, Section

FORMAT = 1
"""Raise it whenever reading a page gives other digests, as well as when the layout changes."""


class Finished(NamedTuple):
    """What finishing wrote into a version's pages. While that stays the same, none of them is read."""

    key: str
    """Covers what concerns all its pages, such as the replaced links."""
    changes: str
    """The digest of its list of changes."""
    canonical: dict[str, str]
    """The canonical URL within the site, by each page's URL."""


class Summary(NamedTuple):
    files_key: str
    """The key of the version's folder on the branch. Under any other, the record is outdated."""
    record_key: str
    is_ours: bool
    """Whether docstrata built its pages, rather than mike."""
    not_found: str
    """Its 404 page, which the site needs again whenever this release is the latest."""
    own_files: list[str]
    """The files that the release brings itself, in the place of a sitemap, list or copy of ours."""
    finished: Finished
    images: dict[str, str]
    pages: dict[str, Page]


def parse_summary(content: bytes) -> Summary | None:
    first, _, rest = content.partition(b"\n")
    if first != _first_line(rest):
        return None
    *facts, finished, images, pages = json.loads(rest.partition(b"\n")[0])
    return Summary._make((*facts, Finished(*finished), images, {page[0]: Page(*page) for page in pages}))


class Outlines:
    """The sections of articles, each held as its line of a stored record until it is asked for."""

    def __init__(self) -> None:
        self._lines: dict[str, bytes] = {}

    def sections(self, page: Page, read_file: Callable[[], bytes]) -> tuple[Section, ...]:
        """Return a page's sections. `read_file` gives a stored record that has the page."""
        if page.article not in self._lines:
            self.add(read_file())
        return tuple(
            Section._make((*facts, tuple(map(Entry._make, entries)), tuple(map(Link._make, links))))
            for *facts, entries, links in json.loads(self._lines[page.article])[1]
        )

    def add(self, content: bytes) -> None:
        for line in content.splitlines()[2:]:
            self._lines[line[2 : line.index(b'"', 2)].decode()] = line

    def dumps(self, summary: Summary, record: Record) -> bytes:
        lines = [_json([*summary[:-1], list(summary.pages.values())])]
        for article, page in {page.article: page for page in summary.pages.values()}.items():
            if article not in self._lines:
                self._lines[article] = _json([article, record.outline_of(page)])
            lines.append(self._lines[article])
        rest = b"\n".join(lines) + b"\n"
        return _first_line(rest) + b"\n" + rest


def _first_line(rest: bytes) -> bytes:
    return _json({"format": FORMAT, "checksum": disk.digest(rest)})


def _json(value: Iterable[object]) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
