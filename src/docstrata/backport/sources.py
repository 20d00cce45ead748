"""The edits to carry: those in the work tree, or those of a commit."""

import os
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from docstrata.backport.align import likeness
from docstrata.backport.history import History
from docstrata.core import disk
from docstrata.core.settings import Settings
from docstrata.releases.sources import translation_folders
from docstrata.sources.model import Version

FOLDER_SETTINGS = (".pages", ".nav.yml", ".meta.yml", "_category_.json", "_category_.yml", "_category_.yaml")
"""Files that give their folder a title or an order. They are no pages, and no page links to them."""
_ALIKE = 0.5


@dataclass(frozen=True)
class Folder:
    """The folder of one version's pages, or of their translations into one language."""

    version: Version
    path: Path
    label: str
    """How findings name it."""
    language: Path | None = None
    """For translations, the folder that holds all versions in that language."""

    def in_version(self, version: Version) -> Path:
        """Return the folder that holds the same language of another version."""
        return _translations(self.language, version) if self.language else version.folder


@dataclass(frozen=True)
class Edit:
    """What happened to one file. `old` is None for a new file, and `new` is None for a deleted one."""

    folder: Folder
    path: str
    """Within the folder. That of a snippet from beyond it, or of a language's labels, starts with `../`."""
    old: bytes | None
    new: bytes | None
    old_path: str
    """Differs from `path` where the edit also renamed the file."""

    @property
    def version(self) -> Version:
        return self.folder.version

    @property
    def name(self) -> str:
        return posixpath.normpath(f"{self.folder.label}/{self.path}")

    @property
    def is_rename(self) -> bool:
        return self.old_path != self.path

    @property
    def files(self) -> list[Path]:
        """Where the file is, and for a renamed one, where it was."""
        paths = dict.fromkeys([self.path, self.old_path])
        return [Path(os.path.normpath(self.folder.path / path)) for path in paths]


def find_edits(
    settings: Settings, history: History, versions: Sequence[Version], paths: Sequence[Path] = ()
) -> list[Edit]:
    """Find the edits below `paths`, or in any version. The newest version's come first.

    A path that names a page also stands for its translations, and for the other half of its renaming.
    """
    top = history.repository
    folders = {disk.relative(folder.path.resolve(), top): folder for folder in _folders(settings, versions)}
    labels = [f"{name}.json" for name, folder in folders.items() if folder.language]
    named = [disk.relative(path, top) for path in paths]
    if not folders:
        return []
    places = {}
    for name in history.changed([*folders, *labels, *named]):
        if place := _place(name, folders, named):
            places[name] = place
    olds, news = history.contents(list(places))
    by_folder: dict[Folder, list[Edit]] = {folder: [] for folder in folders.values()}
    for (folder, path), old, new in zip(places.values(), olds, news, strict=True):
        if old != new:
            by_folder[folder].append(Edit(folder, path, old, new, path))
    edits = [edit for own in by_folder.values() for edit in _with_renames(own)]
    return [edit for edit in edits if not paths or _is_named(edit, paths)]


def _folders(settings: Settings, versions: Sequence[Version]) -> list[Folder]:
    languages = translation_folders(settings) if settings.dialect == "docusaurus" else []
    folders = []
    for version in versions:
        if not version.ref:
            folders.append(Folder(version, version.folder, version.label))
            for language in languages:
                path = _translations(language, version)
                folders.append(Folder(version, path, settings.name_of(path), language))
    return folders


def _translations(language: Path, version: Version) -> Path:
    return language / ("current" if version.unreleased else f"version-{version.name}")


def _place(name: str, folders: dict[str, Folder], named: list[str]) -> tuple[Folder, str] | None:
    """Find the version that a file belongs to.

    A file outside all versions counts only if it is named itself, as a snippet of the unreleased one.
    """
    # With `docs_dir: .`, the releases lie within the unreleased version's folder.
    for top in sorted(folders, key=len, reverse=True):
        folder, path = folders[top], posixpath.relpath(name, top)
        if folder.language and name == f"{top}.json":
            return folder, path
        if not path.startswith("../"):
            is_hidden = "/." in f"/{path}" or path.endswith("~")
            is_setting = posixpath.basename(path) in FOLDER_SETTINGS
            return None if is_hidden and not is_setting else (folder, path)
    for top, folder in folders.items():
        if folder.version.unreleased and name in named:
            return folder, posixpath.relpath(name, top)
    return None


def _is_named(edit: Edit, paths: Sequence[Path]) -> bool:
    files = edit.files
    if edit.folder.language and not edit.path.startswith("../"):
        files += [edit.version.folder / edit.path, edit.version.folder / edit.old_path]
    return any(Path(os.path.realpath(file)).is_relative_to(path) for file in files for path in paths)


def _with_renames(edits: list[Edit]) -> list[Edit]:
    """Pair deleted files with new ones that are alike. git knows of a rename only once it is staged."""
    found = {edit.path: edit for edit in edits}
    added = {edit.path: _lines(edit.new) for edit in edits if edit.old is None}
    for gone in (edit for edit in edits if edit.new is None):
        suffix = posixpath.splitext(gone.path)[1].removesuffix("x")
        candidates = [path for path in added if path.removesuffix("x").endswith(suffix)]
        identical = [path for path in candidates if found[path].new == gone.old]
        lines = _lines(gone.old)
        scores = {path: likeness(lines, added[path]) for path in identical or candidates}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best] > _ALIKE:
            del added[best], found[gone.path]
            found[best] = replace(found[best], old=gone.old, old_path=gone.path)
    return list(found.values())


def _lines(content: bytes | None) -> list[str]:
    return (content or b"").decode(errors="replace").splitlines()
