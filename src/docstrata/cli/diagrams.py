"""`docstrata diagrams`: read state machines from code, keep their tables current, and export pictures."""

import json
import re
from pathlib import Path

import click

from docstrata.cli import report
from docstrata.cli.options import cache_option, config_option, format_option
from docstrata.core import disk, edits
from docstrata.core.cache import open_cache
from docstrata.core.findings import Failure, Finding, UsageError, merged
from docstrata.core.settings import Settings
from docstrata.diagrams.definitions import Definition, Look, read_definitions
from docstrata.diagrams.model import Machine
from docstrata.diagrams.selection import SelectionError, parse_selection


@click.group("diagrams")
def command() -> None:
    """Read state machines from code, and keep them current."""


@command.command()
@click.argument("folder", default=".", metavar="[DIR]", type=click.Path(exists=True, file_okay=False))
@format_option
def find(folder: str, output_format: str) -> None:
    """Scan a code base, and print each likely machine with a definition to paste."""
    from docstrata.cli.diagram_proposals import show_proposals
    from docstrata.diagrams.find import find_machines
    from docstrata.diagrams.sources import Folder

    tree = Folder(Path(folder), Path.cwd())
    proposals, notes = find_machines(tree)
    show_proposals(proposals, tree, as_json=output_format == "json")
    for note in notes:
        report.say(report.printable(f"{note.file}:{note.line}: note: {note.message}"))
    report.say(f"Found {report.count(len(proposals), 'likely machine')}.")


@command.command()
@click.argument("file")
@click.option("--source", default=".", metavar="PATH|URL", help="The folder or git repository that has FILE.")
@click.option("--ref", default="", help="Read this tag, branch or commit instead of the work tree.")
@click.option("--machine", "name", default="", metavar="NAME", help="Read only this machine of the file.")
@click.option("--table", default="", metavar="NAME", help="Read the literal table of this dotted name.")
@click.option("--columns", default="", metavar="LIST", help="The table's columns: source,event,target.")
@click.option(
    "--call", default="", metavar="PATTERN", help="Read calls such as 'add(source, target, event)'."
)
@click.option(
    "--initial", default="", metavar="STATE", help="The initial state, if the code does not name it."
)
@click.option(
    "-o", "--output", type=Path, metavar="FILE", help="Draw the machine into an SVG, PNG or DOT file."
)
@format_option
def extract(
    file: str,
    source: str,
    ref: str,
    name: str,
    table: str,
    columns: str,
    call: str,
    initial: str,
    output: Path | None,
    output_format: str,
) -> None:
    """Print the machines that a file defines, or draw one."""
    from docstrata.diagrams import extract as reader
    from docstrata.diagrams.sources import exists, open_source

    try:
        selection = parse_selection(table, re.findall(r"[^\s,\[\]]+", columns), call)
    except SelectionError as error:
        raise UsageError(f"--{error.key} {error}") from None
    with open_cache(Path.cwd(), keep=False) as cache:
        tree = open_source(source, [ref], Path.cwd(), cache).get(ref)
        if not tree:
            raise UsageError(f"there is no tag, branch or commit {ref or 'HEAD'}")
        path = tree.locate(file)
        if not exists(tree, path):
            raise UsageError(f"there is no file {tree.name(path)}")
        readings = reader.extract(tree, path, selection)
        if not readings:
            raise reader.no_machine(tree, path, selection)
    machines = []
    faults: list[Finding] = []
    for reading in [reader.choose(readings, name)] if name or output else readings:
        try:
            machines.append(reading.machine(initial))
        except Failure as failure:
            faults += failure.findings
    if faults:
        raise Failure(*faults)
    if output:
        picture = _picture(_kind_of(output), machines[0], Look(), machines[0].name, tree.name(path))
        disk.write_atomic(output, picture)
        report.say(f"Drew {machines[0].name} into {output}.")
    elif output_format == "json":
        click.echo("[\n" + ",\n".join(map(_as_json, machines)) + "\n]")
    else:
        click.echo("\n\n".join(map(_as_text, machines)))


def _as_json(machine: Machine) -> str:
    facts = {"name": machine.name, "initial": machine.initial}
    facts_beyond_rows = {
        "final": machine.final,
        "states": machine.states if machine.isolated else (),
        "nested": {
            group.name: {"states": group.states, "initial": group.initial} for group in machine.groups
        },
    }
    head = json.dumps(facts | {key: value for key, value in facts_beyond_rows.items() if value})
    rows = ",\n".join(f"    {json.dumps(transition)}" for transition in machine.transitions)
    return f'  {head[:-1]}, "transitions": [\n{rows}\n  ]}}'


def _as_text(machine: Machine) -> str:
    states, transitions = len(machine.states), len(machine.transitions)
    sizes = f"{report.count(states, 'state')}, {report.count(transitions, 'transition')}"
    first, second = (max(len(transition[column]) for transition in machine.transitions) for column in (0, 1))
    rows = [
        f"  {source:{first}}  {event:{second}}  {target}" for source, event, target in machine.transitions
    ]
    rows += [f"  {group.name} holds {', '.join(group.states)}" for group in machine.groups]
    start = f", starts in {machine.initial}" if machine.initial else ""
    return "\n".join([f"{machine.name}: {sizes}{start}", *rows])


