"""The page loop for sites whose inputs the cache can see: no plugin is there to be told of each step."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote

import jinja2
from mkdocs.structure.files import File, Files, file_sort_key, set_exclusions
from mkdocs.structure.nav import Navigation, get_navigation
from mkdocs.structure.pages import Page

from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings
from docstrata.engine import config as configuration
from docstrata.engine.articles import Article
from docstrata.engine.composed import Composed
from docstrata.engine.documents import Documents
from docstrata.engine.edit_links import edit_url
from docstrata.engine.front_matter import front_matter_failure
from docstrata.engine.job import Job
from docstrata.engine.layout.assets import theme_assets
from docstrata.engine.layout.changes import changes_page
from docstrata.engine.layout.contents import table_of_contents
from docstrata.engine.layout.pages import Layout
from docstrata.engine.layout.urls import Linker
from docstrata.engine.logs import logged
from docstrata.engine.overrides import override_files, template_failure
from docstrata.engine.search_index import SearchIndex
from docstrata.sources import model
from docstrata.theme.paths import CHANGES_FILE, SEARCH_INDEX

_SEARCH_ATTRIBUTE = re.compile(r'\s?data-search-\w+="[^"]+"')
Shown = tuple[Page, Navigation, Article]


class Tuned:
    """MkDocs' configuration and Material's templates, loaded once for all versions."""

    def __init__(self, settings: Settings, cache: Cache, documents: Documents) -> None:
        self._documents = documents
        self.config, self._findings = configuration.load(settings, str(cache.folder / "unused"))
        self._layout = Layout(self.config, cache)
        self._assets = theme_assets(cache, settings.to_top + settings.prefix)
        self._overrides = override_files(settings, cache)
        search: Any = self.config.plugins.get("material/search")
        try:
            self._search = SearchIndex(search, self.config) if search and search.config.enabled else None
        except jinja2.TemplateError as error:
            raise template_failure(settings, error, settings.file.name) from None

    def compile(self) -> None:
        """Before workers are forked, so that they need not. Composing reports a faulty template."""
        with suppress(jinja2.TemplateError, UnicodeError):
            self._layout.compile()

    def compose(self, job: Job, output: Composed, only: str | None = None) -> None:
        """`only` is the path of one page, which a preview wants without the rest of its version."""
        config = self.config
        # The user's templates may read anything of any page.
        needed = None if config.theme.custom_dir else only
        configuration.point_at(job, config)
        output.shared |= self._assets.shared()
        output.add_sources([*self._overrides, *job.lent.values()])
        with logged(lambda _: (job.settings.file.name, 1)) as findings:
            read = self._docusaurus if job.settings.dialect == "docusaurus" else self._mkdocs
            shown = list(read(job, output, needed))
        output.findings += [*self._findings, *findings]
        linker = Linker(job, self._assets.folder, self._assets.files)
        linker.keep(set(output.files))
        self._layout.start(job, linker, [page.file for page, _, _ in shown])
        name = job.settings.file.name
        try:
            output.not_found = None if only else Blob.of(self._layout.not_found())
            for page, nav, article in shown:
                path = page.file.src_uri
                if only not in (None, path):
                    continue
                name = job.edition.pages[path].source.name
                if page.canonical_url and path in job.canonical:
                    page.canonical_url = job.settings.site_url + quote(job.canonical[path])
                if self._search and "data-search-" in article.html:
                    page.content = _SEARCH_ATTRIBUTE.sub("", article.html)
                title = str(page.meta.get("title") or article.title or page.title)
                html = self._layout.page(page, nav)
                output.add_page(path, page.file.dest_uri, unquote(page.url), title, article, html)
            if job.version.name and not only and CHANGES_FILE not in output.files:
                main = max((nav for _, nav, _ in shown), key=lambda nav: len(nav.pages), default=_NO_SIDEBAR)
                output.add(CHANGES_FILE, self._layout.page(changes_page(job, config), main))
            for path, content in self._layout.extra_files.items():
                output.add(path, content)
            if self._search and not only:
                output.add(SEARCH_INDEX, self._search.of((page, article) for page, _, article in shown))
        except Exception as error:
            if isinstance(error, Failure | OSError) and not isinstance(error, jinja2.TemplateError):
                raise
            raise front_matter_failure(job, error) or template_failure(job.settings, error, name) from None
        finally:
            self._layout.finish()

    def _docusaurus(self, job: Job, output: Composed, only: str | None) -> Iterator[Shown]:
        from docstrata.engine.docusaurus.articles import DocusaurusArticles
        from docstrata.engine.docusaurus.structure import DocPage, navigations

        articles = DocusaurusArticles(job, self._documents)
        pages = {path: DocPage(page, articles, self.config) for path, page in job.edition.pages.items()}
        output.nav_links = articles.nav_links()
        for path, nav in navigations(articles, pages).items():
            if only in (None, path):
                pages[path].show(article := articles.article(pages[path].source))
                yield pages[path], nav, article

    def _mkdocs(self, job: Job, output: Composed, only: str | None) -> Iterator[Shown]:
        from docstrata.engine.python_markdown.articles import MarkdownArticles
        from docstrata.engine.python_markdown.navigation import nav_links
        from docstrata.engine.python_markdown.titles import plain_title

        config, edition = self.config, job.edition
        listed, files = self._files(job)
        output.add_sources(edition.files[f.src_uri] for f in listed if not f.is_documentation_page())
        nav = get_navigation(files, config)
        output.nav_links = nav_links(job, nav)
        articles = MarkdownArticles(job, self._documents, config)
        for file in files.documentation_pages():
            source, page = edition.pages[file.src_uri], file.page
            assert page is not None
            page.markdown = ""
            if only not in (None, file.src_uri):
                # The sidebar needs a title, and only one that nothing else gives needs the page rendered.
                page.meta = dict(source.meta)
                if "title" in vars(page) or "title" in source.meta:
                    continue
                if "baselevel" not in repr(config.mdx_configs) and (title := plain_title(source.source)):
                    page._title_from_render = title
                else:
                    document, _, meta, _ = self._documents.get(articles, source)
                    page.meta, page._title_from_render = dict(meta), document.title
                continue
            article = articles.article(source, files)
            page.edit_url = edit_url(job, config, source.source)
            if config.theme.custom_dir:
                page.read_source(config)
            page.meta, page.content, page._title_from_render = dict(article.meta), article.html, article.title
            page.toc = table_of_contents(article.headings)
            yield page, nav if job.version.name else _NO_SIDEBAR, article

    def markdown_articles(self, job: Job) -> Callable[[model.Page], Article]:
        """For single pages in the mkdocs dialect, with no navigation or template."""
        from docstrata.engine.python_markdown.articles import MarkdownArticles

        configuration.point_at(job, self.config)
        articles, (_, files) = MarkdownArticles(job, self._documents, self.config), self._files(job)

        def article(page: model.Page) -> Article:
            with logged(lambda _: (job.settings.file.name, 1)):
                return articles.article(page, files)

        return article

    def _files(self, job: Job) -> tuple[list[File], Files]:
        """The version's own files, and those together with the ones that it borrows."""
        config, edition = self.config, job.edition
        unlisted = [
            File(path, config.docs_dir, config.site_dir, config.use_directory_urls) for path in edition.files
        ]
        listed = [
            file for file in unlisted if file.src_uri in edition.pages or not file.is_documentation_page()
        ]
        paths = dict.fromkeys(source.path for source in (*self._overrides, *job.lent.values()))
        borrowed = [File(path, None, config.site_dir, False) for path in paths if path not in edition.files]
        files = Files([*sorted(listed, key=file_sort_key), *borrowed])
        set_exclusions(files, config)
        return listed, files


_NO_SIDEBAR = Navigation([], [])
