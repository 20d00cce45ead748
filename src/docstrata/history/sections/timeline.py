"""Follows every section through all versions, from the oldest on.

Each version is matched with the one before it, and only the pages that differ are looked at.
Versions are counted from the oldest, which is 0.
"""

import pickle
from dataclasses import dataclass, field
from typing import NamedTuple

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.history.model import History
from docstrata.history.page_changes import changes_between
from docstrata.history.record import Page, Record
from docstrata.history.sections.matching import match_versions
from docstrata.history.sections.nodes import Node, Pair, pair_of, unmatched, with_entries
from docstrata.history.sections.relatives import is_event


@dataclass(slots=True)
class Life:
    """One section, table row or definition through all its titles and places."""

    added: int
    """The first version that had its content, perhaps as part of another section."""
    arrived_alone: bool = False
    """It was new by itself, rather than with its page or the section that it belongs to."""
    changed: int | None = None
    removed: int | None = None
    """The version after the last that has it."""
    left_alone: bool = False
    """It was dropped by itself, rather than with its page or the section that it belongs to."""
    source: int | None = None
    """The life that it was split from."""
    heir: int | None = None
    """The life that it was merged into."""


class Part(NamedTuple):
    """A section or an entry as one copy of a page has it."""

    life: int
    owner: int | None
    """The life of the section that it belongs to. The page's top has none."""
    anchor: str
    """Empty for the page's top. An entry has its section's."""
    title: str
    context: str
    """The title of its owner, where its own tells too little."""
    digest: str
    is_entry: bool

    @property
    def label(self) -> str:
        return f"{self.context} › {self.title}" if self.context else self.title


@dataclass(slots=True)
class Copy:
    """A page as it stands, unchanged, in a run of versions."""

    page: Page
    identity: int
    first: int
    last: int
    parts: list[Part]
    """Its sections in document order, and then their entries."""


@dataclass
class Timeline:
    names: list[str] = field(default_factory=list)
    lives: list[Life] = field(default_factory=list)
    copies: list[Copy] = field(default_factory=list)
    pages: list[list[int]] = field(default_factory=list)
    """For each version, its copies in the order of its sidebar."""
    dropped: dict[tuple[int | None, int | str], int] = field(default_factory=dict)
    """The lives that have ended, by owner and title, or for a page by its identity. One may come back."""

    def copies_in(self, name: str) -> list[Copy]:
        return [self.copies[number] for number in self.pages[self.names.index(name)]]

    def parts_of(self, identity: int) -> list[Part]:
        """Return what a page has in its newest copy, and then what it has dropped, the latest first."""
        parts: dict[int, Part] = {}
        elsewhere: set[int] = set()
        for copy in reversed(self.copies):
            for part in copy.parts:
                if copy.identity != identity:
                    elsewhere.add(part.life)
                elif part.life not in elsewhere:
                    parts.setdefault(part.life, part)
        return list(parts.values())


class _Change(NamedTuple):
    old: Copy | None
    new: Copy | None
    nodes: Pair


def timeline_of(history: History, cache: Cache, slot: str) -> Timeline:
    """Work out the timeline. All but the newest version are remembered, as most edits are to that one."""
    names = list(history.records)[::-1]
    timeline: Timeline = pickle.loads(remembered_timeline(history, names[:-1], cache, slot))
    for name in names[-1:]:
        _add_version(timeline, history, name)
    return timeline


def remembered_timeline(history: History, names: list[str], cache: Cache, slot: str) -> bytes:
    """Return the timeline of these versions, pickled, since the cache hands one object to many builds."""

    def make() -> bytes:
        timeline = Timeline()
        for name in names:
            _add_version(timeline, history, name)
        return pickle.dumps(timeline)

    inputs = [(name, history.records[name].key, list(history.identity[name].values())) for name in names]
    return cache.remember(f"timeline/{slot}", disk.digest(repr(inputs)), make)


def _add_version(timeline: Timeline, history: History, name: str) -> None:
    record = history.records[name]
    earlier = history.records[timeline.names[-1]] if timeline.names else record
    changes = []
    for old, new in _add_pages(timeline, history, name):
        before = earlier.outline_of(old.page) if old else ()
        after = record.sections(new.page) if new else ()
        changes.append(_Change(old, new, pair_of(before, after)))
    match_versions([change.nodes for change in changes])
    parts: dict[Node, Part] = {}
    for old, _, nodes in changes:
        if old:
            parts.update(zip(with_entries(nodes.old), old.parts, strict=True))
    for _, new, nodes in changes:
        if new:
            _continue_lives(timeline, new, with_entries(nodes.new), parts)
    for old, _, nodes in changes:
        if old:
            _end_lives(timeline, old, with_entries(nodes.old), parts)


