"""The text of a paragraph, heading or cell.

pyromark reads emphasis, code and brackets. All that it does not know, and every destination, is first
swapped for a numbered tag, `<x7>`, which it passes through or takes as the destination `x7`.
"""

import re
from bisect import bisect
from functools import cached_property
from html import escape
from itertools import accumulate
from typing import NamedTuple

import pyromark

from docstrata.dialects.docusaurus import destinations, footnotes, maths
from docstrata.dialects.docusaurus.context import File, Located, Syntax
from docstrata.dialects.docusaurus.emoji import EMOJI, emoji_of
from docstrata.dialects.docusaurus.expressions import write_expression
from docstrata.dialects.docusaurus.scanner import Scanner
from docstrata.dialects.docusaurus.tree import Attribute, Line, PastLimit, Tag

_MARKUP = re.compile(r"[\\`<>{$\[@*_~&\n\"]|:\S|www\.")
_MARK = re.compile(r"\\[!-~]|`+|[<{$@]|\]\(|\[\^|://|:(?=[a-z0-9+-])|www\.")
_SWAPPED = re.compile(r'<x([0-9]+)>|<(a href|img src)="x([0-9]+)"|</a>')
_SWAPPED_IN_ALT = re.compile(r'alt="[^"]*+"')
_BACKTICKS = re.compile("`+")
_OPTIONS = pyromark.Options.ENABLE_STRIKETHROUGH


class _Citation(NamedTuple):
    label: str


class _Swap(NamedTuple):
    source: str
    value: Tag | _Citation | str
    """A located string is a URL; any other is HTML."""


def read_inline(file: File, lines: list[Line], *, in_table: bool = False) -> list[str | Tag]:
    """The text as HTML, between the JSX tags in it."""
    text = "\n".join([line.text for line in lines]).rstrip(" \t")
    if not _MARKUP.search(text):
        return [text]
    reader = _Reader(file, lines, text, in_table)
    try:
        markdown = reader.swap_all()
    except PastLimit as error:
        raise PastLimit(lines[0].start, error.cause) from None
    # A leading word and indentation keep pyromark from finding blocks.
    markdown = "x " + markdown.replace("\n", "\n    ")
    callback = reader.find_definition if file.definitions else None
    html = pyromark.html(markdown, options=_OPTIONS, broken_link_callback=callback)[5:-5]
    return reader.restore(html) if reader.swaps else [html]


