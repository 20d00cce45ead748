"""The machines that a file defines, by the reader for its language."""

import posixpath
from collections import Counter
from dataclasses import replace

from docstrata.core.findings import Failure, Finding
from docstrata.diagrams import tables
from docstrata.diagrams.model import Reading
from docstrata.diagrams.sources import Tree, read_text

_TABLES = {
    ".yml": tables.read_yaml,
    ".yaml": tables.read_yaml,
    ".json": tables.read_json,
    ".csv": tables.read_csv,
    ".tsv": tables.read_csv,
}


def extract(tree: Tree, path: str) -> list[Reading]:
    """In the file's order, each under a name of its own. Nothing in the file is run."""
    suffix, file = posixpath.splitext(path)[1].lower(), tree.name(path)
    if suffix == ".go":
        from docstrata.diagrams.go.machines import read_go

        readings = read_go(tree, path)
    elif suffix == ".py":
        from docstrata.diagrams.python.machines import read_python

        readings = read_python(tree, path)
    elif suffix in _TABLES:
        readings = _TABLES[suffix](read_text(tree, path), file)
    else:
        mend = "for other languages, write the table as YAML, JSON or CSV"
        raise Failure(Finding(file, 1, "only Go, Python and plain tables can be read", mend=mend))
    seen: Counter[str] = Counter()
    named = []
    for reading in readings:
        seen[reading.name] += 1
        is_first = seen[reading.name] == 1
        named.append(reading if is_first else replace(reading, name=f"{reading.name}#{seen[reading.name]}"))
    return named


def no_machine(tree: Tree, path: str) -> Failure:
    libraries = "looplab/fsm" if path.lower().endswith(".go") else "transitions or python-statemachine"
    return Failure(Finding(tree.name(path), 1, f"the file defines no machine of {libraries}", rule="machine"))


def choose(readings: list[Reading], name: str) -> Reading:
    """The machine of that name; with no name, the only one."""
    chosen = [reading for reading in readings if name in ("", reading.name)]
    if len(chosen) != 1:
        cause = f"there is no machine {name}" if name else "the file defines several machines"
        mend = f"choose one of {', '.join(reading.name for reading in readings)} with `machine`"
        raise Failure(Finding(readings[0].file, readings[0].line, cause, rule="machine", mend=mend))
    return chosen[0]
