"""Finishing: the one step that writes what spans versions into pages.

It writes the canonical URL, the list of changes, and replaced and pinned links. This module decides what a
version gets and applies it to built pages; `refinishing.py` applies the same to published ones.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from html import escape
from urllib.parse import quote, unquote

from docstrata.core import disk, urls
from docstrata.core.blobs import Blob, Patch
from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.engine.result import BuiltEdition
from docstrata.history.model import History
from docstrata.history.page_html import CanonicalPlace
from docstrata.history.stored import Finished
from docstrata.site.alternates import alternate_links
from docstrata.site.canonical import Canonical
from docstrata.site.changes_page import changes_lists
from docstrata.site.link_rewrites import LinkRewrites, Rewrite, restoring_edits
from docstrata.site.result import Recorded
from docstrata.site.upgrade import Upgrade
from docstrata.sources.model import LATEST, Listed
from docstrata.theme.paths import CHANGES_FILE, CHANGES_PLACE, markdown_name

_CHANGES = re.compile(
    re.escape(CHANGES_PLACE.encode()) + rb"""|<div class="ds-changes">.*?</div>""", re.DOTALL
)
"""The list's place in a page that was just built, and the list in one that was finished before."""


@dataclass(frozen=True)
class Finish:
    """What finishing writes into one version."""

    settings: Settings
    history: History
    version: Listed
    canonical: dict[str, str]
    """By the page's URL. It is empty where the pages keep the canonical URLs that they have."""
    tags_for: Callable[[str], tuple[bytes, bytes]]
    """Gives a canonical URL as the value of an attribute, and the links to its translations."""
    changes: str
    rewrite: Rewrite | None
    upgrade: Upgrade | None

    @cached_property
    def folder(self) -> str:
        return f"{self.settings.prefix}{self.version.name}/" if self.version.name else ""

    def state(self) -> Finished:
        tags = self.tags_for("") if self.canonical else None
        key = repr((tags, self.rewrite and self.rewrite.key, self.upgrade and self.upgrade.key))
        return Finished(disk.digest(key), disk.digest(self.changes), self.canonical)

    def canonical_patches(self, url: str, place: CanonicalPlace | None) -> list[Patch]:
        if place is None or url not in self.canonical or self.is_authors_choice(url, place.url):
            return []
        value, alternates = self.tags_for(self.canonical[url])
        patches = [(place.start, place.end, value)]
        if alternates:
            patches.append((place.tag_end, place.tag_end, alternates))
        if place.open_graph:
            patches.append((*place.open_graph, value))
        return patches

    def is_authors_choice(self, url: str, canonical: str) -> bool:
        """Tell whether the page at `url` names some other page as its original, as a hook can make it do."""
        if canonical == self.settings.site_url + self.folder + url:
            return False
        if not canonical.startswith(self.settings.site_url):
            # The site may have had another address when mike published the page.
            folders = (*self.version.names, LATEST)
            return not canonical.endswith(tuple(quote(f"/{folder}/{url}") for folder in folders))
        path = urls.url_of(unquote(canonical.removeprefix(self.settings.site_url)))
        if path == self.folder + url:
            return False
        if path.startswith(self.folder) and path.removeprefix(self.folder) in self.canonical:
            return True
        return self.history.unversioned is not None and path in self.history.unversioned.pages

    def with_changes(self, html: bytes) -> bytes:
        return _CHANGES.sub(lambda _: self.changes.encode(), html, count=1)


def plan_finishing(
    settings: Settings,
    history: History,
    recorded: Mapping[str, Recorded],
    canonical: Canonical,
    rewrites: LinkRewrites,
    upgrade: Upgrade | None,
) -> dict[str, Finish]:
    alternates = alternate_links(settings)

    @cache
    def tags_for(path: str) -> tuple[bytes, bytes]:
        url = settings.site_url + quote(path)
        return f'"{escape(url)}"'.encode(), alternates(url).encode()

    changes = changes_lists(
        settings, history, {n for n, v in recorded.items() if CHANGES_FILE in v.files.paths}
    )
    plan = {}
    for version in (*history.versions, Listed("", "")):
        if version.name not in recorded:
            continue
        is_ours = recorded[version.name].is_ours
        plan[version.name] = Finish(
            settings,
            history,
            version,
            canonical[version.name] if settings.site_url and (is_ours or upgrade) else {},
            tags_for,
            changes.get(version.name, ""),
            rewrites.of_version(version.name),
            None if is_ours else upgrade,
        )
    return plan


def finish_built(cache: Cache, finish: Finish, built: BuiltEdition, recorded: Recorded) -> dict[str, Blob]:
    """Return a built version's finished files with its Markdown copies, by path within the version.

    A finished page is the built one with patches, so it is neither read nor copied here.
    """
    links: dict[str, list[Patch]] = {}
    if rewrite := finish.rewrite:
        slot = f"link patches/{finish.settings.language}/{finish.version.name}"
        links = cache.remember(slot, built.key + rewrite.key, lambda: _all_link_patches(rewrite, built.files))
    files = dict(built.files)
    for path, patches in links.items():
        files[path] = built.files[path].patched(patches)
    reading = recorded.reading
    for url, page in reading.pages.items():
        path = urls.file_of(url)
        if patches := finish.canonical_patches(url, reading.canonical_places.get(url)):
            files[path] = built.files[path].patched([*patches, *links.get(path, ())])
        files.setdefault(markdown_name(path), reading.copies[page.article])
    if finish.changes:
        files[CHANGES_FILE] = Blob.of(finish.with_changes(files[CHANGES_FILE].read()))
    return files


def link_patches(rewrite: Rewrite | None, html: bytes) -> list[Patch]:
    """Return the patches that rewrite a page's links. Without a rewrite, they undo any earlier one."""
    if rewrite and not rewrite.may_change(html):
        return []
    text = html.decode(errors="surrogateescape")
    patches = []
    characters = offset = 0
    for span, new in rewrite.edits(text) if rewrite else restoring_edits(text):
        start = offset + len(_encoded(text[characters : span.start]))
        offset = start + len(_encoded(text[span.start : span.end]))
        characters = span.end
        patches.append((start, offset, _encoded(new)))
    return patches


def _all_link_patches(rewrite: Rewrite, files: Mapping[str, Blob]) -> dict[str, list[Patch]]:
    found = {
        path: link_patches(rewrite, blob.read()) for path, blob in files.items() if path.endswith(".html")
    }
    return {path: patches for path, patches in found.items() if patches}


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
