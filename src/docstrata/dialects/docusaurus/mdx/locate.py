"""Finds where a source file's links and code blocks stand."""

import re
from bisect import bisect_left

from docstrata.core import disk
from docstrata.core.edits import Span
from docstrata.dialects.docusaurus.mdx import fences, flow
from docstrata.dialects.docusaurus.mdx.render import render
from docstrata.dialects.docusaurus.mdx.sources import read_tree
from docstrata.dialects.docusaurus.mdx.tree import PastLimit
from docstrata.dialects.docusaurus.options import MarkdownOptions
from docstrata.dialects.model import Link


def find_links(text: str, options: MarkdownOptions | None = None) -> list[Link]:
    """Find every destination in a file's text as saved, in order.

    The file is read by the code that renders it, so the two agree on what is a link. A URL that an
    expression puts together from parts has no one place, and is not listed.
    """
    page = flow.new_page(lambda origin: "", {}, highlight=False, options=options)
    flow.write_file(page, disk.clean(text), "", None, {})
    mark = int(text.startswith("\ufeff"))
    # Where in the cleaned text a carriage return was dropped.
    dropped = [match.start() - mark - count for count, match in enumerate(re.finditer("\r\n", text))]

    def saved(offset: int) -> int:
        return offset + mark + bisect_left(dropped, offset)

    return [link._replace(span=Span(saved(s.start), saved(s.end))) for s, link in sorted(page.links.items())]


def render_alone(text: str, options: MarkdownOptions) -> str:
    """Render a file's text as saved, without its partials, its links' targets and its colours."""
    return "".join(render(disk.clean(text), lambda origin: "", highlight=False, options=options).parts)


def find_fences(text: str) -> list[tuple[str, int, str]]:
    """Find the language, the number of the first line of code, and the code of each fence."""
    try:
        tree = read_tree(text, "", MarkdownOptions())
    # Rendering the page reports it.
    except PastLimit:
        return []
    found, line, position = [], 2, 0
    for fence in tree.fences:
        line, position = line + text.count("\n", position, fence.start), fence.start
        found.append((fences.language_of(fence.info), line, fence.code))
    return found
