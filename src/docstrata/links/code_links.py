"""Links into the repositories that the settings name, checked against git instead of by a request each."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from docstrata.core import git
from docstrata.core.findings import Finding, line_of
from docstrata.dialects.article import PageLink
from docstrata.links.model import LinkUse, Problem, uses_of
from docstrata.links.options import LinkOptions
from docstrata.site.link_pins import Code, Target, pin
from docstrata.site.link_rewrites import LinkRewrites
from docstrata.site.repositories import CodeLink, Repository
from docstrata.site.result import Site

_URL_IN_TEXT = re.compile(r"""https?://[^\s"'`<>(){}\[\]$*|\\]+""")


class CodeUse(NamedTuple):
    """A link into a repository, in one page."""

    use: LinkUse
    code: Code
    link: CodeLink
    release: str
    """The name of the page's version if its links are pinned, else empty."""


class CodeCheck:
    """The outcome of checking such links. It starts with what a build knows, which is how they are pinned."""

    def __init__(self, site: Site, rewrites: LinkRewrites, options: LinkOptions) -> None:
        self.problems: dict[LinkUse, Problem] = {}
        self.settled: set[LinkUse] = set()
        """The links of which git has told all there is to know."""
        self.counts: Counter[str] = Counter()
        self._site, self._codes, self._releases = site, rewrites.codes, rewrites.releases
        self._options = options
        self._untagged: dict[tuple[str, str], list[str]] = {}
        self._unpinned: list[CodeUse] = []
        for found in _code_uses(site, rewrites, options):
            self._pin(found)

    def _pin(self, found: CodeUse) -> None:
        use, code, link, release = found
        outcome = pin(code, release, "".join(link)) if release else None
        if outcome and not outcome.obstacle:
            self.settled.add(use)
            self.counts["pinned"] += 1
            return
        self._unpinned.append(found)
        if outcome and release in code.release_refs:
            message = f"link {outcome.url} is not pinned: {outcome.obstacle}"
            self.problems[use] = Problem("unpinned-link", message, "note")
        elif outcome:
            self._untagged.setdefault((code.repository.url, outcome.obstacle), []).append(release)

    def check_unpinned(self) -> None:
        """Check every other link at the ref that it names. This fetches those commits."""
        for code in self._codes:
            if code.error:
                continue
            targets = {found: code.target_of(found.link) for found in self._unpinned if found.code is code}
            fetched = _fetch(code, {target.ref for target in targets.values() if target})
            for found, target in targets.items():
                if target and target.ref in fetched:
                    self._check(found, target)

    def _check(self, found: CodeUse, target: Target) -> None:
        self.settled.add(found.use)
        url, where = "".join(found.link), "the default branch" if target.ref == "HEAD" else target.ref
        if fault := found.code.fault_at(target.ref, target.path, last_line=0):
            self.problems[found.use] = Problem("dead-link", f"dead link {url}: {where} {fault}", "error")
        elif fault := found.code.fault_at(target.ref, target.path, found.link.last_line):
            self.problems[found.use] = Problem("broken-anchor", f"broken link {url}: {where} {fault}")
        self.counts["dead" if fault else "alive"] += 1

    def in_text(self) -> Iterator[tuple[LinkUse, Problem]]:
        """Report the default branch's URLs in the releases' code and text, which are never rewritten."""
        for key, edition in self._site.editions.items():
            release = edition.version.name
            for page in edition.pages if self._codes and release in self._releases else ():
                article = page.article()
                for code in self._codes:
                    for url in _urls_in_text(article, code.repository):
                        problem = None if self._options.ignores(url) else _on_text(code, release, url)
                        if problem:
                            yield LinkUse(key, page, PageLink(url, url, "link"), is_text=True), problem

    def findings(self) -> Iterator[Finding]:
        """Report at the setting each repository that has no tag for some releases, or cannot be reached."""
        config = self._site.settings.config
        for (url, cause), releases in self._untagged.items():
            yield Finding(
                config.file,
                line_of(config.text, "repositories", url),
                f"links into {url} are not pinned: {cause}",
                severity="note",
                rule="unpinned-link",
                versions=tuple(dict.fromkeys(releases)),
            )


def _code_uses(site: Site, rewrites: LinkRewrites, options: LinkOptions) -> Iterator[CodeUse]:
    for code in rewrites.codes:
        for use in uses_of(site, partial(_leads_into, code.repository)):
            link, name = code.repository.parse(use.link.href.strip()), site.editions[use.key].version.name
            if link and not options.ignores(use.link.href):
                yield CodeUse(use, code, link, name if name in rewrites.releases else "")


def _leads_into(repository: Repository, link: PageLink) -> bool:
    return repository.parse(link.href.strip()) is not None


def _urls_in_text(article: bytes, repository: Repository) -> list[str]:
    # Highlighting may cut a URL into pieces, but hardly the repository's own name.
    if repository.path.rpartition("/")[2].encode() not in article:
        return []
    tree = LexborHTMLParser(article)
    tree.strip_tags(["a", "script", "style"])
    urls = (url.rstrip(".,;:") for url in _URL_IN_TEXT.findall(tree.text()))
    return [url for url in dict.fromkeys(urls) if repository.parse(url)]


def _on_text(code: Code, release: str, url: str) -> Problem | None:
    outcome, link = pin(code, release, url), code.repository.parse(url)
    target = code.target_of(link) if link else None
    if outcome is None or target is None:
        return None
    message = f"{url} is not pinned, as it stands in code or text"
    if not code.error and _fetch(code, ["HEAD"]) and code.fault_at("HEAD", target.path, last_line=0):
        message += "; the default branch has no such path"
    if outcome.obstacle:
        return Problem("unpinned-link", f"{message}; {outcome.obstacle}", "note")
    return Problem("unpinned-link", message, "note", suggestion=f"perhaps {outcome.url}")


def _fetch(code: Code, refs: Iterable[str]) -> set[str]:
    """Fetch the commits of these refs, and return the refs for which that worked."""
    refs = {ref for ref in refs if code.refs.resolve(ref)}
    try:
        code.remote.fetch(str(code.refs.resolve(ref)) for ref in refs)
    except git.GitError:
        # One commit id that the repository does not offer fails the whole fetch.
        return set().union(*(_fetch(code, [ref]) for ref in refs)) if len(refs) > 1 else set()
    return refs
