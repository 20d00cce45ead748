"""The judgement of links within the site, which `build` and `links check` share."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from docstrata.built import Site
from docstrata.findings import Finding
from docstrata.links.addresses import Address, Landing, SiteMap, has_anchor, is_malformed
from docstrata.links.candidates import Candidates, Target, spell
from docstrata.links.languages import as_one
from docstrata.links.model import Remark, Spelling, Spot, Use, uses_of
from docstrata.links.options import LinkOptions, read_options
from docstrata.links.tracing import trace
from docstrata.links.validation import Validation

BROKEN = ("broken-link", "broken-image", "broken-anchor", "malformed-url")

_PLACEHOLDER = re.compile(r"[{}<>$*]|%7B|%3C", re.I)
_ON_PURPOSE = re.compile(
    r"\b(latest|newest|upcoming|unreleased|upgrad\w*|migrat\w*"
    r"|(next|current|development|dev|stable|new|newer) (version|release|docs|documentation))\b",
    re.I,
)


def judge(site: Site) -> list[Finding]:
    site = as_one(site)
    return [fault.finding for fault in trace(site, list(remarks_on(site, read_options(site.settings))))]


def remarks_on(site: Site, options: LinkOptions) -> Iterator[tuple[Use, Remark]]:
    candidates, validation = Candidates(SiteMap(site)), Validation(site.settings)
    elsewhere: set[str] = set()
    for use in uses_of(site):
        href = use.link.href
        if href in elsewhere or (use.page and href[:1] == "#" and href[1:] in use.page.anchors):
            continue
        address = Address.of(href.strip())
        if candidates.map.is_own(address):
            remark = validation.apply(use, _on_own_host(candidates, use, address))
        elif is_malformed(address) and not _PLACEHOLDER.search(address.origin):
            # In running text, `http://host:port/` is an example that the renderer took for a link.
            message = f"malformed URL: {use.link.destination}"
            remark = Remark("malformed-url", message, applies=lambda spot: spot.link.syntax != "bare")
        else:
            elsewhere.add(href)
            continue
        if remark is None or options.ignores(href, use.link.destination):
            continue
        if remark.rule != "broken-anchor" or not options.ignores_anchor(use.link.destination):
            yield use, remark


def _on_own_host(candidates: Candidates, use: Use, address: Address) -> Remark | None:
    sitemap = candidates.map
    path = sitemap.on_host(sitemap.url_of(use.key, use.page), address)
    url = sitemap.within(path)
    if url is None:
        return None if address.origin else _outside(candidates, use, address, path)
    if landing := sitemap.follow(url):
        leaving = _leaving(candidates, use, address, url, landing)
        broken = _broken_anchor(candidates, use, address, landing)
        return (
            replace(broken, rewrite=leaving.rewrite, suggestion="")
            if broken and leaving
            else broken or leaving
        )
    if sitemap.is_unbuilt(url) and not _names_a_file(use, address):
        return None
    return _broken(candidates, use, address, *candidates.for_missing(use, url))


def _names_a_file(use: Use, address: Address) -> bool:
    """Whether the link can only have meant a source beside its own."""
    return not use.is_rooted and (use.link.kind == "image" or address.path.endswith((".md", ".mdx")))


def _outside(candidates: Candidates, use: Use, address: Address, path: str) -> Remark:
    """A path beside the site may be a slip, or another site on the same host."""
    sure, likely = candidates.for_missing(use, path[1:])
    if sure or _names_a_file(use, address) or use.link.kind == "image":
        return _broken(candidates, use, address, sure, likely)
    message = f"link {use.link.destination} leads out of the site, which is served at {candidates.map.base}"
    return Remark("outside-site", message, "note")


def _broken(
    candidates: Candidates, use: Use, address: Address, sure: list[Target], likely: list[Target]
) -> Remark:
    is_page = use.link.kind == "link" and posixpath.splitext(address.path)[1] in ("", ".md", ".mdx", ".html")
    message = f"broken {use.link.kind} {use.link.destination}: no such {'page' if is_page else 'file'}"
    rule = f"broken-{use.link.kind}"
    if len(sure) == 1 and (anchor := candidates.anchor_in(sure[0], address.anchor)) is not None:
        return Remark(rule, message, rewrite=spell(candidates.map, use, sure[0], anchor))
    choices = [spell(candidates.map, use, target, address.anchor).markdown for target in sure or likely]
    return Remark(rule, message, suggestion=_perhaps(choices))


def _broken_anchor(candidates: Candidates, use: Use, address: Address, landing: Landing) -> Remark | None:
    page, folder = landing.page, landing.folder
    if page is None or folder is None or has_anchor(page.anchors, address.anchor):
        return None
    edition = candidates.map.sources_of(folder.key)
    if edition and page.path in edition.pages and edition.pages[page.path].meta.get("template"):
        return None  # Its template may hold anchors that its Markdown does not.
    message = f"broken link {use.link.destination}: no such anchor"
    written = Address.of(use.link.destination)
    sure, likely = candidates.anchors.like(folder.key, page, unquote(address.anchor))
    if len(sure) == 1:
        return Remark("broken-anchor", message, rewrite=Spelling.same(str(written.with_anchor(sure[0]))))
    choices = [str(written.with_anchor(anchor)) for anchor in sure or likely]
    return Remark("broken-anchor", message, suggestion=_perhaps(choices))


def _leaving(candidates: Candidates, use: Use, address: Address, url: str, landing: Landing) -> Remark | None:
    """A link to a moving version, from a version that has the same page."""
    sitemap, reached = candidates.map, landing.folder
    if not use.is_rooted or reached is None or landing.page is None or use.page is None:
        return None
    own, other = (sitemap.site.editions[key].version for key in (use.key, reached.key))
    if not own.name or not other.name or own.name == other.name or not sitemap.is_moving(url):
        return None
    if sitemap.root_of(url) not in ("", sitemap.root_of(own.url)):
        return None  # It names another language.
    target = candidates.counterpart(reached.key, landing.page, use.key)
    if target is None or (anchor := candidates.anchor_in(target, address.anchor)) is None:
        return None
    if not anchor and (
        target.path == use.page.path or (sitemap.folder_of(url) == reached and not landing.page.url)
    ):
        return None  # "This page in the latest release", or "the development docs".
    return Remark(
        "leaves-version",
        f"link {use.link.destination} leads out of its version, which has that page too",
        rewrite=spell(sitemap, use, target, anchor),
        applies=_by_accident,
    )


def _by_accident(spot: Spot) -> bool:
    """Whether nothing on the link's line speaks of another version."""
    text, span = spot.file.text, spot.link.span
    before = text[max(0, span.start - 300) : span.start].rpartition("\n")[2]
    after = text[span.end : span.end + 300].partition("\n")[0]
    return not _ON_PURPOSE.search(re.sub(r"[^\s\[\]()]*/[^\s\[\]()]*", " ", f"{before} {after}"))


def _perhaps(choices: list[str]) -> str:
    return "perhaps " + " or ".join(choices[:3]) if choices else ""
