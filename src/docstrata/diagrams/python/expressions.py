"""Works out the value of a Python expression."""

import ast
import operator
from collections.abc import Callable, Iterator
from typing import Any

from docstrata.diagrams.python import built_ins, calls, statements
from docstrata.diagrams.python.operations import combine, spread, truth, words
from docstrata.diagrams.python.program import Program
from docstrata.diagrams.python.values import Class, Function, Imported, Member, Scope, Unordered
from docstrata.diagrams.unknown import WOULD_FAIL, Unknown, expect

_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, group: item in group,
    ast.NotIn: lambda item, group: item not in group,
}


def evaluate(program: Program, node: ast.expr, scope: Scope) -> object:
    program.knowledge.budget.spend()
    try:
        return program.knowledge.known(_value(program, node, scope))
    except Unknown as unknown:
        raise unknown.at(scope.file, node.lineno) from None
    except WOULD_FAIL:
        raise Unknown(f"{words(node)} has no value that can be used", scope.file, node.lineno) from None


def _value(program: Program, node: ast.expr, scope: Scope) -> object:
    def of(inner: ast.expr) -> object:
        return evaluate(program, inner, scope)

    whole = program.knowledge.whole
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return program.variable(name, scope)
        case ast.Attribute(holder, name):
            found = program.attribute(of(holder), name)
            if isinstance(found, Function) and found.kind == "property" and found.bound:
                return calls.call_function(program, found, [], {})
            return found
        case ast.List(items):
            return spread(program, items, scope)
        case ast.Tuple(items):
            return tuple(spread(program, items, scope))
        case ast.Set(items):
            return Unordered(dict.fromkeys(whole(spread(program, items, scope))))
        case ast.Dict(keys, values):
            entries: dict[object, object] = {}
            for key, item in zip(keys, values, strict=True):
                entries |= {whole(of(key)): program.attempt(item, scope)} if key else expect(of(item), dict)
                program.knowledge.budget.allow(len(entries) if not key else 0)
            return entries
        case ast.ListComp(item, clauses) | ast.GeneratorExp(item, clauses):
            return [program.attempt(item, iteration) for iteration in _iterations(program, clauses, scope)]
        case ast.DictComp(key, item, clauses):
            iterations = _iterations(program, clauses, scope)
            return {
                whole(evaluate(program, key, iteration)): program.attempt(item, iteration)
                for iteration in iterations
            }
        case ast.JoinedStr(pieces):
            texts = [expect(of(piece), str) for piece in pieces]
            program.knowledge.budget.allow(sum(map(len, texts)))
            return "".join(texts)
        case ast.FormattedValue(inner, -1, None):
            return built_ins.as_text(of(inner))
        case ast.Subscript(holder, index):
            return _item(program, of(holder), index, scope)
        case ast.BinOp(left, sign, right):
            return combine(program, sign, of(left), of(right))
        case ast.UnaryOp(ast.Not(), operand):
            return not truth(of(operand))
        case ast.UnaryOp(ast.USub(), operand):
            number = of(operand)
            return -number if isinstance(number, float | complex) else -expect(number, int)
        case ast.BoolOp(sign, operands):
            for operand in operands[:-1]:
                result = of(operand)
                if truth(result) == isinstance(sign, ast.Or):
                    return result
            return of(operands[-1])
        case ast.Compare(left, signs, others):
            sides = [_comparable(whole(of(side))) for side in (left, *others)]
            return all(_COMPARISONS[type(sign)](*sides[n : n + 2]) for n, sign in enumerate(signs))
        case ast.IfExp(test, body, otherwise):
            return of(body if truth(of(test)) else otherwise)
        case ast.Lambda():
            return Function(node, scope)
        case ast.Await(inner):
            return of(inner)
        case ast.Call():
            return calls.call_expression(program, node, scope)
    raise Unknown(f"{words(node)} is of a kind that is not read")


def _comparable(value: object) -> object:
    if isinstance(value, Member) and Imported("builtins.str") in value.of.lineage:
        return value.value
    if isinstance(value, Member) and built_ins.is_enum(value.of, "StrEnum", "IntEnum"):
        return value.value
    if isinstance(value, list | tuple):
        return type(value)(map(_comparable, value))
    return value


def _item(program: Program, holder: Any, index: ast.expr, scope: Scope) -> object:
    if isinstance(holder, Class) and holder.members is not None:
        return holder.scope.names[expect(program.knowledge.whole(evaluate(program, index, scope)), str)]
    if isinstance(holder, Class | Imported):
        # `StateChart[Model]` as a base class; of `os.environ[name]`, just as little is known as before.
        return holder
    if not isinstance(index, ast.Slice):
        return holder[program.knowledge.whole(evaluate(program, index, scope))]
    program.knowledge.budget.allow(len(holder))
    return holder[
        slice(*(part and evaluate(program, part, scope) for part in (index.lower, index.upper, index.step)))
    ]


def _iterations(program: Program, clauses: list[ast.comprehension], scope: Scope) -> Iterator[Scope]:
    if not clauses:
        yield scope
        return
    for item in program.knowledge.items(evaluate(program, clauses[0].iter, scope)):
        program.knowledge.budget.spend()
        statements.assign(program, clauses[0].target, item, iteration := scope.inner())
        if all(truth(evaluate(program, test, iteration)) for test in clauses[0].ifs):
            yield from _iterations(program, clauses[1:], iteration)
