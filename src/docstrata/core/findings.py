"""Findings and failures, through which every command reports a cause at a place in a file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Finding:
    """An error, a warning or a note about one place in a user's file."""

    file: str
    """The file's path from the folder of mkdocs.yml, with forward slashes."""
    line: int
    message: str
    """The cause. It names no version, so that the same fault in many versions reads the same."""
    column: int = 1
    severity: Severity = "warning"
    rule: str = ""
    """A short, stable name for the kind of finding, such as `broken-anchor`."""
    versions: tuple[str, ...] = ()
    mend: str = ""
    """What the user can do to fix it."""


class Failure(Exception):
    """Raised when work cannot go on. The command prints it without a traceback, and exits with 1."""

    def __init__(self, *causes: Finding | str) -> None:
        super().__init__(*causes)
        self.findings = tuple(
            Finding("", 0, cause, severity="error")
            if isinstance(cause, str)
            else replace(cause, severity="error")
            for cause in causes
        )

    def __str__(self) -> str:
        return "\n".join(f"{f.file}:{f.line}: {f.message}" if f.file else f.message for f in self.findings)


class UsageError(Failure):
    """Raised for wrong arguments or wrong settings. The command exits with 2."""


def as_failure(error: Failure | OSError) -> Failure:
    if isinstance(error, Failure):
        return error
    return Failure(": ".join(str(part) for part in (error.filename, error.strerror or error) if part))


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """Merge the findings that differ only in their versions, and sort them by file and place."""
    alike: dict[object, list[Finding]] = {}
    for f in findings:
        alike.setdefault((f.file, f.line, f.message, f.column, f.severity, f.rule, f.mend), []).append(f)
    unique = []
    for group in alike.values():
        first = group[0]
        if len(group) > 1:
            versions = dict.fromkeys(name for finding in group for name in finding.versions)
            first = replace(first, versions=tuple(versions))
        unique.append(first)
    return sorted(unique, key=lambda f: (f.file, f.line, f.column, f.message))


def line_of(text: str, *needles: str) -> int:
    """Return the line of the last needle that is found, seeking each after the one before, or else 1."""
    position = 0
    for needle in needles:
        position = max(position, text.find(needle, position))
    return text.count("\n", 0, position) + 1
