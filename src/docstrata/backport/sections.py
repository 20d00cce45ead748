"""Which headings each line of a page stands under, so that an edit lands in the section it was made in."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from docstrata.core import data
from docstrata.dialects.mkdocs.fences import find_fences

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINE = re.compile(r"(?:=+|-{2,})[ \t]*")
_TAB = re.compile(r"""([ \t]*+)(?:===[+!]*+ +"([^"]*)"|<TabItem\b[^>]*?\bvalue=["']([^"']*))""")
_TAB_LEVEL = 7


class Heading(NamedTuple):
    level: int
    title: str
    """Its words alone, without letter case, marks, numbering or an explicit id."""


Trail = tuple[Heading, ...]
"""The headings above a line, outermost first. A content tab counts as one, and the page's title does not."""


def trails_of(lines: Sequence[str]) -> list[Trail]:
    """Give the trail of each line. That of a heading ends with the heading itself."""
    text = "".join(lines)
    bare = [line.rstrip("\n") for line in lines]
    skipped = set(range(text.count("\n", 0, data.body_start(text))))
    skipped.update(number for fence in find_fences(bare) for number in range(fence.first, fence.last + 1))
    trails: list[Trail] = []
    trail: Trail = ()
    has_heading, tab_indent = False, -1
    for number, line in enumerate(bare):
        indent = len(line) - len(line.lstrip())
        if (line.strip() and indent <= tab_indent) or "</TabItem>" in line:
            trail, tab_indent = above(trail, _TAB_LEVEL), -1
        if number in skipped:
            pass
        elif tab := _TAB.match(line):
            trail = (*above(trail, _TAB_LEVEL), Heading(_TAB_LEVEL, _words(tab[2] or tab[3] or "")))
            tab_indent = indent if tab[2] is not None else -1
        elif heading := heading_at(bare, number):
            is_title = heading.level == 1 and not has_heading
            trail, has_heading = () if is_title else (*above(trail, heading.level), heading), True
        trails.append(trail)
    return trails


def heading_at(lines: Sequence[str], number: int) -> Heading | None:
    line = lines[number].rstrip("\n")
    if match := _HEADING.match(line):
        return Heading(len(match[1]), _words(match[2]))
    following = lines[number + 1].rstrip("\n") if number + 1 < len(lines) else ""
    if line[:1].strip() and _UNDERLINE.fullmatch(following):
        return Heading(1 if following[0] == "=" else 2, _words(line))
    return None


def above(trail: Trail, level: int) -> Trail:
    """Return the part of a trail that a heading of this level would stand under."""
    return tuple(heading for heading in trail if heading.level < level)


def is_same_section(one: Trail, other: Trail) -> bool:
    """Tell whether two trails of headings lead to the same section.

    Levels may differ between versions, and one may have the section under a further heading.
    """
    depth = max(1, min(len(one), len(other)))
    return [heading.title for heading in one[-depth:]] == [heading.title for heading in other[-depth:]]


def _words(title: str) -> str:
    title = re.sub(r"\{[:#][^{}]*\}|^[0-9]+[.)] ", "", title)
    return " ".join(re.findall(r"[^\W_]+[+#]*", title.casefold()))
