"""Which pages are the same page in different versions.

The one algorithm serves the sources, for commands that need no build, and the records of built pages.
"""

import posixpath
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.sources.model import Edition

_ALIKE = 0.5
_ALIKE_WITH_SAME_NAME = 0.3
_COMMON_IN_PAGES = 3
_SAMPLE = 20
_NO_CONTENT = {"", "---", "```", ":::", "{", "}", "},", "]", "<!--", "-->"}
_Moves = dict[str, str]


class PageSet(NamedTuple):
    """The pages of one version, each known by a path."""

    version: str
    key: str
    """A cache key that changes whenever any other field does."""
    paths: Collection[str]
    names_of: Callable[[str], tuple[str, ...]]
    """It returns a page's id, its URL, and the URLs that redirect to it."""
    digest_of: Callable[[str], str]
    lines_of: Callable[[str], set[str]]


def identity_of(editions: Sequence[Edition], cache: Cache, slot: str) -> dict[str, int]:
    """Number the pages by their sources, as `number_pages` does."""
    return number_pages([_source_pages(edition) for edition in editions], cache, slot)


def number_pages(versions: Sequence[PageSet], cache: Cache, slot: str) -> dict[str, int]:
    """Give each path a number, shared by all paths that one page has had. The oldest version comes first."""

    def moves(older: PageSet, gone: list[str], newer: PageSet, arrived: list[str], least: float) -> _Moves:
        # Finding moves takes reading pages, and an edit changes them for two pairs of versions at most.
        if not gone or not arrived:
            return {}
        key = repr((older.key, gone, newer.key, arrived))
        find = partial(_moves, older, gone, newer, arrived, least)
        return cache.remember(f"{slot}/{newer.version}/{least}", key, find)

    key = repr([version.key for version in versions])
    return cache.remember(slot, key, lambda: _same_pages(versions, moves))


def _source_pages(edition: Edition) -> PageSet:
    pages = edition.pages
    facts = [f"{path}{page.id}{page.url}{page.source.digest}" for path, page in pages.items()]
    return PageSet(
        edition.version.name,
        disk.digest("".join(facts)),
        pages,
        lambda path: (pages[path].id, pages[path].url),
        lambda path: pages[path].source.digest,
        lambda path: {line.strip() for line in edition.text_of(pages[path]).split("\n")} - _NO_CONTENT,
    )


def _same_pages(versions: Sequence[PageSet], find_moves: Callable[..., _Moves]) -> dict[str, int]:
    parents: dict[str, str] = {}
    first_seen: dict[str, int] = {}
    gone_by_id: dict[str, str] = {}
    gone_by_url: dict[str, str] = {}

    def root(path: str) -> str:
        while parents[path] != path:
            path = parents[path]
        return path

    for index, version in enumerate(versions):
        older = versions[max(index - 1, 0)]
        gone = [path for path in older.paths if path not in version.paths]
        for path in gone:
            page_id, url, *_ = older.names_of(path)
            gone_by_id[page_id] = gone_by_url[url] = path
        new = [path for path in version.paths if path not in parents]
        for path in new:
            parents[path], first_seen[path] = path, index
        for path in new:
            # A page that takes over the id or the URL of one that is gone is that page.
            page_id, *urls = version.names_of(path)
            namesakes = [page_id and gone_by_id.get(page_id), *map(gone_by_url.get, urls)]
            earlier = [other for other in namesakes if other and other not in version.paths]
            if earlier:
                parents[root(path)] = root(earlier[0])
        if not gone:
            continue
        present = {root(path) for path in version.paths}
        gone = [path for path in gone if root(path) not in present]
        before = {root(path) for path in older.paths}
        arrived = [path for path in version.paths if root(path) not in before]
        moves = find_moves(older, gone, version, arrived, _ALIKE_WITH_SAME_NAME)
        # A move may take two releases: one adds the copy, and a later one drops the original.
        left = {_stem(path): path for path in gone if path not in moves}
        later = [
            path
            for path in (version.paths if left else ())
            if path in older.paths and first_seen[path] > first_seen.get(left.get(_stem(path), ""), index)
        ]
        for source, target in (moves | find_moves(older, [*left.values()], version, later, _ALIKE)).items():
            parents[root(target)] = root(source)
    numbers: dict[str, int] = {}
    return {path: numbers.setdefault(root(path), len(numbers)) for path in parents}


def _moves(older: PageSet, gone: list[str], newer: PageSet, arrived: list[str], same_name: float) -> _Moves:
    """Pair pages by the share of their lines that they have in common, the most alike first."""
    others = [path for path in newer.paths if path not in arrived[:_SAMPLE]]
    sample = others[:: len(others) // _SAMPLE + 1]
    lines = {path: newer.lines_of(path) for path in arrived}
    # A licence header or a template makes any two short pages alike.
    counts = Counter(line for path in sample if path not in lines for line in newer.lines_of(path))
    counts.update(line for found in lines.values() for line in found)
    common = {line for line, count in counts.items() if count >= _COMMON_IN_PAGES}
    holders: dict[str, list[str]] = {}
    for path in arrived:
        lines[path] = lines[path] - common | {newer.digest_of(path)}
        for line in lines[path]:
            holders.setdefault(line, []).append(path)
    pairs = []
    for source in gone:
        digest = older.digest_of(source)
        own = older.lines_of(source) - common | {digest}
        shared_with = Counter(target for line in own for target in holders.get(line, ())[:_SAMPLE])
        for target, shared in shared_with.items():
            is_named_alike = _stem(source) == _stem(target)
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


def _stem(path: str) -> str:
    """Return the name of a page's file without its ending, or the last part of its URL."""
    if path.endswith("/"):
        return posixpath.basename(path[:-1])
    return posixpath.splitext(posixpath.basename(path))[0]
