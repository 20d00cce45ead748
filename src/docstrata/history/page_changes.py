"""The pages that were added, removed, moved and changed between two versions."""

from typing import NamedTuple

from docstrata.history.model import History
from docstrata.history.record import Page


class Pair(NamedTuple):
    old: Page
    new: Page


class Changes(NamedTuple):
    """Each list is in the order of the sidebar."""

    added: list[Page]
    removed: list[Page]
    moved: list[Pair]
    """To another URL. A page that has other content too is also among the changed ones."""
    changed: list[Pair]


def changes_between(history: History, old: str, new: str) -> Changes:
    """Compare two versions. Where one holds a page twice and the other once, a copy is added or removed."""
    before, after = history.records[old].pages, history.records[new].pages
    old_numbers, new_numbers = history.identity[old], history.identity[new]
    left: dict[int, list[Page]] = {}
    for url, page in before.items():
        if new_numbers.get(url) != old_numbers[url]:
            left.setdefault(old_numbers[url], []).append(page)
    added, moved, changed = [], [], []
    for url, page in after.items():
        number = new_numbers[url]
        if old_numbers.get(url) == number:
            earlier = before[url]
        elif left.get(number):
            earlier = left[number].pop(0)
            moved.append(Pair(earlier, page))
        else:
            added.append(page)
            continue
        if earlier.digest != page.digest:
            changed.append(Pair(earlier, page))
    return Changes(added, [page for pages in left.values() for page in pages], moved, changed)
