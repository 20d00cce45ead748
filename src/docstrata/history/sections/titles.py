"""What the title of a section, or the name of a table row, says about its identity."""

import re
from functools import lru_cache
from typing import NamedTuple

_NUMBER_OR_TAG = re.compile(r"^(?:\d+(?:\.\d+)*[.:)]? |(?:[A-Za-z]+ ){1,2}\d+[.:] |\[\w+\] ?)(?=.)")
_VERSION_NUMBER = re.compile(r"\d+\.\d+")
_WITH_REMARK = re.compile(r"([^\s(\[]+) ?[(\[].*")
_IDENTIFIER = re.compile(r"[!-~]*(?:\w[._/:=]+\w|[a-z0-9][A-Z]|[a-z]-[a-z0-9])[!-~]*|[-$/.]+\w[!-~]*")
_NOT_IN_KEY = re.compile(r"[^\w+#]|_")


class Title(NamedTuple):
    text: str
    """Without its numbering, or a tag such as "[deprecated]"."""
    key: str
    """Equal for texts that differ only in case and punctuation."""
    is_identifier: bool
    """It is a name from code, such as `queue.max_size`. Under another name, that is another thing."""
    words: int


@lru_cache(maxsize=50_000)
def read_title(text: str) -> Title:
    text = _NUMBER_OR_TAG.sub("", text)
    with_remark = _WITH_REMARK.fullmatch(text)
    name = with_remark[1] if with_remark else text
    if len(name) < 200 and _IDENTIFIER.fullmatch(name):
        return Title(name, _NOT_IN_KEY.sub("", name.casefold()), True, 1)
    key = _NOT_IN_KEY.sub("", text.casefold())
    return Title(text, key or text, False, text.count(" ") + 1)


def unprefixed_keys(title: Title) -> list[str]:
    """Return the keys of the shorter names that a name from code ends in: `max_size` for `queue.max_size`."""
    endings = [read_title(title.text[match.end() :]) for match in re.finditer(r"[._/]", title.text)]
    return [ending.key for ending in endings if ending.is_identifier]


def may_be_renamed(old: Title, new: Title) -> bool:
    """Tell whether two titles can be those of one thing, however alike the texts beneath them are."""
    if old.key == new.key:
        return True
    if old.is_identifier or new.is_identifier:
        return old.is_identifier != new.is_identifier and title_likeness(old, new) >= 0.4
    # "Upgrading to 1.4" does not become "Upgrading to 1.5".
    before, after = (_VERSION_NUMBER.findall(title.text) for title in (old, new))
    return not before or not after or before == after


def title_likeness(one: Title, other: Title) -> float:
    """Return the share of their pairs of letters that two titles have in common, from 0 to 1."""
    first, second = _letter_pairs(one.key), _letter_pairs(other.key)
    return 2 * len(first & second) / (len(first) + len(second) or 1)


@lru_cache(maxsize=4096)
def _letter_pairs(text: str) -> frozenset[str]:
    return frozenset([text[at : at + 2] for at in range(len(text) - 1)])
