"""The files that `docstrata init` writes."""
