"""Which pages are the same page in different versions."""

import posixpath
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.sources.model import Edition, Page

_ALIKE = 0.5
_ALIKE_WITH_SAME_NAME = 0.3
_COMMON_IN_PAGES = 3
_SAMPLE = 20
_NO_CONTENT = {"", "---", "```", ":::", "{", "}", "},", "]", "<!--", "-->"}
_Moves = dict[str, str]


def identity_of(editions: Sequence[Edition], cache: Cache, slot: str) -> dict[str, int]:
    """A number for each page's path, shared by the paths that one page has had. Oldest edition first."""
    keys = {
        id(e): disk.digest(
            "".join([f"{path}{page.id}{page.source.digest}" for path, page in e.pages.items()])
        )
        for e in editions
    }

    def moves(
        older: Edition, gone: list[str], newer: Edition, arrived: list[str], same_name: float
    ) -> _Moves:
        """They take reading pages, and an edit changes them for two pairs of versions at most."""
        if not gone or not arrived:
            return {}
        key = repr((keys[id(older)], gone, keys[id(newer)], arrived))
        find = partial(_moves, older, gone, newer, arrived, same_name)
        return cache.remember(f"{slot}/{newer.version.name}/{same_name}", key, find)

    return cache.remember(slot, repr(list(keys.values())), lambda: _same_pages(editions, moves))


def _same_pages(editions: Sequence[Edition], find_moves: Callable[..., _Moves]) -> dict[str, int]:
    parents: dict[str, str] = {}
    first_seen: dict[str, int] = {}
    by_id: dict[str, str] = {}

    def root(path: str) -> str:
        while parents[path] != path:
            path = parents[path]
        return path

    for index, edition in enumerate(editions):
        older = editions[max(index - 1, 0)]
        new = [path for path in edition.pages if path not in parents]
        for path in new:
            parents[path], first_seen[path] = path, index
        gone = [path for path in older.pages if path not in edition.pages]
        for path in new:
            if (earlier := by_id.get(edition.pages[path].id)) and earlier not in edition.pages:
                parents[root(path)] = root(earlier)
        by_id |= {page.id: path for path, page in edition.pages.items()}
        if not gone:
            continue
        present = {root(path) for path in edition.pages}
        gone = [path for path in gone if root(path) not in present]
        before = {root(path) for path in older.pages}
        arrived = [path for path in edition.pages if root(path) not in before]
        moves = find_moves(older, gone, edition, arrived, _ALIKE_WITH_SAME_NAME)
        # A move may take two releases: one adds the copy, and a later one drops the original.
        left = {posixpath.basename(path): path for path in gone if path not in moves}
        later = [
            path
            for path in edition.pages
            if path in older.pages
            and first_seen[path] > first_seen.get(left.get(posixpath.basename(path), ""), index)
        ]
        for source, target in (moves | find_moves(older, [*left.values()], edition, later, _ALIKE)).items():
            parents[root(target)] = root(source)
    numbers: dict[str, int] = {}
    return {path: numbers.setdefault(root(path), len(numbers)) for path in parents}


def _moves(older: Edition, gone: list[str], newer: Edition, arrived: list[str], same_name: float) -> _Moves:
    """Pair pages by the share of their lines that they have in common, the most alike first."""
    others = [page for path, page in newer.pages.items() if path not in arrived[:_SAMPLE]]
    sample = others[:: len(others) // _SAMPLE + 1]
    lines = {path: _lines(newer, newer.pages[path]) for path in arrived}
    # A licence header or a template makes any two short pages alike.
    counts = Counter(line for page in sample if page.source.path not in lines for line in _lines(newer, page))
    counts.update(line for found in lines.values() for line in found)
    common = {line for line, count in counts.items() if count >= _COMMON_IN_PAGES}
    holders: dict[str, list[str]] = {}
    for path in arrived:
        lines[path] = lines[path] - common | {newer.pages[path].source.digest}
        for line in lines[path]:
            holders.setdefault(line, []).append(path)
    pairs = []
    for source in gone:
        digest = older.pages[source].source.digest
        own = _lines(older, older.pages[source]) - common | {digest}
        for target, shared in Counter(t for line in own for t in holders.get(line, ())[:_SAMPLE]).items():
            is_named_alike = posixpath.basename(source) == posixpath.basename(target)
            score = 1.0 if digest in lines[target] else 2 * shared / (len(own) + len(lines[target]) - 2)
            if score >= (same_name if is_named_alike else _ALIKE):
                pairs.append((-score, not is_named_alike, source, target))
    moves: dict[str, str] = {}
    taken = set()
    for _, _, source, target in sorted(pairs):
        if source not in moves and target not in taken:
            moves[source] = target
            taken.add(target)
    return moves


def _lines(edition: Edition, page: Page) -> set[str]:
    return set(map(str.strip, edition.text_of(page).split("\n"))) - _NO_CONTENT
