"""Findings as text, JSON or GitHub annotations, on standard output. Other words go to standard error."""

import json
import os
import posixpath
import re
import textwrap
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

import click

from docstrata.core import disk
from docstrata.core.findings import Failure, Finding, as_failure, merged

chosen_format = "text"
"""What `--format` asked for, so that a failure is reported in the same way."""
site_folder = Path()
"""The folder of mkdocs.yml, from which findings name their files."""

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_SUMMARY_BYTES = 1_000_000
"""GitHub drops a step's summary that is larger than 1 MiB."""


def show(findings: Iterable[Finding], output_format: str, root: Path | None = None) -> None:
    """Print findings. `root` is the folder of mkdocs.yml, for a command that has loaded no settings."""
    unique = merged(findings)
    if output_format == "json":
        click.echo(json.dumps([asdict(finding) for finding in unique], indent=2))
    elif output_format == "github":
        _show_on_github(unique, (root or site_folder).resolve())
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
    versions = ", ".join(dict.fromkeys(name for finding in group for name in finding.versions))
    label = click.style(first.severity, fg=_COLOURS[first.severity], bold=True)
    text = f"{printable(_place(first))}{label}: {printable(first.message)}"
    if versions:
        text += f" [{versions}]"
    if first.mend:
        text += f"\n    mend: {printable(first.mend)}"
    return text


def _place(finding: Finding) -> str:
    return f"{finding.file}:{finding.line}:{finding.column}: " if finding.file else ""


def printable(text: str) -> str:
    """Escape users' text, so that it can neither steer the terminal nor give a CI runner a command."""
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", lambda match: ascii(match[0])[1:-1], text)
    return text.replace("\n", "\n    | ")


def _show_on_github(findings: list[Finding], root: Path) -> None:
    """Print annotations. GitHub shows only ten of a kind, so the log and the summary name each place too."""
    top = disk.work_tree(root) or Path.cwd()
    placed = []
    for finding in findings:
        # A file in another commit, such as `v1.0:docs/index.md`, has no line to annotate.
        is_here = bool(finding.file) and os.path.exists(root / finding.file)
        placed.append(replace(finding, file=disk.relative(root / finding.file, top)) if is_here else finding)
        click.echo(_annotation(placed[-1], is_here))
    if placed and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        _add_to_summary(Path(summary), placed)


def _annotation(finding: Finding, is_here: bool) -> str:
    def escaped(text: str, special: str = "") -> str:
        return re.sub(f"[%\r\n{special}]", lambda match: f"%{ord(match[0]):02X}", text)

    level = "notice" if finding.severity == "note" else finding.severity
    target = (
        f" file={escaped(finding.file, ':,')},line={finding.line},col={finding.column}" if is_here else ""
    )
    versions = f" [{', '.join(finding.versions)}]" if finding.versions else ""
    mend = f"\nmend: {finding.mend}" if finding.mend else ""
    return f"::{level}{target}::{escaped(_place(finding) + finding.message + versions + mend)}"


def _add_to_summary(summary: Path, findings: list[Finding]) -> None:
    """Append the findings to the step's summary, as a code block so that users' text stays text."""
    with summary.open("ab") as file:
        file.write(f"\n### docstrata: {count(len(findings), 'finding')}\n\n".encode())
        for written, finding in enumerate(findings):
            entry = textwrap.indent(click.unstyle(_text([finding])) + "\n", "    ").encode()
            if file.tell() + len(entry) > _SUMMARY_BYTES:
                file.write(f"\nThe log has {len(findings) - written:,} more.\n".encode())
                break
            file.write(entry)
