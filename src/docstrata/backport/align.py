"""Find where two sequences of lines or words differ."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

_IDEOGRAPHS = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_PART = rf"""[^\s()\[\]{{}}<>"'`*,;|.:!?{_IDEOGRAPHS}]++"""
# A URL, a path or a number such as 1.4.0 is one word: half of one and half of another make nothing true.
_WORD = re.compile(rf"{_PART}(?>[.:!?]++{_PART})*+|[^\S\n]++|.", re.DOTALL)
_MOST_COMPARISONS = 4_000_000
_MOST_DEPTH = 50


class Hunk(NamedTuple):
    """`old[start:end]` became `new[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def words_of(text: str) -> list[str]:
    """Split a text into words, marks, runs of spaces and line ends, which join up to the text again."""
    return _WORD.findall(text)


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    """List the stretches that differ, in order."""
    return list(_within(old, new, Hunk(0, len(old), 0, len(new)), 0))


def likeness(one: Sequence[str], other: Sequence[str]) -> float:
    """Measure the share of their items that two sequences have in common, in any order, blank ones aside."""
    first, second = (Counter(filter(str.strip, items)) for items in (one, other))
    return 2 * (first & second).total() / (first.total() + second.total() or 1)


def _within(old: Sequence[str], new: Sequence[str], part: Hunk, depth: int) -> Iterator[Hunk]:
    """Run a patience diff: items that occur once on each side fix the alignment; difflib does the rest."""
    start, end, new_start, new_end = part
    while start < end and new_start < new_end and old[start] == new[new_start]:
        start, new_start = start + 1, new_start + 1
    while start < end and new_start < new_end and old[end - 1] == new[new_end - 1]:
        end, new_end = end - 1, new_end - 1
    before, after = old[start:end], new[new_start:new_end]
    anchors = _unique_matches(before, after) if before and after and depth < _MOST_DEPTH else []
    if anchors:
        bounds = [(-1, -1), *anchors, (len(before), len(after))]
        for (left, new_left), (right, new_right) in pairwise(bounds):
            between = Hunk(start + left + 1, start + right, new_start + new_left + 1, new_start + new_right)
            yield from _within(old, new, between, depth + 1)
    elif before and after and _comparisons(before, after) <= _MOST_COMPARISONS:
        for kind, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
            if kind != "equal":
                yield Hunk(start + i, start + j, new_start + k, new_start + m)
    elif before or after:
        yield Hunk(start, end, new_start, new_end)


def _comparisons(old: Sequence[str], new: Sequence[str]) -> int:
    """Estimate difflib's work at worst: each pair of equal items, for each match that it finds."""
    counts = Counter(new)
    return sum(counts[item] for item in old) * (min(len(old), len(new)) // 20 + 1)


def _unique_matches(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """Pair the items that occur once on each side, and keep the longest run that is in order on both."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {item: j for j, item in enumerate(new) if new_counts[item] == 1 == old_counts[item]}
    pairs = [(i, places[item]) for i, item in enumerate(old) if item in places and item.strip()]
    tails: list[int] = []
    ranks = []
    for _, place in pairs:
        rank = bisect_left(tails, place)
        ranks.append(rank)
        tails[rank : rank + 1] = [place]
    run: list[tuple[int, int]] = []
    for pair, rank in zip(reversed(pairs), reversed(ranks), strict=True):
        if rank == len(tails) - len(run) - 1:
            run.append(pair)
    return run[::-1]
