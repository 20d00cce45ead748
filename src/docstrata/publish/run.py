"""One publish: fetch, build, commit and push, and again on the new tip if somebody else pushed first."""

import random
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from docstrata.core import git
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, UsageError
from docstrata.core.settings import Settings
from docstrata.engine.result import Site
from docstrata.publish.commit import Objects, write_commit
from docstrata.publish.message import commit_message
from docstrata.publish.plan import plan_branch
from docstrata.publish.rollback import is_overtaken
from docstrata.publish.safety import refuse_unsafe_sources
from docstrata.publish.snapshot import Snapshot, read_snapshot
from docstrata.publish.start import Start, diverged, find_start
from docstrata.releases.branch import Branch, fetch, holds_sources, move, push, sole_publisher
from docstrata.sources import refs
from docstrata.sources.commit_files import Tree
from docstrata.sources.incomplete import refuse_incomplete_checkout
from docstrata.sources.model import Listed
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


@dataclass(frozen=True)
class Request:
    """What the command line asks for."""

    message: str | None = None
    dry_run: bool = False
    rollback: bool = False


def publish(settings: Settings, cache: Cache, branch: Branch, build: Build, request: Request) -> Outcome:
    """Publish the site, and push it if `settings.pushing` says so."""
    refuse_incomplete_checkout(settings)
    message = commit_message(settings, request.message)
    objects = Objects(settings.project, cache)
    build = lru_cache(maxsize=1)(build)
    with sole_publisher(branch):
        refs.refresh_branches(settings)
        for attempt in range(ATTEMPTS):
            remote_tip = fetch(branch)
            if remote_tip and not request.rollback and is_overtaken(settings, branch, remote_tip):
                return Outcome({}, (), overtaken=True)
            start = find_start(branch, remote_tip, to_remote=settings.pushing)
            # CI checks out no branch, so the name alone does not show a mistaken `--branch main`.
            if any(holds_sources(settings, parent) for parent in start.parents):
                raise UsageError(f"{branch.name} holds the site's sources; publish to another branch")
            site, files = _plan(settings, branch, start.files, build, objects)
            refuse_unsafe_sources(site, cache)
            _refuse_to_drop(settings, branch, start, site)
            outcome = Outcome(
                _changes(start.parent_files, files), tuple(v.name for v in site.versions if v.kept)
            )
            if request.dry_run:
                return outcome
            if outcome.changes or len(start.parents) != 1:
                tip = write_commit(branch, start, message, files, objects.blobs)
                outcome = replace(outcome, commit=tip)
            else:
                tip = start.parents[0]
                move(branch, start.local, tip)
            if not settings.pushing or tip == remote_tip:
                return outcome
            try:
                push(branch, tip)
                return replace(outcome, pushed=True)
            except git.GitError as error:
                if not _LOST_A_RACE.search(str(error)) or attempt == ATTEMPTS - 1:
                    raise Failure(
                        f"cannot push to {branch.remote}, so nothing is published: {error}"
                    ) from None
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


def _refuse_to_drop(settings: Settings, branch: Branch, start: Start, site: Site) -> None:
    """An unpushed commit is made again, which cannot be done for a version whose sources have gone since."""

    def versions_at(revision: str) -> set[str]:
        commit = git.commit_of(branch.repository, revision)
        files = git.list_tree(branch.repository, commit) if commit else {}
        return {entry.name for entry in read_snapshot(settings, branch.name, files).versions}

    if start.trials:
        added = versions_at(start.trials[-1]) - versions_at(start.trials[0] + "^")
        if lost := added - {entry.name for entry in site.versions} - removed_versions(settings):
            raise diverged(branch, f"only the local one has version {min(lost)}")


def _changes(old: Tree, new: Tree) -> dict[str, str]:
    paths = sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))
    return {path: "added" if path not in old else "changed" if path in new else "deleted" for path in paths}
