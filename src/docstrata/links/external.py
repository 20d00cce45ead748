"""Links to other sites: which to fetch, the cache of verdicts, and what each verdict means for a link."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, takewhile
from urllib.parse import unquote, urlsplit

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.core.progress import Progress
from docstrata.dialects.article import PageLink
from docstrata.dialects.model import Link
from docstrata.links import moves, reach
from docstrata.links.addresses import Address, SiteMap, has_anchor, host_of, is_malformed, is_web
from docstrata.links.model import LinkUse, Problem, Spelling, uses_of
from docstrata.links.options import LinkOptions
from docstrata.links.sources import Sources
from docstrata.links.verdicts import PERMANENT, Reply, Verdict
from docstrata.links.wayback import archived
from docstrata.site.link_replacements import PREFIX_MARK, Replacement, read_replacements
from docstrata.site.result import Site

_HOURS_FOR_A_FAULT = 1
_TEMPLATE = re.compile(r"[{}<>]|%7B|%3C|\$[A-Z_]{2}", re.I)
_SCRIPTED_FRAGMENT = re.compile(
    r"[/!?].*|.*[=&].*|L\d+(C\d+)?(-L?\d+(C\d+)?)?|lines-[\d:,]+|readme"
    r"|(issue|issuecomment|event|pullrequestreview|discussioncomment|commitcomment)-\d+|(discussion_)?r\d+|diff-\w+"
)


def external_uses(site: Site, options: LinkOptions) -> Iterator[tuple[LinkUse, Address]]:
    """List each link that is to be fetched, with its full address."""
    sitemap = SiteMap(site)
    for use in (*uses_of(site), *_unlinked_urls(sitemap)):
        address = _full_address(sitemap, Address.of(use.link.href.strip()))
        if address and _is_real(address) and not options.ignores(str(address)):
            yield use, address


def _full_address(sitemap: SiteMap, address: Address) -> Address | None:
    """Give a link its scheme and host. A link within the site gives None."""
    if sitemap.is_own(address):
        is_beside = (
            sitemap.host and address.is_rooted and sitemap.within(sitemap.on_host("", address)) is None
        )
        if not is_beside:
            return None
        address = address._replace(origin=address.origin or Address.of(sitemap.site.settings.site_url).origin)
    return address._replace(origin="https:" + address.origin) if address.origin.startswith("//") else address


def _is_real(address: Address) -> bool:
    """Tell whether an address is meant to be followed, as an example or one with a placeholder is not."""
    if not is_web(address) or is_malformed(address) or _TEMPLATE.search(address.origin + address.path):
        return False
    return not reach.is_example(urlsplit(address.origin).hostname or "")


def _unlinked_urls(sitemap: SiteMap) -> Iterator[LinkUse]:
    """List the bare URLs that Python-Markdown leaves as text. Readers follow them all the same."""
    site, sources = sitemap.site, Sources(sitemap.site.settings)
    for key, built in site.editions.items() if site.settings.dialect == "mkdocs" else ():
        edition = sitemap.sources_of(key)
        for page in built.pages:
            if edition and (file := sources.named(edition, page.file)):
                linked = {link.destination for link in page.facts.links}
                for part in sources.with_snippets(edition, file):
                    # Only a file that may hold such a URL is rendered.
                    if _bare_urls(part.candidates) - linked:
                        for url in sorted(_bare_urls(part.links) - linked):
                            yield LinkUse(key, page, PageLink(url, url, "link"), is_text=True)


def _bare_urls(links: list[Link]) -> set[str]:
    return {link.destination for link in links if link.syntax == "bare"}


def url_of(address: Address) -> str:
    """Return the URL that is fetched for an address."""
    return str(address._replace(path=address.path or "/", fragment=""))


def verdicts_of(
    urls: Iterable[str], options: LinkOptions, allow_private: bool, cache: Cache, progress: Progress
) -> dict[str, Verdict]:
    """Return each URL's verdict, and fetch only those for which the cache has no fresh one."""
    key = disk.digest(repr((allow_private, {name: host.headers for name, host in options.hosts.items()})))
    stored: dict[str, Verdict] = cache.load("link verdicts", key) or {}
    known = {url: verdict for url, verdict in stored.items() if _is_fresh(verdict, options)}
    wanted = dict.fromkeys(urls)
    if pending := [url for url in wanted if url not in known]:
        from docstrata.links.probe import probe

        before = len(known)

        def record(url: str, verdict: Verdict) -> None:
            known[url] = verdict
            progress("Checking URLs", len(known) - before, len(pending))

        progress("Checking URLs", 0, len(pending))
        try:
            probe(pending, options, allow_private, [u for u, v in known.items() if v.last.status], record)
        finally:
            # Without a network nothing was learned, and the next run should ask again.
            is_online = any(verdict.last.status for verdict in list(known.values())[before:])
            kept = {url: verdict for url, verdict in known.items() if is_online or verdict.state != "unknown"}
            cache.save("link verdicts", key, kept)
    return {url: known[url] for url in wanted}


