"""Writes text that reads the same in every file: emphasis, code, maths and emoji.

pyromark reads emphasis and brackets. All else is first swapped for a numbered tag, `<x7>`, which pyromark
passes through, or takes as the destination `x7`.
"""

import re
from functools import cached_property, lru_cache
from html import escape
from typing import TYPE_CHECKING, NamedTuple

import pyromark

from docstrata.dialects.docusaurus.mdx import maths
from docstrata.dialects.docusaurus.mdx.emoji import EMOJI, emoji_of
from docstrata.dialects.docusaurus.mdx.footnotes import Citation
from docstrata.dialects.docusaurus.mdx.tree import Tag

if TYPE_CHECKING:
    from pyromark.event import BrokenLinkCallback

SWAPPED = re.compile("<x([0-9]+)>")
_MARK = re.compile(r"\\[!-/:-@\[-`{-~]|\\(?=\w)|`+|[<{$@]|\]\(|\[\^|://|:(?=[a-z0-9+-])|www\.")
_BACKTICKS = re.compile("`+")


class Swap(NamedTuple):
    source: str
    value: Tag | Citation | str
    """The part that was swapped out. A `Located` string is a URL, and any other string is HTML."""


@lru_cache(maxsize=32_768)
def write_phrase(text: str, in_table: bool) -> str:
    """Return the HTML for a piece of text.

    It is cached, since versions of a page share most of their text.
    """
    phrase = Phrase(text, in_table)
    return SWAPPED.sub(lambda match: str(phrase.swaps[int(match[1])].value), phrase.parse())


class Phrase:
    def __init__(self, text: str, in_table: bool) -> None:
        self.text, self.in_table = text, in_table
        self.swaps: list[Swap] = []
        self.copied = 0
        self._pieces: list[str] = []

    def parse(self, find_definition: "BrokenLinkCallback | None" = None) -> str:
        """Return the HTML, with the numbered tags still in it."""
        text, position = self.text, 0
        while match := _MARK.search(text, position):
            position = self.read(match[0], match.start()) or match.end()
        # A leading word and indentation keep pyromark from finding blocks.
        markdown = "".join(["x ", *self._pieces, text[self.copied :]]).replace("\n", "\n    ")
        options = pyromark.Options.ENABLE_STRIKETHROUGH
        return pyromark.html(markdown, options=options, broken_link_callback=find_definition)[5:-5]

    def replace(self, start: int, end: int, markdown: str) -> int:
        self._pieces += [self.text[self.copied : start], markdown]
        self.copied = end
        return end

    def swap(self, start: int, end: int, value: Tag | Citation | str) -> int:
        self.swaps.append(Swap(self.text[start:end], value))
        return self.replace(start, end, f"<x{len(self.swaps) - 1}>")

    def read(self, mark: str, start: int) -> int:
        """Read what starts with a mark. Returns its end, or 0 if the mark is only text."""
        if mark[0] == "`":
            return self._read_code(mark, start)
        # Left as they are, these would make a tag, or escape that of a URL.
        if mark in ("<", "\\"):
            return self.replace(start, start + 1, "\\" + mark)
        if mark == "$" and (match := maths.INLINE.match(self.text, start)):
            return self.swap(start, match.end(), maths.write_inline(match))
        if mark == ":" and (match := EMOJI.match(self.text, start)) and (emoji := emoji_of(match[0])):
            return self.swap(start, match.end(), emoji)
        return 0

    @cached_property
    def _last_backticks(self) -> dict[str, int]:
        return {match[0]: match.start() for match in _BACKTICKS.finditer(self.text)}

    def _read_code(self, ticks: str, start: int) -> int:
        if self._last_backticks.get(ticks, 0) <= start:
            return self.replace(start, start + len(ticks), "\\`" * len(ticks))
        end = next(m.end() for m in _BACKTICKS.finditer(self.text, start + len(ticks)) if m[0] == ticks)
        code = self.text[start + len(ticks) : end - len(ticks)].replace("\n", " ")
        if code[0] == code[-1] == " " and code.strip(" "):
            code = code[1:-1]
        code = code.replace("\\|", "|") if self.in_table else code
        return self.swap(start, end, f"<code>{escape(code, quote=False)}</code>")
