"""Cut a release, or rename one. A failed run undoes its work, and the next finishes a killed one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from docstrata.core.cache import Cache
from docstrata.core.edits import Change
from docstrata.core.findings import UsageError
from docstrata.core.settings import Settings, is_safe_name, load_settings
from docstrata.core.version_order import number_of, release_order
from docstrata.core.version_ranges import version_named
from docstrata.diagrams.freeze import freeze_tables
from docstrata.releases.copying import copied_files, copied_folders, definition_changes
from docstrata.releases.entries import NewVersion, listing_changes, settings_changes
from docstrata.releases.freeze import Contents, freeze_release
from docstrata.releases.published import known_versions
from docstrata.releases.remove import refuse_uncommitted
from docstrata.releases.sources import list_change, listed_names, release_paths, sole_editor
from docstrata.releases.transaction import FolderCopy, Transaction, transaction
from docstrata.sources.checkout import checkout
from docstrata.sources.ignored import track_ignored
from docstrata.sources.model import LATEST, Listed
from docstrata.sources.release_settings import missing_plugins
from docstrata.sources.versions import (
    NAME_RULE,
    VERSIONED_DOCS,
    list_versions,
    release_folder,
    unreleased_version,
    version_facts,
)

Mode = Literal["add", "replace", "rename"]
"""With `replace` and `rename`, the new version takes the place of the one that it starts from."""


@dataclass(frozen=True)
class _Sources:
    """The files of a new release. No build sees it until the last of its folders is in place."""

    files: Sequence[Change] = ()
    folders: Mapping[Path, Contents | FolderCopy] = field(default_factory=dict)


@dataclass(frozen=True)
class Added:
    """What adding a version did."""

    paths: list[str]
    """The files and folders that were written or deleted."""
    plugins_for_all: list[str]
    """The plugins and hooks that were written into that setting, because the version's ref lacks them."""


def add_version(
    settings: Settings, cache: Cache, new: NewVersion, start: str = "", mode: Mode = "add"
) -> Added:
    """Add a version from `docs/`, from a git ref, or from the version `start`."""
    for name in (new.name, *new.aliases):
        if not is_safe_name(name):
            raise UsageError(f"{name!r} cannot name a version: {NAME_RULE}")
    with sole_editor(cache):
        settings = load_settings(settings.file)
        scratch = settings.root / VERSIONED_DOCS / f".adding-{new.name}"
        is_resumed = scratch.is_dir()
        entry = version_facts(settings).get(new.name)
        for_all: list[str] = []
        with transaction(scratch) as steps:
            if is_resumed and mode != "add" and entry and entry.strings("replaces"):
                _retire(settings, steps, entry.strings("replaces")[-1])
            else:
                others = _other_versions(settings, new, is_resumed)
                origin = _origin(settings, others, new, start, mode)
                for_all = _plugins_that_ref_lacks(settings, cache, new)
                sources = _sources(settings, cache, new, origin, mode)
                if not is_resumed:
                    _refuse_to_overwrite(settings, new.name, sources)
                edits = settings_changes(settings, new, origin, for_all, replace=mode != "add")
                replaced = origin.name if origin and mode != "add" else ""
                _add(settings, steps, new.name, sources, edits, replaced)
            for folder in filter(Path.is_dir, release_paths(settings, new.name)):
                track_ignored(settings, folder)
    return Added([settings.name_of(path) for path in dict.fromkeys(steps.touched)], for_all)


def _add(
    settings: Settings, steps: Transaction, name: str, sources: _Sources, edits: list[Change], replaced: str
) -> None:
    """Write a version, and then retire the one it replaces. So the site builds wherever a run is killed."""
    steps.write(sources.files)
    for folder, contents in sources.folders.items():
        steps.create_folder(folder, contents)
    if release_folder(settings, name).is_dir():
        steps.write(listing_changes(settings, name, in_place_of=replaced))
    steps.write(edits)
    if replaced:
        _retire(settings, steps, replaced)


def _retire(settings: Settings, steps: Transaction, name: str) -> None:
    """Delete the sources of a version that another has replaced."""
    names = listed_names(settings) or []
    if name in names:
        steps.write([list_change(settings, [other for other in names if other != name])])
    steps.delete(release_paths(settings, name))


