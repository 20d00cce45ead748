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
    """A fence ends at the same marks, unless they are indented further. One that never ends is none."""
    marked = [
        (number, match)
        for number, line in enumerate(lines)
        if ("```" in line or "~~~" in line) and (match := _FENCE.match(line))
    ]
    closers: dict[str, list[tuple[int, int]]] = {}
    for number, match in marked:
        if lines[number].rstrip().lstrip(" \t>") == match[2]:
            closers.setdefault(match[2], []).append((number, _width(match[1])))
    last, unclosed = -1, dict[str, int]()
    for number, match in marked:
        lead, marks, info = match.groups()
        # Where one fence has found no end, a later one that stands no further right need not look.
        if number <= last or (width := _width(lead)) <= unclosed.get(marks, -1):
            continue
        own = closers.get(marks, [])
        later = (own[index] for index in range(bisect_left(own, (number + 1,)), len(own)))
        if (end := next((line for line, indent in later if indent <= width), None)) is None:
            unclosed[marks] = width
        else:
            yield Fence(number, last := end, lead, info)


def _width(lead: str) -> int:
    return len(lead.expandtabs(4))
