"""Turns a React page's built HTML into the Markdown of a landing page: its text, links and images."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from docstrata.dialects.docusaurus.mdx.html import PHRASING

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ANY_HEADING = ", ".join(_HEADINGS)
_UNSHOWN = (
    "script, style, noscript, template, button, input, select, textarea, iframe, canvas, [hidden],"
    " [aria-hidden=true], nav.navbar, footer.footer, .hash-link"
)
_DECORATION = re.compile(r"background|\bbg\b", re.IGNORECASE)
_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*"}
_LONGEST_HEADING = 100


class _Block(NamedTuple):
    kind: Literal["heading", "card", "end of card", "text", "links", "images"]
    markdown: str


@dataclass(frozen=True)
class Addresses:
    """This says how the page's URLs are written in Markdown. An empty result leaves the image out."""

    link: Callable[[str], str]
    image: Callable[[str], str]
    drawing: Callable[[str], str]
    """A function that stores the markup of an inline SVG, and returns the file's URL."""


def landing_markdown(html: bytes, title: str, addresses: Addresses) -> str:
    """Return the body of the page, or an empty text if the built page shows nothing without its scripts."""
    tree = LexborHTMLParser(html)
    content = tree.css_first(".main-wrapper") or tree.css_first("#__docusaurus")
    if content is None:
        return ""
    for node in reversed(content.css(_UNSHOWN)):
        node.decompose()
    blocks = _merged(list(_Reader(addresses).blocks(content)))
    first = next((block for block in blocks if block.kind != "images"), None)
    if first is None:
        return ""
    if first.kind == "heading":
        blocks.remove(first)
    marks = {"heading": "## ", "card": "### "}
    lines = [marks.get(block.kind, "") + block.markdown for block in blocks]
    return "\n\n".join([f"# {first.markdown if first.kind == 'heading' else escaped(title)}", *lines]) + "\n"


def escaped(text: str) -> str:
    """Escape text for Markdown, with few enough backslashes that it stays easy to edit."""
    text = re.sub(r"([\\`*_\[\]<{$|~]|&(?=#?\w+;))", r"\\\1", re.sub(r"\s+", " ", text))
    text = re.sub(r"^( ?[0-9]+)([.)] )", r"\1\\\2", re.sub(r"^( ?)([-+#>:=])", r"\1\\\2", text))
    return re.sub(r"^( ?)([ie])(?=[mx]port )", lambda match: f"{match[1]}&#{ord(match[2])};", text)


def destination(url: str) -> str:
    return re.sub(r"[\s()<>\\]", lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), url)


def _merged(blocks: list[_Block]) -> list[_Block]:
    """Join links in a row into one line of buttons, and images in a row into one gallery."""
    merged: list[_Block] = []
    for block in blocks:
        if merged and merged[-1].kind == "end of card" and block.kind in ("card", "heading", "end of card"):
            merged.pop()  # A heading ends the card by itself.
        if merged and block.kind == merged[-1].kind and block.kind in ("links", "images"):
            if block.markdown not in merged[-1].markdown:
                merged[-1] = _Block(block.kind, f"{merged[-1].markdown}\n{block.markdown}")
        else:
            merged.append(block)
    return merged[:-1] if merged and merged[-1].kind == "end of card" else merged


