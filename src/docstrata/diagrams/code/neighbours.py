"""The files around a source file: those whose names it can use, and those that can use its names."""

import posixpath
import re
from dataclasses import dataclass, field

from docstrata.diagrams.code.languages import CPP, GO, C, Language, language_of
from docstrata.diagrams.code.nodes import SourceFile
from docstrata.diagrams.sources import Tree, go_module_of, is_test


@dataclass
class Neighbours:
    """In Go these are the package and the rest of its module. In other languages they share its folder."""

    tree: Tree
    _files: dict[str, SourceFile] = field(default_factory=dict)
    _sources: dict[tuple[str, Language], list[str]] = field(default_factory=dict)
    _importers: dict[str, list[str]] = field(default_factory=dict)

    def open(self, path: str) -> SourceFile:
        if path not in self._files:
            language = language_of(path)
            assert language
            self._files[path] = SourceFile(path, self.tree.name(path), language, self.tree.read([path])[0])
        return self._files[path]

    def used_by(self, file: SourceFile, name: str) -> list[SourceFile]:
        """Return the other files that mention a name and whose declarations this file can see."""
        paths = [
            path for path in self._siblings(file) if file.language.shares_folder or imports_of(file, path)
        ]
        if file.language is GO and name[:1].isupper():
            module, top = go_module_of(self.tree, file.path)
            for line in file.imports if module else ():
                if inner := re.search(rf'"{re.escape(module)}(?:/(.*))?"', line):
                    paths += self._sources_in(posixpath.join(top, inner[1] or "").rstrip("/"), GO)
        return self._mentioning(paths, name)

    def users_of(self, file: SourceFile, name: str) -> list[SourceFile]:
        """Return the other files that mention a name and can see this file's declarations."""
        paths = self._siblings(file)
        if file.language is GO and name[:1].isupper():
            paths += self._go_importers(file)
        others = self._mentioning(paths, name)
        return [other for other in others if file.language.shares_folder or imports_of(other, file.path)]

    def _siblings(self, file: SourceFile) -> list[str]:
        paths = self._sources_in(posixpath.dirname(file.path), file.language)
        return [path for path in paths if path != file.path]

    def _sources_in(self, folder: str, language: Language) -> list[str]:
        if (folder, language) not in self._sources:
            family = (C, CPP) if language in (C, CPP) else (language,)
            paths = [path for path in self.tree.files_in(folder) if language_of(path) in family]
            self._sources[folder, language] = [path for path in paths if not is_test(path)]
        return self._sources[folder, language]

    def _go_importers(self, file: SourceFile) -> list[str]:
        folder = posixpath.dirname(file.path)
        if folder not in self._importers:
            module, top = go_module_of(self.tree, file.path)
            package = posixpath.normpath(f"{module}/{folder.removeprefix(top)}")
            paths = self.tree.files_below(top) if module else []
            sources = [path for path in paths if language_of(path) is GO and not is_test(path)]
            self._importers[folder] = self.tree.containing(sources, f'"{package}"'.encode())
        return self._importers[folder]

    def _mentioning(self, paths: list[str], name: str) -> list[SourceFile]:
        files = map(self.open, self.tree.containing(paths, name.encode()))
        letters = re.escape(name.encode())
        word = re.compile(rb"%s\b(?<!\w%s)" % (letters, letters))
        return [file for file in files if not name.isascii() or word.search(file.source)]


def imports_of(file: SourceFile, path: str) -> list[str]:
    """Return the import statements with which a file names another one in its folder."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    if stem.encode() not in file.source:
        return []
    return [line for line in file.imports if re.search(rf"(?<![\w-]){re.escape(stem)}(?![\w-])", line)]


def is_same_folder(first: SourceFile, second: SourceFile) -> bool:
    return posixpath.dirname(first.path) == posixpath.dirname(second.path)
