"""Parses lines that hold nothing but tags, comments and expressions.

They stand between paragraphs, not in them.
"""

import re

from docstrata.dialects.docusaurus.mdx.scanner import STRING, Scanner
from docstrata.dialects.docusaurus.mdx.tree import Block, Expression, Line, RawText

_SPACE = re.compile(r"[ \t]*+")
_SCRIPT_CHILD = re.compile(r"\s*+\{\s*+[`'\"]")
_CERTAINLY_SCRIPT = re.compile(rf"\{{\s*+(?:/[*/]|[`<(\[]|(?:{STRING})\s*+\}}|[\w$]++\s*+(?:[.(?]|&&))")


def read_flow_jsx(scanner: Scanner, start: int, *, one_line: bool) -> tuple[list[Block], int] | None:
    """Return the blocks from `start` to the end of a line, and the offset of the next line."""
    text, position = scanner.text, start
    blocks: list[Block] = []
    comments_end = 0
    while position < len(text) and text[position] != "\n":
        if text.startswith("<!--", position) and (end := scanner.find("-->", position + 2)):
            # Only here can a comment hold blank lines, so the text after it must not make it a paragraph.
            if "\n" in text[position:end]:
                comments_end = end
        elif _CERTAINLY_SCRIPT.match(text, position) and (end := scanner.script_end(position)):
            blocks.append(Expression(Line(position + 1, text[position + 1 : end - 1])))
        elif tag := scanner.tag(position):
            blocks.append(tag)
            end = position + len(tag.source)
            is_raw = tag.name in ("style", "script") and tag.role == "open"
            if (
                is_raw
                and not _SCRIPT_CHILD.match(text, end)
                and (after := scanner.find(f"</{tag.name}>", end))
            ):
                blocks.append(RawText(text[end : (end := after - len(tag.name) - 3)]))
        elif comments_end:
            return blocks, position
        else:
            scanner.waste(start, position, rate=4)
            return None
        if one_line and not comments_end and "\n" in text[position:end]:
            return None
        space = _SPACE.match(text, end)
        position = space.end() if space else end
    return blocks, position + 1
