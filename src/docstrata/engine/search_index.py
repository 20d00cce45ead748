"""A version's search index, as Material's plugin makes it."""

import json
from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from docstrata.engine.articles import Article

_END = "]}"


class SearchIndex:
    """Neighbouring versions share most pages, so the entries of the last one are kept, as JSON."""

    def __init__(self, plugin: Any, config: MkDocsConfig) -> None:
        plugin.on_config(config)
        self._index = plugin.search_index
        self._start: str = self._index.generate_search_index(None).removesuffix(_END)
        self._last: dict[object, str] = {}

    def of(self, pages: Iterable[tuple[Page, Article]]) -> str:
        known, self._last = self._last, {}
        for page, article in pages:
            meta = page.meta
            if not (meta.get("search") or {}).get("exclude"):
                read = meta.get("title", page.title), meta.get("tags"), meta.get("search")
                key = page.url, repr(read), article.sections
                self._last[key] = known.get(key) or self._entries(page, article)
        return self._start + ",".join(filter(None, self._last.values())) + _END

    def _entries(self, page: Page, article: Article) -> str:
        self._index.entries = []
        for anchor, title, text in article.sections:
            section = SimpleNamespace(id=anchor, title=[] if title is None else [title], text=[text])
            self._index.create_entry_for_section(section, (), page.url, page)
        return json.dumps(self._index.entries, separators=(",", ":"), default=str)[1:-1]
