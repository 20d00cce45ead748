"""A version in the docusaurus dialect as MkDocs' files, pages and navigation."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from html import escape
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page

from docstrata.core import data, urls
from docstrata.dialects.article import Article, PageLink, SearchSection
from docstrata.dialects.docusaurus.articles import DocusaurusArticles
from docstrata.dialects.docusaurus.layout.routes import is_set
from docstrata.dialects.docusaurus.search import sections_of
from docstrata.engine.articles import with_diagrams
from docstrata.engine.edit_links import edit_url
from docstrata.engine.job import Job
from docstrata.engine.layout.contents import read_back, table_of_contents
from docstrata.engine.navigation import all_entries
from docstrata.sources import model


class DocFile(File):
    def is_documentation_page(self) -> bool:
        return True


class DocPage(Page):
    is_index = False
    """Whether it is a category's own page, whatever its file is called."""

    def __init__(
        self, job: Job, source: model.Page, articles: DocusaurusArticles, config: MkDocsConfig
    ) -> None:
        destination = urls.file_of(source.url)
        file = DocFile(source.source.path, config.docs_dir, config.site_dir, True, dest_uri=destination)
        file.inclusion = InclusionLevel.NOT_IN_NAV
        # Plugins that ask git about a page need its path in the work tree. A translation has none there.
        is_in_work_tree = job.work_tree and source.source.name == f"{job.version.label}/{source.source.path}"
        if not is_in_work_tree:
            file.abs_src_path = source.source.location or None
        file.edit_uri = None
        if not source.source.location:
            file.content_string = job.edition.text_of(source)
        super().__init__(articles.label(model.NavItem(page=source.source.path)), file, config)
        self.source, self._job, self._articles, self._config = source, job, articles, config
        self.meta = _meta(source, articles.title(source))
        if "custom_edit_url" in source.meta:
            url = source.meta["custom_edit_url"]
            self.edit_url = url and escape(str(url))

    def read_source(self, config: MkDocsConfig) -> None:
        if not self._job.is_observed:
            # The rendered page is found by the digest of its file, so nobody needs the text.
            self._front_matter = self.markdown = self._own_text = ""
            return
        text = config.plugins.on_page_read_source(page=self, config=config)
        is_moved = self.file.abs_src_path != (self.source.source.location or None)
        if text is None and is_moved:
            text = self.file.content_string
        self._own_text = self._job.edition.text_of(self.source)
        text = self._own_text if text is None else text
        start = data.body_start(text)
        self._front_matter, self.markdown = text[:start], text[start:]

    def render(self, config: MkDocsConfig, files: Files) -> None:
        text = self._front_matter + (self.markdown or "")
        article = self._articles.article(self.source, None if text == self._own_text else text)
        article = with_diagrams(self._job, self.source.source.path, self.source.url, article)
        self.article, self.content = article, article.html
        if self._job.links_only:
            return
        if "custom_edit_url" not in self.source.meta:
            self.edit_url = edit_url(self._job, self._config, self.source.source)
        low, high = (self.meta.get(f"toc_{end}_heading_level") for end in ("min", "max"))
        levels = range(max(low, 2) if type(low) is int else 2, min(high, 6) + 1 if type(high) is int else 4)
        self.toc = table_of_contents(heading for heading in article.headings if heading.level in levels)
        self.present_anchor_ids = set(article.anchors)


