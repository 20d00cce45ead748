"""Finds the article and a few tags in a finished page, without parsing all of it.

The pages may come from Material, from MkDocs' built-in themes or from a minifier. Most of a page is its
sidebar, and most articles are known already, so a search for bytes saves nearly all of the work.
"""

import re
from html import unescape
from typing import NamedTuple

_ARTICLE_STARTS = (
    re.compile(rb"""md-content__inner\b"""),
    re.compile(rb"""role=["']?main\b"""),
    re.compile(rb"""md-main\b"""),
)
"""Attributes of the element that holds the content: in Material, in other themes, and in custom layouts."""
_LIKELY_STARTS = re.compile(rb"<main\b"), re.compile(rb"<article\b")
"""Other themes use these, but so do files that are no pages, such as coverage reports."""
_BODY = re.compile(rb"<body\b")
_LEADING_CHROME = re.compile(
    rb"""\s*(?:<div class=["']?ds-line\b.*?</div>|<a [^<>]*md-content__button.*?</a>)""", re.DOTALL
)
_TAG = re.compile(rb"""<[a-zA-Z][^\s<>]*+(?>[^<>"']++|"[^"]*+"|'[^']*+')*+>""")
_ATTRIBUTES = re.compile(rb"""([^\s"'<>/=]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s"'<>]+))?""")
_TITLE = re.compile(rb"<title>([^<]*)")
_CANONICAL = re.compile(rb"""rel=["']?canonical\b""")
_OPEN_GRAPH_URL = re.compile(rb"""og:url\b""")
_DESCRIPTION = re.compile(rb"""name=["']?description\b""")
_ROBOTS = re.compile(rb"""name=["']?robots\b""")
_REFRESH = re.compile(rb"""http-equiv=["']?refresh\b""")
_NEXT_PAGE = re.compile(rb"""rel=["']?next\b""")


class CanonicalPlace(NamedTuple):
    """Where a page states its canonical URL. Offsets count bytes, and spans include any quotes."""

    url: str
    start: int
    end: int
    tag_start: int
    tag_end: int
    open_graph: tuple[int, int] | None
    """The span of the same URL in the `og:url` tag."""


def find_article(html: bytes, is_page: bool = False) -> bytes | None:
    """Return HTML that starts with the element that holds the page's content.

    A file without the marks of a known theme is no page, unless `is_page` says so. Its body may then serve.
    """
    body = head_end(html)
    for pattern in _ARTICLE_STARTS + (_LIKELY_STARTS if is_page else ()):
        tag = _tag_with(pattern, html, body, len(html))
        if tag:
            return _without_surroundings(html, tag)
    if not is_page:
        return None
    return html[body:] if body else b"<body>" + html


def head_end(html: bytes) -> int:
    body = _BODY.search(html)
    return body.start() if body else 0


def find_canonical(html: bytes) -> CanonicalPlace | None:
    end = head_end(html)
    link = _tag_with(_CANONICAL, html, 0, end)
    href = _attribute(link, b"href")
    if link is None or href is None:
        return None
    content = _attribute(_tag_with(_OPEN_GRAPH_URL, html, 0, end), b"content")
    url = _value(href)
    open_graph = content.span(2) if content and _value(content) == url else None
    return CanonicalPlace(url, *href.span(2), *link.span(), open_graph)


def description_and_noindex(html: bytes) -> tuple[str, bool]:
    end = head_end(html)
    description = _attribute(_tag_with(_DESCRIPTION, html, 0, end), b"content")
    robots = _attribute(_tag_with(_ROBOTS, html, 0, end), b"content")
    return _value(description), "noindex" in _value(robots)


def next_link(html: bytes) -> str:
    """Return the link to the page that follows in the sidebar, or an empty text."""
    return _value(_attribute(_tag_with(_NEXT_PAGE, html, 0, len(html)), b"href"))


def redirect_link(html: bytes) -> str:
    """Return the link that a redirect page follows, or an empty text."""
    content = _attribute(_tag_with(_REFRESH, html, 0, len(html)), b"content")
    return _value(content).partition("=")[2].strip()


def shows_search_results(path: str, html: bytes) -> bool:
    """Tell the search page of MkDocs' or ProperDocs' readthedocs theme, which is no page of the docs."""
    return path == "search.html" and b"docs-search-results" in html


def window_title(html: bytes) -> str:
    title = _TITLE.search(html)
    return " ".join(unescape(title[1].decode(errors="replace")).split()) if title else ""


def _tag_with(pattern: re.Pattern[bytes], html: bytes, start: int, end: int) -> re.Match[bytes] | None:
    """Return the first tag in which the pattern matches. Text and code that quote it do not count."""
    for found in pattern.finditer(html, start, end):
        tag = _TAG.match(html, max(html.rfind(b"<", start, found.start() + 1), 0))
        if tag and tag.end() > found.start():
            return tag
        start = found.end()
    return None


def _attribute(tag: re.Match[bytes] | None, name: bytes) -> re.Match[bytes] | None:
    for attribute in _ATTRIBUTES.finditer(tag.string, *tag.span()) if tag else ():
        if attribute[1] == name and attribute[2]:
            return attribute
    return None


def _value(attribute: re.Match[bytes] | None) -> str:
    if attribute is None:
        return ""
    written = attribute[2].decode(errors="replace")
    return unescape(written[1:-1] if written[0] in "\"'" else written)


def _without_surroundings(html: bytes, tag: re.Match[bytes]) -> bytes:
    """Leave out the parts that name the version, so that versions which share an article share its hash."""
    start = tag.end()
    while chrome := _LEADING_CHROME.match(html, start):
        start = chrome.end()
    end = html.rfind(b"</article>", start) if tag[0].startswith(b"<article") else -1
    return tag[0] + html[start : end if end >= 0 else len(html)]
