"""Where a release's sources lie, beside its folder of pages."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from docstrata.core import data, git
from docstrata.core.cache import Cache
from docstrata.core.edits import Change
from docstrata.core.locks import locked
from docstrata.core.settings import Settings
from docstrata.dialects.docusaurus.layout.translations import DOCS, languages_of
from docstrata.sources.versions import release_folder, release_sidebars


def translation_folders(settings: Settings) -> list[Path]:
    """List each language's folder that holds `current/` and `version-NAME/`, with their labels as JSON."""
    configured = (language.folder / DOCS for language in languages_of(settings))
    return sorted({*settings.root.glob(f"i18n/*/{DOCS}"), *filter(Path.is_dir, configured)})


def release_paths(settings: Settings, name: str) -> list[Path]:
    """List the places of a release's translations, diagram tables and sidebars, and last of its pages."""
    from docstrata.diagrams import store
    from docstrata.diagrams.definitions import read_definitions

    folders = translation_folders(settings)
    translations = [folder / f"version-{name}{ending}" for folder in folders for ending in ("", ".json")]
    tables = [store.table_path(settings, diagram, name) for diagram in read_definitions(settings)]
    return [*translations, *tables, release_sidebars(settings, name), release_folder(settings, name)]


def listed_names(settings: Settings) -> list[str] | None:
    """Read the names in versions.json. A site without that file gives None, and its folders decide."""
    file = settings.root / "versions.json"
    if not file.exists():
        return None
    return list(data.read_json(file, file.name))


def list_change(settings: Settings, names: list[str]) -> Change:
    """Plan the edit that makes these the names in versions.json."""
    file = settings.root / "versions.json"
    text = json.dumps(names, indent=2, ensure_ascii=False) + "\n"
    is_crlf = file.exists() and b"\r\n" in file.read_bytes()
    return change_to(settings, file, text.replace("\n", "\r\n" if is_crlf else "\n").encode())


def change_to(settings: Settings, file: Path, content: bytes) -> Change:
    return Change(settings.name_of(file), file, file.read_bytes() if file.exists() else None, content)


@contextmanager
def sole_editor(cache: Cache) -> Iterator[None]:
    """Make the commands that edit releases wait for each other."""
    with locked(cache.folder / "versions.lock"):
        yield


def uncommitted(repository: Path, *paths: Path, ignored: bool = False) -> list[str]:
    """List the files with uncommitted changes, by their path from the top of the repository."""
    options = "--porcelain", "-z", "--no-renames", "--untracked-files=all", *["--ignored"] * ignored
    status = git.run(repository, "status", *options, "--", *map(str, paths), env={"GIT_OPTIONAL_LOCKS": "0"})
    return [os.fsdecode(row[3:]) for row in status.split(b"\0") if row]
