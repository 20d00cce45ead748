"""Reads a file's import statements from its text, so that a file need not be parsed to learn what it uses."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from docstrata.diagrams.code.languages import CPP, CSHARP, GO, JAVA, KOTLIN, PYTHON, RUST, C
from docstrata.diagrams.code.nodes import SourceFile

EVERYTHING = "*"
_PYTHON = re.compile(r"(?m)^[ \t]*(?:from +(\.*)([\w.]*) +)?import\b *(\([^)]*\)|(?:\\\r?\n|[^\n;])*)")
_JVM = re.compile(r"(?m)^[ \t]*import +(?:static +)?([\w.]*[\w*])(?: +as +(\w+))?")
_CSHARP = re.compile(r"(?m)^[ \t]*(?:global +)?using +(?:static +|(\w+) *= *)?([\w.]+) *;")
_RUST = re.compile(r"(?m)^[ \t]*(?:pub\S* +)?use +([^;]*);")
_C = re.compile(r"""(?m)^[ \t]*# *include *["<]([^">\n]+)""")
_JAVASCRIPT = re.compile(
    r"""\b(import|const|let|var)\s([\w$\s,*]*(?:\{[^{}]*\})?)\s*(?:from\s*|=\s*require\s*\(\s*)["']([^"'\n]+)"""
)
_INDEX_FILES = ("__init__", "index", "mod", "lib")


class Import(NamedTuple):
    name: str
    """The name that the importing file uses, or `EVERYTHING`."""
    module: tuple[str, ...]
    """The words that lead to the module. Those of a relative import start at the top of the tree."""
    members: tuple[str, ...] = ()
    """The words that lead on from there, where the statement tells them from the module's."""
    is_relative: bool = False


def words_of_path(path: str) -> tuple[str, ...]:
    """Return the words by which a file is imported: `a/b.py` and `a/b/__init__.py` are both `a`, `b`."""
    words = tuple(re.sub(r"\.([cm]?[jt]sx?|py|java|kts?|rs|cs|[ch]\w{0,2})$", "", path).split("/"))
    return words[:-1] if words[-1] in _INDEX_FILES else words


@lru_cache(maxsize=64)
def imports_in(file: SourceFile) -> list[Import]:
    """Return a file's imports. Go's are left out, as its names always say which package has them."""
    text, folder = file.source.decode(errors="replace"), posixpath.dirname(file.path)
    if file.language is GO:
        return []
    if file.language is PYTHON:
        return list(_python_imports(re.sub(r"#.*", "", text), folder))
    if file.language in (JAVA, KOTLIN):
        return [_dotted_import(path.split("."), alias) for path, alias in _JVM.findall(text)]
    if file.language is CSHARP:
        return [Import(alias or EVERYTHING, tuple(path.split("."))) for alias, path in _CSHARP.findall(text)]
    if file.language in (C, CPP):
        return [Import(EVERYTHING, words_of_path(path.lstrip("./"))) for path in _C.findall(text)]
    text = re.sub(r"(?<!:)//.*", "", text)
    if file.language is RUST:
        return [each for paths in _RUST.findall(text) for each in _rust_imports(paths)]
    return list(_javascript_imports(text, folder))


def import_named(file: SourceFile, name: str) -> Import | None:
    return next((each for each in imports_in(file) if each.name == name), None)


def _dotted_import(words: list[str], alias: str) -> Import:
    if words[-1] == EVERYTHING:
        return Import(EVERYTHING, tuple(words[:-1]))
    return Import(alias or words[-1], tuple(words[:-1]), (words[-1],))


def _python_imports(text: str, folder: str) -> Iterator[Import]:
    for dots, source, names in _PYTHON.findall(text):
        module = tuple(filter(None, source.split(".")))
        if dots:
            package = posixpath.normpath(posixpath.join(folder, "../" * (len(dots) - 1)))
            module = (*package.split("/"), *module) if package != "." else module
        for name, alias in re.findall(r"([\w.]+|\*)(?:\s+as\s+(\w+))?", names):
            words = name.split(".")
            if dots or source:
                yield _dotted_import([*module, name], alias)._replace(is_relative=bool(dots))
            else:
                yield Import(alias or words[0], tuple(words if alias else words[:1]))


def _rust_imports(paths: str) -> Iterator[Import]:
    """Yield the imports of one `use`, whose braces may nest."""
    prefixes: list[list[str]] = [[]]
    for path, alias, end in re.findall(r"([\w:*]*)(?:\s+as\s+(\w+))?\s*([{},]|$)", paths):
        words = prefixes[-1] + [word for word in path.split("::") if word not in ("", "self")]
        if end == "{":
            prefixes.append(words)
        elif path and words:
            yield _dotted_import(words, alias)
        if end == "}" and len(prefixes) > 1:
            prefixes.pop()


def _javascript_imports(text: str, folder: str) -> Iterator[Import]:
    for keyword, clause, source in _JAVASCRIPT.findall(text):
        is_relative = source.startswith(".")
        path = posixpath.normpath(posixpath.join(folder, source)) if is_relative else source
        module = words_of_path(path)
        outside, _, inside = clause.partition("{")
        for star, name in re.findall(r"(\*\s*as\s+)?([\w$]+)", outside):
            # A default export mostly has the same name in its own file.
            is_module = star or keyword != "import"
            yield Import(name, module, () if is_module else (name,), is_relative)
        for name, alias in re.findall(r"([\w$]+)(?:(?:\s+as\s|\s*:)\s*([\w$]+))?", inside):
            yield Import(alias or name, module, (name,), is_relative)
