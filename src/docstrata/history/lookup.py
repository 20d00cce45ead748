"""Finds the page that a user means by a source file, an id or a URL."""

import os
import posixpath
import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from docstrata.core.findings import UsageError
from docstrata.history.model import History
from docstrata.history.record import Page, Record


class Found(NamedTuple):
    version: str
    page: Page


def find_page(history: History, name: str, preferred: Sequence[str] = ()) -> Found | None:
    """Look in the version that the name holds, if any, then in `preferred`, then from the newest on."""
    is_url = re.match(r"https?://[\w.:-]+/", name)
    path = unquote(urlsplit(name).path) if is_url else name.replace(os.sep, "/")
    parts = [part for part in posixpath.normpath(path).split("/") if part not in ("", ".")]
    known = {alias: version.name for version in history.versions for alias in version.names}
    readings = [parts]
    named = []
    for index, part in enumerate(parts):
        version = known.get(part.removeprefix("version-"), "")
        if version in history.records:
            named.append(version)
            readings.append(parts[index + 1 :])
    # A source file may be named from any folder above the version's.
    if posixpath.splitext(path)[1] in (".md", ".mdx", ".markdown"):
        readings += [parts[index:] for index in range(1, len(parts))]
    versions = dict.fromkeys([*named, *preferred, *history.records])
    for reading in sorted(readings, key=len, reverse=True):
        for version in versions:
            if page := _page_at(history.records[version], "/".join(reading)):
                return Found(version, page)
    for version in versions:
        pages = [page for page in history.records[version].pages.values() if path in _last_parts(page)]
        if len(pages) == 1:
            return Found(version, pages[0])
    return None


def page_named(history: History, name: str, preferred: Sequence[str] = ()) -> Found:
    """Find a page, or fail with the closest name."""
    found = find_page(history, name, preferred)
    if found:
        return found
    names = {page.source or page.url for record in history.records.values() for page in record.pages.values()}
    close = get_close_matches(name, sorted(names), 1)
    raise UsageError(f"no version has a page {name}" + (f"; perhaps {close[0]}" if close else ""))


def _page_at(record: Record, path: str) -> Page | None:
    for page in record.pages.values():
        url = page.url.rstrip("/")
        names = [page.source, page.id, posixpath.splitext(page.source)[0], page.url + "index.html"]
        if path in (url, url.removesuffix(".html")) or (path and path in names):
            return page
    return None


def _last_parts(page: Page) -> tuple[str, ...]:
    file = posixpath.basename(page.source)
    return file, posixpath.splitext(file)[0], posixpath.basename(page.url.rstrip("/"))
