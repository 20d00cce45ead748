"""What carrying some edits to other versions would change, and where it cannot be done."""

import mimetypes
import os
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from docstrata.backport.branches import advice_for
from docstrata.backport.carry import Destination, carry, is_page
from docstrata.backport.contents import is_same
from docstrata.backport.history import History
from docstrata.backport.navigation import edited_navigation
from docstrata.backport.outcomes import Outcome, Status
from docstrata.backport.overlay import Deletion, Overlay
from docstrata.backport.sources import FOLDER_SETTINGS, Edit
from docstrata.core import disk
from docstrata.core.edits import Change
from docstrata.core.settings import Settings
from docstrata.links.sources import markdown_reader
from docstrata.sources import frozen
from docstrata.sources.model import Catalog, Edition, Version
from docstrata.sources.work_tree import commit_of_folder

Held = Mapping[tuple[Edit, str], Outcome]
"""The conflict to report in the place of carrying an edit to a version, by edit and version's name."""


@dataclass(frozen=True)
class Plan:
    """The outcome of each edit in each version, and the changes to files in the order to make them."""

    outcomes: list[Outcome]
    changes: list[Change | Deletion]


def plan_backport(
    settings: Settings,
    catalog: Catalog,
    history: History,
    edits: Sequence[Edit],
    versions: Sequence[Version],
    held: Held | None = None,
    overlay: Overlay | None = None,
) -> Plan:
    """Plan each edit in each version. With an `overlay`, the plan builds on the plans made on it before."""
    held, overlay = held or {}, overlay or Overlay(settings)
    navigation_of = cache(partial(edited_navigation, settings, history))
    find_links = markdown_reader(settings)
    outcomes: dict[Edit, list[Outcome]] = {edit: [] for edit in edits}
    for version in versions:
        if version.ref:
            remark, command = advice_for(settings, history, edits, version)
            for edit in edits:
                outcomes[edit].append(
                    Outcome(edit, version.name, "built from git", edit.name, remark, (), command)
                )
            continue
        edition = catalog.editions[version.name]
        free = [edit for edit in edits if (edit, version.name) not in held]
        places = {edit: _places(catalog, edit, edition) for edit in free}
        arriving = {
            edit.path: new_path
            for edit in free
            for _, new_path in places[edit]
            if (edit.old is None or edit.is_rename) and not edit.folder.language
        }
        to = Destination(settings, catalog, history, overlay, edition, arriving, navigation_of, find_links)
        # A translation follows its page, and a page may show an image that is renamed with it.
        for edit in sorted(
            edits, key=lambda e: (bool(e.folder.language), e.new is None, is_page(settings, e))
        ):
            outcomes[edit] += _carry(edit, to, places[edit]) if edit in places else [held[edit, version.name]]
    return Plan([outcome for own in outcomes.values() for outcome in own], overlay.changes())


def carried_edits(
    settings: Settings, catalog: Catalog, history: History, edits: Sequence[Edit]
) -> list[Edit]:
    """Leave out what is no edit to carry, such as a change of line ends, a draft, or a new release."""
    is_new_release = cache(lambda version: not version.unreleased and history.before(version.folder) is None)

    def is_carried(edit: Edit) -> bool:
        if edit.new is None:
            return True
        if edit.old is not None and not edit.is_rename:
            return not is_same(edit.old, edit.new)
        if is_page(settings, edit):
            # A release has its own exclusions, and would publish a page that today's hide.
            is_hidden = edit.path not in catalog.editions[edit.version.name].pages
            return not (is_hidden and (edit.version.folder / edit.path).exists())
        # A new image or partial comes only with a page that uses it.
        is_labels = edit.folder.language and edit.path.startswith("../")
        return edit.is_rename or bool(is_labels) or posixpath.basename(edit.path) in FOLDER_SETTINGS

    return [edit for edit in edits if not is_new_release(edit.version) and is_carried(edit)]


def _carry(edit: Edit, to: Destination, places: list[tuple[str, str]]) -> list[Outcome]:
    version = to.edition.version
    if edit.folder.language and edit.old is None and not edit.path.startswith("../"):
        return [_carry_new_translation(edit, to, *place) for place in places]
    if places or version.name == edit.version.name:
        return [carry(edit, to, *place) for place in places]
    if in_commit := _in_commit(edit, to):
        path, released = in_commit
        return [carry(edit, to, path, path, released)]
    status: Status = "already there" if edit.new is None else "no such page"
    return [Outcome(edit, version.name, status, edit.name)]


