"""Writes footnotes. They are numbered through the whole page, in the order in which they are first cited."""

import re
from typing import NamedTuple

from docstrata.dialects.docusaurus.mdx.context import File

CITATION = re.compile(r"\[\^([^\s\[\]]++)\]")


class Citation(NamedTuple):
    label: str


def cite(file: File, label: str) -> str:
    page = file.page
    if label not in file.footnote_numbers:
        page.footnotes.append("")
        file.citations.append(label)
        file.footnote_numbers[label] = len(page.footnotes)
    number = file.footnote_numbers[label]
    count = page.count(f"citation {number}")
    anchor = f"fnref{count if count > 1 else ''}:{number}"
    page.anchors |= {anchor, f"fn:{number}"}
    return f'<sup id="{anchor}"><a class="footnote-ref" href="#fn:{number}">{number}</a></sup>'


def write_footnotes(notes: list[str]) -> str:
    items = []
    for number, html in enumerate(notes, 1):
        title = f"Jump back to footnote {number} in the text"
        back = f'<a class="footnote-backref" href="#fnref:{number}" title="{title}">&#8617;</a></p>\n'
        html = f"{html[:-5]}&#160;{back}" if html.endswith("</p>\n") else f"{html}<p>{back}"
        items.append(f'<li id="fn:{number}">\n{html}</li>\n')
    return f'<div class="footnote">\n<hr>\n<ol>\n{"".join(items)}</ol>\n</div>\n' if items else ""
