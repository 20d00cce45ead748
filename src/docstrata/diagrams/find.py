"""Scans a code base for likely state machines, and works out a definition for each."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from docstrata.core.findings import Failure, Finding
from docstrata.diagrams.code.guesses import guess_machines
from docstrata.diagrams.code.languages import GO, PYTHON, language_of
from docstrata.diagrams.code.neighbours import Neighbours
from docstrata.diagrams.extract import extract
from docstrata.diagrams.model import Machine, Reading
from docstrata.diagrams.selection import Selection
from docstrata.diagrams.sources import SIDE_FOLDERS, Folder, is_test

_HINTS = re.compile(rb"transition|fsm|state_?(machine|table|map|graph|chart)|(next|allowed|valid)_?stat")
_HINTED_NAME = re.compile(r"(?i)state|status|phase|lifecycle|workflow")
_LIBRARIES = {
    GO: re.compile(rb"github\.com/looplab/fsm[\s\S]*NewFSM"),
    PYTHON: re.compile(rb"^[ \t]*(from|import) +(transitions|statemachine)\b", re.MULTILINE),
}
_FORMATS = {
    ".scxml .xml": rb"<scxml\b",
    ".mmd .mermaid": rb"stateDiagram",
    ".dot .gv": rb"(?i)fsm|state.?machine|doublecircle",
    ".yml .yaml .json": rb"""(?m)^[ {]*["']?transitions["']?\s*:""",
    ".csv .tsv": rb"(?i)\A.*(event|trigger).*",
}
"""The suffixes of each format, and what a file of it must hold to be worth reading."""
_STORED_TABLE = b"# Written by `docstrata diagrams sync`"


class Proposal(NamedTuple):
    path: str
    line: int
    machine: Machine
    selection: Selection | None = None
    choice: str = ""
    """The definition's `machine`, if the file has several."""
    initial: str = ""
    """The definition's `initial`, if the code names none and only one state cannot be entered."""


def find_machines(tree: Folder) -> tuple[list[Proposal], list[Finding]]:
    """Return the machines, largest first, and a note on each that was seen but cannot be read."""
    top = tree.locate(".")
    proposals: list[Proposal] = []
    notes: list[Finding] = []
    neighbours = Neighbours(tree)
    for path in tree.files_below(top):
        folders = path.removeprefix(top).split("/")[:-1]
        if is_test(path) or ".min." in path or SIDE_FOLDERS.intersection(folders):
            continue
        try:
            found = list(_readings(neighbours, path))
        except Failure:
            # A file that is too large, or is not what its suffix says, is none of the project's machines.
            continue
        for reading, selection, choice in found:
            is_open = isinstance(reading.initial, Finding) and not reading.fault
            initial = _likely_initial(reading, must_choose=is_open)
            try:
                machine = reading.machine(initial)
            except Failure as failure:
                notes += failure.findings
            else:
                proposals.append(Proposal(path, reading.line, machine, selection, choice, initial))
    return sorted(proposals, key=lambda proposal: -len(proposal.machine.transitions)), notes


def _readings(neighbours: Neighbours, path: str) -> Iterator[tuple[Reading, Selection | None, str]]:
    tree = neighbours.tree
    language, suffix = language_of(path), posixpath.splitext(path)[1].lower()
    patterns = [re.compile(pattern) for suffixes, pattern in _FORMATS.items() if suffix in suffixes.split()]
    if not language and not patterns:
        return
    [source] = tree.read([path])
    patterns += [_LIBRARIES[language]] if language in _LIBRARIES else []
    if any(pattern.search(source) for pattern in patterns) and not source.startswith(_STORED_TABLE):
        readings = extract(tree, path)
        yield from ((reading, None, reading.name if len(readings) > 1 else "") for reading in readings)
        if readings:
            return
    if language and (_HINTED_NAME.search(posixpath.basename(path)) or _HINTS.search(source.lower())):
        neighbours.close_files()
        for reading, selection in guess_machines(neighbours.open(path), neighbours):
            yield reading, selection, ""


def _likely_initial(reading: Reading, must_choose: bool) -> str:
    if reading.initial and not must_choose:
        return ""
    entered = {target for source, _, target in reading.transitions if source != target}
    sources = list(dict.fromkeys(source for source, _, _ in reading.transitions))
    starts = [state for state in sources if state not in entered]
    if must_choose:
        return "".join((starts or sources)[:1])
    return starts[0] if len(starts) == 1 else ""