def _in_commit(edit: Edit, to: Destination) -> tuple[str, bytes] | None:
    """Find a file that a release's plugins read from its commit, such as an included README.

    Return the path at which a copy takes its place, and its content. With `docs_dir: .`, images count too.
    """
    settings, version = to.settings, to.edition.version
    is_change = edit.old is not None and edit.new is not None and not edit.is_rename
    if not is_change or not version.commit or not edit.version.unreleased or edit.folder.language:
        return None
    file = edit.files[0]
    if edit.path.startswith("../"):
        copy = Path(os.path.normpath(version.base / os.path.relpath(file, settings.root)))
        has_place = disk.is_inside(copy, version.folder / frozen.FOLDER)
    else:
        copy = version.folder / edit.path
        is_image = (mimetypes.guess_type(file.name)[0] or "").startswith("image/")
        has_place = is_image and disk.is_inside(settings.root, settings.docs_dir)
    if not has_place:
        return None
    released = History(settings.project, commit_of_folder(settings, version), None).before(file)
    return None if released is None else (disk.relative(copy, version.folder), released)


def _carry_new_translation(edit: Edit, to: Destination, path: str, new_path: str) -> Outcome:
    """Carry a translation that the target lacks.

    A whole new translation is right only for a version whose page says the same as the translated one.
    """
    version = to.edition.version
    page = to.overlay.read(version.folder / path)
    if page is None:
        return Outcome(edit, version.name, "no such page", edit.name)
    is_new_page = edit.path in to.arriving
    if not is_new_page and not is_same(page, to.history.read(edit.version.folder / edit.path) or b""):
        remark = "the translation is new, and this version's page differs from the one that it translates"
        return Outcome(edit, version.name, "conflict", to.settings.name_of(version.folder / path), remark)
    return carry(edit, to, path, new_path)


def _places(catalog: Catalog, edit: Edit, target: Edition) -> list[tuple[str, str]]:
    """List the target's files that the edit goes to, each with the path that it has afterwards."""
    folder = edit.folder.in_version(target.version)
    if target.version.name == edit.version.name:
        # A version may hold a page twice. Only changes to the text reach the other copy.
        twins = copies_in(catalog, edit, target) if edit.old and edit.new and not edit.folder.language else []
        return [(path, path) for path in twins if path != edit.path and path in target.pages]
    if edit.folder.language and edit.path.startswith("../"):
        return [(f"../{folder.name}.json",) * 2]
    copies = copies_in(catalog, edit, target)
    if edit.old is None:
        is_snippet = edit.path.startswith("../")
        return [(path, path) for path in copies or ([] if is_snippet else [edit.path])]
    known = dict.fromkeys([*copies, edit.old_path] if copies and not edit.path.startswith("../") else copies)
    if edit.folder.language or posixpath.basename(edit.path) in FOLDER_SETTINGS:
        known |= dict.fromkeys([edit.old_path, edit.path])
    copies = [path for path in known if (folder / path).is_file()]
    if edit.new is None:
        # Where the edit dropped one of two copies of a page, the other one stays.
        remaining = catalog.editions[edit.version.name].files
        return [(path, path) for path in copies if path == edit.path or path not in remaining]
    # A copy that lies elsewhere in this version takes the edit, but stays where it is.
    if edit.is_rename and edit.old_path in copies:
        return [(edit.old_path, edit.path)] + [(p, p) for p in copies if p not in (edit.old_path, edit.path)]
    return [(path, path) for path in copies]


def copies_in(catalog: Catalog, edit: Edit, target: Edition) -> list[str]:
    """Find the paths at which the target has the edited page, image or snippet."""
    version = target.version
    if edit.path.startswith("../"):
        snippet = version.base / os.path.relpath(edit.version.folder / edit.path, edit.version.base)
        is_frozen = version.base != edit.version.base and snippet.is_file()
        return [disk.relative(snippet, version.folder)] if is_frozen else []
    paths = list(dict.fromkeys([edit.path, edit.old_path]))
    # An old commit may name a path that only other versions still have.
    pages = [(name, path) for path in paths for name in catalog.editions if (name, path) in catalog.identity]
    if pages:
        copies = (copy for page in pages for copy in catalog.copies(*page).get(version.name, ()))
        return list(dict.fromkeys(copy.source.path for copy in copies if copy.source.location))
    same = [path for path in paths if path in target.files]
    if same or edit.old is None or edit.new is None or posixpath.basename(edit.path) in FOLDER_SETTINGS:
        return same
    own = catalog.editions[edit.version.name].files
    name = posixpath.basename(edit.old_path)
    moved = [path for path in target.files if posixpath.basename(path) == name and path not in own]
    return moved if len(moved) == 1 else []
