"""Checking the links within the site, for `build` and for `links check`."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from docstrata.core.findings import Finding
from docstrata.engine.result import BuiltPage
from docstrata.links.addresses import Address, SiteMap, has_anchor, is_malformed
from docstrata.links.candidates import Candidates, Target
from docstrata.links.languages import as_one
from docstrata.links.leaves_version import by_accident, kept_inside
from docstrata.links.model import LinkUse, Location, Problem, Spelling
from docstrata.links.names import letters_of
from docstrata.links.options import LinkOptions, read_options
from docstrata.links.prefilter import uses_to_check
from docstrata.links.replaced import with_replacements
from docstrata.links.spelling import spell
from docstrata.links.tracing import trace
from docstrata.links.validation import Validation
from docstrata.site.link_replacements import PREFIX_MARK, Replacement, read_replacements
from docstrata.site.result import Site
from docstrata.sources.model import MDX

BROKEN = ("broken-link", "broken-image", "broken-anchor", "malformed-url")

_PLACEHOLDER = re.compile(r"[{}<>$*]|%7B|%3C", re.I)


def judge(site: Site, as_mkdocs: bool = False) -> list[Finding]:
    """Check the links within a site. With `as_mkdocs`, whatever a strict MkDocs build accepts is a note."""
    site = with_replacements(as_one(site), read_replacements(site.settings))
    problems = list(problems_of(site, read_options(site.settings)))
    faults = trace(site, problems, Validation(site).fails_mkdocs if as_mkdocs else None)
    return [fault.finding for fault in faults]


def problems_of(site: Site, options: LinkOptions, ask_git: bool = False) -> Iterator[tuple[LinkUse, Problem]]:
    """Find what is wrong with each link within the site.

    git's history can only add fixes. A build does without it, as its findings are cached by content.
    """
    candidates, validation = Candidates(SiteMap(site), ask_git), Validation(site)
    external: set[str] = set()
    for use in uses_to_check(candidates.map, validation.has_levels):
        href = use.link.href
        if href in external:
            continue
        address = Address.of(href.strip())
        if candidates.map.is_own(address):
            problems = validation.apply(use, _on_own_host(candidates, use, address))
        elif is_malformed(address) and not _PLACEHOLDER.search(address.origin):
            message = f"malformed URL: {use.link.destination}"
            problems = [Problem("malformed-url", message, applies=_is_no_example)]
        else:
            external.add(href)
            continue
        for problem in problems:
            is_excused = problem.rule == "broken-anchor" and options.ignores_anchor(use.link.destination)
            if not is_excused and not options.ignores(href, use.link.destination):
                yield use, _with_move(use, problem)


def _with_move(use: LinkUse, problem: Problem) -> Problem:
    """Offer `links.replace` the fix of a full URL, if that fix is the same from every page and version."""
    old, new = use.link.href, problem.rewrite
    if new and Address.of(old).origin and Address.of(new.markdown).origin and not old.endswith(PREFIX_MARK):
        return replace(problem, move=Replacement(old, new.markdown))
    return problem


def _is_no_example(location: Location | None) -> bool:
    """Tell a link from a bare `http://host:port/`, an example that the renderer took for one."""
    return location is None or location.link.syntax != "bare"


def _on_own_host(candidates: Candidates, use: LinkUse, address: Address) -> list[Problem]:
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
        return [Problem("unknown-link", message, "note")]
    else:
        sure, likely = candidates.for_missing(use, url)
        broken = _broken(candidates, use, address, sure, likely)
    inside = kept_inside(candidates, use, address, url, sure[0]) if use.is_rooted and len(sure) == 1 else None
    if inside is None:
        return [broken] if broken else []
    if broken is None:
        message = f"link {use.link.destination} leads out of its version, which has that page too"
        return [Problem("leaves-version", message, rewrite=inside, applies=by_accident)]
    return [
        replace(broken, rewrite=inside, applies=by_accident),
        replace(broken, applies=lambda location: not by_accident(location)),
    ]


def _names_a_file(use: LinkUse, address: Address) -> bool:
    """Tell whether the link can only have meant a source beside its own."""
    return not use.is_rooted and (use.link.kind == "image" or address.path.endswith(MDX))


def _outside(candidates: Candidates, use: LinkUse, address: Address, path: str) -> Problem:
    """Judge a path beside the site, which may be a mistake or another site on the same host."""
    sure, likely = candidates.for_missing(use, path[1:])
    if sure or _names_a_file(use, address) or use.link.kind == "image":
        return _broken(candidates, use, address, sure, likely)
    message = f"link {use.link.destination} leads out of the site, which is served at {candidates.map.base}"
    return Problem("outside-site", message, "note")


def _broken(
    candidates: Candidates, use: LinkUse, address: Address, sure: list[Target], likely: list[Target]
) -> Problem:
    is_page = use.link.kind == "link" and posixpath.splitext(address.path)[1] in ("", ".md", ".mdx", ".html")
    message = f"broken {use.link.kind} {use.link.destination}: no such {'page' if is_page else 'file'}"
    rule = f"broken-{use.link.kind}"
    if len(sure) == 1 and (anchor := candidates.anchor_in(sure[0], address.anchor)) is not None:
        return Problem(rule, message, rewrite=spell(candidates.map, use, sure[0], anchor))
    choices = [spell(candidates.map, use, target, address.anchor).markdown for target in sure or likely]
    return Problem(rule, message, suggestion=_perhaps(choices))


def _broken_anchor(
    candidates: Candidates, use: LinkUse, address: Address, key: str, page: BuiltPage
) -> Problem | None:
    if has_anchor(page.facts.anchors, address.anchor):
        return None
    edition = candidates.map.sources_of(key)
    if edition and page.path in edition.pages and edition.pages[page.path].meta.get("template"):
        return None  # Its template may hold anchors that its Markdown does not.
    message = f"broken link {use.link.destination}: no such anchor"
    written = Address.of(use.link.destination)
    sure, likely = candidates.anchors.like(key, page, unquote(address.anchor))
    if len(sure) == 1:
        return Problem("broken-anchor", message, rewrite=Spelling.same(str(written.with_anchor(sure[0]))))
    choices = [str(written.with_anchor(anchor)) for anchor in sure or likely]
    if not sure and letters_of(unquote(address.anchor)) == letters_of(page.title):
        choices = [str(written._replace(fragment="")) or "#top"]
    return Problem("broken-anchor", message, suggestion=_perhaps(choices))


def _perhaps(choices: list[str]) -> str:
    return "perhaps " + " or ".join(filter(None, choices[:3])) if any(choices[:3]) else ""
