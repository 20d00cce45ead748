"""Where in the sources a built link is written."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from docstrata.core.edits import Span
from docstrata.core.findings import Failure
from docstrata.dialects.article import PageLink
from docstrata.dialects.model import Link
from docstrata.links.addresses import SiteMap
from docstrata.links.model import LinkUse, Location, SourceFile
from docstrata.links.sources import Sources
from docstrata.site.result import Site

_LINKS_WORTH_A_SEARCH = 300
"""On a page with more links, parsing it once is quicker than a search for each."""
_GOES_ON = re.compile(r"[\w/#?%-]")


class Locator:
    def __init__(self, site: Site) -> None:
        self._map = SiteMap(site)
        self._sources = Sources(site.settings)
        self._found: dict[tuple[str, int, PageLink], list[Location]] = {}
        self._locations: dict[tuple[str, str], dict[str, list[Location]]] = {}
        self._confirmed = cache(lambda file: frozenset(file.links))

    def file_of(self, use: LinkUse) -> SourceFile | None:
        edition = self._map.sources_of(use.key)
        return self._sources.named(edition, use.file) if edition else None

    def locations(self, use: LinkUse) -> list[Location]:
        """Return each place where the link is written, in its page or in the page's snippets."""
        place = use.key, id(use.page), use.link
        if place not in self._found:
            self._found[place] = []
            # A file that cannot be rendered by itself only costs its findings their exact place.
            with suppress(Failure):
                self._found[place] = self._find(use)
        return self._found[place]

    def _find(self, use: LinkUse) -> list[Location]:
        link = use.link
        if evident := self._evident(use):
            return evident
        locations = self._by_destination(use).get(link.destination, [])
        if len(locations) > 1:
            locations = [
                location for location in locations if location.link in self._confirmed(location.file)
            ]
        raw = [location for location in locations if location.link.syntax == "html"]
        if use.page and 0 < len(raw) < len(locations):
            # The build resolves a Markdown link and leaves the same destination in raw HTML as it is.
            hrefs = {other.href for other in use.page.facts.links if other.destination == link.destination}
            if len(hrefs) > 1 and link.href == link.destination:
                return raw
            if len(hrefs) > 1:
                return [location for location in locations if location.link.syntax != "html"]
        return locations

    def _evident(self, use: LinkUse) -> list[Location]:
        """Find a link without parsing the page, which is slow, if a search leaves no doubt.

        That is so if the destination stands in the file only as `](destination)`, and just as often as the
        page links to it.
        """
        link, file = use.link, self.file_of(use)
        edition = self._map.sources_of(use.key)
        if not (use.page and edition and file and link.destination):
            return []
        if self._sources.has_snippets(edition) or len(use.page.facts.links) > _LINKS_WORTH_A_SEARCH:
            return []
        spans = list(_whole(link.destination, file.text))
        written = f"]({link.destination})"
        are_inline = all(file.text.startswith(written, span.start - 2) for span in spans)
        if not are_inline or len(spans) != use.page.facts.links.count(link):
            return []
        return [Location(file, Link(link.destination, link.kind, span, "inline")) for span in spans]

    def _by_destination(self, use: LinkUse) -> dict[str, list[Location]]:
        if (use.key, use.file) not in self._locations:
            found = self._locations[use.key, use.file] = {}
            edition, page = self._map.sources_of(use.key), self.file_of(use)
            for file in self._sources.with_snippets(edition, page) if edition and page else ():
                for link in file.candidates:
                    found.setdefault(link.destination, []).append(Location(file, link))
        return self._locations[use.key, use.file]


def _whole(destination: str, text: str) -> Iterator[Span]:
    """Find each place where the destination stands, other than as the start of a longer one."""
    start = text.find(destination)
    while start >= 0:
        end = start + len(destination)
        if not _GOES_ON.match(text, end):
            yield Span(start, end)
        start = text.find(destination, start + 1)
