"""What an edit newly links to or includes must be there in the version that it is carried to."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

from docstrata.backport.history import History
from docstrata.backport.sources import Folder
from docstrata.core import disk, urls
from docstrata.core.edits import Span, lines_of, replace_spans
from docstrata.core.settings import Settings
from docstrata.dialects.model import Link
from docstrata.releases.named_files import named_files
from docstrata.sources.includes import imports_of
from docstrata.sources.model import ANY_MARKDOWN, Catalog, Edition
from docstrata.sources.snippets import included_files

_MAY_HOLD_A_LINK = re.compile(r"\][(:]|=|require\(")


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
    find_links: Callable[[str], list[Link]]
    files: dict[Path, tuple[str, bytes]] = field(default_factory=dict)
    """The files to bring along, by their place in the target: each one's own path, and its content."""
    missing: list[str] = field(default_factory=list)
    """The new links to pages that the target does not have."""

    @property
    def source(self) -> Edition:
        return self.catalog.editions[self.folder.version.name]

    @property
    def _keeps_outside_files(self) -> bool:
        """Whether the target is a Docusaurus release with its own copies of what `docs/` names outside."""
        is_frozen = self.target.version.base != self.settings.root
        is_from_docs = self.source.version.unreleased and not self.folder.language
        return self.settings.dialect == "docusaurus" and is_frozen and is_from_docs

    def adapt(self, old: str, new: str, path: str, own_path: str) -> str:
        """Spell the edited text's new links as they must be from `own_path` in the target."""
        if not path.lower().endswith(ANY_MARKDOWN):
            return new
        rewrites = []
        for written, start in self._new_relative_links(old, new):
            spelled = self._link(unquote(written), path, own_path)
            if spelled and new.startswith(written, start):
                rewrites.append((Span(start, start + len(written)), spelled))
        self._includes(old, new, path, own_path)
        return replace_spans(new, rewrites)

    def _new_relative_links(self, old: str, new: str) -> Iterator[tuple[str, int]]:
        """Give each one's path and offset. That takes rendering the page, which most edits are spared."""
        if not any(_MAY_HOLD_A_LINK.search(line) for line in set(lines_of(new)) - set(lines_of(old))):
            return
        known = {urls.cut(link.destination)[0] for link in self.find_links(old)}
        for link in self.find_links(new):
            written = urls.cut(link.destination)[0]
            if written and written not in known and urls.is_local(written) and written[0] not in "/@":
                yield written, link.span.start

    def _link(self, written: str, path: str, own_path: str) -> str | None:
        """Say how to write a link instead, if it would lead elsewhere in the target."""
        aimed, reached = urls.join(path, written), urls.join(own_path, written)
        if aimed not in self.source.files and written in self.source.pages:
            aimed = reached = written  # Docusaurus also looks from the version's folder.
        if aimed in self.arriving:
            return _spelled(self.arriving[aimed], own_path) if reached != self.arriving[aimed] else None
        if aimed in self.source.pages:
            copies = self.catalog.copies(self.source.version.name, aimed).get(self.target.version.name, [])
            paths = [page.source.path for page in copies]
            if not paths:
                self.missing.append(written)
            return _spelled(paths[0], own_path) if paths and reached not in paths else None
        if aimed.startswith("../") and self._keeps_outside_files:
            return _spelled(aimed, own_path) if reached != aimed else None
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
        if not page or not own:
            return None
        aimed = urls.join(page.url, written)
        is_brought = self._bring(aimed, aimed)
        return (
            quote(urls.relative(aimed, own.url))
            if is_brought and urls.join(own.url, written) != aimed
            else None
        )

    def _includes(self, old: str, new: str, path: str, own_path: str) -> None:
        """Note the partials and snippets that the edit starts to include."""
        if self.settings.dialect == "docusaurus":
            for module in sorted(set(imports_of(new)) - set(imports_of(old))):
                if module.startswith("."):
                    self._bring(urls.join(path, module), urls.join(own_path, module), is_included=True)
            if not self._keeps_outside_files:
                return
        source, target = self.source.version, self.target.version
        docs = disk.relative(source.folder, source.base)

        def read(name: str) -> bytes | None:
            return None if (source.base / name).is_dir() else self.history.read(source.base / name)

        find = (
            named_files if self.settings.dialect == "docusaurus" else partial(included_files, self.settings)
        )
        before, after = (find(docs, {f"{docs}/{path}": text.encode()}, read) for text in (old, new))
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
        # A release has its own exclusions, and would publish a file that today's hide.
        is_hidden = (
            file.exists() and path not in self.source.files and not (is_included or self.folder.language)
        )
        content = None if file.is_dir() or is_hidden else self.history.read(file)
        if content is None:
            return False
        self.files[place] = path, content
        if is_included and path.lower().endswith(ANY_MARKDOWN) and not place.exists():
            self.files[place] = path, self.adapt("", disk.decode(content, path), path, own_path).encode()
        return True


def _spelled(path: str, start: str) -> str:
    """Write the link to a file from the page at `start`."""
    link = urls.relative(path, start) if not path.startswith("../") else "../" * start.count("/") + path
    return re.sub(r"[ ()%#?]", lambda match: quote(match[0]), link if link.startswith("../") else f"./{link}")
