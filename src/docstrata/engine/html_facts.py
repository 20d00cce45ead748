"""The links and anchors in a piece of HTML."""

from selectolax.lexbor import LexborHTMLParser

from docstrata.dialects.model import Reference

_LINKS = "a[href]:not(.headerlink), img[src], video[src], audio[src], source[src], iframe[src]"


def links_and_anchors(html: str) -> tuple[list[Reference], frozenset[str]]:
    tree = LexborHTMLParser(html)
    links = [
        Reference(node.attrs.get("href") or "", "link")
        if node.tag == "a"
        else Reference(node.attrs.get("src") or "", "image")
        for node in tree.css(_LINKS)
    ]
    names = [node.id for node in tree.css("[id]")] + [node.attrs.get("name") for node in tree.css("a[name]")]
    return links, frozenset(filter(None, names))
