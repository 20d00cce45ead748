"""In LinkChecker's own process: quicker ways to read a page and to pass over a link that it knows."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

from linkcheck.checker.urlbase import UrlBase
from linkcheck.director import checker
from linkcheck.htmlutil import htmlsoup, linkparse
from selectolax.lexbor import LexborHTMLParser, LexborNode

_UPWARDS = re.compile(r"((?:\.\./)*)(\w[^:]*|)")


def tune(with_anchors: bool) -> None:
    wanted = [linkparse.LinkTags, {"base": ["href"]}, *[linkparse.AnchorTags] * with_anchors]
    selector = ",".join(f"{tag or ''}[{name}]" for tags in wanted for tag in tags for name in tags[tag])
    htmlsoup.make_soup = partial(_read, htmlsoup.make_soup, selector)
    UrlBase.add_url = _once_each(UrlBase.add_url, with_anchors)
    checker.QUEUE_POLL_INTERVALL_SECS = 0.02  # Each thread waits this long at the end.


def _read(stock: Callable[..., Any], selector: str, content: bytes, from_encoding: str | None = None) -> Any:
    if (from_encoding or "").lower() != "utf-8" or content.decode(errors="ignore").encode() != content:
        return stock(content, from_encoding)  # It has to find the encoding out.
    return _Page(content, selector)


class _Page:
    """As much of Beautiful Soup as LinkChecker uses, with only the elements that it has a use for."""

    original_encoding = "utf-8"

    def __init__(self, content: bytes, selector: str) -> None:
        self._tree, self._selector = LexborHTMLParser(content), selector

    def find(self, tag: str, attrs: dict[str, Any]) -> bool:
        """Look for the `meta` element that forbids following links, which is all that LinkChecker asks."""
        found = map(_attributes, self._tree.css(f'{tag}[name="{attrs["name"]}"]'))
        return any(attrs["content"].search(own.get("content", "")) for own in found)

    def find_all(self, _: bool) -> Iterator[SimpleNamespace]:
        for node in self._tree.css(self._selector):
            yield SimpleNamespace(name=node.tag, attrs=_attributes(node), text="", sourceline=0, sourcepos=0)


def _attributes(node: LexborNode) -> dict[str, str]:
    return {name: value or "" for name, value in node.attributes.items()}


def _once_each(add_url: Callable[..., None], with_anchors: bool) -> Callable[..., None]:
    """Pass over known links. The sidebar repeats them on every page, and each would be worked out anew."""
    seen = set()

    def add_new_url(page: Any, url: str | None, **details: Any) -> None:
        link = (url if with_anchors else url and url.partition("#")[0]) or ""
        is_plain = link and not details.get("base") and not details.get("parent") and page.url.endswith("/")
        if is_plain and (steps := _UPWARDS.fullmatch(link)) and "?" not in page.url and "#" not in page.url:
            key = page.url.rsplit("/", len(steps[1]) // 3 + 1)[0], steps[2]
        else:
            key = "" if link.startswith(("https://", "http://")) else page.url, link
        if key not in seen:
            seen.add(key)
            add_url(page, url, **details)

    return add_new_url
