"""An article's HTML as Markdown, with the marks of `marks.py` in it."""

import re
from collections.abc import Callable
from html import unescape
from typing import TYPE_CHECKING

from docstrata.history import marks

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

# Most of a page's elements are the spans of highlighted code.
_PLAIN_SPAN = re.compile(r'<span class="[a-z][a-z0-9]{0,2}">([^<]*)</span>')
_NOT_CONTENT = ", ".join(
    (
        "script, style, svg, input[type=radio], .headerlink, .linenos, .footnote-backref",
        # The theme puts these around the content.
        ".ds-line, .md-content__button, .md-tags, .md-feedback, .md-post__meta",
        # These hold date stamps.
        ".md-source-file, .md-source-date, .git-revision-date-localized-plugin",
    )
)
# It starts with one class of characters, which `re` scans for quickly.
_SPECIAL = re.compile(
    r"[\\`*\[\]<&_~](?:(?<![<&_~])|(?<=<)(?=[A-Za-z/!?])|(?<=&)(?=#?\w+;)|(?<=_)(?:(?<!\w_)|(?!\w))|(?=~))"
)
_STARTS_BLOCK = re.compile(r"(?:\d+(?=[.)](?: |$))|(?=#{1,6} |[>+-] |[=-]+$))")
_EMPHASIS = {"strong": "**", "b": "**", "em": "*", "i": "*", "del": "~~", "s": "~~"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("p", "div", "pre", "ul", "ol", "li", "table", "blockquote", "hr", "details", "summary", "dl", "dt"),
    *("dd", "figure", "figcaption", "section", "aside", "nav", "header", "footer", "article", "center"),
    "main",
}
_REMEMBERED = 20_000
_LONGEST_REMEMBERED = 10_000
"""Characters. This keeps `serve` from holding each saved state of a huge table."""
_known: dict[str, str] = {}


def marked_markdown(html: str) -> str:
    """Convert the element that `html` starts with. Whatever follows that element is ignored."""
    from selectolax.lexbor import LexborHTMLParser

    if not html.isascii():
        html = marks.ANY.sub("", html)
    tree = LexborHTMLParser("".join(_PLAIN_SPAN.split(html)))
    article = tree.body if html.startswith("<body") else tree.css_first("body > *")
    if article is None:
        return ""
    for node in reversed(article.css(_NOT_CONTENT)):
        if node.mem_id != article.mem_id:
            node.decompose()
    try:
        blocks = _blocks(article, _block_once)
    except RecursionError:
        blocks = [escaped(" ".join(unescape(re.sub(r"<[^<>]*>", " ", html)).split()))]
    # Older themes draw a rule above the date stamp.
    return "\n\n".join(blocks).removesuffix("\n\n---")


def _block_once(node: "LexborNode", tag: str) -> str:
    """Convert each distinct block once. A page's versions share most of their blocks."""
    html = node.html or ""
    if len(html) > _LONGEST_REMEMBERED:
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
        tag = node.tag or ""
        if tag in _BLOCKS:
            if run:
                blocks.append(_paragraph(run))
                run = []
            blocks.append(block(node, tag))
        else:
            text = _inline(node, tag)
            if text and (run or text != " "):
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
        case "dl":
            return _definitions(node)
        case "hr":
            return "---"
        case _ if tag in _HEADINGS:
            level = _HEADINGS[tag]
            return f"{marks.heading(level, node.id or '', _plain(node))}{'#' * level} {_line(node)}"
    attributes = node.attributes
    classes = (attributes.get("class") or "").split()
    if "arithmatex" in classes:
        return f"$$\n{node.text().strip()[2:-2].strip()}\n$$"
    text = "\n\n".join(_tabs(node) if "tabbed-set" in classes else _blocks(node))
    if "data-chrome" in attributes:
        return marks.aside(text)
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


def _definitions(node: "LexborNode") -> str:
    terms: list[tuple[str, list[str]]] = [("", [])]
    for child in node.iter():
        if child.tag == "dt":
            terms.append((_plain(child), []))
        terms[-1][1].append(_block(child, child.tag or ""))
    texts = [(name, "\n\n".join(blocks)) for name, blocks in terms if blocks]
    return "\n\n".join(text + marks.entry("definition", name, text) if name else text for name, text in texts)


