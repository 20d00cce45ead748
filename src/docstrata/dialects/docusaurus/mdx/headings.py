"""Writes headings, with the anchors that Docusaurus gives them, and the table of contents within a page."""

import re
from collections.abc import Callable
from html import escape

from docstrata.dialects.docusaurus.mdx.context import File
from docstrata.dialects.docusaurus.mdx.emoji import EMOJI, emoji_of
from docstrata.dialects.docusaurus.mdx.html import text_of
from docstrata.dialects.docusaurus.mdx.tree import Line, Title
from docstrata.dialects.model import Heading

_EXPLICIT_ID = re.compile(r"(?:\\?\{#([^{}]++)\}|\{/\*\s*+#([^\s*]++)\s*+\*/\}|<!--\s*+#(\S+?)\s*+-->)\s*+\Z")
_MARKDOWN_IMAGE = re.compile(r'<img [^<>]*?alt="([^"]*+)"[^<>]*? />')
_CITATION = re.compile(r'<sup id="fnref[^<>]*+><a [^<>]*+>[0-9]++</a></sup>')
_CONTENTS = re.compile(r'<div class="toc" data-levels="([1-6])-([1-6])"></div>')


def write_heading(file: File, title: Title, write_text: Callable[[list[Line]], str]) -> str:
    *lines, last = title.lines
    explicit = _EXPLICIT_ID.search(last.text) if "#" in last.text else None
    if explicit:
        last = Line(last.start, last.text[: explicit.start()])
    html = write_text([*lines, last])
    if explicit:
        return heading(file, title.level, explicit[explicit.lastindex or 1].strip(), html)
    words = _words_for_anchor(" ".join(line.text for line in title.lines), html)
    return heading(file, title.level, file.slugger.slug(words, file.page.options.keep_anchor_case), html)


def _words_for_anchor(source: str, html: str) -> str:
    """Return the text from which a heading's anchor is made.

    Docusaurus counts a Markdown image's description and an emoji's name, but no footnote's number.
    """
    words = text_of(_MARKDOWN_IMAGE.sub(r"\1", _CITATION.sub("", html)))
    for name in EMOJI.findall(source):
        if emoji := emoji_of(name):
            words = words.replace(emoji, name, 1)
    return words


def heading(file: File, level: int, anchor: str, html: str) -> str:
    page, text = file.page, escape(text_of(_CITATION.sub("", html)).strip(), quote=False)
    if level == 1 and page.may_have_title and not file.parent:
        page.title = text
    page.may_have_title &= bool(file.parent)
    # Docusaurus gives a first-level heading no anchor, though it uses up the slug.
    if level == 1 or not anchor:
        return f"<h{level}>{html}</h{level}>\n"
    if (count := page.count(f"#{anchor}")) > 1:
        anchor = f"{anchor}_{count - 1}"
    page.anchors.add(anchor)
    page.headings.append(Heading(level, anchor, text))
    link = f'<a class="headerlink" href="#{escape(anchor)}" title="Permanent link">&para;</a>'
    return f'<h{level} id="{escape(anchor)}">{html}{link}</h{level}>\n'


def contents_placeholder(lowest: object, highest: object) -> str:
    low, high = (level if level in range(1, 7) else usual for level, usual in ((lowest, 2), (highest, 3)))
    return f'<div class="toc" data-levels="{low}-{high}"></div>'


def fill_contents(file: File, html: str) -> str:
    """Fill in each `<TOCInline>`. That is done last, since it lists headings that come after it."""

    def contents(match: re.Match[str]) -> str:
        text = _contents([h for h in file.page.headings if int(match[1]) <= h.level <= int(match[2])])
        file.spend(0, len(text) + len(file.page.headings))
        return text

    return _CONTENTS.sub(contents, html)


def _contents(headings: list[Heading]) -> str:
    pieces: list[str] = []
    levels: list[int] = []
    for level, anchor, title in headings:
        while len(levels) > 1 and level <= levels[-2]:
            pieces.append("</li></ul>")
            levels.pop()
        pieces.append("</li>" if levels and level <= levels[-1] else "<ul>")
        levels[len(levels) - (pieces[-1] == "</li>") :] = [level]
        pieces.append(f'<li><a href="#{escape(anchor)}">{title}</a>')
    return f'<div class="toc">{"".join(pieces)}{"</li></ul>" * len(levels)}</div>\n'
