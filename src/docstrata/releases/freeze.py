"""The files of a new release: copies of today's pages, and of all else that decides what they show."""

import json
import posixpath
from dataclasses import dataclass
from pathlib import Path

from docstrata.core import data, disk, git, limits
from docstrata.core.cache import Cache
from docstrata.core.config_file import dump_config
from docstrata.core.edits import Change
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.releases.named_files import named_files
from docstrata.releases.sources import change_to, translation_folders, uncommitted
from docstrata.sources import frozen
from docstrata.sources.foreign_code import runs_foreign_code
from docstrata.sources.ignored import generated_files, refuse_ignored
from docstrata.sources.incomplete import refuse_incomplete_checkout, refuse_missing_content
from docstrata.sources.model import ANY_MARKDOWN, Source
from docstrata.sources.release_settings import release_part
from docstrata.sources.scan import project_files
from docstrata.sources.site_paths import site_paths
from docstrata.sources.snippets import included_files
from docstrata.sources.versions import (
    SIDEBARS_FILES,
    VERSIONED_DOCS,
    VERSIONED_SIDEBARS,
    release_folder,
    release_sidebars,
    unreleased_version,
)

Contents = dict[str, bytes | Path]
"""A folder's files: each one's bytes, or the file to copy."""
_INCLUDED = "files"
"""The folder within `.frozen` that holds the copies of included files."""


@dataclass(frozen=True)
class Release:
    folders: dict[Path, Contents]
    """The folders to create: those of its translations, and last its own."""
    files: list[Change]


def freeze_release(settings: Settings, cache: Cache, name: str) -> Release:
    refuse_incomplete_checkout(settings)
    pages = project_files(settings, cache, settings.docs_dir) if settings.docs_dir.is_dir() else {}
    if disk.is_inside(settings.root, settings.docs_dir):
        # With `docs_dir: .` all other files are the project's code, which the release's commit holds.
        pages = {path: source for path, source in pages.items() if path.endswith(ANY_MARKDOWN)}
    if not pages:
        raise Failure(f"there is nothing to release in {settings.name_of(settings.docs_dir)}")
    copied = {release_folder(settings, name): pages}
    files = []
    if settings.dialect == "docusaurus":
        files += _sidebars(settings, name)
        for folder in translation_folders(settings):
            if (folder / "current").is_dir():
                copied = {
                    folder / f"version-{name}": project_files(settings, cache, folder / "current")
                } | copied
            if (folder / "current.json").is_file():
                files.append(_labels(settings, folder / "current.json", name))

    included = _included(settings, pages) | _generated(settings, pages)
    sources = [source for folder in copied.values() for source in folder.values()]
    sources += [
        Source(path, path, str(settings.root / path), "", len(content)) for path, content in included.items()
    ]
    refuse_ignored(settings, sources)
    refuse_missing_content(settings, sources)
    # A symlink is copied as the file that it leads to, which would otherwise go on changing.
    folders: dict[Path, Contents] = {
        folder: {path: Path(source.location) for path, source in own.items()}
        for folder, own in copied.items()
    }
    folders[release_folder(settings, name)] |= _frozen_files(settings, included, _commit(settings, sources))
    return Release(folders, files)


def _included(settings: Settings, pages: dict[str, Source]) -> dict[str, bytes]:
    """Return the files that the pages read from outside their folder, by their path from mkdocs.yml."""

    def read(path: str) -> bytes | None:
        if not (file := settings.root / path).is_file():
            return None
        if not disk.is_source(file, settings.project):
            raise Failure(Finding(path, 1, "this file lies outside the project, so it cannot be frozen"))
        return disk.read_bytes(file, path, limits.PAGE_BYTES if path.endswith(ANY_MARKDOWN) else None)

    docs = settings.name_of(settings.docs_dir)
    paths = [posixpath.normpath(f"{docs}/{path}") for path in pages if path.endswith(ANY_MARKDOWN)]
    texts = {path: read(path) or b"" for path in paths}
    if settings.dialect == "docusaurus":
        return named_files(docs, texts, read)
    return included_files(settings, docs, texts, read)


