"""Writes a file's blocks as HTML."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import groupby

from docstrata.core import limits
from docstrata.core.findings import Failure
from docstrata.dialects.docusaurus.front_matter import read_front_matter
from docstrata.dialects.docusaurus.mdx import (
    admonitions,
    code_tabs,
    components,
    footnotes,
    headings,
    modules,
    tables,
)
from docstrata.dialects.docusaurus.mdx.context import REFERENCE_MARK, File, Html, Page
from docstrata.dialects.docusaurus.mdx.destinations import resolve_escapes
from docstrata.dialects.docusaurus.mdx.element import Written, join
from docstrata.dialects.docusaurus.mdx.expressions import write_expression
from docstrata.dialects.docusaurus.mdx.html import html_classes
from docstrata.dialects.docusaurus.mdx.inline import read_inline
from docstrata.dialects.docusaurus.mdx.pairing import Piece, finish, pair_tags
from docstrata.dialects.docusaurus.mdx.sources import read_tree
from docstrata.dialects.docusaurus.mdx.tree import (
    Block,
    Container,
    Expression,
    Fence,
    FenceTabs,
    Line,
    Paragraph,
    PastLimit,
    RawText,
    Rule,
    Table,
    Tag,
    Title,
    Tree,
)
from docstrata.dialects.docusaurus.options import MarkdownOptions

_TASK = re.compile(r"\[([ xX])\](?:[ \t]++|$)")
_CHECKBOX = (
    '<label class="task-list-control"><input type="checkbox" disabled{}>'
    '<span class="task-list-indicator"></span></label> '
)


def new_page(
    load: Callable[[str], str | None],
    components: Mapping[str, str],
    highlight: bool,
    options: MarkdownOptions | None = None,
) -> Page:
    return Page(load, components, highlight, options or MarkdownOptions(), write_file, finish)


def write_file(page: Page, text: str, origin: str, parent: File | None, props: Mapping[str, object]) -> str:
    text = page.options.replaced(text).replace(REFERENCE_MARK, "\ufffd").replace("\r", " ")
    file = File(page, text, origin, parent, Tree(Container("root", 0)), ChainMap({"props": dict(props)}, {}))
    try:
        file.tree = read_tree(text, origin, page.options, is_excerpt=origin in page.excerpts)
        _declare(file)
        html = finish(file, _children(file, file.tree.root))
        _write_footnotes(file)
        if not parent:
            html = headings.fill_contents(file, html + footnotes.write_footnotes(page.footnotes))
    except RecursionError:
        # Each kind of nesting is within its limit, but not all of them together.
        if parent:
            raise
        file.report(0, f"blocks, components and expressions are {limits.TOO_DEEP}", "limit", "error")
        return ""
    except PastLimit as error:
        if parent and page.size > limits.PAGE_BYTES:
            raise PastLimit(next(iter(parent.imports.values())).start, error.cause) from None
        file.report(error.offset, error.cause, "limit", "error")
        return ""
    return html


def write_inline(file: File, lines: list[Line], *, in_table: bool = False) -> str:
    pieces = read_inline(file, lines, in_table=in_table)
    return pieces[0] if len(pieces) == 1 and isinstance(pieces[0], str) else finish(file, pieces)


@contextmanager
def _deeper(file: File, offset: int) -> Iterator[None]:
    """Count one more level of nesting towards the limit, which holds across partials."""
    if file.page.depth >= limits.NESTING:
        raise PastLimit(offset, limits.TOO_DEEP)
    file.page.depth += 1
    try:
        yield
    finally:
        file.page.depth -= 1


def _declare(file: File) -> None:
    """Collect the imports and definitions that the whole file can use, wherever in it they stand."""
    if "frontMatter" in file.text:
        # The catalog reports broken front matter.
        with suppress(Failure):
            file.names["frontMatter"] = read_front_matter(file.text, file.origin)
    for label, source, title in file.tree.definitions:
        url = file.locate(resolve_escapes(source.text), source, "definition")
        file.page.note_link(url, "link")
        file.definitions.setdefault(label, (url, resolve_escapes(title)))
    modules.bind_names(file)
    for offset in file.tree.unmatched_closers:
        file.report(offset, "this ::: closes no admonition; it is left out", "admonition", "note")


def _write_footnotes(file: File) -> None:
    # The list grows while it is read, as a footnote may cite further ones.
    for label in file.citations:
        html = finish(file, _children(file, file.tree.footnotes[label]))
        file.page.footnotes[file.footnote_numbers[label] - 1] = html


def _children(file: File, container: Container, *, tight: bool = False) -> Iterator[Piece]:
    needs_space = False
    for block in code_tabs.group_fences(container.children):
        # Text and elements on lines of their own must not run together.
        if needs_space and not (isinstance(block, Tag) and block.role == "close"):
            yield "\n"
        needs_space = block.role != "open" if isinstance(block, Tag) else tight and type(block) is Paragraph
        if isinstance(block, Paragraph):
            yield from _paragraph(file, block.lines, tight)
        elif isinstance(block, Container):
            with _deeper(file, block.start):
                pieces = _container(file, block)
            yield from pieces
        else:
            yield _leaf(file, block)


def _leaf(file: File, block: Block) -> Piece:
    match block:
        case Title():
            return headings.write_heading(file, block, lambda lines: write_inline(file, lines))
        case Fence():
            return code_tabs.write_fence(file, block)
        case FenceTabs():
            return code_tabs.write_fence_tabs(file, block)
        case Table():
            return tables.write_table(block, lambda cell: write_inline(file, [cell], in_table=True))
        case Expression(code):
            html = write_expression(file, code)
            if html is None:
                return f"<p>{write_inline(file, [Line(code.start - 1, '{' + code.text + '}')])}</p>\n"
            return str(html)
        case RawText(text):
            return Html(text)
        case Rule():
            file.page.may_have_title = False
            return "<hr>\n"
    assert isinstance(block, Tag)
    return block


def _paragraph(file: File, lines: list[Line], tight: bool) -> Iterator[Piece]:
    """Write a paragraph. Block elements are taken out of a paragraph, and text that is all JSX makes none."""

    def stands_alone(piece: Piece) -> bool:
        if isinstance(piece, Written):
            return components.is_block(file, piece.element.tag.name)
        return isinstance(piece, Tag)

    inline = read_inline(file, lines) if lines else []
    if Tag not in map(type, inline):
        if (html := "".join(map(str, inline))).strip(" \n"):
            yield html if tight else f"<p>{html}</p>\n"
        return
    pieces = pair_tags(file, inline, leave_blocks_open=True)
    if _has_div_amid_text(pieces, stands_alone):
        # A `<p>` would end at the `<div>`, which its style may well make part of the line, as in a tooltip.
        html = join(piece for piece in pieces if not isinstance(piece, Tag))
        yield html if tight else f'<div class="ds-paragraph">{html}</div>\n'
        return
    for alone, group in groupby(pieces, stands_alone):
        run = list(group)
        if alone or not any(isinstance(piece, str) and piece.strip(" \n") for piece in run):
            yield from run
        else:
            html = join(piece for piece in run if not isinstance(piece, Tag))
            yield html if tight else f"<p>{html}</p>\n"


def _has_div_amid_text(pieces: list[Piece], stands_alone: Callable[[Piece], bool]) -> bool:
    blocks = list(filter(stands_alone, pieces))
    has_text = any(isinstance(piece, str) and piece.strip() for piece in pieces)
    are_styled_divs = all(
        isinstance(block, Written) and block.component == "div" and html_classes(block.element.props)
        for block in blocks
    )
    return has_text and bool(blocks) and are_styled_divs


def _container(file: File, container: Container) -> list[Piece]:
    """Return the container's HTML, and after it the tags in it that close something outside."""
    closers: list[Piece] = []

    def inner(parent: Container, *, tight: bool = False) -> str:
        pieces = pair_tags(file, _children(file, parent, tight=tight))
        closers.extend(piece for piece in pieces if isinstance(piece, Tag))
        return join(piece for piece in pieces if not isinstance(piece, Tag))

    if container.kind == "quote":
        html = f"<blockquote>\n{inner(container)}</blockquote>\n"
    elif container.kind == "directive":
        title = write_inline(file, [container.label]) if container.label else ""
        html = admonitions.write_directive(file, container, title, inner(container))
    elif container.kind == "list":
        items = []
        for item in container.children:
            assert isinstance(item, Container)
            checkbox = _take_checkbox(item)
            items.append((checkbox, inner(item, tight=not container.loose)))
        html = _list(container.marker, items)
    else:
        html = ""
    return [html, *closers]


def _take_checkbox(item: Container) -> str:
    first = item.children[0] if item.children else None
    if not (isinstance(first, Paragraph) and first.lines and (task := _TASK.match(first.lines[0].text))):
        return ""
    rest = Line(first.lines[0].start + task.end(), first.lines[0].text[task.end() :])
    if not rest.text and len(first.lines) == 1:
        return ""
    first.lines[:1] = [rest] if rest.text else []
    return _CHECKBOX.format("" if task[1] == " " else " checked")


def _list(marker: str, items: list[tuple[str, str]]) -> str:
    name, number = ("ol", int(marker[:-1])) if marker[:-1] else ("ul", 1)
    pieces = [f"<{name}", f' start="{number}"' * (number != 1)]
    pieces.append(' class="task-list">\n' if any(checkbox for checkbox, _ in items) else ">\n")
    for checkbox, html in items:
        if checkbox:
            html = f"<p>{checkbox}{html[3:]}" if html.startswith("<p>") else checkbox + html
        pieces += ['<li class="task-list-item">' if checkbox else "<li>", html, "</li>\n"]
    return "".join([*pieces, f"</{name}>\n"])
