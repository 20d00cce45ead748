"""Finds the files and packages of a Go module.

A file is parsed only once it may hold a name that is asked for.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from docstrata.diagrams.code.neighbours import Neighbours
from docstrata.diagrams.go import syntax
from docstrata.diagrams.go.library import SOURCES
from docstrata.diagrams.go.syntax import line, names, optional, parts, specs, text
from docstrata.diagrams.sources import Tree, go_module_of
from docstrata.diagrams.unknown import Unknown

_CLAUSE = re.compile(
    rb"^(?:\xef\xbb\xbf)?[ \t]*package[ \t]+([\w\x80-\xff]+)[ \t]*(?:$|[;/\r])", re.MULTILINE
)
_IGNORED = re.compile(rb"^(?:\xef\xbb\xbf)?//\s?(?:go:build|\+build) ignore\s*$", re.MULTILINE)
_PLATFORM = re.compile(
    r"_(aix|android|darwin|dragonfly|[a-z]+bsd|illumos|ios|js|linux|plan9|solaris|wasip1|windows"
    r"|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)\.go$"
)


class Declaration(NamedTuple):
    file: "File"
    node: Node
    """A function, a method or a spec."""
    value_spec: Node
    """The spec that has the values, which a constant may take from one above it."""
    iota: int = 0


def declarations_in(file: "File", node: Node) -> Iterator[tuple[str, Declaration]]:
    """Yield each name that a node declares. A method goes by `Type.Name`."""
    if node.type in syntax.FUNCTIONS:
        yield function_name(node), Declaration(file, node, node)
    elif node.type in ("const_declaration", "var_declaration", "type_declaration"):
        value_spec = None
        for iota, spec in enumerate(specs(node)):
            value_spec = (
                value_spec
                if value_spec and spec.type == "const_spec" and not optional(spec, "value")
                else spec
            )
            yield from ((name, Declaration(file, spec, value_spec, iota)) for name in names(spec))


def function_name(node: Node) -> str:
    receiver = optional(node, "receiver")
    owner = (
        next((text(n) for n in syntax.walk(receiver) if n.type == "type_identifier"), "") if receiver else ""
    )
    return f"{owner}.{text(optional(node, 'name'))}".lstrip(".")


@dataclass(eq=False)
class File:
    path: str
    name: str
    source: bytes
    package: "Package"

    @cached_property
    def root(self) -> Node:
        return syntax.parse(self.source, self.name)

    @cached_property
    def declarations(self) -> dict[str, list[Declaration]]:
        found: dict[str, list[Declaration]] = {}
        for node in parts(self.root):
            for name, declaration in declarations_in(self, node):
                found.setdefault(name, []).append(declaration)
        return found

    @cached_property
    def imports(self) -> list[tuple[str, str]]:
        """The alias, which is mostly empty, and the path of each import."""
        declarations = (node for node in parts(self.root) if node.type == "import_declaration")
        return [
            (text(optional(spec, "name")), text(optional(spec, "path"))[1:-1])
            for declaration in declarations
            for spec in specs(declaration)
        ]

    @cached_property
    def is_conditional(self) -> bool:
        return b"//go:build" in self.source or b"+build" in self.source or bool(_PLATFORM.search(self.name))

    @cached_property
    def _tops(self) -> list[tuple[bytes, Node]]:
        return [(node.text or b"", node) for node in parts(self.root)]

    def mentioning(self, needle: bytes) -> list[Node]:
        """Return the top-level declarations that have these bytes in them."""
        return [node for code, node in self._tops if needle in code] if needle in self.source else []

    def imported(self, name: str) -> str | None:
        """Return the path of the package that goes by this name here, as far as the path alone tells."""
        return next((path for alias, path in self.imports if (alias or _usual_name(path)) == name), None)

    def check_syntax(self, node: Node) -> None:
        if broken := syntax.broken_line(node):
            raise Unknown("this is not valid Go", self.name, broken)


def _usual_name(path: str) -> str:
    return re.sub(r"/v\d+$", "", path).rpartition("/")[2]


@dataclass(eq=False)
class Package:
    path: str
    """The path by which the package is imported, or its folder."""
    name: str = ""
    files: list[File] = field(default_factory=list)
    is_library: bool = False
    _found: dict[str, Declaration | None] = field(default_factory=dict)

    def find(self, name: str) -> Declaration | None:
        if name not in self._found:
            found: list[Declaration] = []
            for file in self._may_declare(name):
                found += file.declarations.get(name, ())
                # Only a file that some builds leave out can have a rival.
                if found and not found[0].file.is_conditional:
                    break
            if len(found) > 1:
                first, second = found[:2]
                cause = (
                    f"{name} is declared again at {second.file.name}:{line(second.node)}; build tags decide"
                )
                raise Unknown(cause, first.file.name, line(first.node))
            for each in found:
                each.file.check_syntax(each.node)
            self._found[name] = found[0] if found else None
        return self._found[name]

    def _may_declare(self, name: str) -> Iterator[File]:
        words = [re.escape(word.encode()) for word in name.split(".")]
        # Parsing is what costs, and most files only use a name. No declaration follows a dot or an operator.
        after = (
            rb"(?:^|[;(,/]|\b(?:func|var|const|type)\s)[ \t]*"
            if len(words) == 1
            else words[0] + rb"\b[^)]*\)\s*"
        )
        pattern = re.compile(after + words[-1] + rb"(?!\w)", re.MULTILINE)
        needle = name.rpartition(".")[2].encode()
        for file in sorted(self.files, key=lambda file: "root" not in vars(file)):
            if "root" in vars(file) or any(pattern.search(row) for row in _lines_with(file.source, needle)):
                for node in parts(file.root) if file.root.has_error else ():
                    if node.is_error and needle in (node.text or b""):
                        file.check_syntax(node)
                yield file


def _lines_with(source: bytes, needle: bytes) -> Iterator[bytes]:
    position = source.find(needle) if needle else -1
    while position >= 0:
        end = source.find(b"\n", position) % (len(source) + 1)
        yield source[source.rfind(b"\n", 0, position) + 1 : end]
        position = source.find(needle, end)


class Module:
    def __init__(self, tree: Tree, path: str) -> None:
        self._tree, self._path = tree, path
        self.neighbours = Neighbours(tree)
        self._packages: dict[str, Package] = {}
        package = Package(posixpath.dirname(path))
        self.start = File(path, tree.name(path), tree.read([path])[0], package)
        clause = next((node for node in parts(self.start.root) if node.type == "package_clause"), None)
        package.name = "".join(map(text, parts(clause)))
        package.files.append(self.start)
        self._packages[package.path] = self._filled(package)

    def package(self, path: str) -> Package | None:
        """Return a package of this module, or one of the few others that library.py describes."""
        key = re.sub(r"/v\d+$", "", path)
        if key in SOURCES:
            if key not in self._packages:
                self._packages[key] = package = Package(key, _usual_name(key), is_library=True)
                package.files.append(
                    File("", "", f"package {package.name}\n{SOURCES[key]}".encode(), package)
                )
            return self._packages[key]
        name, top = self._home
        if not name or not (path + "/").startswith(name + "/"):
            return None
        folder = posixpath.join(top, path[len(name) + 1 :]).rstrip("/")
        if folder not in self._packages:
            self._packages[folder] = self._filled(Package(folder))
        return self._packages[folder] if self._packages[folder].files else None

    def path_of(self, file: File, name: str) -> str | None:
        """Return the import that goes by a name. A package of the module may be named unlike its folder."""
        if path := file.imported(name):
            return path
        for alias, path in file.imports:
            package = None if alias else self.package(path)
            if package and package.name == name:
                return path
        return None

    @cached_property
    def _home(self) -> tuple[str, str]:
        return go_module_of(self._tree, self._path)

    def _filled(self, package: Package) -> Package:
        paths = [
            path
            for path in self._tree.files_in(package.path)
            if re.search(r"(?:^|/)[^._/][^/]*(?<!_test)\.go$", path) and path != self._path
        ]
        for path, source in zip(paths, self._tree.read(paths), strict=True):
            clause = _CLAUSE.search(source)
            if clause and not _IGNORED.search(source, 0, clause.start()):
                package.name = package.name or clause[1].decode(errors="replace")
                if clause[1] == package.name.encode():
                    package.files.append(File(path, self._tree.name(path), source, package))
        return package
