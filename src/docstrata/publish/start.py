"""Which commits the next one builds on, when the local branch and the remote's differ."""

import os
from dataclasses import dataclass

from docstrata.core import git
from docstrata.core.findings import Failure, Finding
from docstrata.publish.message import TRAILER
from docstrata.releases.branch import Branch
from docstrata.sources.commit_files import Tree


@dataclass(frozen=True)
class Start:
    local: str | None
    """The local branch's tip as we found it."""
    parents: tuple[str, ...]
    """The second one, if there is one, has unpushed commits that others made on the local branch."""
    parent_files: Tree
    """The files of the first parent."""
    files: Tree
    """The same, with all that others committed to the local branch."""
    trials: tuple[str, ...] = ()
    """Our own unpushed commits, oldest first. The next commit is made in their place."""


def find_start(branch: Branch, remote_tip: str | None, *, to_remote: bool) -> Start:
    """Choose the parents of the next commit.

    A commit of ours that was never pushed may hold a draft, so it never becomes an ancestor of one that
    is pushed. What others committed locally cannot be made again, so it is carried over.
    """
    repository = branch.repository
    local = git.commit_of(repository, branch.ref)
    unpushed = _unpushed(branch, remote_tip) if local and local != remote_tip else {}

    def follows_remote(commit: str) -> bool:
        return remote_tip is None or git.is_ancestor(repository, remote_tip, commit)

    if local and unpushed and not to_remote and follows_remote(local):
        files = git.list_tree(repository, local)
        return Start(local, (local,), files, files)

    trials = _unpushed(branch, remote_tip, "--fixed-strings", f"--grep={TRAILER}") if unpushed else {}
    after_a_trial = set(trials)
    for commit, its_parents in unpushed.items():
        if after_a_trial.intersection(its_parents):
            after_a_trial.add(commit)
    sound = [commit for commit in unpushed if commit not in after_a_trial]
    to_carry = [commit for commit in unpushed if commit not in trials and len(unpushed[commit]) < 2]
    if sound and follows_remote(sound[-1]):
        parents: tuple[str, ...] = (sound[-1],)
        to_carry = [commit for commit in to_carry if commit in after_a_trial]
    else:
        parents = tuple(filter(None, [remote_tip, *sound[-1:]]))
    files = git.list_tree(repository, parents[0]) if parents else {}
    return Start(local, parents, files, _with_commits(branch, files, to_carry), tuple(trials))


def diverged(branch: Branch, why: str) -> Failure:
    cause = f"the local {branch.name} and that of {branch.remote} have diverged, and {why}"
    aside = f"git update-ref {branch.ref}-local {branch.ref} && git update-ref -d {branch.ref}"
    return Failure(Finding("", 0, cause, mend=f"merge them, or set the local one aside: {aside}"))


def _unpushed(branch: Branch, remote_tip: str | None, *filters: str) -> dict[str, list[str]]:
    """Return the local commits that the remote lacks, oldest first, each with its parents.

    Commits that the remote once had do not count: its history may have been squashed on purpose.
    """
    pushed = []
    if remote_tip:
        past = git.text(branch.repository, "rev-list", "--walk-reflogs", branch.tracking_ref, "--")
        pushed = [remote_tip, *past.split()]
    options = "--topo-order", "--reverse", "--parents", *filters, branch.ref, "--stdin"
    excluded = "".join(f"^{commit}\n" for commit in pushed).encode()
    rows = git.run(branch.repository, "rev-list", *options, stdin=excluded).decode().splitlines()
    return {commit: parents for commit, *parents in map(str.split, rows)}


def _with_commits(branch: Branch, files: Tree, commits: list[str]) -> Tree:
    """Apply the changes of some commits. Each file must be in a state that it had in one of them."""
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
