"""Whether a redirect is a move that can be written into the pages without a person's look."""

import re
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from docstrata.links.addresses import host_of

MANY = 3
"""If this many different pages land on one URL, that is a catch-all and no move."""

_INDEX = re.compile(r"(index|default|home)(\.\w+)?", re.I)
_LOCALE = re.compile(r"[a-z]{2}([-_][a-z]{2,4}){0,2}", re.I)
_VERSION = re.compile(
    r"(?<![a-z\d])(?:v?\d+(?:[._]\w+)*|latest|stable|current|master|main|trunk|dev|devel|next|nightly|lts)(?![a-z])"
)
_LANDINGS = {
    "a login page": re.compile(
        r"\b(log[-_]?[io]n|sign[-_]?(in|on|up)|sso|o?auth\d?|authorize|authwall|saml|accounts?)\b"
    ),
    "a consent page": re.compile(r"\b(consent|cookies?|cookie[-_]?absent|gdpr|guce|captcha)\b"),
    "an error page": re.compile(r"\b(errors?|40[34]|410|not[-_ ]?found|unavailable)\b"),
    "a parking page": re.compile(
        r"\b(park(ed|ing)\w*|(sedo|cash)parking|hugedomains|afternic|ww\d+|lander"
        r"|for[-_]?sale|suspended\w*)\b"
    ),
}
_TITLES = {
    "a login page": re.compile(r"^(sign|log) ?in\b"),
    "a consent page": re.compile(r"^before you continue"),
    "an error page": re.compile(r"^(error )?(404|410)\b|\bpage not found\b|^not found\b"),
    "a parking page": re.compile(r"\b(is|domain) (for sale|parked)\b|\b(buy this|parked) domain\b"),
}
_REDIRECTOR_HOSTS = re.compile(
    r"(^|\.)(doi\.org|handle\.net|purl\.org|w3id\.org|perma\.cc|shields\.io|badgen\.net|badge\.fury\.io"
    r"|aka\.ms|go\.microsoft\.com|bit\.ly|t\.co|goo\.gl|youtu\.be|git\.io|s\.apache\.org)$|^(dl|downloads?|get)\."
)
_REDIRECTOR_PATHS = re.compile(
    r"/10\.\d{4,9}/|\b(permalink|badges?|downloads?|fwlink|closer\.(lua|cgi))\b|/releases/latest"
)


class Place(NamedTuple):
    """A URL without what a recognisable move may change: the scheme, `www` and a trailing slash."""

    site: str
    segments: tuple[str, ...]
    query: tuple[tuple[str, str], ...]

    @staticmethod
    def of(url: str) -> "Place":
        parts = urlsplit(url)
        segments = tuple(unquote(segment) for segment in parts.path.split("/") if segment)
        query = tuple(sorted(parse_qsl(parts.query, keep_blank_values=True)))
        return Place(host_of(url).removeprefix("www."), segments, query)

    @property
    def folder(self) -> tuple[str, ...]:
        """The path, of which an index file is no part."""
        return self.segments[:-1] if self.segments and _INDEX.fullmatch(self.segments[-1]) else self.segments

    @property
    def words(self) -> str:
        return "/".join((self.site, *self.segments)).lower()


def is_redirector(url: str) -> bool:
    """Tell whether a URL is meant to redirect, and to outlive its target."""
    parts = urlsplit(url.lower())
    return bool(_REDIRECTOR_HOSTS.search(parts.hostname or "") or _REDIRECTOR_PATHS.search(parts.path))


def wrong_landing(url: str, end: str, title: str, arrivals: int) -> str:
    """Say what the end of a chain is, if it is likely not the page that was linked."""
    old, new = Place.of(url), Place.of(end)
    for what, pattern in _LANDINGS.items():
        # A manual has pages about logins and errors, and moves pages into folders with such names.
        before, after = (len(pattern.findall(place.words)) for place in (old, new))
        is_filed = what == "an error page" and old.segments[-1:] == new.segments[-1:]
        if (after > before and not is_filed) or (not before and _TITLES[what].search(title.lower().strip())):
            return what
    if old == new:
        return ""
    rest = tuple(segment for segment in new.folder if not _LOCALE.fullmatch(segment))
    if len(rest) < len(old.folder) and rest == old.folder[: len(rest)] and old.folder[-1:] != new.folder[-1:]:
        return "an index"
    return "the same page as other links" if arrivals >= MANY else ""


def doubt(url: str, target: str, allowed: Collection[tuple[str, str]]) -> str:
    """Say why a permanent move may not be the same page for good. It is empty for a safe move."""
    old, new = Place.of(url), Place.of(target)
    pairs = {(one.removeprefix("www."), other.removeprefix("www.")) for one, other in allowed}
    if is_redirector(url):
        return "the link is a DOI, a permalink, a badge or a download, which is meant to redirect"
    if "@" in urlsplit(url).netloc + urlsplit(target).netloc:
        return "the URL holds credentials"
    if old.site != new.site and (old.site, new.site) not in pairs and not _is_upgrade(url, target):
        return "that is another domain"
    if old.query != new.query:
        return "the query differs"
    for added in set(new.segments) - set(old.segments):
        if _LOCALE.fullmatch(added):
            return "that adds a locale"
        if re.search(r"[;=(]|[0-9a-f]{16}", added, re.I):
            return "that adds a session or tracking value"
    if _VERSION.findall("/".join(old.segments).lower()) != _VERSION.findall("/".join(new.segments).lower()):
        return "that names another version"
    if old.segments[-1:] != new.segments[-1:] or old.folder[-1:] != new.folder[-1:]:
        return "the page has another name"
    return ""


def _is_upgrade(url: str, target: str) -> bool:
    """Tell whether a move only goes from http to https, for which a host may have another port."""
    old, new = urlsplit(url), urlsplit(target)
    return (old.scheme, new.scheme) == ("http", "https") and old.hostname == new.hostname
