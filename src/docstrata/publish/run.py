"""One publish: fetch, build, commit and push, and again on the new tip if somebody else pushed first."""

import random
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from docstrata.core import disk, git
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, UsageError
from docstrata.core.settings import Settings
from docstrata.engine.result import Site
from docstrata.publish.commit import Objects, write_commit
from docstrata.publish.history import Start, diverged, find_start
from docstrata.publish.message import commit_message, is_overtaken, trailer_of
from docstrata.publish.plan import plan_branch
from docstrata.publish.snapshot import Snapshot, read_snapshot
from docstrata.releases.branch import Branch, fetch, move, push, sole_publisher
from docstrata.sources import refs
from docstrata.sources.commit_files import Tree
from docstrata.sources.model import MDX, Listed
from docstrata.sources.release_code import code_readers, reader_used_in
from docstrata.sources.versions import release_folder, removed_versions, version_facts

Build = Callable[[tuple[Listed, ...]], Site]
"""Builds the site, given the versions on the branch."""
ATTEMPTS = 10
_LOST_A_RACE = re.compile(
    r"fetch first|non-fast-forward|cannot lock ref|failed to update ref|incorrect old value"
)


@dataclass(frozen=True)
class Outcome:
    changes: dict[str, str]
    """`added`, `changed` or `deleted`, by path."""
    as_published: tuple[str, ...]
    """The versions that were not built, and stay as they are."""
    commit: str | None = None
    """The new one, if there is one."""
    pushed: bool = False
    overtaken: bool = False
    """Another run published newer sources meanwhile, which this one would have undone."""


def publish(
    settings: Settings,
    cache: Cache,
    branch: Branch,
    build: Build,
    *,
    message: str | None,
    to_remote: bool,
    dry_run: bool,
) -> Outcome:
    text = commit_message(settings, message)
    objects = Objects(settings.project, cache)
    build = lru_cache(maxsize=1)(build)
    with sole_publisher(branch):
        refs.refresh_branches(settings)
        for attempt in range(ATTEMPTS):
            remote_tip = fetch(branch)
            start = find_start(branch, remote_tip, trailer_of(settings))
            if (
                attempt
                and remote_tip
                and not start.merges_local
                and is_overtaken(settings, branch, remote_tip, text)
            ):
                move(branch, start.local, remote_tip)
                return Outcome({}, (), overtaken=True)
            _refuse_sources(settings, branch, start.files)
            site, files = _plan(settings, branch, start.files, build, objects)
            _refuse_to_drop(settings, branch, start, site)
            outcome = Outcome(
                _changes(start.parent_files, files), tuple(v.name for v in site.versions if v.kept)
            )
            if dry_run:
                return outcome
            tip = _commit(branch, start, text, files, objects)
            outcome = replace(outcome, commit=None if tip == start.parent else tip)
            if not to_remote or tip == remote_tip:
                return outcome
            try:
                push(branch, tip)
                return replace(outcome, pushed=True)
            except git.GitError as error:
                if not _LOST_A_RACE.search(str(error)) or attempt == ATTEMPTS - 1:
                    cause = f"the commit is on the local {branch.name}, and the next publish pushes it"
                    raise Failure(f"cannot push to {branch.remote}; {cause}: {error}") from None
            time.sleep(random.uniform(0, 0.2 * attempt))
    raise AssertionError("the last attempt returns or raises")


def _plan(
    settings: Settings, branch: Branch, files: Tree, build: Build, objects: Objects
) -> tuple[Site, Tree]:
    old = read_snapshot(settings, branch.name, files)
    site = build(_published(settings, old))
    files = plan_branch(site, old, objects.entry)
    if any(_is_kept(settings, entry) for entry in site.versions if not entry.kept):
        # Later runs will not build that release. What spans versions is made now as they would make it.
        planned = read_snapshot(settings, branch.name, files, objects.blobs)
        files = plan_branch(build(_published(settings, planned)), planned, objects.entry)
    objects.save()
    return site, files


def _commit(branch: Branch, start: Start, message: str, files: Tree, objects: Objects) -> str:
    parents = [commit for commit in (start.parent, start.merges_local and start.local) if commit]
    if start.parent and start.parent != start.local and not start.merges_local:
        move(branch, start.local, start.parent)
    if files == start.parent_files and len(parents) == 1:
        return parents[0]
    return write_commit(branch, parents, message, start.parent_files, files, objects.blobs)


def _published(settings: Settings, old: Snapshot) -> tuple[Listed, ...]:
    prefix = settings.prefix
    folders = {path[len(prefix) :].partition("/")[0] for path in old.files if path.startswith(prefix)}
    return tuple(
        replace(entry, kept=_is_kept(settings, entry)) for entry in old.versions if entry.name in folders
    )


def _is_kept(settings: Settings, entry: Listed) -> bool:
    """A release whose pages come from the project's code stays as it was published."""
    if entry.name == settings.unreleased or entry.unreleased or not code_readers(settings):
        return False
    own = version_facts(settings).get(entry.name)
    return bool(
        (own and own.get("ref", str, "")) or reader_used_in(settings, release_folder(settings, entry.name))
    )


def _refuse_sources(settings: Settings, branch: Branch, files: Tree) -> None:
    """CI checks out a commit and no branch, so the name alone does not show a mistaken `--branch main`."""
    if settings.file.relative_to(settings.project).as_posix() in files:
        docs = disk.relative(settings.docs_dir, settings.project) + "/"
        if any(path.startswith(docs) and path.endswith(MDX) for path in files):
            raise UsageError(f"{branch.name} holds the site's sources; publish to another branch")


def _refuse_to_drop(settings: Settings, branch: Branch, start: Start, site: Site) -> None:
    """An unpushed commit is made again, which cannot be done for a version whose sources have gone since."""

    def versions_at(revision: str) -> set[str]:
        commit = git.commit_of(branch.repository, revision)
        files = git.list_tree(branch.repository, commit) if commit else {}
        return {entry.name for entry in read_snapshot(settings, branch.name, files).versions}

    if start.superseded:
        added = versions_at(start.superseded[0]) - versions_at(start.superseded[-1] + "^")
        if lost := added - {entry.name for entry in site.versions} - removed_versions(settings):
            raise diverged(branch, f"only the local one has version {min(lost)}")


def _changes(old: Tree, new: Tree) -> dict[str, str]:
    paths = sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))
    return {path: "added" if path not in old else "changed" if path in new else "deleted" for path in paths}
