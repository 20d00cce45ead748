"""Which commit the next one builds on, when the local branch and the remote's differ."""

import os
from dataclasses import dataclass

from docstrata.core import git
from docstrata.core.findings import Failure, Finding
from docstrata.releases.branch import Branch
from docstrata.sources.commit_files import Tree


@dataclass(frozen=True)
class Start:
    local: str | None
    """The local branch's tip as we found it."""
    parent: str | None
    parent_files: Tree
    files: Tree
    """The parent's files, with what others committed to the local branch."""
    merges_local: bool = False
    superseded: tuple[str, ...] = ()
    """Our own unpushed commits, newest first, that the next commit is made instead of."""


def find_start(branch: Branch, remote_tip: str | None, trailer: str) -> Start:
    """`trailer` marks this site's own commits. Those can be made again; anybody else's are merged."""
    repository = branch.repository
    local = git.commit_of(repository, branch.ref)
    both = local and remote_tip and local != remote_tip
    unpushed = _unpushed(branch) if both else []
    is_ahead = bool(unpushed) and not git.text(repository, "rev-list", "-1", str(remote_tip), f"^{local}")
    parent = local if is_ahead else remote_tip or local
    files = git.list_tree(repository, parent) if parent else {}
    if is_ahead or not unpushed:
        return Start(local, parent, files, files)
    others = _unpushed(branch, "--reverse", "--no-merges", "--invert-grep", "-F", f"--grep={trailer}")
    return Start(local, parent, files, _with_commits(branch, files, others), bool(others), tuple(unpushed))


def diverged(branch: Branch, why: str) -> Failure:
    cause = f"the local {branch.name} and that of {branch.remote} have diverged, and {why}"
    mend = f"merge them, or set the local one aside: git branch -m {branch.name} {branch.name}-local"
    return Failure(Finding("", 0, cause, mend=mend))


def _unpushed(branch: Branch, *filters: str) -> list[str]:
    """Commits that the remote once had do not count: its history may have been squashed on purpose."""
    past = git.text(branch.repository, "rev-list", "--walk-reflogs", branch.tracking_ref, "--").split()
    revisions = "".join(f"^{commit}\n" for commit in (branch.tracking_ref, *past)).encode()
    options = "--topo-order", *filters, branch.ref, "--stdin"
    return git.run(branch.repository, "rev-list", *options, stdin=revisions).decode().split()


def _with_commits(branch: Branch, files: Tree, commits: list[str]) -> Tree:
    changes: dict[str, list[tuple[str, str] | None]] = {}
    for commit in commits:
        options = "-r", "-z", "--root", "--no-commit-id", "--no-renames"
        fields = os.fsdecode(git.run(branch.repository, "diff-tree", *options, commit, "--")).split("\0")
        for facts, path in zip(fields[:-1:2], fields[1::2], strict=True):
            old_mode, new_mode, old, new, status = facts[1:].split()
            states = changes.setdefault(path, [None if status == "A" else (old_mode, old)])
            states.append(None if status == "D" else (new_mode, new))
    if conflicts := [path for path, states in changes.items() if files.get(path) not in states]:
        raise diverged(branch, f"both changed {conflicts[0]}")
    merged = files | {path: states[-1] for path, states in changes.items()}
    return {path: entry for path, entry in merged.items() if entry}
