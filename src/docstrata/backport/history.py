"""Two states of the repository, between which the edits were made."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from docstrata.core import disk, git
from docstrata.core.findings import UsageError
from docstrata.core.settings import Settings

_LFS_POINTER = b"version https://git-lfs"


@dataclass(frozen=True)
class History:
    """A commit, and either a later commit or the work tree."""

    repository: Path
    start: str
    end: str | None
    """None stands for the work tree."""

    def changed(self, paths: Sequence[str]) -> list[str]:
        """List the files that differ below these paths. All are named from the top of the repository."""
        compared = [self.start, self.end] if self.end else [self.start]
        plain = "--name-only", "-z", "--no-renames", "--no-relative"
        listing = git.run(self.repository, "diff", *plain, *compared, "--", *paths)
        if not self.end:
            untracked = "--others", "--exclude-standard"
            listing += git.run(self.repository, "ls-files", "-z", *untracked, "--", *paths)
        return sorted({os.fsdecode(name) for name in listing.split(b"\0") if name})

    def contents(self, names: list[str]) -> tuple[list[bytes | None], list[bytes | None]]:
        """Read files before the edits, and after them. A missing file gives None."""
        before = self._stored(self.start, names)
        if self.end:
            return before, self._stored(self.end, names)
        return before, [self.read(self.repository / name) for name in names]

    def before(self, file: Path) -> bytes | None:
        """Read a file as it was before the edits."""
        return self._stored(self.start, [disk.relative(file, self.repository)])[0]

    def read(self, file: Path) -> bytes | None:
        """Read a file as the edits left it."""
        if not disk.is_source(file, self.repository):
            return None
        if self.end:
            return self._stored(self.end, [disk.relative(file, self.repository)])[0]
        return file.read_bytes() if file.is_file() else None

    def _stored(self, commit: str, names: list[str]) -> list[bytes | None]:
        specs = [f"{commit}:{name}" for name in names]
        contents = git.read_objects(self.repository, specs)
        for index, content in enumerate(contents):
            if content and content.startswith(_LFS_POINTER):
                contents[index] = git.run(self.repository, "cat-file", "--filters", specs[index])
        return contents


def history_of(settings: Settings, commit: str | None = None, since: str | None = None) -> History:
    """Return the edits of one commit, those since the branch left `since`, or else the uncommitted ones."""
    if not commit:
        return History(settings.project, _fork_point(settings, since or "HEAD"), None)
    end = _commit(settings, commit)
    start = git.commit_of(settings.project, f"{end}^1")
    if not start:
        raise UsageError(f"{commit} has no parent to compare it with; in a shallow clone, fetch more history")
    return History(settings.project, start, end)


def _fork_point(settings: Settings, ref: str) -> str:
    """Find where the checked-out branch left `ref`, so that what others did there since does not count."""
    commit = _commit(settings, ref)
    try:
        return git.text(settings.project, "merge-base", commit, "HEAD")
    except git.GitError:
        return commit  # A shallow clone may hold no common ancestor.


def _commit(settings: Settings, ref: str) -> str:
    if not settings.has_git:
        raise UsageError(f"{settings.root} is not in a git repository, so nothing tells what was edited")
    commit = None if "\n" in ref else git.commit_of(settings.project, ref)
    if not commit:
        raise UsageError(f"git knows no commit {ref}; in a shallow clone, fetch it first")
    return commit
