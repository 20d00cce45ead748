"""Which findings the last publish had too. An old site has hundreds, and they would bury a new one."""

from collections.abc import Iterable, Mapping

from docstrata.core import disk
from docstrata.core.findings import Finding


def digests_by_version(findings: Iterable[Finding]) -> dict[str, str]:
    """Return the findings as the manifest stores them."""
    found: dict[str, set[str]] = {}
    for finding in findings:
        for name in finding.versions or ("",):
            found.setdefault(name, set()).add(_digest(finding))
    return {name: " ".join(sorted(digests)) for name, digests in found.items()}


def without_repeats(findings: Iterable[Finding], stored: Mapping[str, str]) -> list[Finding]:
    known = {name: set(digests.split()) for name, digests in stored.items()}
    return [
        finding
        for finding in findings
        if any(_digest(finding) not in known.get(name, ()) for name in finding.versions or ("",))
    ]


def _digest(finding: Finding) -> str:
    """Return the digest by which a finding is recognised in the next publish.

    The line is left out, since an edit above a finding does not make it a new one.
    """
    return disk.digest(f"{finding.file}\0{finding.message}")[:8]
