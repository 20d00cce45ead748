"""The judgement of links within the site, which `build` and `links check` share."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from docstrata.core.findings import Finding
from docstrata.engine.result import BuiltPage, Site
from docstrata.links.addresses import Address, SiteMap, has_anchor, is_malformed
from docstrata.links.candidates import Candidates, Target
from docstrata.links.doubts import doubtful_uses
from docstrata.links.languages import as_one
from docstrata.links.leaving import by_accident, kept_inside
from docstrata.links.model import Remark, Spelling, Spot, Use
from docstrata.links.names import letters_of
from docstrata.links.options import LinkOptions, read_options
from docstrata.links.spelling import spell
from docstrata.links.tracing import trace
from docstrata.links.validation import Validation
from docstrata.sources.model import MDX

BROKEN = ("broken-link", "broken-image", "broken-anchor", "malformed-url")

_PLACEHOLDER = re.compile(r"[{}<>$*]|%7B|%3C", re.I)


def judge(site: Site, as_mkdocs: bool = False) -> list[Finding]:
    """Check the links within a site. With `as_mkdocs`, whatever a strict MkDocs build accepts is a note."""
    site = as_one(site)
    remarks = list(remarks_on(site, read_options(site.settings)))
    faults = trace(site, remarks, Validation(site).fails_mkdocs if as_mkdocs else None)
    return [fault.finding for fault in faults]


def remarks_on(site: Site, options: LinkOptions, ask_git: bool = False) -> Iterator[tuple[Use, Remark]]:
    """git's history can only add mends. A build does without it, as its findings are cached by content."""
    candidates, validation = Candidates(SiteMap(site), ask_git), Validation(site)
    elsewhere: set[str] = set()
    for use in doubtful_uses(candidates.map, validation.has_levels):
        if (href := use.link.href) in elsewhere:
            continue
        address = Address.of(href.strip())
        if candidates.map.is_own(address):
            remarks = validation.apply(use, _on_own_host(candidates, use, address))
        elif is_malformed(address) and not _PLACEHOLDER.search(address.origin):
            remarks = [
                Remark("malformed-url", f"malformed URL: {use.link.destination}", applies=_is_no_example)
            ]
        else:
            elsewhere.add(href)
            continue
        for remark in remarks:
            is_excused = remark.rule == "broken-anchor" and options.ignores_anchor(use.link.destination)
            if not is_excused and not options.ignores(href, use.link.destination):
                yield use, remark


def _is_no_example(spot: Spot | None) -> bool:
    """In running text, `http://host:port/` is an example that the renderer took for a link."""
    return spot is None or spot.link.syntax != "bare"


def _on_own_host(candidates: Candidates, use: Use, address: Address) -> list[Remark]:
    sitemap = candidates.map
    path = sitemap.on_host(sitemap.url_of(use.key, use.page), address)
    url = sitemap.within(path)
    if url is None:
        return [] if address.origin else [_outside(candidates, use, address, path)]
    if landing := sitemap.follow(url):
        if landing.folder is None or landing.page is None:
            return []
        sure = [Target(landing.folder.key, landing.page.path, landing.page.url, landing.page)]
        broken = _broken_anchor(candidates, use, address, landing.folder.key, landing.page)
    elif sitemap.is_unbuilt(url) and not _names_a_file(use, address):
        return []
    elif sitemap.may_be_on_missing_branch(url) and not _names_a_file(use, address):
        message = f"could not check {use.link.destination}: this clone lacks the published branch"
        return [Remark("unknown-link", message, "note")]
    else:
        sure, likely = candidates.for_missing(use, url)
        broken = _broken(candidates, use, address, sure, likely)
    inside = kept_inside(candidates, use, address, url, sure[0]) if use.is_rooted and len(sure) == 1 else None
    if inside is None:
        return [broken] if broken else []
    if broken is None:
        message = f"link {use.link.destination} leads out of its version, which has that page too"
        return [Remark("leaves-version", message, rewrite=inside, applies=by_accident)]
    return [
        replace(broken, rewrite=inside, applies=by_accident),
        replace(broken, applies=lambda spot: not by_accident(spot)),
    ]


def _names_a_file(use: Use, address: Address) -> bool:
    """Whether the link can only have meant a source beside its own."""
    return not use.is_rooted and (use.link.kind == "image" or address.path.endswith(MDX))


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


def _broken_anchor(
    candidates: Candidates, use: Use, address: Address, key: str, page: BuiltPage
) -> Remark | None:
    if has_anchor(page.facts.anchors, address.anchor):
        return None
    edition = candidates.map.sources_of(key)
    if edition and page.path in edition.pages and edition.pages[page.path].meta.get("template"):
        return None  # Its template may hold anchors that its Markdown does not.
    message = f"broken link {use.link.destination}: no such anchor"
    written = Address.of(use.link.destination)
    sure, likely = candidates.anchors.like(key, page, unquote(address.anchor))
    if len(sure) == 1:
        return Remark("broken-anchor", message, rewrite=Spelling.same(str(written.with_anchor(sure[0]))))
    choices = [str(written.with_anchor(anchor)) for anchor in sure or likely]
    if not sure and letters_of(unquote(address.anchor)) == letters_of(page.title):
        choices = [str(written._replace(fragment="")) or "#top"]
    return Remark("broken-anchor", message, suggestion=_perhaps(choices))


def _perhaps(choices: list[str]) -> str:
    return "perhaps " + " or ".join(filter(None, choices[:3])) if any(choices[:3]) else ""
