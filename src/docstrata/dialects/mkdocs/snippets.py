"""pymdownx.snippets, reading from the version's own time and from within the project only."""

import os
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from markdown import Extension, Markdown

from docstrata.core import disk, limits
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.sources.tree import SourceTree

NAME = "pymdownx.snippets"


def base_paths(tree: SourceTree, chosen: Sequence[str | Path]) -> list[Path]:
    """Return the folders in which a page's snippets are sought.

    A base within `docs/` is the version's own folder, and then its place among the frozen snippets.
    """
    settings, version = tree.settings, tree.version
    paths = []
    for base in chosen:
        if tree.work_tree and Path(base).is_relative_to(tree.work_tree):
            base = os.path.relpath(base, version.base)
        path, docs = (Path(os.path.normpath(p)) for p in (settings.root / base, settings.docs_dir))
        if version.name and path.is_relative_to(docs):
            paths.append(version.folder / path.relative_to(docs))
        paths.append(Path(os.path.normpath(version.base / os.path.relpath(path, settings.root))))
    return list(dict.fromkeys(paths))


class Snippets(Extension):
    """For one page, it sets the base paths of pymdownx.snippets and notes each file that is asked for."""

    def __init__(
        self, tree: SourceTree, page: str, bases: Sequence[str | Path], appended: Container[str]
    ) -> None:
        """`bases` and `appended` are the extension's `base_path` and `auto_append`."""
        super().__init__()
        self._tree, self._page, self._chosen, self._appended = tree, page, bases, appended
        self.reads: dict[str, str | None] = {}
        self.missing: list[Finding] = []
        """A finding for each snippet that was not found. Its `file` is the snippet's name."""
        self.size = 0
        """The number of characters that the page has included so far."""

    def extendMarkdown(self, md: Markdown) -> None:
        if "snippet" not in md.preprocessors:
            return
        reader: Any = md.preprocessors["snippet"]
        reader.base_path = list(self._bases)
        if reader.encoding.lower() in ("utf-8", "utf8"):
            reader.encoding = "utf-8-sig"
        find, parse, run = reader.get_snippet_path, reader.parse_snippets, reader.run
        asked: list[str] = []
        chain: list[str] = []

        def noting(path: str) -> Any:
            asked.append(path)
            self.reads[path] = self._digest_of(path)
            if len(asked) > limits.INCLUDES:
                raise Failure(f"the page includes more than the limit of {limits.INCLUDES:,} snippets")
            found = self._own(find(path))
            if not found and path not in self._appended:
                self.missing.append(Finding(path, 1, f"there is no snippet {path}", rule="missing-snippet"))
            elif found and reader.encoding == "utf-8-sig":
                disk.read_text(found, os.path.relpath(found, self._tree.settings.root))
            return found

        def counting(lines: list[str], *arguments: Any, **options: Any) -> Any:
            self.size += len(lines) + sum(map(len, lines)) if chain else 0
            if self.size > limits.PAGE_BYTES:
                raise Failure(
                    f"snippets add more than the limit of {limits.PAGE_BYTES / 1e6:g} MB to the page"
                )
            if len(chain) > limits.INCLUDE_DEPTH:
                raise Failure(f"snippets are nested deeper than the limit of {limits.INCLUDE_DEPTH} levels")
            chain.append(asked[-1] if asked else "")
            included = parse(lines, *arguments, **options)
            chain.pop()
            return included

        def placing(lines: list[str]) -> Any:
            self.size = 0
            del asked[:], chain[:]
            try:
                return run(lines)
            except Exception as error:
                raise self._failure(error, [*chain[1:2], *asked[-1:], "8<"][0]) from None

        reader.get_snippet_path, reader.parse_snippets, reader.run = noting, counting, placing

    def current_digest(self, path: str) -> str | None:
        """Return what `reads` would now hold for a snippet."""
        try:
            return self._digest_of(path)
        except Failure:
            return None  # Rendering meets the same fault, and knows its line.

    def _digest_of(self, path: str) -> str:
        """Cover the file under every base path, as a new one may come to hide the one in use."""
        places = [base if os.path.isfile(base) else os.path.join(base, path) for base in self._bases]
        contents = [self._tree.read_outside(self._own(place) or "") for place in places]
        return repr([content and disk.digest(content) for content in contents if content is not None])

    @cached_property
    def _bases(self) -> list[str]:
        return list(map(os.path.abspath, base_paths(self._tree, self._chosen)))

    def _own(self, location: str | None) -> str | None:
        """Return the version's own copy of a file in `docs/`, if it has one.

        A release that was copied by hand names `docs/x`, and means its own copy of it.
        """
        docs, version = os.path.normpath(self._tree.settings.docs_dir), self._tree.version
        if location and version.name and (path := Path(os.path.normpath(location))).is_relative_to(docs):
            self._tree.read_outside(own := str(version.folder / path.relative_to(docs)))
            return own if os.path.isfile(own) else location
        return location

    def _failure(self, error: Exception, path: str) -> Failure:
        source = self._tree.edition.files.get(self._page)
        name, line = (
            (source.name, line_of(source.text(), path)) if source else (self._tree.settings.file.name, 1)
        )
        found = (
            error.findings if isinstance(error, Failure) else (Finding("", 1, str(error), rule="snippet"),)
        )
        return Failure(*(f if f.file else replace(f, file=name, line=line) for f in found))
