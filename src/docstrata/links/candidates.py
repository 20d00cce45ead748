"""The pages and files that a broken link may have meant, and how a link would name them."""

import os
import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from docstrata.core import urls
from docstrata.engine.result import BuiltPage
from docstrata.links.addresses import Address, SiteMap, has_anchor
from docstrata.links.anchors import Anchors, fold
from docstrata.links.model import Spelling, Use
from docstrata.links.renames import renamed_to
from docstrata.sources.model import MDX

_PAGE_ENDING = re.compile(r"(^|/)(index|readme)(\.mdx?|\.html)?/?$|(\.mdx?|\.html)?/?$", re.I)


class Target(NamedTuple):
    """A page or file of an edition."""

    key: str
    path: str
    url: str
    page: BuiltPage | None
    folder: str | None = None
    """The folder through which the link went, if that is an alias or the bare prefix."""


@lru_cache(1 << 14)
def _stem(path: str) -> tuple[str, ...]:
    """What a page's file and its URL have in common, whatever their case and punctuation."""
    return tuple(map(fold, _PAGE_ENDING.sub("", path, count=1).split("/")))


class Candidates:
    def __init__(self, sitemap: SiteMap, ask_git: bool) -> None:
        self._ask_git = ask_git
        self.map = sitemap
        self.anchors = Anchors(sitemap)
        self._indexes: dict[str, dict[str, list[Target]]] = {}

    def for_missing(self, use: Use, url: str) -> tuple[list[Target], list[Target]]:
        """The targets that the evidence points to, and those that only look alike."""
        key, folder, paths = self._meant(use, url)
        found = self._at(key, paths)
        if not use.is_rooted and self._is_unpublished(use, paths[0]):
            return [], found
        others = filter(self.map.is_versioned, self.map.site.editions if self.map.is_versioned(key) else ())
        known = [old for other in others for old in self._at(other, paths)] if not found else []
        moved = (self.counterpart(old.key, old.page, key) for old in known if old.page)
        found = found or list({target.path: target for target in moved if target}.values())
        found = found or self._renamed_in_git(key, paths[0])
        if found := found or (self._at(use.key, paths) if self.map.is_moving(url) else []):
            return [target._replace(folder=folder if target.key == key else None) for target in found], []
        name = _stem(paths[0])[-1]
        namesakes = [
            target._replace(folder=folder)
            for target in (self._index(key).get(name, []) if name else ())
            if target.page is None or target.page is not use.page
        ]
        # A page that another version has at this path was removed, not moved. And outside the versions,
        # a path may belong to something that the build does not know.
        is_foreign = use.is_rooted and not ((named := self.map.folder_of(url)) and named.name)
        return ([], namesakes) if is_foreign or any(old.page for old in known) else (namesakes, [])

    def _renamed_in_git(self, key: str, path: str) -> list[Target]:
        version = self.map.site.editions[key].version
        if not self._ask_git or version.ref:
            return []
        today = {renamed_to(version.folder, old) for old in (path, f"{path.removesuffix('/')}.md")}
        return [target for new in sorted(today) for target in self._at(key, [new]) if target.path == new]

    def _is_unpublished(self, use: Use, path: str) -> bool:
        """Whether a link names a real file that the site lacks, such as a draft or the project's README."""
        is_there = os.path.isfile(self.map.site.editions[use.key].version.folder / path)
        return is_there and not any(
            target.path.lower() == path.lower() for target in self._at(use.key, [path])
        )

    def counterpart(self, key: str, page: BuiltPage, other: str) -> Target | None:
        """A page in another edition, if that has it, and only once."""
        catalog = self.map.site.catalog
        copies = catalog.copies(key, page.path).get(other, []) if (key, page.path) in catalog.identity else []
        copies = [copy for copy in copies if copy.source.path == page.path] or copies
        built = self.map.page_at(other, copies[0].url) if len(copies) == 1 else None
        return Target(other, built.path, built.url, built) if built else None

    def anchor_in(self, target: Target, anchor: str) -> str | None:
        """The anchor as the target has it, or None if it has no single one like it."""
        if target.page is None or has_anchor(target.page.facts.anchors, anchor):
            return anchor
        sure, _ = self.anchors.like(target.key, target.page, unquote(anchor))
        return sure[0] if len(sure) == 1 else None

    def _meant(self, use: Use, url: str) -> tuple[str, str | None, list[str]]:
        """The edition that a link meant, the folder that it named, and the paths it may have meant there."""
        if not use.is_rooted:
            written = unquote(Address.of(use.link.destination).path.replace("\\", "/"))
            starts = [_start_of(self.map, use) or "", use.page.url if use.page else ""]
            if self.map.site.settings.dialect == "docusaurus" and not written.startswith("."):
                starts.append("")
            return use.key, None, [urls.join(start, written) for start in starts]
        folder, latest = self.map.folder_of(url), self.map.latest_for(url)
        if latest and not (folder and (folder.name or self._at(folder.key, [url[len(folder.url) :]]))):
            if self.map.is_versioned(use.key):
                return use.key, None, [url[len(latest.url) :]]
            folder = latest
        return (folder.key, folder.url, [url[len(folder.url) :]]) if folder else (use.key, None, [url])

    def _at(self, key: str, paths: list[str]) -> list[Target]:
        """The targets at the first of these paths that has any."""
        for stem in map(_stem, paths):
            namesakes = self._index(key).get(stem[-1], [])
            if found := [target for target in namesakes if stem in (_stem(target.path), _stem(target.url))]:
                return found
        return []

    def _index(self, key: str) -> dict[str, list[Target]]:
        """An edition's pages and files, by the last part of their stems."""
        if key not in self._indexes:
            index = self._indexes[key] = {}
            built, sources = self.map.site.editions.get(key), self.map.sources_of(key)
            targets = [Target(key, page.path, page.url, page) for page in (built.pages if built else ())]
            files = (path for path in (sources.files if sources else ()) if not path.endswith(MDX))
            targets += [Target(key, path, path, None) for path in files if self._is_served(key, path)]
            for target in targets:
                for name in {_stem(target.path)[-1], _stem(target.url)[-1]}:
                    index.setdefault(name, []).append(target)
        return self._indexes[key]

    def _is_served(self, key: str, path: str) -> bool:
        """In the docusaurus dialect a file is published once a page uses it."""
        site = self.map.site
        return key in site.editions and (
            site.settings.dialect == "docusaurus" or path in site.editions[key].files
        )


