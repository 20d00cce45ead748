"""The edits to carry: those in the work tree, or those of a commit."""

import os
import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from docstrata.backport.align import likeness
from docstrata.core import disk, git
from docstrata.core.findings import UsageError
from docstrata.core.settings import Settings
from docstrata.sources.model import Version

_LFS_POINTER = b"version https://git-lfs"
_ALIKE = 0.5


@dataclass(frozen=True)
class Edit:
    version: Version
    path: str
    """Within the version's folder. That of a snippet from beyond it starts with `../`."""
    old: bytes | None
    new: bytes | None
    old_path: str
    """Differs from `path` where the edit also renamed the file."""

    @property
    def name(self) -> str:
        return posixpath.normpath(f"{self.version.label}/{self.path}")


@dataclass(frozen=True)
class History:
    """The two states between which the edits were made."""

    repository: Path
    start: str
    end: str | None
    """None for the work tree."""

    def changed(self, paths: Sequence[str]) -> list[str]:
        """The files that differ, below these paths. All are named from the top of the repository."""
        compared = filter(None, [self.start, self.end])
        plain = "--name-only", "-z", "--no-renames", "--no-relative"
        listing = git.run(self.repository, "diff", *plain, *compared, "--", *paths)
        if not self.end:
            listing += git.run(
                self.repository, "ls-files", "-z", "--others", "--exclude-standard", "--", *paths
            )
        return sorted({os.fsdecode(name) for name in listing.split(b"\0") if name})

    def before(self, file: Path) -> bytes | None:
        return _stored(self.repository, self.start, [disk.relative(file, self.repository)])[0]

    def read(self, file: Path) -> bytes | None:
        """A file as the edits left it."""
        if not disk.is_source(file, self.repository):
            return None
        if self.end:
            return _stored(self.repository, self.end, [disk.relative(file, self.repository)])[0]
        return file.read_bytes() if file.is_file() else None


def history_of(settings: Settings, commit: str | None = None, since: str | None = None) -> History:
    if not commit:
        return History(settings.project, start_of(settings, since or "HEAD"), None)
    end = _commit(settings, commit)
    if not (start := git.commit_of(settings.project, f"{end}^1")):
        raise UsageError(f"{commit} has no parent to compare it with; in a shallow clone, fetch more history")
    return History(settings.project, start, end)


def start_of(settings: Settings, ref: str) -> str:
    """Where the checked-out branch left `ref`, so that what others did there since does not count."""
    commit = _commit(settings, ref)
    try:
        return git.text(settings.project, "merge-base", commit, "HEAD")
    except git.GitError:
        return commit  # A shallow clone may hold no common ancestor.


def find_edits(history: History, versions: Sequence[Version], paths: Sequence[Path] = ()) -> list[Edit]:
    """Those below `paths`, or in any version's folder; the newest version's first."""
    top = history.repository
    folders = {
        disk.relative(version.folder.resolve(), top): version for version in versions if not version.ref
    }
    wanted = [disk.relative(path, top) for path in paths] or list(folders)
    if not wanted:
        return []
    places = {name: place for name in history.changed(wanted) if (place := _place(name, folders, wanted))}
    olds = _stored(top, history.start, list(places))
    news = _stored(top, history.end, list(places)) if history.end else [history.read(top / n) for n in places]
    edits = [
        Edit(version, path, old, new, path)
        for (version, path), old, new in zip(places.values(), olds, news, strict=True)
        if old != new
    ]
    return [
        edit for version in versions for edit in _with_renames([e for e in edits if e.version is version])
    ]


def _place(name: str, folders: dict[str, Version], wanted: list[str]) -> tuple[Version, str] | None:
    """A file outside all versions counts only if it is named itself, as a snippet of the newest version."""
    for folder, version in folders.items():
        if name.startswith(folder + "/"):
            path = name[len(folder) + 1 :]
            is_hidden = posixpath.basename(path).startswith(".") or path.startswith(".") or path.endswith("~")
            return None if is_hidden else (version, path)
    today = [
        (version, posixpath.relpath(name, folder))
        for folder, version in folders.items()
        if version.unreleased
    ]
    return today[0] if today and name in wanted else None


def _with_renames(edits: list[Edit]) -> list[Edit]:
    """git knows of a rename only once it is staged."""

    def score(gone: Edit) -> Callable[[Edit], float]:
        lines = (gone.old or b"").decode(errors="replace").splitlines()
        return lambda edit: likeness(lines, (edit.new or b"").decode(errors="replace").splitlines())

    found = {edit.path: edit for edit in edits}
    for gone in (edit for edit in edits if edit.new is None):
        suffix = posixpath.splitext(gone.path)[1].removesuffix("x")
        added = [e for e in found.values() if e.old is None and e.path.removesuffix("x").endswith(suffix)]
        alike = score(gone)
        if added and alike(best := max(added, key=alike)) > _ALIKE:
            found[best.path] = replace(best, old=found.pop(gone.path).old, old_path=gone.path)
    return list(found.values())


def _stored(repository: Path, commit: str, names: list[str]) -> list[bytes | None]:
    specs = [f"{commit}:{name}" for name in names]
    contents = git.read_objects(repository, specs) if specs else []
    return [
        git.run(repository, "cat-file", "--filters", spec)
        if content and content.startswith(_LFS_POINTER)
        else content
        for spec, content in zip(specs, contents, strict=True)
    ]


def _commit(settings: Settings, ref: str) -> str:
    if not settings.has_git:
        raise UsageError(f"{settings.root} is not in a git repository, so nothing tells what was edited")
    if "\n" in ref or not (commit := git.commit_of(settings.project, ref)):
        raise UsageError(f"git knows no commit {ref}; in a shallow clone, fetch it first")
    return commit
