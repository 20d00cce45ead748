"""A template's output with placeholders, to be filled for many pages."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

# Letters and digits pass every template filter unchanged, and no page can guess these.
_START = "x" + os.urandom(6).hex()
_PLACEHOLDER = re.compile(f"{_START}([0-9]+)z")


class _Meaning(NamedTuple):
    kind: str
    value: str


_meanings: list[_Meaning] = []
_texts: dict[_Meaning, str] = {}


def placeholder(kind: str, value: str = "") -> str:
    """Return text to put in a template's output where something is filled in later."""
    meaning = _Meaning(kind, value)
    if meaning not in _texts:
        _texts[meaning] = f"{_START}{len(_meanings)}z"
        _meanings.append(meaning)
    return _texts[meaning]


def is_placeholder(text: str) -> bool:
    return text.startswith(_START)


class Form:
    """Output that is cut at its placeholders."""

    def __init__(self, output: str) -> None:
        self._pieces = _PLACEHOLDER.split(output)
        self._meanings = [_meanings[int(number)] for number in self._pieces[1::2]]

    def fill(self, content: Callable[[str, str], str]) -> str:
        """Return the output with its placeholders filled.

        `content` gives the text for a placeholder's kind and value.
        """
        pieces = self._pieces.copy()
        pieces[1::2] = [content(kind, value) for kind, value in self._meanings]
        return "".join(pieces)
