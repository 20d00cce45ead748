"""A built article as Markdown. It starts from the HTML, so partials, plugins and links are as on the page."""

import re
from collections.abc import Callable
from html import unescape
from typing import TYPE_CHECKING

from docstrata.theme.paths import markdown_name as markdown_name

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

# Most of a page's elements are the spans of highlighted code.
_PLAIN_SPAN = re.compile(r'<span class="[a-z][a-z0-9]{0,2}">([^<]*)</span>')
_UNSHOWN = "script, style, svg, input[type=radio], .headerlink, .linenos, .footnote-backref"
# It starts with one class of characters, which `re` scans for quickly.
_SPECIAL = re.compile(
    r"[\\`*\[\]<&_~](?:(?<![<&_~])|(?<=<)(?=[A-Za-z/!?])|(?<=&)(?=#?\w+;)|(?<=_)(?:(?<!\w_)|(?!\w))|(?=~))"
)
_STARTS_BLOCK = re.compile(r"(?:\d+(?=[.)](?: |$))|(?=#{1,6} |[>+-] |[=-]+$))")
_BREAK = "\ufdd0"
_MARKS = {"strong": "**", "b": "**", "em": "*", "i": "*", "del": "~~", "s": "~~"}
_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("p", "div", "pre", "ul", "ol", "li", "table", "blockquote", "hr", "details", "summary", "dl", "dt"),
    *("dd", "figure", "figcaption", "section", "aside", "nav", "header", "footer", "article", "center"),
}
_REMEMBERED = 20_000
_LONGEST_REMEMBERED = 10_000
"""So that `serve` does not keep each saved state of a huge table."""
_known: dict[str, str] = {}


