"""The pages that were added, removed, moved and changed between two versions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.sources.includes import Includes
from docstrata.sources.model import Catalog, Page

Fingerprints = Mapping[str, Mapping[str, str]]
"""By version and page's path: equal where two pages, with all that they include, have the same text."""


class Pair(NamedTuple):
    old: Page
    new: Page


@dataclass(frozen=True)
class Changes:
    added: tuple[Page, ...]
    removed: tuple[Page, ...]
    moved: tuple[Pair, ...]
    """To another URL or file. A page that has other text too is also among the changed ones."""
    changed: tuple[Pair, ...]

    def __bool__(self) -> bool:
        return any(vars(self).values())


def fingerprints(settings: Settings, cache: Cache, catalog: Catalog) -> Fingerprints:
    includes = Includes(settings, cache)
    found: dict[str, dict[str, str]] = {}
    for name, edition in catalog.editions.items():
        found[name] = {}
        for path, page in edition.pages.items():
            own = includes.text_digest(page.source)
            parts = [includes.text_digest(source) for source in includes.of(edition, page.source)]
            found[name][path] = disk.digest(own + "".join(parts)) if parts else own
    includes.save()
    return found


def changes_between(catalog: Catalog, prints: Fingerprints, old: str, new: str) -> Changes:
    """Where one version holds a page twice and the other once, the second copy is added or removed."""
    before, after = catalog.editions[old].pages, catalog.editions[new].pages
    left: dict[int, list[Page]] = {}
    for path, page in before.items():
        if path not in after:
            left.setdefault(catalog.identity[old, path], []).append(page)
    pairs, added = [], []
    for path, page in after.items():
        if path in before:
            pairs.append(Pair(before[path], page))
        elif earlier := left.get(catalog.identity[new, path]):
            pairs.append(Pair(earlier.pop(0), page))
        else:
            added.append(page)
    return Changes(
        added=tuple(added),
        removed=tuple(page for pages in left.values() for page in pages),
        moved=tuple(p for p in pairs if (p.old.url, p.old.source.path) != (p.new.url, p.new.source.path)),
        changed=tuple(p for p in pairs if prints[old][p.old.source.path] != prints[new][p.new.source.path]),
    )
