"""What the plugin does at each of MkDocs' events, for one version."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from urllib.parse import quote, unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import pages as mkdocs_pages
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from docstrata.engine.articles import Article, with_diagrams
from docstrata.engine.documents import Documents
from docstrata.engine.docusaurus.articles import DocusaurusArticles
from docstrata.engine.docusaurus.structure import DocPage, navigations
from docstrata.engine.edit_links import edit_url
from docstrata.engine.html_facts import links_and_anchors
from docstrata.engine.job import Job
from docstrata.engine.layout.contents import headings_of
from docstrata.engine.python_markdown.extensions import Extensions
from docstrata.engine.python_markdown.navigation import nav_links
from docstrata.engine.result import PageLink


class Events:
    def __init__(self, job: Job, copies_static: bool = False) -> None:
        self.job = job
        self.articles: dict[str, Article] = {}
        self.pages: dict[str, Page] = {}
        self.nav_links: tuple[PageLink, ...] = ()
        self._copies_static = copies_static
        self._is_docusaurus = job.settings.dialect == "docusaurus"
        self._sidebars: dict[str, Navigation] = {}
        self._written: dict[tuple[str, str], str] = {}

    @contextmanager
    def configured(self, config: MkDocsConfig) -> Iterator[None]:
        extensions = Extensions(self.job, config)
        config.update(markdown_extensions=extensions.names, mdx_configs=extensions.options)
        resolver: Any = mkdocs_pages._RelativePathTreeprocessor
        resolve = resolver.path_to_url

        def noting(processor: Any, url: str) -> str:
            try:
                href: str = resolve(processor, url)
            except ValueError:
                href = url  # Malformed; the link checker says so.
            self._written.setdefault((processor.file.src_uri, href), url)
            return href

        resolver.path_to_url = noting
        try:
            yield
        finally:
            resolver.path_to_url = resolve

    def files(self, files: Files, config: MkDocsConfig) -> None:
        job = self.job
        if self._is_docusaurus:
            for file in [file for file in files if file.src_dir == config.docs_dir]:
                files.remove(file)
            articles = DocusaurusArticles(job, Documents(job.cache))
            pages = {path: DocPage(page, articles, config) for path, page in job.edition.pages.items()}
            for page in pages.values():
                files.append(page.file)
            self._sidebars, self.nav_links = navigations(articles, pages), articles.nav_links()
        for source in [*job.lent.values(), *(job.static.values() if self._copies_static else ())]:
            if (present := files.get_file_from_path(source.path)) and present.src_dir != config.docs_dir:
                files.remove(present)
            if not files.get_file_from_path(source.path):
                file = File(source.path, None, config.site_dir, False, dest_uri=source.path)
                file.abs_src_path = source.location
                file.is_documentation_page = lambda: False  # type: ignore[method-assign]
                files.append(file)

    def navigation(self, nav: Navigation, files: Files, config: MkDocsConfig) -> Navigation:
        """Plugins see the longest sidebar."""
        for path, source in self.job.edition.pages.items() if not self._is_docusaurus else ():
            if (file := files.get_file_from_path(path)) and file.page and file.edit_uri == path:
                file.page.edit_url = edit_url(self.job, config, source.source)
        self._main = max(self._sidebars.values(), key=lambda sidebar: len(sidebar.pages), default=nav)
        return self._main

    def markdown(self, text: str) -> str:
        return text if self._is_docusaurus else self.job.diagrams.markdown(text)

    def content(self, html: str, page: Page) -> str:
        path = page.file.src_uri
        self.pages[path] = page
        if isinstance(page, DocPage):
            self.articles[path] = page.article
            return html
        self.articles[path] = with_diagrams(
            self.job, path, unquote(page.url), self._read(html, page), lambda _: ()
        )
        return self.articles[path].html

    def context(self, context: dict[str, Any], page: Page) -> None:
        job, path = self.job, page.file.src_uri
        if not self._is_docusaurus and path == next(iter(self.pages)):
            self.nav_links = nav_links(job, context["nav"])
        if page.canonical_url and path in job.canonical:
            page.canonical_url = job.settings.site_url + quote(job.canonical[path])
        if not job.version.name and not self._is_docusaurus:
            context["nav"] = Navigation([], [])
        elif self._sidebars.get(path, self._main) is not self._main:
            context["nav"] = self._sidebars[path]

    def final_article(self, page: Page) -> Article:
        """Plugins may have added links and anchors since the page was rendered."""
        first = self.articles[page.file.src_uri]
        if page.content == first.html:
            return first
        last = self._read(page.content or "", page)
        known = {(link.href, link.kind): link for link in first.links}
        links = tuple(known.get((link.href, link.kind), link) for link in last.links)
        return replace(first, html=last.html, anchors=last.anchors, links=links)

    def _read(self, html: str, page: Page) -> Article:
        path = page.file.src_uri
        found, anchors = links_and_anchors(html)
        links = tuple(PageLink(self._written.get((path, href), href), href, kind) for href, kind, _ in found)
        return Article(html, page._title_from_render, page.meta, tuple(headings_of(page.toc)), anchors, links)
