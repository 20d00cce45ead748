"""The published branch, here and on the remote: checking, locking, fetching and pushing it."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from docstrata.core import disk, git
from docstrata.core.findings import Failure, UsageError
from docstrata.core.locks import locked
from docstrata.core.settings import Settings
from docstrata.sources import refs
from docstrata.sources.model import ANY_MARKDOWN

_GIT_HOLDS_A_LOCK_FOR_SECONDS = 3


class Branch(NamedTuple):
    repository: Path
    name: str
    remote: str | None
    ref: str
    """Where this clone commits. That is the local branch of the same name, unless it holds the sources."""

    @property
    def remote_ref(self) -> str:
        """The branch as the remote itself calls it."""
        return f"refs/heads/{self.name}"

    @property
    def tracking_ref(self) -> str:
        return f"refs/remotes/{self.remote}/{self.name}"


def branch_of(settings: Settings) -> str:
    return settings.options.get("branch", str, "gh-pages")


def remote_of(settings: Settings) -> str:
    """Return the remote that has the published branch. MkDocs and mike read the same setting."""
    return settings.config.get("remote_name", str, "origin")


def open_branch(settings: Settings, name: str, remote: str | None, *, needs_remote: bool) -> Branch:
    """Check that we may commit to a branch. Without a `remote`, the usual one is taken if it exists."""
    repository = settings.project
    if not settings.has_git:
        raise UsageError(f"{settings.root} is not in a git repository; run `git init` first")
    remotes = git.text(repository, "remote").splitlines()
    chosen = remote or (remote_of(settings) if remote_of(settings) in remotes else "origin")
    if chosen not in remotes and (remote or needs_remote):
        known = f"there are {', '.join(remotes)}" if remotes else f"add it with `git remote add {chosen} URL`"
        raise UsageError(f"there is no remote {chosen}; {known}")
    ref = f"refs/heads/{name}"
    is_valid = git.run(repository, "check-ref-format", "--normalize", ref, nothing_is_fine=True).strip()
    if is_valid != os.fsencode(ref) or name == "HEAD" or name.startswith(("-", "refs/")):
        raise UsageError(f"{name!r} cannot name a branch")
    if chosen in remotes and chosen != "origin":
        namesakes = ref, f"refs/remotes/origin/{name}"
        if any(holds_sources(settings, namesake) for namesake in namesakes):
            ref = f"refs/docstrata/{chosen}/{name}"
    if f"branch {ref}" in git.text(repository, "worktree", "list", "--porcelain").splitlines():
        raise UsageError(f"{name} is checked out; publish to another branch, or check out the sources")
    return Branch(repository, name, chosen if chosen in remotes else None, ref)


def holds_sources(settings: Settings, revision: str) -> bool:
    """Tell whether a commit has mkdocs.yml, and pages in the docs folder."""
    config, docs = (disk.relative(path, settings.project) for path in (settings.file, settings.docs_dir))
    if git.read_objects(settings.project, [f"{revision}:{config}"]) == [None]:
        return False
    return any(path.endswith(ANY_MARKDOWN) for path in git.list_tree(settings.project, revision, docs))


@contextmanager
def sole_publisher(branch: Branch) -> Iterator[None]:
    """Make the publishers in one clone take turns, and clear git's locks after one that was killed."""
    common = branch.repository / git.text(branch.repository, "rev-parse", "--git-common-dir")
    running = common / "docstrata" / "publishing"
    with locked(running.with_name("lock")):
        if running.exists():
            for name in ("shallow", branch.ref, branch.tracking_ref):
                _clear_abandoned(common / f"{name}.lock", running.stat().st_mtime)
        running.touch()
        try:
            yield
        finally:
            running.unlink(missing_ok=True)


def fetch(branch: Branch) -> str | None:
    """Return the remote's tip, or None if there is no remote or it has no such branch."""
    if branch.remote is None:
        return None
    is_known = any(git.commit_of(branch.repository, ref) for ref in (branch.tracking_ref, branch.ref))
    refspec = f"+{branch.remote_ref}:{branch.tracking_ref}"
    # A shallow clone needs history only to relate the new tip to an older one.
    depth = None if is_known else refs.least_depth(branch.repository)
    try:
        refs.fetch(branch.repository, branch.remote, [refspec], depth)
    except git.GitError as error:
        if "couldn't find remote ref" in str(error):
            return None
        raise Failure(
            f"cannot fetch {branch.name} from {branch.remote}, so nothing was published: {error}"
        ) from None
    return git.commit_of(branch.repository, branch.tracking_ref)


def push(branch: Branch, commit: str, *options: str) -> None:
    only_this = "--quiet", "--no-follow-tags", "--recurse-submodules=no"
    refspec = f"{commit}:{branch.remote_ref}"
    git.run(branch.repository, "push", *only_this, *options, "--", str(branch.remote), refspec)
    # A single-branch clone does not track other branches by itself.
    git.run(branch.repository, "update-ref", branch.tracking_ref, commit)


def move(branch: Branch, old: str | None, new: str) -> None:
    """Point the local branch at a commit, unless somebody moved it meanwhile."""
    git.run(branch.repository, "update-ref", "-m", "docstrata publish", branch.ref, new, old or "")


def _clear_abandoned(lock: Path, since: float) -> None:
    with suppress(FileNotFoundError):
        if (made := lock.stat().st_mtime) >= since:
            time.sleep(
                min(max(0, made + _GIT_HOLDS_A_LOCK_FOR_SECONDS - time.time()), _GIT_HOLDS_A_LOCK_FOR_SECONDS)
            )
            if lock.stat().st_mtime == made:
                lock.unlink()
