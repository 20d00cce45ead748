"""Reads what a file exports, following its imports of other files in the project.

Packages are never opened.
"""

import os
from collections import ChainMap
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from docstrata.core import data, disk, limits
from docstrata.core.findings import Failure, Finding
from docstrata.dialects.docusaurus.javascript import library, syntax
from docstrata.dialects.docusaurus.javascript.exports import Module, default_export
from docstrata.dialects.docusaurus.javascript.expressions import Run, Scope
from docstrata.dialects.docusaurus.javascript.node import node_globals, node_modules, with_records
from docstrata.dialects.docusaurus.javascript.syntax import parts
from docstrata.dialects.docusaurus.javascript.values import (
    Function,
    Place,
    Record,
    Unknown,
    first_unknown,
    without_undefined,
)

_SUFFIXES = (".js", ".ts", ".mjs", ".cjs", ".mts", ".cts", ".json")


def read_data(file: Path, root: Path, project: Path, mend: str) -> object:
    """Return a file's default export, which must be plain data throughout."""
    reader = Reader(root, project)
    value = reader.default_of(file)
    if unknowns := unknowns_in(value, reader.name_of(file)):
        raise Failure(*(unknown.place.finding(unknown.cause, "javascript", mend) for unknown in unknowns))
    return value


def unknowns_in(value: object, name: str) -> list[Unknown]:
    """Return every part that is not plain data. A value that is circular or past the limits is refused."""
    found: list[Unknown] = []
    level = [data.bounded(value, name)]
    while level:
        code = [item for item in level if isinstance(item, Unknown | Function)]
        found += [item.unknown if isinstance(item, Function) else item for item in code]
        found += [
            Unknown("a regular expression", Place(name), "is not data")
            for item in level
            if isinstance(item, library.Pattern)
        ]
        records = [[*item.values(), *getattr(item, "gaps", ())] for item in level if isinstance(item, dict)]
        level = [child for item in (*level, *records) if isinstance(item, list) for child in item]
    return list({(unknown.place, unknown.expression): unknown for unknown in found}.values())


class Reader:
    def __init__(self, root: Path, project: Path, year: int | None = None) -> None:
        """Prepare to read a project's files.

        Files are named from `root`, and none outside `project` is read. `year` is that of `new Date()`.
        """
        self.root, self.project, self.run = root, project, Run()
        self._modules: dict[Path, Record] = {}
        self.globals = library.namespaces() | node_globals()
        if year:
            self.globals |= library.functions(
                **{"new Date": lambda: library.functions(getFullYear=lambda: year)}
            )

    def name_of(self, file: Path) -> str:
        return disk.relative(file, self.root)

    def default_of(self, file: Path) -> object:
        """Return a file's default export. If that is a function, as a config may be, return its result."""
        value = self.guarded(self.name_of(file), lambda: default_export(self.exports_of(file)))
        return self.call(value) if isinstance(value, Function) else value

    def call(self, function: Function, *arguments: object) -> object:
        self.run.steps = 0
        return self.guarded(function.unknown.place.file, lambda: function.call(*arguments), function.unknown)

    def guarded(self, name: str, work: Callable[[], object], fallback: Unknown | None = None) -> object:
        try:
            return without_undefined(work())
        except RecursionError:
            raise Failure(
                Finding(name, 1, "expressions or calls are nested too deeply", rule="limit")
            ) from None
        except library.NOT_UNDERSTOOD:
            return fallback or Unknown(name, Place(name))

    def exports_of(self, file: Path) -> object:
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

    def read_file(self, path: str) -> str:
        """Return the text of a file in the project. A hidden file, such as `.env`, is refused as a secret."""
        file = Path(os.path.realpath(path))
        if not os.path.isfile(file) or not disk.is_source(file, self.project):
            raise ValueError
        if any(part.startswith(".") for part in file.relative_to(os.path.realpath(self.project)).parts):
            raise ValueError
        return disk.read_text(file, self.name_of(file), limits.DATA_BYTES)

    def find(self, folder: Path, name: str) -> Path | None:
        path = folder / name
        stems = [path, *([path.with_suffix("")] if path.suffix in (".js", ".mjs") else []), path / "index"]
        options = [path, *(Path(f"{stem}{suffix}") for stem in stems for suffix in _SUFFIXES)]
        files = (option for option in options if option.suffix in _SUFFIXES and os.path.isfile(option))
        return next((file for file in files if disk.is_source(file, self.project)), None)


class _Module(Module):
    def __init__(self, reader: Reader, file: Path) -> None:
        super().__init__(reader.name_of(file), reader.run)
        self.reader, self.folder = reader, file.parent
        require = Function(self.require, Unknown("require", Place(self.name)))
        own = {"module": self.record, "exports": self.exports, "require": require, "import": require}
        own["require.resolve"] = Function(self._resolve, Unknown("require.resolve", Place(self.name)))
        own["import.meta"] = Record(
            Place(self.name), {"url": file.as_uri(), "dirname": self.folder.as_posix()}
        )
        self._node = node_modules(reader.root.as_posix(), require, reader.read_file)
        self.scope: Scope = ChainMap({}, {**own, "__dirname": self.folder.as_posix()}, reader.globals)

    def require(self, name: object, call: Unknown) -> object:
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

    def _resolve(self, name: object) -> object:
        if not isinstance(name, str) or not name.startswith("."):
            return name
        return os.path.normpath(self.reader.find(self.folder, name) or self.folder / name)
