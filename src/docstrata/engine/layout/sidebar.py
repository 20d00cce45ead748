"""Material's sidebar, with each entry rendered once for each state that it can be in."""

import posixpath
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import jinja2
from mkdocs.structure.nav import Navigation, _get_by_type
from mkdocs.structure.pages import Page

from docstrata.engine.layout.stencil import Stencil, hole

RECURSION = {
    # In Material's own templates, each call that renders an entry becomes a hole, as do the contents.
    "partials/nav.html": {
        '{% import "partials/nav-item.html" as item with context %}': "",
        "item.render(nav_item,": "entry(nav_item,",
    },
    "partials/nav-item.html": {
        "{{ render(item,": "{{ entry(item,",
        '{% include "partials/toc.html" %}': "{{ contents }}",
    },
}


class Sidebar:
    def __init__(
        self,
        env: jinja2.Environment,
        nav: Navigation,
        context: dict[str, Any],
        url: Callable[[str, str], str],
    ) -> None:
        self._url = url
        self._context = context | {"nav": nav, "entry": self._note, "contents": hole("contents")}
        self._macros = env.get_template("stencil/partials/nav-item.html")
        self._idle: Any = self._macros.make_module(self._context | {"page": None})
        self._entries: dict[str, tuple[Any, int, Any]] = {}
        self._lists: dict[str, list[str]] = {}
        self._places: dict[int, tuple[str, int]] = {}
        self._stencils: dict[tuple[str, bool, bool], Stencil] = {}
        self._plain: dict[tuple[bool, bool], str] = {}
        self._closed: dict[tuple[str, bool, str], str] = {}
        self._top = self._cut(
            env.get_template("stencil/partials/nav.html").render(self._context | {"page": None}), ""
        )
        leaves: list[Any] = _get_by_type(nav.items, object)
        targets = [item.url + "x" * item.is_link for item in leaves if not item.is_section]
        self._folders = {url[: i + 1] for url in targets for i, char in enumerate(url[:-1]) if char == "/"}

    def fill(self, url: str, page: Page | None, contents: str) -> str:
        """For the page that is active, at `url`."""
        # Pages in one folder have the same links to all others, unless one of those lies below the page.
        is_leaf = url.endswith("/") and url not in self._folders
        place = posixpath.dirname(url[:-1]) + "/*" if is_leaf else url

        def content(kind: str, value: str) -> str:
            if kind == "url":
                return self._url(value, url)
            if kind == "contents":
                return contents
            if kind == "list":
                return self._list(value, page, content)
            item, _, parent = self._entries[value]
            is_open = parent is not None and parent.active
            if item.active:
                return self._stencil(value, page, is_open).fill(content)
            if (key := (value, is_open, place)) not in self._closed:
                self._closed[key] = self._stencil(value, page, is_open).fill(content)
            return self._closed[key]

        return self._top.fill(content)

    def _cut(self, output: str, path: str) -> Stencil:
        return Stencil(output)

    def _list(self, name: str, page: Page | None, content: Callable[[str, str], str]) -> str:
        return "".join(content("entry", path) for path in self._lists[name])

    def _note(self, item: Any, path: str, level: int, parent: Any = None) -> str:
        """A whole list of entries is one hole, which stands where its first entry would."""
        name = path.rpartition("_")[0]
        paths = self._lists.setdefault(name, [])
        if path not in self._entries:
            self._places[id(item)] = name, len(paths)
            self._entries[path] = item, level, parent
            paths.append(path)
        return hole("list", name) if path == paths[0] else ""

    def _plain_entry(self, item: Any, is_shown: bool) -> str:
        """Entries that have only a title and a URL differ in nothing else."""
        toc = list(item.toc) if is_shown else []
        has_contents = bool(toc and (toc[0].level != 1 or toc[0].children))
        if (key := (is_shown, has_contents)) not in self._plain:
            contents = [SimpleNamespace(level=2)] * has_contents
            probe = SimpleNamespace(title=hole("title"), url=hole("target"), active=is_shown, toc=contents)
            macros: Any = self._macros.make_module(self._context | {"page": probe if is_shown else None})
            self._plain[key] = macros.render(probe, "", 1)
        return (
            self._plain[key]
            .replace(hole("target"), hole("url", item.url))
            .replace(hole("title"), str(item.title))
        )

    def _stencil(self, path: str, page: Page | None, is_open: bool) -> Stencil:
        item, level, parent = self._entries[path]
        if not item.children and _is_plain(item):
            return self._cut(self._plain_entry(item, item is page), path)
        if item is page or (page and page.is_index and page.parent is item):
            macros: Any = self._macros.make_module(self._context | {"page": page})
            return self._cut(macros.render(item, path, level, parent), path)
        key = path, item.active, is_open and bool(item.children)
        if key not in self._stencils:
            self._stencils[key] = self._cut(self._idle.render(item, path, level, parent), path)
        return self._stencils[key]


def _is_plain(item: Any) -> bool:
    return not item.is_section and getattr(item, "meta", {}).keys().isdisjoint(("icon", "status", "subtitle"))
