"""Where the code fences stand in a page for Python-Markdown."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_FENCE = re.compile(r"([ \t>]*+(?:(?:[-*+]|\d+\.) +)?)(`{3,}+(?=[^`]*$)|~{3,}+)(.*)")


class Fence(NamedTuple):
    first: int
    last: int
    """The indexes of the opening and the closing line."""
    lead: str
    """What stands before the opening marks: indentation, quote marks and perhaps a list's marker."""
    info: str


def find_fences(lines: Sequence[str]) -> Iterator[Fence]:
    """Find each fence that is closed. It ends at the same marks, unless those are indented further."""
    marked = []
    for number, line in enumerate(lines):
        match = _FENCE.match(line) if "```" in line or "~~~" in line else None
        if match:
            marked.append((number, match))
    closers: dict[str, list[tuple[int, int]]] = {}
    for number, match in marked:
        if lines[number].rstrip().lstrip(" \t>") == match[2]:
            closers.setdefault(match[2], []).append((number, _width(match[1])))
    last = -1
    unclosed: dict[str, int] = {}
    for number, match in marked:
        lead, marks, info = match.groups()
        width = _width(lead)
        # Where one fence has found no end, a later one that stands no further right need not look.
        if number <= last or width <= unclosed.get(marks, -1):
            continue
        own = closers.get(marks, [])
        later = (own[index] for index in range(bisect_left(own, (number + 1,)), len(own)))
        end = next((line for line, indent in later if indent <= width), None)
        if end is None:
            unclosed[marks] = width
        else:
            yield Fence(number, end, lead, info)
            last = end


def _width(lead: str) -> int:
    return len(lead.expandtabs(4))
