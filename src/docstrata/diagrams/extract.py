"""The machines that a file defines, by the reader for its format or language."""

import posixpath
from collections import Counter
from dataclasses import replace

from docstrata.core.findings import Failure, Finding
from docstrata.diagrams.code.languages import GO, LANGUAGES, PYTHON, language_of
from docstrata.diagrams.formats.readers import READERS
from docstrata.diagrams.model import Reading
from docstrata.diagrams.selection import Selection
from docstrata.diagrams.sources import Tree, read_text

_LIBRARIES = {GO: "looplab/fsm", PYTHON: "transitions or python-statemachine"}
_FIND = "`docstrata diagrams find` proposes a `table` or `call` for the machines that it sees"


def extract(tree: Tree, path: str, selection: Selection | None = None) -> list[Reading]:
    """Return a file's machines in its own order, each under a name of its own. Nothing in it is run."""
    file, language = tree.name(path), language_of(path)
    reader = READERS.get(posixpath.splitext(path)[1].lower())
    if selection and language:
        from docstrata.diagrams.code.machines import read_selection
        from docstrata.diagrams.code.neighbours import Neighbours

        neighbours = Neighbours(tree)
        reading = read_selection(neighbours.open(path), selection, neighbours)
        return [reading] if reading else []
    if reader and not selection:
        return with_unique_names(reader(read_text(tree, path), file))
    if language is GO:
        from docstrata.diagrams.go.machines import read_go

        return with_unique_names(read_go(tree, path))
    if language is PYTHON:
        from docstrata.diagrams.python.machines import read_python

        return with_unique_names(read_python(tree, path))
    if language:
        cause = f"a machine in {language.title} needs `table` and `columns`, or `call`"
        raise Failure(Finding(file, 1, cause, rule="machine", mend=_FIND))
    titles = ", ".join(dict.fromkeys(language.title for language in LANGUAGES))
    formats = "" if selection else ", plain tables, DOT, Mermaid and SCXML"
    mend = "remove `table` and `call`" if reader else "let a `command` in the definition print the machine"
    raise Failure(Finding(file, 1, f"only {titles}{formats} can be read this way", rule="machine", mend=mend))


def with_unique_names(readings: list[Reading]) -> list[Reading]:
    """Number the second and later machines of one name, as in `New#2`."""
    seen: Counter[str] = Counter()
    named = []
    for reading in readings:
        seen[reading.name] += 1
        is_first = seen[reading.name] == 1
        named.append(reading if is_first else replace(reading, name=f"{reading.name}#{seen[reading.name]}"))
    return named


def no_machine(tree: Tree, path: str, selection: Selection | None) -> Failure:
    """Return the failure for a file in which `extract` found nothing."""
    if selection:
        cause = f"the file has no {'call of' if selection.call else 'table'} {selection.title}"
    else:
        cause = f"the file defines no machine of {_LIBRARIES[language_of(path) or PYTHON]}"
    return Failure(Finding(tree.name(path), 1, cause, rule="machine", mend=_FIND))


def choose(readings: list[Reading], name: str) -> Reading:
    """Return the machine of a name or, with no name, the only one."""
    chosen = [reading for reading in readings if name in ("", reading.name)]
    if len(chosen) != 1:
        cause = f"there is no machine {name}" if name else "the file defines several machines"
        mend = f"choose one of {', '.join(reading.name for reading in readings)} with `machine`"
        raise Failure(Finding(readings[0].file, readings[0].line, cause, rule="machine", mend=mend))
    return chosen[0]
