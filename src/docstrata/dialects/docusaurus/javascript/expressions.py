"""Works out the value of an expression.

What cannot be worked out is Unknown, and so is all that depends on it.
"""

from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from tree_sitter import Node

from docstrata.core.findings import Failure
from docstrata.dialects.docusaurus.javascript import library, operators, syntax
from docstrata.dialects.docusaurus.javascript.syntax import field, parts, source
from docstrata.dialects.docusaurus.javascript.values import (
    UNDEFINED,
    Function,
    Place,
    Record,
    Text,
    Unknown,
    first_unknown,
    is_nullish,
    is_true,
)

Scope = ChainMap[str, object]
STEPS = 1_000_000
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": UNDEFINED}
_FUNCTIONS = {"arrow_function", "function_expression", "method_definition"}
_WRAPPERS = {"parenthesized_expression", "await_expression", "non_null_expression"}
_WRAPPERS |= {"as_expression", "satisfies_expression"}


@dataclass
class Run:
    """This is the state that all files share while one config or page is read."""

    steps: int = 0
    condition: Unknown | None = None
    """The unknown condition, within code that may or may not run.

    Whatever that code changes becomes unknown.
    """


class Expressions(ABC):
    def __init__(self, name: str, run: Run) -> None:
        self.name, self.run = name, run

    @abstractmethod
    def function(self, node: Node, scope: Scope) -> Function: ...

    @abstractmethod
    def assign(self, target: Node, value: object, scope: Scope, declare: bool = False) -> None: ...

    def value(self, node: Node, scope: Scope) -> object:
        try:
            result = self._value(node, scope)
        except library.NOT_UNDERSTOOD:
            result = self.unknown(node)
        except MemoryError:
            result, self.run.steps = None, STEPS
        # Reading a value is charged by its size, since whatever is done with it may take that long.
        self.spend(node, 1 + (len(result) // 20 if isinstance(result, str | list | dict) else 0))
        return result

    def spend(self, node: Node, steps: int) -> None:
        self.run.steps += steps
        if self.run.steps > STEPS:
            cause = f"reading the file takes more than the limit of {STEPS:,} steps"
            raise Failure(self.place(node).finding(cause, "limit"))

    def place(self, node: Node) -> Place:
        return syntax.place_of(node, self.name)

    def unknown(self, node: Node) -> Unknown:
        return Unknown(syntax.excerpt(node), self.place(node))

    @contextmanager
    def conditionally(self, cause: Unknown) -> Iterator[None]:
        before, self.run.condition = self.run.condition, self.run.condition or first_unknown([cause])
        try:
            yield
        finally:
            self.run.condition = before

    def _value(self, node: Node, scope: Scope) -> object:
        match kind := node.type:
            case "string":
                return Text.at(self.place(node), syntax.unescape(source(node)[1:-1]))
            case "object":
                return self._object(node, scope)
            case "array":
                return self._list(node, scope)
            case "identifier" | "shorthand_property_identifier" | "import" | "meta_property":
                return scope[source(node)]
            case "number":
                return syntax.number(source(node))
            case "regex":
                return library.Pattern(source(node))
            case "template_string":
                return self._template(node, scope)
            case "member_expression" | "subscript_expression":
                return self.member(self.value(field(node, "object"), scope), self.key(node, scope), node)
            case "call_expression":
                return self._call(node, scope)
            case "new_expression":
                given = node.child_by_field_name("arguments")
                make = scope[f"new {source(field(node, 'constructor'))}"]
                if not isinstance(make, Function):
                    raise TypeError
                return make.call(*(self._list(given, scope) if given else ()))
            case "unary_expression" | "update_expression":
                return self._unary(node, scope)
            case "binary_expression":
                return self._binary(source(field(node, "operator")), node, scope)
            case "ternary_expression":
                return self._choice(node, scope)
            case "assignment_expression" | "augmented_assignment_expression":
                if sign := node.child_by_field_name("operator"):
                    result = self._binary(source(sign)[:-1], node, scope)
                else:
                    result = self.value(field(node, "right"), scope)
                self.assign(field(node, "left"), result, scope)
                return result
            case "sequence_expression" | "type_assertion":
                return [self.value(part, scope) for part in parts(node)][-1]
        if kind in _FUNCTIONS:
            return self.function(node, scope)
        return self.value(parts(node)[0], scope) if kind in _WRAPPERS else _CONSTANTS[kind]

    def _list(self, node: Node, scope: Scope) -> list[object]:
        items: list[object] = []
        for part in parts(node):
            if part.type != "spread_element":
                items.append(self.value(part, scope))
            elif isinstance(more := self.value(parts(part)[0], scope), list):
                items += more
            else:
                items.append(first_unknown([more]) or self.unknown(part))
        return items

    def _object(self, node: Node, scope: Scope) -> Record:
        record = Record(self.place(node))
        for part in parts(node):
            if part.type == "spread_element":
                library.merge(record, self.value(parts(part)[0], scope))
            elif isinstance(key := self.key(part, scope), Unknown):
                record.gaps.append(key)
            else:
                record[key] = self.value(part.child_by_field_name("value") or part, scope)
                record.places[key] = self.place(part)
        return record

    def key(self, node: Node, scope: Scope) -> str | Unknown:
        """Return the key of a member, or of an entry in an object or a pattern."""
        named = (node.child_by_field_name(name) for name in ("key", "property", "name", "index", "left"))
        key = next(filter(None, named), node)
        if key.type == "computed_property_name":
            key = parts(key)[0]
        elif node.type != "subscript_expression" and key.type not in ("string", "number"):
            return source(key)
        value = self.value(key, scope)
        if isinstance(value, str | int | float):
            return operators.string(value)
        return first_unknown([value]) or self.unknown(key)

    def member(self, target: object, key: str | Unknown, node: Node) -> object:
        if isinstance(target, Unknown):
            if not syntax.excerpt(node).startswith(target.expression) and not target.module:
                return first_unknown([target])
            return replace(self.unknown(node), module=target.module, reason=target.reason)
        if isinstance(key, Unknown):
            return first_unknown([key])
        if isinstance(target, Record) and (target.gaps or (target.is_partial and key not in target)):
            return first_unknown(target.gaps) or self.unknown(node)
        if isinstance(target, dict):
            return target.get(key, UNDEFINED)
        if isinstance(target, list | str) and (key == "length" or (key.isdecimal() and len(key) < 10)):
            if unknown := isinstance(target, list) and first_unknown(target):
                return unknown
            if key == "length":
                return len(target)
            return target[int(key)] if int(key) < len(target) else UNDEFINED
        return UNDEFINED if is_nullish(target) and "?." in source(node) else self.unknown(node)

    def _template(self, node: Node, scope: Scope) -> object:
        pieces = [
            self.value(parts(part)[0], scope)
            if part.type == "template_substitution"
            else syntax.unescape(source(part))
            for part in node.named_children
        ]
        return first_unknown(pieces) or Text.at(self.place(node), "".join(map(operators.string, pieces)))

    def _unary(self, node: Node, scope: Scope) -> object:
        sign, argument = source(field(node, "operator")), field(node, "argument")
        value = self.value(argument, scope)
        if sign in ("++", "--", "delete"):
            is_counted = sign != "delete" and operators.kind_of(value) == "number"
            new = operators.binary(sign[0], value, 1) if is_counted else self.unknown(node)
            self.assign(argument, new, scope)
            return value if is_counted and argument.start_byte == node.start_byte else new
        return first_unknown([value]) or operators.unary(sign, value)

    def _binary(self, sign: str, node: Node, scope: Scope) -> object:
        left, rest = self.value(field(node, "left"), scope), field(node, "right")
        if sign not in ("&&", "||", "??"):
            right = self.value(rest, scope)
            return first_unknown([left, right]) or operators.binary(sign, left, right)
        if isinstance(left, Unknown):
            with self.conditionally(left):
                right = self.value(rest, scope)
            right = right.otherwise if isinstance(right, Unknown) else right
            return replace(left, module="", otherwise=None if sign == "&&" else right)
        is_decided = not is_nullish(left) if sign == "??" else is_true(left) == (sign == "||")
        return left if is_decided else self.value(rest, scope)

    def _choice(self, node: Node, scope: Scope) -> object:
        test = self.value(field(node, "condition"), scope)
        branches = field(node, "alternative"), field(node, "consequence")
        if not isinstance(test, Unknown):
            return self.value(branches[is_true(test)], scope)
        with self.conditionally(test):
            for branch in branches:
                self.value(branch, scope)
        return first_unknown([test])

    def _call(self, node: Node, scope: Scope) -> object:
        callee, target, name = field(node, "function"), None, ""
        action: Callable[..., object] | None = None
        if callee.type == "member_expression":
            target, name = self.value(field(callee, "object"), scope), source(field(callee, "property"))
            if source(callee) == "require.resolve":
                target, name = scope, "require.resolve"
            action = library.method(target, name)
            function = scope[name] if target is scope else self.member(target, name, callee)
        else:
            function = self.value(callee, scope)
        if field(node, "arguments").type != "arguments":
            return self.unknown(node)
        arguments = self._list(field(node, "arguments"), scope)
        if isinstance(function, Function):
            action = function.call
        changes: object = target if isinstance(target, list) and library.is_mutating(name) else None
        if action is library.merge:
            changes = arguments[0]
        if is_nullish(function) and "?." in source(callee):
            return UNDEFINED
        if changes is not None and self.run.condition:
            return self._mark_unknown([changes], self.run.condition)
        if self._is_reader(function):
            arguments.append(self.unknown(node))
        try:
            if action:
                return action(*arguments)
        except library.NOT_UNDERSTOOD:
            pass
        return self._unknown_call(node, function, arguments, changes)

    @staticmethod
    def _is_reader(function: object) -> bool:
        """Tell whether this is `require` or `import`, which are given their place to name if they fail."""
        return isinstance(function, Function) and function.unknown.expression == "require"

    def _unknown_call(
        self, node: Node, function: object, arguments: list[object], changes: object
    ) -> Unknown:
        result = self.unknown(node)
        if isinstance(function, Unknown):
            is_own_cause = function.module or result.expression.startswith(function.expression)
            result = replace(result, module=function.module) if is_own_cause else function
        with self.conditionally(result):
            for argument in arguments:
                if isinstance(argument, Function):
                    argument.call(*[first_unknown([result])] * 4)
        # A call whose result is thrown away is there to change something.
        is_statement = node.parent is not None and node.parent.type == "expression_statement"
        return self._mark_unknown([changes, *(arguments if is_statement else ())], result)

    def _mark_unknown(self, values: list[object], cause: Unknown) -> Unknown:
        for value in values:
            if isinstance(value, list):
                value.append(cause)
            elif isinstance(value, Record):
                value.gaps.append(cause)
        return cause
