"""The work of composing versions. Forked workers inherit what is loaded here; spawned ones load it again."""

import gc
import importlib
import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from docstrata.core import disk, urls
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure
from docstrata.core.progress import Progress
from docstrata.core.settings import Settings
from docstrata.core.workers import beside, run_jobs
from docstrata.engine.articles import Article
from docstrata.engine.documents import Documents, Renderer
from docstrata.engine.job import Job
from docstrata.engine.pack import Pack, packs_of
from docstrata.engine.result import BuiltEdition
from docstrata.engine.visibility import is_transparent
from docstrata.sources.model import Page

if TYPE_CHECKING:
    from docstrata.engine.composed import Composed
    from docstrata.engine.tuned import Tuned

_WORTH_WORKERS = 12
"""Fewer new pages than this are rendered sooner than workers start."""
_DIAGRAMS: list[tuple[int, str]] = []
"""The batch with no pages, which stands for laying out the diagrams."""
_WORTH_COLLECTING = 2500
"""Pages. A version's pages and navigation refer to each other, so only the collector frees them."""
_MOST_PACKS = 10
"""Until its version is composed, each edited page keeps a pack with an outdated search index."""


class Stored(NamedTuple):
    edition: BuiltEdition
    reads: dict[str, str | None]
    packs: set[str]
    texts: tuple[str, ...]
    front_matter: str


