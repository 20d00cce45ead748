"""The published branch, here and on the remote: checking, locking, fetching and pushing it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from docstrata.core import git
from docstrata.core.findings import Failure, UsageError
from docstrata.core.locks import locked
from docstrata.core.settings import Settings
from docstrata.sources import refs

_GIT_HOLDS_A_LOCK_FOR_SECONDS = 3


@dataclass(frozen=True)
class Branch:
    repository: Path
    name: str
    remote: str | None

    @property
    def ref(self) -> str:
        return f"refs/heads/{self.name}"

    @property
    def tracking_ref(self) -> str:
        return f"refs/remotes/{self.remote}/{self.name}"


def open_branch(settings: Settings, name: str, remote: str | None, *, needs_remote: bool) -> Branch:
    """`remote` None stands for origin, if the repository has it."""
    repository = settings.project
    if not settings.has_git:
        raise UsageError(f"{settings.root} is not in a git repository; run `git init` first")
    remotes = git.text(repository, "remote").splitlines()
    if (remote or "origin") not in remotes and (remote or needs_remote):
        known = f"there are {', '.join(remotes)}" if remotes else "add one with `git remote add origin URL`"
        raise UsageError(f"there is no remote {remote or 'origin'}; {known}")
    branch = Branch(repository, name, remote or ("origin" if "origin" in remotes else None))
    try:
        git.run(repository, "check-ref-format", branch.ref)
    except git.GitError:
        raise UsageError(f"{name!r} cannot name a branch") from None
    if name == "HEAD" or name.startswith(("-", "refs/")):
        raise UsageError(f"{name!r} cannot name a branch")
    if f"branch {branch.ref}" in git.text(repository, "worktree", "list", "--porcelain").splitlines():
        raise UsageError(f"{name} is checked out; publish to another branch, or check out the sources")
    return branch


@contextmanager
def sole_publisher(branch: Branch) -> Iterator[None]:
    """Publishers in one clone take turns. After one that was killed, git's own locks may need clearing."""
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
    """The remote's tip, or None if there is no remote or it has no such branch."""
    if branch.remote is None:
        return None
    is_known = any(git.commit_of(branch.repository, ref) for ref in (branch.tracking_ref, branch.ref))
    refspec = f"+{branch.ref}:{branch.tracking_ref}"
    try:
        refs.fetch(branch.repository, branch.remote, [refspec], with_history=is_known)
    except git.GitError as error:
        if "couldn't find remote ref" in str(error):
            return None
        raise Failure(
            f"cannot fetch {branch.name} from {branch.remote}, so nothing was published: {error}"
        ) from None
    return git.commit_of(branch.repository, branch.tracking_ref)


def push(branch: Branch, commit: str, *options: str) -> None:
    only_this = "--quiet", "--no-follow-tags", "--recurse-submodules=no"
    git.run(
        branch.repository, "push", *only_this, *options, "--", str(branch.remote), f"{commit}:{branch.ref}"
    )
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
