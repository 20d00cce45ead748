"""Finds the machines that a Python file defines: at its top level, in its classes and in its functions."""

import ast
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from docstrata.diagrams.model import Reading
from docstrata.diagrams.python import calls, forgetting
from docstrata.diagrams.python.interpreter import Interpreter
from docstrata.diagrams.python.late_changes import late_changes, value_at
from docstrata.diagrams.python.program import Program
from docstrata.diagrams.python.statemachine_library import is_chart, read_chart
from docstrata.diagrams.python.transitions_library import CHANGERS, Machine
from docstrata.diagrams.python.values import Class, Instance, Knowledge
from docstrata.diagrams.sources import Tree
from docstrata.diagrams.unknown import WOULD_FAIL, Budget, Unknown


def read_python(tree: Tree, path: str) -> list[Reading]:
    file = tree.name(path)
    program = _run(tree, path, changed=[])
    if program.machines and (changed := list(late_changes(program))):
        program = _run(tree, path, changed)
    _note_unfollowed_changes(program, file)
    machines = [
        machine for machine in program.machines if machine.file == file and (machine.rows or machine.fault)
    ]
    holders = Counter(title for title, _ in {(machine.title, machine.holder) for machine in machines})
    readings = [_of_transitions(machine, holders[machine.title] > 1) for machine in machines]
    charts = [of for of in program.classes if of.scope.file == file and is_chart(of)]
    readings += filter(None, (_of_chart(program, of) for of in charts))
    # A class that is used twice makes the same machine twice.
    return sorted(dict.fromkeys(readings), key=lambda reading: reading.line)


def _run(tree: Tree, path: str, changed: list[tuple[str, list[str], Unknown]]) -> Program:
    """Follow a file's code. The `changed` values become unknown once its top level has run."""
    program = Interpreter(tree, Knowledge(Budget(tree.name(path), 1)))
    try:
        program.module(path, "__main__")
        for module, names, unknown in changed:
            program.module(module)
            program.knowledge.invalidate(value_at(program, module, names), unknown)
        _call_the_rest(program, tree.name(path))
    except RecursionError:
        raise program.knowledge.budget.too_deep() from None
    return program


def _call_the_rest(program: Program, file: str) -> None:
    """Call the classes and functions that the file does not use itself, with their default arguments."""
    bases = {id(base) for of in program.classes for base in of.bases}
    for of in [
        of for of in reversed(program.classes) if of.scope.file == file and of not in program.instances
    ]:
        made = len(program.machines)
        with suppress(Unknown, *WOULD_FAIL):
            calls.call(program, of, [], {}, of.scope, of.line)
        # A base class may leave its table to its subclasses.
        program.machines[made:] = [m for m in program.machines[made:] if not (id(of) in bases and m.fault)]
    for node, (function, owner) in list(program.functions.items()):
        if function.scope.file != file or node in program.entered:
            continue
        if forgetting.may_make_machine(program, ast.iter_child_nodes(node), function.scope):
            if owner and function.kind != "staticmethod":
                instance = program.instances.get(owner) or Instance(owner)
                function = replace(function, bound=(owner if function.kind == "classmethod" else instance,))
            with suppress(Unknown, *WOULD_FAIL):
                calls.call_function(program, function, [], {})


def _note_unfollowed_changes(program: Program, file: str) -> None:
    """Mark the machines to which a function that was not followed may add transitions at any time."""
    for node, (function, _) in program.functions.items():
        if function.scope.file == file and node not in program.entered:
            for call in ast.walk(node):
                if (
                    isinstance(call, ast.Call)
                    and isinstance(call.func, ast.Attribute)
                    and call.func.attr in CHANGERS
                ):
                    unknown = Unknown("it is changed here while the program runs", file, call.lineno)
                    program.unfollowed.append((forgetting.last_name(call.func.value), unknown))
    for name, unknown in program.unfollowed:
        for machine in [m for m in program.machines if m.holder == name] or program.machines:
            machine.fault = machine.fault or unknown


def _of_transitions(machine: Machine, is_one_of_several: bool) -> Reading:
    parts = [machine.title, machine.holder] if is_one_of_several else [machine.title or machine.holder]
    reading = Reading(".".join(filter(None, parts)) or "Machine", machine.file, machine.line)
    if machine.fault:
        return replace(reading, fault=machine.fault.at(machine.file, machine.line).finding())
    start = machine.start
    return replace(
        reading,
        initial=start.about_initial() if isinstance(start, Unknown) else start,
        transitions=tuple(machine.rows),
        states=tuple(machine.state_names),
        final=tuple(sorted(machine.final)),
    )


def _of_chart(program: Program, of: Class) -> Reading | None:
    """Return a python-statemachine class's machine, or None for a base class that has no states."""
    reading = Reading(of.name, of.scope.file, of.line)
    try:
        for each in of.lineage:
            program.knowledge.known(program.faults.get(each.scope) if isinstance(each, Class) else each)
        initial, transitions, states, final = read_chart(of, program.knowledge)
    except Unknown as unknown:
        return replace(reading, fault=unknown.at(reading.file, reading.line).finding())
    except WOULD_FAIL:
        cause = "a transition has a state or an event that is not an attribute of the class"
        return replace(reading, fault=Unknown(cause, reading.file, reading.line).finding())
    facts = tuple(transitions), tuple(states), tuple(final)
    return Reading(of.name, reading.file, reading.line, initial, *facts) if states else None
