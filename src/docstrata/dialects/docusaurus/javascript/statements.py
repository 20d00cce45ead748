"""Follows declarations, functions and the flow between statements."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

from docstrata.dialects.docusaurus.javascript import library, operators
from docstrata.dialects.docusaurus.javascript.expressions import Expressions, Scope
from docstrata.dialects.docusaurus.javascript.syntax import field, parts, source
from docstrata.dialects.docusaurus.javascript.values import (
    UNDEFINED,
    Function,
    Record,
    Unknown,
    first_unknown,
    is_true,
)

_IGNORED = {"empty_statement", "type_alias_declaration", "interface_declaration", "ambient_declaration"}
_IGNORED |= {"function_declaration", "function_signature", "hash_bang_line", "throw_statement"}


@dataclass(frozen=True)
class Exit:
    """This is a `return`, `break` or `continue` on its way to the statement that handles it."""

    kind: Literal["return", "break", "continue"]
    value: object = UNDEFINED
    condition: Unknown | None = None
    """The unknown condition, if the jump may or may not have happened."""


class Statements(Expressions):
    def block(self, nodes: list[Node], scope: Scope) -> Exit | None:
        for node in nodes:
            inner = node.child_by_field_name("declaration") or node
            if inner.type == "function_declaration":
                scope[source(field(inner, "name"))] = self.function(inner, scope)
        return self._in_turn([lambda node=node: self.statement(node, scope) for node in nodes])  # type: ignore[misc]

    def _in_turn(self, steps: list[Callable[[], Exit | None]]) -> Exit | None:
        """Run steps until one jumps out. After a step that may have left, the rest may or may not run."""
        for index, step in enumerate(steps):
            if (left := step()) and left.condition:
                return self._maybe(steps[index + 1 :], left.condition, left)
            if left:
                return left
        return None

    def _maybe(self, steps: list[Callable[[], Exit | None]], cause: Unknown, *earlier: Exit) -> Exit | None:
        with self.conditionally(cause):
            kinds = {left.kind for left in (*earlier, *(step() for step in steps)) if left}
        return Exit(max(kinds, key=["continue", "break", "return"].index), condition=cause) if kinds else None

    def statement(self, node: Node, scope: Scope) -> Exit | None:
        self.spend(node, 1)
        match node.type:
            case "lexical_declaration" | "variable_declaration":
                for declarator in parts(node):
                    given = declarator.child_by_field_name("value")
                    value = self.value(given, scope) if given else UNDEFINED
                    self.assign(field(declarator, "name"), value, scope, declare=True)
            case "expression_statement":
                self.value(parts(node)[0], scope)
            case "return_statement":
                return Exit("return", self.value(parts(node)[0], scope) if parts(node) else UNDEFINED)
            case "break_statement" | "continue_statement":
                return Exit("break" if node.type == "break_statement" else "continue")
            case "statement_block" | "else_clause":
                return self.block(parts(node), scope.new_child())
            case "if_statement":
                return self._if(node, scope)
            case "for_in_statement":
                return self._for(node, scope)
            case "switch_statement":
                return self._switch(node, scope)
            case kind if kind not in _IGNORED:
                return self._opaque(node, scope)
        return None

    def _opaque(self, node: Node, scope: Scope) -> Exit | None:
        """Pass over a statement that is not followed. What it may change is unknown from here on."""
        inner = scope.new_child()

        def visit(part: Node) -> Exit | None:
            if part.type.endswith("_expression"):
                self.value(part, inner)
                return None
            return self.statement(part, inner)

        left = self._maybe([lambda part=part: visit(part) for part in parts(node)], self.unknown(node))  # type: ignore[misc]
        return left if left and (left.kind == "return" or node.type == "try_statement") else None

    def _if(self, node: Node, scope: Scope) -> Exit | None:
        test = self.value(field(node, "condition"), scope)
        otherwise = node.child_by_field_name("alternative")
        branches: list[Callable[[], Exit | None]] = [
            lambda: self.statement(otherwise, scope) if otherwise else None,
            lambda: self.statement(field(node, "consequence"), scope),
        ]
        return self._maybe(branches, test) if isinstance(test, Unknown) else branches[is_true(test)]()

    def _for(self, node: Node, scope: Scope) -> Exit | None:
        items = self.value(field(node, "right"), scope)
        if source(field(node, "operator")) == "in":
            has_gaps = getattr(items, "gaps", ())
            items = list(items) if isinstance(items, dict) and not has_gaps else first_unknown([items])
        if not isinstance(items, list):
            items = [first_unknown([items]) or self.unknown(field(node, "right"))]

        def turn(item: object) -> Exit | None:
            self.assign(field(node, "left"), item, inner := scope.new_child(), declare=True)
            body = [lambda: self.statement(field(node, "body"), inner)]
            left = self._maybe(body, item) if isinstance(item, Unknown) else body[0]()
            return None if left and left.kind == "continue" else left

        left = self._in_turn([lambda item=item: turn(item) for item in items])  # type: ignore[misc]
        return left if left and left.kind == "return" else None

    def _switch(self, node: Node, scope: Scope) -> Exit | None:
        value, cases = self.value(field(node, "value"), scope), parts(field(node, "body"))
        tests = [self.value(field(c, "value"), scope) if c.type == "switch_case" else c for c in cases]
        if first_unknown([value, *tests]):
            return self._opaque(node, scope)
        starts = [i for i, test in enumerate(tests) if operators.same(test, value)]
        starts += [i for i, case in enumerate(cases) if case.type == "switch_default"] + [len(cases)]
        body = [part for case in cases[starts[0] :] for part in case.children_by_field_name("body")]
        left = self.block(body, scope.new_child())
        return None if left and left.kind == "break" else left

    def function(self, node: Node, scope: Scope) -> Function:
        listed, body = node.child_by_field_name("parameters"), field(node, "body")

        def call(*arguments: object) -> object:
            inner = scope.new_child()
            self._unpack(
                parts(listed) if listed else [field(node, "parameter")], list(arguments), inner, True
            )
            if body.type != "statement_block":
                return self.value(body, inner)
            left = self.block(parts(body), inner)
            return (first_unknown([left.condition]) or left.value) if left else UNDEFINED

        if any(child.type in ("get", "set", "*") for child in node.children):
            raise TypeError
        return Function(call, self.unknown(node))

    def assign(self, target: Node, value: object, scope: Scope, declare: bool = False) -> None:
        """Bind a name, a pattern or a member."""
        self.spend(target, 1)
        if default := target.child_by_field_name("value" if "parameter" in target.type else "right"):
            value = self.value(default, scope) if value is UNDEFINED else value
        match target.type:
            case "identifier" | "shorthand_property_identifier_pattern":
                name = source(target)
                owner = next((names for names in scope.maps if declare or name in names), scope.maps[-1])
                owner[name] = value if declare else self.run.condition or value
            case "member_expression" | "subscript_expression":
                self._store(target, self.run.condition or value, scope)
            case "object_pattern":
                rest = library.merge(Record(self.place(target)), value)
                for part in parts(target):
                    key = self.key(part, scope)
                    member = rest if part.type == "rest_pattern" else self.member(value, key, part)
                    self.assign(part.child_by_field_name("value") or part, member, scope, declare)
                    rest.pop(str(key), None)
            case "array_pattern":
                self._unpack(_pattern_slots(target), value, scope, declare)
            case _ if inner := parts(target):
                self.assign(target.child_by_field_name("pattern") or inner[0], value, scope, declare)

    def _unpack(self, targets: Sequence[Node | None], items: object, scope: Scope, declare: bool) -> None:
        for index, target in enumerate(targets):
            if target is None:
                continue
            if not isinstance(items, list):
                item: object = first_unknown([items]) or self.unknown(target)
            elif source(target).startswith("..."):
                item = items[index:]
            else:
                item = items[index] if index < len(items) else first_unknown(items[-1:]) or UNDEFINED
            self.assign(target, item, scope, declare)

    def _store(self, target: Node, value: object, scope: Scope) -> None:
        holder, key = self.value(field(target, "object"), scope), self.key(target, scope)
        if isinstance(holder, dict) and isinstance(key, str):
            holder[key] = value
        elif isinstance(holder, list) and str(key).isdecimal() and float(str(key)) < len(holder):
            holder[int(str(key))] = value
        else:
            self._mark_unknown([holder], first_unknown([key]) or self.unknown(target))


def _pattern_slots(pattern: Node) -> list[Node | None]:
    slots: list[Node | None] = [None]
    for child in pattern.children:
        if child.type == ",":
            slots.append(None)
        elif child.is_named and not child.is_extra:
            slots[-1] = child
    return slots
