"""Works out the value of a Go expression."""

from tree_sitter import Node

from docstrata.diagrams.go import calls, literals, syntax
from docstrata.diagrams.go.operations import combine, key_of, length, select, truth
from docstrata.diagrams.go.program import Program
from docstrata.diagrams.go.syntax import line, optional, part, parts, text
from docstrata.diagrams.go.values import (
    Cell,
    Entries,
    Function,
    Items,
    Pointer,
    Scope,
    Shape,
    Type,
    as_type,
    integer,
    plain,
    string,
    zero,
)
from docstrata.diagrams.unknown import WOULD_FAIL, Unknown, excerpt, expect

_CONSTANTS = {"true": True, "false": False, "nil": None}


def evaluate(program: Program, node: Node, scope: Scope) -> object:
    program.budget.spend()
    try:
        return _value(program, node, scope)
    except Unknown as unknown:
        raise unknown.at(scope.file.name, line(node)) from None
    except WOULD_FAIL:
        raise Unknown(
            f"{excerpt(text(node))} has no value that can be used", scope.file.name, line(node)
        ) from None


def _value(program: Program, node: Node, scope: Scope) -> object:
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


def place(program: Program, node: Node, scope: Scope, is_written: bool = False) -> Cell:
    """Return the cell that an expression stands for, or a new one if it is a mere value."""
    if node.type in ("identifier", "iota"):
        return program.variable(text(node), scope)
    if node.type == "parenthesized_expression":
        return place(program, parts(node)[0], scope, is_written)
    if node.type == "selector_expression":
        return select(program, place(program, part(node, "operand"), scope), text(part(node, "field")))
    if node.type == "unary_expression" and text(part(node, "operator")) == "*":
        return expect(evaluate(program, part(node, "operand"), scope), Pointer).cell
    if node.type != "index_expression":
        return Cell(evaluate(program, node, scope))
    holder = evaluate(program, part(node, "operand"), scope)
    if isinstance(holder, Function):
        return Cell(holder)
    index = evaluate(program, part(node, "index"), scope)
    if isinstance(holder, Entries):
        shape = holder.type.shape
        if not (cell := holder.by_key().get(key_of(index))):
            cell = Cell(zero(shape.element, program.budget), shape.element)
            if is_written:
                expect(holder.cell.get(), dict)[key_of(index)] = cell
        return cell
    if plain(index) not in range(size := length(holder)):
        raise Unknown(f"the index {plain(index)} is outside the {size} items of {excerpt(text(node))}")
    return holder.cells[integer(index)] if isinstance(holder, Items) else Cell(string(holder)[integer(index)])


def _unary(program: Program, node: Node, scope: Scope) -> object:
    sign, operand = text(part(node, "operator")), part(node, "operand")
    if sign == "&":
        return Pointer(place(program, operand, scope))
    if sign == "*":
        return place(program, node, scope).get()
    if sign == "<-":
        raise Unknown("what a channel gives is known only at run time")
    value = evaluate(program, operand, scope)
    return not truth(value) if sign == "!" else combine(program, sign, -1 if sign == "^" else 0, value)


def _slice(program: Program, node: Node, scope: Scope) -> object:
    whole = evaluate(program, part(node, "operand"), scope)
    room = len(whole.cells) if isinstance(whole, Items) else length(whole)

    def bound(name: str, default: int) -> int:
        given = optional(node, name)
        return integer(evaluate(program, given, scope)) if given else default

    start, end, capacity = bound("start", 0), bound("end", length(whole)), bound("capacity", room)
    if not 0 <= start <= end <= capacity <= room:
        raise Unknown(f"the bounds of {excerpt(text(node))} are out of range")
    program.budget.allow(capacity - start)
    if not isinstance(whole, Items):
        return as_type(string(whole)[start:end], getattr(whole, "type", None), program.budget)
    shape = whole.type.shape
    type = whole.type if shape.kind == "slice" else Type(lambda: Shape("slice", shape.element))
    return Items(type, whole.cells[start:capacity], end - start, whole.is_nil)
