"""Pairs JSX tags. Each element is written as soon as it closes, so a page is written in reading order."""

from collections.abc import Iterable
from html import escape

from docstrata.core import limits
from docstrata.dialects.docusaurus.mdx import components, html
from docstrata.dialects.docusaurus.mdx.context import File
from docstrata.dialects.docusaurus.mdx.element import Element, Written, join
from docstrata.dialects.docusaurus.mdx.tree import PastLimit, Tag

Piece = str | Written | Tag


def pair_tags(file: File, pieces: Iterable[Piece], *, leave_blocks_open: bool = False) -> list[Piece]:
    """Write the elements. Tags that are left close something outside, or were allowed to stay open."""
    top: list[Piece] = []
    stack: list[tuple[Tag, list[Piece]]] = []

    def add(*new: Piece) -> None:
        (stack[-1][1] if stack else top).extend(new)

    def close(*, is_paired: bool) -> None:
        tag, children = stack.pop()
        if is_paired or tag.name.lower() in html.KNOWN or components.is_known(file, tag.name):
            content = [child for child in children if not isinstance(child, Tag)]
            add(components.write(Element(file, tag, content)), *(c for c in children if isinstance(c, Tag)))
        else:
            cause = f"<{tag.name}> is never closed; it is shown as text"
            file.report(tag.start, cause, "jsx", mend="close it, or put it in backticks")
            add(escape(tag.source, quote=False), *children)

    for piece in pieces:
        if not isinstance(piece, Tag):
            add(piece)
        elif piece.name in html.VOID or piece.name in ("BR", "IMG", "HR"):
            if piece.role != "close" or piece.name == "br":
                add(components.write(Element(file, piece, [])))
        elif piece.role != "close":
            if stack and piece.name == stack[-1][0].name and piece.name in ("li", "p", "td", "th", "tr"):
                close(is_paired=True)
            stack.append((piece, []))
            if piece.role == "empty":
                close(is_paired=True)
            elif len(stack) > limits.NESTING:
                raise PastLimit(piece.start, limits.TOO_DEEP)
        elif any(tag.name == piece.name for tag, _ in stack):
            while stack[-1][0].name != piece.name:
                close(is_paired=False)
            close(is_paired=True)
        else:
            add(piece)
    while stack:
        if leave_blocks_open and components.is_block(file, stack[-1][0].name, is_paired=False):
            tag, children = stack.pop()
            add(tag, *children)
        else:
            close(is_paired=False)
    return top


def finish(file: File, pieces: Iterable[Piece]) -> str:
    """Return the HTML of pieces that no later tag can close."""
    content = []
    for piece in pair_tags(file, pieces):
        if isinstance(piece, Tag):
            file.report(piece.start, f"</{piece.name}> closes nothing; it is left out", "jsx")
        else:
            content.append(piece)
    return join(content)
