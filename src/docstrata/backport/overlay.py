"""The project's files as a backport would leave them. Nothing is written until the whole plan is made."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from docstrata.core import disk
from docstrata.core.edits import Change, write_changes
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.sources.ignored import track_files
from docstrata.sources.model import ANY_MARKDOWN

Writes = dict[Path, bytes | None]
"""Each file's new content. None deletes it."""


@dataclass(frozen=True)
class Deletion:
    """A file to delete, with the content that it had when the plan was made."""

    name: str
    path: Path
    old: bytes

    def diff(self) -> str:
        emptied = Change(self.name, self.path, self.old, b"").diff()
        if emptied.startswith("Binary"):
            return f"Binary file {self.name} deleted\n"
        return emptied.replace(f"\n+++ b/{self.name}\n", "\n+++ /dev/null\n", 1)


class Overlay:
    """The planned contents of files, laid over those on disk."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._contents: dict[str, tuple[Path, bytes | None]] = {}

    def read(self, file: Path) -> bytes | None:
        """Read a file with the edits so far. Two names of one file, through a symlink, share those."""
        if not disk.is_source(file, self._settings.project):
            cause = "this leads outside the project"
            raise Failure(Finding(self._settings.name_of(file), 1, cause, rule="outside"))
        for key in (str(file), os.path.realpath(file)):
            if key in self._contents:
                return self._contents[key][1]
        return self._on_disk(file)

    def update(self, writes: Mapping[Path, bytes | None]) -> None:
        """Note a file's new content, or its deletion.

        An edit goes through a symlink. A deletion takes the link, and leaves the file that it leads to.
        """
        for file, content in writes.items():
            self._contents[str(file) if content is None else os.path.realpath(file)] = file, content

    def changes(self) -> list[Change | Deletion]:
        """List them in an order in which the site stays whole: images, pages, navigation, then deletions."""
        changes, deletions = [], []
        for file, new in self._contents.values():
            name, old = self._settings.name_of(file), self._on_disk(file)
            if new is not None and new != old:
                changes.append(Change(name, file, old, new))
            elif new is None and old is not None:
                deletions.append(Deletion(name, file, old))
        changes.sort(key=lambda change: (change.old is not None, change.name.endswith(ANY_MARKDOWN)))
        return [*changes, *deletions]

    def _on_disk(self, file: Path) -> bytes | None:
        return disk.read_bytes(file, self._settings.name_of(file)) if file.is_file() else None


def write(settings: Settings, changes: list[Change | Deletion]) -> None:
    """Make the changes. A file that was saved since it was read stops the run, and stays untouched."""
    write_changes(change for change in changes if isinstance(change, Change))
    for deletion in (change for change in changes if isinstance(change, Deletion)):
        if disk.read_bytes(deletion.path, deletion.name) != deletion.old:
            raise Failure(Finding(deletion.name, 1, "the file changed meanwhile; run the command again"))
        deletion.path.unlink()
        with suppress(OSError):
            deletion.path.parent.rmdir()
    track_files(settings, [change.path for change in changes if change.old is None])
