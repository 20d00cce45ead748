"""The files of a release that starts from another release."""

import json
import os
from pathlib import Path
from typing import cast

from yaml import MappingNode

from docstrata.core import data, disk
from docstrata.core.edits import Change
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.diagrams.definitions import read_definitions
from docstrata.releases import yaml_edit
from docstrata.releases.sources import change_to, release_paths
from docstrata.releases.transaction import FolderCopy
from docstrata.sources.ignored import ignored_clutter, refuse_ignored
from docstrata.sources.model import Source
from docstrata.sources.versions import release_sidebars


def copied_folders(settings: Settings, old: str, new: str, *, is_moved: bool) -> dict[Path, FolderCopy]:
    """Plan the folders of the new release. That of its own pages comes last."""
    pairs = _counterparts(settings, old, new)
    return {copy: _folder_copy(settings, source, is_moved) for source, copy in pairs if source.is_dir()}


def copied_files(settings: Settings, old: str, new: str, *, has_pages: bool) -> list[Change]:
    """Copy the diagram tables, and for a release that has a folder of pages, its sidebars and labels."""
    changes = []
    for source, copy in _counterparts(settings, old, new):
        is_json = source.suffix == ".json"
        if source.is_file() and (has_pages or not is_json):
            content = disk.read_bytes(source, settings.name_of(source))
            if is_json:
                # Docusaurus 2 put the release's name before each id and each sidebar's name.
                for form in ('"version-{}/', '"sidebar.version-{}/'):
                    content = content.replace(form.format(old).encode(), form.format(new).encode())
            if is_json and source != release_sidebars(settings, old):
                content = _with_label(settings, source, content, old, new)
            changes.append(change_to(settings, copy, content))
    return changes


def definition_changes(settings: Settings, old: str, new: str, *, keep_old: bool) -> list[Change]:
    """Where a diagram's definition has an entry for the old version alone, give the new one the same."""
    changes = []
    for definition in read_definitions(settings).values():
        file = settings.root / definition.file
        text = disk.decode(disk.read_bytes(file, definition.file), definition.file)
        entries = yaml_edit.node_at(yaml_edit.parse(text), ["versions"])
        pair = yaml_edit.pair_of(entries, old)
        if pair and not yaml_edit.pair_of(entries, new):
            if keep_old:
                text = yaml_edit.set_value(
                    text, cast(MappingNode, entries), (new,), yaml_edit.verbatim(pair[1])
                )
            else:
                text = yaml_edit.replace_node(text, pair[0], yaml_edit.one_line(new))
            changes.append(change_to(settings, file, text.encode()))
    return changes


def _counterparts(settings: Settings, old: str, new: str) -> list[tuple[Path, Path]]:
    return list(zip(release_paths(settings, old), release_paths(settings, new), strict=True))


def _with_label(settings: Settings, file: Path, content: bytes, old: str, new: str) -> bytes:
    """Put the new name into a language's title for the release, such as "1.6.3 (ancienne)"."""
    name = settings.name_of(file)
    labels = data.parse_json(disk.clean(disk.decode(content, name)), name)
    match labels:
        case {"version.label": {"message": str(title)}} if old in title:
            labels["version.label"]["message"] = title.replace(old, new)
            return json.dumps(labels, indent=2, ensure_ascii=False).encode() + b"\n"
    return content


def _folder_copy(settings: Settings, source: Path, is_moved: bool) -> FolderCopy:
    """Treat the files that git ignores as `publish` does: leave out clutter, and stop at any other."""
    paths = []
    for folder, inner, names in os.walk(source):
        if ".git" in (*inner, *names):
            place = settings.name_of(Path(folder))
            raise Failure(Finding(place, 1, "this is a git repository of its own, so it cannot be copied"))
        paths += [disk.relative(Path(folder, name), source) for name in names]
    clutter = ignored_clutter(settings, source, paths)
    files = {path: source / path for path in paths if path not in clutter}
    refuse_ignored(
        settings, [Source(p, settings.name_of(file), str(file), "", 0) for p, file in files.items()]
    )
    lost = sorted(path for path in clutter if is_moved and not path.endswith(".DS_Store"))
    if lost:
        cause = "git ignores this file, so it would be lost with the old version"
        raise Failure(
            Finding(settings.name_of(source / lost[0]), 1, cause, mend="move it away, or delete it")
        )
    return FolderCopy(source, {source / path for path in clutter})
