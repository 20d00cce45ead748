"""Check a site, and with an earlier commit, report only what has gone wrong since."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from docstrata.backport.history import History, history_of
from docstrata.backport.pending import fixes_among, maintained
from docstrata.backport.scratch_tree import checked_out
from docstrata.backport.sources import Edit, find_edits
from docstrata.check.examples import broken_examples
from docstrata.check.novelty import Earlier, new_findings, placed
from docstrata.core import disk, git
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding, merged
from docstrata.core.progress import Progress, silent
from docstrata.core.settings import Settings, load_settings
from docstrata.diagrams.check import check as check_diagrams
from docstrata.links.internal import judge
from docstrata.releases.published import known_versions, published_files
from docstrata.site.build import build_site
from docstrata.site.result import Site
from docstrata.sources.includes import Includes
from docstrata.sources.model import ANY_MARKDOWN, Listed
from docstrata.sources.versions import list_versions, source_versions

_ONLY_IN_FULL_BUILDS = ("mkdocs", "mkdocs-error")


@dataclass(frozen=True)
class Checked:
    findings: list[Finding]
    old: Sequence[Finding] = ()
    """The findings that the earlier commit had too."""


def check_site(settings: Settings, cache: Cache, since: str | None, progress: Progress = silent) -> Checked:
    """Build the site and judge it. With `since`, also check the edited examples and suggest backports."""
    history = history_of(settings, since=since) if since and not _is_first_commit(settings, since) else None
    published = known_versions(settings)
    site = build_site(
        settings, cache, published=published, branch=published_files(settings), progress=progress
    )
    findings = _findings(site, cache)
    if history is None:
        return Checked(findings)
    edits = find_edits(settings, history, [edition.version for edition in site.catalog.editions.values()])
    new, remarks = findings, list(_examples(site, cache, history, edits))
    if findings:
        is_draft = not any(finding.rule in _ONLY_IN_FULL_BUILDS for finding in findings)
        try:
            earlier = _earlier(settings, cache, history.start, published, is_draft)
            new = new_findings(settings, findings, earlier)
        except Failure as failure:
            new = _in_changed_files(settings, history, findings)
            cause = f"{since} does not build, so the findings in changed files count as new: {failure}"
            remarks.append(Finding("", 0, cause, severity="note", rule="since"))
    faulty = {finding.file for finding in (*new, *remarks) if finding.severity == "error"}
    sound = [edit for edit in edits if edit.name not in faulty]
    releases = [site.catalog.editions[entry.name].version for entry in maintained(site.versions)]
    remarks += fixes_among(settings, site.catalog, history, sound, [v for v in releases if not v.ref])
    fresh = set(new)
    return Checked([*new, *remarks], [finding for finding in findings if finding not in fresh])


def _findings(site: Site, cache: Cache) -> list[Finding]:
    links = cache.remember("link findings", site.key, lambda: judge(site))
    return merged(
        [*site.findings, *links, *check_diagrams(site.settings, cache, site.catalog, against_code=False)]
    )


def _earlier(
    settings: Settings, cache: Cache, commit: str, published: Sequence[Listed], is_draft: bool
) -> Earlier:
    """Check the site as it was at a commit."""

    def build() -> Earlier:
        with checked_out(settings, cache, commit) as (tree, own_cache):
            file = tree / settings.file.relative_to(settings.project)
            if not file.is_file():
                return Earlier((), ())
            then = load_settings(file)
            branch = published_files(then)
            site = build_site(then, own_cache, published=published, branch=branch, draft=is_draft)
            return Earlier(placed(then, _findings(site, own_cache)), set(site.catalog.editions))

    # Versions from a branch, and `!ENV` values, can change while the commit stays.
    versions = source_versions(settings, list_versions(settings, published))
    refs = [git.commit_of(settings.project, version.ref) for version in versions if version.ref]
    key = repr((commit, str(settings.file), settings.key, refs, published, is_draft))
    return cache.remember("earlier findings", key, build)


def _examples(site: Site, cache: Cache, history: History, edits: Sequence[Edit]) -> Iterator[Finding]:
    """Check the edited examples in the versions, the unversioned pages and the included files."""
    settings, known = site.settings, {edit.name for edit in edits}
    changed = {settings.name_of(settings.project / name) for name in history.changed(["."])} - known
    others = sorted(changed and changed & _source_names(site, cache))
    texts = [(edit.name, edit.old, edit.new) for edit in edits if edit.old or edit.version.unreleased]
    texts += [
        (name, history.before(settings.root / name), history.read(settings.root / name)) for name in others
    ]
    for name, old, new in texts:
        if new and name.lower().endswith((*ANY_MARKDOWN, ".json", ".yaml", ".yml")):
            yield from broken_examples(
                name, *(disk.clean(t.decode(errors="replace")) for t in (old or b"", new))
            )


def _source_names(site: Site, cache: Cache) -> set[str]:
    catalogs = [own.catalog for own in (site, *site.translations.values())]
    editions = [e for catalog in catalogs for e in catalog.all_editions]
    includes = Includes(site.settings, cache)
    pages = [(edition, page.source) for edition in editions for page in edition.pages.values()]
    return {source.name for edition, page in pages for source in (page, *includes.of(edition, page))}


def _in_changed_files(settings: Settings, history: History, findings: list[Finding]) -> list[Finding]:
    changed = {settings.name_of(settings.project / name) for name in history.changed(["."])}
    return [finding for finding in findings if finding.file in changed]


def _is_first_commit(settings: Settings, since: str) -> bool:
    """Tell whether the repository has no commit yet.

    The pre-commit hook also runs before there is any commit.
    """
    return since == "HEAD" and settings.has_git and not git.commit_of(settings.project, since)
