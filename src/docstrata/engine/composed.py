"""A version's output as it is gathered, by either loop."""

import re
from collections.abc import Iterable
from html import unescape

from docstrata.core.blobs import Blob
from docstrata.core.findings import Failure, Finding
from docstrata.dialects.catalog import of_version
from docstrata.engine.articles import Article
from docstrata.engine.documents import Documents
from docstrata.engine.job import Job
from docstrata.engine.pack import Pack
from docstrata.engine.result import BuiltEdition, BuiltPage, Facts, PageLink
from docstrata.sources.model import Source
from docstrata.theme.markdown import markdown_name

_OPENING = 80
_TAG = re.compile(r"<[^<>]*>")


class Composed:
    def __init__(self, job: Job, pack: Pack, documents: Documents) -> None:
        self._job, self._pack, self._documents = job, pack, documents
        self._pages: dict[str, BuiltPage] = {}
        self.files: dict[str, Blob] = {}
        self.shared: dict[str, Blob] = {}
        self.findings: list[Finding] = list(job.edition.findings)
        self.nav_links: tuple[PageLink, ...] = ()
        self.not_found: Blob | None = None

    def add(self, path: str, content: str | bytes) -> None:
        self.files[path] = self._pack.add(encoded(content))

    def add_sources(self, sources: Iterable[Source]) -> None:
        self.files |= {source.path: Blob(source.digest, source.size, source.location) for source in sources}

    def add_page(
        self, path: str, file: str, url: str, title: str, article: Article, output: str | bytes
    ) -> None:
        """`path` is the source's, `file` the output's, and `title` is HTML."""
        page = self._job.edition.pages.get(path)
        name = page.source.name if page else f"{self._job.version.label}/{path}"
        self._add_page(path, name, url, unescape(_TAG.sub("", title)), file, article, encoded(output))
        self.shared |= article.shared
        self.findings += article.findings

    def resume(self, edition: BuiltEdition) -> None:
        """Start from an earlier output of the same version."""
        self._pages = {page.path: page for page in edition.pages}
        self.files, self.shared = dict(edition.files), dict(edition.shared)
        self.findings, self.nav_links = list(edition.findings), edition.nav_links
        self.not_found = edition.not_found

    def replace_page(self, page: BuiltPage, file: str, article: Article, output: bytes) -> None:
        self._add_page(page.path, page.file, page.url, page.title, file, article, output)

    def _add_page(
        self, path: str, name: str, url: str, title: str, file: str, article: Article, output: bytes
    ) -> None:
        self.files[file] = holder = self._pack.add(output)
        body = encoded(article.html)
        # Seeking a long text takes long to prepare.
        start = output.find(body[:_OPENING])
        if not output.startswith(body, start) and (start := output.find(body)) < 0:
            holder, start = self._pack.add(body), 0
        self.add(markdown_name(file), b"" if self._job.draft else self._documents.markdown(title, body))
        facts = Facts.of(article.headings, article.anchors, article.links)
        self._pages[path] = BuiltPage(path, name, url, title, facts, holder, start, start + len(body))

    def finished(self) -> BuiltEdition:
        """Once the pack is closed. The caller gives it its key."""
        pack, findings = self._pack, of_version(self.findings, self._job.version)
        if errors := [finding for finding in findings if finding.severity == "error"]:
            raise Failure(*errors)
        pages = tuple(page._replace(holder=pack.placed(page.holder)) for page in self._pages.values())
        not_found = self.not_found and pack.placed(self.not_found)
        files = pack.all_placed(self.files)
        return BuiltEdition(
            self._job.version, "", files, self.shared, pages, self.nav_links, findings, not_found
        )


def encoded(content: str | bytes) -> bytes:
    return content.encode(errors="xmlcharrefreplace") if isinstance(content, str) else content
