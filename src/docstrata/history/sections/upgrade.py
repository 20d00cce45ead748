"""What an upgrade from one version to a later one removes, changes and adds, by page and section.

theme/assets/upgrade-changes.js works out the same in the browser, for the two versions that a reader picks.
"""

from collections.abc import Callable, Container
from typing import NamedTuple

from docstrata.history.record import Page
from docstrata.history.sections.timeline import Copy, Life, Part, Timeline


class PageChanges(NamedTuple):
    page: Page
    is_whole: bool
    """The page itself is removed or new."""
    parts: list[Part]


class Upgrade(NamedTuple):
    """Each list is in the order of the sidebar: the old one for what is removed, else the new one."""

    removed: list[PageChanges]
    changed: list[PageChanges]
    added: list[PageChanges]


def is_listed(part: Part, life: Life) -> bool:
    """Tell whether upgrades may list a part. An entry is listed only for coming or going by itself."""
    return not part.is_entry or life.arrived_alone or life.left_alone


def upgrade_between(timeline: Timeline, old: str, new: str) -> Upgrade:
    """Compare two versions, of which `old` is the earlier. A page that either has unlisted is left out."""
    sides = timeline.copies_in(old), timeline.copies_in(new)
    unlisted = {copy.parts[0].life for copies in sides for copy in copies if copy.page.unlisted}
    before, after = ([copy for copy in copies if copy.parts[0].life not in unlisted] for copies in sides)
    had = {part.life: (copy, part) for copy in before for part in copy.parts}
    has = {part.life for copy in after for part in copy.parts}
    removed = _lacking(timeline, before, has, lambda life: life.heir)
    added = _lacking(timeline, after, had, lambda life: life.source)
    already = {changes.page.url for changes in added}
    shrunk = {changes.page for changes in removed}
    changed = []
    for copy in after:
        parts = [part for part in copy.parts if not part.is_entry and _is_changed(timeline, copy, part, had)]
        earlier = had[copy.parts[0].life][0].page if copy.parts[0].life in had else copy.page
        # A page can differ in nothing but the order or the levels of its sections.
        is_left_out = copy.page.url not in already and earlier not in shrunk
        if parts or (earlier.digest != copy.page.digest and is_left_out):
            changed.append(PageChanges(copy.page, False, parts))
    return Upgrade(removed, changed, added)


def _reaches(
    timeline: Timeline, number: int, lives: Container[int], step: Callable[[Life], int | None]
) -> bool:
    """Tell whether a life is among `lives`, or leads there through splits or merges."""
    found: int | None = number
    while found is not None and found not in lives:
        found = step(timeline.lives[found])
    return found is not None


def _lacking(
    timeline: Timeline, copies: list[Copy], other: Container[int], step: Callable[[Life], int | None]
) -> list[PageChanges]:
    """List what the other version lacks, but not what belongs to something that it lacks."""
    found = []
    for copy in copies:
        lacking = {part.life for part in copy.parts if not _reaches(timeline, part.life, other, step)}
        if copy.parts[0].life in lacking:
            found.append(PageChanges(copy.page, True, []))
            continue
        parts = [part for part in copy.parts if part.life in lacking and part.owner not in lacking]
        parts = [part for part in parts if is_listed(part, timeline.lives[part.life])]
        if parts:
            found.append(PageChanges(copy.page, False, parts))
    return found


def _is_changed(timeline: Timeline, copy: Copy, part: Part, had: dict[int, tuple[Copy, Part]]) -> bool:
    """Tell whether a section has another text, title or page, or was split from another."""
    if part.life not in had:
        return _reaches(timeline, part.life, had, lambda life: life.source)
    old_copy, old = had[part.life]
    return (old.title, old.digest, old_copy.parts[0].life) != (part.title, part.digest, copy.parts[0].life)