@command.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@config_option
@format_option
@cache_option
def sync(names: tuple[str, ...], settings: Settings, output_format: str, no_cache: bool) -> None:
    """Store each version's tables under diagrams/, as its code defines them."""
    from docstrata.diagrams.store import table_change
    from docstrata.diagrams.sync import find_drift

    if not (definitions := _chosen(settings, names)):
        report.say("There are no definitions in diagrams/.")
    with open_cache(settings.root, keep=bool(definitions) and not no_cache) as cache:
        drifts, findings = find_drift(settings, cache, definitions, lambda origin: True)
    changes = [
        table_change(settings, drift.definition.name, drift.version, drift.machine) for drift in drifts
    ]
    edits.write_changes(changes)
    for drift, change in zip(drifts, changes, strict=True):
        size = report.count(len(drift.machine.transitions), "transition")
        lines = drift.difference.lines() if drift.difference else [size]
        report.say(f"{change.name}: " + "\n    ".join(lines))
    _finish(settings, findings, output_format, f"Wrote {report.count(len(changes), 'table')}")


@command.command()
@config_option
@format_option
@cache_option
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def check(settings: Settings, output_format: str, no_cache: bool, strict: bool) -> None:
    """Fail if a stored table differs from the code; warn of unreachable states and wrong lists of states."""
    from docstrata.diagrams import check as checker
    from docstrata.dialects.catalog import read_catalog

    with open_cache(settings.root, keep=not no_cache) as cache:
        findings = checker.check(settings, cache, read_catalog(settings, cache), against_code=True)
    done = f"Checked {report.count(len(read_definitions(settings)), 'diagram')}"
    _finish(settings, findings, output_format, done, strict)


@command.command()
@click.argument("name")
@click.option("--version", metavar="VERSION", help="Whose machine to draw.  [default: the unreleased one]")
@click.option("--since", metavar="VERSION", help="Mark what changed since this version.")
@click.option(
    "--format", "kind", type=click.Choice(["svg", "png", "dot"]), help="[default: FILE's suffix, or svg]"
)
@click.option("-o", "--output", type=Path, metavar="FILE", help="Where to write.  [default: standard output]")
@config_option
def export(
    name: str,
    version: str | None,
    since: str | None,
    kind: str | None,
    output: Path | None,
    settings: Settings,
) -> None:
    """Write a stored machine as SVG, PNG or DOT."""
    kind = kind or (_kind_of(output) if output else "svg")
    [definition] = _chosen(settings, (name,))
    machine = _table(settings, definition, version or settings.unreleased)
    before = _table(settings, definition, since) if since else None
    content = _picture(kind, machine, definition.look, definition.title, definition.file, before)
    if output:
        disk.write_atomic(output, content)
    else:
        click.echo(content, nl=False)


def _kind_of(output: Path) -> str:
    kind = output.suffix[1:].lower()
    if kind not in ("svg", "png", "dot", "gv"):
        raise UsageError(f"cannot tell the format of {output}; end its name in .svg, .png or .dot")
    return kind


def _picture(
    kind: str, machine: Machine, look: Look, title: str, file: str, before: Machine | None = None
) -> bytes:
    """Draw a machine. A failure is reported at `file`."""
    from docstrata.diagrams import draw
    from docstrata.diagrams.dot import to_dot
    from docstrata.diagrams.layout import LayoutError

    try:
        if kind == "svg":
            return draw.draw_machine(machine, look, title, before).svg
        dot = to_dot(machine, look, before)
        return draw.draw_png(dot) if kind == "png" else dot.encode()
    except LayoutError as error:
        raise Failure(
            Finding(file, 1, f"Graphviz cannot draw the diagram: {error}", mend=error.mend)
        ) from None


def _chosen(settings: Settings, names: tuple[str, ...]) -> list[Definition]:
    definitions = read_definitions(settings)
    if unknown := [name for name in names if name not in definitions]:
        raise UsageError(
            f"there is no diagram {unknown[0]}; diagrams/ defines {', '.join(definitions) or 'none'}"
        )
    return [definitions[name] for name in dict.fromkeys(names) or definitions]


def _table(settings: Settings, definition: Definition, version: str) -> Machine:
    from docstrata.diagrams.store import stored
    from docstrata.sources.versions import list_versions

    name = next((entry.name for entry in list_versions(settings) if version in entry.aliases), version)
    if not (machine := stored(settings, definition, name)):
        raise UsageError(f"{definition.name} has no stored table for the version {version}")
    return machine


def _finish(
    settings: Settings, findings: list[Finding], output_format: str, done: str, strict: bool = False
) -> None:
    report.show(findings, output_format, settings.root)
    groups = report.grouped(merged(findings))
    errors = sum(group[0].severity == "error" for group in groups)
    report.say(f"{done}: {report.count(errors, 'error')}, {report.count(len(groups) - errors, 'warning')}.")
    if errors or (strict and groups):
        raise SystemExit(1)
