"""The partials and snippets that a page includes, found without rendering it."""

import os
import posixpath
import re
from pathlib import Path
from typing import NamedTuple

from docstrata.core import disk, limits
from docstrata.core.cache import Cache
from docstrata.core.config_file import extensions_of
from docstrata.core.settings import Settings
from docstrata.sources.model import SITE, Edition, Source
from docstrata.sources.snippets import included_files

_IMPORT = re.compile(
    r"""\b(?:from|require\()\s*+['"]"""
    r"""(?:!*+raw-loader!((?:\.|@site/)[^'"\n]++)|((?:\.|@site/)[^'"\n]+\.(?:mdx?|json)))['"]"""
)
_ENDING = re.compile(r"""\.(?:mdx?|json)['"]""")
"""A first test that is far quicker than `_IMPORT`, as it starts with a fixed character."""


class _Facts(NamedTuple):
    imports: tuple[str, ...]
    has_snippets: bool


class Includes:
    """Finds what pages include. Results are cached by content, so an unchanged file is not read again."""

    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._settings, self._cache = settings, cache
        self._slot = f"includes/{settings.language}"
        self._known: dict[str, _Facts] = cache.load(self._slot) or {}
        self._used: dict[str, _Facts] = {}
        self._outside: dict[str, Source | None] = {}
        self._snippets = extensions_of(settings.config.values).get("pymdownx.snippets")

    def of(self, edition: Edition, page: Source) -> list[Source]:
        """List what a page includes at any depth.

        The path of a file outside the version starts with `../`.
        """
        if not page.location:
            return []
        if self._settings.dialect == "mkdocs":
            return self._snippets_of(edition, page)
        found = [page]
        for source in found:
            for module in self._facts(source).imports:
                start = edition.version.base if module.startswith(SITE) else Path(source.location).parent
                partial = self._find(edition, os.path.join(start, module.removeprefix(SITE)))
                if partial and partial not in found:
                    found.append(partial)
        return found[1:]

    def save(self) -> None:
        if self._used.keys() != self._known.keys():
            self._cache.save(self._slot, "", self._used)

    def _snippets_of(self, edition: Edition, page: Source) -> list[Source]:
        is_appended = isinstance(self._snippets, dict) and self._snippets.get("auto_append")
        if not (is_appended or self._facts(page).has_snippets):
            return []
        version, found = edition.version, []

        def read(path: str) -> bytes | None:
            if snippet := self._find(edition, os.path.join(version.base, path)):
                found.append(snippet)
                return snippet.digested_bytes() if self._facts(snippet).has_snippets else b""
            return None

        docs = disk.relative(version.folder, version.base)
        included_files(self._settings, docs, {posixpath.join(docs, page.path): page.digested_bytes()}, read)
        return list(dict.fromkeys(found))

    def _find(self, edition: Edition, location: str) -> Source | None:
        version, location = edition.version, os.path.normpath(location)
        path = disk.relative(location, version.folder)
        if path in edition.files:
            return edition.files[path]
        if location not in self._outside:
            bounds = self._cache.folder if version.ref else self._settings.project
            self._outside[location] = None
            if os.path.isfile(location) and disk.is_source(location, bounds):
                name = self._settings.name_of(Path(location))
                if version.ref:
                    name = f"{version.ref}:{disk.relative(location, version.base)}"
                content = disk.read_bytes(location, name, limits.PAGE_BYTES)
                self._outside[location] = Source(path, name, location, disk.digest(content), len(content))
        source = self._outside[location]
        return source._replace(path=path) if source else None

    def _facts(self, source: Source) -> _Facts:
        if source.digest not in self._used:
            self._used[source.digest] = self._known.get(source.digest) or _read(source)
        return self._used[source.digest]


def imports_of(text: str) -> tuple[str, ...]:
    """Return the partials, data and raw files that a page in the docusaurus dialect names, as written."""
    may_import = ("import" in text and _ENDING.search(text)) or "raw-loader!" in text
    return tuple(raw or module for raw, module in _IMPORT.findall(text)) if may_import else ()


def _read(source: Source) -> _Facts:
    # A snippet may be in another encoding, which its extension's settings name.
    text = disk.clean(source.digested_bytes().decode(errors="surrogateescape"))
    return _Facts(imports_of(text), "8<-" in text)
