"""The commit's message, whose last lines say which site and which sources it was made from."""

import re
from contextlib import suppress

from docstrata.core import git
from docstrata.core.settings import Settings
from docstrata.publish.manifest import MANIFEST_FILE
from docstrata.releases.branch import Branch
from docstrata.releases.sources import uncommitted
from docstrata.sources import refs

_CLEAN_SOURCE = re.compile(r"^Source-Commit: ([0-9a-f]{40,64})$", re.MULTILINE)


def trailer_of(settings: Settings) -> str:
    return f"Docstrata-Manifest: {settings.prefix}{MANIFEST_FILE}"


def commit_message(settings: Settings, chosen: str | None) -> str:
    repository, subject, source = settings.project, "uncommitted sources", "none yet"
    if head := git.commit_of(repository, "HEAD"):
        subject = _log(settings, "--format=%s", head)
        source = head + " with uncommitted changes" * bool(uncommitted(repository, settings.root))
    subject = chosen or f"Auto refresh: {subject}"
    return f"{subject.rstrip()}\n\nSource-Commit: {source}\n{trailer_of(settings)}\n"


def is_overtaken(settings: Settings, branch: Branch, tip: str, message: str) -> bool:
    """Whether the tip was built from a later commit of the very sources that `message` names."""
    last = _log(settings, "--format=%B", "-F", f"--grep={trailer_of(settings)}", tip)
    ours, theirs = _CLEAN_SOURCE.search(message), _CLEAN_SOURCE.search(last)
    if not ours or not theirs or ours[1] == theirs[1]:
        return False
    # The other publisher may not have pushed its sources.
    with suppress(git.GitError):
        if not git.commit_of(branch.repository, theirs[1]):
            refs.fetch(branch.repository, str(branch.remote), [theirs[1]], with_history=True)
        return not git.text(branch.repository, "rev-list", "-1", ours[1], f"^{theirs[1]}")
    return False


def _log(settings: Settings, *arguments: str) -> str:
    return git.text(
        settings.project, "log", "-1", "--no-show-signature", "--encoding=UTF-8", *arguments, "--"
    )
