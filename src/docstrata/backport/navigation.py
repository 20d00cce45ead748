"""Keep a version's navigation or sidebars in step with the pages that a backport adds, renames or deletes."""

import json
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import yaml

from docstrata.backport import nav_edits
from docstrata.backport.history import History
from docstrata.backport.nav_tree import Entry, TreeReader
from docstrata.core import data, disk
from docstrata.core.config_file import read_config
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings
from docstrata.sources.model import Source, Version


class Navigation:
    """The navigation file of one version, as text that is being edited."""

    def __init__(self, settings: Settings, version: Version, content: bytes) -> None:
        self.text = disk.decode(content, settings.name_of(file_of(settings, version) or settings.file))
        self._reader = _reader(settings, version)
        self._root = self._read(self.text)

    def lists(self, path: str, page: str) -> bool:
        """Tell whether the page is shown without a new entry: it has one, or entries are made from its
        folder.
        """
        folders = [entry.generated_from for entry in self._root.walk() if entry.generated_from]
        is_generated = any(folder == "." or path.startswith(f"{folder}/") for folder in folders)
        return not self._root.children or is_generated or bool(self._entries(page))

    def add(self, original: Entry, page: str) -> bool:
        """Add the page where its entry stands in another version. Each edit says whether it could be made."""
        edited = nav_edits.with_page_added(self.text, self._root, original, self._spelled(page))
        return self._accept(edited, added=page)

    def rename(self, old: str, new: str) -> bool:
        for _ in self._entries(old):
            edited = nav_edits.with_page_renamed(self.text, self._entries(old)[0], self._spelled(new))
            if not self._accept(edited, added=new, removed=old):
                return False
        return True

    def remove(self, page: str) -> bool:
        for _ in self._entries(page):
            if not self._accept(nav_edits.with_page_removed(self.text, self._entries(page)[0]), removed=page):
                return False
        return True

    def _entries(self, page: str) -> list[Entry]:
        return [entry for entry in self._root.walk() if entry.page == page]

    def _spelled(self, page: str) -> str:
        prefix = self._reader.prefix
        return prefix + page if f'"{prefix}' in self.text else page

    def _accept(self, text: str | None, added: str = "", removed: str = "") -> bool:
        """Take an edited text only if it reads back as intended, which YAML's anchors can prevent."""
        if text is None:
            return False
        try:
            root = self._read(text)
        except (yaml.YAMLError, ValueError):
            return False
        expected = Counter([*(entry.page for entry in self._root.walk()), added]) - Counter([removed])
        found = Counter(entry.page for entry in root.walk())
        del expected[""], found[""]
        if found == expected:
            self.text, self._root = text, root
        return found == expected

    def _read(self, text: str) -> Entry:
        if self._reader.is_docusaurus:
            return self._reader.read(json.loads(disk.clean(text)))
        return self._reader.read((yaml.load(disk.clean(text), yaml.CBaseLoader) or {}).get("nav"))


def file_of(settings: Settings, version: Version) -> Path | None:
    """Return the file with the version's own navigation.

    A release that has none follows today's, or its folders.
    """
    return settings.file if settings.dialect == "mkdocs" and version.unreleased else version.nav_file


def page_name(settings: Settings, path: str, content: bytes) -> str:
    """Return what the navigation calls a page: its path, or in the docusaurus dialect, its id."""
    if settings.dialect == "mkdocs":
        return path
    from docstrata.dialects.docusaurus.layout.routes import doc_page

    meta = data.front_matter(disk.clean(disk.decode(content, path)), path)
    if not settings.options.get("number_prefixes", bool, True):
        meta = {**meta, "parse_number_prefixes": False}
    return doc_page(Source(path, path, "", "", 0), meta).id


def edited_navigation(settings: Settings, history: History, version: Version) -> Entry:
    """Read the navigation of the version in which the edits were made, as they left it."""
    file = file_of(settings, version) or (settings.file if settings.dialect == "mkdocs" else None)
    content = history.read(file) if file and history.end else None
    if file and content and content != file.read_bytes():
        # A commit's file that imports or inherits from others cannot be read alone. Today's then serves.
        with tempfile.TemporaryDirectory() as folder, suppress(Failure):
            copy = Path(folder).resolve() / file.name
            copy.write_bytes(content)
            return _reader(settings, version).read(_values(replace(settings, file=copy), copy))
    return _reader(settings, version).read(_values(settings, file))


def _values(settings: Settings, file: Path | None) -> object:
    if settings.dialect == "mkdocs":
        return read_config(file or settings.file)[0].get("nav")
    from docstrata.dialects.docusaurus.layout.sidebars_file import read_sidebars_file

    return read_sidebars_file(settings, file).values


def _reader(settings: Settings, version: Version) -> TreeReader:
    return TreeReader(settings.dialect == "docusaurus", f"version-{version.name}/")
