"""The Wayback Machine's address for a dead link, as of a version's release. That service is never called."""

from functools import cache
from pathlib import Path

from docstrata.core import git
from docstrata.sources.model import Version


def archived(url: str, version: Version, root: Path) -> str:
    date = "" if version.unreleased or not version.name else _released(version, root)
    return f"https://web.archive.org/web/{date and date + '/'}{url}"


@cache
def _released(version: Version, root: Path) -> str:
    """The day of its ref, of its tag, or of the commit that added its folder. Empty if git cannot tell."""
    log = ("log", "--format=%cs")
    try:
        for ref in filter(None, (version.ref, f"refs/tags/v{version.name}", f"refs/tags/{version.name}")):
            if commit := git.commit_of(root, ref):
                return git.text(root, *log, "-1", commit).replace("-", "")
        if git.is_shallow(root):
            return ""
        return git.text(root, *log, "--", str(version.folder))[-10:].replace("-", "")
    except git.GitError:
        return ""
