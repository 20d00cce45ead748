"""Compose the versions that the cache does not hold, on all cores."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from docstrata import disk, urls
from docstrata.built import BuiltEdition
from docstrata.cache import Cache
from docstrata.catalog.read import of_version
from docstrata.catalog.scan import Digests
from docstrata.engine.documents import DOCUMENTS, Documents, Renderer
from docstrata.engine.job import Job
from docstrata.engine.overrides import all_overrides
from docstrata.engine.pack import PACKS, Pack, are_whole, packs_of
from docstrata.engine.visibility import is_transparent
from docstrata.findings import Failure, Finding
from docstrata.progress import Progress
from docstrata.workers import run_jobs

if TYPE_CHECKING:
    from docstrata.engine.tuned import Tuned

_WORTH_WORKERS = 12
"""Fewer new pages than this are rendered sooner than workers start."""
_KEEP_PACKS_SECONDS = 600
_KEEP_DOCUMENTS_SECONDS = 30 * 86400


class _Stored(NamedTuple):
    edition: BuiltEdition
    reads: dict[str, str | None]
    packs: set[str]


def compose_all(jobs: Sequence[Job], progress: Progress) -> dict[str, BuiltEdition]:
    if not jobs:
        return {}
    settings, cache = jobs[0].settings, jobs[0].cache
    overrides = all_overrides(settings, cache)
    theme_key = disk.digest(repr([(path, source.digest) for path, source in overrides.items()]))
    is_tuned = is_transparent(settings)
    templates = (source.text() for path, source in overrides.items() if path.endswith(".html"))
    is_cached = is_tuned and not any("build_date_utc" in text or "update_date" in text for text in templates)
    digests = Digests(cache, PACKS)
    done = {job.version.name: _load(job, theme_key, digests) if is_cached else None for job in jobs}
    # The largest first, so that the workers finish together.
    stale = sorted(
        (job for job in jobs if not done[job.version.name]), key=lambda job: -len(job.edition.pages)
    )
    faults: list[Finding] = []
    if stale:
        composer = _Composer(stale, is_tuned, theme_key)
        composer.prepare(progress)
        results = run_jobs(composer.compose, range(len(stale)), isolated=not is_tuned)
        for count, (index, result) in enumerate(results, 1):
            job = stale[index]
            if isinstance(result, Failure):
                faults += of_version(result.findings, job.version)
            else:
                done[job.version.name] = result
                if is_cached:
                    cache.save(_slot(job), job.key + theme_key, result)
            progress("Composing versions", count, len(stale))
        cache.sweep(PACKS, _KEEP_PACKS_SECONDS, _in_use(cache, jobs, done))
        cache.sweep(f"{DOCUMENTS}/slots", _KEEP_DOCUMENTS_SECONDS)
    digests.save()
    if faults:
        raise Failure(*faults)
    stored = {job.version.name: (job.version, done[job.version.name]) for job in jobs}
    return {
        name: replace(entry.edition, version=version) for name, (version, entry) in stored.items() if entry
    }


def _slot(job: Job) -> str:
    return f"edition/{job.draft}/{job.settings.language}/{job.version.url}/{job.version.label}"


def _load(job: Job, theme_key: str, digests: Digests) -> _Stored | None:
    stored: _Stored | None = job.cache.load(_slot(job), job.key + theme_key)
    if stored is None or not are_whole(stored.packs, digests):
        return None
    return stored if all(digests.of_path(path) == digest for path, digest in stored.reads.items()) else None


def _in_use(cache: Cache, jobs: Sequence[Job], done: dict[str, _Stored | None]) -> set[str]:
    """The packs of every version, also of those that this run leaves out."""
    by_slot: dict[str, set[str]] = dict(cache.load("packs in use") or {})
    by_slot |= {_slot(job): stored.packs for job in jobs if (stored := done[job.version.name])}
    cache.save("packs in use", "", by_slot)
    return set().union(*by_slot.values())


class _Composer:
    """The work of the stale jobs. Forked workers inherit what `prepare` loaded; spawned ones reload it."""

    def __init__(self, jobs: list[Job], is_tuned: bool, theme_key: str) -> None:
        self._jobs, self._is_tuned, self._theme_key = jobs, is_tuned, theme_key
        self._settings, self._cache = jobs[0].settings, jobs[0].cache
        self._needs_mkdocs = not (is_tuned and jobs[0].draft and self._settings.dialect == "docusaurus")
        self._documents = Documents(self._cache)
        self._tuned: Tuned | None = None
        self._renderers: dict[int, Renderer] = {}
        self._code: list[Path | None] = []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_tuned": None, "_renderers": {}}

    def prepare(self, progress: Progress) -> None:
        if not self._is_tuned:
            import docstrata.engine.stock  # noqa: F401
            from docstrata.catalog.release_code import code_folder

            self._code = [code_folder(self._settings, self._cache, job.version) for job in self._jobs]
            return
        batches = self._new_pages()
        total, count = sum(map(len, batches)), 0
        load = self._engine if self._needs_mkdocs else lambda: None
        for batch, _ in run_jobs(self._render, batches if total >= _WORTH_WORKERS else [], meanwhile=load):
            progress("Rendering pages", count := count + len(batch), total)

    def compose(self, index: int) -> _Stored | Failure:
        from docstrata.engine.composed import Composed

        job = self._jobs[index]
        try:
            with Pack(job.cache) as pack:
                output = Composed(job, pack)
                if not self._is_tuned:
                    from docstrata.engine import stock

                    stock.compose(job, output, self._code[index])
                elif self._needs_mkdocs:
                    self._engine().compose(job, output)
                else:
                    self._draft(index, output)
            edition = output.finished("")
        except Failure as failure:
            if type(failure) is not Failure:
                raise
            return failure
        blobs = [*edition.files.values(), *edition.shared.values()]
        facts = job.key + repr((job.reads, edition.findings)) + "".join(blob.digest for blob in blobs)
        key = disk.digest(facts + (edition.not_found.digest if edition.not_found else ""))
        return _Stored(replace(edition, key=key), job.reads, packs_of(job.cache, blobs))

    def _engine(self) -> "Tuned":
        if self._tuned is None:
            from docstrata.engine.tuned import Tuned

            self._tuned = Tuned(self._settings, self._cache, self._documents)
        return self._tuned

    def _renderer(self, index: int) -> Any:
        if index not in self._renderers:
            job = self._jobs[index]
            if self._settings.dialect == "docusaurus":
                from docstrata.engine.docusaurus.articles import DocusaurusArticles

                self._renderers[index] = DocusaurusArticles(job, self._documents)
            else:
                from docstrata.engine.python_markdown.articles import MarkdownArticles

                self._renderers[index] = MarkdownArticles(job, self._documents, self._engine().config)
        return self._renderers[index]

    def _new_pages(self) -> list[list[tuple[int, str]]]:
        """In batches by name, so that a page's versions, which share most code blocks, meet one worker."""
        lacks = self._documents.lacks()
        distinct = {
            p.source.digest: (i, p) for i, job in enumerate(self._jobs) for p in job.edition.pages.values()
        }
        new = [(index, page) for index, page in distinct.values() if lacks(self._renderer(index), page)]
        batches: dict[str, list[tuple[int, str]]] = {}
        sizes: dict[str, int] = {}
        for index, page in new:
            name = posixpath.basename(page.url.rstrip("/"))
            batches.setdefault(name, []).append((index, page.source.path))
            sizes[name] = sizes.get(name, 0) + page.source.size
        return [batches[name] for name in sorted(batches, key=lambda name: -sizes[name])]

    def _render(self, batch: list[tuple[int, str]]) -> None:
        for index, path in batch:
            try:
                self._documents.get(self._renderer(index), self._jobs[index].edition.pages[path])
            except Failure:
                continue  # Composing meets it again, in each version that has it.

    def _draft(self, index: int, output: Any) -> None:
        job, articles = self._jobs[index], self._renderer(index)
        output.nav_links = articles.nav_links()
        output.add_sources(job.lent.values())
        for path, page in job.edition.pages.items():
            article = articles.article(page)
            output.add_page(path, urls.file_of(page.url), page.url, article.title, article, article.html)
