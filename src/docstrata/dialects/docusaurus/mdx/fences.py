"""Writes code blocks with their titles, marks and line numbers, and those that are drawn instead."""

import re
from collections.abc import Sequence
from html import escape

from docstrata.dialects.docusaurus.mdx import html, maths
from docstrata.dialects.docusaurus.mdx.context import File
from docstrata.dialects.docusaurus.mdx.destinations import resolve_escapes
from docstrata.dialects.docusaurus.mdx.element import Element
from docstrata.dialects.docusaurus.mdx.values import as_text
from docstrata.dialects.docusaurus.options import MagicComment
from docstrata.dialects.highlight import highlight

Marks = dict[int, list[str]]
"""The CSS classes of each marked line, by its number."""

_LANGUAGE = re.compile(r"(?![\w-]*=|showLineNumbers)[^\s{]*")
_TITLE = re.compile(r"""\btitle=(?:"([^"]*+)"|'([^']*+)'|(\S++))""")
_RANGES = re.compile(r"\{([0-9,\s-]++)\}")
_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_NUMBERED = re.compile(r"\bshowLineNumbers(?:=([0-9]{1,9}))?")
_COMMENT_START = r"\s*+(?://|#|--|%%?|;+|'|!|\{?\s*+/\*|<!--|\(\*|(?i:rem))\s*+"
_COMMENT_END = r"\s*+(?:\*/\s*+\}?|-->|\*\))?\s*+"


def language_of(info: str) -> str:
    match = _LANGUAGE.match(info)
    return match[0].lower() if match else ""


def write_fence(file: File, info: str, code: str) -> str:
    language = language_of(info)
    if language in ("mermaid", "dot"):
        return write_diagram(language, code)
    if language == "math":
        return maths.write_display(code)
    title = _TITLE.search(info)
    name = resolve_escapes(title[title.lastindex or 1]) if title else ""
    return _code_block(file, language, code, name, _TITLE.sub("", info))


def write_diagram(language: str, source: str) -> str:
    return f'<pre class="{language}"><code>{escape(source.rstrip(), quote=False)}</code></pre>\n'


def write_component(element: Element) -> str:
    props = element.props
    language = as_text(props.get("language")) or as_text(props.get("className")).removeprefix("language-")
    options = as_text(props.get("metastring"))
    if first := props.get("showLineNumbers"):
        options += f" showLineNumbers={as_text(first) or 1}"
    code = as_text(props.get("children")) or html.text_of(element.inner)
    return _code_block(element.file, language.lower(), code.strip("\n"), as_text(props.get("title")), options)


def _code_block(file: File, language: str, code: str, title: str, options: str) -> str:
    code = code if code.endswith("\n") or not code else code + "\n"
    ranges, numbered = _RANGES.search(options), _NUMBERED.search(options)
    comments = file.page.options.magic_comments
    language = language or file.page.options.default_language
    if ranges:
        first_class = [comment.css_class for comment in comments[:1]]
        marked = {number: first_class.copy() for number in _lines_in(ranges[1], code.count("\n"))}
    else:
        code, marked = _take_magic_comments(code, comments)
    body = highlight(code, language) if file.page.highlight else escape(code, quote=False)
    if marked or numbered:
        body = _decorate(body.split("\n")[:-1], marked, int(numbered[1] or 1) if numbered else None)
    classes = f"language-{escape(language)} highlight" if language else "highlight"
    title = title and f'<span class="filename">{escape(title)}</span>'
    return f'<div class="{classes}">{title}<pre><span></span><code>{body}</code></pre></div>\n'


def _lines_in(ranges: str, count: int) -> set[int]:
    lines: set[int] = set()
    done = 0
    for first, last in sorted((int(first), int(last or first)) for first, last in _RANGE.findall(ranges)):
        lines.update(range(max(first, done), min(last, count) + 1))
        done = max(done, last)
    return lines


def _take_magic_comments(code: str, comments: Sequence[MagicComment]) -> tuple[str, Marks]:
    """Return the code without the comments that mark its lines, and the marks."""
    words = [word for comment in comments for word in comment[1:] if word and word in code]
    if not words:
        return code, {}
    pattern = re.compile(f"{_COMMENT_START}({'|'.join(map(re.escape, words))}){_COMMENT_END}")
    lines: list[str] = []
    marks: Marks = {}
    for_next_line: set[str] = set()
    for_range: set[str] = set()
    for line in code.split("\n")[:-1]:
        if match := pattern.fullmatch(line):
            for_next_line |= {comment.css_class for comment in comments if comment.line == match[1]}
            for_range |= {comment.css_class for comment in comments if comment.start == match[1]}
            for_range -= {comment.css_class for comment in comments if comment.end == match[1]}
            continue
        lines.append(line + "\n")
        if classes := for_next_line | for_range:
            marks[len(lines)] = sorted(classes)
        for_next_line = set()
    return "".join(lines), marks


def _decorate(lines: list[str], marks: Marks, first: int | None) -> str:
    pieces, width = [], len(str((first or 0) + len(lines) - 1))
    for index, line in enumerate(lines):
        if first is not None:
            pieces.append(f'<span class="linenos" data-linenos="{first + index:>{width}} "></span>')
        if index + 1 in marks:
            classes = " ".join(filter(None, ["hll", *marks[index + 1]]))
            pieces.append(f'<span class="{escape(classes)}">{line}\n</span>')
        else:
            pieces.append(f"{line}\n")
    return "".join(pieces)
