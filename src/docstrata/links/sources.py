"""Source files with their links located, each content read once."""

import os
from pathlib import Path

from docstrata import disk, limits
from docstrata.catalog.model import Edition
from docstrata.catalog.snippets import included_files
from docstrata.config_file import named_entries
from docstrata.dialects import mkdocs_links
from docstrata.dialects.model import Link
from docstrata.findings import Failure
from docstrata.links.model import SourceFile
from docstrata.links.navigation import find_nav_links
from docstrata.settings import Settings

MARKDOWN = (".md", ".mdx", ".markdown", ".mdown", ".mkdn", ".mkd")
_NAVIGATION = (".yml", ".yaml", ".json", ".js", ".cjs", ".mjs", ".ts", ".pages")


class Sources:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._files: dict[str, SourceFile | None] = {}
        self._links: dict[tuple[str, bool], tuple[Link, ...]] = {}
        self._locations: dict[str, dict[str, str]] = {}
        extensions = named_entries(settings.config.values.get("markdown_extensions"))
        self._has_snippets = settings.dialect == "mkdocs" and "pymdownx.snippets" in extensions

    def named(self, edition: Edition, name: str) -> SourceFile | None:
        """The file that findings call so. None if it cannot be read, as for a page that a plugin made."""
        version = edition.version
        if version.label not in self._locations:
            self._locations[version.label] = {
                source.name: source.location for source in edition.files.values()
            }
        if location := self._locations[version.label].get(name):
            return self.read(Path(location), name, not version.ref)
        if version.ref and name.startswith(f"{version.ref}:"):
            return self.read(version.nav_file, name, False) if version.nav_file else None
        return self.read(self._settings.root / name, name, True)

    def read(self, path: Path, name: str, editable: bool) -> SourceFile | None:
        """Two names of one file, through a symlink, give the same object, so it gets one edit."""
        real = os.path.realpath(path)
        if real not in self._files:
            self._files[real] = None
            if not editable or disk.is_source(real, self._settings.project):
                try:
                    text = disk.decode(disk.read_bytes(real, name, limits.PAGE_BYTES), name)
                    self._files[real] = SourceFile(name, Path(real), text, self.find(path, text), editable)
                except Failure:
                    return None  # The build reports what is wrong with a file that it needs.
        return self._files[real]

    def find(self, path: Path, text: str) -> tuple[Link, ...]:
        is_navigation = path.name.endswith(_NAVIGATION)
        if (text, is_navigation) not in self._links:
            if is_navigation:
                links = find_nav_links(text, path.name)
            elif self._settings.dialect == "docusaurus":
                from docstrata.dialects.docusaurus import locate

                links = locate.find_links(text)
            else:
                links = mkdocs_links.find_links(text)
            self._links[text, is_navigation] = tuple(links)
        return self._links[text, is_navigation]

    def with_snippets(self, edition: Edition, file: SourceFile) -> list[SourceFile]:
        """A page and the files that it includes as Markdown, at any depth, but not those shown as code."""
        found, version = [file], edition.version
        if not self._has_snippets or file.path.name.endswith(_NAVIGATION):
            return found

        def read(relative: str) -> bytes | None:
            path = Path(os.path.normpath(version.base / relative))
            name = f"{version.ref}:{relative}" if version.ref else self._settings.name_of(path)
            if snippet := self.read(path, name, not version.ref):
                found.append(snippet)
            return _includes(snippet) if snippet else None

        docs, page = (
            Path(os.path.relpath(path, version.base)).as_posix() for path in (version.folder, file.path)
        )
        included_files(self._settings, docs, {page: _includes(file)}, read)
        return list(dict.fromkeys(found))


def _includes(file: SourceFile) -> bytes:
    return mkdocs_links.without_code_blocks(file.text).encode() if "8<-" in file.text else b""
