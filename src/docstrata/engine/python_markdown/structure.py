"""A version in the mkdocs dialect within the loop: its files, its navigation, and how a page renders."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import pages as mkdocs_pages
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Link, Navigation
from mkdocs.structure.pages import Page

from docstrata.core import data
from docstrata.dialects.article import Article, PageLink, SearchSection
from docstrata.dialects.documents import document_cache
from docstrata.dialects.mkdocs.edition import own_config
from docstrata.dialects.mkdocs.highlighting import remembered_highlighting
from docstrata.engine.articles import with_diagrams
from docstrata.engine.edit_links import edit_url
from docstrata.engine.files import own_files
from docstrata.engine.job import Job
from docstrata.engine.layout.contents import read_back, table_of_contents
from docstrata.engine.navigation import all_entries
from docstrata.engine.python_markdown.articles import MarkdownArticles
from docstrata.engine.python_markdown.search import sections_of
from docstrata.sources import model
from docstrata.sources.model import Source

_STOCK_RENDER = Page.render
_PLAIN_HEADING = re.compile(r"\n*# ([^\W_]++(?>(?:[ -]|[,:] )[^\W_]++)*+) *\n(?:\n|\Z)")
_NO_SIDEBAR = Navigation([], [])


class MarkdownPages:
    def __init__(self, job: Job, config: MkDocsConfig) -> None:
        self._job, self._config = job, config
        self._articles = MarkdownArticles(job, config)
        self._rendered: Article | None = None

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """Remember code blocks while the loop runs.

        Foreign code has a new process each time, so its code blocks are remembered on disk.
        """
        store = document_cache(self._job.cache.folder) if self._job.runs_foreign_code else None
        with remembered_highlighting(store, self._articles.code_key):
            yield

    def files(self, config: MkDocsConfig) -> list[File]:
        return own_files(self._job, config)

    def navigation(self, nav: Navigation, files: Files, config: MkDocsConfig) -> Navigation:
        job = self._job
        for path, source in {**job.edition.unpublished, **job.edition.files}.items():
            file = files.src_uris.get(path)
            is_wanted = job.only_pages is None or path in job.only_pages
            if file and file.page and file.edit_uri == path and is_wanted:
                file.page.edit_url = edit_url(job, config, source)
        return nav

    def sidebar_of(self, page: Page, nav: Navigation) -> Navigation:
        return nav if self._job.version.name else _NO_SIDEBAR

    def nav_links(self, nav: Navigation) -> tuple[PageLink, ...]:
        links = [entry for entry in all_entries(nav) if isinstance(entry, Link)]
        file = own_config(self._job.settings, self._job.version).file if links else ""
        return tuple(PageLink(link.url, link.url, "link", file) for link in links)

    def prepare(self, page: Page) -> None:
        source = self._job.edition.files.get(page.file.src_uri)
        if source and not self._job.runs_foreign_code:
            # The version's key was made from this very text, which a save may have changed since.
            page.file.content_string = source.digested_text()
            page.file.abs_src_path = source.location
        page.render = partial(self._render, page, page.render)  # type: ignore[method-assign]

    def render_ahead(self, page: model.Page) -> None:
        self._articles.render_ahead(page)

    def give_title(self, page: Page) -> None:
        if known := self._job.footprints.get(page.file.src_uri):
            page.markdown, page.meta, page._title_from_render = "", dict(known.meta), known.title
            return
        if not (source := self._job.edition.pages.get(page.file.src_uri)):
            return
        page.markdown, page.meta = "", dict(source.meta)
        if "title" in vars(page) or "title" in page.meta:
            return
        title = _plain_title(source.source)
        if title is None or "baselevel" in repr(self._config.mdx_configs):
            self.prepare(page)
            page.read_source(self._config)
            title = self._articles.rendered(source.source.path, page.markdown or "").document.title
        page._title_from_render = title

    def article(self, page: Page) -> Article:
        article, self._rendered = self._rendered, None
        if article is None or article.html != page.content:
            article = read_back(page, {})
        return with_diagrams(self._job, page.file.src_uri, unquote(page.url), article)

    def sections(self, page: Page, html: str) -> tuple[SearchSection, ...]:
        return sections_of(html)

    def _render(self, page: Page, own: Callable[..., None], config: MkDocsConfig, files: Files) -> None:
        """Render the page in MkDocs' place. `own` is its own method, which a plugin may have replaced."""
        del page.render
        if getattr(own, "__func__", None) is _STOCK_RENDER and self._articles.is_pure(config):
            self._rendered = self._from_cache(page, config, files)
        else:
            self._rendered = self._through_mkdocs(page, own, config, files)

    def _from_cache(self, page: Page, config: MkDocsConfig, files: Files) -> Article:
        """Take the HTML that any version has made of this text, and resolve its links for this one."""
        path = page.file.src_uri
        document, sections, fixed = self._articles.rendered(path, page.markdown or "")
        resolver = mkdocs_pages._RelativePathTreeprocessor(page.file, files, config)
        links = [
            PageLink(url, _resolved(resolver.path_to_url, url), kind) for url, kind, _ in document.references
        ]
        page.content = document.html(link.href for link in links)
        page.toc = table_of_contents(document.headings, as_written=True)
        page._title_from_render = document.title
        page.present_anchor_ids, page.links_to_anchors = set(document.anchors), resolver.links_to_anchors
        links += [PageLink(url, url, kind) for url, kind, _ in fixed]
        findings = self._articles.placed(path, document.findings)
        return Article(
            page.content,
            document.title,
            document.headings,
            document.anchors,
            tuple(links),
            sections,
            {},
            findings,
        )

    def _through_mkdocs(
        self, page: Page, own: Callable[..., None], config: MkDocsConfig, files: Files
    ) -> Article:
        """Render the page through MkDocs' own method.

        A foreign extension may read or register anything while it runs, so it must run.
        """
        resolver: Any = mkdocs_pages._RelativePathTreeprocessor
        resolve, written = resolver.path_to_url, dict[str, str]()

        def noting(processor: Any, url: str) -> str:
            href = _resolved(partial(resolve, processor), url)
            written.setdefault(href, url)
            return href

        path, text, names = page.file.src_uri, page.markdown, config.markdown_extensions
        snippets, extensions = self._articles.extensions(path, config)
        page.markdown = self._job.diagrams.markdown(text or "")
        resolver.path_to_url, config.markdown_extensions = noting, extensions
        try:
            own(config, files)
        finally:
            resolver.path_to_url, config.markdown_extensions, page.markdown = resolve, names, text
        return replace(read_back(page, written), findings=self._articles.placed(path, snippets.missing))


def _resolved(resolve: Callable[[str], str], url: str) -> str:
    try:
        return resolve(url)
    except ValueError:
        return url  # It is malformed, which the link checker reports.


@lru_cache(maxsize=4096)
def _plain_title(source: Source) -> str | None:
    """Return the heading with which a page opens, if it holds nothing that an extension could change."""
    text = source.digested_text()
    match = _PLAIN_HEADING.match(text, data.body_start(text))
    return match[1] if match else None
