"""One publish: fetch, build, commit and push, and again on the new tip if somebody else pushed first."""

import random
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from docstrata.core import git
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding, UsageError
from docstrata.core.progress import Progress
from docstrata.core.settings import Settings
from docstrata.core.workers import beside
from docstrata.engine.compile_ahead import compiling_templates
from docstrata.publish.changes import Changes, changes_of, host_warnings
from docstrata.publish.commit import Objects, write_commit
from docstrata.publish.labels import with_published_labels
from docstrata.publish.manifest import MANIFEST_FILE
from docstrata.publish.message import commit_message
from docstrata.publish.plan import plan_branch
from docstrata.publish.rebuilds import Rebuilds, after_build, choose_rebuilds, kept_findings
from docstrata.publish.repeats import digests_by_version, without_repeats
from docstrata.publish.rollback import is_overtaken
from docstrata.publish.safety import refuse_lost_trial, refuse_unpushed_refs, refuse_unsafe_sources
from docstrata.publish.snapshot import Snapshot, read_snapshot
from docstrata.publish.start import Start, find_start
from docstrata.releases.branch import Branch, fetch, holds_sources, move, push, sole_publisher
from docstrata.site.build import build_site
from docstrata.site.result import Site
from docstrata.sources import refs
from docstrata.sources.commit_files import Tree
from docstrata.sources.foreign_code import runs_foreign_code
from docstrata.sources.incomplete import refuse_incomplete_checkout
from docstrata.sources.tags import fetch_tags
from docstrata.sources.work_tree import fetch_history

ATTEMPTS = 10
_LOST_A_RACE = re.compile(
    r"fetch first|non-fast-forward|cannot lock ref|failed to update ref|incorrect old value"
)


@dataclass(frozen=True)
class Request:
    """What the command line asks for. Whether to push is in the settings."""

    message: str | None
    dry_run: bool
    rollback: bool
    rebuild: str | None
    """A range of versions."""
    judge: Callable[[Site], list[Finding]]
    """Gives the findings of the built site. In strict mode it may end the run."""
    show_progress: Callable[[], AbstractContextManager[Progress]]


@dataclass(frozen=True)
class Outcome:
    changes: Changes
    findings: list[Finding]
    new_findings: list[Finding]
    """Those that the last publish did not have, and those that must be said each time."""
    built: tuple[str, ...]
    commit: str | None = None
    """The new one, if there is one."""
    pushed: bool = False


class _Built(NamedTuple):
    site: Site
    old: Snapshot
    rebuilds: Rebuilds

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the versions that were built."""
        return tuple(filter(None, self.site.editions))


def publish(settings: Settings, cache: Cache, branch: Branch, request: Request) -> Outcome | None:
    """Publish the site. Return None if newer sources are published already, which this would undo."""
    refuse_incomplete_checkout(settings)
    objects = Objects(settings.project, cache)
    with compiling_templates(settings, cache), sole_publisher(branch), git.object_reader(settings.project):
        for attempt in range(ATTEMPTS):
            remote_tip = fetch(branch)
            if remote_tip and not request.rollback and is_overtaken(settings, branch, remote_tip):
                return None
            _fetch_sources(settings)
            start = find_start(branch, remote_tip, to_remote=settings.pushing)
            # CI checks out no branch, so the name alone does not show a mistaken `--branch main`.
            if any(holds_sources(settings, parent) for parent in start.parents):
                raise UsageError(f"{branch.name} holds the site's sources; publish to another branch")
            built = _build(settings, cache, branch, start, request)
            # In a fresh clone, git reads the sources to tell the message whether they are committed.
            with beside(partial(commit_message, settings, request.message, built.names)) as get_message:
                files, outcome = _prepare(built, cache, branch, start, request, objects)
                if request.dry_run:
                    return outcome
                if outcome.changes.files or len(start.parents) != 1:
                    tip = write_commit(branch, start, get_message(), files, objects.blobs)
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
                    cause = f"cannot push to {branch.remote}, so nothing is published: {error}"
                    raise Failure(cause) from None
            time.sleep(random.uniform(0, 0.2 * attempt))
    raise AssertionError("the last attempt returns or raises")


def _fetch_sources(settings: Settings) -> None:
    """Get from the remote all that could make this clone publish something else than another would."""
    refuse_unpushed_refs(settings)
    refs.refresh_branches(settings)
    fetch_tags(settings)
    if runs_foreign_code(settings.config.values):
        # A plugin that needs the history says so itself, if it cannot be fetched.
        with suppress(git.GitError), ThreadPoolExecutor(1) as pool:
            fetching = pool.submit(fetch_history, settings, "HEAD")
            # Such a site's unreleased version is always built, so MkDocs loads while git fetches.
            from docstrata.engine.warm_up import load_libraries

            load_libraries()
            fetching.result()


def _build(settings: Settings, cache: Cache, branch: Branch, start: Start, request: Request) -> _Built:
    """Build the versions that have changed since the last publish."""
    old = read_snapshot(settings, branch.name, start.files)
    with request.show_progress() as progress:
        tip = start.parents[0] if start.parents else None
        rebuilds = choose_rebuilds(settings, cache, old, tip, request.rebuild, progress)
        settings = with_published_labels(settings, old, rebuilds.releases)
        site = build_site(
            settings, cache, published=rebuilds.published, branch=old.without_redirects(), progress=progress
        )
    return _Built(site, old, rebuilds)


def _prepare(
    built: _Built, cache: Cache, branch: Branch, start: Start, request: Request, objects: Objects
) -> tuple[Tree, Outcome]:
    """Check what was built, and return all files of the next commit."""
    site, old, rebuilds = built
    refuse_unsafe_sources(site, cache)
    refuse_lost_trial(site, branch, start)
    releases = after_build(site, cache, old, rebuilds)
    kept = list(kept_findings(site, old, rebuilds))
    warnings = [finding for finding in kept if finding.severity != "note"]
    findings = request.judge(site) + [finding for finding in kept if finding.severity == "note"]

    files, manifest = plan_branch(site, old, objects.entry)
    manifest = replace(manifest, releases=releases, findings=old.manifest.findings)
    path = old.prefix + MANIFEST_FILE
    if (
        manifest == old.manifest
        and path in old.files
        and files | {path: old.files[path]} == start.parent_files
    ):
        # Findings alone are no reason for a commit, as some depend on the machine.
        files[path] = old.files[path]
    else:
        unbuilt = {name: digests for name, digests in manifest.findings.items() if name in site.kept}
        manifest = replace(manifest, findings=unbuilt | digests_by_version(findings))
        files[path] = objects.entry(Blob.of(manifest.dumps()))
    changes = changes_of(site, old, start.parent_files, files)
    if "added" in changes.files.values():
        warnings += host_warnings(site, files, objects.sizes)
    objects.save()
    new_findings = without_repeats(findings, old.manifest.findings)
    return files, Outcome(changes, findings + warnings, new_findings + warnings, built.names)
