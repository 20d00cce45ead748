"""Carry one edit to one version: merge it into a copy of the file, or add, rename or delete that copy."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from docstrata.backport import contents, navigation
from docstrata.backport.companions import Companions
from docstrata.backport.history import History
from docstrata.backport.nav_tree import Entry
from docstrata.backport.outcomes import CannotCarry, Outcome, Status
from docstrata.backport.overlay import Overlay, Writes
from docstrata.backport.sources import Edit
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings
from docstrata.dialects.model import Link
from docstrata.sources.ignored import refuse_ignored
from docstrata.sources.model import ANY_MARKDOWN, Catalog, Edition, Source, Version


@dataclass(frozen=True)
class Destination:
    """One version, with all that carrying edits to it needs."""

    settings: Settings
    catalog: Catalog
    history: History
    overlay: Overlay
    edition: Edition
    arriving: Mapping[str, str]
    """The files that this backport adds or renames here, by their path in the edited version."""
    navigation_of: Callable[[Version], Entry]
    """Reads the navigation of an edited version."""
    find_links: Callable[[str], list[Link]]


def carry(edit: Edit, to: Destination, path: str, new_path: str, released: bytes | None = None) -> Outcome:
    """Make the edit in the file at `path`, which ends up at `new_path`. On a conflict nothing is changed.

    `released` is the file in the release's commit, which counts until the release has a copy at `path`.
    """
    step = _Step(edit, to, released)
    name = to.settings.name_of(step.file(new_path))
    try:
        step.make(path, new_path)
    except CannotCarry as refusal:
        name = to.settings.name_of(step.file(path))
        return Outcome(edit, to.edition.version.name, "conflict", name, str(refusal), refusal.conflicts)
    is_changed = any(to.overlay.read(file) != content for file, content in step.writes.items())
    to.overlay.update(step.writes)
    status: Status = "applied" if is_changed else "already there"
    return Outcome(edit, to.edition.version.name, status, name, "; ".join(step.remarks) if is_changed else "")


@dataclass
class _Step:
    """The writes that one edit needs in one version. They are made together, or not at all."""

    edit: Edit
    to: Destination
    released: bytes | None
    writes: Writes = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def file(self, path: str) -> Path:
        return Path(os.path.normpath(self.edit.folder.in_version(self.to.edition.version) / path))

    def make(self, path: str, new_path: str) -> None:
        edit, read = self.edit, self.to.overlay.read
        copy = read(self.file(path))
        current = self.released if copy is None else copy
        if edit.new is None:
            if current is not None and not contents.is_same(current, edit.old or b""):
                raise CannotCarry(
                    "the edit deletes the file, but this version's differs from the deleted one"
                )
            result = None
        elif edit.folder.language and edit.path.startswith("../"):
            result = contents.merged_labels(edit.old, edit.new, current, edit.name)
        else:
            result = self._merged(edit.new, current, new_path)
        if copy is None and self.released is not None and result == self.released:
            return
        if new_path != path:
            if self.file(new_path).exists() and self.file(new_path).samefile(self.file(path)):
                raise CannotCarry(f"{path} and {new_path} are one file on this disk; rename it with `git mv`")
            if read(self.file(new_path)) not in (None, result):
                raise CannotCarry(
                    f"the edit renames the file to {new_path}, but this version has another there"
                )
            self.writes[self.file(path)] = None
            self.remarks.append(f"renamed from {path}")
        elif current is None or result is None:
            self.remarks.insert(0, "new" if current is None else "deleted")
        self.writes[self.file(new_path)] = result
        if is_page(self.to.settings, edit) and not edit.folder.language:
            self._update_navigation((path, current), (new_path, result))

    def _merged(self, new: bytes, current: bytes | None, path: str) -> bytes:
        edit, to = self.edit, self.to
        is_markdown = edit.path.lower().endswith(ANY_MARKDOWN)
        if not is_markdown and not (contents.is_text(edit.old or b"") and contents.is_text(new)):
            return new if current is None else contents.merged_binary(edit.old or b"", new, current)
        companions = Companions(
            to.settings, to.catalog, to.history, edit.folder, to.edition, to.arriving, to.find_links
        )
        before = contents.text_of(edit.old or b"", edit.name)
        after = companions.adapt(before, contents.text_of(new, edit.name), edit.path, path)
        if current is None:
            merged = after.encode()
        elif edit.old is None:
            if not contents.is_same(after.encode(), current):
                raise CannotCarry("the page is new, and this version has another in its place")
            merged = current
        else:
            text = contents.text_of(current, to.settings.name_of(self.file(path)))
            merged = contents.merged_text(before, after, text, is_markdown=is_markdown).encode()
        if merged != current and companions.missing:
            raise CannotCarry(f"the edit links to {companions.missing[0]}, which this version does not have")
        self._bring(companions, is_needed=merged != current)
        return merged

    def _bring(self, companions: Companions, is_needed: bool) -> None:
        """Add the images and includes that the edit starts to use."""
        for place, (origin, content) in companions.files.items():
            present, name = self.to.overlay.read(place), self.to.settings.name_of(place)
            if present is None:
                self._refuse_private(origin)
                self.writes[place] = content
                self.remarks.append(f"with {name}")
                continue
            differs = is_needed and not contents.is_same(present, content) and origin not in self.to.arriving
            if differs and self.to.history.before(self.edit.folder.path / origin) is None:
                raise CannotCarry(f"the edit needs the new file {origin}, but {name} is another one")

    def _refuse_private(self, path: str) -> None:
        """Refuse to carry a file that git ignores.

        Git would not ignore the copy of a file that it ignores, and the copy would be published.
        """
        file = os.path.normpath(self.edit.folder.path / path)
        name = self.to.settings.name_of(Path(file))
        try:
            if not self.to.history.end:
                refuse_ignored(self.to.settings, [Source(path, name, file, "", 0)])
        except Failure:
            raise CannotCarry(
                f"the edit needs {name}, which git ignores and `generated` does not list"
            ) from None

    def _update_navigation(self, before: tuple[str, bytes | None], after: tuple[str, bytes | None]) -> None:
        """Give the target's navigation the page's new entry, or take its old one out.

        Each argument is the page's path and content, which is None where there is no such page.
        """
        settings, version = self.to.settings, self.to.edition.version
        file = navigation.file_of(settings, version)
        old, new = (
            "" if content is None else navigation.page_name(settings, path, content)
            for path, content in (before, after)
        )
        # A run that was killed may have written a new page, but not yet its entry.
        old = "" if self.edit.old is None else old
        if file is None or old == new:
            return
        name = settings.name_of(file)
        if file.suffix not in (".json", ".yml", ".yaml"):
            self.remarks.append(f"edit {name} by hand")
            return
        content = self.to.overlay.read(file) or b""
        own = navigation.Navigation(settings, version, content)
        try:
            if old and new:
                is_done = own.rename(old, new)
            else:
                is_done = own.remove(old) if old else self._add_entry(own, after[0], new)
        except yaml.YAMLError:
            is_done = False
        if not is_done:
            raise CannotCarry(f"the page's entry in {name} cannot be edited safely")
        if own.text.encode() != content:
            self.writes[file] = own.text.encode()
            self.remarks.append(f"with {name}")

    def _add_entry(self, own: navigation.Navigation, path: str, page: str) -> bool:
        if own.lists(path, page):
            return True
        page_there = navigation.page_name(self.to.settings, self.edit.path, self.edit.new or b"")
        for entry in self.to.navigation_of(self.edit.version).walk():
            if entry.page == page_there:
                return own.add(entry, page)
        self.remarks.append("in no navigation entry")
        return True


def is_page(settings: Settings, edit: Edit) -> bool:
    """Tell whether the edited file is a page, as opposed to an image, a partial or a snippet."""
    is_partial = settings.dialect == "docusaurus" and "/_" in f"/{edit.path}"
    return edit.path.lower().endswith(ANY_MARKDOWN) and not is_partial and not edit.path.startswith("../")
