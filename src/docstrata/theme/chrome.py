"""The settings for what stands around every page: the top bar, the footer and the announcement."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple
from urllib.parse import urlsplit

from docstrata.core import urls
from docstrata.core.settings import Section, Settings

_ROOT_LINK = re.compile(r"""(?:(?<=\shref=["'])|(?<=\ssrc=["']))(/(?!/)[^"'<>]*)""")
_SCHEMES = ("http", "https", "mailto", "tel", "irc", "ircs", "matrix", "xmpp")


class Entry(NamedTuple):
    """A link, a menu of links, or in the footer a line of text."""

    label: str
    href: str = ""
    """A full URL, or a path from the site's root with its leading slash."""
    items: tuple["Entry", ...] = ()


class Chrome(NamedTuple):
    navbar: tuple[Entry, ...]
    footer: tuple[Entry, ...]
    announcement: tuple[str, ...]
    """The announcement's HTML, split so that every second piece is a path from the site's root."""
    head: tuple[str, ...]
    """The HTML for the head of every page, split in the same way."""

    def hrefs(self) -> Iterator[str]:
        for entry in (*self.navbar, *self.footer):
            yield from (link.href for link in (entry, *entry.items) if link.href)
        yield from map(unescape, self.announcement[1::2])


def chrome_of(settings: Settings) -> Chrome:
    options = settings.options
    navbar = tuple(_navbar_entry(entry) for entry in _sections(options, "navbar"))
    columns = []
    for column in _sections(options, "footer"):
        column.allow_only({"title", "items"})
        columns.append(
            Entry(_text(column, "title"), "", tuple(map(_footer_item, _sections(column, "items"))))
        )
    announcement = _announcement(options.get("announcement", str, "").strip())
    return Chrome(
        navbar, tuple(columns), announcement, cut_at_root_links(options.get("head", str, "").strip())
    )


def cut_at_root_links(html: str) -> tuple[str, ...]:
    return tuple(_ROOT_LINK.split(html))


def script_url(settings: Settings, key: str) -> str:
    href = settings.options.get(key, str, "")
    return href and _href(settings.options, key)


def _navbar_entry(entry: Section) -> Entry:
    if "items" not in entry.values:
        return _link(entry)
    entry.allow_only({"label", "items"})
    return Entry(_label(entry), "", tuple(map(_link, _sections(entry, "items"))))


def _sections(parent: Section, key: str) -> list[Section]:
    entries = parent.get(key, list, [])
    if wrong := [entry for entry in entries if not isinstance(entry, dict)]:
        raise parent.error(
            key, f"must be a list of mappings, such as {{label: Docs, href: /}}, not {wrong[0]!r}"
        )
    return [Section(entry, (*parent.path, key), parent.file, parent.text) for entry in entries]


def _footer_item(entry: Section) -> Entry:
    return Entry(_label(entry)) if entry.values.keys() == {"label"} else _link(entry)


def _link(entry: Section) -> Entry:
    entry.allow_only({"label", "href"})
    return Entry(_label(entry), _href(entry, "href"))


def _label(entry: Section) -> str:
    if not (label := _text(entry, "label")):
        raise entry.error("label", f"is missing in {dict(entry.values)!r}")
    return label


def _text(entry: Section, key: str) -> str:
    value = entry.values.get(key)
    return str(value) if type(value) is int else entry.get(key, str, "")


def _href(entry: Section, key: str) -> str:
    href = entry.get(key, str, "").strip()
    if href and urls.is_local(href):
        return href if href.startswith(("/", "#")) else "/" + href
    try:
        if href.startswith("//") or urlsplit(href).scheme in _SCHEMES:
            return href
    except ValueError:
        pass
    raise entry.error(key, f"must be a path from the site's root or a full URL, not {href!r}")


def _announcement(text: str) -> tuple[str, ...]:
    if not text:
        return ()
    import pyromark

    return cut_at_root_links(pyromark.html(text).strip())
