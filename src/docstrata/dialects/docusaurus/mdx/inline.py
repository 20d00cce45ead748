"""Writes the text of a paragraph, heading or cell, with the links, citations and JSX in it."""

import re
from bisect import bisect
from functools import cached_property
from html import escape
from itertools import accumulate
from typing import TYPE_CHECKING

from docstrata.dialects.docusaurus.mdx import destinations, footnotes
from docstrata.dialects.docusaurus.mdx.context import File, Located
from docstrata.dialects.docusaurus.mdx.expressions import write_expression
from docstrata.dialects.docusaurus.mdx.phrases import SWAPPED, Phrase, Swap, write_phrase
from docstrata.dialects.docusaurus.mdx.scanner import Scanner
from docstrata.dialects.docusaurus.mdx.tree import Attribute, Line, PastLimit, Tag
from docstrata.dialects.model import Syntax

if TYPE_CHECKING:
    from pyromark.event import BrokenLink

_MARKUP = re.compile(r"[\\`<>{$\[@*_~&\n:]")
_NEEDS_FILE = re.compile(r"[<{\]@]")
_RESTORED = re.compile(r'<x([0-9]+)>|<(a href|img src)="x([0-9]+)"|</a>')
_ALT = re.compile(r'alt="[^"]*+"')
_IN_TITLE = re.compile(r"(\\.)|<")


def read_inline(file: File, lines: list[Line], *, in_table: bool = False) -> list[str | Tag]:
    """Return the text as HTML, between the JSX tags in it."""
    text = "\n".join([line.text for line in lines]).rstrip(" \t")
    if not (_NEEDS_FILE.search(text) or "://" in text or "www." in text):
        return [write_phrase(text, in_table) if _MARKUP.search(text) else text]
    reader = _Reader(file, lines, text, in_table)
    try:
        return reader.restore(reader.parse(reader.find_definition if file.definitions else None))
    except PastLimit as error:
        raise PastLimit(lines[0].start, error.cause) from None


class _Reader(Phrase):
    def __init__(self, file: File, lines: list[Line], text: str, in_table: bool) -> None:
        super().__init__(text, in_table)
        self.file, self.lines, self.scanner = file, lines, Scanner(text)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line.text) + 1 for line in self.lines)]

    def _offset(self, position: int) -> int:
        index = bisect(self._line_starts, position) - 1
        return self.lines[index].start + position - self._line_starts[index]

    def _source(self, start: int, end: int) -> Line:
        """Return a part of the text as the file has it, so that offsets within it are right on every line."""
        offset = self._offset(start)
        return Line(offset, self.file.text[offset : self._offset(end)])

    def _url(self, url: str, start: int, end: int, syntax: Syntax) -> Located:
        return self.file.locate(url, self._source(start, end), syntax)

    def read(self, mark: str, start: int) -> int:
        if mark == "](":
            return self._read_destination(start)
        if mark == "<" and (end := self._read_angled(start)):
            return end
        if mark in ("://", "www.", "@") and (found := destinations.bare_url(self.text, self.copied, start)):
            start, end, url = found
            return self.swap(start, end, self._url(url, start, end, "bare"))
        if mark == "{" and not self.file.tree.is_commonmark and (end := self.scanner.script_end(start)):
            html = write_expression(self.file, self._source(start + 1, end - 1))
            if html is not None:
                return self.swap(start, end, str(html))
            self.scanner.waste(start, end, rate=4)
        if mark == "[^" and (match := footnotes.CITATION.match(self.text, start)):
            label = destinations.normal_label(match[1])
            if label in self.file.tree.footnotes:
                return self.swap(start, match.end(), footnotes.Citation(label))
        return super().read(mark, start)

    def _read_destination(self, start: int) -> int:
        if not (match := destinations.RESOURCE.match(self.text, start)):
            return 0
        first, source = destinations.destination_of(match)
        end, angled = first + len(source), match["angled"] is not None
        url = self._url(destinations.resolve_escapes(source), first, end, "inline")
        end = self.swap(first - angled, end + angled, url)
        title = _IN_TITLE.sub(lambda part: part[1] or "\\<", self.text[end : match.end()])
        self.replace(end, match.end(), title)
        return match.end()

    def _read_angled(self, start: int) -> int:
        if self.text.startswith("<!--", start):
            end = self.scanner.find("-->", start + 2)
            return end and self.swap(start, end, "")
        if match := destinations.AUTOLINK.match(self.text, start):
            url = match[1] if ":" in match[1] else f"mailto:{match[1]}"
            return self.swap(start, match.end(), self._url(url, *match.span(1), "autolink"))
        if not (tag := self.scanner.tag(start)):
            return 0
        attributes = tuple(
            Attribute(name, value and self._source(value.start, value.start + len(value.text)), is_script)
            for name, value, is_script in tag.attributes
        )
        placed = tag._replace(start=self._offset(start), attributes=attributes)
        return self.swap(start, start + len(tag.source), placed)

    def find_definition(self, link: "BrokenLink") -> tuple[str, str] | None:
        label = SWAPPED.sub(lambda match: self.swaps[int(match[1])].source, link["reference"])
        if not (found := self.file.definitions.get(destinations.normal_label(label.replace("\\<", "<")))):
            return None
        self.file.spend(self.lines[0].start, len(found[0]) + len(found[1]))
        self.swaps.append(Swap("", found[0]))
        return f"x{len(self.swaps) - 1}", found[1]

    def restore(self, html: str) -> list[str | Tag]:
        if "<img" in html:
            html = _ALT.sub(self._restore_alt, html)
        items: list[str | Tag] = []
        position, in_link = 0, False
        for match in _RESTORED.finditer(html):
            items.append(html[position : match.start()])
            position = match.end()
            if match[0] == "</a>":
                in_link = False
                items.append(match[0])
                continue
            source, value = self.swaps[int(match[1] or match[3])]
            if match[2] and isinstance(value, Located):
                in_link |= match[2] == "a href"
                value = f'<{match[2]}="{self.file.refer(value, "link" if match[2] == "a href" else "image")}"'
            elif isinstance(value, Located) and (in_link or value.syntax == "inline"):
                value = escape(destinations.resolve_escapes(source), quote=False)
            elif isinstance(value, Located):
                shown = escape(source[1:-1] if value.syntax == "autolink" else source, quote=False)
                value = f'<a href="{self.file.refer(value, "link")}">{shown}</a>'
            elif isinstance(value, footnotes.Citation):
                value = footnotes.cite(self.file, value.label)
            elif isinstance(value, Tag) and value.name in ("a", "Link"):
                in_link = value.role == "open"
            items.append(value)
        return [*items, html[position:]]

    def _restore_alt(self, alt: re.Match[str]) -> str:
        def source(match: re.Match[str]) -> str:
            index = int(match[1])
            return escape(self.swaps[index].source.strip("`")) if index < len(self.swaps) else match[0]

        return re.sub("&lt;x([0-9]{1,9})&gt;", source, alt[0])
