"""Source files with their links located, each content read once."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from docstrata.core import disk, limits
from docstrata.core.config_file import extensions_of
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings
from docstrata.dialects.mkdocs import links as mkdocs_links
from docstrata.dialects.model import Link
from docstrata.links import navigation
from docstrata.links.model import SourceFile
from docstrata.sources.model import Edition
from docstrata.sources.snippets import included_files

_NAV_READERS = dict.fromkeys((".yml", ".yaml", ".pages"), navigation.find_in_yaml)
_NAV_READERS |= dict.fromkeys((".json", ".js", ".cjs", ".mjs", ".ts"), navigation.find_in_script)


class Sources:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._files: dict[str, SourceFile | None] = {}
        self._find_in_markdown = cache(markdown_reader(settings))
        self._is_source = cache(partial(disk.is_source, project=settings.project))
        self._real = cache(partial(_real_path, real_folder=cache(os.path.realpath)))
        self._locations: dict[int, dict[str, str]] = {}
        extensions = extensions_of(settings.config.values)
        self.has_snippets = settings.dialect == "mkdocs" and "pymdownx.snippets" in extensions

    def named(self, edition: Edition, name: str) -> SourceFile | None:
        """The file that findings call so. None if it cannot be read, as for a page that a plugin made."""
        version = edition.version
        if id(edition) not in self._locations:
            self._locations[id(edition)] = {source.name: source.location for source in edition.files.values()}
        if location := self._locations[id(edition)].get(name):
            return self._read(location, name, not version.ref)
        if version.ref and name.startswith(f"{version.ref}:"):
            return self.read(version.nav_file, name, False) if version.nav_file else None
        return self.read(self._settings.root / name, name, True)

    def read(self, path: Path, name: str, editable: bool) -> SourceFile | None:
        if editable and not self._is_source(path):
            return None
        return self._read(str(path), name, editable)

    def _read(self, location: str, name: str, editable: bool) -> SourceFile | None:
        """Two names of one file, through a symlink, give the same object, so it gets one edit."""
        if (real := self._real(location)) not in self._files:
            self._files[real] = None
            # The build reports what is wrong with a file that it needs.
            with suppress(Failure):
                text = disk.decode(disk.read_bytes(real, name, limits.PAGE_BYTES), name)
                find = _NAV_READERS.get("." + location.rpartition(".")[2], self._find_in_markdown)
                self._files[real] = SourceFile(name, Path(real), text, editable, find)
        return self._files[real]

    def with_snippets(self, edition: Edition, file: SourceFile) -> list[SourceFile]:
        """A page and the files that it includes as Markdown, at any depth, but not those shown as code."""
        found, version = [file], edition.version
        if not self.has_snippets or file.find_links is not self._find_in_markdown:
            return found

        def read(relative: str) -> bytes | None:
            path = Path(os.path.normpath(version.base / relative))
            name = f"{version.ref}:{relative}" if version.ref else self._settings.name_of(path)
            if snippet := self.read(path, name, not version.ref):
                found.append(snippet)
            return _includes(snippet) if snippet else None

        docs, page = (disk.relative(path, version.base) for path in (version.folder, file.path))
        included_files(self._settings, docs, {page: _includes(file)}, read)
        return list(dict.fromkeys(found))


def markdown_reader(settings: Settings) -> Callable[[str], list[Link]]:
    if settings.dialect == "mkdocs":
        return mkdocs_links.find_links

    def find_links(text: str) -> list[Link]:
        from docstrata.dialects.docusaurus.mdx import locate

        return locate.find_links(text)

    return find_links


def _real_path(location: str, real_folder: Callable[[str], str]) -> str:
    """Following each folder of a path takes longer than reading the file."""
    folder, name = os.path.split(location)
    return os.path.realpath(location) if os.path.islink(location) else os.path.join(real_folder(folder), name)


def _includes(file: SourceFile) -> bytes:
    return mkdocs_links.without_code_blocks(file.text).encode() if "8<-" in file.text else b""
