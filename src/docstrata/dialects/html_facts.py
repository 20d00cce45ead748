"""The links and anchors in a piece of HTML."""

from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from docstrata.dialects.model import Reference
from docstrata.dialects.url_attributes import URL_ATTRIBUTES, kind_of, url_spans

_WITH_URLS = ", ".join(f"[{name}]" for name in URL_ATTRIBUTES if ":" not in name) + ", use, image"
_HINTS = ("preconnect", "dns-prefetch")
"""A `<link>` with such a `rel` names a host, and loads nothing from it."""


def links_and_anchors(html: str) -> tuple[list[Reference], frozenset[str]]:
    """Return each URL that a reader can follow or the page loads, and each name that a fragment can reach."""
    tree = LexborHTMLParser(html)
    # A selector list gives an element once for each selector that it matches.
    elements = {node.mem_id: node for node in tree.css(_WITH_URLS)}
    links = [link for node in elements.values() for link in _links_of(node)]
    names = [node.id for node in tree.css("[id]")] + [node.attrs.get("name") for node in tree.css("a[name]")]
    return links, frozenset(filter(None, names))


def _links_of(node: LexborNode) -> Iterator[Reference]:
    attributes = {name: value or "" for name, value in node.attributes.items()}
    if "headerlink" in attributes.get("class", "").split() or attributes.get("rel") in _HINTS:
        return
    for name, value in attributes.items():
        if kind := kind_of(node.tag or "", name):
            for span in url_spans(name, value):
                yield Reference(value[span.start : span.end], kind)
