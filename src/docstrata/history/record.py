"""The record of a version: its pages and their sections, as read from its final HTML.

A record is the same for a folder, a tag and a version that mike published. It holds titles, links and
hashes, so that it can be stored on the published branch. Text is read from the pages again.
"""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple
from urllib.parse import unquote

from docstrata.core import disk, urls
from docstrata.dialects.model import Kind


class Link(NamedTuple):
    url: str
    """As the page had it before any replacement, so it may be relative to the page."""
    kind: Kind


class Entry(NamedTuple):
    """A row in the body of a table, or a term in a definition list."""

    kind: Literal["row", "definition"]
    name: str
    """The plain text of the row's first cell, or of the term."""
    digest: str
    """Covers the text of the whole row, or of the term and its definition."""


class Section(NamedTuple):
    """A heading with the content up to the next heading of any level.

    A page's first section is its top: its `h1`, if it starts with one, and the text before the next heading.
    """

    anchor: str
    """The heading's id; empty if it has none."""
    title: str
    level: int
    parent: int | None
    """An index into the page's sections. Only the first section has no parent."""
    digest: str
    """Covers its own text, links and images, but not its heading or its subsections."""
    lines: str
    """Eight hex digits for each distinct line or sentence, by which a moved page is recognised."""
    traits: str
    """What `traits.traits_of` gives for its text, by which a renamed section is recognised."""
    entries: tuple[Entry, ...]
    links: tuple[Link, ...]


class Page(NamedTuple):
    url: str
    """Within the version, not percent-encoded: `guide/setup/`, or empty for the home page."""
    title: str
    digest: str
    """Equal for two pages with the same headings, text, link targets and images, wherever they lie."""
    article: str
    """The hash of its article's HTML, under which its sections are remembered."""
    source: str = ""
    """The path of its source within the version; empty where the build does not know it."""
    id: str = ""
    """What sidebars call it; empty where the build does not know it."""
    description: str = ""
    unlisted: bool = False
    """It asks search engines to pass over it, and is never listed or suggested."""
    former_urls: str = ""
    """The URLs of the version's redirect pages that lead here, one on each line."""


@dataclass(frozen=True)
class Record:
    key: str
    """Changes whenever anything else here does."""
    pages: Mapping[str, Page]
    """By URL, in the order of the sidebar. Pages outside the sidebar come last."""
    images: Mapping[str, str]
    """The digest of each of the version's own files that a page shows, by path within the version."""
    outline_of: Callable[[Page], tuple[Section, ...]]
    """Gives the sections of a page's article. Their digests cover only text, so prefer `sections`."""
    read_texts: Callable[[Iterable[Page]], Iterator[tuple[Page, list[str]]]]
    """Gives each page with the Markdown of each of its sections, less the heading.

    This may read the pages from the published branch, so ask for many at once, and never during a build.
    """

    def sections(self, page: Page) -> tuple[Section, ...]:
        """Return a page's sections in document order. No page is read for this."""
        return tuple(
            section._replace(digest=digest_with_links(section.digest, page.url, section.links, self.images))
            if section.links
            else section
            for section in self.outline_of(page)
        )


def digest_with_links(text_digest: str, url: str, links: Iterable[Link], images: Mapping[str, str]) -> str:
    """Add to a digest where the links lead and what the images show, as seen from the page at `url`."""
    targets = [text_digest]
    for link in links:
        path = local_path(url, link.url)
        if path is None:
            targets.append(link.url)
        elif link.kind == "image" and path in images:
            targets.append(images[path])
        else:
            targets.append(path + urls.cut(link.url)[1])
    return short_digest("\n".join(targets))


def local_path(url: str, link: str) -> str | None:
    """Return the path within the version that a relative link on the page at `url` names, if it is one."""
    path = urls.cut(link)[0]
    if not path or posixpath.isabs(path) or not urls.is_local(link):
        return None
    return urls.join(url, unquote(path))


def short_digest(content: str | bytes) -> str:
    """Return a digest of 64 bits, which keeps stored records small."""
    return disk.digest(content)[:16]
