"""Where the links stand in a page for Python-Markdown, which keeps no positions of its own.

Whatever cannot hold a link is overwritten, character for character, so that offsets stay those of the file.
Whether indented text or HTML is code depends on all that is around it, so that is for the renderer to say.
"""

import re
from collections.abc import Iterator
from html import unescape
from itertools import accumulate, zip_longest

from docstrata.core import data
from docstrata.core.edits import Span
from docstrata.dialects.mkdocs.fences import find_fences
from docstrata.dialects.model import Kind, Link, Syntax
from docstrata.dialects.url_attributes import kind_of, url_spans

_HIDDEN = "\x02"
_OPAQUE = re.compile(r"\\[\\`]|`+|<!--|<(?:script|style|textarea)\b[^<>]*>|\{[{%#]", re.I)
_BLANK_LINE = re.compile(r"\n[ \t]*\n|\Z")
_TAG = re.compile(r"""<([A-Za-z][^\s<>/:]*+)(?:\s(?>"[^"]{0,9999}+"|'[^']{0,9999}+'|[^<>"'])*+)?>""")
_ATTRIBUTE = re.compile(r"""([^\s=<>"']++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_DEFINITION = re.compile(
    r"""^[ \t>]*+(?:(?:[-*+]|\d+\.) +)?\[(?!\^)[^\[\]]*+\]:"""
    r""" *+\n? *+(\S++) *+(?:\n? *+(?:".*"|'.*'|\(.*\)) *)?$""",
    re.M,
)
_BRACKET = re.compile(r"\\.|!?\[|\]\(?|\n[ \t]*\n")
_PLAIN = r"(?>\\.|[^()\\\n])"
_INLINE = re.compile(
    rf"""\s*+(?:<([^<>\n]*+)>|((?:{_PLAIN}|\((?>{_PLAIN}|\({_PLAIN}*+\))*+\)){{0,9999}}?))"""
    r"""(?:(?<!\s)\s*+(?:"[^\n]{0,999}?"|'[^\n]{0,999}?')|(?<!\s))\s*+\)"""
)
_AUTOLINK = re.compile(r"<([A-Za-z][A-Za-z0-9+.-]*+://[^<>\n]*+)>")
_BARE = re.compile(rf"(?<![\w/=])https?://[^\s<>\"|{_HIDDEN}]+", re.I)
_ESCAPE = re.compile(r"\\([\\`*_{}\[\]()>#+\-.!])|&#?\w+;")


def find_links(text: str) -> list[Link]:
    """Find the links of a text as saved, in order, outside fences, code spans, comments and front matter."""
    page = _Page(text)
    page.hide(_fences(page.visible))
    page.hide(_code_spans_and_comments(page.visible))
    for find in (_html, _definitions, _inline, _autolinks, _bare):
        page.hide(find(page))
    links = sorted(page.links, key=lambda link: link.span)
    # A destination that holds a whole link is a stray bracket's doing.
    return [
        link
        for link, after in zip_longest(links, links[1:])
        if not after or link.span.end <= after.span.start
    ]


def without_fences(text: str) -> str:
    """Overwrite the fences and the front matter. The rest keeps its offsets."""
    page = _Page(text)
    page.hide(_fences(page.visible))
    return page.visible


class _Page:
    def __init__(self, text: str) -> None:
        self.text = text
        self.links: list[Link] = []
        start = int(text.startswith("\ufeff"))
        body = text[start:].replace("\r\n", " \n").replace("\r", "\n")
        front = data.body_start(body)
        self.visible = "\n" * (start + front) + body[front:]

    def hide(self, stretches: Iterator[tuple[int, int]]) -> None:
        pieces, position = [], 0
        for start, end in stretches:
            start = max(start, position)
            pieces += [self.visible[position:start], _HIDDEN * (end - start)]
            position = max(start, end)
        self.visible = "".join([*pieces, self.visible[position:]])

    def add(self, start: int, end: int, kind: Kind, syntax: Syntax) -> None:
        written = self.text[start:end]
        start += len(written) - len(written.lstrip())
        if written := written.strip():
            escapes = syntax in ("inline", "definition", "bare")
            plain = _ESCAPE.sub(lambda m: (m[1] if escapes else m[0]) if m[1] else unescape(m[0]), written)
            self.links.append(Link(plain, kind, Span(start, start + len(written)), syntax))


def _fences(text: str) -> Iterator[tuple[int, int]]:
    """Find each line of each fence. The line ends between them stay, as they end paragraphs."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    for fence in find_fences(lines):
        for number in range(fence.first, fence.last + 1):
            yield starts[number], starts[number + 1] - 1


