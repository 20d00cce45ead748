"""The search files that span versions, derived from each version's own `search_index.json`.

That file is read as the search plugin and any later plugin left it, so what they exclude or add holds here.
"""

import json
import marshal
import re
from collections.abc import Iterable, Mapping
from functools import partial
from html import unescape
from typing import Protocol
from urllib.parse import quote, unquote

from docstrata.core import disk
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.sources.model import LATEST
from docstrata.theme.paths import HISTORY, SEARCH_INDEX

FORMAT = 1
"""A release that stays as published reads the headings with the script that it was published with."""
_UNSEEN = re.compile("</?[a-z][^<>]*>|\u200b")
"""Tags, and the zero-width spaces that mark the ends of Chinese words."""

Entry = tuple[str, str]
"""The anchor and the title of a section, as the index has them. A page's own entry has no anchor."""
PageOutline = tuple[str, object, tuple[Entry, ...]]
"""A page's URL, its boost or None, and its entries."""


class Index(Protocol):
    """A version's `search_index.json`. It is read only if the cache does not know its digest."""

    @property
    def digest(self) -> str: ...

    def read(self) -> bytes: ...


def search_files(
    settings: Settings, cache: Cache, indexes: Mapping[str, Index], latest: str | None
) -> dict[str, Blob]:
    """Make the list of all versions' headings and the unversioned pages' index, by path within the site.

    `indexes` are by version name, in the order of versions.json. The unversioned pages have the empty name.
    """
    slot = f"search/{settings.language}"
    outlines = {
        name: cache.remember(f"{slot}/outline/{name}", index.digest, partial(_outline, index))
        for name, index in indexes.items()
    }
    outlines = {name: outline for name, outline in outlines.items() if outline}
    key = repr([(name, disk.digest(outline)) for name, outline in outlines.items()])
    headings = cache.remember(f"{slot}/headings", key, partial(_headings, outlines))
    files = {f"{settings.prefix}{HISTORY}headings.json": headings}
    if latest and latest in outlines and "" in outlines:
        own, docs, folder = indexes[""], indexes[latest], f"{settings.prefix}{LATEST}/"
        key = repr((own.digest, docs.digest, folder))
        files[SEARCH_INDEX] = cache.remember(f"{slot}/root", key, partial(_joined, own, docs, folder))
    return files


def _outline(index: Index) -> bytes:
    """Reduce an index to its marshalled page outlines, which most edits leave as they are.

    The result is empty for an index in another format than MkDocs', which some themes and plugins write.
    """
    entries: dict[str, list[Entry]] = {}
    boosts: dict[str, object] = {}
    try:
        for entry in json.loads(index.read())["docs"]:
            url, _, anchor = entry["location"].partition("#")
            if url not in entries:
                entries[url], boosts[url] = [], entry.get("boost")
            entries[url].append((anchor, str(entry["title"])))
    except (ValueError, KeyError, TypeError, AttributeError):
        return b""
    # Only marshal's second format gives equal bytes for equal values.
    return marshal.dumps([(url, _number(boosts[url]), tuple(own)) for url, own in entries.items()], 2)


def _headings(outlines: Mapping[str, bytes]) -> Blob:
    """List each distinct title and heading once, with the runs of versions that have it."""
    versions_of: dict[PageOutline, list[int]] = {}
    for position, outline in enumerate(outlines.values()):
        for page in marshal.loads(outline):
            versions_of.setdefault(page, []).append(position)

    pages: dict[tuple[str, str, object], dict[Entry, set[int]]] = {}
    for (url, boost, entries), positions in versions_of.items():
        first_anchor, title = entries[0]
        sections = pages.setdefault((url, title, boost), {})
        for entry in entries if first_anchor else (("", ""), *entries[1:]):
            sections.setdefault(entry, set()).update(positions)

    rows = []
    for (url, title, boost), sections in pages.items():
        headings = [(unquote(anchor), _plain(text), _runs(at)) for (anchor, text), at in sections.items()]
        rows.append((unquote(url), _plain(title), headings, boost))
    content = {"format": FORMAT, "versions": list(outlines), "pages": rows}
    return Blob.of(json.dumps(content, separators=(",", ":")))


def _joined(own: Index, latest: Index, folder: str) -> Blob:
    """Add the latest release's entries to the unversioned pages' index, so that they find the docs too."""
    index = json.loads(own.read())
    start = quote(folder)
    for entry in json.loads(latest.read())["docs"]:
        index["docs"].append(entry | {"location": start + entry["location"]})
    return Blob.of(json.dumps(index, separators=(",", ":")))


def _runs(positions: Iterable[int]) -> list[list[int]]:
    """Turn numbers into the first and the last of each stretch without a gap."""
    runs: list[list[int]] = []
    for position in sorted(positions):
        if runs and runs[-1][1] == position - 1:
            runs[-1][1] = position
        else:
            runs.append([position, position])
    return runs


def _number(boost: object) -> float | None:
    return boost if isinstance(boost, int | float) and 0 <= boost < float("inf") else None


def _plain(html: str) -> str:
    return unescape(_UNSEEN.sub("", html))
