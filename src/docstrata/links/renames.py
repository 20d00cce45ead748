"""The renames that git has seen, for a page whose old name no version has any more."""

from functools import cache
from os import fsdecode
from pathlib import Path

from docstrata.core import git

_COMMITS = 2000
_RENAMES = ("--find-renames", "--diff-filter=R", "--name-status", "--relative", "-z")


def renamed_to(folder: Path, path: str) -> str:
    """Return today's path of a file that once had this one. Both are within the folder."""
    for old, new in _renames(folder):
        path = new if path == old else path
    return path


@cache
def _renames(folder: Path) -> list[tuple[str, str]]:
    """List the old and new paths, the oldest rename first, and last those that are only staged."""
    # A partial clone would fetch old files to compare them.
    env = {"GIT_NO_LAZY_FETCH": "1"}
    try:
        log = git.run(folder, "log", f"-{_COMMITS}", "--reverse", "--format=", *_RENAMES, "--", ".", env=env)
        staged = git.run(folder, "diff", *_RENAMES, "HEAD", "--", ".", env=env)
    except git.GitError:
        return []
    fields = fsdecode(log + staged).split("\0")
    return list(zip(fields[1::3], fields[2::3], strict=True))
