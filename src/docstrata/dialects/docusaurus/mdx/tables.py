"""Parses and writes the tables of GitHub Flavored Markdown."""

import re
from collections.abc import Callable

from docstrata.core import limits
from docstrata.dialects.docusaurus.mdx.tree import Line, PastLimit, Table

_DELIMITER = re.compile(r":?-++:?")
_CELL = re.compile(r"([ \t]*+)((?>[^|\\]++|\\.?)*+)(\||$)")
_ALIGNMENT = {(True, True): "center", (True, False): "left", (False, True): "right", (False, False): ""}


def open_table(head: Line, delimiters: Line) -> Table | None:
    if delimiters.text.strip("|:- \t"):
        return None
    marks, titles = [cell.text for cell in cells(delimiters)], cells(head)
    if not marks or len(marks) != len(titles) or not all(map(_DELIMITER.fullmatch, marks)):
        return None
    return Table([_ALIGNMENT[mark[0] == ":", mark[-1] == ":"] for mark in marks], [titles])


def cells(line: Line) -> list[Line]:
    text, found = line.text.rstrip(" \t"), []
    position = int(text.startswith("|"))
    while position < len(text) and (match := _CELL.match(text, position)):
        found.append(Line(line.start + match.start(2), match[2].rstrip(" \t")))
        position = match.end()
    return found


def write_table(table: Table, write_cell: Callable[[Line], str]) -> str:
    # Short rows are filled up, so a small file could ask for a huge table.
    if len(table.rows) * len(table.alignments) > limits.DATA_VALUES:
        cause = f"the table has more than the limit of {limits.DATA_VALUES:,} cells"
        raise PastLimit(table.rows[0][0].start, cause)
    styles = [f' style="text-align: {side};"' if side else "" for side in table.alignments]

    def row(name: str, line: list[Line]) -> str:
        texts = [*map(write_cell, line[: len(styles)]), *[""] * (len(styles) - len(line))]
        inner = "".join(f"<{name}{s}>{text}</{name}>\n" for s, text in zip(styles, texts, strict=True))
        return f"<tr>\n{inner}</tr>\n"

    head = row("th", table.rows[0])
    body = "".join(row("td", line) for line in table.rows[1:])
    body = body and f"<tbody>\n{body}</tbody>\n"
    return f"<table>\n<thead>\n{head}</thead>\n{body}</table>\n"
