"""Defines the result of a migration."""

from dataclasses import dataclass

from docstrata.core.edits import Change
from docstrata.core.findings import Finding


@dataclass(frozen=True)
class Migration:
    changes: tuple[Change, ...]
    summary: str
    """A description of what was carried over."""
    findings: tuple[Finding, ...]
    """The findings on what was not carried over.

    After an error, the site will not build until it is fixed.
    """
