"""The page that best takes the place of one that is gone."""

import re
from collections.abc import Iterable

from docstrata.core import urls
from docstrata.publish.layout import Layout
from docstrata.site.result import Site
from docstrata.sources.model import LATEST
from docstrata.sources.versions import nearest_version, removed_versions


def to_successors(site: Site, layout: Layout, pages: set[str], retired: dict[str, str]) -> dict[str, str]:
    """Return where each retired page is to lead, unless one of `pages` or the site has taken its path."""
    gone = {path: url for path, url in retired.items() if path not in pages and path not in site.files}
    if not gone:
        return {}
    names = {entry.name for entry in site.versions}
    homes = (url for url in site.redirects if layout.name(url) in names)
    successors = _Successors(layout, site, [*map(urls.url_of, pages), *homes])
    return {path: successors.of(url) for path, url in gone.items()}


class _Successors:
    def __init__(self, layout: Layout, site: Site, pages: Iterable[str]) -> None:
        """`pages` are the URLs of the branch's real pages."""
        self._layout, self._versions = layout, site.versions
        self._removed = removed_versions(site.settings)
        self._names = {name for entry in site.versions for name in entry.names}
        self._pages: dict[str, str] = {}
        self._first_below: dict[str, str] = {}
        self._by_last_part: dict[tuple[str, str], list[str]] = {}
        for url in sorted(pages, key=lambda url: (url.count("/"), url)):
            self._pages[key := _plain(url)] = url
            self._by_last_part.setdefault((self._folder(url), _last_part(key)), []).append(url)
            for parent in _parents(key):
                self._first_below.setdefault(parent, url)

    def of(self, url: str) -> str:
        """Return the same page in the nearest version, else one of that name, its section or the home."""
        url = self._in_a_version(url)
        key, folder = _plain(url), self._folder(url)
        if key in self._pages:
            return self._pages[key]
        if folder and len(namesakes := self._by_last_part.get((folder, _last_part(key)), [])) == 1:
            return namesakes[0]
        found = (
            self._pages.get(parent) or self._first_below.get(parent)
            for parent in (key, *_parents(key))
            if parent
        )
        return next(filter(None, found), "")

    def _in_a_version(self, url: str) -> str:
        home, name, rest = self._layout.split(url)
        if name in self._names or not (name or home) or _plain(url) in self._pages:
            return url
        if name in self._removed or re.match(r"v?[0-9]+\.[0-9x]", name):
            return f"{home}{nearest_version(name, self._versions)}/{rest}"
        is_unversioned = name and any(
            _plain(home + name) in known for known in (self._first_below, self._pages)
        )
        return url if is_unversioned else f"{home}{LATEST}/{url[len(home) :]}"

    def _folder(self, url: str) -> str:
        home, name, _ = self._layout.split(url)
        return f"{home}{name}/" if name in self._names else ""


def _plain(url: str) -> str:
    """Return a URL in the form by which pages are compared.

    `a/b.html` and `a/b/` are one page, as sites switch between the two forms.
    """
    return url and url.removesuffix(".html").removesuffix("/") + "/"


def _last_part(key: str) -> str:
    return re.sub("[-_ ]", "", key[:-1].rpartition("/")[2]).casefold()


def _parents(key: str) -> list[str]:
    return [key[: index + 1] for index in range(len(key) - 2, 0, -1) if key[index] == "/"]
