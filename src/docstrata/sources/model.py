"""The types that describe a site's sources: its versions, their files and pages, and their sidebars."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from docstrata.core import disk, limits
from docstrata.core.findings import Failure, Finding

LATEST = "latest"
MARKDOWN = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
"""The endings of pages in the mkdocs dialect."""
MDX = (".md", ".mdx")
"""The endings of pages in the docusaurus dialect."""
ANY_MARKDOWN = (*MARKDOWN, ".mdx")
SITE = "@site/"
"""In the docusaurus dialect, the start of a path from the folder of mkdocs.yml."""
SAVED_MEANWHILE = "saved-meanwhile"


@dataclass(frozen=True)
class Listed:
    """A version as versions.json lists it."""

    name: str
    title: str
    aliases: tuple[str, ...] = ()
    hidden: bool = False
    unreleased: bool = False
    kept: bool = False
    """Whether its published files stay as they are, so that it is not built."""
    status: str = ""
    """Its support is `supported` or `ended`. This is empty where the settings do not say."""
    until: str = ""
    """The last day of its support, such as `2027-06-30`."""
    tag: str = ""
    """The tag that the `tags` setting chose for it. Its `Version.ref` is the same."""
    replaces: tuple[str, ...] = ()
    """The names of the versions whose place it took. Their URLs redirect to it."""

    @property
    def names(self) -> tuple[str, ...]:
        """Its name and its aliases, each of which is a folder of the site."""
        return self.name, *self.aliases


@dataclass(frozen=True)
class Version:
    name: str
    """Its name, which is empty for the unversioned pages."""
    title: str
    url: str
    """Its folder in the site, such as `docs/1.4/`."""
    folder: Path
    """Where its pages are on disk. For a version built from git, that is in the cache."""
    label: str
    """How findings name that folder: `versioned_docs/version-1.4`, or `v1.4.0:docs` for one from git."""
    base: Path
    """The folder from which its snippets and other includes are found."""
    nav_file: Path | None = None
    """Its own sidebars, or a YAML file with its own `nav`."""
    aliases: tuple[str, ...] = ()
    """Its other names, including `latest` if it is the latest."""
    hidden: bool = False
    unreleased: bool = False
    ref: str = ""
    commit: str = ""
    """The commit in which a release's plugins and hooks run, if it is known."""
    settings_file: Path | None = None
    """The file with the settings that a release was released with, if they are known."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases


class Source(NamedTuple):
    """A file of a version."""

    path: str
    """Its path within the version's folder."""
    name: str
    """Its path as findings name it."""
    location: str
    digest: str
    size: int

    def text(self) -> str:
        return disk.read_text(self.location, self.name, limits.PAGE_BYTES)

    def digested_text(self) -> str:
        return disk.clean(disk.decode(self.digested_bytes(), self.name))

    def digested_bytes(self) -> bytes:
        """Read the file, and fail if it was saved since the scan. It would be cached under the old digest."""
        content = disk.read_bytes(self.location, self.name, limits.PAGE_BYTES)
        if disk.digest(content) != self.digest:
            cause = "the file changed meanwhile; run the command again"
            raise Failure(Finding(self.name, 1, cause, rule=SAVED_MEANWHILE))
        return content


class Page(NamedTuple):
    source: Source
    id: str
    """What sidebars call it, such as `design/gang_scheduling`. In the mkdocs dialect, its path."""
    url: str
    """Its URL within the version, not percent-encoded, such as `design/queues/`. The home page's is empty."""
    meta: Mapping[str, Any]
    """Its front matter. Pages with the same content share this object."""


class NavItem(NamedTuple):
    """An entry of a sidebar: a page, a link, or a category, which may have a page of its own."""

    title: str | None = None
    """Its title, or None to take the page's own."""
    page: str | None = None
    """The path of a page's source."""
    href: str | None = None
    children: tuple["NavItem", ...] | None = None
    borrowed: bool = False
    """Whether the page is only listed here, and itself shows another sidebar."""
    expanded: bool = False
    description: str = ""


@dataclass(frozen=True)
class Edition:
    """The sources of one version: its files, pages and sidebars."""

    version: Version
    files: Mapping[str, Source]
    pages: Mapping[str, Page]
    """The pages, by the path of their source. Partials and drafts are files, but not pages."""
    sidebars: Mapping[str, tuple[NavItem, ...]] = field(default_factory=dict)
    """The sidebars by name, in the docusaurus dialect."""
    generated: Mapping[str, str] = field(default_factory=dict)
    """The Markdown of pages that have no file, such as a category's index, by their made-up path."""
    findings: tuple[Finding, ...] = ()
    mounts: tuple[str, ...] = ()
    """Paths below which the files come from a folder of their own, such as `blog/`."""
    unpublished: Mapping[str, Source] = field(default_factory=dict)
    """The files that MkDocs excludes, such as drafts and `.pages`. Plugins may read them."""
    config: Mapping[str, Any] = field(default_factory=dict)
    """All of mkdocs.yml as it holds for this version."""

    def text_of(self, page: Page) -> str:
        path = page.source.path
        return self.generated[path] if path in self.generated else page.source.digested_text()


@dataclass(frozen=True)
class Catalog:
    editions: Mapping[str, Edition]
    """The versions by name: the unreleased one first, then the releases from the newest down."""
    unversioned: Edition | None
    static: Mapping[str, Source]
    identity: Mapping[tuple[str, str], int]
    """For each version's name and page's path, a number that the same page has in every version."""

    @property
    def all_editions(self) -> list[Edition]:
        """The versions, and last the unversioned pages."""
        return [*self.editions.values(), *filter(None, [self.unversioned])]

    @cached_property
    def _copies(self) -> dict[int, dict[str, list[Page]]]:
        found: dict[int, dict[str, list[Page]]] = {}
        for name, edition in self.editions.items():
            for path, page in edition.pages.items():
                found.setdefault(self.identity[name, path], {}).setdefault(name, []).append(page)
        return found

    def copies(self, version: str, path: str) -> Mapping[str, list[Page]]:
        """Return a page's copies in each version that has it, newest first. A version may hold it twice."""
        return self._copies[self.identity[version, path]]

    def counterpart(self, version: str, path: str, other: str) -> Page | None:
        """Return the same page in another version. Of two copies, the one at the same path wins."""
        found = self.copies(version, path).get(other, [])
        return next((page for page in found if page.source.path == path), found[0] if found else None)


def walk(items: Sequence[NavItem]) -> Iterator[tuple[NavItem, Sequence[NavItem]]]:
    """Yield each entry of a sidebar, with the list that holds it."""
    for item in items:
        yield item, items
        yield from walk(item.children or ())


def first_page(items: Sequence[NavItem]) -> str | None:
    return next((item.page for item, _ in walk(items) if item.page), None)
