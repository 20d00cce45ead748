"""The cache of rendered pages. Each distinct page is rendered once, for all versions and all builds."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from docstrata.core.cache import Cache
from docstrata.dialects.article import SearchSection
from docstrata.dialects.model import Document, Reference

DOCUMENTS = "documents"
_HELD_BYTES = 16_000_000


class Rendered(NamedTuple):
    document: Document
    sections: tuple[SearchSection, ...]
    fixed: tuple[Reference, ...] = ()
    """URLs that stay as they were written."""


@lru_cache(maxsize=1)
def document_cache(folder: Path) -> Cache:
    """Return the part of the cache in `folder` that holds them. The versions in one process share it."""
    return Cache(folder / DOCUMENTS, _HELD_BYTES)


def remembered(
    cache: Cache, key: str, render: Callable[[], Rendered], digest_of: Callable[[str], str | None]
) -> Rendered:
    """Return the page that was rendered for this key with the same includes, or render it now.

    `digest_of` tells what `Document.reads` would now hold for a file that the page includes.
    """
    documents = document_cache(cache.folder)
    while True:
        rendered: Rendered | None = documents.load(key)
        if rendered is None:
            rendered = render()
            documents.save(key, "", rendered)
            return rendered
        now = {origin: digest_of(origin) for origin in rendered.document.reads}
        if now == rendered.document.reads:
            return rendered
        # The same text with other includes is another document, in a slot that is named after them.
        key += repr(now)
