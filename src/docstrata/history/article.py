"""What an article says, wherever it stands: its sections and its Markdown."""

import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from docstrata.history import marks
from docstrata.history.markdown import destination, marked_markdown
from docstrata.history.record import Entry, Link, Section, short_digest
from docstrata.history.traits import traits_of

_LONGEST_REMEMBERED = 20_000
"""Characters. This keeps `serve` from holding each saved state of a huge section."""


class Article(NamedTuple):
    sections: tuple[Section, ...]
    digest: str
    """Covers its headings and text. What its links and images lead to depends on the page."""
    marked: str
    """Its Markdown, with the marks of `marks.py`."""

    def markdown(self, rewrite_url: Callable[[str], str] = str) -> str:
        text = marks.ENTRY.sub("", marks.HEADING.sub("", self.marked))
        text = marks.URL.sub(lambda match: destination(rewrite_url(match[2])), text)
        return marks.ANY.sub("", text) + "\n"

    def texts(self) -> list[str]:
        """Return the Markdown of each section, less its heading."""
        return [self._replace(marked=part.body).markdown().strip() for part in _parts(self.marked)]


class _Part(NamedTuple):
    level: int
    anchor: str
    title: str
    heading: str
    body: str


def read_article(html: str) -> Article:
    marked = marked_markdown(html)
    sections: list[Section] = []
    for part in _parts(marked):
        section = _remembered_section(part) if len(part.body) < _LONGEST_REMEMBERED else _section(part)
        sections.append(section._replace(parent=_parent(sections, part.level)))
    outline = [(section.level, section.title, section.digest) for section in sections]
    return Article(tuple(sections), short_digest(repr(outline)), marked)


def _parts(marked: str) -> list[_Part]:
    """Cut the text at its headings. What stands above a leading `h1` joins the text beneath it."""
    top, *pieces = marks.HEADING.split(marks.ASIDE.sub("", marked))
    parts = []
    for start in range(0, len(pieces), 4):
        level, anchor, title, text = pieces[start : start + 4]
        heading, _, body = text.partition("\n")
        parts.append(_Part(int(level), anchor, title, heading, body))
    if parts and parts[0].level == 1:
        return [parts[0]._replace(body=top + parts[0].body), *parts[1:]]
    return [_Part(1, "", "", "", top), *parts]


def _parent(earlier: list[Section], level: int) -> int | None:
    if not earlier:
        return None
    index = len(earlier) - 1
    while index and earlier[index].level >= level:
        index = earlier[index].parent or 0
    return index


def _section(part: _Part) -> Section:
    entries = tuple(map(Entry._make, marks.ENTRY.findall(part.body)))
    links = tuple(Link(url, kind) for kind, url in marks.URL.findall(part.heading + part.body))
    text = marks.URL.sub("", marks.ENTRY.sub("", part.body)).strip()
    digest = short_digest(text)
    return Section(
        part.anchor, part.title, part.level, None, digest, _lines(text), traits_of(text), entries, links
    )


_remembered_section = lru_cache(maxsize=4096)(_section)
"""A page's versions share most of their sections."""


def _lines(text: str) -> str:
    lines = set(map(bytes.strip, text.encode(errors="replace").replace(b". ", b".\n").split(b"\n")))
    # Shorter lines are fences, rules and brackets, which any two pages have in common.
    hashes = sorted([zlib.crc32(line) for line in lines if len(line) > 3])
    return "%08x" * len(hashes) % tuple(hashes)
