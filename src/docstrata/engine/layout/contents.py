"""A page's headings as MkDocs' table of contents, and back."""

from collections.abc import Iterable, Iterator

from mkdocs.structure.toc import AnchorLink, TableOfContents

from docstrata.dialects.model import Heading


def table_of_contents(headings: Iterable[Heading]) -> TableOfContents:
    top: list[AnchorLink] = []
    above: list[AnchorLink] = []
    for level, anchor, title in headings:
        while above and above[-1].level >= level:
            above.pop()
        # Material writes the id into an attribute as it is.
        link = AnchorLink(title, anchor.replace('"', "%22"), level)
        (above[-1].children if above else top).append(link)
        above.append(link)
    if top:
        top[0].active = True  # type: ignore[attr-defined]
    return TableOfContents(top)


def headings_of(links: Iterable[AnchorLink]) -> Iterator[Heading]:
    for link in links:
        yield Heading(link.level, link.id, link.title)
        yield from headings_of(link.children)
