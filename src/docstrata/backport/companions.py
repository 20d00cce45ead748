"""What an edit newly links to or includes must be there in the version that it is carried to."""

import os
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

from docstrata.backport.history import History
from docstrata.backport.sources import Folder
from docstrata.core import disk, urls
from docstrata.core.edits import Span, replace_spans
from docstrata.core.settings import Settings
from docstrata.links.sources import markdown_reader
from docstrata.sources.includes import imports_of
from docstrata.sources.model import ANY_MARKDOWN, Catalog, Edition
from docstrata.sources.snippets import included_files


@dataclass
class Companions:
    """Gathers what the edit of one page needs in one version."""

    settings: Settings
    catalog: Catalog
    history: History
    folder: Folder
    """Where the edit was made."""
    target: Edition
    arriving: Mapping[str, str]
    """Where the target gets the files that are added or renamed with this edit."""
    files: dict[Path, tuple[str, bytes]] = field(default_factory=dict)
    """By their place in the target: each one's path in the source, and its content."""
    missing: list[str] = field(default_factory=list)
    """Links to pages that the target does not have."""

    @property
    def source(self) -> Edition:
        return self.catalog.editions[self.folder.version.name]

    def adapt(self, old: str, new: str, path: str, own_path: str) -> str:
        """Spell the edited text's new links as they must be from `own_path` in the target."""
        if not path.lower().endswith(ANY_MARKDOWN):
            return new
        find = markdown_reader(self.settings)
        known = {urls.cut(link.destination)[0] for link in find(old)}
        rewrites = []
        for link in find(new):
            written = urls.cut(link.destination)[0]
            if written and written not in known and urls.is_local(written) and written[0] not in "/@":
                spelled = self._link(unquote(written), path, own_path)
                if spelled and new.startswith(written, link.span.start):
                    rewrites.append((Span(link.span.start, link.span.start + len(written)), spelled))
        self._includes(old, new, path, own_path)
        return replace_spans(new, rewrites)

    def _link(self, written: str, path: str, own_path: str) -> str | None:
        """Say how to write a link instead, if it would lead elsewhere in the target."""
        aimed, reached = urls.join(path, written), urls.join(own_path, written)
        if aimed not in self.source.files and written in self.source.pages:
            aimed = reached = written  # Docusaurus also looks from the version's folder.
        if aimed in self.arriving:
            return _spelled(self.arriving[aimed], own_path) if reached != self.arriving[aimed] else None
        if aimed in self.source.pages:
            copies = self.catalog.copies(self.source.version.name, aimed).get(self.target.version.name, [])
            if not (paths := [page.source.path for page in copies]):
                self.missing.append(written)
            return _spelled(paths[0], own_path) if paths and reached not in paths else None
        if aimed.startswith("../"):
            # Such as ../static/logo.png, which every version shares.
            file = Path(os.path.normpath(self.folder.path / aimed))
            aimed = disk.relative(file, self.folder.in_version(self.target.version))
            return _spelled(aimed, own_path) if file.is_file() and aimed != reached else None
        if aimed.lower().endswith(ANY_MARKDOWN):
            return None
        if self._bring(aimed, aimed):
            return _spelled(aimed, own_path) if reached != aimed else None
        # Raw HTML in the mkdocs dialect links from the page's URL.
        page, own = self.source.pages.get(path), self.target.pages.get(own_path)
        if page and own and self._bring(aimed := urls.join(page.url, written), aimed):
            return quote(urls.relative(aimed, own.url)) if urls.join(own.url, written) != aimed else None
        return None

    def _includes(self, old: str, new: str, path: str, own_path: str) -> None:
        if self.settings.dialect == "docusaurus":
            for module in sorted(set(imports_of(new)) - set(imports_of(old))):
                if module.startswith("."):
                    self._bring(urls.join(path, module), urls.join(own_path, module), is_included=True)
            return
        source, target = self.source.version, self.target.version
        docs = disk.relative(source.folder, source.base)
        before, after = (
            included_files(
                self.settings,
                docs,
                {f"{docs}/{path}": text.encode()},
                lambda p: self.history.read(source.base / p),
            )
            for text in (old, new)
        )
        for snippet in sorted(after.keys() - before.keys()):
            inner = posixpath.relpath(snippet, docs)
            place = target.base / snippet if inner.startswith("../") else target.folder / inner
            self.files[Path(os.path.normpath(place))] = inner, after[snippet]

    def _bring(self, path: str, own_path: str, is_included: bool = False) -> bool:
        """Note that the target needs a file of the edited version, and say whether there is such a file."""
        place = Path(os.path.normpath(self.folder.in_version(self.target.version) / own_path))
        if path.startswith("../") or own_path.startswith("../") or path.endswith("/") or "\0" in path:
            return False
        if place in self.files:
            return True
        file = self.folder.path / path
        if file.is_dir() or (content := self.history.read(file)) is None:
            return False
        self.files[place] = path, content
        if is_included and path.lower().endswith(ANY_MARKDOWN) and not place.exists():
            self.files[place] = path, self.adapt("", disk.decode(content, path), path, own_path).encode()
        return True


def _spelled(path: str, start: str) -> str:
    link = urls.relative(path, start) if not path.startswith("../") else "../" * start.count("/") + path
    return re.sub(r"[ ()%#?]", lambda match: quote(match[0]), link if link.startswith("../") else f"./{link}")
