"""One text's changes by word, with a little of what stands around them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from docstrata.backport.align import Hunk, hunks, likeness, words_of
from docstrata.core.edits import lines_of

_CONTEXT = 2
_ALIKE = 0.3


class Piece(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


@dataclass(frozen=True)
class Passage:
    """Changes that lie close together, with the lines around them."""

    old_line: int
    new_line: int
    pieces: tuple[Piece, ...]


def word_diff(old: str, new: str) -> list[Passage]:
    """Compare two cleaned texts. Whether the last line has a line end makes no difference."""
    before, after = (lines_of(text and text.removesuffix("\n") + "\n") for text in (old, new))
    groups: list[list[Hunk]] = []
    for hunk in hunks(before, after):
        if not groups or hunk.start - groups[-1][-1].end > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append(hunk)
    return [_passage(before, after, group) for group in groups]


def _passage(before: list[str], after: list[str], group: list[Hunk]) -> Passage:
    lead = min(group[0].start, _CONTEXT)
    pieces, position = [], group[0].start - lead
    for start, end, new_start, new_end in group:
        pieces.append(Piece("same", "".join(before[position:start])))
        pieces += _by_word(words_of("".join(before[start:end])), words_of("".join(after[new_start:new_end])))
        position = end
    pieces.append(Piece("same", "".join(before[position : position + _CONTEXT])))
    return Passage(
        group[0].start - lead + 1, group[0].new_start - lead + 1, tuple(p for p in pieces if p.text)
    )


def _by_word(old: list[str], new: list[str]) -> Iterator[Piece]:
    """Show words that changed side by side as one phrase, and a rewritten passage as a whole."""
    is_rewritten = likeness(old, new) < _ALIKE and len(old) + len(new) > 20
    phrases: list[Hunk] = []
    for hunk in [Hunk(0, len(old), 0, len(new))] if is_rewritten else hunks(old, new):
        if phrases and old[phrases[-1].end : hunk.start] == [" "]:
            phrases[-1] = phrases[-1]._replace(end=hunk.end, new_end=hunk.new_end)
        else:
            phrases.append(hunk)
    position = 0
    for start, end, new_start, new_end in phrases:
        yield Piece("same", "".join(old[position:start]))
        yield Piece("removed", "".join(old[start:end]))
        yield Piece("added", "".join(new[new_start:new_end]))
        position = end
    yield Piece("same", "".join(old[position:]))
