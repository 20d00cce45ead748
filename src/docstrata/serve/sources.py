"""The catalog, kept current. After most saves only the edited version has to be read again."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.dialects.catalog import read_catalog, read_editions
from docstrata.sources.model import Catalog, Edition, Listed


class _Unsaved(Cache):
    """What is learnt from one version must not replace, on disk, what was learnt from all."""

    def save(self, slot: str, key: str, value: Any) -> None:
        self._loaded[slot] = key, value, 0


class Sources:
    def __init__(self, settings: Settings, cache: Cache, published: Sequence[Listed]) -> None:
        self._settings, self._cache, self._published = settings, cache, published
        self._unsaved = _Unsaved(cache.folder)
        self._catalog: Catalog | None = None
        self._edited: set[str] = set()
        self._current: set[str] = set()

    def changed(self, paths: Collection[str]) -> None:
        self._current.clear()
        editions = _editions(self._catalog) if self._catalog else {}
        folders = {name: os.path.join(edition.version.folder, "") for name, edition in editions.items()}
        for path in paths:
            names = [name for name, folder in folders.items() if path.startswith(folder)]
            within = path[len(folders[names[0]]) :].replace(os.sep, "/") if len(names) == 1 else None
            if within is None or within not in editions[names[0]].files:
                self._catalog = None
            self._edited.update(names)

    def catalog(self, version: str = "") -> Catalog:
        """The version that is named is looked at again after any change: its files may be symlinks."""
        if self._catalog:
            for name in ({version, *self._edited} & _editions(self._catalog).keys()) - self._current:
                self._catalog = self._catalog and self._with_current(self._catalog, name)
                self._current.add(name)
        if not self._catalog:
            self._catalog = read_catalog(self._settings, self._cache, self._published)
            self._current = set(_editions(self._catalog))
        self._edited.clear()
        return self._catalog

    def glance(self, versions: Sequence[str]) -> Catalog | None:
        """Until all versions have been read: a catalog with just enough to show the pages of these."""
        if self._catalog:
            return None
        return read_catalog(
            self._settings, self._unsaved, self._published, [self._settings.unreleased, *versions]
        )

    def _with_current(self, catalog: Catalog, name: str) -> Catalog | None:
        """None if the edit may bear on which pages are the same page."""
        before = _editions(catalog)[name]
        if before.version.ref:
            return catalog
        after = read_editions(self._settings, self._unsaved, [before.version])[name]
        if not name:
            return replace(catalog, unversioned=after)
        if [(p, page.id) for p, page in before.pages.items()] != [
            (p, page.id) for p, page in after.pages.items()
        ]:
            return None
        editions = list(catalog.editions.values())
        place = list(catalog.editions).index(name)
        edited = [path for path, page in after.pages.items() if page.source != before.pages[path].source]
        for neighbour in editions[max(place - 1, 0) : place + 2]:
            if (
                edited
                and neighbour.pages.keys() - after.pages.keys()
                and set(edited) - neighbour.pages.keys()
            ):
                return None
        return replace(catalog, editions={**catalog.editions, name: after})


def _editions(catalog: Catalog) -> dict[str, Edition]:
    return {**catalog.editions, **({"": catalog.unversioned} if catalog.unversioned else {})}
