"""The files of a new release: copies of today's pages, and of all else that decides what they show."""

import json
import posixpath
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from docstrata.core import data, disk, git, limits
from docstrata.core.cache import Cache
from docstrata.core.edits import Change
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.releases.sources import change_to, translation_folders, uncommitted
from docstrata.sources import frozen
from docstrata.sources.model import MARKDOWN
from docstrata.sources.release_code import reader_used_in
from docstrata.sources.scan import scan
from docstrata.sources.snippets import included_files
from docstrata.sources.versions import VERSIONED_DOCS, release_folder, release_sidebars, unreleased_version

Contents = dict[str, bytes | Path]
"""A folder's files: each one's bytes, or the file to copy."""


@dataclass(frozen=True)
class Release:
    folders: dict[Path, Contents]
    """Its translations, and last its own folder."""
    files: list[Change]


def freeze_release(settings: Settings, cache: Cache, name: str) -> Release:
    if not settings.docs_dir.is_dir() or not (pages := _contents(settings, cache, settings.docs_dir)):
        raise Failure(f"there is nothing to release in {settings.name_of(settings.docs_dir)}")
    folders: dict[Path, Contents] = {}
    files = []
    if settings.dialect == "mkdocs":
        pages |= _navigation_and_snippets(settings, pages)
    else:
        files += _sidebars(settings, name)
        for folder in translation_folders(settings):
            if (folder / "current").is_dir():
                folders[folder / f"version-{name}"] = _contents(settings, cache, folder / "current")
            if (folder / "current.json").is_file():
                files.append(_labels(settings, folder / "current.json", name))
    return Release(folders | {release_folder(settings, name): pages}, files)


def _contents(settings: Settings, cache: Cache, folder: Path) -> Contents:
    """A symlink is copied as the file it leads to, which would otherwise go on changing."""
    sources = scan(folder, settings.name_of(folder), cache, [settings.project])
    return {path: Path(source.location) for path, source in sources.items()}


def _navigation_and_snippets(settings: Settings, files: Contents) -> Contents:
    def read(path: str) -> bytes | None:
        if not (file := settings.root / path).is_file():
            return None
        if not disk.is_source(file, settings.project):
            raise Failure(Finding(path, 1, "this snippet lies outside the project, so it cannot be frozen"))
        return disk.read_bytes(file, path, limits.PAGE_BYTES)

    docs = settings.name_of(settings.docs_dir)
    pages = {f"{docs}/{path}": read(f"{docs}/{path}") or b"" for path in files if path.endswith(MARKDOWN)}
    snippets = included_files(settings, docs, pages, read)
    levels = max((path.split("/").count("..") for path in snippets), default=0)
    base = "/".join(settings.root.parts[len(settings.root.parts) - levels :])
    kept: Contents = {posixpath.normpath(posixpath.join(base, path)): text for path, text in snippets.items()}
    if frozen.NAV_FILE in kept:
        raise Failure(
            Finding(frozen.NAV_FILE, 1, "a release keeps its navigation under this name; rename the snippet")
        )
    config = settings.config.values
    facts: dict[str, Any] = {"format": frozen.FORMAT, "base": base, "commit": _commit_of_code(settings)}
    facts = {key: value for key, value in facts.items() if value} | {"nav": None}
    facts |= {key: config[key] for key in frozen.NAV_KEYS if key in config}
    kept[frozen.NAV_FILE] = yaml.safe_dump(facts, sort_keys=False, allow_unicode=True).encode()
    return {f"{frozen.FOLDER}/{path}": content for path, content in kept.items()}


def _commit_of_code(settings: Settings) -> str:
    if not (reader := reader_used_in(settings, settings.docs_dir)):
        return ""
    why = f"{reader} builds pages from the project's code, so a release records its commit"
    if not settings.has_git or not (head := git.commit_of(settings.project, "HEAD")):
        raise Failure(f"{why}; commit the project to git first")
    docs = (
        settings.docs_dir,
        settings.file,
        settings.site_dir,
        settings.root / VERSIONED_DOCS,
        settings.root / "versions.json",
    )
    changed = [settings.project / path for path in uncommitted(settings.project)]
    if code := [path for path in changed if not any(path.is_relative_to(own) for own in docs)]:
        raise Failure(f"{why}; commit {settings.name_of(code[0])} first")
    return head


def _sidebars(settings: Settings, name: str) -> list[Change]:
    from docstrata.dialects.docusaurus.layout.sidebars_file import read_sidebars_file

    file = unreleased_version(settings).nav_file
    return (
        [_json(settings, release_sidebars(settings, name), read_sidebars_file(settings, file).values)]
        if file
        else []
    )


def _labels(settings: Settings, file: Path, name: str) -> Change:
    """Without the translation of "Next", which is no title for a release."""
    labels = data.read_json(file, settings.name_of(file))
    if isinstance(labels, dict):
        labels.pop("version.label", None)
    return _json(settings, file.with_name(f"version-{name}.json"), labels)


def _json(settings: Settings, file: Path, value: Any) -> Change:
    return change_to(settings, file, json.dumps(value, indent=2, ensure_ascii=False).encode() + b"\n")