class DocusaurusPages:
    """The docusaurus dialect within the loop."""

    def __init__(self, job: Job) -> None:
        self._job, self._articles = job, DocusaurusArticles(job, job.links_only)
        self._articles.titles |= {path: known.title or "" for path, known in job.footprints.items()}
        self._pages: dict[str, DocPage] = {}
        self._sidebars: dict[str, Navigation] = {}
        self._longest = Navigation([], [])

    def remembering(self) -> AbstractContextManager[None]:
        return nullcontext()

    def render_ahead(self, page: model.Page) -> None:
        self._articles.render_ahead(page)

    def files(self, config: MkDocsConfig) -> list[File]:
        """Only the pages are among them, as their images go to the shared folder."""
        self._pages = {
            path: DocPage(self._job, page, self._articles, config)
            for path, page in self._job.edition.pages.items()
        }
        return [page.file for page in self._pages.values()]

    def navigation(self, nav: Navigation, files: Files, config: MkDocsConfig) -> Navigation:
        """MkDocs has one navigation, so plugins see the longest sidebar."""
        self._sidebars = _navigations(self._articles, self._pages)
        self._longest = max(self._sidebars.values(), key=lambda sidebar: len(sidebar.pages), default=nav)
        return self._longest

    def sidebar_of(self, page: Page, nav: Navigation) -> Navigation:
        own = self._sidebars.get(page.file.src_uri, self._longest)
        return nav if own is self._longest else own

    def nav_links(self, nav: Navigation) -> tuple[PageLink, ...]:
        return self._articles.nav_links()

    def prepare(self, page: Page) -> None:
        """A `DocPage` goes through the cache by itself."""

    def give_title(self, page: Page) -> None:
        """A `DocPage` has its title from the start."""

    def article(self, page: Page) -> Article:
        """A page that a plugin added is MkDocs' own, and has been rendered by Python-Markdown."""
        return page.article if isinstance(page, DocPage) else read_back(page, {})

    def sections(self, page: Page, html: str) -> tuple[SearchSection, ...]:
        return self._articles.for_search(sections_of(html), str(page.meta.get("title", page.title)))


def _navigations(articles: DocusaurusArticles, pages: dict[str, DocPage]) -> dict[str, Navigation]:
    """Return the sidebar that each page shows, by the page's path."""
    sidebars = articles.tree.edition.sidebars
    owners: dict[str, str] = {}

    def convert(items: Sequence[model.NavItem], sidebar: str) -> list[StructureItem]:
        return [entry for item in items if (entry := one(item, sidebar))]

    def one(item: model.NavItem, sidebar: str) -> StructureItem | None:
        label = articles.label(item)
        own: Any = Link(label, escape(articles.href_of(item))) if item.page is not None or item.href else None
        if item.page is not None and not item.borrowed and item.page not in owners:
            owners[item.page], own = sidebar, pages[item.page]
            own.title = label
        if not item.children:
            return own  # type: ignore[no-any-return]
        if own:
            own.is_index = True
        section: Any = Section(label, [*filter(None, [own]), *convert(item.children, sidebar)])
        section.expanded = item.expanded
        return section  # type: ignore[no-any-return]

    # Of several sidebars that hold a page, Docusaurus shows the last.
    built = {name: _navigation(convert(sidebars[name], name)) for name in reversed(list(sidebars))}
    _choose_neighbours(pages)
    empty = Navigation([], [])
    return {
        path: built.get(str(page.meta.get("displayed_sidebar", owners.get(path))), empty)
        for path, page in pages.items()
    }


def _choose_neighbours(pages: dict[str, DocPage]) -> None:
    """Front matter may name another page for the links at the foot, or none."""
    by_id = {page.source.id: page for page in pages.values()}
    for page in pages.values():
        for key, side in (("pagination_prev", "previous_page"), ("pagination_next", "next_page")):
            if key in page.meta:
                setattr(page, side, by_id.get(str(page.meta[key])))


def _navigation(items: list[StructureItem]) -> Navigation:
    entries = all_entries(items)
    for entry in entries:
        for child in entry.children or ():
            child.parent = entry
    pages = [entry for entry in entries if isinstance(entry, Page)]
    for page, previous, following in zip(pages, [None, *pages], [*pages[1:], None], strict=False):
        page.previous_page, page.next_page = previous, following
    return Navigation(items, pages)


def _meta(page: model.Page, title: str) -> dict[str, Any]:
    """Front matter as Material reads it. Material writes these values into the page unescaped."""
    meta = {key: value for key, value in page.meta.items() if key not in ("icon", "status", "subtitle")}
    meta |= {key: escape(str(meta[key])) for key in ("description", "author") if meta.get(key)}
    meta["title"] = title
    # Docusaurus ignores these keys, so a site may use them for something else.
    fits = {
        "search": isinstance(meta.get("search"), dict),
        "hide": isinstance(meta.get("hide"), list | str),
        "template": str(meta.get("template")).endswith(".html"),
    }
    meta = {key: value for key, value in meta.items() if fits.get(key, True)}
    if is_set(meta, "hide_table_of_contents"):
        meta["hide"] = ["toc"]
    if is_set(meta, "unlisted"):
        meta["search"] = {"exclude": True}
    if isinstance(tags := meta.get("tags"), list):
        meta["tags"] = [escape(str(tag.get("label", "") if isinstance(tag, dict) else tag)) for tag in tags]
    return meta
