"""Links to other sites: which to fetch, the cache of verdicts, and what each verdict means for a link."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile
from urllib.parse import unquote, urlsplit

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.core.progress import Progress
from docstrata.dialects.model import Link
from docstrata.engine.result import PageLink, Site
from docstrata.links import moves, reach
from docstrata.links.addresses import Address, SiteMap, has_anchor, host_of, is_malformed, is_web
from docstrata.links.model import Remark, Spelling, Use, uses_of
from docstrata.links.options import LinkOptions
from docstrata.links.sources import Sources
from docstrata.links.verdicts import PERMANENT, Reply, Verdict
from docstrata.links.wayback import archived

_HOURS_FOR_A_FAULT = 1
_TEMPLATE = re.compile(r"[{}<>]|%7B|%3C|\$[A-Z_]{2}", re.I)
_SCRIPTED_FRAGMENT = re.compile(
    r"[/!?].*|.*[=&].*|L\d+(C\d+)?(-L?\d+(C\d+)?)?|lines-[\d:,]+|readme"
    r"|(issue|issuecomment|event|pullrequestreview|discussioncomment|commitcomment)-\d+|(discussion_)?r\d+|diff-\w+"
)


def external_uses(site: Site, options: LinkOptions) -> Iterator[tuple[Use, Address]]:
    """Each link to another site, with its full address."""
    sitemap = SiteMap(site)
    for use in (*uses_of(site), *_unlinked_urls(sitemap)):
        address = Address.of(use.link.href.strip())
        if sitemap.is_own(address):
            if (
                not address.is_rooted
                or not sitemap.host
                or sitemap.within(sitemap.on_host("", address)) is not None
            ):
                continue
            address = address._replace(origin=address.origin or Address.of(site.settings.site_url).origin)
        if address.origin.startswith("//"):
            address = address._replace(origin="https:" + address.origin)
        if not is_web(address) or is_malformed(address) or _TEMPLATE.search(address.origin + address.path):
            continue
        if not reach.is_example(urlsplit(address.origin).hostname or "") and not options.ignores(
            str(address)
        ):
            yield use, address


def _unlinked_urls(sitemap: SiteMap) -> Iterator[Use]:
    """Python-Markdown leaves a bare URL as text, but readers follow it all the same."""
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
                            yield Use(key, page, PageLink(url, url, "link"))


def _bare_urls(links: list[Link]) -> set[str]:
    return {link.destination for link in links if link.syntax == "bare"}


def url_of(address: Address) -> str:
    """What is fetched for an address."""
    return str(address._replace(path=address.path or "/", fragment=""))


def verdicts_of(
    urls: Iterable[str], options: LinkOptions, allow_private: bool, cache: Cache, progress: Progress
) -> dict[str, Verdict]:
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


def remarks_on(
    site: Site, uses: Iterable[tuple[Use, Address]], verdicts: dict[str, Verdict], options: LinkOptions
) -> Iterator[tuple[Use, Remark]]:
    landed = {(moves.Place.of(url), v.last.url) for url, v in verdicts.items() if v.last.event == "ok"}
    arrivals = Counter(end for start, end in landed if start != moves.Place.of(end))
    remarks: dict[Address, Remark | None] = {}
    for use, address in uses:
        verdict = verdicts[url_of(address)]
        if verdict.state == "dead":
            copy = archived(str(address), site.editions[use.key].version, site.settings.root)
            message = f"dead link {address}: {verdict.last.cause}"
            yield use, Remark("dead-link", message, "error", suggestion=f"perhaps {copy}")
        elif verdict.state == "unknown":
            yield use, Remark("unknown-link", f"could not check {address}: {verdict.last.cause}", "note")
        elif verdict.state != "skipped":
            if address not in remarks:
                remarks[address] = _on_live(address, verdict, arrivals[verdict.last.url], options)
            if remark := remarks[address]:
                yield use, remark


def _on_live(address: Address, verdict: Verdict, arrivals: int, options: LinkOptions) -> Remark | None:
    url, last = url_of(address), verdict.last
    is_redirected = len(verdict.replies) > 1 and not moves.is_redirector(url)
    if is_redirected and (landing := moves.wrong_landing(url, last.url, last.title, arrivals)):
        message = f"{address} redirects to {landing}: {last.url.partition('?')[0]}"
        # Behind a login or a consent page the link may be right.
        return Remark(
            "redirected-link", message, "note" if "login" in landing or "consent" in landing else "warning"
        )
    end = _after(address, verdict.replies[:-1])
    if not options.ignores_anchor(str(address)) and not _may_have_anchor(last, end.anchor):
        return Remark(
            "broken-anchor", f"broken link {address}: no such anchor" + f" at {end}" * is_redirected
        )
    if verdict.state == "moved":
        target = _after(address, list(takewhile(lambda reply: reply.status in PERMANENT, verdict.replies)))
        steps = pairwise(reply.url.lower() for reply in verdict.replies)
        if any(old.startswith("https:") and new.startswith("http:") for old, new in steps):
            doubt = "the chain steps from https to http"
        else:
            doubt = moves.doubt(url, url_of(target), options.moves)
        if doubt:
            return Remark(
                "moved-link", f"{address} has moved, but {doubt}", "note", suggestion=f"perhaps {target}"
            )
        return Remark("moved-link", f"{address} has moved", rewrite=Spelling.same(str(target)))
    if is_redirected and host_of(url).removeprefix("www.") != host_of(last.url).removeprefix("www."):
        return Remark("redirected-link", f"{address} redirects to another site, {host_of(last.url)}", "note")
    return None


def _after(address: Address, redirects: Iterable[Reply]) -> Address:
    """Where a browser stands after these redirects. It keeps the fragment until a `Location` brings one."""
    for reply in redirects:
        moved = Address.of(reply.location)
        address = moved._replace(fragment=moved.fragment or address.fragment)
    return address


def _may_have_anchor(reply: Reply, anchor: str) -> bool:
    if reply.anchors is None or has_anchor(reply.anchors, anchor) or _SCRIPTED_FRAGMENT.fullmatch(anchor):
        return True
    return f"user-content-{unquote(anchor).lower()}" in reply.anchors
