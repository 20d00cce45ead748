"""When two spellings of a page's or an anchor's name are the same words."""

import re
import unicodedata
from functools import lru_cache

_SIGNS = frozenset("+#*=<>!$%&@~^|")
"""These tell `c++` from `c`, and `<=` from `>=`."""
_MEANINGFUL = re.compile(r"^[._]+|^-(?=\d)|(?<=\d)[\W_]+(?=\d)")
"""The start of `.env`, `_private` and `-1`, and whatever parts two numbers, as in `1.1.0`."""
_EMOJI_STYLE = "\ufe0f"


@lru_cache(1 << 14)
def words_of(name: str) -> str:
    """Drop letter case and the punctuation that means nothing. Names with equal results mean the same."""
    name = _normal(name)
    pieces, position = [], 0
    for match in _MEANINGFUL.finditer(name):
        pieces.append(_kept(name[position : match.start()], _SIGNS))
        pieces.append(match[0] if match.start() == 0 else _kept(match[0], _SIGNS) + ".")
        position = match.end()
    return "".join([*pieces, _kept(name[position:], _SIGNS)])


@lru_cache(1 << 14)
def letters_of(name: str) -> str:
    """Keep only letters and digits. Names with equal results look alike, which is enough for a suggestion."""
    return _kept(_normal(name), frozenset())


def _normal(name: str) -> str:
    """Ignore letter case, and compose the accents, which macOS may leave apart."""
    return unicodedata.normalize("NFC", name).casefold().replace(_EMOJI_STYLE, "")


def _kept(text: str, signs: frozenset[str]) -> str:
    return "".join(char for char in text if char in signs or unicodedata.category(char)[0] in "LNM")
