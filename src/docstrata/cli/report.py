"""Findings as text, JSON or GitHub annotations, on standard output. Other words go to standard error."""

import json
import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import click

from docstrata.core.findings import Failure, Finding, as_failure, merged

chosen_format = "text"
"""What `--format` asked for, so that a failure is reported in the same way."""

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def show(findings: Iterable[Finding], output_format: str, root: Path | None = None) -> None:
    """`root` is the folder of mkdocs.yml; annotations need paths from the working directory instead."""
    unique = merged(findings)
    if output_format == "json":
        click.echo(json.dumps([asdict(finding) for finding in unique], indent=2))
    elif output_format == "github":
        for finding in unique:
            click.echo(_annotation(finding, root))
    else:
        for group in grouped(unique):
            click.echo(_text(group))


def show_failure(error: Failure | OSError) -> None:
    error = as_failure(error)
    if chosen_format != "text":
        show(error.findings, chosen_format)
    for group in grouped(merged(error.findings)):
        say(_text(group))


def say(line: str) -> None:
    click.echo(line, err=True)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def grouped(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Gather the copies of one finding: the same cause in the same page of several versions."""
    groups: dict[tuple[str, str, int], list[Finding]] = {}
    seen: Counter[tuple[str, str, str]] = Counter()
    held: dict[tuple[str, str, int], set[str]] = {}
    for finding in findings:
        page = posixpath.basename(finding.file) if finding.versions else finding.file
        turn = seen[finding.file, page, finding.message]
        while held.get((page, finding.message, turn), set()) & set(finding.versions):
            turn += 1
        seen[finding.file, page, finding.message] = turn + 1
        groups.setdefault((page, finding.message, turn), []).append(finding)
        held.setdefault((page, finding.message, turn), set()).update(finding.versions)
    return list(groups.values())


def _text(group: list[Finding]) -> str:
    first = group[0]
    place = f"{first.file}:{first.line}:{first.column}: " if first.file else ""
    versions = ", ".join(dict.fromkeys(name for finding in group for name in finding.versions))
    label = click.style(first.severity, fg=_COLOURS[first.severity], bold=True)
    line = f"{printable(place)}{label}: {printable(first.message)}" + (f" [{versions}]" if versions else "")
    return line + (f"\n    mend: {printable(first.mend)}" if first.mend else "")


def printable(text: str) -> str:
    """Users' text must not steer the terminal, nor start a line that a CI runner takes for a command."""
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", lambda match: ascii(match[0])[1:-1], text)
    return text.replace("\n", "\n    | ")


def _annotation(finding: Finding, root: Path | None) -> str:
    def escaped(text: str, special: str = "") -> str:
        return re.sub(f"[%\r\n{special}]", lambda match: f"%{ord(match[0]):02X}", text)

    level = "notice" if finding.severity == "note" else finding.severity
    file = Path(os.path.relpath(root / finding.file)).as_posix() if root else finding.file
    place = f" file={escaped(file, ':,')},line={finding.line},col={finding.column}" if finding.file else ""
    versions = f" [{', '.join(finding.versions)}]" if finding.versions else ""
    mend = f"\nmend: {finding.mend}" if finding.mend else ""
    return f"::{level}{place}::{escaped(finding.message + versions + mend)}"
