"""Lays out the stored machines in one worker, so that the others need not each start Graphviz."""

from collections.abc import Iterable
from contextlib import suppress

from docstrata.core.findings import Failure
from docstrata.diagrams.embed import Diagrams
from docstrata.diagrams.figure import pictures_of
from docstrata.diagrams.layout import LayoutError

_QUICK = 60
"""A machine with more transitions may take long, so it waits until a page asks for it."""


def draw_ahead(versions: Iterable[Diagrams]) -> None:
    # The build meets each fault again, and reports it in its place.
    with suppress(Failure, LayoutError):
        for version in versions:
            for diagram in version.diagrams.values():
                if diagram.machine and len(diagram.machine.transitions) <= _QUICK:
                    pictures_of(version.cache, diagram)
