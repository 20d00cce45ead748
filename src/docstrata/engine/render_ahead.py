"""Fill the cache of rendered pages on all cores, so that the loop of each version finds them there."""

import posixpath
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from functools import partial
from typing import Protocol

from docstrata.core.findings import Failure
from docstrata.core.progress import Progress
from docstrata.core.workers import run_jobs
from docstrata.engine.job import Job
from docstrata.sources.model import Page

WORTH_WORKERS = 12
"""Fewer new pages than this are rendered sooner than workers start."""
Batch = list[tuple[int, str]]
"""Pages for one worker, each as the position of its job and its path."""
_DIAGRAMS: Batch = []
"""The batch with no pages, which stands for laying out the diagrams."""


class Renderer(Protocol):
    def is_rendered(self, page: Page) -> bool: ...

    def render_ahead(self, page: Page) -> None: ...


def render_ahead(jobs: Sequence[Job], known: Sequence[Container[str]], progress: Progress) -> None:
    """Render each distinct new page once. `known` has the page digests of each job's last build."""
    renderers = _Renderers(jobs)
    batches = _batches(jobs, known, renderers.of)
    total, count = sum(map(len, batches)), 0
    if total < WORTH_WORKERS:
        return
    if jobs[0].settings.has_diagrams:
        batches.insert(0, _DIAGRAMS)
    for batch, _ in run_jobs(renderers.render, batches, meanwhile=partial(_warm_up, jobs[0])):
        if batch:
            count += len(batch)
            progress("Rendering pages", count, total)


def _batches(
    jobs: Sequence[Job], known: Sequence[Container[str]], renderer: Callable[[int], Renderer | None]
) -> list[Batch]:
    """Group the new pages by name, so that a page's versions, which share code blocks, meet one worker."""
    distinct = {
        page.source.digest: (index, page)
        for index, job in enumerate(jobs)
        for page in job.edition.pages.values()
        if page.source.digest not in known[index]
    }
    batches: dict[str, Batch] = {}
    sizes: dict[str, int] = {}
    is_cold = bool(jobs) and not (jobs[0].cache.folder / "documents").is_dir()
    for index, page in distinct.values() if len(distinct) >= WORTH_WORKERS else ():
        own = renderer(index)
        if own and (is_cold or not own.is_rendered(page)):
            name = posixpath.basename(page.url.rstrip("/"))
            batches.setdefault(name, []).append((index, page.source.path))
            sizes[name] = sizes.get(name, 0) + page.source.size
    return [batches[name] for name in sorted(batches, key=lambda name: -sizes[name])]


def _warm_up(job: Job) -> None:
    from docstrata.engine.loop import warm_up

    warm_up(job)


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
