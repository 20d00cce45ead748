"""The records of all versions, and which of their pages are the same page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.history.record import Page, Record
from docstrata.sources.identity import PageSet, number_pages
from docstrata.sources.model import Listed


@dataclass(frozen=True)
class History:
    versions: tuple[Listed, ...]
    """Every version that readers can choose, in the order of versions.json."""
    records: Mapping[str, Record]
    """By the version's name, in the same order. A version whose pages this run cannot see has none."""
    unversioned: Record | None
    identity: Mapping[str, Mapping[str, int]]
    """For each version's name and page's URL, a number that the same page has in every version."""

    @property
    def all_records(self) -> dict[str, Record]:
        """The records of the versions, and that of the unversioned pages under the empty name."""
        return {**self.records, **({"": self.unversioned} if self.unversioned else {})}

    @cached_property
    def key(self) -> str:
        """Changes whenever the list of versions or one of their records does."""
        versions = [(entry.names, entry.title, entry.hidden, entry.unreleased) for entry in self.versions]
        return disk.digest(repr((versions, [(name, record.key) for name, record in self.records.items()])))

    @cached_property
    def copies(self) -> dict[int, dict[str, list[Page]]]:
        """Each page in each version that has it, newest first. A version may hold a page twice."""
        found: dict[int, dict[str, list[Page]]] = {}
        for name, record in self.records.items():
            for url, number in self.identity[name].items():
                found.setdefault(number, {}).setdefault(name, []).append(record.pages[url])
        return found

    def counterpart(self, version: str, url: str, other: str) -> Page | None:
        """Return a page's copy in another version. Of two copies, the one at the same URL wins."""
        found = self.copies[self.identity[version][url]].get(other, [])
        return next((page for page in found if page.url == url), found[0] if found else None)

    def previous(self, version: str) -> Listed | None:
        """Return the version that comes before one in the selector."""
        names = [entry.name for entry in self.versions]
        older = self.versions[names.index(version) + 1 :]
        return next((entry for entry in older if not entry.hidden), None)


def history_of(versions: Sequence[Listed], records: Mapping[str, Record], cache: Cache, slot: str) -> History:
    """Work out the pages' identity. Among `records`, the unversioned pages have the empty name."""
    ordered = {entry.name: records[entry.name] for entry in versions if entry.name in records}
    by_path = _by_path(ordered)
    sets = [_page_set(name, ordered[name], pages) for name, pages in reversed(by_path.items())]
    numbers = number_pages(sets, cache, slot)
    identity = {
        name: {page.url: numbers[path] for path, page in pages.items()} for name, pages in by_path.items()
    }
    return History(tuple(versions), ordered, records.get(""), identity)


def _by_path(records: Mapping[str, Record]) -> dict[str, dict[str, Page]]:
    """Name each page by its source. One whose source is not known is named like the last page at its URL."""
    found: dict[str, dict[str, Page]] = {}
    at_url: dict[str, str] = {}
    for name, record in records.items():
        found[name] = pages = {}
        sources = {page.source for page in record.pages.values()}
        for url, page in record.pages.items():
            path = page.source or at_url.get(url, "")
            if not path or path in pages or (not page.source and path in sources):
                path = "/" + url
            pages[path] = page
            at_url[url] = path
    return found


def _page_set(name: str, record: Record, pages: Mapping[str, Page]) -> PageSet:
    def lines_of(path: str) -> set[str]:
        sections = record.outline_of(pages[path])
        hashes = "".join(section.lines for section in sections)
        headings = {"#" + section.title for section in sections if section.title}
        return {*headings, *(hashes[start : start + 8] for start in range(0, len(hashes), 8))}

    return PageSet(
        name,
        disk.digest(record.key + "\0".join(pages)),
        pages,
        lambda path: (pages[path].id, pages[path].url, *pages[path].former_urls.splitlines()),
        lambda path: pages[path].digest,
        lines_of,
    )
