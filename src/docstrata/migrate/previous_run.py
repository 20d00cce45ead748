"""Records what `migrate` wrote, so that the next run can tell its own work from edits by hand."""

import json
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path

from docstrata.core import data, disk
from docstrata.core.edits import Change
from docstrata.core.findings import Failure, Finding

RECORD = ".docstrata-migrate.json"
_FORMAT = 1


@dataclass(frozen=True)
class PreviousRun:
    root: Path
    config: Mapping[str, object] = field(default_factory=dict)
    options: Mapping[str, object] = field(default_factory=dict)
    """The options of the docstrata plugin."""
    digests: Mapping[str, str] = field(default_factory=dict)
    """The digest of each other file that was written, by its name."""

    @property
    def folders(self) -> set[str]:
        """The folders beside mkdocs.yml into which files were written."""
        return {name.partition("/")[0] for name in self.digests}

    def file_changes(
        self, files: Mapping[str, bytes], placeholders: Set[str]
    ) -> tuple[list[Change], list[Finding]]:
        """Return the files to write. One that was edited or deleted by hand stays so."""
        changes, findings = [], []
        for name, new in files.items():
            old = self._content(name)
            if old == new or (name in placeholders and old is not None):
                continue
            if self.digests.get(name) == (None if old is None else _digest(old)):
                changes.append(Change(name, self.root / name, old, new))
            elif old is not None and self.digests.get(name) != _digest(new):
                cause = "the file is left as it is, though migrate would now write it differently"
                mend = f"for the new one, delete it and its line in {RECORD}"
                findings.append(Finding(name, 1, cause, rule="edited", mend=mend))
        return changes, findings

    def record_change(
        self, config: Mapping[str, object], options: Mapping[str, object], written: list[Change]
    ) -> Iterator[Change]:
        digests = {**self.digests, **{change.name: _digest(change.new) for change in written}}
        values = {"format": _FORMAT, "config": config, "options": options, "files": digests}
        old, new = self._content(RECORD), f"{json.dumps(values, indent=1)}\n".encode()
        if old is None or _digest(old) != _digest(new):
            yield Change(RECORD, self.root / RECORD, old, new)

    def _content(self, name: str) -> bytes | None:
        return disk.read_bytes(self.root / name, name) if (self.root / name).exists() else None


def previous_run(target: Path) -> PreviousRun:
    """Return the record of the previous run.

    `target` is mkdocs.yml. Whoever has deleted that starts over, and wants deleted files back too.
    """
    root = target.parent
    if not (root / RECORD).exists():
        return PreviousRun(root)
    match data.read_json(root / RECORD, RECORD):
        case {"format": 1, "config": dict(config), "options": dict(options), "files": dict(digests)}:
            kept = {name: digest for name, digest in digests.items() if (root / name).exists()}
            return PreviousRun(root, config, options, digests if target.exists() else kept)
    cause = f"the file does not have format {_FORMAT}"
    raise Failure(Finding(RECORD, 1, cause, mend="upgrade docstrata, or delete the file"))


def _digest(content: bytes) -> str:
    """Return a digest that ignores line ends, since git may change them on checkout."""
    return disk.digest(content.replace(b"\r\n", b"\n"))
