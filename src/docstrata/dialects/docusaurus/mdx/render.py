"""Renders a page in the docusaurus dialect."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from docstrata.dialects.docusaurus.mdx import flow
from docstrata.dialects.docusaurus.mdx.context import REFERENCE, REFERENCE_MARK
from docstrata.dialects.docusaurus.options import MarkdownOptions
from docstrata.dialects.model import Document


def render(
    text: str,
    load: Callable[[str], str | None],
    *,
    components: Mapping[str, str] = MappingProxyType({}),
    highlight: bool = True,
    options: MarkdownOptions | None = None,
) -> Document:
    """Render a page.

    `text` is the cleaned file with its front matter, and `load` gives that of a partial, by origin.
    """
    page = flow.new_page(load, components, highlight, options)
    html = flow.write_file(page, text, "", None, {})
    pieces = REFERENCE.split(html)
    return Document(
        parts=tuple(part.replace(REFERENCE_MARK, "") for part in pieces[::2]),
        references=tuple(page.references[int(number)] for number in pieces[1::2]),
        title=page.title,
        headings=tuple(page.headings),
        anchors=frozenset(page.anchors),
        findings=tuple(dict.fromkeys(page.findings)),
        reads=page.reads,
        classes=frozenset(page.classes),
    )