def _fence(pre: "LexborNode") -> str:
    code = pre.text().removesuffix("\n")
    around = (pre, pre.css_first("code"), pre.parent)
    classes = " ".join(node.attributes.get("class") or "" for node in around if node)
    language = re.search(r"language-([^\s`]+)|^(mermaid|dot)\b", classes)
    fence = _ticks(code, 3)
    return f"{fence}{language[language.lastindex or 1] if language else ''}\n{code}\n{fence}"


def _table(node: "LexborNode") -> str:
    rows = [list(row.iter()) for part in node.iter() for row in part.iter() if row.tag == "tr"]
    width = max(map(len, rows), default=0)
    if not width:
        return ""
    lines: list[str] = []
    for row in rows:
        cells = [_line(cell).replace("|", "\\|") for cell in row]
        if not lines:
            cells += [""] * (width - len(cells))
        line = f"| {' | '.join(cells)} |"
        if any(cell.tag == "td" for cell in row):
            line += marks.entry("row", _plain(row[0]), line)
        lines.append(line)
    lines.insert(1, f"| {' | '.join(['---'] * width)} |")
    return "\n".join(lines)


def _inline(node: "LexborNode", tag: str) -> str:
    match tag:
        case "-text":
            text = node.text_content or ""
            return " " if text == "\n" else escaped(text)
        case "code" | "kbd":
            code = node.text()
            ticks = _ticks(code, 1)
            return code and (f"`{code}`" if len(ticks) == 1 else f"{ticks} {code} {ticks}")
        case "a" if href := _original(node, "href"):
            return f"[{_inside(node).strip()}]({marks.url('link', href)})"
        case "img" if "emoji" in (node.attributes.get("class") or ""):
            # Its URL names a release of the emoji set, which changes with the installed packages.
            return escaped(node.attributes.get("alt") or "")
        case "img" | "video" | "iframe" if source := _original(node, "src"):
            label = escaped(node.attributes.get("alt") or node.attributes.get("title") or "")
            return f"{'!' * (tag == 'img')}[{label or tag}]({marks.url('image', source)})"
        case "br":
            return marks.LINE_BREAK
        case "input":
            return "[x] " if "checked" in node.attributes else "[ ] "
        case "span" if node.attributes.get("class") == "arithmatex":
            return f"${node.text()[2:-2]}$"
        case "-comment":
            return ""
    text = _inside(node)
    if tag in _EMPHASIS and (core := text.strip()):
        return text.replace(core, _EMPHASIS[tag] + core + _EMPHASIS[tag], 1)
    return f" {text} " if tag in _BLOCKS else text


def _original(node: "LexborNode", name: str) -> str | None:
    """Return a URL as it was before finishing replaced or pinned it."""
    attributes = node.attributes
    return attributes.get(f"data-original-{name}") or attributes.get(name)


def _plain(node: "LexborNode") -> str:
    return " ".join(node.text().split())


def _inside(node: "LexborNode") -> str:
    return "".join([_inline(child, child.tag or "") for child in node.iter(include_text=True)])


def _line(node: "LexborNode") -> str:
    return " ".join(_inside(node).split()).replace(marks.LINE_BREAK, "<br>")


def _paragraph(run: list[str]) -> str:
    lines = []
    for part in "".join(run).split(marks.LINE_BREAK):
        if line := " ".join(part.split()):
            start = _STARTS_BLOCK.match(line)
            lines.append(f"{start[0]}\\{line[start.end() :]}" if start else line)
    return "  \n".join(lines)


def escaped(text: str) -> str:
    """Return plain text as Markdown."""
    return _SPECIAL.sub(lambda match: "\\" + match[0], text)


def destination(url: str) -> str:
    """Return a URL as it can stand between the parentheses of a link."""
    return re.sub(r"[ ()<>\n]", lambda match: f"%{ord(match[0]):02X}", url)


def _ticks(code: str, least: int) -> str:
    longest = max(map(len, re.findall("`+", code))) if "`" in code else 0
    return "`" * max(least, longest + 1)
