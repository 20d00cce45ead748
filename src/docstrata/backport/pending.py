"""Fixes whose old text still stands in supported releases, each with the command that carries it."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from docstrata.backport.align import hunks
from docstrata.backport.branches import advice_for
from docstrata.backport.fixes import Occasion, is_fix, occasion_of
from docstrata.backport.history import History, history_of
from docstrata.backport.merge import merge
from docstrata.backport.overlay import Overlay
from docstrata.backport.plan import copies_in, plan_backport
from docstrata.backport.sources import Edit, Folder, find_edits
from docstrata.core import disk, git
from docstrata.core.edits import lines_of
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.core.version_ranges import has_ended, is_supported
from docstrata.sources.model import ANY_MARKDOWN, Catalog, Listed, Version

COMMITS = 1000
"""How many of the newest commits to `docs/` are searched."""


@dataclass(frozen=True)
class _Commit:
    """A commit that changes pages in `docs/`."""

    history: History
    occasion: Occasion
    pages: list[str]
    """The pages that it modifies, from the top of the repository."""


def maintained(listed: Sequence[Listed]) -> list[Listed]:
    """Return the releases that should get fixes.

    On a site that marks none as supported, all do until they end.
    """
    releases = [entry for entry in listed if not entry.unreleased and not entry.kept]
    if any(entry.status == "supported" for entry in listed):
        return [entry for entry in releases if is_supported(entry)]
    return [entry for entry in releases if not has_ended(entry)]


def pending_fixes(settings: Settings, catalog: Catalog, releases: Sequence[Version]) -> list[Finding]:
    """Search the history of `docs/`, then the uncommitted edits. A fix may need an earlier one."""
    uncommitted = history_of(settings)
    today = next((e.version for e in catalog.editions.values() if e.version.unreleased), None)
    if today is None or not releases:
        return []
    folder, docs = Folder(today, today.folder, today.label), disk.relative(today.folder, settings.project)
    commits = _commits(settings, docs)
    specs = []
    for commit in commits:
        for page in commit.pages:
            specs += [f"{commit.history.start}:{page}", f"{commit.history.end}:{page}"]
    contents = iter(git.read_objects(settings.project, specs))
    overlay = Overlay(settings)
    notes: list[Finding] = []
    for commit in commits:
        for page in commit.pages:
            path = disk.relative(settings.project / page, today.folder)
            edit = Edit(folder, path, next(contents), next(contents), path)
            if _is_fix(edit, commit.occasion) and _was_kept(catalog, edit):
                notes += _notes(
                    settings, catalog, commit.history, edit, releases, overlay, commit.occasion.subject
                )
    edits = find_edits(settings, uncommitted, [today])
    return notes + fixes_among(settings, catalog, uncommitted, edits, releases, overlay)


def fixes_among(
    settings: Settings,
    catalog: Catalog,
    history: History,
    edits: Sequence[Edit],
    releases: Sequence[Version],
    overlay: Overlay | None = None,
) -> list[Finding]:
    """Note those of the work tree's edits that are fixes, and that the releases lack."""
    top, overlay = settings.project, overlay or Overlay(settings)
    modified = [edit for edit in edits if edit.old is not None and edit.new is not None]
    if not modified or not releases:
        return []
    added = [disk.relative(edit.files[0], top) for edit in edits if edit.old is None]
    occasion = occasion_of("", history.changed(["."]), added, disk.relative(settings.docs_dir, top))
    notes: list[Finding] = []
    for edit in modified:
        log = "log", "--no-merges", "--no-show-signature", "--format=%s", f"{history.start}..HEAD"
        subjects = git.text(top, *log, "--", str(edit.files[0]))
        if _is_fix(edit, replace(occasion, subject=subjects)):
            notes += _notes(settings, catalog, history, edit, releases, overlay)
    return notes


