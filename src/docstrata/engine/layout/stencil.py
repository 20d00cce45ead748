"""A template's output with holes, to be filled for many pages."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

# Letters and digits pass every template filter unchanged, and no page can guess these.
_EDGE = "x" + os.urandom(6).hex()
_HOLE = re.compile(f"{_EDGE}([0-9]+)z")


class Hole(NamedTuple):
    kind: str
    value: str = ""


_holes: list[Hole] = []
_tokens: dict[Hole, str] = {}


def hole(kind: str, value: str = "") -> str:
    """Text to put in a template's output where something is filled in later."""
    key = Hole(kind, value)
    if key not in _tokens:
        _tokens[key] = f"{_EDGE}{len(_holes)}z"
        _holes.append(key)
    return _tokens[key]


def is_hole(text: str) -> bool:
    return text.startswith(_EDGE)


class Stencil:
    def __init__(self, output: str) -> None:
        self._pieces = _HOLE.split(output)
        self._holes = [_holes[int(number)] for number in self._pieces[1::2]]

    def fill(self, content: Callable[[str, str], str]) -> str:
        pieces = self._pieces.copy()
        pieces[1::2] = [content(kind, value) for kind, value in self._holes]
        return "".join(pieces)
