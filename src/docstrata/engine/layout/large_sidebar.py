"""The sidebar of a large version. Whole on every page, it would grow with the square of the pages."""

import json
from typing import Any

from mkdocs.structure.nav import Navigation

from docstrata.core.settings import Settings
from docstrata.engine.layout.placeholders import Form, placeholder
from docstrata.engine.layout.sidebar import Sidebar, View

PRUNE = "navigation.prune"
_LARGE = 150
_AROUND_THE_PAGE = 20
_ELSEWHERE = 6


def is_large(settings: Settings, nav: Navigation) -> bool:
    return len(nav.pages) > _LARGE and not settings.options.get("full_sidebar", bool, False)


class NamedSidebar(Sidebar):
    """Each entry carries its name, by which a script finds it in the whole sidebar."""

    def whole(self) -> str:
        """Return the whole sidebar as JSON, with no page active and with links from the version's folder."""
        return json.dumps(self.fill("", None, ""))

    def _cut(self, output: str, path: str) -> Form:
        return Form(output.replace("<li ", f'<li data-entry="{path}" ', 1))


class LargeSidebar(NamedSidebar):
    """Closed sections are links to their first page, and long lists show the part around the page.

    Both work without JavaScript. With it, they open in place, from one file that holds the whole sidebar.
    """

    def __init__(self, *arguments: Any, file: str) -> None:
        self._file = file
        super().__init__(*arguments)

    def _cut(self, output: str, path: str) -> Form:
        if not path:
            output = output.replace("<nav ", f'<nav data-sidebar="{placeholder("url", self._file)}" ', 1)
        return super()._cut(output, path)

    def _list(self, view: View, name: str) -> str:
        paths, at = self._lists[name], self._active(view, name)
        parent = self._entries[paths[0]][2]
        if at is None and parent is not None and not parent.active:
            start, end = 0, _ELSEWHERE
        else:
            start = max(0, min((at or 0) - _AROUND_THE_PAGE, len(paths) - 2 * _AROUND_THE_PAGE))
            end = start + 2 * _AROUND_THE_PAGE + 1
        before = self._more(view, paths, 0, start - 1, start - 1) if start else ""
        after = self._more(view, paths, end, len(paths) - 1, end) if end < len(paths) else ""
        return before + self._run(view, name, start, end) + after

    def _more(self, view: View, paths: list[str], first: int, last: int, near: int) -> str:
        item = self._entries[paths[near]][0]
        while item.children:
            item = item.children[0]
        return (
            f'<li class="md-nav__item" data-entry="{paths[first]}" data-last="{paths[last]}">'
            f'<a href="{self._url(getattr(item, "url", ""), view.url)}" class="md-nav__link">'
            f'<span class="md-ellipsis">… +{last - first + 1}</span></a></li>'
        )
