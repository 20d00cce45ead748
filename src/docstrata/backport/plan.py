"""What carrying some edits to other versions would change, and where it cannot be done."""

import os
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from docstrata.backport.companions import Companions
from docstrata.backport.merge import Conflict, merge
from docstrata.backport.sources import Edit, History
from docstrata.core import disk, limits
from docstrata.core.edits import Change
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.sources.model import ANY_MARKDOWN, Catalog, Edition, Version

Status = Literal["applied", "already there", "no such page", "conflict", "built from git"]


@dataclass(frozen=True)
class Outcome:
    edit: Edit
    version: str
    status: Status
    file: str
    """The copy in that version, or the edited file where there is none."""
    remark: str = ""
    conflicts: tuple[Conflict, ...] = ()


@dataclass(frozen=True)
class Plan:
    outcomes: tuple[Outcome, ...]
    changes: tuple[Change, ...]
    """New files come first, so that no page is ever written without its images."""


def plan_backport(
    settings: Settings, catalog: Catalog, history: History, edits: Sequence[Edit], versions: Sequence[Version]
) -> Plan:
    planner = _Planner(settings, catalog, history)
    outcomes = [
        outcome
        for edit in edits
        if is_carried(edit)
        for version in versions
        for outcome in planner.carry(edit, catalog.editions[version.name])
    ]
    changes = (change for change in planner.changes.values() if change.old != change.new)
    return Plan(tuple(outcomes), tuple(sorted(changes, key=lambda change: change.old is not None)))


def is_carried(edit: Edit) -> bool:
    """A deletion or a bare rename is not, and a new image only comes with a page that shows it."""
    if edit.old is None:
        return edit.path.lower().endswith(ANY_MARKDOWN) and not posixpath.basename(edit.path).startswith("_")
    return edit.new is not None and not _is_same(edit.old, edit.new)


class _Planner:
    def __init__(self, settings: Settings, catalog: Catalog, history: History) -> None:
        self._settings, self._catalog, self._history = settings, catalog, history
        self.changes: dict[str, Change] = {}

    def carry(self, edit: Edit, target: Edition) -> list[Outcome]:
        version = target.version
        copies = self._copies(edit, target)
        if version.name == edit.version.name:
            copies = [path for path in copies if path != edit.path and path in target.pages]
        elif version.ref:
            return [Outcome(edit, version.name, "built from git", edit.name, f"edit it on {version.ref}")]
        elif not copies:
            return [Outcome(edit, version.name, "no such page", edit.name)]
        return [self._apply(edit, target, path) for path in copies]

    def _copies(self, edit: Edit, target: Edition) -> list[str]:
        catalog, version = self._catalog, target.version
        if edit.path.startswith("../"):
            snippet = version.base / os.path.relpath(edit.version.folder / edit.path, edit.version.base)
            is_frozen = version.base != edit.version.base and snippet.is_file()
            return [disk.relative(snippet, version.folder)] if is_frozen else []
        paths = list(dict.fromkeys([edit.path, edit.old_path]))
        # An old commit may name a path that only other versions still have.
        pages = [
            (name, path) for path in paths for name in catalog.editions if (name, path) in catalog.identity
        ]
        if pages:
            copies = (copy for page in pages for copy in catalog.copies(*page).get(version.name, ()))
            return list(dict.fromkeys(copy.source.path for copy in copies if copy.source.location))
        if same := [path for path in paths if path in target.files]:
            return same
        own = catalog.editions[edit.version.name].files
        name = posixpath.basename(edit.old_path)
        moved = [path for path in target.files if posixpath.basename(path) == name and path not in own]
        return moved if len(moved) == 1 else []

    def _apply(self, edit: Edit, target: Edition, path: str) -> Outcome:
        file = Path(os.path.normpath(target.version.folder / path))
        name = self._settings.name_of(file)

        def outcome(status: Status, remark: str = "", conflicts: Sequence[Conflict] = ()) -> Outcome:
            return Outcome(edit, target.version.name, status, name, remark, tuple(conflicts))

        current, old, new = self._read(file) or b"", edit.old, edit.new or b""
        if old is not None and not (_is_text(old) and _is_text(new)) and not edit.path.endswith(ANY_MARKDOWN):
            if current not in (old, new):
                return outcome("conflict", "this version has a different file, which cannot be merged")
            self._write(file, new)
            return outcome("applied" if current == old else "already there")
        source = self._catalog.editions[edit.version.name]
        companions = Companions(self._settings, self._catalog, self._history, source, target)
        before, text = _text(old or b"", edit.name), _text(current, name)
        after = companions.adapt(before, _text(new, edit.name), edit.path, path)
        if old is None and disk.clean(after) != disk.clean(text):
            return outcome("conflict", "the page is new, and this version has another in its place")
        merged = merge(before, after, text)
        if not isinstance(merged, str):
            return outcome("conflict", "this version says something else where the edit belongs", merged)
        brought = {}
        for place, (origin, content) in companions.files.items():
            if (present := self._read(place)) is None:
                brought[place] = content
            elif (
                merged != text
                and not _is_same(present, content)
                and self._history.before(edit.version.folder / origin) is None
            ):
                taken = self._settings.name_of(place)
                return outcome(
                    "conflict", f"the edit needs the new file {origin}, but {taken} is another one"
                )
        for place, content in (brought | {file: merged.encode()}).items():
            self._write(place, content)
        remarks = [f"with {self._settings.name_of(place)}" for place in brought]
        remarks += [f"this version has no page for the link to {link}" for link in companions.missing]
        return outcome("applied" if merged != text or brought else "already there", "; ".join(remarks))

    def _read(self, file: Path) -> bytes | None:
        """As the edits before this one left it. Two names of one file, through a symlink, share that."""
        name = self._settings.name_of(file)
        if not disk.is_source(file, self._settings.project):
            raise Failure(Finding(name, 1, "this leads outside the project", rule="outside"))
        if change := self.changes.get(os.path.realpath(file)):
            return change.new
        return disk.read_bytes(file, name) if file.exists() else None

    def _write(self, file: Path, content: bytes) -> None:
        earlier = self.changes.get(real := os.path.realpath(file))
        old = earlier.old if earlier else self._read(file)
        self.changes[real] = Change(self._settings.name_of(file), file, old, content)


def _is_text(content: bytes) -> bool:
    return b"\0" not in content and "\ufffd" not in content.decode(errors="replace")


def _is_same(one: bytes, other: bytes) -> bool:
    if _is_text(one) and _is_text(other):
        return disk.clean(one.decode()) == disk.clean(other.decode())
    return one == other


def _text(content: bytes, name: str) -> str:
    disk.check_size(len(content), name, limits.PAGE_BYTES)
    return disk.decode(content, name)
