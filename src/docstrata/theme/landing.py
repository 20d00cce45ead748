"""A landing page's Markdown, laid out as a hero and sections of cards."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode


def landing(html: str) -> str:
    """Lay out a page's HTML.

    The hero ends at the first `##`, each `###` starts a card, and a rule ends them.
    """
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(f"<body>{html}")
    assert tree.body
    sections: list[list[list[LexborNode]]] = [[[]]]
    for node in tree.body.iter(include_text=True):
        if node.tag == "hr" and len(sections[-1]) > 1:
            sections.append([[]])
            continue
        if node.tag == "h2" or (node.tag == "h3" and len(sections) == 1):
            sections.append([[]])
        if node.tag == "h3":
            sections[-1].append([])
        if node.tag == "p" and _holds_only(node, "a") and len(sections[-1]) == 1:
            node.attrs["class"] = f"{node.attrs.get('class') or ''} ds-buttons".strip()
        sections[-1][-1].append(node)
    (hero,), *others = sections
    pictures = [node for node in hero if _holds_only(node, "img") or node.tag == "img"]
    picture = _joined(pictures) and f'<div class="ds-hero__picture">{_joined(pictures)}</div>'
    text = _joined([node for node in hero if not any(node is other for other in pictures)])
    parts = [f'<div class="ds-hero"><div class="ds-hero__inner"><div>{text}</div>{picture}</div></div>']
    for opening, *cards in others:
        grid = "".join(f'<div class="ds-card">{_joined(card)}</div>' for card in cards)
        grid = grid and f'<div class="ds-cards">{grid}</div>'
        parts.append(f'<section class="ds-section">{_joined(opening)}{grid}</section>')
    return f'<div class="ds-landing">{"".join(parts)}</div>'


def _holds_only(node: "LexborNode", tag: str) -> bool:
    children = [
        child for child in node.iter(include_text=True) if child.tag != "-text" or child.text().strip()
    ]
    return node.tag == "p" and bool(children) and all(child.tag == tag for child in children)


def _joined(nodes: list["LexborNode"]) -> str:
    return "".join(node.html or "" for node in nodes)
