"""The anchors that a broken fragment may have meant."""

import difflib
import re
from functools import lru_cache
from html import escape

from docstrata.built import BuiltPage
from docstrata.dialects.model import Heading
from docstrata.links.addresses import SiteMap

_SAME_SECTION = 0.6
"""The share of their words that two sections have in common if one is the other under a new heading."""


@lru_cache(1 << 14)
def fold(name: str) -> str:
    """A name without letter case and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


class Anchors:
    def __init__(self, sitemap: SiteMap) -> None:
        self._map = sitemap
        self._articles: dict[str, str] = {}

    def like(self, key: str, page: BuiltPage, anchor: str) -> tuple[list[str], list[str]]:
        """The anchors that are surely the same but for spelling or a new name, and those that look alike."""
        folded = fold(anchor)
        sure = {own for own in page.anchors if folded and fold(own) == folded}
        sure = sure or {new for copy in self._copies(key, page) for new in self._renamed(folded, copy, page)}
        if sure:
            return sorted(sure), []
        return [], difflib.get_close_matches(
            anchor.lower(), [heading.id for heading in page.headings], 2, 0.7
        )

    def _copies(self, key: str, page: BuiltPage) -> list[BuiltPage]:
        """The same page in the other versions, each content once."""
        catalog = self._map.site.catalog
        if (key, page.path) not in catalog.identity:
            return []
        built = (
            self._map.page_at(other, copy.url)
            for other, copies in catalog.copies(key, page.path).items()
            for copy in copies
        )
        return list(
            {copy.headings: copy for copy in built if copy and copy.headings != page.headings}.values()
        )

    def _renamed(self, folded: str, old: BuiltPage, new: BuiltPage) -> list[str]:
        """The headings that only `new` has, above what stood below that anchor in `old`."""
        before = next((heading for heading in old.headings if folded and fold(heading.id) == folded), None)
        if before is None:
            return []
        words = self._words(old, before)
        return [
            heading.id
            for heading in new.headings
            if heading.id not in old.anchors and _are_alike(words, self._words(new, heading))
        ]

    def _words(self, page: BuiltPage, heading: Heading) -> set[str]:
        """The words of a section, with its subsections and without its own heading."""
        if page.article.digest not in self._articles:
            self._articles[page.article.digest] = page.article.read().decode()
        html = self._articles[page.article.digest]
        opening = html.find(f' id="{escape(heading.id)}"')
        start = html.find(f"</h{heading.level}>", opening)
        if min(opening, start) < 0:
            return set()
        end = re.compile(rf"<h[1-{heading.level}]\b").search(html, start)
        return set(re.sub(r"<[^<>]*>", " ", html[start : end.start() if end else None]).split())


def _are_alike(one: set[str], other: set[str]) -> bool:
    return bool(one) and len(one & other) >= _SAME_SECTION * len(one | other)
