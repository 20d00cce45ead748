"""Articles in the mkdocs dialect: what MkDocs renders, with the links resolved apart, for each version."""

import re
from html import unescape
from xml.etree.ElementTree import Element

import markdown
from markdown.treeprocessors import Treeprocessor
from markdown.util import AMP_SUBSTITUTE
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import pages
from mkdocs.structure.files import File, Files
from mkdocs.structure.toc import get_toc
from mkdocs.utils.meta import get_data

from docstrata.core import urls
from docstrata.core.findings import Failure, Finding
from docstrata.dialects.model import Document, Reference
from docstrata.engine.articles import Article, with_diagrams
from docstrata.engine.documents import Documents, Rendered, SearchSection
from docstrata.engine.html_facts import links_and_anchors
from docstrata.engine.job import Job
from docstrata.engine.layout.contents import headings_of
from docstrata.engine.python_markdown.extensions import Extensions
from docstrata.engine.python_markdown.highlighting import remembered_highlighting
from docstrata.engine.python_markdown.search import sections_of
from docstrata.engine.result import PageLink
from docstrata.sources.model import Page

# Pairs of noncharacters, in an order in which not even a table of Unicode has them.
_MARKS = {"a": ("href", "\ufdef\ufdd0"), "img": ("src", "\ufdef\ufdd1")}
_MARKED = re.compile('\ufdef([\ufdd0\ufdd1])([^"]*)')


class _MarkLinks(Treeprocessor):
    """Marks the URLs that MkDocs would resolve. Those in raw HTML are not among them."""

    def run(self, root: Element) -> None:
        for element in root.iter():
            if element.tag in _MARKS:
                key, mark = _MARKS[element.tag]
                url = element.get(key)
                if url and url[0] != "#" and AMP_SUBSTITUTE not in url and urls.is_local(url):
                    element.set(key, mark + url)


class MarkdownArticles:
    def __init__(self, job: Job, documents: Documents, config: MkDocsConfig) -> None:
        self.job, self._documents, self._config = job, documents, config
        self._extensions = Extensions(job, config)
        self.key = f"{self._extensions.key}{job.diagrams.draws_fences}"
        self._snippets = self._extensions.snippets

    def render(self, page: Page, text: str) -> Rendered:
        config = self._config
        body, meta = get_data(text)
        md = markdown.Markdown(extensions=self._extensions.names, extension_configs=self._extensions.options)
        md.treeprocessors.register(_MarkLinks(md), "relpath", 0)
        title = pages._ExtractTitleTreeprocessor()
        title._register(md)
        config._current_page = pages.Page(None, File(page.source.path, None, "", True), config)
        try:
            with remembered_highlighting():
                html = md.convert(self.job.diagrams.markdown(body))
        except Failure:
            raise
        except Exception as error:
            raise Failure(Finding(page.source.name, 1, f"Python-Markdown failed: {error!r}")) from None
        finally:
            config._current_page = None
        pieces = _MARKED.split(html)
        references = tuple(
            Reference(unescape(url), "link" if mark == "\ufdd0" else "image")
            for mark, url in zip(pieces[1::3], pieces[2::3], strict=True)
        )
        links, anchors = links_and_anchors(html)
        headings = tuple(headings_of(get_toc(getattr(md, "toc_tokens", []))))
        reads = self._snippets.reads if self._snippets else {}
        document = Document(tuple(pieces[::3]), references, title.title, headings, anchors, reads=reads)
        fixed = tuple(link for link in links if not _MARKED.match(link.destination))
        return Rendered(document, self.sections(html), meta, fixed)

    def digest_of(self, page: Page, origin: str) -> str | None:
        try:
            return self._snippets.digest_of(page.source.path, origin) if self._snippets else None
        except Failure:
            return None  # Rendering meets the same fault, and knows its line.

    def sections(self, html: str) -> tuple[SearchSection, ...]:
        return sections_of(html)

    def article(self, page: Page, files: Files) -> Article:
        file = files.src_uris[page.source.path]
        document, sections, meta, fixed = self._documents.get(self, page)
        resolve = pages._RelativePathTreeprocessor(file, files, self._config).path_to_url
        links = [PageLink(url, resolve(url), kind) for url, kind, _ in document.references]
        html = document.html(link.href for link in links)
        links += [PageLink(url, url, kind) for url, kind, _ in fixed]
        article = Article(
            html, document.title, meta, document.headings, document.anchors, tuple(links), sections
        )
        return with_diagrams(self.job, page.source.path, page.url, article, self.sections)
