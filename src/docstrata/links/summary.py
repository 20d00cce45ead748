"""A run's outcome as Markdown, for the body of a pull request."""

import re
from collections.abc import Callable, Iterable

from docstrata.core.findings import Finding
from docstrata.links.model import Fault

_SECTION_CHARACTERS = 14_000
"""Four of these stay below the 65,536 that GitHub takes."""
_CELL_CHARACTERS = 500
_BY_HAND, _NOTES, _UNKNOWN = "To fix by hand", "Worth a look", "Not checked"


def summarize(
    faults: Iterable[Fault], written: bool, group: Callable[[list[Finding]], list[list[Finding]]]
) -> str:
    """Write a table for each kind of outcome. `group` gathers the copies of a finding."""
    fixed = "Rewritten" if written else "Safe to rewrite"
    sections: dict[str, list[Finding]] = {fixed: [], _BY_HAND: [], _NOTES: [], _UNKNOWN: []}
    for fault in faults:
        sections[fixed if fault.is_fixable else _title_for(fault.finding)].append(fault.finding)
    parts = [_section(title, group(findings)) for title, findings in sections.items() if findings]
    return "\n".join(["## Links\n", *(parts or ["No stale link was found.\n"])])


def _title_for(finding: Finding) -> str:
    if finding.rule == "unknown-link":
        return _UNKNOWN
    return _NOTES if finding.severity == "note" else _BY_HAND


def _section(title: str, groups: list[list[Finding]]) -> str:
    text = f"### {title} ({len(groups):,})\n\n| Place | Versions | Finding | Fix |\n|---|---|---|---|\n"
    for index, copies in enumerate(groups):
        first = copies[0]
        versions = ", ".join(dict.fromkeys(name for copy in copies for name in copy.versions))
        cells = (f"{first.file}:{first.line}", versions, first.message, first.mend)
        row = f"| {' | '.join(map(_code, cells))} |\n"
        if len(text) + len(row) > _SECTION_CHARACTERS:
            return f"{text}\nAnd {len(groups) - index:,} more, which the command's output lists.\n"
        text += row
    return text


def _code(text: str) -> str:
    """Put a cell in a code span, where a page's or a server's words mention nobody and draw nothing."""
    text = re.sub(r"[\s\x00-\x1f\ud800-\udfff]+", " ", text[:_CELL_CHARACTERS])
    text = text.replace("`", "%60").replace("\\", "%5C").replace("|", "\\|")
    return f"`{text}`" if text else ""