def _code_spans_and_comments(text: str) -> Iterator[tuple[int, int]]:
    """Find code spans, comments and template tags. A closing mark that was not found is not sought again."""
    position, paragraph_end, missing = 0, 0, dict[str, int]()
    while opening := _OPAQUE.search(text, position):
        mark, position = opening[0], opening.end()
        if position > paragraph_end:
            paragraph_end = next(_BLANK_LINE.finditer(text, position)).start()
        if mark[0] == "`":
            closer, limit = f"(?<!`){mark}(?!`)", paragraph_end
        elif mark[0] == "{":
            closer, limit = {"{{": r"\}\}", "{%": r"%\}", "{#": r"#\}"}[mark], paragraph_end
        else:
            closer, limit = (
                "-->" if mark == "<!--" else f"(?i)</{re.split(r'[ >]|$', mark[1:])[0]}>",
                len(text),
            )
        if mark[0] == "\\" or missing.get(closer) == limit:
            continue
        if closing := re.compile(closer).search(text, position, limit):
            # The opening tag of a script stays, for its `src`.
            yield (position if mark[-1] == ">" else opening.start()), closing.end()
            position = closing.end()
        else:
            missing[closer] = limit


def _html(page: _Page) -> Iterator[tuple[int, int]]:
    for tag in _TAG.finditer(page.visible):
        if page.visible[max(0, tag.start() - 40) : tag.start()].rstrip().endswith(("](", "]:")):
            continue  # A destination in angle brackets.
        for attribute in _ATTRIBUTE.finditer(page.visible, *tag.span()):
            if kind := kind_of(tag[1], attribute[1]):
                start, end = attribute.span(attribute.lastindex or 0)
                for span in url_spans(attribute[1], page.visible[start:end]):
                    page.add(start + span.start, start + span.end, kind, "html")
        yield tag.span()


def _definitions(page: _Page) -> Iterator[tuple[int, int]]:
    for match in _DEFINITION.finditer(page.visible):
        start, end = match.span(1)
        page.add(start + match[1].startswith("<"), end - match[1].endswith(">"), "link", "definition")
        yield match.span()


def _inline(page: _Page) -> Iterator[tuple[int, int]]:
    """Find inline links and images. Each is hidden with its text, as a URL there is no link of its own."""
    opened: list[re.Match[str]] = []
    found, position = [], 0
    while mark := _BRACKET.search(page.visible, position):
        position = mark.end()
        if mark[0] in ("[", "!["):
            opened.append(mark)
        elif mark[0][0] == "\n":
            opened.clear()
        elif mark[0][0] == "]" and opened:
            opening = opened.pop()
            if mark[0] == "](" and (match := _INLINE.match(page.visible, position)):
                page.add(
                    *match.span(match.lastindex or 0), "image" if opening[0] == "![" else "link", "inline"
                )
                position = match.end()
                found.append((opening.start(), position))
            elif page.visible.startswith("[", position):
                found.append((opening.start(), position))
    yield from sorted(found)


def _autolinks(page: _Page) -> Iterator[tuple[int, int]]:
    for match in _AUTOLINK.finditer(page.visible):
        page.add(*match.span(1), "link", "autolink")
        yield match.span()


def _bare(page: _Page) -> Iterator[tuple[int, int]]:
    for match in _BARE.finditer(page.visible):
        url = match[0]
        excess = {closer: url.count(closer) - url.count(opener) for opener, closer in ("()", "[]", "{}")}
        end = len(url)
        while url[end - 1] in "?!.,:;*_~^'" or excess.get(url[end - 1], 0) > 0:
            end -= 1
            excess[url[end]] = excess.get(url[end], 0) - 1
        page.add(match.start(), match.start() + end, "link", "bare")
        yield match.span()
