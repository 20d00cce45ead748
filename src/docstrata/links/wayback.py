"""The Wayback Machine's address for a dead link, as of a version's release. That service is never called."""

from functools import cache
from pathlib import Path

from docstrata.core import git
from docstrata.sources.model import Version


def archived(url: str, version: Version, root: Path) -> str:
    is_release = version.name and not version.unreleased
    date = _released(version, root) if is_release else ""
    return f"https://web.archive.org/web/{date}/{url}" if date else f"https://web.archive.org/web/{url}"


@cache
def _released(version: Version, root: Path) -> str:
    """Return the day of a version's ref or tag, or of the commit that added its folder, if git can tell."""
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
