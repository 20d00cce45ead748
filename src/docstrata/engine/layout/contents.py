"""Go between an article and MkDocs' own form of a page and its table of contents."""

from collections.abc import Iterable, Iterator

from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from docstrata.dialects.article import Article, PageLink
from docstrata.dialects.html_facts import links_and_anchors
from docstrata.dialects.model import Heading


def table_of_contents(headings: Iterable[Heading], as_written: bool = False) -> TableOfContents:
    """Nest the headings. Unless `as_written` is set, quotes in ids are escaped, as Material does not."""
    top: list[AnchorLink] = []
    above: list[AnchorLink] = []
    for level, anchor, title in headings:
        while above and above[-1].level >= level:
            above.pop()
        link = AnchorLink(title, anchor if as_written else anchor.replace('"', "%22"), level)
        (above[-1].children if above else top).append(link)
        above.append(link)
    if top:
        top[0].active = True  # type: ignore[attr-defined]
    return TableOfContents(top)


def headings_of(links: Iterable[AnchorLink]) -> Iterator[Heading]:
    for link in links:
        yield Heading(link.level, link.id, link.title)
        yield from headings_of(link.children)


def read_back(page: Page, written: dict[str, str]) -> Article:
    """Read a rendered page. `written` has each link's destination in the source, by its URL in the HTML."""
    html = page.content or ""
    found, anchors = links_and_anchors(html)
    links = tuple(PageLink(written.get(href, href), href, kind) for href, kind, _ in found)
    return Article(html, page._title_from_render, tuple(headings_of(page.toc)), anchors, links)
