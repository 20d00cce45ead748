"""Code blocks: titles, marked lines and line numbers, and the languages that are drawn instead of shown."""

import re
from html import escape

from docstrata.dialects.docusaurus.mdx import html, maths
from docstrata.dialects.docusaurus.mdx.context import File
from docstrata.dialects.docusaurus.mdx.destinations import resolve_escapes
from docstrata.dialects.docusaurus.mdx.element import Element
from docstrata.dialects.docusaurus.mdx.values import as_text
from docstrata.dialects.highlight import highlight

_LANGUAGE = re.compile(r"(?![\w-]*=|showLineNumbers)[^\s{]*")
_TITLE = re.compile(r"""\btitle=(?:"([^"]*+)"|'([^']*+)'|(\S++))""")
_RANGES = re.compile(r"\{([0-9,\s-]++)\}")
_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_NUMBERED = re.compile(r"\bshowLineNumbers(?:=([0-9]{1,9}))?")
_MAGIC_COMMENT = re.compile(
    r"\s*+(?://|#|--|%%?|;+|'|!|\{?\s*+/\*|<!--|\(\*|(?i:rem))\s*+highlight-(next-line|start|end)"
    r"\s*+(?:\*/\s*+\}?|-->|\*\))?\s*+"
)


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
    marked: set[int] = set()
    if ranges:
        marked = _lines_in(ranges[1], code.count("\n"))
    elif "highlight-" in code:
        code, marked = _take_magic_comments(code)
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


def _take_magic_comments(code: str) -> tuple[str, set[int]]:
    lines: list[str] = []
    marked, in_range = set(), False
    for line in code.split("\n")[:-1]:
        if not (match := _MAGIC_COMMENT.fullmatch(line)):
            lines.append(line + "\n")
            if in_range:
                marked.add(len(lines))
        elif match[1] == "next-line":
            marked.add(len(lines) + 1)
        else:
            in_range = match[1] == "start"
    return "".join(lines), marked


def _decorate(lines: list[str], marked: set[int], first: int | None) -> str:
    pieces, width = [], len(str((first or 0) + len(lines) - 1))
    for index, line in enumerate(lines):
        if first is not None:
            pieces.append(f'<span class="linenos" data-linenos="{first + index:>{width}} "></span>')
        pieces.append(f'<span class="hll">{line}\n</span>' if index + 1 in marked else f"{line}\n")
    return "".join(pieces)
