"""Walk MkDocs' navigation."""

from collections.abc import Iterable
from typing import Any

from mkdocs.structure import StructureItem


def all_entries(items: Iterable[StructureItem]) -> list[Any]:
    """List the sections, pages and links at any depth, in the order in which they are shown."""
    entries: list[StructureItem] = []
    for item in items:
        entries.append(item)
        if children := getattr(item, "children", None):
            entries += all_entries(children)
    return entries
