"""Take each version from the cache, or have a worker run the loop for it."""

import gc
from collections.abc import Iterator, Sequence
from dataclasses import replace

from docstrata.core.findings import Failure, Finding
from docstrata.core.progress import Progress
from docstrata.core.workers import from_both_ends, run_jobs, worker_count
from docstrata.dialects.catalog import of_version
from docstrata.engine.job import Job
from docstrata.engine.render_ahead import WORTH_WORKERS, render_ahead
from docstrata.engine.result import BuiltEdition
from docstrata.engine.stored import Edit, StoredResults

_WORTH_COLLECTING = 900
"""A version's pages refer to each other, so only the collector frees them. It runs after this many."""
_uncollected: list[int] = []
"""The number of pages of each version that this process has built since the collector ran."""


def build_versions(jobs: Sequence[Job], progress: Progress) -> dict[str, BuiltEdition]:
    """Return each job's result by the version's name. One failure reports the faults of all versions."""
    if not jobs:
        return {}
    stored = StoredResults(jobs[0].cache)
    done = {job.version.name: edition for job in jobs if (edition := stored.current(job))}
    stale = [job for job in jobs if job.version.name not in done]
    faults: list[Finding] = []
    for count, (job, result) in enumerate(_run(stale, stored, progress) if stale else (), 1):
        progress("Building versions", count, len(stale))
        if isinstance(result, Failure):
            faults += of_version(result.findings, job.version)
        else:
            stored.save(job, result)
            done[job.version.name] = result
    stored.close()
    if faults:
        raise Failure(*faults)
    return {job.version.name: replace(done[job.version.name], version=job.version) for job in jobs}


def _run(
    jobs: list[Job], stored: StoredResults, progress: Progress
) -> Iterator[tuple[Job, BuiltEdition | Failure]]:
    unversioned = [job for job in jobs if not job.version.name]
    jobs = from_both_ends([job for job in jobs if job.version.name]) + unversioned
    if own := [job for job in jobs if not job.runs_foreign_code]:
        render_ahead(own, list(map(stored.new_pages, own)), progress)
        for (job, _), result in run_jobs(_run_one, [(job, stored.edit_of(job)) for job in own]):
            yield job, result
    if foreign := [job for job in jobs if job.runs_foreign_code]:
        yield from _run_isolated(foreign, stored)


def _run_isolated(jobs: list[Job], stored: StoredResults) -> Iterator[tuple[Job, BuiltEdition | Failure]]:
    """Give each version a new process, as MkDocs keeps hooks and plugins for the life of one."""
    from docstrata.engine.warm_up import load_libraries

    # Foreign code may change the extensions, so its pages can be rendered ahead only from within its loop.
    busy = [job.version.name for job in jobs if len(stored.new_pages(job)) >= WORTH_WORKERS]
    if len(busy) < worker_count():
        jobs = [replace(job, has_spare_core=job.version.name in busy) for job in jobs]
    load_libraries()
    for (job, _), result in run_jobs(_run_one, [(job, None) for job in jobs], isolated=True):
        yield job, result


def _run_one(task: tuple[Job, Edit | None]) -> BuiltEdition | Failure:
    from docstrata.engine.edited_pages import build_after_edit
    from docstrata.engine.loop import build_version

    job, edit = task
    # Collecting comes before a version and not after it, since the last one's pages need not be freed.
    if sum(_uncollected) > _WORTH_COLLECTING:
        _uncollected.clear()
        gc.collect(1)  # Not the oldest generation, which grows with every version.
    _uncollected.append(len(job.edition.pages))
    try:
        return build_after_edit(job, *edit) if edit else build_version(job)
    except Failure as failure:
        if type(failure) is not Failure:
            raise
        return failure
