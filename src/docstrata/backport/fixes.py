"""Tell a fix, which releases need too, from the docs of a new feature. It is a guess, and only suggests."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

from docstrata.backport.align import hunks, words_of
from docstrata.core.edits import lines_of
from docstrata.sources.model import ANY_MARKDOWN

_SAYS_FIX = re.compile(
    r"\b(fix\w*|typos?|broken|dead|(in)?correct\w*|wrong|mistakes?|(re)?solve[ds]?|repair\w*|outdated"
    r"|spelling|grammar|punctuation|formatting|clarif\w*|backport\w*)\b",
    re.IGNORECASE,
)
_SAYS_FEATURE = re.compile(
    r"\b(feat\w*|add\w*|new|documents?|support|introduce\w*|expose\w*|remove\w*|drop\w*|renam\w*|move[ds]?"
    r"|defaults?|bump\w*|upgrade\w*|release)\b",
    re.IGNORECASE,
)
_NOT_CODE = (
    *ANY_MARKDOWN,
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".svg",
    ".webp",
    ".json",
    ".yml",
    ".yaml",
    ".txt",
)
_HEADING = re.compile(r"^#{2,6} ", re.MULTILINE)
_SPELLED_ALIKE = 0.75
_SMALL_EDIT = 12
"""The most words that an edit may add or remove and still pass for a fix when nothing says that it is one."""
_LARGE_ADDITION = 60
"""An edit that makes a page longer by more words than this is new material, whatever its commit says."""


@dataclass(frozen=True)
class Occasion:
    """What is known of the change that an edit belongs to."""

    subject: str = ""
    changes_code: bool = False
    adds_pages: bool = False


def occasion_of(subject: str, changed: Iterable[str], added: Iterable[str], docs: str) -> Occasion:
    """Tell what kind of commit an edit came with.

    `changed` and `added` are paths from the top of the repository, and `docs` is the pages' folder.
    """

    def is_code(name: str) -> bool:
        is_site = name.startswith(f"{docs}/") or "versioned_" in name
        return not (is_site or name.endswith(_NOT_CODE) or posixpath.basename(name).startswith("sidebars."))

    new_pages = [name for name in added if name.startswith(f"{docs}/") and name.endswith(ANY_MARKDOWN)]
    return Occasion(subject, any(map(is_code, changed)), bool(new_pages))


def is_fix(old: str, new: str, occasion: Occasion) -> bool:
    """Judge the edit of one page, whose texts are cleaned."""
    phrases = _changed_phrases(old, new)
    if all(_is_cosmetic(*phrase) for phrase in phrases):
        return True
    # Docs that change with the code describe the new code, even where that is a bug's fix.
    if occasion.changes_code:
        return False
    removed, added = (sum(len(phrase[side]) for phrase in phrases) for side in (0, 1))
    if _SAYS_FIX.search(occasion.subject):
        return added - removed <= _LARGE_ADDITION
    has_new_section = len(_HEADING.findall(new)) > len(_HEADING.findall(old))
    if _SAYS_FEATURE.search(occasion.subject) or occasion.adds_pages or has_new_section:
        return False
    return 0 < removed <= _SMALL_EDIT and added <= _SMALL_EDIT


def _changed_phrases(old: str, new: str) -> list[tuple[list[str], list[str]]]:
    """List the words before and after at each changed place. Spaces and marks are no words."""
    before, after = lines_of(old), lines_of(new)
    phrases = []
    for lines in hunks(before, after):
        gone, come = (
            [word for word in words_of("".join(side)) if any(map(str.isalnum, word))]
            for side in (before[lines.start : lines.end], after[lines.new_start : lines.new_end])
        )
        phrases += [(gone[h.start : h.end], come[h.new_start : h.new_end]) for h in hunks(gone, come)]
    return phrases


def _is_cosmetic(before: list[str], after: list[str]) -> bool:
    """Tell whether only the spelling changed. Another number is another fact."""
    old, new = " ".join(before).casefold(), " ".join(after).casefold()
    if max(len(old), len(new)) > 200 or re.findall("[0-9]+", old) != re.findall("[0-9]+", new):
        return False
    return SequenceMatcher(None, old, new).ratio() >= _SPELLED_ALIKE
