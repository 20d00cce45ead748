"""The source files in which links are written, each read once."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from docstrata.core import disk, limits
from docstrata.core.config_file import extensions_of
from docstrata.core.edits import Span, replace_spans
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings
from docstrata.dialects.mkdocs import links as mkdocs_links
from docstrata.dialects.model import Link
from docstrata.links.model import SourceFile
from docstrata.links.readers import Readers
from docstrata.sources.model import Edition
from docstrata.sources.release_settings import with_config
from docstrata.sources.snippets import included_files

_SCISSORS = "8<-"
"""Part of each line that includes a snippet."""


class Sources:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._readers = Readers(settings)
        self._files: dict[str, SourceFile | None] = {}
        self._is_source = cache(partial(disk.is_source, project=settings.project))
        self._real = cache(partial(_real_path, real_folder=cache(os.path.realpath)))
        self._locations: dict[int, dict[str, str]] = {}

    def has_snippets(self, edition: Edition) -> bool:
        return self._settings.dialect == "mkdocs" and "pymdownx.snippets" in extensions_of(edition.config)

    def named(self, edition: Edition, name: str) -> SourceFile | None:
        """Return the file that findings call so. There is none for a page that a plugin made."""
        version = edition.version
        if id(edition) not in self._locations:
            self._locations[id(edition)] = {source.name: source.location for source in edition.files.values()}
        if location := self._locations[id(edition)].get(name):
            return self._read(location, name, edition, editable=not version.ref)
        if version.ref and name.startswith(f"{version.ref}:"):
            return self.read(version.nav_file, name, edition, editable=False) if version.nav_file else None
        return self.read(self._settings.root / name, name, edition, editable=True)

    def read(self, path: Path, name: str, edition: Edition, editable: bool) -> SourceFile | None:
        """Read a file that a version uses. One that lies outside the project is never offered for editing."""
        if editable and not self._is_source(path):
            return None
        return self._read(str(path), name, edition, editable)

    def _read(self, location: str, name: str, edition: Edition, editable: bool) -> SourceFile | None:
        """Read a source file once.

        Two names of one file, through a symlink, give the same object, so it gets one edit.
        """
        real = self._real(location)
        if real not in self._files:
            self._files[real] = None
            # The build reports what is wrong with a file that it needs.
            with suppress(Failure):
                text = disk.decode(disk.read_bytes(real, name, limits.PAGE_BYTES), name)
                reader = self._readers.for_file(location, edition.config)
                self._files[real] = SourceFile(name, Path(real), text, editable, reader)
        return self._files[real]

    def with_snippets(self, edition: Edition, file: SourceFile) -> list[SourceFile]:
        """Return a page and the files that it includes, at any depth, but not those shown as code."""
        found, version = [file], edition.version
        if not self.has_snippets(edition) or self._readers.is_navigation(file.reader):
            return found

        def read(relative: str) -> bytes | None:
            path = Path(os.path.normpath(version.base / relative))
            name = f"{version.ref}:{relative}" if version.ref else self._settings.name_of(path)
            snippet = self.read(path, name, edition, editable=not version.ref)
            if snippet is None:
                return None
            found.append(snippet)
            return _without_includes_in_code(snippet)

        docs, page = (disk.relative(path, version.base) for path in (version.folder, file.path))
        included_files(
            with_config(self._settings, edition.config), docs, {page: _without_includes_in_code(file)}, read
        )
        return list(dict.fromkeys(found))


def markdown_reader(settings: Settings) -> Callable[[str], list[Link]]:
    """Return the function that finds the links in a page, by today's settings."""
    return Readers(settings).for_file("page.mdx", settings.config.values).links


def _real_path(location: str, real_folder: Callable[[str], str]) -> str:
    """Resolve symlinks, each folder only once: following a whole path takes longer than reading the file."""
    folder, name = os.path.split(location)
    return os.path.realpath(location) if os.path.islink(location) else os.path.join(real_folder(folder), name)


def _without_includes_in_code(file: SourceFile) -> bytes:
    """Return a file's text with only those include lines intact whose snippet is read as Markdown."""
    if _SCISSORS not in file.text:
        return b""
    text = mkdocs_links.without_fences(file.text)
    in_code = file.in_code([match.start() for match in re.finditer(_SCISSORS, text)])
    return replace_spans(text, ((Span(offset, offset + len(_SCISSORS)), "") for offset in in_code)).encode()
