"""The pages and files that a broken link may have meant."""

import os
import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from docstrata.core import urls
from docstrata.engine.result import BuiltPage
from docstrata.links.addresses import Address, SiteMap, has_anchor
from docstrata.links.anchors import Anchors
from docstrata.links.model import LinkUse
from docstrata.links.names import letters_of, words_of
from docstrata.links.renames import renamed_to
from docstrata.sources.model import MDX

_PAGE_ENDING = re.compile(r"(^|/)(index|readme)(\.mdx?|\.html)?/?$|(\.mdx?|\.html)?/?$", re.I)


class Target(NamedTuple):
    """A page or a file of a version."""

    key: str
    """The version's key in `Site.editions`."""
    path: str
    url: str
    page: BuiltPage | None
    folder: str | None = None
    """The folder through which the link went, if that is an alias or the bare prefix."""


class TargetMatches(NamedTuple):
    sure: list[Target]
    """The targets that evidence points to: the same words, another version, or a rename in git."""
    similar: list[Target]
    """If there are none, those whose names look alike."""


class _Meant(NamedTuple):
    """Where the author of a broken link expected its target."""

    key: str
    folder: str | None
    paths: list[str]
    """The ways to read the link as a path within that version, the likeliest first."""


class Candidates:
    def __init__(self, sitemap: SiteMap, ask_git: bool) -> None:
        self._ask_git = ask_git
        self.map = sitemap
        self.anchors = Anchors(sitemap)
        self._indexes: dict[str, dict[str, list[Target]]] = {}

    def for_missing(self, use: LinkUse, url: str) -> TargetMatches:
        """Find what may be meant by a link that leads to `url`, where the site has nothing."""
        key, folder, paths = self._meant(use, url)
        is_unpublished = not use.is_rooted and self._is_unpublished(use, paths[0])
        found = [] if is_unpublished else self._with_evidence(use, url, key, paths)
        if found:
            return TargetMatches([t._replace(folder=folder if t.key == key else None) for t in found], [])
        name = _last_name(paths[0])
        namesakes = self._index(key).get(name, []) if name else []
        others = (target for target in namesakes if target.page is None or target.page is not use.page)
        return TargetMatches([], [target._replace(folder=folder) for target in others])

    def counterpart(self, key: str, page: BuiltPage, other: str) -> Target | None:
        """Return the same page in another version, if that has it, and only once."""
        copies = self.map.copies_of(key, page).get(other, [])
        copies = [copy for copy in copies if copy.path == page.path] or copies
        return Target(other, copies[0].path, copies[0].url, copies[0]) if len(copies) == 1 else None

    def anchor_in(self, target: Target, anchor: str) -> str | None:
        """Return the anchor as the target spells it, or None if it has no single one like it."""
        if target.page is None or has_anchor(target.page.facts.anchors, anchor):
            return anchor
        sure = self.anchors.like(target.key, target.page, unquote(anchor)).sure
        return sure[0] if len(sure) == 1 else None

    def _with_evidence(self, use: LinkUse, url: str, key: str, paths: list[str]) -> list[Target]:
        return (
            self._at(key, paths)
            or self._moved_since_another_version(key, paths)
            or self._renamed_in_git(key, paths[0])
            or (self._at(use.key, paths) if self.map.is_moving(url) else [])
        )

    def _moved_since_another_version(self, key: str, paths: list[str]) -> list[Target]:
        """Find the pages that other versions have at these paths, under their names in this version."""
        found = {}
        for other in self.map.site.editions if self.map.is_versioned(key) else ():
            for old in self._at(other, paths) if self.map.is_versioned(other) else ():
                target = self.counterpart(old.key, old.page, key) if old.page else None
                if target:
                    found[target.path] = target
        return list(found.values())

    def _renamed_in_git(self, key: str, path: str) -> list[Target]:
        version = self.map.site.editions[key].version
        if not self._ask_git or not self.map.is_editable(key):
            return []
        today = {renamed_to(version.folder, old) for old in (path, f"{path.removesuffix('/')}.md")}
        return [target for new in sorted(today) for target in self._at(key, [new]) if target.path == new]

    def _is_unpublished(self, use: LinkUse, path: str) -> bool:
        """Tell whether a link names a real file that the site lacks, such as a draft or a README."""
        if not os.path.isfile(self.map.site.editions[use.key].version.folder / path):
            return False
        return not any(target.path.lower() == path.lower() for target in self._at(use.key, [path]))

    def _meant(self, use: LinkUse, url: str) -> _Meant:
        if not use.is_rooted:
            written = unquote(Address.of(use.link.destination).path.replace("\\", "/"))
            starts = [source_path_of(self.map, use) or ""]
            if not written.lower().endswith(MDX):  # Nobody names a source file from the page's URL.
                starts.append(use.page.url if use.page else "")
            if self.map.site.settings.dialect == "docusaurus" and not written.startswith("."):
                starts.append("")
            return _Meant(use.key, None, [urls.join(start, written) for start in starts])
        folder, latest = self.map.folder_of(url), self.map.latest_for(url)
        is_in_folder = folder and (folder.name or self._at(folder.key, [url[len(folder.url) :]]))
        if latest and not is_in_folder:
            if self.map.is_versioned(use.key):
                return _Meant(use.key, None, [url[len(latest.url) :]])
            folder = latest
        if folder is None:
            return _Meant(use.key, None, [url])
        return _Meant(folder.key, folder.url, [url[len(folder.url) :]])

    def _at(self, key: str, paths: list[str]) -> list[Target]:
        """Return the targets at the first of these paths that has any, however its words are spelled."""
        for path in paths:
            namesakes = self._index(key).get(_last_name(path), [])
            found = [t for t in namesakes if _path_words(path) in (_path_words(t.path), _path_words(t.url))]
            if found:
                return found
        return []

    def _index(self, key: str) -> dict[str, list[Target]]:
        """Return a version's pages and files by the letters of their last name."""
        if key not in self._indexes:
            index = self._indexes[key] = {}
            built, sources = self.map.site.editions.get(key), self.map.sources_of(key)
            targets = [Target(key, page.path, page.url, page) for page in (built.pages if built else ())]
            files = (path for path in (sources.files if sources else ()) if not path.endswith(MDX))
            targets += [Target(key, path, path, None) for path in files if self._is_served(key, path)]
            for target in targets:
                for name in {_last_name(target.path), _last_name(target.url)}:
                    index.setdefault(name, []).append(target)
        return self._indexes[key]

    def _is_served(self, key: str, path: str) -> bool:
        """Tell whether a link can reach a file. In the docusaurus dialect, any link to it publishes it."""
        site = self.map.site
        if key not in site.editions:
            return False
        return site.settings.dialect == "docusaurus" or path in site.editions[key].files


def source_path_of(sitemap: SiteMap, use: LinkUse) -> str | None:
    """Return the path, within its version, of the file that holds a link. A partial outside it has none."""
    if use.page is None:
        return ""
    if use.file == use.page.file:
        return use.page.path
    edition = sitemap.sources_of(use.key)
    files = edition.files.values() if edition else ()
    return next((source.path for source in files if source.name == use.file), None)


@lru_cache(1 << 14)
def _path_words(path: str) -> tuple[str, ...]:
    """Reduce a page's file and its URL to what they have in common."""
    return tuple(map(words_of, _PAGE_ENDING.sub("", path, count=1).split("/")))


def _last_name(path: str) -> str:
    return letters_of(_path_words(path)[-1])
