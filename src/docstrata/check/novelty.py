"""Which findings are new. An old one stays old when its line shifts, or its page is moved or released."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from docstrata.core import disk, limits
from docstrata.core.findings import Failure, Finding, merged
from docstrata.core.settings import Settings


class Placed(NamedTuple):
    """A finding with the text of its line, by which it is recognised after the line has moved."""

    finding: Finding
    text: str


class Earlier(NamedTuple):
    """The findings and the versions' names at the commit that the check compares with."""

    findings: tuple[Placed, ...]
    versions: Collection[str]


def placed(settings: Settings, findings: Iterable[Finding]) -> tuple[Placed, ...]:
    """Read the line that each finding points at."""

    @cache
    def lines(name: str) -> list[str]:
        file = settings.root / name
        with suppress(Failure):
            if disk.is_source(file, settings.project):
                return disk.read_text(file, name, limits.PAGE_BYTES).split("\n")
        return []

    return tuple(Placed(f, "".join(lines(f.file)[f.line - 1 : f.line]).strip()) for f in merged(findings))


def new_findings(settings: Settings, findings: Iterable[Finding], earlier: Earlier) -> list[Finding]:
    """Drop the findings that are old. Each old one excuses only one, so a second of its kind is new."""
    keys: list[Callable[[Placed], Hashable]] = [
        lambda p: (p.finding.file, *_cause(p), p.text),
        lambda p: (p.finding.file, *_cause(p)),
        # Text that went from one page to another, or a page that was moved.
        lambda p: (p.finding.versions, *_cause(p), p.text),
    ]
    new, old = list(placed(settings, findings)), list(earlier.findings)
    for key in keys:
        new, old = _unmatched(new, old, key), _unmatched(old, new, key)
    inherited = {(*_cause(p), p.text) for p in earlier.findings}

    def is_released_copy(entry: Placed) -> bool:
        versions = entry.finding.versions
        is_new_version = bool(versions) and not any(name in earlier.versions for name in versions)
        return is_new_version and (*_cause(entry), entry.text) in inherited

    return [entry.finding for entry in new if not is_released_copy(entry)]


def _cause(entry: Placed) -> tuple[str, str]:
    return entry.finding.rule, entry.finding.message


def _unmatched(
    entries: list[Placed], others: list[Placed], key: Callable[[Placed], Hashable]
) -> list[Placed]:
    """Keep the entries that are left once each of `others` has cancelled one with the same key."""
    excuses = Counter(map(key, others))
    left = []
    for entry in entries:
        excuses[key(entry)] -= 1
        if excuses[key(entry)] < 0:
            left.append(entry)
    return left
