"""Where in the sources a built link is written."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from docstrata.core.edits import Span
from docstrata.core.findings import Failure
from docstrata.dialects.model import Link
from docstrata.engine.result import PageLink, Site
from docstrata.links.addresses import SiteMap
from docstrata.links.model import SourceFile, Spot, Use
from docstrata.links.sources import Sources

_LINKS_WORTH_A_SEARCH = 300
"""On a page with more, reading it once beats a search for each."""
_GOES_ON = re.compile(r"[\w/#?%-]")


class Locator:
    def __init__(self, site: Site) -> None:
        self._map = SiteMap(site)
        self._sources = Sources(site.settings)
        self._found: dict[tuple[str, int, PageLink], list[Spot]] = {}
        self._spots: dict[tuple[str, str], dict[str, list[Spot]]] = {}
        self._confirmed = cache(lambda file: frozenset(file.links))

    def file_of(self, use: Use) -> SourceFile | None:
        edition = self._map.sources_of(use.key)
        return self._sources.named(edition, use.file) if edition else None

    def spots(self, use: Use) -> list[Spot]:
        if (place := (use.key, id(use.page), use.link)) not in self._found:
            self._found[place] = []
            # A file that cannot be rendered by itself only costs its findings their exact place.
            with suppress(Failure):
                self._found[place] = self._find(use)
        return self._found[place]

    def _find(self, use: Use) -> list[Spot]:
        link = use.link
        if evident := self._evident(use):
            return evident
        spots = self._by_destination(use).get(link.destination, [])
        if len(spots) > 1:
            spots = [spot for spot in spots if spot.link in self._confirmed(spot.file)]
        is_raw = {spot.link.syntax == "html" for spot in spots}
        if len(is_raw) > 1 and use.page:
            # The build resolves a Markdown link and leaves the same destination in raw HTML as it is.
            hrefs = {other.href for other in use.page.facts.links if other.destination == link.destination}
            if len(hrefs) > 1:
                return [
                    spot for spot in spots if (spot.link.syntax == "html") == (link.href == link.destination)
                ]
        return spots

    def _evident(self, use: Use) -> list[Spot]:
        """Reading a page's Markdown is slow, and is not needed if a search leaves no doubt.

        That is so if the destination stands in the file only as `](destination)`, and just as often as the
        page links to it.
        """
        link, file = use.link, self.file_of(use)
        if self._sources.has_snippets or not (use.page and file and link.destination):
            return []
        if len(use.page.facts.links) > _LINKS_WORTH_A_SEARCH:
            return []
        spans = list(_whole(link.destination, file.text))
        written = f"]({link.destination})"
        if len(spans) != use.page.facts.links.count(link) or not all(
            file.text.startswith(written, span.start - 2) for span in spans
        ):
            return []
        return [Spot(file, Link(link.destination, link.kind, span, "inline")) for span in spans]

    def _by_destination(self, use: Use) -> dict[str, list[Spot]]:
        if (use.key, use.file) not in self._spots:
            found = self._spots[use.key, use.file] = {}
            edition, page = self._map.sources_of(use.key), self.file_of(use)
            for file in self._sources.with_snippets(edition, page) if edition and page else ():
                for link in file.candidates:
                    found.setdefault(link.destination, []).append(Spot(file, link))
        return self._spots[use.key, use.file]


def _whole(destination: str, text: str) -> Iterator[Span]:
    """Where it stands other than as the start of a longer one."""
    start = -1
    while (start := text.find(destination, start + 1)) >= 0:
        if not _GOES_ON.match(text, end := start + len(destination)):
            yield Span(start, end)
