"""The files around a source file: those whose names it can use, and those that can use its names."""

import posixpath
import re
from dataclasses import dataclass, field
from itertools import chain

from docstrata.diagrams.code.imports import imports_in, words_of_path
from docstrata.diagrams.code.languages import (
    CPP,
    GO,
    JAVA,
    JAVASCRIPT,
    KOTLIN,
    TSX,
    TYPESCRIPT,
    C,
    Language,
    language_of,
)
from docstrata.diagrams.code.nodes import SourceFile
from docstrata.diagrams.sources import SIDE_FOLDERS, Tree, go_module_of, is_test

_FAMILIES = ((C, CPP), (JAVA, KOTLIN), (JAVASCRIPT, TYPESCRIPT, TSX))
"""The languages whose files can use one another's names."""


@dataclass
class Neighbours:
    """Finds files by the words in them, so that only those that matter are parsed."""

    tree: Tree
    _files: dict[str, SourceFile] = field(default_factory=dict)
    _sources: dict[tuple[str, Language], list[str]] = field(default_factory=dict)
    _importers: dict[str, list[str]] = field(default_factory=dict)
    _projects: dict[tuple[str, Language, frozenset[str]], dict[str, list[str]]] = field(default_factory=dict)
    _tops: dict[str, str] = field(default_factory=dict)
    _mentions: dict[tuple[str, str], list[SourceFile]] = field(default_factory=dict)

    def close_files(self) -> None:
        """Free the parsed files, but keep the lists of files."""
        self._files.clear()
        self._mentions.clear()

    def open(self, path: str) -> SourceFile:
        if path not in self._files:
            language = language_of(path)
            assert language
            self._files[path] = SourceFile(path, self.tree.name(path), language, self.tree.read([path])[0])
        return self._files[path]

    def used_by(self, file: SourceFile, name: str) -> list[SourceFile]:
        """Return the other files that mention a name and whose declarations this file can see."""
        paths = self._siblings(file) if file.language.shares_folder else []
        for each in imports_in(file):
            paths += self._paths_ending_in(file, [each.module, each.module + each.members])
        if file.language is GO and name[:1].isupper():
            module, top = go_module_of(self.tree, file.path)
            for line in file.imports if module else ():
                if inner := re.search(rf'"{re.escape(module)}(?:/(.*))?"', line):
                    paths += self._sources_in(posixpath.join(top, inner[1] or "").rstrip("/"), GO)
        return self._mentioning(list(dict.fromkeys(paths)), name)

    def users_of(self, file: SourceFile, name: str, owner: str = "") -> list[SourceFile]:
        """Return the other files that mention a name and may mean this file's, or its class `owner`'s."""
        if file.language is GO:
            importers = self._go_importers(file) if name[:1].isupper() else []
            return self._mentioning(self._siblings(file) + importers, name)
        return [other for other in self.in_project(file, name) if _may_use(other, file, name, owner)]

    def in_project(self, file: SourceFile, name: str) -> list[SourceFile]:
        """Return the other files of the project that mention a name, in this language or a related one."""
        if (file.path, name) not in self._mentions:
            paths = [path for path in chain(*self._project(file).values()) if path != file.path]
            self._mentions[file.path, name] = self._mentioning(paths, name)
        return self._mentions[file.path, name]

    def at_paths(self, file: SourceFile, modules: list[tuple[str, ...]], name: str) -> list[SourceFile]:
        """Return the other files that mention a name and whose paths end in one of the modules."""
        return self._mentioning(self._paths_ending_in(file, modules), name)

    def has_module(self, file: SourceFile, words: tuple[str, ...]) -> bool:
        """Tell whether the project has a file, or a folder of code, whose path ends in these words."""
        folder = f"/{'/'.join(words)}/"
        paths = chain(*self._project(file).values())
        return bool(self._paths_ending_in(file, [words])) or any(folder in f"/{path}" for path in paths)

    def _paths_ending_in(self, file: SourceFile, modules: list[tuple[str, ...]]) -> list[str]:
        paths = (
            path
            for module in filter(None, modules)
            for path in self._project(file).get(module[-1], ())
            if path != file.path and words_of_path(path)[-len(module) :] == module
        )
        return list(dict.fromkeys(paths))

    def _project(self, file: SourceFile) -> dict[str, list[str]]:
        """Return the project's source files by the name under which each is imported.

        Tests and build output are left out, unless the given file lies in such a folder itself.
        """
        if file.path not in self._tops:
            self._tops[file.path] = self.tree.top(file.path)
        top, skipped = self._tops[file.path], frozenset(SIDE_FOLDERS.difference(file.path.split("/")))
        if (top, file.language, skipped) not in self._projects:
            family = _family(file.language)
            by_name = self._projects[top, file.language, skipped] = {}
            for path in self.tree.files_below(top):
                is_aside = is_test(path) or ".min." in path or not skipped.isdisjoint(path.split("/"))
                if language_of(path) in family and not is_aside:
                    by_name.setdefault("".join(words_of_path(path)[-1:]), []).append(path)
        return self._projects[top, file.language, skipped]

    def _siblings(self, file: SourceFile) -> list[str]:
        paths = self._sources_in(posixpath.dirname(file.path), file.language)
        return [path for path in paths if path != file.path]

    def _sources_in(self, folder: str, language: Language) -> list[str]:
        if (folder, language) not in self._sources:
            family = _family(language)
            paths = [path for path in self.tree.files_in(folder) if language_of(path) in family]
            self._sources[folder, language] = [path for path in paths if not is_test(path)]
        return self._sources[folder, language]

    def _go_importers(self, file: SourceFile) -> list[str]:
        folder = posixpath.dirname(file.path)
        if folder not in self._importers:
            module, top = go_module_of(self.tree, file.path)
            package = posixpath.normpath(f"{module}/{folder.removeprefix(top)}")
            # Other modules of the repository may import it too, and the module may be larger than the source.
            paths = self.tree.files_below(min(top, self.tree.top(file.path), key=len)) if module else []
            sources = [path for path in paths if path.endswith(".go") and not is_test(path)]
            self._importers[folder] = self.tree.containing(sources, f'"{package}"'.encode())
        return self._importers[folder]

    def _mentioning(self, paths: list[str], name: str) -> list[SourceFile]:
        files = map(self.open, self.tree.containing(paths, name.encode()))
        letters = re.escape(name.encode())
        word = re.compile(rb"%s\b(?<!\w%s)" % (letters, letters))
        return [file for file in files if not name.isascii() or word.search(file.source)]


def _family(language: Language) -> tuple[Language, ...]:
    return next((family for family in _FAMILIES if language in family), (language,))


def _may_use(other: SourceFile, home: SourceFile, name: str, owner: str) -> bool:
    """Tell from a file's text whether it can reach a name of the file `home`."""
    if home.language in (C, CPP) or (home.language.shares_folder and is_same_folder(other, home)):
        return True
    if owner and owner.encode() in other.source:
        return True
    # A package may pass on the names of its files, so an import of the folder counts too.
    places = {name, *words_of_path(home.path)[-2:]}
    if any(places.intersection(each.module[-1:] + each.members) for each in imports_in(other)):
        return True
    return any(f"{place}{dot}{name}".encode() in other.source for place in places for dot in (".", "::"))


def is_same_folder(first: SourceFile, second: SourceFile) -> bool:
    return posixpath.dirname(first.path) == posixpath.dirname(second.path)
