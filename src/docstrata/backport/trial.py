"""Try a plan on a copy of the project, and hold back each edit that would break a link in a version."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from docstrata.backport.history import History, history_of
from docstrata.backport.outcomes import Outcome
from docstrata.backport.overlay import Deletion
from docstrata.backport.plan import Plan, plan_backport
from docstrata.backport.scratch_tree import checked_out
from docstrata.backport.sources import Edit
from docstrata.core import disk, git, urls
from docstrata.core.cache import Cache
from docstrata.core.edits import Change
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings, load_settings
from docstrata.links.sources import markdown_reader
from docstrata.sources.model import ANY_MARKDOWN, Catalog, Version

_DEFINES_A_TARGET = re.compile(
    r"^ {0,3}#.*|^.+\n[=-]{2,}[ \t]*$|^(?:id|slug|draft):.*|\{[:#][^{}\n]*\}|\b(?:id|name)=\S*", re.MULTILINE
)
_INCLUDES = re.compile(r"^.*(?:8<-|\{%).*|^import .*", re.MULTILINE)


def checked_plan(
    settings: Settings,
    cache: Cache,
    catalog: Catalog,
    history: History,
    edits: Sequence[Edit],
    versions: Sequence[Version],
) -> Plan:
    """Plan a backport that leaves no new broken link. Holding one edit back may break another's links."""
    held: dict[tuple[Edit, str], Outcome] = {}
    while True:
        plan = plan_backport(settings, catalog, history, edits, versions, held)
        if not any(_may_break_links(settings, change) for change in plan.changes):
            return plan
        applied = [outcome for outcome in plan.outcomes if outcome.status == "applied"]
        faults = _new_faults(settings, cache, catalog, plan, sorted({outcome.version for outcome in applied}))
        if not faults:
            return plan
        for fault in faults:
            place = f"{fault.file}:{fault.line}: " if fault.file else ""
            remark = f"it would cause {place}{fault.message}"
            for outcome in _culprits(fault, applied):
                held.setdefault(
                    (outcome.edit, outcome.version), replace(outcome, status="conflict", remark=remark)
                )


def _may_break_links(settings: Settings, change: Change | Deletion) -> bool:
    """Tell whether an edit touches links or their targets.

    Most fixes change only words, and need no build.
    """
    if isinstance(change, Deletion) or change.old is None:
        return True
    if not change.name.lower().endswith(ANY_MARKDOWN):
        return False
    find_links = markdown_reader(settings)

    def link_sources(text: str) -> set[str]:
        own_site = settings.site_url or "/"
        links = {link.destination for link in find_links(text)}
        return {url for url in links if urls.is_local(url) or url.startswith(own_site)} | {
            *_INCLUDES.findall(text)
        }

    old, new = (disk.clean(content.decode(errors="replace")) for content in (change.old, change.new))
    return _loses_a_target(old, new) or bool(link_sources(new) - link_sources(old))


def _loses_a_target(old: str, new: str) -> bool:
    """Tell whether a heading, an anchor or the page's URL may have changed."""
    return _DEFINES_A_TARGET.findall(old) != _DEFINES_A_TARGET.findall(new)


def _culprits(fault: Finding, applied: list[Outcome]) -> list[Outcome]:
    """Return the edits that may have caused a finding.

    Blame the edit of the faulty file; else those that took a target away; else all in the version.
    """

    def takes_a_target(edit: Edit) -> bool:
        if edit.old is None or edit.new is None or edit.is_rename:
            return edit.old is not None
        return _loses_a_target(*(disk.clean(text.decode(errors="replace")) for text in (edit.old, edit.new)))

    suspects = [outcome for outcome in applied if outcome.version in fault.versions] or applied
    in_file = [outcome for outcome in suspects if outcome.file == fault.file]
    return in_file or [outcome for outcome in suspects if takes_a_target(outcome.edit)] or suspects


def _new_faults(
    settings: Settings, cache: Cache, catalog: Catalog, plan: Plan, names: list[str]
) -> list[Finding]:
    """Build the versions without the plan and with it, and compare what is broken."""
    uncommitted = history_of(settings)
    with checked_out(settings, cache, uncommitted.start) as (tree, own_cache):
        file = tree / settings.file.relative_to(settings.project)
        _copy_uncommitted(settings, catalog, uncommitted, tree)
        before = _faults(file, own_cache, names)
        for change in plan.changes:
            is_deleted = isinstance(change, Deletion)
            real = change.path.parent.resolve() / change.path.name if is_deleted else change.path.resolve()
            copy = _cleared(tree, disk.relative(real, settings.project.resolve()))
            if isinstance(change, Change):
                copy.write_bytes(change.new)
        after = _faults(file, own_cache, names)
    if isinstance(before, Failure):
        if isinstance(after, Failure):
            raise Failure("the edits' links cannot be checked, as the site does not build:", *after.findings)
        return []  # The edits are what makes it build.
    if isinstance(after, Failure):
        return list(after.findings)
    # A link that was broken before stays excused when its line shifts or its page is renamed.
    surplus = Counter((f.versions, f.message) for f in after) - Counter(
        (f.versions, f.message) for f in before
    )
    in_files = Counter((f.file, f.message) for f in after) - Counter((f.file, f.message) for f in before)
    return [f for f in after if surplus[f.versions, f.message] and in_files[f.file, f.message]]


def _faults(file: Path, cache: Cache, names: list[str]) -> list[Finding] | Failure:
    from docstrata.links.internal import BROKEN, judge
    from docstrata.site.build import build_site

    try:
        site = build_site(load_settings(file), cache, only=names, draft=True)
    except Failure as failure:
        return failure
    errors = [finding for finding in site.findings if finding.severity == "error"]
    return errors + [finding for finding in judge(site) if finding.rule in BROKEN]


def _copy_uncommitted(settings: Settings, catalog: Catalog, history: History, tree: Path) -> None:
    """Bring the copy from HEAD to the work tree's state, with submodules and the pages that git ignores."""
    top = settings.project
    changed = [name for name in history.changed(["."]) if not (top / name).is_relative_to(settings.site_dir)]
    folders = [edition.files for edition in catalog.all_editions if not edition.version.ref]
    sources = (source for files in (*folders, catalog.static) for source in files.values())
    others = [disk.relative(source.location, top) for source in sources]
    if (top / ".gitmodules").is_file():
        others += os.fsdecode(git.run(top, "ls-files", "-z", "--recurse-submodules")).split("\0")
    for path in [*changed, *(path for path in others if not os.path.lexists(tree / path))]:
        if _is_file(top / path):
            shutil.copy(top / path, _cleared(tree, path), follow_symlinks=False)
        elif _is_file(tree / path):
            _cleared(tree, path)


def _is_file(path: Path) -> bool:
    return path.is_file() or path.is_symlink()


def _cleared(tree: Path, path: str) -> Path:
    """Make room for a file in the copy. No symlink may lead a write out of it, and into the project."""
    file = tree / path
    if not disk.is_inside(file.parent, tree):
        raise Failure(
            Finding(path, 1, "this lies behind a symlink with an absolute path; make that relative")
        )
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.is_dir() and not file.is_symlink():
        shutil.rmtree(file)
    file.unlink(missing_ok=True)
    return file
