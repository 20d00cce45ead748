"""`links check` and `links fix`: every fault of a built site's links."""

from collections import Counter
from dataclasses import dataclass, replace

from docstrata.core.cache import Cache
from docstrata.core.progress import Progress, silent
from docstrata.engine.result import Site
from docstrata.links import internal
from docstrata.links.languages import as_one
from docstrata.links.model import Fault
from docstrata.links.options import read_options
from docstrata.links.tracing import trace


@dataclass(frozen=True)
class Outcome:
    faults: list[Fault]
    links: int
    verdicts: Counter[str]
    """How many external URLs ended in each state."""


def check_links(
    site: Site,
    cache: Cache,
    *,
    external: bool = False,
    allow_private: bool = False,
    progress: Progress = silent,
) -> Outcome:
    site, options = as_one(site), read_options(site.settings)
    # A build goes on past a broken link. Here it stands out from the links that merely could be better.
    remarks = [
        (
            use,
            replace(remark, severity="error")
            if remark.rule in internal.BROKEN and remark.severity == "warning"
            else remark,
        )
        for use, remark in internal.remarks_on(site, options, ask_git=True)
    ]
    states: Counter[str] = Counter()
    if external:
        from docstrata.links import external as outside

        mended = {(use.key, use.link) for use, remark in remarks if remark.severity != "note"}
        uses = [
            pair for pair in outside.external_uses(site, options) if (pair[0].key, pair[0].link) not in mended
        ]
        urls = (outside.url_of(address) for _, address in uses)
        verdicts = outside.verdicts_of(urls, options, allow_private, cache, progress)
        remarks += outside.remarks_on(site, uses, verdicts, options)
        states.update(verdict.state for verdict in verdicts.values())
    pages = [page for edition in site.editions.values() for page in edition.pages]
    links = sum(len(page.facts.links) for page in pages) + sum(
        len(e.nav_links) for e in site.editions.values()
    )
    return Outcome(trace(site, remarks), links, states)
