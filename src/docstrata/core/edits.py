"""The one way to change users' files: replace spans, show the diff, write atomically."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from docstrata.core import disk
from docstrata.core.findings import Failure, Finding


@dataclass(frozen=True, order=True)
class Span:
    """Offsets in characters into a file's text exactly as saved (`disk.decode`)."""

    start: int
    end: int


@dataclass(frozen=True)
class Change:
    """A file's content before and after. `old` is None for a new file."""

    name: str
    path: Path
    old: bytes | None
    new: bytes

    def diff(self) -> str:
        try:
            old, new = (lines_of(data.decode()) for data in (self.old or b"", self.new))
        except UnicodeDecodeError:
            return f"Binary file {self.name} {'added' if self.old is None else 'changed'}\n"
        before = "/dev/null" if self.old is None else f"a/{self.name}"
        lines = difflib.unified_diff(old, new, before, f"b/{self.name}")
        return "".join(
            line if line[-1] == "\n" else f"{line}\n\\ No newline at end of file\n" for line in lines
        )


def lines_of(text: str) -> list[str]:
    """With their ends. Unlike `str.splitlines`, only a line feed ends one."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def replace_spans(text: str, replacements: Iterable[tuple[Span, str]]) -> str:
    pieces, position = [], 0
    for span, new in sorted(set(replacements)):
        if span.start < position:
            raise ValueError(f"edits overlap at offset {span.start}")
        pieces += [text[position : span.start], new]
        position = span.end
    return "".join([*pieces, text[position:]])


def write_changes(changes: Iterable[Change]) -> None:
    """Write each file atomically. A file that was saved since it was read stops the run, untouched."""
    changes = list(changes)
    for folder in {change.path.parent for change in changes}:
        for left_by_a_killed_run in folder.glob(f".*{disk.DRAFT}"):
            if left_by_a_killed_run.is_file():
                left_by_a_killed_run.unlink(missing_ok=True)
    for change in changes:
        current = change.path.read_bytes() if change.path.exists() else None
        if current not in (change.old, change.new):
            raise Failure(Finding(change.name, 1, "the file changed meanwhile; run the command again"))
        disk.write_atomic(change.path, change.new)
