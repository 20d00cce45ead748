"""The one way to change users' files: replace spans, show the diff, write atomically."""

import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from docstrata.core import disk
from docstrata.core.findings import Failure, Finding


@dataclass(frozen=True, order=True)
class Span:
    """A range of characters in a file's text exactly as it was saved (see `disk.decode`)."""

    start: int
    end: int


class Change(NamedTuple):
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
        lines = list(_hunks(old, new))
        if lines:
            lines[:0] = f"--- {before}\n", f"+++ b/{self.name}\n"
        return "".join(
            line if line[-1] == "\n" else f"{line}\n\\ No newline at end of file\n" for line in lines
        )


class _LineMatcher(difflib.SequenceMatcher[str]):
    """Pairs the lines by their number where edits stayed within lines. Searching for matches is quadratic."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[difflib.Match]:
        old, new = self._old, self._new
        if len(old) != len(new):
            return super().get_matching_blocks()
        changed = [number for number in range(len(old)) if old[number] != new[number]]
        have_moved = {old[number] for number in changed} & {new[number] for number in changed}
        if have_moved:
            return super().get_matching_blocks()
        runs = pairwise([-1, *changed, len(old)])
        blocks = [difflib.Match(before + 1, before + 1, after - before - 1) for before, after in runs]
        return [*(block for block in blocks if block.size), difflib.Match(len(old), len(new), 0)]


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    """Write the lines of a unified diff that follow its two file names."""
    for group in _LineMatcher(old, new).get_grouped_opcodes():
        first, last = group[0], group[-1]
        yield f"@@ -{_line_range(first[1], last[2])} +{_line_range(first[3], last[4])} @@\n"
        for operation, old_start, old_end, new_start, new_end in group:
            if operation == "equal":
                yield from (" " + line for line in old[old_start:old_end])
            else:
                yield from ("-" + line for line in old[old_start:old_end])
                yield from ("+" + line for line in new[new_start:new_end])


def _line_range(start: int, end: int) -> str:
    if end - start == 1:
        return str(end)
    return f"{start + 1 if end > start else start},{end - start}"


def lines_of(text: str) -> list[str]:
    """Split a text into lines with their ends. Unlike in `str.splitlines`, only a line feed ends one."""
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
