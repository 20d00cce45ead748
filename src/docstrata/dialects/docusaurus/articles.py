"""MDX to HTML in the docusaurus dialect. Nothing here needs MkDocs, so pages render while that loads."""

import posixpath
from dataclasses import replace
from functools import partial
from html import escape
from importlib.util import find_spec
from urllib.parse import quote

from docstrata.core import disk, urls
from docstrata.core.blobs import Blob
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.dialects.article import Article, PageLink, SearchSection
from docstrata.dialects.documents import Rendered, document_cache, remembered
from docstrata.dialects.docusaurus.layout.routes import is_set
from docstrata.dialects.docusaurus.options import markdown_options
from docstrata.dialects.docusaurus.search import by_character, sections_of
from docstrata.dialects.docusaurus.targets import Targets
from docstrata.dialects.model import DOC_CARDS, Reference
from docstrata.sources.model import NavItem, Page, walk
from docstrata.sources.tree import SourceTree


class DocusaurusArticles:
    def __init__(self, tree: SourceTree, links_only: bool) -> None:
        """With `links_only`, code is not highlighted and no search sections are made."""
        self.tree, self._links_only = tree, links_only
        self.targets = Targets(tree)
        self.titles: dict[str, str] = {}
        """The titles that are known so far, by the page's path."""
        self._options = markdown_options(tree.settings)
        self._key = disk.digest(repr((tree.components, self._options, self._links_only)))
        # With jieba installed, Material cuts Chinese into words, which is better.
        theme = tree.settings.config.values.get("theme")
        is_chinese = isinstance(theme, dict) and str(theme.get("language")).startswith("zh")
        self._is_unspaced = is_chinese and not find_spec("jieba")

    def is_rendered(self, page: Page) -> bool:
        return document_cache(self.tree.cache.folder).load(self._slot(page, None)) is not None

    def render_ahead(self, page: Page) -> None:
        self._rendered(page)

    def title(self, page: Page) -> str:
        """Return the page's title, escaped."""
        if (title := page.meta.get("title")) is not None:
            return escape(str(title), quote=False)
        if (path := page.source.path) not in self.titles:
            found = self._rendered(page).document.title
            self.titles[path] = found or escape(posixpath.basename(page.id), quote=False)
        return self.titles[path]

    def for_search(self, sections: tuple[SearchSection, ...], title: str) -> tuple[SearchSection, ...]:
        """Return the sections as the site's language needs them in the search index."""
        if not self._is_unspaced:
            return sections
        first, *rest = sections or [SearchSection(None, None, "")]
        return by_character((first._replace(title=first.title or title), *rest))

    def label(self, item: NavItem) -> str:
        """Return what the sidebar shows, escaped."""
        page = self.tree.edition.pages.get(item.page or "")
        label = item.title if item.title is not None or not page else page.meta.get("sidebar_label")
        return self.title(page) if label is None and page else escape(str(label or ""), quote=False)

    def article(self, page: Page, text: str | None = None) -> Article:
        """Return a page as HTML, with its links resolved.

        `text` stands in for the file's, where a plugin has changed it.
        """
        document, sections, _ = self._rendered(page, text)
        shared: dict[str, Blob] = {}
        links = tuple(
            PageLink(
                ref.destination, self._resolve(page, ref, shared), ref.kind, self._partial(page, ref.origin)
            )
            for ref in document.references
        )
        html, title = document.html(link.href for link in links), self.title(page)
        if document.title is None:
            html = f"<h1{' hidden' * is_set(page.meta, 'hide_title')}>{title}</h1>\n{html}"
        if DOC_CARDS in html:
            html = html.replace(DOC_CARDS, self._cards(page))
        findings = tuple(
            replace(f, file=self._partial(page, f.file) or page.source.name) for f in document.findings
        )
        sections = self.for_search(sections, title)
        return Article(html, title, document.headings, document.anchors, links, sections, shared, findings)

    def href_of(self, item: NavItem) -> str:
        """Return where a sidebar's entry leads, from the version's folder."""
        if item.page is not None:
            return quote(self.tree.edition.pages[item.page].url) or "./"
        if not item.href or not item.href.startswith("/") or not urls.is_local(item.href):
            return item.href or ""
        path, mark, anchor = item.href.partition("#")
        return urls.relative(self.targets.from_site(path), self.tree.version.url) + mark + anchor

    def nav_links(self) -> tuple[PageLink, ...]:
        file = self.tree.version.nav_file
        name = self.tree.settings.name_of(file) if file else self.tree.version.label
        items = (item for sidebar in self.tree.edition.sidebars.values() for item, _ in walk(sidebar))
        return tuple(PageLink(item.href, self.href_of(item), "link", name) for item in items if item.href)

    def _rendered(self, page: Page, text: str | None = None) -> Rendered:
        render, digest_of = partial(self._render, page, text), partial(self._digest_of, page)
        return remembered(self.tree.cache, self._slot(page, text), render, digest_of)

    def _slot(self, page: Page, text: str | None) -> str:
        digest = page.source.digest if text is None else disk.digest(text)
        return f"docusaurus/{self._key}/{self._options.for_page(page.source.path).suffix}/{digest}"

    def _render(self, page: Page, text: str | None) -> Rendered:
        from docstrata.dialects.docusaurus.mdx.render import render

        tree = self.tree
        document = render(
            tree.edition.text_of(page) if text is None else text,
            partial(self._load, page),
            components=tree.components,
            highlight=not self._links_only,
            options=self._options.for_page(page.source.path),
        )
        return Rendered(document, () if self._links_only else sections_of("".join(document.parts)))

    def _digest_of(self, page: Page, origin: str) -> str | None:
        text = self._load(page, origin)
        return None if text is None else disk.digest(text)

    def _resolve(self, page: Page, reference: Reference, shared: dict[str, Blob]) -> str:
        try:
            return self.targets.resolve(page, reference, shared)
        except Failure as failure:
            raise _placed(failure, page, reference.destination) from None

    def _load(self, page: Page, origin: str) -> str | None:
        try:
            source = self.targets.find_file(page, origin)
        except Failure as failure:
            raise _placed(failure, page, posixpath.basename(origin)) from None
        if source and source.location and source.path in self.tree.edition.pages:
            self.tree.reads[source.location] = source.digest  # An edit to that page changes this one too.
        return source.digested_text() if source else None

    def _partial(self, page: Page, origin: str) -> str:
        source = self.targets.find_file(page, origin) if origin else None
        return source.name if source else ""

    def _cards(self, page: Page) -> str:
        places = [pair for sidebar in self.tree.edition.sidebars.values() for pair in walk(sidebar)]
        path = page.source.path
        own, siblings = next(
            ((i, s) for i, s in reversed(places) if i.page == path and not i.borrowed), (None, ())
        )
        items = own.children if own and own.children is not None else [i for i in siblings if i is not own]
        cards = []
        for item in items:
            first = next((inner for inner, _ in walk([item]) if inner.page is not None or inner.href), None)
            if first is None:
                continue
            href = self.href_of(first)
            if urls.is_local(href):
                href = urls.relative(
                    urls.join(self.tree.version.url, href), self.tree.version.url + quote(page.url)
                )
            about = item.description or (
                item.page and self.tree.edition.pages[item.page].meta.get("description")
            )
            text = f"<p>{escape(str(about))}</p>" if about else ""
            cards.append(
                f'<li><p><a href="{escape(href)}"><strong>{self.label(item)}</strong></a></p>{text}</li>'
            )
        return f'<div class="grid cards"><ul>{"".join(cards)}</ul></div>'


def _placed(failure: Failure, page: Page, needle: str) -> Failure:
    def place(finding: Finding) -> Finding:
        line = line_of(page.source.text(), needle)
        return finding if finding.file else replace(finding, file=page.source.name, line=line)

    return Failure(*map(place, failure.findings))
