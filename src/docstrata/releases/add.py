"""Cut a release. A run that fails undoes its work, and after one that was killed the next run finishes it."""

import shutil
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.core.edits import Change, write_changes
from docstrata.core.findings import UsageError
from docstrata.core.settings import Settings, is_safe_name, load_settings
from docstrata.diagrams import store
from docstrata.releases.config_edit import Keys, set_options
from docstrata.releases.freeze import Contents, Release, freeze_release
from docstrata.releases.published import known_versions
from docstrata.releases.sources import list_change, listed_names, sole_editor
from docstrata.sources.checkout import checkout
from docstrata.sources.model import LATEST
from docstrata.sources.versions import (
    NAME_RULE,
    VERSIONED_DOCS,
    list_versions,
    release_folder,
    release_order,
    removed_versions,
    source_versions,
    unreleased_version,
    version_facts,
)


def add_version(settings: Settings, cache: Cache, name: str, facts: Mapping[str, Any]) -> list[str]:
    """Gives the files and folders written. `facts` are the version's settings, such as its title."""
    with sole_editor(cache):
        settings = load_settings(settings.file)
        folder = release_folder(settings, name)
        scratch = settings.root / VERSIONED_DOCS / f".adding-{name}"
        _check_name(settings, name, facts, is_resumed=is_safe_name(name) and scratch.is_dir())
        edits = set_options(settings, _new_options(settings, name, facts))
        if ref := facts.get("ref"):
            checkout(settings, cache, replace(unreleased_version(settings), name=name, ref=ref))
            write_changes(edits)
            return [change.name for change in edits]
        release = Release({}, []) if folder.exists() else freeze_release(settings, cache, name)
        before = [] if folder.exists() else [*release.files, *store.freeze(settings, name)]
        if not scratch.is_dir():
            _refuse_to_overwrite(settings, [*release.folders, *(change.path for change in release.files)])
        after = [*_listing(settings, name), *edits]
        _write(scratch, before, release.folders, after)
    return [*map(settings.name_of, release.folders), *(change.name for change in (*before, *after))]


def _check_name(settings: Settings, name: str, facts: Mapping[str, Any], is_resumed: bool) -> None:
    aliases = facts.get("aliases", [])
    if wrong := [text for text in (name, *aliases) if not is_safe_name(text)]:
        raise UsageError(f"{wrong[0]!r} cannot name a version: {NAME_RULE}")
    listed = list_versions(settings, known_versions(settings))
    # Naming the tag of a version that only the branch has is how it gets today's theme.
    others = [e for e in listed if e.name != name or not (is_resumed or (e.kept and facts.get("ref")))]
    taken = {
        LATEST,
        settings.unreleased,
        *(other.casefold() for entry in others for other in entry.names),
    }
    if name.casefold() in taken or name in aliases:
        raise UsageError(f"there is already a version or an alias named {name}")
    if clash := [
        alias for alias in aliases if alias.casefold() in {entry.name.casefold() for entry in others}
    ]:
        raise UsageError(f"the alias {clash[0]} is already the name of a version")
    if not is_resumed:
        _refuse_to_overwrite(settings, [release_folder(settings, name)])


def _refuse_to_overwrite(settings: Settings, paths: list[Path]) -> None:
    if existing := [path for path in paths if path.exists()]:
        raise UsageError(f"{settings.name_of(existing[0])} exists already; move it away first")


def _new_options(settings: Settings, name: str, facts: Mapping[str, Any]) -> dict[Keys, Any]:
    """An alias moves to the new version from the one that had it."""
    options: dict[Keys, Any] = {}
    moved = set(facts.get("aliases", ()))
    for other, own in version_facts(settings).items():
        if other != name and moved & set(own.strings("aliases")):
            options["versions", other, "aliases"] = [a for a in own.strings("aliases") if a not in moved]
        elif other == name and name in removed_versions(settings):
            options["versions", name, "removed"] = False
            options |= {("versions", name, key): None for key in ("ref", "aliases") if own.values.get(key)}
    return options | {("versions", name, key): value for key, value in facts.items()}


def _listing(settings: Settings, name: str) -> list[Change]:
    names = listed_names(settings)
    if names is None and settings.dialect == "docusaurus":
        versions = source_versions(settings, list_versions(settings))
        names = [version.name for version in versions if not version.ref and not version.unreleased]
    elif names is None or name in names:
        return []
    names = [other for other in names if other != name]
    is_numbered = name.lstrip("v")[:1].isdigit()
    newer = [
        i for i, other in enumerate(names, 1) if is_numbered and release_order(other) > release_order(name)
    ]
    names.insert(max(newer, default=0), name)
    return [list_change(settings, names)]


def _write(scratch: Path, before: list[Change], folders: dict[Path, Contents], after: list[Change]) -> None:
    """No build sees the release until its folder is renamed into place. `scratch` marks a run under way."""
    with ExitStack() as undo:
        if not scratch.is_dir():
            undo.callback(shutil.rmtree, scratch, ignore_errors=True)
        disk.write_atomic(scratch / ".gitignore", b"*\n")
        for change in before:
            _write_file(change, undo)
        for folder, contents in folders.items():
            _write_folder(scratch / "draft", folder, contents, undo)
        for change in after:
            _write_file(change, undo)
        undo.pop_all()
    shutil.rmtree(scratch)


def _write_file(change: Change, undo: ExitStack) -> None:
    def restore() -> None:
        with suppress(OSError):
            change.path.unlink() if change.old is None else disk.write_atomic(change.path, change.old)

    write_changes([change])
    undo.callback(restore)


def _write_folder(draft: Path, folder: Path, contents: Contents, undo: ExitStack) -> None:
    if folder.exists():
        return
    shutil.rmtree(draft, ignore_errors=True)
    undo.callback(shutil.rmtree, draft, ignore_errors=True)
    draft.mkdir()
    for path, content in contents.items():
        (draft / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(content, draft / path) if isinstance(content, Path) else (draft / path).write_bytes(
            content
        )
    draft.rename(folder)
    undo.callback(folder.rename, draft)
