"""The commits that versions are built from, fetched when a shallow or single-branch clone lacks them."""

from collections.abc import Iterable
from pathlib import Path

from docstrata.core import git
from docstrata.core.settings import Settings


def commit_for(settings: Settings, ref: str) -> str | None:
    """The commit of a tag, branch or full commit id. A miss fetches all missing refs of the site at once."""
    if found := _local_commit(settings.project, ref):
        return found
    missing = {
        name for name in (ref, *configured_refs(settings)) if not _local_commit(settings.project, name)
    }
    _fetch(settings.project, missing)
    return _local_commit(settings.project, ref)


def refresh_branches(settings: Settings) -> None:
    """Fetch the branches that versions are built from, so that an old clone publishes no old pages."""
    if refs := configured_refs(settings):
        tags = git.text(settings.project, "tag", "--list").splitlines()
        _fetch(settings.project, {ref for ref in refs if ref not in tags and not git.is_object_id(ref)})


def configured_refs(settings: Settings) -> list[str]:
    entries = settings.options.get("versions", dict, {}).values()
    return [str(e["ref"]) for e in entries if isinstance(e, dict) and e.get("ref") and not e.get("removed")]


def _local_commit(repository: Path, ref: str) -> str | None:
    """A tag, else the remote's branch unless the local one has commits of its own."""
    if "\n" in ref:
        return None
    if tag := git.commit_of(repository, f"refs/tags/{ref}"):
        return tag
    local, remote = git.commit_of(repository, ref), _remote(repository)
    fetched = git.commit_of(repository, f"refs/remotes/{remote}/{ref}") if remote and ref != "HEAD" else None
    if local and fetched and git.text(repository, "rev-list", "-1", local, f"^{fetched}"):
        return local
    return fetched or local


def _remote(repository: Path) -> str | None:
    remotes = git.text(repository, "remote").splitlines()
    return "origin" if "origin" in remotes else next(iter(remotes), None)


def _fetch(repository: Path, refs: set[str]) -> None:
    if not refs or not (remote := _remote(repository)):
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
    fetch(repository, remote, known, with_history=True)
    fetch(repository, remote, new, with_history=False)


def fetch(repository: Path, remote: str, refspecs: Iterable[str], *, with_history: bool) -> None:
    """A full clone stays full. A shallow one needs history only to relate the new tip to an older one."""
    if refspecs := list(refspecs):
        depth = ["--depth=1"] if not with_history and git.is_shallow(repository) else []
        quietly = "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"
        git.run(repository, "fetch", *quietly, *depth, "--", remote, *refspecs)
