"""What the title of a section, or the name of a table row, says about its identity."""

import re
from functools import lru_cache
from typing import NamedTuple

_NUMBERING = re.compile(r"^(?:step )?\d+(?:\.\d+)*[.:)]? +", re.IGNORECASE)
_WITH_REMARK = re.compile(r"([^\s(\[]+) ?[(\[].*")
_IDENTIFIER = re.compile(r"[!-~]*(?:\w[._/:=]+\w|[a-z0-9][A-Z]|[a-z]-[a-z0-9])[!-~]*|[-$/.]+\w[!-~]*")
_NOT_IN_KEY = re.compile(r"[^\w+#]|_")
_PLURAL = re.compile(r"(?<=[a-z]{3})s\b")


class Title(NamedTuple):
    key: str
    """Equal for titles that differ only in case, punctuation, numbering or a plural."""
    is_identifier: bool
    """It is a name from code, such as `queue.max_size`. Under another name, that is another thing."""
    words: int


@lru_cache(maxsize=50_000)
def read_title(text: str) -> Title:
    text = _NUMBERING.sub("", text)
    with_remark = _WITH_REMARK.fullmatch(text)
    name = with_remark[1] if with_remark else text
    if len(name) < 200 and _IDENTIFIER.fullmatch(name):
        return Title(_NOT_IN_KEY.sub("", name.casefold()), True, 1)
    key = _NOT_IN_KEY.sub("", _PLURAL.sub("", text.casefold()))
    return Title(key or text, False, text.count(" ") + 1)


def title_likeness(one: Title, other: Title) -> float:
    """Return the share of their pairs of letters that two titles have in common, from 0 to 1."""
    first, second = _letter_pairs(one.key), _letter_pairs(other.key)
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def _letter_pairs(text: str) -> set[str]:
    return {text[at : at + 2] for at in range(len(text) - 1)}
