"""The value of a Go expression."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tree_sitter import Node

from docstrata.diagrams.go import calls, literals, syntax
from docstrata.diagrams.go.syntax import line, optional, part, parts, text
from docstrata.diagrams.go.values import (
    Cell,
    Entries,
    Function,
    Import,
    Items,
    Pointer,
    Scope,
    Shape,
    Struct,
    Type,
    Typed,
    given,
    plain,
    zero,
)
from docstrata.diagrams.unknown import WOULD_FAIL, Unknown, excerpt

if TYPE_CHECKING:
    from docstrata.diagrams.go.program import Program


_CONSTANTS = {"true": True, "false": False, "nil": None}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1),
    "%": lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "&^": lambda a, b: a & ~b,
    "<<": lambda a, b: a << min(b, 600),
    ">>": operator.rshift,
}
_CONSTANT_BITS = 512


def evaluate(program: "Program", node: Node, scope: Scope) -> Any:
    program.budget.spend()
    try:
        return _value(program, node, scope)
    except Unknown as unknown:
        raise unknown.at(scope.file.name, line(node)) from None
    except WOULD_FAIL:
        raise Unknown(
            f"{excerpt(text(node))} has no value that can be used", scope.file.name, line(node)
        ) from None


def attempt(program: "Program", node: Node, scope: Scope) -> Any:
    """The value, or the reason that there is none, for a place that can hold either."""
    try:
        return evaluate(program, node, scope)
    except Unknown as unknown:
        return unknown


def _value(program: "Program", node: Node, scope: Scope) -> Any:
    match node.type:
        case "identifier" | "iota" | "selector_expression" | "index_expression":
            return place(program, node, scope).get()
        case "interpreted_string_literal" | "raw_string_literal":
            return syntax.unquote(node.text or b"")
        case "rune_literal":
            letter = syntax.unquote(node.text or b"")
            return ord(letter if len(letter) == 1 else letter.decode())
        case "int_literal":
            digits = text(node).replace("_", "")
            return int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0)
        case "true" | "false" | "nil":
            return _CONSTANTS[node.type]
        case "parenthesized_expression" | "variadic_argument":
            return evaluate(program, parts(node)[0], scope)
        case "call_expression":
            return calls.call_expression(program, node, scope)
        case "type_conversion_expression":
            type = program.type_of(part(node, "type"), scope)
            return calls.convert(program, evaluate(program, part(node, "operand"), scope), type)
        case "composite_literal":
            return literals.build(
                program, part(node, "body"), program.type_of(part(node, "type"), scope), scope
            )
        case "func_literal":
            return Function(node, scope)
        case "slice_expression":
            return _slice(program, node, scope)
        case "unary_expression":
            return _unary(program, node, scope)
        case "binary_expression":
            sign, left = text(part(node, "operator")), evaluate(program, part(node, "left"), scope)
            if sign in ("&&", "||"):
                return (
                    left if truth(left) == (sign == "||") else evaluate(program, part(node, "right"), scope)
                )
            return combine(program, sign, left, evaluate(program, part(node, "right"), scope))
        case kind if kind.endswith("_type") or kind == "type_identifier":
            return program.type_of(node, scope)
    raise Unknown(f"{excerpt(text(node))} is of a kind that is not read")


def place(program: "Program", node: Node, scope: Scope, is_written: bool = False) -> Cell:
    """The cell that an expression stands for; a new one if it is a mere value."""
    if node.type in ("identifier", "iota"):
        return program.variable(text(node), scope)
    if node.type == "parenthesized_expression":
        return place(program, parts(node)[0], scope, is_written)
    if node.type == "selector_expression":
        return select(program, place(program, part(node, "operand"), scope), text(part(node, "field")))
    if node.type == "unary_expression" and text(part(node, "operator")) == "*":
        pointer: Pointer = evaluate(program, part(node, "operand"), scope)
        return pointer.cell
    if node.type != "index_expression":
        return Cell(evaluate(program, node, scope))
    holder = evaluate(program, part(node, "operand"), scope)
    if isinstance(holder, Function):
        return Cell(holder)
    index = evaluate(program, part(node, "index"), scope)
    if isinstance(holder, Entries):
        shape = holder.type.shape
        if not (cell := (holder.cell.get() or {}).get(key_of(index))):
            cell = Cell(zero(shape.element, program.budget), shape.element)
            if is_written:
                holder.cell.get()[key_of(index)] = cell
        return cell
    if plain(index) not in range(size := length(holder)):
        raise Unknown(f"the index {plain(index)} is outside the {size} items of {excerpt(text(node))}")
    return holder.cells[plain(index)] if isinstance(holder, Items) else Cell(plain(holder)[plain(index)])


def select(program: "Program", cell: Cell, name: str) -> Cell:
    """A package's member, a field, or a method together with its receiver."""
    if isinstance(value := cell.get(), Import):
        return program.exported(value.path, name)
    level = [cell]
    while level:
        below = []
        for each in level:
            program.budget.spend()
            each = each.get().cell if isinstance(each.get(), Pointer) else each
            value = each.get()
            if isinstance(value, Struct) and name in value.fields:
                return value.fields[name]
            if (type := getattr(value, "type", None)) and (method := program.method(type, name)):
                by_pointer = "*" in text(part(method.node, "receiver"))
                return Cell(Function(method.node, Scope(method.file), Pointer(each) if by_pointer else value))
            if isinstance(value, Struct):
                below += [value.fields[field] for field in value.type.shape.embedded]
        level = below
    raise Unknown(f"there is no field or method `{name}` to be found here")