class Composer:
    def __init__(self, settings: Settings, cache: Cache, draft: bool) -> None:
        self._settings, self._cache = settings, cache
        self.is_tuned = is_transparent(settings)
        self._is_docusaurus = settings.dialect == "docusaurus"
        self._needs_mkdocs = not (self.is_tuned and draft and self._is_docusaurus)
        self._documents = Documents(cache)
        self._tuned: Tuned | None = None
        self._jobs: Sequence[Job] = ()
        self._renderers: dict[int, Renderer] = {}
        self._uncollected = 0
        self._code: list[Path | None] = []
        self._await_templates: Callable[[], None] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_tuned": None, "_renderers": {}, "_await_templates": None}

    @contextmanager
    def compiling(self) -> Iterator[None]:
        """With an empty cache, another core compiles the templates while this one imports MkDocs."""

        def compile_templates() -> None:
            from docstrata.engine.layout.holed import compile_common

            compile_common(self._cache)

        with beside(compile_templates) if self.is_tuned and self._needs_mkdocs else nullcontext() as wait:
            self._await_templates = wait
            yield

    def load(self, until: Callable[[], bool] = lambda: False) -> None:
        """Import all that does not depend on the pages. A later call goes on from `until`."""
        importlib.import_module("docstrata.engine.composed")
        if self._is_docusaurus:
            importlib.import_module("docstrata.dialects.docusaurus.mdx.render")
        if not self.is_tuned:
            importlib.import_module("docstrata.engine.stock")
        elif self._needs_mkdocs and not until():
            self._engine()

    def compose(self, jobs: Sequence[Job], progress: Progress) -> Iterator[tuple[Job, Stored | Failure]]:
        self._jobs = jobs
        if self.is_tuned:
            batches = self._new_pages()
            total, count = sum(map(len, batches)), 0
            drawing = [_DIAGRAMS] if self._settings.has_diagrams else []
            shared = [*drawing, *batches] if total >= _WORTH_WORKERS else []
            for batch, _ in run_jobs(self._render, shared, meanwhile=self._prepare):
                if batch:
                    progress("Rendering pages", count := count + len(batch), total)
        else:
            from docstrata.sources.release_code import code_folder

            self.load()
            self._code = [code_folder(self._settings, self._cache, job.version) for job in jobs]
        results = run_jobs(self._compose, range(len(jobs)), isolated=not self.is_tuned)
        for count, (index, result) in enumerate(results, 1):
            progress("Composing versions", count, len(jobs))
            yield jobs[index], result

    def _prepare(self) -> None:
        self.load()
        if self._await_templates:
            self._await_templates()
        if self._needs_mkdocs:
            self._engine().compile()

    def _compose(self, index: int) -> Stored | Failure:
        from docstrata.engine.composed import Composed

        job = self._jobs[index]
        self._uncollected += len(job.edition.pages)
        if self._uncollected > _WORTH_COLLECTING:
            gc.collect(1)  # Not the oldest generation, which grows with every version.
            self._uncollected = 0
        try:
            with Pack(job.cache) as pack:
                output = Composed(job, pack, self._documents)
                if not self.is_tuned:
                    from docstrata.engine import stock

                    stock.compose(job, output, self._code[index])
                elif self._needs_mkdocs:
                    self._engine().compose(job, output)
                else:
                    self._draft(job, output)
            edition = output.finished()
        except Failure as failure:
            if type(failure) is not Failure:
                raise
            return failure
        return _stored(job, edition)

    def patched(self, job: Job, before: Stored) -> Stored | None:
        """A version in which only pages' texts have changed. None if it takes composing."""
        from docstrata.engine.composed import Composed
        from docstrata.engine.patch import NeedsComposing, patch

        if job.front_matter != before.front_matter or len(before.packs) > _MOST_PACKS:
            return None
        pairs = zip(job.edition.pages, before.texts, job.texts, strict=True)
        edited = {path: old for path, old, new in pairs if old != new}
        if self._is_docusaurus:
            from docstrata.engine.docusaurus.articles import DocusaurusArticles

            article_of: Callable[[Page], Article] = DocusaurusArticles(job, self._documents).article
        else:
            article_of = self._engine().markdown_articles(job)
        try:
            with Pack(job.cache) as pack:
                patch(job, before.edition, edited, article_of, output := Composed(job, pack, self._documents))
        except NeedsComposing:
            return None
        job.reads.update(before.reads | job.reads)
        return _stored(job, output.finished())

    def _engine(self) -> "Tuned":
        if self._tuned is None:
            from docstrata.engine.tuned import Tuned

            self._tuned = Tuned(self._settings, self._cache, self._documents)
        return self._tuned

    def _renderer(self, index: int) -> Renderer:
        if index not in self._renderers:
            job = self._jobs[index]
            if self._is_docusaurus:
                from docstrata.engine.docusaurus.articles import DocusaurusArticles

                self._renderers[index] = DocusaurusArticles(job, self._documents)
            else:
                from docstrata.engine.python_markdown.articles import MarkdownArticles

                self._renderers[index] = MarkdownArticles(job, self._documents, self._engine().config)
        return self._renderers[index]

    def _new_pages(self) -> list[list[tuple[int, str]]]:
        """In batches by name, so that a page's versions, which share most code blocks, meet one worker."""
        lacks = self._documents.lacks()
        pages = ((index, page) for index, job in enumerate(self._jobs) for page in job.edition.pages.values())
        batches: dict[str, list[tuple[int, str]]] = {}
        sizes: dict[str, int] = {}
        for index, page in {page.source.digest: (index, page) for index, page in pages}.values():
            if lacks(self._renderer(index), page):
                name = posixpath.basename(page.url.rstrip("/"))
                batches.setdefault(name, []).append((index, page.source.path))
                sizes[name] = sizes.get(name, 0) + page.source.size
        return [batches[name] for name in sorted(batches, key=lambda name: -sizes[name])]

    def _render(self, batch: list[tuple[int, str]]) -> None:
        if batch == _DIAGRAMS:
            from docstrata.diagrams.ahead import draw_ahead

            draw_ahead(job.diagrams for job in self._jobs)
        for index, path in batch:
            try:
                self._documents.get(self._renderer(index), self._jobs[index].edition.pages[path])
            except Failure as failure:
                # Composing meets a plain fault again, and names each version that has it.
                if type(failure) is not Failure:
                    raise

    def _draft(self, job: Job, output: "Composed") -> None:
        from docstrata.engine.docusaurus.articles import DocusaurusArticles

        articles = DocusaurusArticles(job, self._documents)
        output.nav_links = articles.nav_links()
        output.add_sources(job.lent.values())
        for path, page in job.edition.pages.items():
            article = articles.article(page)
            output.add_page(
                path, urls.file_of(page.url), page.url, article.title or "", article, article.html
            )


def _stored(job: Job, edition: BuiltEdition) -> Stored:
    blobs = [*edition.files.values(), *edition.shared.values(), *filter(None, [edition.not_found])]
    facts = [job.key, *job.texts, repr((job.reads, edition.findings)), *(blob.digest for blob in blobs)]
    edition = replace(edition, key=disk.digest("".join(facts)))
    return Stored(edition, job.reads, packs_of(job.cache, blobs), job.texts, job.front_matter)