def _other_versions(settings: Settings, new: NewVersion, is_resumed: bool) -> list[Listed]:
    """List the site's versions, and check that the new one's names are free among them."""
    others = []
    for entry in list_versions(settings, known_versions(settings)):
        # A ref gives sources to a version that only the branch has, and pins one that follows tags.
        gets_ref = new.ref and (entry.kept or entry.tag)
        if entry.name != new.name or not (is_resumed or gets_ref):
            others.append(entry)
    taken = {LATEST, settings.unreleased, *(name for entry in others for name in entry.names)}
    if new.name.casefold() in map(str.casefold, taken) or new.name in new.aliases:
        raise UsageError(f"there is already a version or an alias named {new.name}")
    for alias in new.aliases:
        if alias.casefold() in (entry.name.casefold() for entry in others):
            raise UsageError(f"the alias {alias} is already the name of a version")
    return others


def _origin(
    settings: Settings, others: list[Listed], new: NewVersion, start: str, mode: Mode
) -> Listed | None:
    """Find the version that the new one starts from. None stands for `docs/` or the ref alone."""
    if not start:
        if not new.ref:
            _refuse_older(settings, others, new.name)
        return None
    today = Listed(settings.unreleased, settings.unreleased, unreleased=True)
    origin = version_named(others if any(e.name == today.name for e in others) else [today, *others], start)
    if mode == "rename" and start in origin.aliases:
        raise UsageError(f"{start} is an alias of version {origin.name}; change it under `aliases`")
    if mode == "rename" and origin.tag:
        raise UsageError(
            f"version {origin.name} is named after its tags; set `tags.name`, or give it a `title`"
        )
    if origin.kept and not new.ref:
        raise UsageError(
            f"only the published branch has version {origin.name}; give it sources first,"
            f" with `docstrata version add {origin.name} --ref TAG`"
        )
    if origin.name == today.name and mode == "replace":
        raise UsageError(f"{origin.name} is the unreleased version, which a release cannot replace")
    return None if origin.name == today.name and mode == "add" else origin


def _refuse_older(settings: Settings, others: list[Listed], name: str) -> None:
    """Refuse to cut an older release from `docs/`, which describes what comes after the newest one."""
    releases = [
        entry for entry in others if not entry.unreleased and not entry.hidden and number_of(entry.name)
    ]
    number = number_of(name)
    newer = [entry.name for entry in releases if number and release_order(entry.name)[1] > number.order]
    if newer:
        older = [entry.name for entry in releases if entry.name not in newer]
        raise UsageError(
            f"{name} is older than {newer[0]}, and {settings.name_of(settings.docs_dir)} has moved on since;"
            f" start from a release with --from {older[0] if older else 'VERSION'},"
            f" or from git with --ref TAG (--from {settings.unreleased} takes today's pages all the same)"
        )


def _plugins_that_ref_lacks(settings: Settings, cache: Cache, new: NewVersion) -> list[str]:
    """Check that a ref can be built. A plugin that it lacks may be there to hide something."""
    if not new.ref:
        return []
    version = checkout(settings, cache, replace(unreleased_version(settings), name=new.name, ref=new.ref))
    return [] if "plugins_for_all" in settings.options.values else missing_plugins(settings, version)


def _sources(
    settings: Settings, cache: Cache, new: NewVersion, origin: Listed | None, mode: Mode
) -> _Sources:
    if origin:
        return _copied(settings, new, origin, mode)
    # A run that was killed may have put the pages in place already.
    if new.ref or release_folder(settings, new.name).exists():
        return _Sources()
    release = freeze_release(settings, cache, new.name)
    return _Sources([*release.files, *freeze_tables(settings, new.name)], release.folders)


def _copied(settings: Settings, new: NewVersion, origin: Listed, mode: Mode) -> _Sources:
    has_pages = not new.ref
    if not has_pages and mode != "add":
        old_paths = [path for path in release_paths(settings, origin.name) if path.exists()]
        refuse_uncommitted(settings, old_paths, is_resumed=False)
    files = copied_files(settings, origin.name, new.name, has_pages=has_pages)
    files += definition_changes(settings, origin.name, new.name, keep_old=mode == "add")
    folders = copied_folders(settings, origin.name, new.name, is_moved=mode != "add") if has_pages else {}
    return _Sources(files, folders)


def _refuse_to_overwrite(settings: Settings, name: str, sources: _Sources) -> None:
    """Stop if a file of the release exists. Diagram tables do not count, as `diagrams sync` remakes them."""
    labels_and_sidebars = [change.path for change in sources.files if change.path.suffix == ".json"]
    for path in (release_folder(settings, name), *sources.folders, *labels_and_sidebars):
        if path.exists():
            raise UsageError(f"{settings.name_of(path)} exists already; move it away first")
