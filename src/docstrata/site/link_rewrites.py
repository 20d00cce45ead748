"""The links that finishing changes in built pages: replaced URLs, and links pinned to a release's tag.

Only URLs in attributes change. Each original stays beside its attribute, so that a page can be finished again
under other settings, or restored.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape, unescape
from typing import NamedTuple

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.core.edits import Span, replace_spans
from docstrata.core.settings import Settings
from docstrata.dialects.url_attributes import kind_of, url_spans
from docstrata.site.link_pins import Code, open_code, pin
from docstrata.site.link_replacements import Replacements, read_replacements
from docstrata.site.repositories import read_repositories
from docstrata.sources.model import Listed

ORIGINAL = "data-original-"
"""With the name of a changed attribute, this names the one that holds its first value."""

_ATTRIBUTES = r"""(?>[^>"']++|(?<==)"[^"]*+"|(?<==)'[^']*+'|["'])*+"""
_MARKUP = re.compile(
    rf"<!--.*?(?:-->|\Z)|<(?P<raw>script|style|textarea|title)\b(?P<of_raw>{_ATTRIBUTES})>.*?(?:</(?P=raw)|\Z)"
    rf"|<(?P<element>[a-z][^\s/>]*+)(?P<attributes>{_ATTRIBUTES})(?:>|\Z)",
    re.IGNORECASE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|\S++))?""")
_REWRITTEN = re.compile(
    rf"""(?<![\w:-])([\w:]++)="[^"]*+" {ORIGINAL}\1=("[^"]*+"|'[^']*+'|[^\s>]++)""", re.IGNORECASE
)
_ENTITY = re.compile(r"&#?\w+;")
_NOT_CONTENT = re.compile(r"""\bmd-content__button\b|\brel=["']?(?:canonical|edit)\b""")
"""Finishing sets the canonical URL by itself, and a tag cannot be edited."""


@dataclass(frozen=True)
class Rewrite:
    """What happens to the links of one version."""

    version: str
    replacements: Replacements
    codes: Sequence[Code]
    """The repositories to whose tags its links are pinned."""

    @cached_property
    def key(self) -> str:
        """Changes whenever a result of this object can."""
        pins = []
        for code in self.codes:
            if ref := code.release_refs.get(self.version):
                pins.append((code.repository.url, code.refs.default_branch, ref, code.refs.resolve(ref)))
        return disk.digest(repr((self.replacements, pins)))

    def url(self, url: str) -> str:
        url = self.replacements.apply(url)
        for code in self.codes:
            if pinned := pin(code, self.version, url):
                return pinned.url
        return url

    def may_change(self, html: bytes) -> bool:
        """Tell quickly whether `edits` is worth calling."""
        return bool(self._needles.search(html.decode(errors="replace")))

    def edits(self, html: str) -> list[tuple[Span, str]]:
        """Return the edits that finish a page, whether or not it has been finished before."""
        return _tag_edits(html, self._needles, self._edit_attributes)

    @cached_property
    def _needles(self) -> re.Pattern[str]:
        """Matches an earlier rewrite, and a part of each URL that can change which no escape can hide."""
        olds = (re.split(r"""[&<>"']""", old)[0] for old in self.replacements.old_urls)
        paths = (f"/(?i:{re.escape(code.repository.path)})/" for code in self.codes)
        return re.compile("|".join([ORIGINAL, *map(re.escape, olds), *paths]))

    def _edit_attributes(self, element: str, attributes: str) -> str:
        def edited(match: re.Match[str]) -> str:
            name, written = match.groups()
            if not written or not kind_of(element, name):
                return match[0]
            old = _value_of(written)
            urls = ((span, old[span.start : span.end].strip()) for span in url_spans(name, old))
            changes = [(span, _inert(self.url(url))) for span, url in urls if self.url(url) != url]
            if not changes:
                return match[0]
            return f'{name}="{escape(replace_spans(old, changes))}" {ORIGINAL}{name}={written}'

        attributes = _restored(attributes)
        return attributes if _NOT_CONTENT.search(attributes) else _ATTRIBUTE.sub(edited, attributes)


class LinkRewrites(NamedTuple):
    replacements: Replacements
    codes: Sequence[Code]
    releases: Sequence[str]

    def of_version(self, name: str) -> Rewrite | None:
        """Return the rewrite for a version, or None if none of its links can change."""
        codes = self.codes if name in self.releases else ()
        return Rewrite(name, self.replacements, codes) if self.replacements.entries or codes else None


def link_rewrites(
    settings: Settings, cache: Cache, versions: Sequence[Listed], refresh: bool = False
) -> LinkRewrites:
    """Read the settings, and fetch the releases' tags that the cache lacks, if git can reach them."""
    releases = [version.name for version in versions if not version.unreleased]
    codes = [open_code(repository, cache, releases, refresh) for repository in read_repositories(settings)]
    return LinkRewrites(read_replacements(settings), codes, releases)


def restoring_edits(html: str) -> list[tuple[Span, str]]:
    """Return the edits that undo any earlier rewrite of a page."""
    if ORIGINAL not in html:
        return []
    return _tag_edits(html, _REWRITTEN, lambda _, attributes: _restored(attributes))


def urls_in(html: str) -> Iterator[str]:
    """Find each URL of a page that a rewrite could change, as it was before any."""
    for tag in _MARKUP.finditer(html):
        element, attributes = tag["element"] or tag["raw"], tag["attributes"] or tag["of_raw"]
        if not attributes or _NOT_CONTENT.search(attributes):
            continue
        for name, written in _ATTRIBUTE.findall(_restored(attributes)):
            if kind_of(element, name):
                value = _value_of(written)
                yield from (value[span.start : span.end].strip() for span in url_spans(name, value))


def _tag_edits(
    html: str, needles: re.Pattern[str], edit: Callable[[str, str], str]
) -> list[tuple[Span, str]]:
    """Give `edit` the name and the attributes of each start tag that holds a needle."""
    edits = []
    for tag in _MARKUP.finditer(html):
        start, end = tag.span("attributes" if tag["element"] else "of_raw")
        if start < end and needles.search(html, start, end):
            attributes = edit(tag["element"] or tag["raw"], html[start:end])
            if attributes != html[start:end]:
                edits.append((Span(start, end), attributes))
    return edits


def _restored(attributes: str) -> str:
    return _REWRITTEN.sub(r"\1=\2", attributes)


def _inert(url: str) -> str:
    """Encode the characters that would end a URL within `srcset` or `style`."""
    return url.replace(" ", "%20").replace('"', "%22").replace("'", "%27")


def _value_of(written: str) -> str:
    """Take off the quotes and resolve the entities. A browser leaves the `&copy` of `?a=1&copy=2` alone."""
    text = written[1:-1] if written.startswith(('"', "'")) else written
    return _ENTITY.sub(lambda match: unescape(match[0]), text)
