"""A publish from older sources than the last one would undo fixes and bring removed versions back."""

from contextlib import suppress

from docstrata.core import git
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.publish.manifest import MANIFEST_FILE
from docstrata.publish.message import last_message, source_in
from docstrata.releases.branch import Branch
from docstrata.sources import refs

_SOURCE_DEPTH = 1000
"""The commits that a shallow clone fetches when it cannot tell which sources are newer."""
_BRANCH_DEPTHS = (4, 32, 256)


def is_overtaken(settings: Settings, branch: Branch, remote_tip: str) -> bool:
    """Tell whether the remote's branch was published from a later commit than the one checked out.

    If the sources have commits of their own, yet lack published ones of the default branch, neither
    side can stand for the other, and that is an error.
    """
    repository = settings.project
    ours, theirs = git.commit_of(repository, "HEAD"), _published_source(settings, branch, remote_tip)
    if not ours or not theirs or ours == theirs or git.is_ancestor(repository, theirs, ours):
        return False
    if git.is_ancestor(repository, ours, theirs):
        return True
    remote = refs.default_remote(repository)
    newest = refs.default_tip(repository, remote) if remote else None
    if remote is None or ours == newest:
        return False
    depth = _SOURCE_DEPTH if git.is_shallow(repository) else None
    if newest:
        refs.fetch(repository, remote, [newest], depth)
    if not git.commit_of(repository, theirs):
        with suppress(git.GitError):  # The other publisher may not have pushed its sources.
            refs.fetch(repository, remote, [theirs], depth)
    if git.is_ancestor(repository, ours, theirs):
        return True
    if (
        newest
        and git.is_ancestor(repository, theirs, newest)
        and not git.is_ancestor(repository, theirs, ours)
    ):
        cause = f"{branch.name} was published from {theirs[:10]}, whose changes these sources lack"
        raise Failure(Finding("", 0, cause, mend="pull them first, or undo them with --rollback"))
    return False


def _published_source(settings: Settings, branch: Branch, tip: str) -> str | None:
    """Find the source commit of the last publish.

    A shallow clone has only the branch's tip at first, which may be somebody else's commit.
    """
    repository = settings.project
    message = last_message(settings, tip)
    if (
        not message
        and git.is_shallow(repository)
        and git.list_tree(repository, tip, settings.prefix + MANIFEST_FILE)
    ):
        for depth in _BRANCH_DEPTHS:
            refs.fetch(repository, str(branch.remote), [f"refs/heads/{branch.name}"], depth)
            if message := last_message(settings, tip):
                break
    return source_in(message)