def _start_of(sitemap: SiteMap, use: Use) -> str | None:
    """The file, within the version, from which a link's path starts. A partial outside it has none."""
    if use.page is None or use.file == use.page.file:
        return use.page.path if use.page else ""
    edition = sitemap.sources_of(use.key)
    files = edition.files.values() if edition else ()
    return next((source.path for source in files if source.name == use.file), None)


def spell(sitemap: SiteMap, use: Use, target: Target, anchor: str) -> Spelling:
    """Within a version a link is relative, so that it stays right in the next release's copy of the page."""
    site, written = sitemap.site, Address.of(use.link.destination).with_anchor(anchor)
    own_folder = site.editions[target.key].version.url
    folder = own_folder if target.folder is None or target.key == use.key else target.folder
    is_docusaurus = site.settings.dialect == "docusaurus"
    rooted = sitemap.base + folder + target.url
    if is_docusaurus and not written.origin:  # There, an absolute path starts at the language's root.
        rooted = "/" + (folder + target.url).removeprefix(sitemap.root_of(sitemap.url_of(use.key, None)))
    rooted = quote(rooted, safe="/@+~")
    if target.page and not written.path.endswith("/"):
        rooted = rooted.removesuffix("/") or "/"
    full = str(written._replace(path=rooted))
    is_served = urls.file_of(own_folder + target.url) in site.files
    if target.key != use.key or (use.is_rooted and is_served and not sitemap.is_versioned(use.key)):
        return Spelling.same(full if is_served else "")
    path, url = _start_of(sitemap, use), use.page.url if use.page else ""
    if path is None:
        return Spelling.same("")
    by_file, by_url = urls.relative(target.path, path), urls.relative(target.url, url)
    # Docusaurus seeks a path that starts with no dot from the version's root as well.
    if not by_file.startswith(".") and (written.path.startswith("./") or (is_docusaurus and "/" in path)):
        by_file = "./" + by_file
    edition = sitemap.sources_of(target.key)
    if (is_docusaurus and not use.page) or (edition and target.path in edition.generated):
        by_file = by_url  # A sidebar's link is a URL, and a category's index has no file.
    by_file, by_url = (
        str(written._replace(origin="", path=quote(link, safe="/@+~"))) for link in (by_file, by_url)
    )
    return Spelling(by_file, by_url if is_served else "", full if is_served and written.origin else "")
