"""What a file exports, following its imports of other files in the project. Packages are never opened."""

import os
from collections import ChainMap
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from tree_sitter import Node

from docstrata.core import data, disk, limits
from docstrata.core.findings import Failure, Finding
from docstrata.dialects.docusaurus.javascript import library, syntax
from docstrata.dialects.docusaurus.javascript.expressions import Run, Scope
from docstrata.dialects.docusaurus.javascript.node import node_globals, node_modules, with_records
from docstrata.dialects.docusaurus.javascript.statements import Exit, Statements
from docstrata.dialects.docusaurus.javascript.syntax import field, parts, source
from docstrata.dialects.docusaurus.javascript.values import Function, Place, Record, Unknown, first_unknown

_SUFFIXES = (".js", ".ts", ".mjs", ".cjs", ".mts", ".cts", ".json")


def read_data(file: Path, root: Path, project: Path, mend: str) -> Any:
    """A file's default export, which must be plain data throughout."""
    reader = Reader(root, project)
    value = reader.default_of(file)
    if unknowns := unknowns_in(value, reader.name_of(file)):
        raise Failure(*(unknown.place.finding(unknown.cause, "javascript", mend) for unknown in unknowns))
    return value


def unknowns_in(value: Any, name: str) -> list[Unknown]:
    """Every part that is not plain data. A value that is circular or past the limits is refused."""
    found: list[Unknown] = []
    level = [data.bounded(value, name)]
    while level:
        found += [item.unknown if isinstance(item, Function) else item for item in level if _is_code(item)]
        found += [
            Unknown("a regular expression", Place(name), "is not data")
            for item in level
            if isinstance(item, library.Pattern)
        ]
        records = [[*item.values(), *getattr(item, "gaps", ())] for item in level if isinstance(item, dict)]
        level = [child for item in (*level, *records) if isinstance(item, list) for child in item]
    return list({(unknown.place, unknown.expression): unknown for unknown in found}.values())


def _is_code(value: Any) -> bool:
    return isinstance(value, Unknown | Function)


class Reader:
    def __init__(self, root: Path, project: Path, year: int | None = None) -> None:
        """Files are named from `root`, and none outside `project` is read. `year` is that of `new Date()`."""
        self.root, self.project, self.run = root, project, Run()
        self._modules: dict[Path, Record] = {}
        self.globals = library.namespaces() | node_globals()
        if year:
            self.globals |= library.functions(
                **{"new Date": lambda: library.functions(getFullYear=lambda: year)}
            )

    def name_of(self, file: Path) -> str:
        return disk.relative(file, self.root)

    def default_of(self, file: Path) -> Any:
        """A config may be a function that gives the value."""
        value = self.guarded(self.name_of(file), lambda: _default(self.exports_of(file)))
        return self.call(value) if isinstance(value, Function) else value

    def call(self, function: Function, *arguments: Any) -> Any:
        self.run.steps = 0
        return self.guarded(function.unknown.place.file, lambda: function.call(*arguments), function.unknown)

    def guarded(self, name: str, work: Callable[[], Any], fallback: Unknown | None = None) -> Any:
        try:
            return work()
        except RecursionError:
            raise Failure(
                Finding(name, 1, "expressions or calls are nested too deeply", rule="limit")
            ) from None
        except library.NOT_UNDERSTOOD:
            return fallback or Unknown(name, Place(name))

    def exports_of(self, file: Path) -> Any:
        file = Path(os.path.realpath(file))
        if file not in self._modules:
            name = self.name_of(file)
            text = disk.read_text(file, name, limits.DATA_BYTES)
            if file.suffix == ".json":
                self._modules[file] = Record(
                    Place(name), {"exports": with_records(data.parse_json(text, name), name)}
                )
            else:
                tree, module = syntax.parse(text, name), _Module(self, file)
                self._modules[file] = module.record
                module.block(parts(tree), module.scope)
        return self._modules[file]["exports"]

    def read_json(self, path: str) -> str:
        if not path.endswith(".json") or not (file := self.find(self.root, path)):
            raise ValueError
        return disk.read_text(file, self.name_of(file), limits.DATA_BYTES)

    def find(self, folder: Path, name: str) -> Path | None:
        path = folder / name
        stems = [path, *([path.with_suffix("")] if path.suffix in (".js", ".mjs") else []), path / "index"]
        options = [path, *(Path(f"{stem}{suffix}") for stem in stems for suffix in _SUFFIXES)]
        files = (option for option in options if option.suffix in _SUFFIXES and os.path.isfile(option))
        return next((file for file in files if disk.is_source(file, self.project)), None)


