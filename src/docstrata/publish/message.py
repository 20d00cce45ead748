"""The branch's commit messages, which say which site and which sources each commit was made from."""

import re
from collections.abc import Iterable

from docstrata.core import git
from docstrata.core.settings import Settings
from docstrata.publish.manifest import MANIFEST_FILE
from docstrata.releases.sources import uncommitted
from docstrata.sources.site_paths import site_paths
from docstrata.sources.versions import VERSIONED_DOCS, release_folder

TRAILER = "Docstrata-Manifest: "
"""The start of the line that marks a commit as ours."""
_SOURCE = re.compile(r"^Source-Commit: ([0-9a-f]{40,64})\b", re.MULTILINE)
_DEPLOYED = re.compile(r"^Deployed ([0-9a-f]{7,}) to (\S+) ", re.MULTILINE)


def commit_message(settings: Settings, chosen: str | None, built: Iterable[str]) -> str:
    """Return the message for a commit of these versions."""
    repository, subject, source = settings.project, "uncommitted sources", "none yet"
    if head := git.commit_of(repository, "HEAD"):
        subject = _last_commit(settings, "--format=%s", head)
        # In a fresh clone git reads every file that it is asked about, so the other releases are left out.
        paths = [path for path in site_paths(settings) if path.name != VERSIONED_DOCS]
        paths += [release_folder(settings, name) for name in built]
        source = f"{head} with uncommitted changes" if uncommitted(repository, *paths) else head
    subject = chosen or f"Auto refresh: {subject}"
    return f"{subject.rstrip()}\n\nSource-Commit: {source}\n{_trailer(settings)}\n"


def last_message(settings: Settings, tip: str) -> str:
    """Return the message of this site's last publish, or an empty text if the clone has none."""
    return _last_commit(settings, "--format=%B", "--fixed-strings", f"--grep={_trailer(settings)}", tip)


def source_in(message: str) -> str | None:
    """Return the commit of the sources that a publish was made from."""
    found = _SOURCE.findall(message)
    return str(found[-1]) if found else None


def deployed_by_mike(settings: Settings, tip: str) -> dict[str, str]:
    """Return the abbreviated commit from which mike last deployed each version, where it says so."""
    log = git.text(settings.project, "log", "--no-show-signature", "--format=%s", "--reverse", tip, "--")
    return {name: commit for commit, name in _DEPLOYED.findall(log)}


def _trailer(settings: Settings) -> str:
    return f"{TRAILER}{settings.prefix}{MANIFEST_FILE}"


def _last_commit(settings: Settings, *arguments: str) -> str:
    options = "-1", "--no-show-signature", "--encoding=UTF-8"
    return git.text(settings.project, "log", *options, *arguments, "--")
