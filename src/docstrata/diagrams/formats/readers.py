"""Picks the reader for a file by its suffix, and for a command's output by its first words."""

import re
from collections.abc import Callable

from docstrata.diagrams.formats import tables
from docstrata.diagrams.formats.dot import read_dot
from docstrata.diagrams.formats.mermaid import read_mermaid
from docstrata.diagrams.formats.scxml import read_scxml
from docstrata.diagrams.model import Reading

Reader = Callable[[str, str], list[Reading]]
"""A function that takes a text and the name of its file."""

READERS: dict[str, Reader] = {
    ".yml": tables.read_yaml,
    ".yaml": tables.read_yaml,
    ".json": tables.read_json,
    ".csv": tables.read_csv,
    ".tsv": tables.read_csv,
    ".dot": read_dot,
    ".gv": read_dot,
    ".mmd": read_mermaid,
    ".mermaid": read_mermaid,
    ".scxml": read_scxml,
    ".xml": read_scxml,
}
_OPENINGS: dict[str, Reader] = {
    r"\A\s*<": read_scxml,
    r"\A\s*(\{|\[\s*[\[{])": tables.read_json,
    r"^ *(stateDiagram|flowchart|graph +(TB|TD|BT|LR|RL)\b)": read_mermaid,
    r"(?i)^ *(strict +)?(di)?graph(?=[\s{\"])": read_dot,
    r"^ *(transitions:|- )": tables.read_yaml,
}


def reader_for_output(text: str) -> Reader:
    matching = (reader for pattern, reader in _OPENINGS.items() if re.search(pattern, text, re.MULTILINE))
    return next(matching, tables.read_csv)