def _is_fresh(verdict: Verdict, options: LinkOptions) -> bool:
    hours = options.cache_hours
    if verdict.state in ("dead", "unknown"):
        hours = min(hours, _HOURS_FOR_A_FAULT)
    return 0 <= time.time() - verdict.checked < hours * 3600


def problems_of(
    site: Site, uses: Iterable[tuple[LinkUse, Address]], verdicts: dict[str, Verdict], options: LinkOptions
) -> Iterator[tuple[LinkUse, Problem]]:
    """Say what the verdicts mean for each link."""
    landed = {(moves.Place.of(url), v.last.url) for url, v in verdicts.items() if v.last.event == "ok"}
    arrivals = Counter(end for start, end in landed if start != moves.Place.of(end))
    replaced = {entry.setting_key for entry in read_replacements(site.settings).entries}
    problems: dict[Address, Problem | None] = {}
    for use, address in uses:
        verdict = verdicts[url_of(address)]
        if verdict.state == "dead":
            copy = archived(str(address), site.editions[use.key].version, site.settings.root)
            message = f"dead link {address}: {verdict.last.cause}"
            yield use, Problem("dead-link", message, "error", suggestion=f"perhaps {copy}")
        elif verdict.state == "unknown":
            yield use, Problem("unknown-link", f"could not check {address}: {verdict.last.cause}", "note")
        elif verdict.state != "skipped":
            if address not in problems:
                problems[address] = _on_live(address, verdict, arrivals[verdict.last.url], options)
            if problem := problems[address]:
                yield use, replace(problem, move=_move_for(use, problem, replaced))


def _move_for(use: LinkUse, problem: Problem, replaced: set[str]) -> Replacement | None:
    """Return the entry of `links.replace` that fixes a moved link. A URL in plain text gets none."""
    if problem.rewrite is None or use.is_text:
        return None
    # If the URL that has moved came from an entry, that entry is brought up to date.
    old = use.link.destination if use.link.destination in replaced else use.link.href.strip()
    return None if old.endswith(PREFIX_MARK) else Replacement(old, problem.rewrite.full)


def _on_live(address: Address, verdict: Verdict, arrivals: int, options: LinkOptions) -> Problem | None:
    """Judge a link that leads to a live page. `arrivals` counts the other URLs that redirect to that page."""
    url, last = url_of(address), verdict.last
    is_redirected = len(verdict.replies) > 1 and not moves.is_redirector(url)
    if is_redirected and (landing := moves.wrong_landing(url, last.url, last.title, arrivals)):
        message = f"{address} redirects to {landing}: {last.url.partition('?')[0]}"
        # Behind a login or a consent page the link may be right.
        return Problem(
            "redirected-link", message, "note" if "login" in landing or "consent" in landing else "warning"
        )
    end = _after(address, verdict.replies[:-1])
    if not options.ignores_anchor(str(address)) and not _may_have_anchor(last, end.anchor):
        return Problem(
            "broken-anchor", f"broken link {address}: no such anchor" + f" at {end}" * is_redirected
        )
    if verdict.state == "moved":
        return _on_moved(address, verdict, options)
    if is_redirected and host_of(url).removeprefix("www.") != host_of(last.url).removeprefix("www."):
        return Problem("redirected-link", f"{address} redirects to another site, {host_of(last.url)}", "note")
    return None


def _on_moved(address: Address, verdict: Verdict, options: LinkOptions) -> Problem:
    target = _after(address, takewhile(lambda reply: reply.status in PERMANENT, verdict.replies))
    steps = pairwise(reply.url.lower() for reply in verdict.replies)
    if any(old.startswith("https:") and new.startswith("http:") for old, new in steps):
        doubt = "the chain steps from https to http"
    else:
        doubt = moves.doubt(url_of(address), url_of(target), options.moves)
    if doubt:
        message = f"{address} has moved, but {doubt}"
        return Problem("moved-link", message, "note", suggestion=f"perhaps {target}")
    return Problem("moved-link", f"{address} has moved", rewrite=Spelling.same(str(target)))


def _after(address: Address, redirects: Iterable[Reply]) -> Address:
    """Follow redirects as a browser does, which keeps the fragment until a `Location` brings its own."""
    for reply in redirects:
        moved = Address.of(reply.location)
        address = moved._replace(fragment=moved.fragment or address.fragment)
    return address


def _may_have_anchor(reply: Reply, anchor: str) -> bool:
    if reply.anchors is None or has_anchor(reply.anchors, anchor) or _SCRIPTED_FRAGMENT.fullmatch(anchor):
        return True
    return f"user-content-{unquote(anchor).lower()}" in reply.anchors