def _generated(settings: Settings, pages: dict[str, Source]) -> dict[str, bytes]:
    """Return the generated files that plugins may read and the release's commit lacks, by their path."""
    if not settings.has_git or not runs_foreign_code(settings.config.values):
        return {}
    # The site's other folders are either copied whole, or no part of a release.
    folders = [path for path in site_paths(settings) if not disk.is_inside(settings.root, path)]
    folders.append(settings.site_dir)
    copied = {source.location for source in pages.values()}
    return {
        settings.name_of(file): disk.read_bytes(file, settings.name_of(file))
        for file in generated_files(settings)
        if str(file) not in copied
        and disk.is_source(file, settings.project)
        and not any(disk.is_inside(file, folder) for folder in folders)
    }


def _frozen_files(settings: Settings, included: dict[str, bytes], commit: str) -> Contents:
    # An included file may lie above mkdocs.yml, so the copies start as many levels higher.
    levels = max((path.split("/").count("..") for path in included), default=0)
    base = posixpath.join(_INCLUDED, *settings.root.parts[len(settings.root.parts) - levels :])
    files = {posixpath.normpath(posixpath.join(base, path)): content for path, content in included.items()}
    facts: dict[str, object] = {"format": frozen.FORMAT, "base": base}
    if commit:
        facts["commit"] = commit
    own = release_part(settings.unresolved)
    navigation = {
        key: settings.config.values[key] for key in frozen.NAV_KEYS if key in settings.config.values
    }
    if settings.dialect == "mkdocs":
        facts |= {"nav": None} | navigation
    else:
        own |= navigation
    files[frozen.NAV_FILE] = dump_config(facts).encode()
    files[frozen.SETTINGS_FILE] = dump_config(own).encode()
    return {f"{frozen.FOLDER}/{path}": content for path, content in files.items()}


def _commit(settings: Settings, copied: list[Source]) -> str:
    """Return the commit in which the release's hooks and plugins will run, if it has any."""
    if not runs_foreign_code(settings.config.values):
        return ""
    why = "the site's plugins or hooks may read any file, so a release records its commit"
    if not settings.has_git or not (head := git.commit_of(settings.project, "HEAD")):
        raise Failure(f"{why}; commit the project to git first")
    frozen_anyway = [settings.file, settings.site_dir, *(Path(source.location) for source in copied)]
    names = VERSIONED_DOCS, VERSIONED_SIDEBARS, "versions.json", "diagrams", "i18n", ".cache", *SIDEBARS_FILES
    frozen_anyway += [settings.root / name for name in names]
    if not disk.is_inside(settings.root, settings.docs_dir):
        frozen_anyway.append(settings.docs_dir)
    spared = {path.resolve() for path in frozen_anyway}
    for path in uncommitted(settings.project):
        file = (settings.project / path).resolve()
        if spared.isdisjoint([file, *file.parents]) and "__pycache__" not in file.parts:
            raise Failure(f"{why}; commit {settings.name_of(settings.project / path)} first")
    return head


def _sidebars(settings: Settings, name: str) -> list[Change]:
    from docstrata.dialects.docusaurus.layout.sidebars_file import read_sidebars_file

    if not (file := unreleased_version(settings).nav_file):
        return []
    return [_json(settings, release_sidebars(settings, name), read_sidebars_file(settings, file).values)]


def _labels(settings: Settings, file: Path, name: str) -> Change:
    """Copy a language's sidebar labels, without that for "Next", which is no title for a release."""
    labels = data.read_json(file, settings.name_of(file))
    if isinstance(labels, dict):
        labels.pop("version.label", None)
    return _json(settings, file.with_name(f"version-{name}.json"), labels)


def _json(settings: Settings, file: Path, value: object) -> Change:
    return change_to(settings, file, json.dumps(value, indent=2, ensure_ascii=False).encode() + b"\n")
