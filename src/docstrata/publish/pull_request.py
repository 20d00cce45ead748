"""Offer the work tree's uncommitted changes as one pull request, through GitHub's `gh`."""

import json
import subprocess
import tempfile
from pathlib import Path

from docstrata.core import git
from docstrata.core.findings import Failure
from docstrata.publish.commit import identity
from docstrata.releases.branch import Branch, fetch, push

_TRAILER = "Proposed-By: docstrata"


def propose(branch: Branch, title: str, body: str) -> str:
    """Open, update or close the pull request of a branch that holds only our commit. Gives what was done."""
    repository = branch.repository
    if not (base := git.text(repository, "branch", "--show-current")):
        raise Failure("no branch is checked out, so there is none to propose the changes to")
    listing = _gh(
        repository, "list", f"--head={branch.name}", "--state=open", "--json=number,isCrossRepository"
    )
    number = next((str(pr["number"]) for pr in json.loads(listing) if not pr["isCrossRepository"]), None)
    tip = fetch(branch)
    if tip and _TRAILER not in git.text(repository, "log", "-1", "--format=%B", tip, "--").splitlines():
        if number:
            return f"Left pull request {number} alone: somebody has added a commit to it."
        raise Failure(f"{branch.name} has somebody else's commit; delete that branch, or name another")
    tree = _tree_of_work(repository)
    if tree == git.text(repository, "rev-parse", "HEAD^{tree}"):
        if number:
            _gh(repository, "close", number, "--comment=These changes are no longer needed.")
        return (
            f"Closed pull request {number}: nothing is left to change." if number else "Nothing to propose."
        )
    if not tip or tree != git.text(repository, "rev-parse", f"{tip}^{{tree}}"):
        env = identity(repository, "AUTHOR") | identity(repository, "COMMITTER")
        message = f"{title}\n\n{_TRAILER}\n".encode()
        commit = (
            git.run(repository, "commit-tree", "-p", "HEAD", tree, stdin=message, env=env).decode().strip()
        )
        # The lease replaces only the commit that was just seen to be ours.
        push(branch, commit, f"--force-with-lease={branch.ref}:{tip or ''}")
    text = f"--title={title}", "--body-file=-"
    if number:
        _gh(repository, "edit", number, *text, stdin=body)
        return f"Updated pull request {number}."
    return "Opened " + _gh(repository, "create", f"--base={base}", f"--head={branch.name}", *text, stdin=body)


def _tree_of_work(repository: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": f"{scratch}/index"}
        git.run(repository, "read-tree", "HEAD", env=env)
        git.run(repository, "add", "--all", env=env)
        return git.run(repository, "write-tree", env=env).decode().strip()


def _gh(repository: Path, *arguments: str, stdin: str = "") -> str:
    try:
        done = subprocess.run(
            ["gh", "pr", *arguments], cwd=repository, input=stdin, capture_output=True, encoding="utf-8"
        )
    except FileNotFoundError:
        raise Failure("GitHub's command line, gh, is not installed, or not on PATH") from None
    if done.returncode:
        raise Failure(f"gh pr {arguments[0]}: {done.stderr.strip()}")
    return done.stdout.strip()
