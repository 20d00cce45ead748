"""What a migration comes to."""

from dataclasses import dataclass

from docstrata.core.edits import Change
from docstrata.core.findings import Finding


@dataclass(frozen=True)
class Migration:
    changes: tuple[Change, ...]
    summary: str
    """What was carried over."""
    findings: tuple[Finding, ...]
    """What was not. An error means that the site will not build until it is mended."""