@dataclass(frozen=True)
class _Reader:
    addresses: Addresses

    def blocks(self, parent: LexborNode) -> Iterator[_Block]:
        children = list(parent.iter(include_text=True))
        cards = Counter(_shape(node) for node in children if node.is_element_node and _holds_one_card(node))
        run: list[LexborNode] = []
        for node in children:
            if _is_inline(node):
                run.append(node)
                continue
            yield from self._paragraph(run)
            run = []
            is_card = cards[_shape(node)] > 1 and _holds_one_card(node)
            yield from self._card(node) if is_card else self._block(node)
        yield from self._paragraph(run)

    def _block(self, node: LexborNode) -> Iterator[_Block]:
        if node.tag in _HEADINGS:
            text = " ".join(self._inline_children(node).split())
            if node.css_first("a") or len(text) > _LONGEST_HEADING:
                yield from self._paragraph(list(node.iter(include_text=True)))
            elif text:
                yield _Block("heading", text)
        elif node.tag == "pre":
            for line_end in node.css("br"):
                line_end.replace_with("\n")
            fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", node.text()))])
            yield _Block("text", f"{fence}\n{node.text().rstrip()}\n{fence}")
        elif node.tag in ("ul", "ol") and not node.css_first(f"{_ANY_HEADING}, img"):
            marker = "-" if node.tag == "ul" else "1."
            items = [self._inline_children(item).strip() for item in node.iter()]
            if any(items):
                yield _Block("text", "\n".join(f"{marker} {item}" for item in items if item))
        elif node.tag == "table" and (rows := node.css("tr")):
            cells = [[self._inline_children(cell).strip() for cell in row.iter()] for row in rows]
            width = max(map(len, cells))
            cells[:1] = [cells[0] + [""] * (width - len(cells[0])), ["---"] * width]
            yield _Block("text", "\n".join(f"| {' | '.join(row)} |" for row in cells))
        else:
            yield from self._linked_blocks(node)

    def _linked_blocks(self, node: LexborNode) -> Iterator[_Block]:
        """Yield the blocks within a link. A link around a whole card goes onto the card's heading."""
        href = node.attributes.get("href") if node.tag == "a" else None
        for block in self.blocks(node):
            if href and block.kind == "heading":
                block, href = block._replace(markdown=self._link(block.markdown, href)), None
            yield block

    def _card(self, node: LexborNode) -> Iterator[_Block]:
        blocks = list(self._block(node))
        heading = next((block for block in blocks if block.kind == "heading"), None)
        if heading:
            blocks.remove(heading)
            yield _Block("card", heading.markdown)
        for block in blocks:
            yield _Block("text", f"**{block.markdown}**") if block.kind == "heading" else block
        if heading:
            yield _Block("end of card", "---")

    def _paragraph(self, run: list[LexborNode]) -> Iterator[_Block]:
        pieces = [(node, self._inline(node)) for node in run]
        shown = [(node, text.strip()) for node, text in pieces if text.strip() and node.tag != "br"]
        if not shown:
            return
        if not any(_words(node) for node, _ in shown):
            yield from (_Block("images", text) for _, text in shown)
        elif all(node.tag == "a" for node, _ in shown):
            yield from (_Block("links", text) for _, text in shown)
        else:
            # Elements that touch, such as a row of tags, were set apart by their style.
            text = ""
            for index, (node, piece) in enumerate(pieces):
                text += " " * (index > 0 and node.tag == pieces[index - 1][0].tag == "span") + piece
            for part in re.split(r"(?:\s*<br />\s*){2,}", text):
                if part := " ".join(part.strip().removesuffix("<br />").removeprefix("<br />").split()):
                    yield _Block("text", part)

    def _inline_children(self, node: LexborNode) -> str:
        return "".join(map(self._inline, node.iter(include_text=True)))

    def _inline(self, node: LexborNode) -> str:
        attributes = node.attributes if node.is_element_node else {}
        if node.tag == "-text":
            return escaped(node.text())
        if node.tag == "br":
            return "<br />"
        if node.tag in ("img", "svg"):
            return self._image(node)
        if node.tag == "code" and "`" not in node.text():
            return f"`{node.text()}`"
        inner = self._inline_children(node) if node.is_element_node else ""
        if not inner.strip():
            return inner
        if node.tag == "a" and (href := attributes.get("href")):
            return self._link(inner.strip(), href)
        if (mark := _EMPHASIS.get(node.tag or "")) and _words(node):
            return inner.replace(inner.strip(), f"{mark}{inner.strip()}{mark}")
        return inner if node.tag in PHRASING else f" {inner} "

    def _link(self, label: str, href: str) -> str:
        return f"[{label}]({destination(self.addresses.link(href))})"

    def _image(self, node: LexborNode) -> str:
        attributes, source = node.attributes, node.attributes.get("src") or ""
        alt = (attributes.get("alt") or "").replace("[object Object]", "")
        if "themedComponent--dark" in (attributes.get("class") or ""):
            return ""
        if node.tag == "svg":
            url = self.addresses.drawing(node.html or "") if attributes.get("role") == "img" else ""
        else:
            is_decoration = not alt and not source.startswith("data:") and _DECORATION.search(source)
            url = self.addresses.image(source) if source and not is_decoration else ""
        return url and f"![{escaped(alt)}]({destination(url)})"


def _words(node: LexborNode) -> str:
    return "" if node.tag == "svg" else node.text().strip()


def _is_inline(node: LexborNode) -> bool:
    if not node.is_element_node:
        return True
    return node.tag in (*PHRASING, "br", "img", "svg", "picture") and not node.css_first(_ANY_HEADING)


def _shape(node: LexborNode) -> tuple[str | None, str]:
    """Return what siblings have in common when they were made from one list."""
    classes = (node.attributes.get("class") or "") if node.is_element_node else ""
    return node.tag, classes.partition(" ")[0]


def _holds_one_card(node: LexborNode) -> bool:
    """Tell whether an element has one main heading and is not a whole section of the page."""
    levels = sorted(heading.tag or "" for heading in node.css(_ANY_HEADING))
    if node.tag in (*_HEADINGS, "section", "header", "main") or not levels or levels[0] == "h1":
        return False
    return levels.count(levels[0]) == 1 and len(levels) <= 3
