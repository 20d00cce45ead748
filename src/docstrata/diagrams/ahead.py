"""Lays out the stored machines on a core that a cold build would leave idle."""

from collections.abc import Iterable
from contextlib import suppress

from docstrata.cache import Cache
from docstrata.findings import Failure
from docstrata.settings import Settings

_QUICK = 60
"""A machine with more transitions may take long, so it waits until a page asks for it."""


def draw_ahead(settings: Settings, cache: Cache, versions: Iterable[str]) -> None:
    if not settings.has_diagrams:
        return
    from docstrata.diagrams.embed import diagrams_of
    from docstrata.diagrams.figure import pictures_of
    from docstrata.diagrams.layout import LayoutError

    # The build meets each fault again, and reports it in its place.
    with suppress(Failure, LayoutError):
        for version in versions:
            for diagram in diagrams_of(settings, version).values():
                if diagram.machine and len(diagram.machine.transitions) <= _QUICK:
                    pictures_of(cache, diagram)
