"""Follows the `import` and `export` statements of one module. A subclass finds the imported files."""

from abc import abstractmethod

from tree_sitter import Node

from docstrata.dialects.docusaurus.javascript import library
from docstrata.dialects.docusaurus.javascript.expressions import Run, Scope
from docstrata.dialects.docusaurus.javascript.statements import Exit, Statements
from docstrata.dialects.docusaurus.javascript.syntax import field, parts, source
from docstrata.dialects.docusaurus.javascript.values import Place, Record, Unknown


class Module(Statements):
    def __init__(self, name: str, run: Run) -> None:
        super().__init__(name, run)
        self.exports = Record(Place(name))
        self.record = Record(Place(name), {"exports": self.exports})
        """The object that the code knows as `module`. CommonJS code replaces its `exports`."""

    @abstractmethod
    def require(self, name: object, call: Unknown) -> object:
        """Return the exports of another module. `call` is the value to give if they cannot be read."""

    def statement(self, node: Node, scope: Scope) -> Exit | None:
        if node.type == "import_statement":
            self.bind_imports(node, scope)
        elif node.type == "export_statement":
            self._export(node, scope)
        else:
            return super().statement(node, scope)
        return None

    def bind_imports(self, node: Node, scope: Scope) -> None:
        module = self._source(node, scope)
        clauses = [clause for clause in parts(node) if clause.type == "import_clause"]
        for part in parts(clauses[0]) if clauses else ():
            if part.type == "identifier":
                scope[source(part)] = default_export(module)
            elif part.type == "namespace_import":
                scope[source(parts(part)[0])] = module
            else:
                scope.update(self._named(part, module))

    def _source(self, node: Node, scope: Scope) -> object:
        origin = node.child_by_field_name("source")
        return origin and self.require(self.value(origin, scope), self.unknown(node))

    def _named(self, clause: Node, module: object) -> dict[str, object]:
        """Return the values that a clause such as `{a, b as c}` names."""
        found = {}
        for specifier in parts(clause):
            name = source(field(specifier, "name"))
            value = default_export(module) if name == "default" else self.member(module, name, specifier)
            found[source(specifier.child_by_field_name("alias") or field(specifier, "name"))] = value
        return found

    def _export(self, node: Node, scope: Scope) -> None:
        words, inner = {child.type for child in node.children}, parts(node)[-1]
        self.exports.is_module = True
        if declaration := node.child_by_field_name("declaration"):
            self.statement(declaration, scope)
            patterns = [part.child_by_field_name("name") for part in (declaration, *parts(declaration))]
            for name in (source(pattern) for pattern in patterns if pattern):
                exported = "default" if "default" in words else name
                self.exports[exported] = scope.get(name, self.unknown(declaration))
        elif "default" in words or "=" in words:
            self.exports["default"] = self.value(inner, scope)
        elif clause := next((part for part in parts(node) if part.type == "export_clause"), None):
            module = self._source(node, scope) if "from" in words else dict(scope)
            self.exports.update(self._named(clause, module))
        else:
            own = dict(self.exports)
            library.merge(self.exports, self._source(node, scope) if "*" in words else self.unknown(node))
            self.exports.pop("default", None)
            self.exports.update(own)


def default_export(exports: object) -> object:
    return exports.get("default", exports) if isinstance(exports, Record) and exports.is_module else exports
