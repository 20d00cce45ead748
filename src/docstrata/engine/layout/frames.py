"""The page around an article, rendered once for all pages of the same shape."""

import copy
import re
from types import SimpleNamespace
from typing import Any

from mkdocs.structure.pages import Page

from docstrata.engine.articles import H1
from docstrata.engine.layout.placeholders import placeholder
from docstrata.theme.context import is_landing, markdown_url

# What `e`, `striptags` or `tojson` would change. Such a value is part of the shape, instead of a placeholder.
_FILTERED = re.compile(r"""[<>&"']|\s\s|^\s|\s$|[^\S ]""")
UNREAD_META = {
    *("id", "slug", "sidebar_label", "sidebar_position", "tags", "displayed_sidebar"),
    *("custom_edit_url", "hide_title", "toc_min_heading_level", "toc_max_heading_level"),
    *("post", "last_update", "date", "authors"),
}
"""Front matter that no template reads. Any other key makes a shape of its own."""
_WRITTEN_META = ("title", "description", "byline", "keywords")
_READ_THE_EDIT_URL = {"content.action.view", "content.action.agents"}
"""The features that make another URL out of a page's edit URL. The second is MaterialX's."""


def shows_place(features: list[str]) -> bool:
    """Tell whether the frame itself shows the section that a page is in."""
    return "navigation.tabs" in features or "navigation.path" in features


class StandIn:
    """A stand-in for a page, with a placeholder for each value that a template only writes out."""

    def __init__(self, page: Page, features: list[str]) -> None:
        self._page = page
        self.values: dict[str, str] = {"content": page.content or ""}
        self.links: dict[str, str] = {}
        text = self._text
        meta = {key: value for key, value in page.meta.items() if key not in UNREAD_META}
        meta |= {key: text(f"meta.{key}", meta[key]) for key in _WRITTEN_META if key in meta}
        has_title = H1 in self.values["content"]
        first = next(iter(page.toc), None)
        reads_edit_url = not _READ_THE_EDIT_URL.isdisjoint(features)
        self._fields: dict[str, Any] = {
            "meta": meta,
            "title": text("title", page.title),
            "content": page.content if is_landing(page) else H1 * has_title + placeholder("content"),
            "markdown_url": text("markdown", markdown_url(page)),
            "canonical_url": text("canonical", page.canonical_url),
            "edit_url": page.edit_url if reads_edit_url else text("edit", page.edit_url),
            "toc": [SimpleNamespace(url=self._link("first heading", first.url))] if first else [],
            "previous_page": self._neighbour("previous", page.previous_page),
            "next_page": self._neighbour("next", page.next_page),
        }
        self.shape = repr(self._fields), page.is_homepage, shows_place(features) and id(page.parent or page)

    def page(self) -> Page:
        stand_in = copy.copy(self._page)
        vars(stand_in).update(self._fields)
        return stand_in

    def _text(self, name: str, value: Any) -> Any:
        if not isinstance(value, str) or not value or _FILTERED.search(value):
            return value
        self.values[name] = value
        return placeholder(name)

    def _link(self, name: str, url: str) -> str:
        self.links[name] = url
        return placeholder("link", name)

    def _neighbour(self, name: str, page: Page | None) -> SimpleNamespace | None:
        return page and SimpleNamespace(url=self._link(name, page.url), title=self._text(name, page.title))  # type: ignore[return-value]
