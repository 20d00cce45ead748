"""What every command reports: a cause at a place in a file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Finding:
    file: str
    """Relative to the folder of mkdocs.yml, with forward slashes."""
    line: int
    message: str
    """The cause. It names no version, so that the same fault in many versions reads the same."""
    column: int = 1
    severity: Severity = "warning"
    rule: str = ""
    """A short, stable name for the kind of finding, such as `broken-anchor`."""
    versions: tuple[str, ...] = ()
    mend: str = ""


class Failure(Exception):
    """Work that cannot go on. The command prints it without a traceback and exits with 1."""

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
    """A wrong call or wrong settings: exit 2."""


def as_failure(error: Failure | OSError) -> Failure:
    if isinstance(error, Failure):
        return error
    return Failure(": ".join(str(part) for part in (error.filename, error.strerror or error) if part))


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """One finding for each file, place and cause, with all its versions, in the order of the files."""
    alike: dict[object, list[Finding]] = {}
    for f in findings:
        alike.setdefault((f.file, f.line, f.message, f.column, f.severity, f.rule, f.mend), []).append(f)
    unique = (
        replace(first, versions=tuple(dict.fromkeys(name for f in (first, *rest) for name in f.versions)))
        if rest
        else first
        for first, *rest in alike.values()
    )
    return sorted(unique, key=lambda f: (f.file, f.line, f.column, f.message))


def line_of(text: str, *needles: str) -> int:
    """The line on which the last needle stands, each being sought after the one before; else 1."""
    position = 0
    for needle in needles:
        position = max(position, text.find(needle, position))
    return text.count("\n", 0, position) + 1
