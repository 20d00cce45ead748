"""A definition together with the machine that one version has for it."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from docstrata.diagrams.definitions import Definition
    from docstrata.diagrams.model import Machine


class Diagram(NamedTuple):
    definition: "Definition"
    machine: "Machine | None"
    is_expected: bool
    """False if the definition says that this version has no such machine."""
    previous_title: str = ""
    previous: "Machine | None" = None
    """The machine of the release before, if it differs."""
