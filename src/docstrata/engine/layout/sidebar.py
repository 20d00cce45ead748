"""Material's sidebar, with each entry rendered once for each state that it can be in."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from docstrata.engine.layout.placeholders import Form, placeholder
from docstrata.engine.layout.templates import ENTRY, OPEN_PARTS
from docstrata.engine.navigation import all_entries

SHOWN_META = ("icon", "status", "subtitle")
"""The front matter that Material shows in an entry."""
SHOWN_ATTRIBUTES = ("typeset", "encrypted")
"""The attributes that plugins set on a page, and that Material shows in an entry."""


class View(NamedTuple):
    """The page that the sidebar is filled for."""

    url: str
    page: Page | None
    contents: str
    place: str
    """Equal for pages that have the same links to all others."""
    trail: list[Any]
    """The page and the sections above it."""


class Sidebar:
    def __init__(
        self,
        env: jinja2.Environment,
        nav: Navigation,
        context: dict[str, Any],
        url: Callable[[str, str], str],
    ) -> None:
        self._url = url
        self._context = context | {"nav": nav, ENTRY: self._note}
        self._macros = env.get_template("partials/nav-item.html")
        self._idle = self._macros_for(None)
        self._entries: dict[str, tuple[Any, int, Any]] = {}
        self._lists: dict[str, list[str]] = {}
        self._places: dict[int, tuple[str, int]] = {}
        self._forms: dict[tuple[str, bool, bool], Form] = {}
        self._plain: dict[tuple[bool, bool], Form] = {}
        self._closed: dict[tuple[str, bool, str], dict[int, str]] = {}
        self._top = self._cut(
            env.get_template("partials/nav.html").render(self._context | {"page": None}), ""
        )
        targets = [item.url + "x" * item.is_link for item in all_entries(nav) if not item.is_section]
        self._folders = {url[: i + 1] for url in targets for i, char in enumerate(url[:-1]) if char == "/"}

    def fill(self, url: str, page: Page | None, contents: str) -> str:
        """Return the sidebar for the active page, which is at `url`."""
        # Pages in one folder have the same links to all others, unless one of those lies below the page.
        is_leaf = url.endswith("/") and url not in self._folders
        place = url[:-1].rpartition("/")[0] + "/*" if is_leaf else url
        trail = [page, *page.ancestors] if page else []
        return self._top.fill(partial(self._content, View(url, page, contents, place, trail)))

    def _macros_for(self, page: object) -> Any:
        """Return Material's macros for an entry, which leave the page's contents open."""
        open_parts = SimpleNamespace(page=page, nav=self._context["nav"])
        return self._macros.make_module(self._context | {"page": page, OPEN_PARTS: open_parts})

    def _content(self, view: View, kind: str, value: str) -> str:
        if kind == "url":
            return self._url(value, view.url)
        return view.contents if kind == "contents" else self._list(view, value)

    def _cut(self, output: str, path: str) -> Form:
        return Form(output)

    def _list(self, view: View, name: str) -> str:
        return self._run(view, name, 0, len(self._lists[name]))

    def _run(self, view: View, name: str, start: int, end: int) -> str:
        """Return a stretch of a list's entries.

        All but the active one are the same for the page's neighbours.
        """
        paths = self._lists[name]
        is_open = (parent := self._entries[paths[0]][2]) is not None and parent.active
        if (closed := self._closed.get(key := (name, is_open, view.place))) is None:
            closed = self._closed[key] = {}
        active, entries = self._active(view, name), []
        for index in range(start, min(end, len(paths))):
            if index == active:
                entry = self._entry(view, paths[index], is_open)
            elif (entry := closed.get(index, "")) == "":
                entry = closed[index] = self._entry(view, paths[index], is_open)
            entries.append(entry)
        return "".join(entries)

    def _active(self, view: View, name: str) -> int | None:
        """Return the position in a list of the entry that leads to the page."""
        for item in view.trail:
            if (place := self._places.get(id(item))) and place[0] == name:
                return place[1]
        return None

    def _note(self, item: Any, path: str, level: int, parent: Any = None) -> str:
        """Stand in for Material's macro that renders an entry.

        A whole list of entries is one placeholder, which stands where its first entry would.
        """
        name = path.rpartition("_")[0]
        paths = self._lists.setdefault(name, [])
        if path not in self._entries:
            self._places[id(item)] = name, len(paths)
            self._entries[path] = item, level, parent
            paths.append(path)
        return placeholder("list", name) if path == paths[0] else ""

    def _entry(self, view: View, path: str, is_open: bool) -> str:
        item, level, parent = self._entries[path]
        page = view.page
        if not item.children and _is_plain(item):
            url = self._url(item.url, view.url)
            values = {"path": path, "title": str(item.title), "target": url, "contents": view.contents}
            return self._plain_entry(item, item is page).fill(lambda kind, _: values[kind])
        if item is page or (page and page.is_index and page.parent is item):
            macros = self._macros_for(page)
            form = self._cut(macros.render(item, path, level, parent), path)
        elif (key := (path, item.active, is_open and bool(item.children))) in self._forms:
            form = self._forms[key]
        else:
            form = self._forms[key] = self._cut(self._idle.render(item, path, level, parent), path)
        return form.fill(partial(self._content, view))

    def _plain_entry(self, item: Any, is_shown: bool) -> Form:
        """Return the form for an entry with no children or marks.

        Entries that have only a title and a URL differ in nothing else.
        """
        toc = item.toc.items if is_shown else []
        has_contents = bool(toc and (toc[0].level != 1 or toc[0].children))
        if (key := (is_shown, has_contents)) not in self._plain:
            contents = [SimpleNamespace(level=2)] * has_contents
            stand_in = SimpleNamespace(
                title=placeholder("title"), url=placeholder("target"), active=is_shown, toc=contents
            )
            macros = self._macros_for(stand_in if is_shown else None)
            self._plain[key] = self._cut(macros.render(stand_in, "", 1), placeholder("path"))
        return self._plain[key]


def can_be_remembered(nav: Navigation) -> bool:
    """Tell whether each entry looks the same on all pages but its own."""
    # A page that is listed twice is active in a section that is not. A blog's index stands for many pages.
    is_listed_once = len(set(map(id, nav.pages))) == len(nav.pages)
    return is_listed_once and not any(getattr(item, "pages", None) for item in all_entries(nav))


def state_of(nav: Navigation, config: MkDocsConfig) -> object:
    """Return what a sidebar shows, to notice when a plugin changes it between two pages."""
    extra = config.extra
    settings = (
        config.site_name,
        config.repo_url,
        config.repo_name,
        config.theme,
        extra.get("homepage"),
        extra.get("status"),
    )
    entries = [
        (id(item), item.title, getattr(item, "url", None), *map(getattr(item, "meta", {}).get, SHOWN_META))
        for item in all_entries(nav)
    ]
    return repr(settings), entries


def _is_plain(item: Any) -> bool:
    has_marks = any(getattr(item, name, None) for name in SHOWN_ATTRIBUTES)
    return not item.is_section and not has_marks and getattr(item, "meta", {}).keys().isdisjoint(SHOWN_META)
