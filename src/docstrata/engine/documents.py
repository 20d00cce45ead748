"""Each distinct page is rendered once, for all versions and all builds."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.dialects.model import Document, Reference
from docstrata.engine.job import Job
from docstrata.sources.model import Page
from docstrata.theme.markdown import markdown_of

DOCUMENTS = "documents"


class SearchSection(NamedTuple):
    id: str | None
    title: str | None
    """None takes the page's title."""
    text: str


class Rendered(NamedTuple):
    document: Document
    sections: tuple[SearchSection, ...]
    meta: Mapping[str, Any] = {}
    """As MkDocs reads it, in the mkdocs dialect."""
    fixed: tuple[Reference, ...] = ()
    """URLs that stay as they were written."""


class Renderer(Protocol):
    """A dialect, set up for one version."""

    job: Job
    key: str
    """Stands for the settings that a rendered page depends on."""

    def render(self, page: Page, text: str) -> Rendered: ...

    def digest_of(self, page: Page, origin: str) -> str | None:
        """What `Document.reads` would hold now for a file that the page includes."""

    def sections(self, html: str) -> tuple[SearchSection, ...]: ...


class Documents:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache.within(DOCUMENTS)

    def get(self, renderer: Renderer, page: Page, text: str | None = None) -> Rendered:
        """`text` stands in for the file's, where a plugin has changed it."""
        slot = self._slot(renderer, page.source.digest if text is None else disk.digest(text))
        while True:
            rendered: Rendered | None = self._cache.load(slot)
            if rendered is None:
                rendered = renderer.render(page, renderer.job.edition.text_of(page) if text is None else text)
                self._cache.save(slot, "", rendered)
                return rendered
            now = {origin: renderer.digest_of(page, origin) for origin in rendered.document.reads}
            if now == rendered.document.reads:
                return rendered
            # The same text with other includes is another document, in a slot named after them.
            slot += repr(now)

    def markdown(self, title: str, html: bytes) -> bytes:
        """An article as Markdown. Versions that show the same article share the work."""
        slot = f"markdown/{disk.digest(html)}/{title}"
        return self._cache.remember(
            slot, "", lambda: markdown_of(title, html.decode()).encode(errors="xmlcharrefreplace")
        )

    def lacks(self) -> Callable[[Renderer, Page], bool]:
        """A quick guess at which pages are new, to share out the work."""
        stored = self._cache.stored()
        return lambda renderer, page: not stored(self._slot(renderer, page.source.digest))

    def _slot(self, renderer: Renderer, digest: str) -> str:
        return f"{renderer.job.settings.dialect}/{renderer.job.draft}/{renderer.key}/{digest}"
