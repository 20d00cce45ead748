"""The anchors that a broken fragment may have meant."""

import difflib
import re
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from html import unescape
from typing import NamedTuple, TypeVar

from docstrata.dialects.model import Heading
from docstrata.engine.result import BuiltPage
from docstrata.links.addresses import SiteMap
from docstrata.links.names import letters_of, words_of

T = TypeVar("T")

_SAME_SECTION = 0.6
"""The share of their words that two sections have in common if one is the other under a new heading."""
_TELLING_WORDS = 5
"""A section with fewer different words, such as "None so far", could stand under any heading."""
_NEAR = 25
"""Only this many headings on each side are compared, so that a huge page takes linear time."""
_HEADING = re.compile(r'<h([1-6])\b[^<>]*? id="([^"]*)"')


class AnchorMatches(NamedTuple):
    sure: list[str]
    """The anchors that are the same but for their spelling, or whose heading was renamed."""
    similar: list[str]
    """If there are none, those that look alike."""


class Anchors:
    def __init__(self, sitemap: SiteMap) -> None:
        self._map = sitemap
        self._outlines: dict[int, _Outline] = {}
        self._copies: dict[int, list[_Outline]] = {}

    def like(self, key: str, page: BuiltPage, anchor: str) -> AnchorMatches:
        """Find what may be meant by an anchor that a page of this version lacks."""
        own = self._outline(page)
        if sure := own.named(anchor) or _renamed(own, self._other_copies(key, page), anchor):
            return AnchorMatches(sure, [])
        near = _around(own.alphabetical, bisect(own.alphabetical, anchor.lower()))
        similar = own.by_letters.get(letters_of(anchor)) or _close_matches(anchor.lower(), tuple(near))
        return AnchorMatches([], similar)

    def _outline(self, page: BuiltPage) -> "_Outline":
        if id(page) not in self._outlines:
            self._outlines[id(page)] = _Outline(page)
        return self._outlines[id(page)]

    def _other_copies(self, key: str, page: BuiltPage) -> list["_Outline"]:
        """Return the page as it is in each version in which it lacks one of its anchors."""
        if id(page) not in self._copies:
            copies = self._map.copies_of(key, page).values()
            differing = (
                copy for pages in copies for copy in pages if page.facts.anchors - copy.facts.anchors
            )
            self._copies[id(page)] = list(map(self._outline, differing))
        return self._copies[id(page)]


class _Outline:
    """A page's headings and anchors, indexed for comparing."""

    def __init__(self, page: BuiltPage) -> None:
        self.page = page
        self.headings = page.facts.headings
        self._words: dict[str, set[str]] = {}

    def named(self, anchor: str) -> list[str]:
        """Return the anchors with the same words, or else those of the headings with the same words."""
        words = words_of(anchor)
        return self._by_words.get(words) or self._by_title.get(words, [])

    @cached_property
    def _by_words(self) -> dict[str, list[str]]:
        return _index(((anchor, anchor) for anchor in self.page.facts.anchors), words_of)

    @cached_property
    def _by_title(self) -> dict[str, list[str]]:
        return _index(((unescape(heading.title), heading.id) for heading in self.headings), words_of)

    @cached_property
    def by_letters(self) -> dict[str, list[str]]:
        return _index(((anchor, anchor) for anchor in self.page.facts.anchors), letters_of)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {heading.id: position for position, heading in enumerate(self.headings)}

    @cached_property
    def alphabetical(self) -> list[str]:
        return sorted(self.positions)

    def words_under(self, heading: Heading) -> set[str]:
        if heading.id not in self._words:
            self._words[heading.id] = set(
                re.sub(r"<[^<>]*>", " ", self._sections.get(heading.id, "")).split()
            )
        return self._words[heading.id]

    @cached_property
    def _sections(self) -> dict[str, str]:
        """The HTML below each heading, with its subsections, by the heading's id."""
        html, found = self.page.article().decode(), {}
        ends = dict.fromkeys("123456", len(html))
        for match in reversed(list(_HEADING.finditer(html))):
            level, anchor = match.groups()
            found[unescape(anchor)] = html[match.end() : ends[level]].partition(f"</h{level}>")[2]
            ends |= {deeper: match.start() for deeper in ends if deeper >= level}
        return found


def _index(
    names_and_anchors: Iterable[tuple[str, str]], key_of: Callable[[str], str]
) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, anchor in sorted(names_and_anchors):
        found.setdefault(key_of(name), []).append(anchor)
    found.pop("", None)
    return found


def _renamed(own: _Outline, others: list[_Outline], anchor: str) -> list[str]:
    """Find the new headings above the text that stands under this anchor in another version."""
    found = set()
    for old in others:
        for position in (old.positions[name] for name in old.named(anchor) if name in old.positions):
            words = old.words_under(old.headings[position])
            if not _is_telling(old, position):
                continue
            for heading in _around(own.headings, position):
                if heading.id not in old.page.facts.anchors and _are_alike(words, own.words_under(heading)):
                    found.add(heading.id)
    return sorted(found)


def _is_telling(outline: _Outline, position: int) -> bool:
    """Tell whether a section's text identifies it, as that of an option among many like it does not."""
    heading = outline.headings[position]
    words = outline.words_under(heading)
    siblings = (
        other
        for other in _around(outline.headings, position)
        if other.level == heading.level and other != heading
    )
    return len(words) >= _TELLING_WORDS and not any(
        _are_alike(words, outline.words_under(other)) for other in siblings
    )


@lru_cache(1 << 12)
def _close_matches(anchor: str, near: tuple[str, ...]) -> list[str]:
    return difflib.get_close_matches(anchor, near, 2, 0.7)


def _around(items: Sequence[T], position: int) -> Sequence[T]:
    start = max(0, min(position - _NEAR, len(items) - 2 * _NEAR))
    return items[start : start + 2 * _NEAR]


def _are_alike(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= _SAME_SECTION * len(one | other)
