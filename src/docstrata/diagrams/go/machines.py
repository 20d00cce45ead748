"""Finds the calls of fsm.NewFSM in a Go file, and works out the table that each is given."""

import re
from collections import Counter
from dataclasses import replace

from tree_sitter import Node

from docstrata.core.findings import Failure, Finding
from docstrata.diagrams import limits
from docstrata.diagrams.go import calls, library, slicing, syntax
from docstrata.diagrams.go.interpreter import Interpreter
from docstrata.diagrams.go.packages import File, Module, function_name
from docstrata.diagrams.go.syntax import line, names, optional, part, parts, text
from docstrata.diagrams.go.values import Cell, Items, Struct, string
from docstrata.diagrams.model import Reading, Transition
from docstrata.diagrams.sources import Tree
from docstrata.diagrams.unknown import WOULD_FAIL, Budget, Unknown, expect


def read_go(tree: Tree, path: str) -> list[Reading]:
    module = Module(tree, path)
    file = module.start
    budget = Budget(file.name, 1)
    for node in [file.root] if file.root.is_error else parts(file.root):
        if (node.is_error or b"NewFSM" in (node.text or b"")) and (broken := syntax.broken_line(node)):
            raise Failure(Finding(file.name, broken, "this is not valid Go", rule="syntax"))
    aliases = [
        alias or "fsm" for alias, path in file.imports if re.fullmatch(rf"{library.FSM}(/v\d+)?", path)
    ]
    spellings = {f"{alias}.NewFSM".removeprefix("..") for alias in aliases}
    try:
        found = [
            each for call in _calls_of(file, "NewFSM", spellings) for each in _uses(module, budget, call)
        ]
    except RecursionError:
        raise budget.too_deep() from None
    sharing = Counter(reading.name for _, reading in found)
    readings = []
    for site, reading in found:
        holder = _holder(site) if sharing[reading.name] > 1 else ""
        readings.append(replace(reading, name=f"{reading.name}.{holder}") if holder else reading)
    return readings


def _uses(module: Module, budget: Budget, call: Node) -> list[tuple[Node, Reading]]:
    """Return a call's machine or, if it depends on parameters, one for each call of its function."""
    reading, top = _read(module, budget, call), syntax.ancestors(call)[0]
    if top.type == "function_declaration" and not _is_whole(reading):
        callers = _calls_of(module.start, name := function_name(top), {name})
        uses = [(caller, _read(module, budget, call, caller)) for caller in callers]
        if uses and (reading.fault or any(_is_whole(each) for _, each in uses)):
            return uses
    return [(call, reading)]


def _is_whole(reading: Reading) -> bool:
    return not reading.fault and isinstance(reading.initial, str)


def _calls_of(file: File, word: str, spellings: set[str]) -> list[Node]:
    tops = file.mentioning(word.encode())
    nodes = (node for top in tops for node in syntax.walk(top) if node.type == "call_expression")
    found = [node for node in nodes if "".join(text(optional(node, "function")).split()) in spellings]
    if len(found) > limits.MACHINES:
        cause = f"the file has more machines than the limit of {limits.MACHINES}"
        raise Failure(Finding(file.name, line(found[limits.MACHINES]), cause, rule="limit"))
    return found


def _read(module: Module, budget: Budget, call: Node, caller: Node | None = None) -> Reading:
    """Read a call's machine. With a caller, the function around the call gets its arguments from there."""
    file, site = module.start, caller or call
    top = syntax.ancestors(site)[0]
    reading = Reading(
        function_name(top) if top.type in syntax.FUNCTIONS else _holder(site), file.name, line(site)
    )
    budget.line = reading.line
    program = Interpreter(module, budget)
    try:
        arguments = None
        if caller:
            scope = slicing.scope_at(program, file, [part(caller, "arguments")])
            arguments = calls.arguments_of(program, caller, scope)
        first, second = needed = parts(part(call, "arguments"))[:2]
        scope = slicing.scope_at(program, file, needed, arguments)
        initial = program.attempt(first, scope)
        transitions = _transitions(program.evaluate(second, scope), budget)
        start = initial.about_initial() if isinstance(initial, Unknown) else _name(Cell(initial))
    except Unknown as unknown:
        return replace(reading, fault=unknown.at(file.name, reading.line).finding())
    except WOULD_FAIL:
        cause = "NewFSM needs an initial state and a list of events, with names in UTF-8"
        return replace(reading, fault=Unknown(cause, file.name, reading.line).finding())
    except RecursionError:
        return replace(reading, fault=budget.too_deep().findings[0])
    except Failure as failure:
        return replace(reading, fault=failure.findings[0])
    if start == "":
        start = Unknown("the initial state is empty", file.name, line(first)).about_initial()
    return replace(reading, initial=start, transitions=transitions)


def _transitions(events: object, budget: Budget) -> list[Transition]:
    """Return the transitions. As in the library, the last row for a state and an event wins."""
    targets = {}
    for cell in expect(events, Items).each():
        row = expect(cell.get(), Struct).fields
        for source in expect(row["Src"].get(), Items).each():
            budget.spend()
            targets[_name(source), _name(row["Name"])] = _name(row["Dst"])
    return [Transition(source, event, target) for (source, event), target in targets.items()]


def _name(cell: Cell) -> str:
    return string(cell.get()).decode()


def _holder(call: Node) -> str:
    """Return the name of the variable or field that a machine is put in."""
    for node in reversed(syntax.ancestors(call)):
        if node.type == "var_spec":
            return names(node)[0]
        if node.type in ("assignment_statement", "short_var_declaration", "keyed_element"):
            return "".join(re.findall(r"\w+", text(parts(node)[0]).split(",")[0])[-1:])
    return ""
