"""The listener that gives MkDocs a version's files and pages, in either dialect, with their diagrams."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from typing import Any, Protocol

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from docstrata.core import disk
from docstrata.core.workers import beside
from docstrata.dialects.article import Article, PageLink, SearchSection
from docstrata.dialects.documents import document_cache
from docstrata.dialects.html_facts import links_and_anchors
from docstrata.engine.files import with_theme_files
from docstrata.engine.job import Job
from docstrata.engine.result import Footprint
from docstrata.sources import model
from docstrata.sources.model import Source
from docstrata.sources.reads import Reads
from docstrata.theme.defaults import chosen_theme

PAGES = "docstrata/pages"
"""The name under which this listener is among the plugins."""
FIRST, LAST = 1000, -1000
"""Priorities beyond those that MkDocs recommends to plugins."""


class Dialect(Protocol):
    """What differs between the two dialects within the loop."""

    def remembering(self) -> AbstractContextManager[None]: ...

    def files(self, config: MkDocsConfig) -> list[File]: ...

    def navigation(self, nav: Navigation, files: Files, config: MkDocsConfig) -> Navigation: ...

    def sidebar_of(self, page: Page, nav: Navigation) -> Navigation: ...

    def nav_links(self, nav: Navigation) -> tuple[PageLink, ...]: ...

    def prepare(self, page: Page) -> None:
        """Make the page read and render itself through the cache."""

    def render_ahead(self, page: model.Page) -> None:
        """Put a page into the cache."""

    def give_title(self, page: Page) -> None:
        """Give a page that is not wanted as much as the sidebar shows of it."""

    def article(self, page: Page) -> Article:
        """Return the page as it was just rendered."""

    def sections(self, page: Page, html: str) -> tuple[SearchSection, ...]: ...


class Pages:
    def __init__(self, job: Job, config: MkDocsConfig, copied: Mapping[str, Source] | None = None) -> None:
        """`copied` are further files to put among the version's own."""
        self._job, self._copied = job, {**job.theme_files, **(copied or {})}
        self._dialect = _dialect(job, config)
        self._nav = Navigation([], [])
        self._rendering_ahead = ExitStack()
        self._taken_reads: Reads = {}
        self._reads_of: dict[str, tuple[str, ...]] = {}
        self._searchable: set[str] = set()
        self.articles: dict[str, Article] = {}
        """Each page as it was rendered, before any plugin changed its HTML, by the path of its output."""

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """Keep the remembered steps in place while the loop runs."""
        try:
            with self._dialect.remembering(), self._rendering_ahead:
                yield
        finally:
            self._job.reads.update(self._taken_reads)

    @event_priority(FIRST)
    def on_files(self, files: Files, config: MkDocsConfig) -> Files:
        return with_theme_files(self._job, config, self._dialect.files(config), files, self._copied)

    @event_priority(FIRST)
    def on_nav(self, nav: Navigation, config: MkDocsConfig, files: Files) -> Navigation:
        nav = self._dialect.navigation(nav, files, config)
        if self._job.only_pages is not None:
            self._leave_out_other_pages(files, self._job.only_pages)
        return nav

    @event_priority(LAST)
    def on_pre_page(self, page: Page, config: MkDocsConfig, files: Files) -> None:
        if self._job.has_spare_core and not self.articles:
            self._rendering_ahead.enter_context(beside(self._render_from_the_end))
        self._take_reads()
        self._dialect.prepare(page)

    @event_priority(FIRST)
    def on_page_content(self, html: str, page: Page, config: MkDocsConfig, files: Files) -> str:
        article = self.articles[page.file.dest_uri] = self._dialect.article(page)
        self._reads_of[page.file.dest_uri] = self._take_reads()
        return article.html

    @event_priority(FIRST)
    def on_page_context(self, context: Any, page: Page, config: MkDocsConfig, nav: Navigation) -> None:
        self._nav = self._nav or nav
        context["nav"] = self._dialect.sidebar_of(page, nav)

    def nav_links(self) -> tuple[PageLink, ...]:
        return self._dialect.nav_links(self._nav)

    def footprint(self, page: Page) -> Footprint:
        path = page.file.dest_uri
        article = self.articles[path]
        effects = article.findings, sorted(article.shared), self._reads_of[path], path in self._searchable
        return Footprint(article.title, page.meta, disk.digest(repr((article.title, page.meta, effects))))

    def search_sections(self, page: Page) -> tuple[SearchSection, ...]:
        """Cut the page as it is now into the sections of the search index."""
        if sections := self._sections(page):
            self._searchable.add(page.file.dest_uri)
        return sections

    def _sections(self, page: Page) -> tuple[SearchSection, ...]:
        html, article = page.content or "", self.articles.get(page.file.dest_uri)
        if article and article.html == html and article.sections is not None:
            return article.sections
        settings = self._job.settings
        language = chosen_theme(settings).get("language")
        slot = f"search/{settings.dialect}/{language}/{page.title}/{disk.digest(html)}"
        return document_cache(self._job.cache.folder).remember(
            slot, "", lambda: self._dialect.sections(page, html)
        )

    def final_article(self, page: Page) -> Article:
        """Return the page with the links and anchors that plugins have added since it was rendered."""
        html = page.content or ""
        first = self.articles.get(page.file.dest_uri) or Article("", None, (), frozenset(), ())
        if html == first.html:
            return first
        found, anchors = links_and_anchors(html)
        known = {(link.href, link.kind): link for link in first.links}
        links = tuple(known.get((href, kind)) or PageLink(href, href, kind) for href, kind, _ in found)
        return replace(first, html=html, anchors=anchors, links=links)

    def _render_from_the_end(self) -> None:
        """Render each page's source text. The loop finds the result wherever no plugin changes that text."""
        for page in reversed(list(self._job.edition.pages.values())):
            self._dialect.render_ahead(page)

    def _leave_out_other_pages(self, files: Files, wanted: frozenset[str]) -> None:
        every_page = files.documentation_pages

        def wanted_pages(**options: Any) -> list[File]:
            return [file for file in every_page(**options) if file.src_uri in wanted]

        for file in every_page():
            if file.page and file.src_uri not in wanted:
                self._dialect.give_title(file.page)
        files.documentation_pages = wanted_pages  # type: ignore[method-assign]

    def _take_reads(self) -> tuple[str, ...]:
        """Return the files that were read since the last call. They are put back when the loop ends."""
        if self._job.is_observed:
            return ()
        reads = self._job.reads
        taken = tuple(sorted(reads))
        self._taken_reads |= reads
        reads.clear()
        return taken


def _dialect(job: Job, config: MkDocsConfig) -> Dialect:
    if job.settings.dialect == "docusaurus":
        from docstrata.engine.docusaurus_pages import DocusaurusPages

        return DocusaurusPages(job)

    from docstrata.engine.python_markdown.structure import MarkdownPages

    return MarkdownPages(job, config)
