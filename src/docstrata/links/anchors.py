"""The anchors that a broken fragment may have meant."""

import difflib
import re
import unicodedata
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from html import unescape
from typing import TypeVar

from docstrata.engine.result import BuiltPage
from docstrata.links.addresses import SiteMap

T = TypeVar("T")

_SAME_SECTION = 0.6
"""The share of their words that two sections have in common if one is the other under a new heading."""
_NEAR = 25
"""Only this many headings on each side are compared, so that a huge page takes linear time."""
_HEADING = re.compile(r'<h([1-6])\b[^<>]*? id="([^"]*)"')


@lru_cache(1 << 14)
def fold(name: str) -> str:
    """A name without letter case and punctuation, and with its accents composed, which macOS may not do."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", name).casefold())


@dataclass(frozen=True)
class _Outline:
    page: BuiltPage

    @cached_property
    def by_fold(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for anchor in sorted(self.page.facts.anchors):
            found.setdefault(fold(anchor), []).append(anchor)
        found.pop("", None)
        return found

    @cached_property
    def positions(self) -> dict[str, int]:
        return {heading.id: position for position, heading in enumerate(self.page.facts.headings)}

    @cached_property
    def alphabetical(self) -> list[str]:
        return sorted(self.positions)

    @cached_property
    def _sections(self) -> dict[str, str]:
        """The HTML below each heading, with its subsections."""
        html, found = self.page.article().decode(), {}
        ends = dict.fromkeys("123456", len(html))
        for match in reversed(list(_HEADING.finditer(html))):
            found[unescape(match[2])] = html[match.end() : ends[match[1]]].partition(f"</h{match[1]}>")[2]
            ends |= {level: match.start() for level in ends if level >= match[1]}
        return found

    @cached_property
    def _words(self) -> dict[str, set[str]]:
        return {}

    def words(self, anchor: str) -> set[str]:
        if anchor not in self._words:
            self._words[anchor] = set(re.sub(r"<[^<>]*>", " ", self._sections.get(anchor, "")).split())
        return self._words[anchor]


class Anchors:
    def __init__(self, sitemap: SiteMap) -> None:
        self._map = sitemap
        self._outlines: dict[int, _Outline] = {}
        self._copies: dict[int, list[_Outline]] = {}

    def like(self, key: str, page: BuiltPage, anchor: str) -> tuple[list[str], list[str]]:
        """The anchors that are surely the same but for spelling or a new name, and those that look alike."""
        own, folded = self._outline(page), fold(anchor)
        if sure := own.by_fold.get(folded) or _renamed(own, self._others(key, page), folded):
            return sure, []
        near = _around(own.alphabetical, bisect(own.alphabetical, anchor.lower()))
        return [], _close_matches(anchor.lower(), tuple(near))

    def _outline(self, page: BuiltPage) -> _Outline:
        if id(page) not in self._outlines:
            self._outlines[id(page)] = _Outline(page)
        return self._outlines[id(page)]

    def _others(self, key: str, page: BuiltPage) -> list[_Outline]:
        """The page in the versions in which it lacks one of its anchors."""
        if id(page) not in self._copies:
            catalog = self._map.site.catalog
            copies = catalog.copies(key, page.path) if (key, page.path) in catalog.identity else {}
            built = (self._map.page_at(other, copy.url) for other, pages in copies.items() for copy in pages)
            self._copies[id(page)] = [
                self._outline(copy) for copy in built if copy and not page.facts.anchors <= copy.facts.anchors
            ]
        return self._copies[id(page)]


def _renamed(own: _Outline, others: list[_Outline], folded: str) -> list[str]:
    """The headings above what stands below that anchor in another version, which lacks them."""
    found = set()
    for old in others:
        for before in (anchor for anchor in old.by_fold.get(folded, ()) if anchor in old.positions):
            near = (heading.id for heading in _around(own.page.facts.headings, old.positions[before]))
            new = (anchor for anchor in near if anchor not in old.page.facts.anchors)
            found |= {anchor for anchor in new if _are_alike(old.words(before), own.words(anchor))}
    return sorted(found)


@lru_cache(1 << 12)
def _close_matches(anchor: str, near: tuple[str, ...]) -> list[str]:
    return difflib.get_close_matches(anchor, near, 2, 0.7)


def _around(items: Sequence[T], position: int) -> Sequence[T]:
    start = max(0, min(position - _NEAR, len(items) - 2 * _NEAR))
    return items[start : start + 2 * _NEAR]


def _are_alike(one: set[str], other: set[str]) -> bool:
    return bool(one) and len(one & other) >= _SAME_SECTION * len(one | other)
