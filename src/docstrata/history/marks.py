"""Marks in an article's Markdown that say what its HTML knew: headings, rows, terms, URLs and asides.

They let one walk over the HTML give both the Markdown copy and the sections. Each mark is a Unicode
noncharacter, which is reserved for such use within a program.
"""

import re

from docstrata.history.record import short_digest

LINE_BREAK = "\ufdd0"
_URL, _HEADING, _ENTRY, _ASIDE, _FIELD = "\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5"

ANY = re.compile("[\ufdd0-\ufdd5]")
URL = re.compile(f"{_URL}(link|image){_FIELD}([^{_URL}]*){_URL}")
"""Its groups are the link's kind and its URL."""
HEADING = re.compile(rf"{_HEADING}(\d){_FIELD}([^{_FIELD}]*){_FIELD}([^{_HEADING}]*){_HEADING}")
"""Stands before a heading's line. Its groups are the level, the anchor and the plain title."""
ENTRY = re.compile(rf"{_ENTRY}(row|definition){_FIELD}([^{_FIELD}]*){_FIELD}(\w+){_ENTRY}")
"""Its groups are the fields of a `record.Entry`."""
ASIDE = re.compile(f"{_ASIDE}([^{_ASIDE}]*){_ASIDE}")
"""Text that belongs in the Markdown copy, but is no part of the page's own content."""


def url(kind: str, address: str) -> str:
    # Blank space and bars would not survive the layout of paragraphs and tables.
    address = re.sub(r"[ \t\n\r|]", lambda match: f"%{ord(match[0]):02X}", address.strip())
    return f"{_URL}{kind}{_FIELD}{address}{_URL}"


def heading(level: int, anchor: str, title: str) -> str:
    return f"{_HEADING}{level}{_FIELD}{anchor}{_FIELD}{title}{_HEADING}"


def entry(kind: str, name: str, text: str) -> str:
    return f"{_ENTRY}{kind}{_FIELD}{name}{_FIELD}{short_digest(URL.sub('', text))}{_ENTRY}"


def aside(text: str) -> str:
    return text and _ASIDE + text.replace(_ASIDE, "") + _ASIDE
