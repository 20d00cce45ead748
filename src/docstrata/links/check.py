"""The link checks of a built site: the one that every build makes, and the full one of `links check`."""

from collections import Counter
from dataclasses import dataclass, replace

from docstrata.core.cache import Cache
from docstrata.core.findings import Finding
from docstrata.core.progress import Progress, silent
from docstrata.links import internal
from docstrata.links.code_links import CodeCheck
from docstrata.links.languages import as_one
from docstrata.links.model import Fault, Problem
from docstrata.links.options import read_options
from docstrata.links.replaced import with_replacements
from docstrata.links.tracing import trace
from docstrata.site.link_rewrites import link_rewrites
from docstrata.site.result import Site


@dataclass(frozen=True)
class Outcome:
    faults: list[Fault]
    links: int
    verdicts: Counter[str]
    """How many external URLs ended in each state."""
    code_links: Counter[str]
    """How many links into the `repositories` are pinned, alive or dead."""


def unpinned_links(site: Site) -> list[Finding]:
    """Report the releases' links to a default branch that finishing has left as they are."""
    rewrites = site.link_rewrites
    if rewrites is None:
        return []
    site = with_replacements(as_one(site), rewrites.replacements)
    code = CodeCheck(site, rewrites, read_options(site.settings))
    return [*code.findings(), *(fault.finding for fault in trace(site, list(code.problems.items())))]


def check_links(
    site: Site,
    cache: Cache,
    *,
    external: bool = False,
    allow_private: bool = False,
    progress: Progress = silent,
) -> Outcome:
    options = read_options(site.settings)
    rewrites = link_rewrites(site.settings, cache, site.versions, refresh=True)
    site = with_replacements(as_one(site), rewrites.replacements)
    problems = [
        (use, _as_error(problem)) for use, problem in internal.problems_of(site, options, ask_git=True)
    ]
    code = CodeCheck(site, rewrites, options)
    code.check_unpinned()
    states: Counter[str] = Counter()
    if external:
        from docstrata.links import external as outside

        settled = code.settled | {use for use, problem in problems if problem.severity != "note"}
        uses = [(use, address) for use, address in outside.external_uses(site, options) if use not in settled]
        urls = (outside.url_of(address) for _, address in uses)
        verdicts = outside.verdicts_of(urls, options, allow_private, cache, progress)
        problems += outside.problems_of(site, uses, verdicts, options)
        states.update(verdict.state for verdict in verdicts.values())
    faults = trace(site, [*problems, *code.problems.items(), *code.in_text()]) + list(
        map(Fault, code.findings())
    )
    return Outcome(faults, _count_links(site), states, code.counts)


def _as_error(problem: Problem) -> Problem:
    """Let a broken link, past which a build goes on, stand out from those that merely could be better."""
    is_broken = problem.rule in internal.BROKEN and problem.severity == "warning"
    return replace(problem, severity="error") if is_broken else problem


def _count_links(site: Site) -> int:
    editions = site.editions.values()
    in_pages = sum(len(page.facts.links) for edition in editions for page in edition.pages)
    return in_pages + sum(len(edition.nav_links) for edition in editions)
