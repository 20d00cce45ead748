"""Files that git ignores. They are private, unless the `generated` setting says that they are not."""

import glob
import os
import posixpath
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from itertools import takewhile
from pathlib import Path

from docstrata.core import disk, git
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.sources.model import Source

_CLUTTER = re.compile(
    r"(?:^|/)(\.[^/]*|#[^/]*#|__pycache__|node_modules|__MACOSX|Thumbs\.db|[Dd]esktop\.ini)(?=/|$)"
    r"|(~|\.(?:py[co]|bak|bkp|orig|rej|sw[a-p]|tmp))$"
)
_NAMED_AT_MOST = 20


def is_clutter(path: str) -> bool:
    """Tell whether a path is named like a dotfile, an editor's backup, bytecode or the like."""
    return bool(_CLUTTER.search(path))


def ignored_clutter(settings: Settings, folder: Path, paths: Iterable[str]) -> set[str]:
    """Return those paths in the folder that git ignores and that no site wants, such as `.env`.

    git is asked only if there is a path with such a name.
    """
    candidates = {}
    for path in filter(is_clutter, paths):
        if not _is_wanted(settings, folder, path):
            candidates[os.path.join(folder, path)] = path
    return {candidates[location] for location in ignored_by_git(candidates)}


def refuse_ignored(settings: Settings, sources: Iterable[Source]) -> None:
    """Stop if git ignores one of the files that are about to go out, and `generated` does not list it."""
    names = {source.location: source.name for source in sources}
    unlisted = sorted(
        names[location]
        for location in ignored_by_git(names)
        if not _entries_for(settings, names[location])
        and not _entries_for(settings, disk.relative(os.path.realpath(location), settings.root))
    )
    findings = [
        Finding(
            name,
            1,
            "git ignores this file, so it may be private",
            rule="ignored",
            mend=f"move it away, or publish it by listing it or its folder: generated: [{name}]",
        )
        for name in unlisted[:_NAMED_AT_MOST]
    ]
    if len(unlisted) > _NAMED_AT_MOST:
        findings.append(Finding("", 0, f"git ignores {len(unlisted) - _NAMED_AT_MOST:,} more such files"))
    if findings:
        raise Failure(*findings)


def generated_files(settings: Settings) -> list[Path]:
    """Return the files that git ignores and that `generated` lists, without clutter."""
    found = set()
    for entry in _generated(settings):
        start = settings.root.joinpath(*takewhile(lambda part: not glob.has_magic(part), entry.split("/")))
        for file in start.rglob("*") if start.is_dir() else [start]:
            if file.is_file() and _is_wanted(settings, settings.root, settings.name_of(file)):
                found.add(str(file))
    return sorted(map(Path, ignored_by_git(found)))


def track_ignored(settings: Settings, folder: Path) -> None:
    """Mark those files of a new release for the next commit that an ignore rule would keep out of it.

    Their originals were added by force, or are generated. Without them, every other clone lacks pages.
    """
    if not ignored_by_git([str(folder)]):
        track_files(settings, (path for path in folder.rglob("*") if path.is_file()))


def track_files(settings: Settings, files: Iterable[Path]) -> None:
    """Tell git of our intent to add those of the files that it ignores."""
    if listing := b"".join(os.fsencode(location) + b"\0" for location in ignored_by_git(map(str, files))):
        options = "--force", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"
        git.run(settings.project, "add", *options, stdin=listing)


def ignored_by_git(locations: Iterable[str]) -> set[str]:
    """Return the files and folders that git ignores. A symlink counts as what it leads to."""
    real_folder = cache(os.path.realpath)
    work_tree = cache(lambda folder: disk.work_tree(Path(folder)))
    by_repository: dict[Path, dict[str, list[str]]] = {}
    for location in locations:
        folder, name = os.path.split(os.path.realpath(location) if os.path.islink(location) else location)
        folder = real_folder(folder)
        if top := work_tree(folder):
            path = os.path.join(folder, name).removeprefix(os.path.join(top, "")).replace(os.sep, "/")
            by_repository.setdefault(top, {}).setdefault(path, []).append(location)
    return {
        location
        for top, paths in by_repository.items()
        for path in git.ignored(top, paths)
        for location in paths[path]
    }


def _generated(settings: Settings) -> list[str]:
    return [posixpath.normpath(entry.lstrip("/")) for entry in settings.options.strings("generated")]


def _entries_for(settings: Settings, name: str) -> list[str]:
    """Return the entries of `generated` that cover a file, which is named from the folder of mkdocs.yml."""
    return [
        entry
        for entry in _generated(settings)
        if f"{name}/".startswith(f"{entry}/") or fnmatchcase(name, entry) or fnmatchcase(name, f"{entry}/*")
    ]


def _is_wanted(settings: Settings, folder: Path, path: str) -> bool:
    """Tell whether `generated` spells out the very name that makes a path look like clutter.

    So `static/.well-known/` lets that folder through, while `docs/api/` does not cover `docs/api/.env`.
    """
    marks = [match[1] or match[2] for match in _CLUTTER.finditer(path) if match[1] != ".."]
    name = settings.name_of(folder / path)
    if any(entry.startswith(f"{name}/") for entry in _generated(settings)):
        return True
    return any(all(f"{mark}/" in f"{entry}/" for mark in marks) for entry in _entries_for(settings, name))