class _Reader:
    def __init__(self, file: File, lines: list[Line], text: str, in_table: bool) -> None:
        self.file, self.lines, self.text, self.in_table = file, lines, text, in_table
        self.scanner = Scanner(text)
        self.swaps: list[_Swap] = []
        self.pieces: list[str] = []
        self.copied = 0

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line.text) + 1 for line in self.lines)]

    @cached_property
    def _last_backticks(self) -> dict[str, int]:
        return {match[0]: match.start() for match in _BACKTICKS.finditer(self.text)}

    def _offset(self, position: int) -> int:
        index = bisect(self._line_starts, position) - 1
        return self.lines[index].start + position - self._line_starts[index]

    def _source(self, start: int, end: int) -> Line:
        """A part of the text as the file has it, so that offsets within it are right on every line."""
        offset = self._offset(start)
        return Line(offset, self.file.text[offset : self._offset(end)])

    def _replace(self, start: int, end: int, markdown: str) -> int:
        self.pieces += [self.text[self.copied : start], markdown]
        self.copied = end
        return end

    def _swap(self, start: int, end: int, value: Tag | _Citation | str) -> int:
        self.swaps.append(_Swap(self.text[start:end], value))
        return self._replace(start, end, f"<x{len(self.swaps) - 1}>")

    def _url(self, url: str, start: int, end: int, syntax: Syntax) -> Located:
        return self.file.locate(url, self._source(start, end), syntax)

    def swap_all(self) -> str:
        text, position = self.text, 0
        while match := _MARK.search(text, position):
            position = self._read(match[0], match.start()) or match.end()
        return "".join([*self.pieces, text[self.copied :]])

    def _read(self, mark: str, start: int) -> int:
        """Read what starts with a mark. Returns its end, or 0 if the mark is only text."""
        text = self.text
        if mark[0] == "`":
            return self._read_code(mark, start)
        if mark == "](":
            return self._read_destination(start)
        if mark == "<":
            return self._read_angled(start) or self._replace(start, start + 1, "\\<")
        if mark in ("://", "www.", "@"):
            if found := destinations.bare_url(text, self.copied, start):
                start, end, url = found
                return self._swap(start, end, self._url(url, start, end, "bare"))
        elif mark == "{":
            if end := self.scanner.script_end(start):
                html = write_expression(self.file, self._source(start + 1, end - 1))
                if html is not None:
                    return self._swap(start, end, str(html))
                self.scanner.waste(start, end, rate=4)
        elif mark == "[^":
            match = footnotes.CITATION.match(text, start)
            if match and (label := destinations.normal_label(match[1])) in self.file.tree.footnotes:
                return self._swap(start, match.end(), _Citation(label))
        elif mark == "$":
            if match := maths.INLINE.match(text, start):
                return self._swap(start, match.end(), maths.write_inline(match))
        elif mark == ":" and (match := EMOJI.match(text, start)) and (emoji := emoji_of(match[0])):
            return self._swap(start, match.end(), emoji)
        return 0

    def _read_code(self, ticks: str, start: int) -> int:
        if self._last_backticks.get(ticks, 0) <= start:
            return self._replace(start, start + len(ticks), "\\`" * len(ticks))
        end = next(m.end() for m in _BACKTICKS.finditer(self.text, start + len(ticks)) if m[0] == ticks)
        code = self.text[start + len(ticks) : end - len(ticks)].replace("\n", " ")
        if code[0] == code[-1] == " " and code.strip(" "):
            code = code[1:-1]
        code = code.replace("\\|", "|") if self.in_table else code
        return self._swap(start, end, f"<code>{escape(code, quote=False)}</code>")

    def _read_destination(self, start: int) -> int:
        if not (match := destinations.RESOURCE.match(self.text, start)):
            self.scanner.waste(start, start + 1)
            return 0
        first, source = destinations.destination_of(match)
        end, angled = first + len(source), match["angled"] is not None
        url = self._url(destinations.resolve_escapes(source), first, end, "inline")
        end = self._swap(first - angled, end + angled, url)
        self._replace(
            end, match.end(), re.sub(r"(\\.)|<", lambda m: m[1] or "\\<", self.text[end : match.end()])
        )
        return match.end()

    def _read_angled(self, start: int) -> int:
        if self.text.startswith("<!--", start):
            end = self.scanner.find("-->", start + 2)
            return end and self._swap(start, end, "")
        if match := destinations.AUTOLINK.match(self.text, start):
            url = match[1] if ":" in match[1] else f"mailto:{match[1]}"
            return self._swap(start, match.end(), self._url(url, *match.span(1), "autolink"))
        if not (tag := self.scanner.tag(start)):
            return 0
        attributes = tuple(
            Attribute(name, value and self._source(value.start, value.start + len(value.text)), is_script)
            for name, value, is_script in tag.attributes
        )
        placed = tag._replace(start=self._offset(start), attributes=attributes)
        return self._swap(start, start + len(tag.source), placed)

    def find_definition(self, link: "pyromark.event.BrokenLink") -> tuple[str, str] | None:
        label = re.sub("<x([0-9]+)>", lambda match: self.swaps[int(match[1])].source, link["reference"])
        if not (found := self.file.definitions.get(destinations.normal_label(label.replace("\\<", "<")))):
            return None
        self.swaps.append(_Swap("", found[0]))
        return f"x{len(self.swaps) - 1}", found[1]

    def restore(self, html: str) -> list[str | Tag]:
        if "<img" in html:
            html = _SWAPPED_IN_ALT.sub(self._restore_alt, html)
        items: list[str | Tag] = []
        position, in_link = 0, False
        for match in _SWAPPED.finditer(html):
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
            elif isinstance(value, _Citation):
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
