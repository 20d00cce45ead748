"""Fill the cache of rendered pages on all cores, so that the loop of each version finds them there."""

import posixpath
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Protocol

from docstrata.core.findings import Failure
from docstrata.core.progress import Progress
from docstrata.core.workers import beside, run_jobs
from docstrata.dialects.documents import DOCUMENTS
from docstrata.engine.job import Job
from docstrata.sources.model import Page

WORTH_WORKERS = 12
"""Fewer new pages than this are rendered by one process sooner than several start."""
Batch = list[tuple[int, str]]
"""Pages for one worker, each as the position of its job and its path."""
_DIAGRAMS: Batch = []
"""The batch with no pages, which stands for laying out the diagrams."""


class Renderer(Protocol):
    def is_rendered(self, page: Page) -> bool: ...

    def render_ahead(self, page: Page) -> None: ...


def render_ahead(jobs: Sequence[Job], new: Sequence[Sequence[Page]], progress: Progress) -> None:
    """Render each distinct one of the jobs' `new` pages once, while this process loads MkDocs."""
    renderers = _Renderers(jobs)
    batches = _batches(new, renderers.of, is_cold=not (jobs[0].cache.folder / DOCUMENTS).is_dir())
    total, count = sum(map(len, batches)), 0
    if not total:
        _warm_up(jobs[0])
        return
    if total < WORTH_WORKERS:
        with beside(lambda: list(map(renderers.render, batches))) as wait:
            _warm_up(jobs[0])
            wait()
        return
    if jobs[0].settings.has_diagrams:
        batches.insert(0, _DIAGRAMS)
    for batch, _ in run_jobs(renderers.render, batches, meanwhile=partial(_warm_up, jobs[0])):
        if batch:
            count += len(batch)
            progress("Rendering pages", count, total)


def _batches(
    new: Sequence[Sequence[Page]], renderer: Callable[[int], Renderer | None], is_cold: bool
) -> list[Batch]:
    """Group the new pages by name, so that a page's versions, which share code blocks, meet one worker."""
    distinct = {page.source.digest: (index, page) for index, pages in enumerate(new) for page in pages}
    batches: dict[str, Batch] = {}
    sizes: dict[str, int] = {}
    for index, page in distinct.values():
        own = renderer(index)
        if own and (is_cold or _is_missing(own, page)):
            name = posixpath.basename(page.url.rstrip("/"))
            batches.setdefault(name, []).append((index, page.source.path))
            sizes[name] = sizes.get(name, 0) + page.source.size
    return [batches[name] for name in sorted(batches, key=lambda name: -sizes[name])]


def _is_missing(renderer: Renderer, page: Page) -> bool:
    with suppress(Failure):  # The loop renders such a page by itself, or reports its fault.
        return not renderer.is_rendered(page)
    return False


def _warm_up(job: Job) -> None:
    from docstrata.engine.warm_up import load_settings_and_templates

    load_settings_and_templates(job)


class _Renderers:
    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs = jobs
        self._made: dict[int, Renderer | None] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return _Renderers, (self._jobs,)

    def of(self, index: int) -> Renderer | None:
        """Return None for a version whose settings are at fault, which its loop will report."""
        if index not in self._made:
            self._made[index] = None
            with suppress(Failure):
                self._made[index] = _renderer(self._jobs[index])
        return self._made[index]

    def render(self, batch: Batch) -> None:
        if batch == _DIAGRAMS:
            from docstrata.diagrams.ahead import draw_ahead

            draw_ahead(job.diagrams for job in self._jobs)
        for index, path in batch:
            try:
                if renderer := self.of(index):
                    renderer.render_ahead(self._jobs[index].edition.pages[path])
            except Failure as failure:
                # The loop meets a plain fault again, and names each version that has it.
                if type(failure) is not Failure:
                    raise


def _renderer(job: Job) -> Renderer:
    if job.settings.dialect == "docusaurus":
        from docstrata.dialects.docusaurus.articles import DocusaurusArticles

        return DocusaurusArticles(job, job.links_only)

    from docstrata.engine.config import markdown_config
    from docstrata.engine.python_markdown.articles import MarkdownArticles

    return MarkdownArticles(job, markdown_config(job))
