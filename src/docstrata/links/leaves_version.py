"""Links that lead out of their version, and whether they were meant to."""

import re

from docstrata.links.addresses import Address
from docstrata.links.candidates import Candidates, Target
from docstrata.links.model import LinkUse, Location, Spelling
from docstrata.links.spelling import spell

_ON_PURPOSE = re.compile(
    r"\b(latest|newest|upcoming|unreleased|upgrad\w*|migrat\w*"
    r"|(next|current|development|dev|stable|new|newer) (version|release|docs|documentation))\b",
    re.I,
)
_AROUND = 300
"""The characters on each side of a link that are read for such words."""


def kept_inside(
    candidates: Candidates, use: LinkUse, address: Address, url: str, reached: Target
) -> Spelling | None:
    """Respell a link to `next` or `latest` so that it reaches the same page in its own version."""
    sitemap = candidates.map
    own, other = (sitemap.site.editions[key].version for key in (use.key, reached.key))
    if use.page is None or reached.page is None or not own.name or other.name in ("", own.name):
        return None
    if not sitemap.is_moving(url) or sitemap.root_of(url) not in ("", sitemap.root_of(own.url)):
        return None  # It names a release, or another language.
    target = candidates.counterpart(reached.key, reached.page, use.key)
    anchor = candidates.anchor_in(target, address.anchor) if target else None
    if target is None or anchor is None:
        return None
    folder = sitemap.folder_of(url)
    is_home = folder and folder.name and not url[len(folder.url) :]
    if not anchor and (target.path == use.page.path or is_home):
        return None  # "This page in the latest release", or "the development docs".
    return spell(sitemap, use, target, anchor)


def by_accident(location: Location | None) -> bool:
    """Tell whether a link is the author's own, and nothing on its line speaks of another version."""
    if location is None:
        return False
    text, span = location.file.text, location.link.span
    before = text[max(0, span.start - _AROUND) : span.start].rpartition("\n")[2]
    after = text[span.end : span.end + _AROUND].partition("\n")[0]
    words = re.findall(r"[^\s\[\]()]+", f"{before} {after}")
    return not _ON_PURPOSE.search(" ".join(word for word in words if "/" not in word))
