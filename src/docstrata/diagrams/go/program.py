"""Works out what names mean in a Go program: constants, variables, functions, types and methods."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field

from tree_sitter import Node

from docstrata.diagrams.go import syntax
from docstrata.diagrams.go.changes import Changes, find_changes
from docstrata.diagrams.go.packages import Declaration, Module, Package
from docstrata.diagrams.go.syntax import line, names, optional, part, parts, text
from docstrata.diagrams.go.values import INTEGERS, Cell, Function, Import, Scope, Shape, Type, basic, integer
from docstrata.diagrams.unknown import Budget, Unknown, excerpt

_BASIC = {name: basic(name) for name in (*INTEGERS, "string", "bool")}
_OPAQUE = basic("opaque")


@dataclass
class Program(ABC):
    """This holds the state of one attempt at one machine.

    Package-level values are worked out when first needed.

    Expressions, statements and calls contain one another. Their modules reach each other through the abstract
    methods here, which `Interpreter` fills in.
    """

    module: Module
    budget: Budget
    entered: set[Node] = field(default_factory=set)
    """The functions that have been started."""
    is_before_init: bool = False
    """True while package-level variables get their first values."""
    _globals: dict[tuple[Package, str], Cell | None] = field(default_factory=dict)
    _changes: dict[Cell, Changes] = field(default_factory=dict)

    @abstractmethod
    def evaluate(self, node: Node, scope: Scope, /) -> object:
        """Return the value of an expression, or raise `Unknown`."""

    @abstractmethod
    def place(self, node: Node, scope: Scope, /, is_written: bool = False) -> Cell:
        """Return the cell that an expression stands for."""

    @abstractmethod
    def declare(self, declaration: Declaration, scope: Scope, /) -> dict[str, Cell]:
        """Return the constants, variables or type that a declaration makes."""

    @abstractmethod
    def run_init(self, init: Declaration, /) -> None:
        """Run an `init` function."""

    def attempt(self, node: Node, scope: Scope) -> object:
        """Return the value of an expression, or the `Unknown` that says why there is none."""
        try:
            return self.evaluate(node, scope)
        except Unknown as unknown:
            return unknown

    def variable(self, name: str, scope: Scope) -> Cell:
        file = scope.file
        if cell := scope.find(name):
            return cell
        if name in _BASIC or name in ("any", "error"):
            return Cell(_BASIC.get(name, _OPAQUE))
        if path := file.imported(name):
            return Cell(Import(path))
        dotted = (self.module.package(path) for alias, path in file.imports if alias == ".")
        for package in (file.package, *filter(None, dotted)):
            if cell := self._member(package, name):
                return cell
        if path := self.module.path_of(file, name):
            return Cell(Import(path))
        raise Unknown(f"`{name}` is not declared in this package or its module")

    def known_variable(self, name: str, scope: Scope) -> Cell | None:
        """Return a package-level variable of the scope's own package, but no constant, function or type."""
        with suppress(Unknown):
            if (declaration := scope.file.package.find(name)) and declaration.node.type == "var_spec":
                return self._member(scope.file.package, name)
        return None

    def exported(self, path: str, name: str) -> Cell:
        if not (package := self.module.package(path)) or (package.is_library and not package.find(name)):
            raise Unknown(f"`{name}` comes from {path}, which is outside the module")
        if not (cell := self._member(package, name)):
            raise Unknown(f"{path} does not declare `{name}`")
        return cell

    def method(self, type: Type, name: str) -> Declaration | None:
        if type.name and not type.package:
            raise Unknown(f"the methods of `{type.name}` are outside the module")
        return type.package.find(f"{type.name}.{name}") if type.package else None

    def type_of(self, node: Node | None, scope: Scope) -> Type:
        """Return the type that a node names. One that cannot be found fails only when its shape is needed."""
        if node and node.type in ("type_identifier", "qualified_type"):
            try:
                if node.type == "type_identifier":
                    found = self.variable(text(node), scope).get()
                else:
                    path = self.module.path_of(scope.file, text(part(node, "package"))) or text(node)
                    found = self.exported(path, text(part(node, "name"))).get()
                if isinstance(found, Type):
                    return found
                raise Unknown(f"{excerpt(text(node))} is not a type")
            except Unknown as unknown:
                return _missing(text(node), unknown.at(scope.file.name, line(node)))
        return Type(lambda: self._shape(node, scope)) if node else _OPAQUE

    def declared_type(self, spec: Node, scope: Scope) -> Type:
        if spec.type == "type_alias":
            return self.type_of(part(spec, "type"), scope)
        return Type(lambda: self.type_of(part(spec, "type"), scope).shape, names(spec)[0], scope.file.package)

    def _shape(self, node: Node, scope: Scope) -> Shape:
        self.budget.spend()
        if node.type == "parenthesized_type":
            return self.type_of(parts(node)[0], scope).shape
        if node.type == "pointer_type":
            return Shape("pointer", self.type_of(parts(node)[0], scope))
        if node.type == "map_type":
            return Shape(
                "map", self.type_of(part(node, "value"), scope), self.type_of(part(node, "key"), scope)
            )
        if node.type in ("slice_type", "array_type", "implicit_length_array_type"):
            size = optional(node, "length")
            length = integer(self.evaluate(size, scope)) if size else None
            kind = "slice" if node.type == "slice_type" else "array"
            return Shape(kind, self.type_of(part(node, "element"), scope), length=length)
        if node.type == "struct_type":
            shape = Shape("struct")
            for declaration in parts(parts(node)[0]):
                type = self.type_of(part(declaration, "type"), scope)
                if not (own := names(declaration)):
                    shape.embedded += (text(part(declaration, "type")).rpartition(".")[2],)
                    type = _OPAQUE if text(declaration).startswith("*") else type
                shape.fields |= dict.fromkeys(own or shape.embedded[-1:], type)
            return shape
        if node.type == "generic_type":
            raise Unknown(f"the generic type {excerpt(text(node))} is not read", scope.file.name, line(node))
        return Shape("opaque")

    def _member(self, package: Package, name: str) -> Cell | None:
        if (package, name) not in self._globals:
            declaration = package.find(name)
            self._globals[package, name] = cell = declaration and Cell(Unknown(f"`{name}` depends on itself"))
            if declaration and cell:
                self._define(name, cell, declaration)
        if (cell := self._globals[package, name]) and (changes := self._changes.get(cell)):
            self._apply_changes(name, changes)
        return cell

    def _define(self, name: str, cell: Cell, declaration: Declaration) -> None:
        node, scope = declaration.node, Scope(declaration.file)
        if node.type in syntax.FUNCTIONS:
            cell.value = Function(node, scope)
            return
        was_before_init, self.is_before_init = self.is_before_init, True
        try:
            made = self.declare(declaration, scope)[name]
        finally:
            self.is_before_init = was_before_init
        cell.value, cell.type = made.value, made.type
        if node.type == "var_spec":
            type = cell.type or (_BASIC["string"] if isinstance(cell.value, bytes | int) else None)
            self._changes[cell] = find_changes(name, declaration, type, self.module.neighbours)

    def _apply_changes(self, name: str, changes: Changes) -> None:
        """Run what `init` does to a variable. Beyond that, one function may fill it in, if it is called."""
        if self.is_before_init:
            if any(init.node in self.entered for init in changes.inits) and changes.is_written_in_init:
                raise Unknown(f"`{name}` is needed both before and after `init` changes it")
        else:
            for init in changes.inits:
                if init.node not in self.entered:
                    self.entered.add(init.node)
                    self.run_init(init)
        if changes.place and changes.initializer not in self.entered:
            raise Unknown(f"`{name}` is changed here while the program runs", *changes.place)


def _missing(name: str, unknown: Unknown) -> Type:
    def fail() -> Shape:
        raise unknown.with_traceback(None)

    return Type(fail, name)
