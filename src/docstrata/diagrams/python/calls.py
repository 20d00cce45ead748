"""Follows calls in Python: of the project's functions and classes, and of the supported libraries."""

import ast
from contextlib import suppress

from docstrata.diagrams.python import built_ins, classes, forgetting, operations, statements
from docstrata.diagrams.python.program import Program
from docstrata.diagrams.python.statemachine_library import Builder, Library
from docstrata.diagrams.python.transitions_library import Machine, is_machine_class, new_state
from docstrata.diagrams.python.values import (
    Class,
    Function,
    Imported,
    Initialiser,
    Instance,
    Native,
    Scope,
    Super,
)
from docstrata.diagrams.unknown import WOULD_FAIL, Unknown, expect


def call_expression(program: Program, node: ast.Call, scope: Scope) -> object:
    callee = None
    try:
        callee = program.evaluate(node.func, scope)
        arguments = operations.spread(program, node.args, scope)
        options: dict[str, object] = {}
        for keyword in node.keywords:
            if keyword.arg:
                options[keyword.arg] = program.attempt(keyword.value, scope)
            else:
                options |= expect(program.evaluate(keyword.value, scope), dict)
    except Unknown as unknown:
        forgetting.forget(program, [node], scope, unknown)
        if not _makes_machine(callee):
            raise
        callee = Initialiser(None) if isinstance(callee, Imported) else callee
        arguments, options = [], {"states": unknown}
    try:
        try:
            return call(program, callee, arguments, options, scope, node.lineno)
        except WOULD_FAIL:
            raise Unknown(f"{operations.words(node)} has no value that can be used") from None
    except Unknown as unknown:
        if not isinstance(callee, Function | Class):
            forgetting.forget(program, [node], scope, unknown.at(scope.file, node.lineno))
        raise


def _makes_machine(callee: object) -> bool:
    if isinstance(callee, Imported):
        return is_machine_class(callee.name.removesuffix(".__init__"))
    return isinstance(callee, Initialiser)


def call(
    program: Program,
    callee: object,
    arguments: list[object],
    options: dict[str, object],
    scope: Scope,
    line: int,
) -> object:
    if isinstance(callee, Function):
        return call_function(program, callee, arguments, options)
    if isinstance(callee, Native | Builder):
        return (callee.run if isinstance(callee, Native) else callee)(*arguments, **options)
    if isinstance(callee, Class):
        return _instance(program, callee, arguments, options, scope, line)
    if isinstance(callee, Imported) and callee.name.endswith(".__init__") and _makes_machine(callee):
        callee, arguments = Initialiser(arguments[0]), arguments[1:]
    if _makes_machine(callee):
        machine = Machine(program.knowledge, scope.title, scope.file, line)
        program.machines.append(machine)
        user = next((each.names["__self__"] for each in scope.outwards() if "__self__" in each.names), None)
        if isinstance(user, Instance) and user.of.scope.file != scope.file:
            # A base class from another file makes the machine, but it is the subclass's.
            machine.file, machine.line = user.of.scope.file, user.of.line
        if isinstance(owner := getattr(callee, "instance", None), Instance):
            owner.machine, machine.title = machine, owner.of.name
        try:
            machine.set_up(*arguments, **options)
        except Unknown as unknown:
            machine.fault = unknown.at(scope.file, line)
        except WOULD_FAIL:
            machine.fault = Unknown(
                "its states or transitions are not of a form that the library takes", scope.file, line
            )
        return machine
    return _call_library(program, expect(callee, Imported).name, arguments, options, scope)


def _call_library(
    program: Program, name: str, arguments: list[object], options: dict[str, object], scope: Scope
) -> object:
    last = name.rpartition(".")[2]
    if name == "builtins.super":
        method = next((each for each in scope.outwards() if "__class__" in each.names), scope)
        return Super(method.names["__self__"], expect(method.names["__class__"], Scope))
    if name == "builtins.getattr" and len(arguments) == 2:
        holder, attribute = map(program.knowledge.known, arguments)
        return program.attribute(holder, expect(attribute, str))
    if name == "enum.auto":
        return classes.AUTO
    if name in ("enum.Enum", "enum.IntEnum", "enum.StrEnum"):
        title, members = arguments
        return classes.enum_from_call(program, Imported(name), scope, str(title), members)
    if name.startswith("transitions.") and last in ("State", "NestedState", "AsyncState"):
        return new_state(*arguments, **options)
    if name.startswith("transitions.") and last == "get_predefined":
        return Imported("transitions.Machine")
    if name.startswith("statemachine.") and last in ("State", "States", "Event", "from_enum"):
        return getattr(Library(program.knowledge), last)(*arguments, **options)
    if function := built_ins.function(program.knowledge, name):
        return function(*arguments, **options)
    raise Unknown(f"`{name}` comes from outside the project")


def _instance(
    program: Program, of: Class, arguments: list[object], options: dict[str, object], scope: Scope, line: int
) -> object:
    if of.members is not None:
        return {program.knowledge.whole(member.value): member for member in of.members}[
            program.knowledge.whole(arguments[0])
        ]
    instance = program.instances[of] = Instance(of)
    try:
        initialiser = program.attribute(instance, "__init__")
    except Unknown:
        classes.fill_fields(instance, arguments, options)
        initialiser, arguments, options = None, [], {}
        with suppress(Unknown):
            initialiser = program.attribute(instance, "__post_init__")
    if initialiser:
        with suppress(Unknown):
            call(program, initialiser, arguments, options, scope, line)
    return instance


def call_function(
    program: Program, function: Function, arguments: list[object], options: dict[str, object]
) -> object:
    node, home = function.node, function.scope
    program.entered.add(node)
    values = [*function.bound, *arguments]
    owner = values[0].of.name if home.is_class and values and isinstance(values[0], Instance) else home.title
    name = getattr(node, "name", "")
    scope = home.inner(".".join(part for part in (owner, name) if part and not part.startswith("__")))
    if home.is_class and values:
        scope.names |= {"__class__": home, "__self__": values[0]}
    _bind(program, node.args, values, dict(options), home, scope)
    if isinstance(node, ast.Lambda):
        return program.evaluate(node.body, scope)
    exit = statements.run_block(program, node.body, scope)
    return exit.value if exit else None


def _bind(
    program: Program,
    parameters: ast.arguments,
    values: list[object],
    options: dict[str, object],
    home: Scope,
    scope: Scope,
) -> None:
    positional = [*parameters.posonlyargs, *parameters.args]
    defaults = dict(zip(positional[::-1], parameters.defaults[::-1], strict=False))
    defaults |= {p: d for p, d in zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True) if d}
    scope.names |= {parameter.arg: value for parameter, value in zip(positional, values, strict=False)}
    for parameter in (*positional[len(values) :], *parameters.kwonlyargs):
        if parameter.arg in options:
            value = options.pop(parameter.arg)
        elif parameter in defaults:
            value = program.attempt(defaults[parameter], home)
        else:
            value = Unknown(f"`{parameter.arg}` is a parameter", home.file, parameter.lineno)
        scope.names[parameter.arg] = value
    if parameters.vararg:
        scope.names[parameters.vararg.arg] = tuple(values[len(positional) :])
    if parameters.kwarg:
        scope.names[parameters.kwarg.arg] = options