class _Module(Statements):
    def __init__(self, reader: Reader, file: Path) -> None:
        super().__init__(reader.name_of(file), reader.run)
        self.reader, self.folder = reader, file.parent
        self.exports = Record(Place(self.name))
        self.record = Record(Place(self.name), {"exports": self.exports})
        require = Function(self._require, Unknown("require", Place(self.name)))
        own = {"module": self.record, "exports": self.exports, "require": require, "import": require}
        own["require.resolve"] = Function(self._resolve, Unknown("require.resolve", Place(self.name)))
        own["import.meta"] = Record(
            Place(self.name), {"url": file.as_uri(), "dirname": self.folder.as_posix()}
        )
        self._node = node_modules(reader.root.as_posix(), require, reader.read_json)
        self.scope: Scope = ChainMap({}, {**own, "__dirname": self.folder.as_posix()}, reader.globals)

    def statement(self, node: Node, scope: Scope) -> Exit | None:
        if node.type == "import_statement":
            self._import(node)
        elif node.type == "export_statement":
            self._export(node)
        else:
            return super().statement(node, scope)
        return None

    def _require(self, name: Any, call: Unknown) -> Any:
        if not isinstance(name, str):
            return first_unknown([name]) or call
        if not name.startswith((".", "/")):
            return self._node.get(name.removeprefix("node:")) or replace(call, module=name)
        if not (file := self.reader.find(self.folder, name)):
            return replace(call, reason="names no JavaScript, TypeScript or JSON file in the project")
        try:
            return self.reader.exports_of(file)
        except Failure as failure:
            if failure.findings[0].rule == "limit":
                raise
            return replace(call, reason=f"cannot be read: {failure}")

    def _resolve(self, name: Any) -> Any:
        if not isinstance(name, str) or not name.startswith("."):
            return name
        return os.path.normpath(self.reader.find(self.folder, name) or self.folder / name)

    def _source(self, node: Node) -> Any:
        origin = node.child_by_field_name("source")
        return origin and self._require(self.value(origin, self.scope), self.unknown(node))

    def _import(self, node: Node) -> None:
        module = self._source(node)
        for part in (
            part for clause in parts(node) if clause.type == "import_clause" for part in parts(clause)
        ):
            if part.type == "identifier":
                self.scope[source(part)] = _default(module)
            elif part.type == "namespace_import":
                self.scope[source(parts(part)[0])] = module
            else:
                self.scope.update(self._named(part, module))

    def _named(self, clause: Node, module: Any) -> dict[str, Any]:
        """The values of `{a, b as c}`."""
        found = {}
        for specifier in parts(clause):
            name = source(field(specifier, "name"))
            value = _default(module) if name == "default" else self.member(module, name, specifier)
            found[source(specifier.child_by_field_name("alias") or field(specifier, "name"))] = value
        return found

    def _export(self, node: Node) -> None:
        words, inner = {child.type for child in node.children}, parts(node)[-1]
        self.exports.is_module = True
        if declaration := node.child_by_field_name("declaration"):
            self.statement(declaration, self.scope)
            patterns = [part.child_by_field_name("name") for part in (declaration, *parts(declaration))]
            for name in (source(pattern) for pattern in patterns if pattern):
                exported = "default" if "default" in words else name
                self.exports[exported] = self.scope.get(name, self.unknown(declaration))
        elif "default" in words or "=" in words:
            self.exports["default"] = self.value(inner, self.scope)
        elif clause := next((part for part in parts(node) if part.type == "export_clause"), None):
            module = self._source(node) if "from" in words else dict(self.scope)
            self.exports.update(self._named(clause, module))
        else:
            own = dict(self.exports)
            library.merge(self.exports, self._source(node) if "*" in words else self.unknown(node))
            self.exports.pop("default", None)
            self.exports.update(own)


def _default(exports: Any) -> Any:
    return exports.get("default", exports) if isinstance(exports, Record) and exports.is_module else exports
