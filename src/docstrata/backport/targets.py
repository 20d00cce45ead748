"""Where `version_named` was, until `diff` imports it from its new place."""

from docstrata.core.version_ranges import version_named

__all__ = ["version_named"]