def combine(program: "Program", sign: str, left: Any, right: Any) -> Any:
    first, second = plain(left), plain(right)
    if sign in ("==", "!="):
        is_equal = (
            _is_nil(first) and _is_nil(second) if None in (first, second) else key_of(left) == key_of(right)
        )
        return is_equal == (sign == "==")
    if sign in _COMPARISONS:
        return _COMPARISONS[sign](first, second)
    result: bytes | int
    if sign == "+" and isinstance(first, bytes):
        program.budget.allow(len(first) + len(second))
        result = first + second
    elif not isinstance(first, int) or not isinstance(second, int):
        raise TypeError
    elif (result := _ARITHMETIC[sign](first, second)).bit_length() > _CONSTANT_BITS:
        raise OverflowError
    typed = [
        value for value in ([left] if sign in ("<<", ">>") else [left, right]) if isinstance(value, Typed)
    ]
    return given(result, typed[0].type, program.budget) if typed else result


def truth(value: Any) -> bool:
    if not isinstance(answer := plain(value), bool):
        raise TypeError
    return answer


def length(value: Any) -> int:
    if isinstance(value, Items):
        return value.length
    return len(value.cell.get() or ()) if isinstance(value, Entries) else len(b"" + plain(value))


def key_of(value: Any) -> Any:
    """What decides whether two values are equal."""
    if isinstance(value, Struct | Items):
        cells = value.fields.values() if isinstance(value, Struct) else value.each()
        return Key(tuple(key_of(cell.get()) for cell in cells), value)
    return plain(value)


class Key(tuple[Any, ...]):
    """A struct or array as a map's key, which a loop over the map gives back as it was."""

    value: Any

    def __new__(cls, parts: tuple[Any, ...], value: Any) -> "Key":
        key = super().__new__(cls, parts)
        key.value = value
        return key


def _is_nil(value: Any) -> bool:
    if isinstance(value, Items):
        return value.is_nil
    return value.cell.get() is None if isinstance(value, Entries) else value is None


def _unary(program: "Program", node: Node, scope: Scope) -> Any:
    sign, operand = text(part(node, "operator")), part(node, "operand")
    if sign == "&":
        return Pointer(place(program, operand, scope))
    if sign == "*":
        return place(program, node, scope).get()
    if sign == "<-":
        raise Unknown("what a channel gives is known only at run time")
    value = evaluate(program, operand, scope)
    return not truth(value) if sign == "!" else combine(program, sign, -1 if sign == "^" else 0, value)


def _slice(program: "Program", node: Node, scope: Scope) -> Any:
    whole = evaluate(program, part(node, "operand"), scope)
    room = len(whole.cells) if isinstance(whole, Items) else length(whole)
    start, end, capacity = (
        plain(evaluate(program, bound, scope)) if (bound := optional(node, name)) else default
        for name, default in (("start", 0), ("end", length(whole)), ("capacity", room))
    )
    if not 0 <= start <= end <= capacity <= room:
        raise Unknown(f"the bounds of {excerpt(text(node))} are out of range")
    program.budget.allow(capacity - start)
    if not isinstance(whole, Items):
        return given(plain(whole)[start:end], getattr(whole, "type", None), program.budget)
    shape = whole.type.shape
    type = whole.type if shape.kind == "slice" else Type(lambda: Shape("slice", shape.element))
    return Items(type, whole.cells[start:capacity], end - start, whole.is_nil)
