"""The commits that versions are built from, fetched when a shallow or single-branch clone lacks them."""

from collections.abc import Iterable
from pathlib import Path

from docstrata.core import git
from docstrata.core.settings import Settings


def commit_for(settings: Settings, ref: str) -> str | None:
    """Return the commit of a tag, branch or full commit id. A miss fetches all the site's missing refs."""
    if found := _local_commit(settings, ref):
        return found
    missing = {name for name in (ref, *configured_refs(settings)) if not _local_commit(settings, name)}
    _fetch(settings.project, missing)
    return _local_commit(settings, ref)


def refresh_branches(settings: Settings) -> None:
    """Fetch the branches that versions are built from, so that an old clone publishes no old pages."""
    if refs := configured_refs(settings):
        tags = git.text(settings.project, "tag", "--list").splitlines()
        _fetch(settings.project, {ref for ref in refs if ref not in tags and not git.is_object_id(ref)})


def configured_refs(settings: Settings) -> list[str]:
    entries = settings.options.get("versions", dict, {}).values()
    return [str(e["ref"]) for e in entries if isinstance(e, dict) and e.get("ref") and not e.get("removed")]


def default_remote(repository: Path) -> str | None:
    """Return the remote that has the sources: origin, else the first one."""
    remotes = git.text(repository, "remote").splitlines()
    return "origin" if "origin" in remotes else next(iter(remotes), None)


def default_tip(repository: Path, remote: str) -> str | None:
    """Ask the remote for the newest commit of its default branch."""
    rows = map(str.split, git.text(repository, "ls-remote", "--", remote, "HEAD").splitlines())
    return next((commit for commit, name in rows if name == "HEAD"), None)


def _local_commit(settings: Settings, ref: str) -> str | None:
    """Return a tag's commit, else the remote branch's. A preview shows the local branch's own commits."""
    repository = settings.project
    if "\n" in ref:
        return None
    if tag := git.commit_of(repository, f"refs/tags/{ref}"):
        return tag
    local, remote = git.commit_of(repository, ref), default_remote(repository)
    name = ref.removeprefix("refs/heads/")
    fetched = git.commit_of(repository, f"refs/remotes/{remote}/{name}") if remote and ref != "HEAD" else None
    if settings.pushing:
        if not fetched and git.commit_of(repository, f"refs/heads/{name}"):
            raise git.GitError(f"the branch {name} is only in this clone; push it to {remote} first")
        return fetched or local
    if local and fetched and not git.is_ancestor(repository, local, fetched):
        return local
    return fetched or local


def _fetch(repository: Path, refs: set[str]) -> None:
    if not refs or not (remote := default_remote(repository)):
        return
    offered = git.text(repository, "ls-remote", "--heads", "--tags", "--refs", "--", remote).split()[1::2]
    known: list[str] = []
    new = sorted(filter(git.is_object_id, refs))
    for ref in sorted(refs):
        if f"refs/tags/{ref}" in offered:
            new.append(f"refs/tags/{ref}:refs/tags/{ref}")
        elif f"refs/heads/{ref}" in offered:
            tracking = f"refs/remotes/{remote}/{ref}"
            is_known = git.commit_of(repository, tracking) or git.commit_of(repository, f"refs/heads/{ref}")
            (known if is_known else new).append(f"+refs/heads/{ref}:{tracking}")
    fetch(repository, remote, known)
    fetch(repository, remote, new, least_depth(repository))


def least_depth(repository: Path) -> int | None:
    """Return the depth for a ref whose history is not needed. A full clone stays full."""
    return 1 if git.is_shallow(repository) else None


def fetch(repository: Path, remote: str, refspecs: Iterable[str], depth: int | None = None) -> None:
    """Fetch only what is named. Without a depth, its history comes too, down to what the clone has."""
    if refspecs := list(refspecs):
        quietly = "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"
        limit = [f"--depth={depth}"] if depth else []
        git.run(repository, "fetch", *quietly, *limit, "--", remote, *refspecs)