def _add_pages(timeline: Timeline, history: History, name: str) -> list[tuple[Copy | None, Copy | None]]:
    """Add a version's pages. Return the old and new copy of each that differs, the new one without parts."""
    record, identity, now = history.records[name], history.identity[name], len(timeline.names)
    before = {timeline.copies[number].page.url: number for number in timeline.pages[-1]} if now else {}
    old_urls = {url: url for url in before}
    changes: list[tuple[Copy | None, Copy | None]] = []
    if now:
        pages = changes_between(history, timeline.names[-1], name)
        old_urls |= {new.url: old.url for old, new in pages.moved}
        for page in pages.added:
            old_urls.pop(page.url, None)
        changes += [(timeline.copies[before[page.url]], None) for page in pages.removed]
    numbers = []
    for url, page in record.pages.items():
        old = timeline.copies[before[old_urls[url]]] if url in old_urls else None
        if old and _is_unchanged(old, page, record):
            old.page, old.last = page, now
            numbers.append(before[url])
        else:
            numbers.append(len(timeline.copies))
            timeline.copies.append(Copy(page, identity[url], now, now, []))
            changes.append((old, timeline.copies[-1]))
    timeline.names.append(name)
    timeline.pages.append(numbers)
    return changes


def _is_unchanged(old: Copy, page: Page, record: Record) -> bool:
    was = old.page
    if (was.url, was.digest, was.title, was.unlisted) != (page.url, page.digest, page.title, page.unlisted):
        return False
    if was.article == page.article:
        return True
    # A page's digest leaves out its anchors.
    sections = record.outline_of(page)
    return all(a.anchor == b.anchor for a, b in zip(sections[1:], old.parts[1:], strict=False))


def _place_of(node: Node, copy: Copy, parts: dict[Node, Part]) -> tuple[int | None, int | str]:
    """Return the key under which a life that ends here is found if it comes back."""
    if not node.owner:
        return None, copy.identity
    return parts[node.owner].life, f"{node.is_entry} {node.title.key}"


def _continue_lives(timeline: Timeline, copy: Copy, nodes: list[Node], parts: dict[Node, Part]) -> None:
    """Give each node of a new copy the life of its partner, one that had ended, or a new one."""
    for node in nodes:
        old = parts[node.partner] if node.partner else None
        number = old.life if old else _start_life(timeline, copy, node, parts)
        parts[node] = part = _part_of(node, number, parts)
        if old and (old.title, old.digest) != (part.title, part.digest):
            timeline.lives[number].changed = copy.first
        copy.parts.append(part)


def _start_life(timeline: Timeline, copy: Copy, node: Node, parts: dict[Node, Part]) -> int:
    number = timeline.dropped.pop(_place_of(node, copy, parts), len(timeline.lives))
    if number < len(timeline.lives):
        life = timeline.lives[number]
        life.changed, life.removed, life.left_alone, life.heir = copy.first, None, False, None
    elif node.relative:
        source = parts[node.relative].life
        timeline.lives.append(Life(timeline.lives[source].added, changed=copy.first, source=source))
    else:
        timeline.lives.append(Life(copy.first, arrived_alone=is_event(node)))
    return number


def _end_lives(timeline: Timeline, copy: Copy, nodes: list[Node], parts: dict[Node, Part]) -> None:
    for node in unmatched(nodes):
        life = timeline.lives[parts[node].life]
        life.removed = copy.last + 1
        if node.relative:
            life.heir = parts[node.relative].life
        else:
            life.left_alone = is_event(node)
        timeline.dropped[_place_of(node, copy, parts)] = parts[node].life


def _part_of(node: Node, life: int, parts: dict[Node, Part]) -> Part:
    section, owner = node.section, node.owner
    needs_context = owner and owner.parent and (node.is_repeated or node.is_entry)
    return Part(
        life=life,
        owner=parts[owner].life if owner else None,
        anchor="" if section.parent is None else section.anchor,
        title=node.name,
        context=owner.name if owner and needs_context else "",
        digest="" if node.is_entry else section.digest,
        is_entry=node.is_entry,
    )