def _commits(settings: Settings, docs: str) -> list[_Commit]:
    """List the commits that change the folder, oldest first."""
    options = "--no-merges", "--no-renames", "--no-relative", "--no-show-signature", "--full-diff", "-z"
    form = "--name-status", "--format=%x01%H %P%x02%s", "--topo-order", f"--max-count={COMMITS}"
    log = os.fsdecode(git.run(settings.project, "log", *options, *form, "--", docs))
    commits = []
    for block in reversed(log.split("\x01")[1:]):
        header, *fields = block.rstrip("\0").split("\0")
        ids, _, subject = header.partition("\x02")
        commit, _, parent = ids.partition(" ")
        statuses = {name: status.strip() for status, name in zip(fields[::2], fields[1::2], strict=False)}
        added = [name for name, status in statuses.items() if status == "A"]
        pages = [
            name
            for name, status in statuses.items()
            if status == "M" and name.endswith(ANY_MARKDOWN) and Path(name).is_relative_to(docs)
        ]
        if parent and pages:
            occasion = occasion_of(subject, statuses, added, docs)
            commits.append(_Commit(History(settings.project, parent, commit), occasion, pages))
    return commits


def _texts(edit: Edit) -> tuple[str, str]:
    old, new = (disk.clean((content or b"").decode(errors="replace")) for content in (edit.old, edit.new))
    return old, new


def _is_fix(edit: Edit, occasion: Occasion) -> bool:
    old, new = _texts(edit)
    return old != new and is_fix(old, new, occasion)


def _was_kept(catalog: Catalog, edit: Edit) -> bool:
    """Tell whether a commit's edit was not undone later. One that only adds text must still stand as made."""
    edition = catalog.editions[edit.version.name]
    paths = copies_in(catalog, edit, edition)
    if not paths:
        return False
    (old, new), today = _texts(edit), edition.files[paths[0]].text()
    merged = merge(old, new, today, by_section=False)
    if isinstance(merged, str):
        return merged == today
    return any(hunk.end > hunk.start for hunk in hunks(lines_of(old), lines_of(new)))


def _notes(
    settings: Settings,
    catalog: Catalog,
    history: History,
    edit: Edit,
    releases: Sequence[Version],
    overlay: Overlay,
    subject: str = "",
) -> Iterator[Finding]:
    """Give one note for the folders that lack a fix, and one for each version from git that does."""
    # A version from git cannot be written, but its pages show all the same whether it lacks the fix.
    readable = [replace(version, ref="") for version in releases]
    try:
        outcomes = plan_backport(settings, catalog, history, [edit], readable, overlay=overlay).outcomes
    except Failure:
        return  # Such as a file that was not UTF-8 before this change.
    lacking = {outcome.version for outcome in outcomes if outcome.status == "applied"}
    folders = [version.name for version in releases if version.name in lacking and not version.ref]
    commands = {", ".join(folders): _command(settings, history, edit, folders)} if folders else {}
    for version in releases:
        if version.name in lacking and version.ref:
            remark, command = advice_for(settings, history, [edit], version)
            commands[version.name] = command or remark
    what = f'the text that "{subject}" changed' if subject else "the text that this edit changes"
    for names, command in commands.items():
        message = f"{what} still stands in {names}"
        yield Finding(edit.name, _first_line(edit), message, severity="note", rule="backport", mend=command)


def _command(settings: Settings, history: History, edit: Edit, names: list[str]) -> str:
    config = os.path.relpath(settings.file)
    options = [] if config == "mkdocs.yml" else ["-f", config]
    if history.end:
        options += ["--commit", history.end[:12]]
    elif history.start != git.commit_of(settings.project, "HEAD"):
        options += ["--since", history.start[:12]]
    file = Path(os.path.relpath(edit.files[0])).as_posix()
    return shlex.join(["docstrata", "backport", file, "--to", ",".join(names), *options, "--write"])


def _first_line(edit: Edit) -> int:
    before, after = map(lines_of, _texts(edit))
    return next((min(hunk.new_start + 1, len(after)) or 1 for hunk in hunks(before, after)), 1)
