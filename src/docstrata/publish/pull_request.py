"""Offer the site's uncommitted changes as one pull request, through GitHub's `gh`."""

import json
import os
import subprocess
from itertools import filterfalse
from pathlib import Path

from docstrata.core import git
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings
from docstrata.publish.commit import identity
from docstrata.releases.branch import Branch, fetch, push
from docstrata.releases.sources import uncommitted
from docstrata.sources.ignored import is_clutter
from docstrata.sources.model import ANY_MARKDOWN
from docstrata.sources.site_paths import included_among, site_paths

_TRAILER = "Proposed-By: docstrata"
_BODY_CHARACTERS = 65_536
_CUT = "\n\nThe rest is too long for a pull request; the workflow's log has it.\n"


def propose(branch: Branch, paths: list[str], title: str, body: str) -> str:
    """Open, update or close the pull request of a branch that holds only our commit, and say which."""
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
    tree = _tree_with(repository, paths)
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
        push(branch, commit, f"--force-with-lease={branch.remote_ref}:{tip or ''}")
    body = _shortened(body)
    text = f"--title={title}", "--body-file=-"
    if number:
        _gh(repository, "edit", number, *text, stdin=body)
        return f"Updated pull request {number}."
    return "Opened " + _gh(repository, "create", f"--base={base}", f"--head={branch.name}", *text, stdin=body)


def own_changes(settings: Settings) -> tuple[list[str], list[str]]:
    """Return the uncommitted files that belong to the site, and the others, from the repository's top."""
    repository = settings.project
    changed, tracked = uncommitted(repository), git.list_index(repository)
    included = included_among(settings, [repository / path for path in changed if path in tracked])
    # With `docs_dir: .` the whole project lies in a folder of the site, and only its pages count.
    folders = [path for path in site_paths(settings) if not settings.file.parent.is_relative_to(path)]

    def is_own(path: str) -> bool:
        file = repository / path
        if path not in tracked and is_clutter(file.name):
            return False
        if any(file.is_relative_to(folder) for folder in folders):
            return True
        is_page = file.is_relative_to(settings.docs_dir.resolve()) and path.endswith(ANY_MARKDOWN)
        return is_page or file in included

    return list(filter(is_own, changed)), list(filterfalse(is_own, changed))


def _tree_with(repository: Path, paths: list[str]) -> str:
    """Return HEAD's tree, with these files as they are in the work tree."""
    with git.scratch_index(repository) as env:
        listing = b"".join(os.fsencode(path) + b"\0" for path in paths)
        git.run(
            repository,
            "update-index",
            "--add",
            "--remove",
            "--replace",
            "-z",
            "--stdin",
            stdin=listing,
            env=env,
        )
        return git.run(repository, "write-tree", env=env).decode().strip()


def _shortened(body: str) -> str:
    """Cut a body that GitHub would refuse, at the end of a line if it has one."""
    if len(body) <= _BODY_CHARACTERS:
        return body
    start = body[: _BODY_CHARACTERS - len(_CUT)]
    return (start.rpartition("\n")[0] or start) + _CUT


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
