"""A three-way merge, by line and then by word. Where it is in doubt, it reports a conflict."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from docstrata.backport.align import Hunk, hunks, words_of
from docstrata.backport.sections import Trail, above, heading_at, is_same_section, trails_of
from docstrata.core import disk
from docstrata.core.edits import lines_of

_TELLING_LENGTH = 20
"""Text of this many characters does not stand in two pages by chance."""


@dataclass(frozen=True)
class Conflict:
    """A passage as it was before the edit, as it is after it, and as the target has it."""

    line: int
    """Where the passage starts in the target."""
    before: str
    after: str
    found: str
    reason: str = "this version says something else where the edit belongs"


class _Region(NamedTuple):
    """A stretch that the edit changed, or the target, or both."""

    start: int
    end: int
    edited: slice
    target: slice
    is_edited: bool
    differs: bool
    """Whether the target differs here from the text before the edit."""


@dataclass
class _Sections:
    """The headings in the three texts of a merge."""

    base: list[str]
    edited: list[str]
    target: list[str]

    @cached_property
    def _trails(self) -> list[list[Trail]]:
        return [trails_of(lines) for lines in (self.base, self.edited, self.target)]

    def mismatch(self, region: _Region, result: list[str]) -> str:
        """Say why writing `result` over the region would change another section than the edit did, if so."""
        base_trails, edited_trails, target_trails = self._trails
        new = self.edited[region.edited]
        made_under = []
        for hunk in hunks(self.base[region.start : region.end], new):
            made_under.append(_trail_of(hunk, base_trails, region.start, new))
            # The target may have the heading as the edit renamed it.
            if hunk.new_end > hunk.new_start and hunk.end > hunk.start:
                made_under.append(edited_trails[region.edited.start + hunk.new_start])
        for hunk in hunks(self.target[region.target], result):
            trail = _trail_of(hunk, target_trails, region.target.start, result)
            if not any(is_same_section(trail, own) for own in made_under):
                there, here = (_in_words(own) for own in (made_under[0], trail))
                return f"the edit was made under {there}, but this version has that text under {here}"
        return ""


def merge(before: str, after: str, target: str, *, by_section: bool = True) -> str | list[Conflict]:
    """Make the edit from `before` to `after` in the target, which keeps its own line ends and BOM.

    With `by_section` the texts are Markdown, and an edit may land only under the heading it was made under.
    """
    texts = [disk.clean(text) for text in (before, after, target)]
    base, edited, own = (lines_of(text and text.removesuffix("\n") + "\n") for text in texts)
    sections = _Sections(base, edited, own)
    merged: list[str] = []
    conflicts, position, gained = [], 0, set(own) - set(base)
    for region in _regions(base, edited, own, by_word=False):
        old = "".join(base[region.start : region.end])
        new, found = "".join(edited[region.edited]), "".join(own[region.target])
        result: str | None = new
        if not region.is_edited or new == found or _is_elsewhere(old, new, gained, *texts[1:]):
            result = found
        elif region.differs:
            result = _by_word(old, new, found)
        if result is None:
            conflicts.append(_conflict(region.target.start + 1, old, new, found))
        elif by_section and result != found and (reason := sections.mismatch(region, lines_of(result))):
            conflicts.append(replace(_conflict(region.target.start + 1, old, new, found), reason=reason))
        merged += [*own[position : region.target.start], result or ""]
        position = region.target.stop
    if conflicts:
        return conflicts
    text = "".join([*merged, *own[position:]])
    was_ended, is_ended, own_is_ended = (not whole or whole.endswith("\n") for whole in texts)
    # Editors add a last line end unasked, so that alone is no edit to carry.
    is_ended = is_ended if was_ended != is_ended and lines_of(text) != own else own_is_ended
    return _saved_like(target, text if is_ended else text.removesuffix("\n"))


def _trail_of(hunk: Hunk, trails: list[Trail], offset: int, new: list[str]) -> Trail:
    """Return the headings above a change.

    A new section belongs to its parent, not to the section before it.
    """
    line = offset + hunk.start
    if hunk.end > hunk.start:
        return trails[line]
    trail = trails[line - 1] if line else ()
    first = next((number for number in range(hunk.new_start, hunk.new_end) if new[number].strip()), None)
    heading = None if first is None else heading_at(new, first)
    return above(trail, heading.level) if heading else trail


def _in_words(trail: Trail) -> str:
    return '"' + " > ".join(heading.title for heading in trail) + '"' if trail else "the page's title"


def _by_word(old: str, new: str, found: str) -> str | None:
    """Merge lines that both sides changed, unless they changed the same words or neighbouring ones."""
    base, edited, own = map(words_of, (old, new, found))
    regions = list(_regions(base, edited, own, by_word=True))
    lost = {i for r in regions if r.differs and not r.is_edited for i in range(r.start, r.end)}
    merged: list[str] = []
    position = 0
    for region in regions:
        words = edited[region.edited]
        if region.is_edited and words != own[region.target]:
            if region.differs or not _is_recognised(base, region, lost):
                return None
            merged += [*own[position : region.target.start], *words]
            position = region.target.stop
    return "".join([*merged, *own[position:]])


def _is_recognised(base: Sequence[str], region: _Region, lost: set[int]) -> bool:
    """Tell whether the target still has half of the edited lines. Any two sentences share a word or two."""
    start, end = region.start, region.end
    while start > 0 and (start == region.end or base[start - 1] != "\n") and region.start - start < 200:
        start -= 1
    while end < len(base) and (end == region.start or base[end - 1] != "\n") and end - region.end < 200:
        end += 1
    sizes = {i: len(base[i].strip()) for i in range(start, end)}
    return 2 * sum(size for i, size in sizes.items() if i in lost) <= sum(sizes.values())


def _is_elsewhere(old: str, new: str, gained: set[str], after: str, target: str) -> bool:
    """Tell whether the edit only adds a passage that the target has already, in another place."""
    is_telling = any(line in gained and len(line.strip()) >= _TELLING_LENGTH for line in lines_of(new))
    return is_telling and not old.strip() and target.count(new.strip()) >= after.count(new.strip())


def _regions(base: list[str], edited: list[str], own: list[str], by_word: bool) -> Iterator[_Region]:
    """Join the hunks of the two sides into regions, wherever they overlap or touch."""
    sides = edited, own
    reaches = sorted(
        (*reach, side) for side in (0, 1) for reach in _reaches(base, sides[side], hunks(base, sides[side]))
    )
    shifts, index = [0, 0], 0
    while index < len(reaches):
        start, end = reaches[index][:2]
        starts, changed = [start + shift for shift in shifts], [False, False]
        while index < len(reaches):
            first, last, growth, side = reaches[index]
            is_next_word = by_word and first == end + 1 and base[end] != "\n" and base[end].isspace()
            if first > end and not is_next_word:
                break
            end, changed[side], index = max(end, last), True, index + 1
            shifts[side] += growth
        spans = [slice(starts[side], end + shifts[side]) for side in (0, 1)]
        yield _Region(start, end, spans[0], spans[1], changed[0], changed[1])


def _reaches(base: list[str], other: list[str], found: list[Hunk]) -> Iterator[tuple[int, int, int]]:
    """Give each hunk's start and end, and by how much it grows the text.

    Among repeated items, an insertion or deletion could as well lie a little further up or down. It claims
    all those places, so that the two sides cannot make the same change at two of them.
    """
    for index, (start, end, new_start, new_end) in enumerate(found):
        up = down = 0
        if start == end or new_start == new_end:
            items, first, last = (other, new_start, new_end) if start == end else (base, start, end)
            above = start - (found[index - 1].end if index else 0)
            below = (found[index + 1].start if index + 1 < len(found) else len(base)) - end
            while up < above and items[first - up - 1] == items[last - up - 1]:
                up += 1
            while down < below and items[first + down] == items[last + down]:
                down += 1
        yield start - up, end + down, (new_end - new_start) - (end - start)


def _conflict(line: int, old: str, new: str, found: str) -> Conflict:
    """Describe a conflict by the lines that the edit changes, as the target may differ over pages."""
    base, edited = lines_of(old), lines_of(new)
    changes = hunks(base, edited) or [Hunk(0, 0, 0, 0)]
    first, last = changes[0], changes[-1]
    return Conflict(
        line, "".join(base[first.start : last.end]), "".join(edited[first.new_start : last.new_end]), found
    )


def _saved_like(target: str, text: str) -> str:
    """Give a text the target's BOM and line ends. A new line ends like the one that it follows."""
    mark = "\ufeff" if target.startswith("\ufeff") else ""
    if "\r" not in target:
        return mark + text
    saved = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", target.removeprefix(mark))
    ends = re.findall(r"\r\n?|\n", target)
    lines = lines_of(text)
    for start, end, new_start, new_end in reversed(hunks(lines_of(disk.clean(target)), lines)):
        line_end = ends[min(start if end > start else max(start - 1, 0), len(ends) - 1)]
        saved[start:end] = [line.replace("\n", line_end) for line in lines[new_start:new_end]]
    return mark + "".join(saved)