def markdown_of(title: str, html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser("<body>" + "".join(_PLAIN_SPAN.split(html)))
    for node in reversed(tree.css(_UNSHOWN)):
        node.decompose()
    assert tree.body
    try:
        blocks = _blocks(tree.body, _block_once)
    except RecursionError:
        blocks = [_escaped(unescape(re.sub(r"<[^<>]*>", " ", html)))]
    return "\n\n".join(blocks if "<h1" in html else [f"# {_escaped(title)}", *blocks]) + "\n"


def _block_once(node: "LexborNode", tag: str) -> str:
    """A page's versions share most blocks, and the parser writes one out far quicker than we read it."""
    if len(html := node.html or "") > _LONGEST_REMEMBERED:
        return _block(node, tag)
    if html not in _known:
        if len(_known) >= _REMEMBERED:
            _known.clear()
        _known[html] = _block(node, tag)
    return _known[html]


def _blocks(parent: "LexborNode", block: Callable[["LexborNode", str], str] | None = None) -> list[str]:
    block = block or _block
    blocks: list[str] = []
    run: list[str] = []
    for node in parent.iter(include_text=True):
        if (tag := node.tag or "") in _BLOCKS:
            blocks += (_paragraph(run), block(node, tag)) if run else (block(node, tag),)
            run = []
        elif (text := _inline(node, tag)) and (run or text != " "):
            run.append(text)
    return [text for text in (*blocks, _paragraph(run)) if text]


def _block(node: "LexborNode", tag: str) -> str:
    match tag:
        case "p" | "summary" | "dt":
            text = _paragraph([_inside(node)])
            is_title = tag != "p" or node.attributes.get("class") == "admonition-title"
            return f"**{text}**" if text and is_title else text
        case "ul" | "ol":
            return _list(node)
        case "pre":
            return _fence(node)
        case "table" if node.attributes.get("class") != "highlighttable":
            return _table(node)
        case "table":
            return "\n\n".join(_fence(pre) for pre in node.css("pre"))
        case "hr":
            return "---"
        case _ if tag in _HEADINGS:
            return f"{_HEADINGS[tag]} {_line(node)}"
    classes = (node.attributes.get("class") or "").split()
    if "arithmatex" in classes:
        return f"$$\n{node.text().strip()[2:-2].strip()}\n$$"
    text = "\n\n".join(_tabs(node) if "tabbed-set" in classes else _blocks(node))
    is_quoted = tag == "blockquote" or "admonition" in classes
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n")) if is_quoted else text


def _tabs(node: "LexborNode") -> list[str]:
    parts = [list(child.iter()) for child in node.iter() if child.tag == "div"]
    if node.css_first(".tabbed-labels") is None or len(parts) != 2:
        return _blocks(node)
    return [
        text for label, tab in zip(*parts, strict=False) for text in (f"**{_line(label)}**", *_blocks(tab))
    ]


def _list(node: "LexborNode") -> str:
    start = node.attributes.get("start") or ""
    items = []
    gap = "\n\n" if any(child.tag == "p" for item in node.iter() for child in item.iter()) else "\n"
    for number, item in enumerate(node.iter(), int(start) if start.isdecimal() and len(start) < 9 else 1):
        mark = "- " if node.tag == "ul" else f"{number}. "
        items.append(mark + re.sub(r"\n(?=.)", "\n" + " " * len(mark), gap.join(_blocks(item))))
    return gap.join(items)


def _fence(pre: "LexborNode") -> str:
    code = pre.text().removesuffix("\n")
    around = (pre, pre.css_first("code"), pre.parent)
    classes = " ".join(node.attributes.get("class") or "" for node in around if node)
    language = re.search(r"language-([^\s`]+)|^(mermaid|dot)\b", classes)
    fence = _ticks(code, 3)
    return f"{fence}{language[language.lastindex or 1] if language else ''}\n{code}\n{fence}"


def _table(node: "LexborNode") -> str:
    rows = [
        [_line(cell).replace("|", "\\|") for cell in row.iter()]
        for part in node.iter()
        for row in part.iter()
        if row.tag == "tr"
    ]
    if not (width := max(map(len, rows), default=0)):
        return ""
    rows[:1] = [rows[0] + [""] * (width - len(rows[0])), ["---"] * width]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _inline(node: "LexborNode", tag: str) -> str:
    match tag:
        case "-text":
            return "" if not (text := node.text_content) else " " if text == "\n" else _escaped(text)
        case "code" | "kbd":
            ticks = _ticks(code := node.text(), 1)
            return code and (f"`{code}`" if len(ticks) == 1 else f"{ticks} {code} {ticks}")
        case "a" if href := node.attributes.get("href"):
            return f"[{_inside(node).strip()}]({_destination(href)})"
        case "img" | "video" | "iframe" if source := node.attributes.get("src"):
            label = _escaped(node.attributes.get("alt") or node.attributes.get("title") or "")
            return f"{'!' * (tag == 'img')}[{label or tag}]({_destination(source)})"
        case "br":
            return _BREAK
        case "input":
            return "[x] " if "checked" in node.attributes else "[ ] "
        case "span" if node.attributes.get("class") == "arithmatex":
            return f"${node.text()[2:-2]}$"
        case "-comment":
            return ""
    text = _inside(node)
    if tag in _MARKS and (core := text.strip()):
        return text.replace(core, _MARKS[tag] + core + _MARKS[tag], 1)
    return f" {text} " if tag in _BLOCKS else text


def _inside(node: "LexborNode") -> str:
    return "".join([_inline(child, child.tag or "") for child in node.iter(include_text=True)])


def _line(node: "LexborNode") -> str:
    return " ".join(_inside(node).split()).replace(_BREAK, "<br>")


def _paragraph(run: list[str]) -> str:
    lines = []
    for part in "".join(run).split(_BREAK):
        if line := " ".join(part.split()):
            start = _STARTS_BLOCK.match(line)
            lines.append(f"{start[0]}\\{line[start.end() :]}" if start else line)
    return "  \n".join(lines)


def link(title: str, url: str) -> str:
    return f"[{_escaped(' '.join(title.split()))}]({_destination(url)})"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda match: "\\" + match[0], text)


def _destination(url: str) -> str:
    return re.sub(r"[ ()<>\n]", lambda match: f"%{ord(match[0]):02X}", url)


def _ticks(code: str, least: int) -> str:
    longest = max(map(len, re.findall("`+", code))) if "`" in code else 0
    return "`" * max(least, longest + 1)
