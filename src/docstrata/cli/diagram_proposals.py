"""Prints what `diagrams find` proposes: for each machine a definition, and a command that draws it."""

import json
import os
import posixpath
import re
import shlex
import textwrap
from collections import Counter
from pathlib import Path

import click
import yaml

from docstrata.cli import report
from docstrata.core import disk
from docstrata.diagrams.find import Proposal
from docstrata.diagrams.sources import Folder

_FILLERS = {"new", "add", "transition", "transitions", "state", "states", "machine", "fsm", "table", "impl"}
DefinitionValues = dict[str, str | list[str]]


def show_proposals(proposals: list[Proposal], tree: Folder, as_json: bool) -> None:
    names: Counter[str] = Counter()
    records = []
    for proposal in proposals:
        name = _name_for(proposal)
        names[name] += 1
        name += f"-{names[name]}" if names[name] > 1 else ""
        machine, file, definition = proposal.machine, tree.name(proposal.path), _definition(proposal, tree)
        states, transitions = len(machine.states), len(machine.transitions)
        place = {"name": name, "file": file, "line": proposal.line}
        records.append(place | {"states": states, "transitions": transitions, "definition": definition})
        if not as_json:
            sizes = f"{report.count(states, 'state')}, {report.count(transitions, 'transition')}"
            heading = [
                f"{file}:{proposal.line}: {machine.name}, {sizes}",
                f"Draw it now: {_command(file, definition, name)}",
                f"Or save this as diagrams/{name}.yml, and run `docstrata diagrams sync`:",
            ]
            click.echo(textwrap.indent("\n".join(map(report.printable, heading)), "# "))
            click.echo(_as_yaml(definition))
    if as_json:
        click.echo(json.dumps(records, indent=2))


def _definition(proposal: Proposal, tree: Folder) -> DefinitionValues:
    """Return the definition, for a mkdocs.yml in the working directory."""
    here, folder = Path.cwd(), Path(os.path.abspath(tree.root))
    is_own = folder.is_relative_to(here) and disk.work_tree(folder) == disk.work_tree(here)
    selection = proposal.selection
    values: DefinitionValues = {
        "source": "" if is_own else disk.relative(folder, here),
        "file": disk.relative(proposal.path, here if is_own else folder),
        "machine": proposal.choice,
        "table": selection.table if selection else "",
        "columns": list(selection.columns) if selection else [],
        "call": str(selection.call) if selection and selection.call else "",
        "initial": proposal.initial,
    }
    return {key: value for key, value in values.items() if value}


def _as_yaml(definition: DefinitionValues) -> str:
    style = None if "columns" in definition else False
    return yaml.safe_dump(
        definition, sort_keys=False, default_flow_style=style, allow_unicode=True, width=10**6
    )


def _command(file: str, definition: DefinitionValues, name: str) -> str:
    words = ["docstrata", "diagrams", "extract", file]
    for key, value in definition.items():
        if key not in ("source", "file"):
            words += [f"--{key}", value if isinstance(value, str) else ",".join(value)]
    return shlex.join([*words, "-o", f"{name}.svg"])


def _name_for(proposal: Proposal) -> str:
    """Make a short name from the machine's own, or else from its file's or folder's."""
    folder, file = posixpath.split(proposal.path)
    own = proposal.machine.name.rpartition(".")[2]
    for text in (own, posixpath.splitext(file)[0], posixpath.basename(folder)):
        words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+", text)]
        telling = [word for word in words if word not in _FILLERS]
        if telling:
            return "-".join(telling)
    return "machine"
