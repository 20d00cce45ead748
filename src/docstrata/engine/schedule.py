"""Take each version from the cache, or have a worker run the loop for it."""

import gc
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.progress import Progress
from docstrata.core.workers import from_both_ends, run_jobs, worker_count
from docstrata.dialects.catalog import of_version
from docstrata.dialects.documents import DOCUMENTS
from docstrata.engine.job import Job
from docstrata.engine.pack import PACKS, are_whole, packs_of
from docstrata.engine.result import BuiltEdition
from docstrata.sources.reads import are_unchanged
from docstrata.sources.scan import Digests

_KEEP_PACKS_SECONDS = 600
_KEEP_DOCUMENTS_SECONDS = 30 * 86400
_WORTH_COLLECTING = 900
"""A version's pages refer to each other, so only the collector frees them. It runs after this many."""
_uncollected: list[int] = []
"""The number of pages of each version that this process has built since the collector ran."""


class _Stored(NamedTuple):
    """A version's last result."""

    key: str
    run: str
    edition: BuiltEdition
    packs: set[str]
    page_digests: frozenset[str]


def build_versions(jobs: Sequence[Job], progress: Progress) -> dict[str, BuiltEdition]:
    """Return each job's result by the version's name. One failure reports the faults of all versions."""
    if not jobs:
        return {}
    cache = jobs[0].cache
    digests = Digests(cache, PACKS)
    done = {job.version.name: stored for job in jobs if (stored := _current(job, digests))}
    stale = [job for job in jobs if job.version.name not in done]
    faults: list[Finding] = []
    for job, result in _run(stale, progress) if stale else ():
        if isinstance(result, Failure):
            faults += of_version(result.findings, job.version)
        else:
            done[job.version.name] = _save(job, result)
    if stale:
        _sweep(cache, {_slot(job): done[job.version.name].packs for job in stale if job.version.name in done})
    digests.save()
    if faults:
        raise Failure(*faults)
    return {job.version.name: replace(done[job.version.name].edition, version=job.version) for job in jobs}


def _current(job: Job, digests: Digests) -> _Stored | None:
    """Return the version's last result, if running the loop again could not give another."""
    run = job.settings.run
    if _may_differ_each_time(job) and not run:
        return None
    # A release's plugins may read the environment, and what another command made of it must not go out.
    needs_this_run = _may_differ_each_time(job) or (
        run and job.runs_foreign_code and not job.settings.serve_url
    )
    # A whole result also serves where only the links are wanted.
    for slot in dict.fromkeys([_slot(job), _slot(replace(job, links_only=False))]):
        stored: _Stored | None = job.cache.load(slot)
        if not stored or stored.key != job.key or (needs_this_run and stored.run != run):
            continue
        if are_unchanged(stored.edition.reads, digests) and are_whole(stored.packs, digests):
            return stored
    return None


def _may_differ_each_time(job: Job) -> bool:
    """Tell whether a version's last result can never be trusted.

    Nobody can see all that foreign code reads. A release does not follow the clock or the environment.
    """
    if job.is_release or job.runs_foreign_code:
        return not job.is_release
    templates = [source.text() for path, source in job.overrides.items() if path.endswith(".html")]
    return any("build_date_utc" in text or "update_date" in text for text in templates)


def _run(jobs: list[Job], progress: Progress) -> Iterator[tuple[Job, BuiltEdition | Failure]]:
    from docstrata.engine.render_ahead import WORTH_WORKERS, render_ahead

    unversioned = [job for job in jobs if not job.version.name]
    jobs = from_both_ends([job for job in jobs if job.version.name]) + unversioned
    own = [job for job in jobs if not job.runs_foreign_code]
    render_ahead(own, [_last_pages(job) for job in own], progress)
    # Foreign code may change the extensions, so its pages can be rendered ahead only from within its loop.
    foreign = [job for job in jobs if job.runs_foreign_code]
    busy = [job.version.name for job in foreign if len(_digests(job) - _last_pages(job)) >= WORTH_WORKERS]
    if len(busy) < worker_count():
        foreign = [replace(job, has_spare_core=job.version.name in busy) for job in foreign]

    import docstrata.engine.loop  # noqa: F401  Forked workers then need not load MkDocs each.

    count = 0
    for group in (own, foreign):
        # MkDocs keeps hooks and plugins for the life of a process, so each such version gets a new one.
        for job, result in run_jobs(_run_one, group, isolated=group is foreign):
            count += 1
            progress("Building versions", count, len(jobs))
            yield job, result


def _digests(job: Job) -> frozenset[str]:
    return frozenset(page.source.digest for page in job.edition.pages.values())


def _last_pages(job: Job) -> frozenset[str]:
    """Return the digests that the version's pages had at its last build."""
    stored: _Stored | None = job.cache.load(_slot(job))
    return stored.page_digests if stored else frozenset()


def _run_one(job: Job) -> BuiltEdition | Failure:
    from docstrata.engine.loop import build_version

    # Collecting comes before a version and not after it, since the last one's pages need not be freed.
    if sum(_uncollected) > _WORTH_COLLECTING:
        _uncollected.clear()
        gc.collect(1)  # Not the oldest generation, which grows with every version.
    _uncollected.append(len(job.edition.pages))
    try:
        return build_version(job)
    except Failure as failure:
        if type(failure) is not Failure:
            raise
        return failure


def _slot(job: Job) -> str:
    purpose = "serve" if job.settings.serve_url else "links" if job.links_only else "build"
    return f"version/{purpose}/{job.settings.language}/{job.version.url}/{job.version.label}"


def _save(job: Job, edition: BuiltEdition) -> _Stored:
    blobs = [*edition.files.values(), *edition.shared.values(), *filter(None, [edition.not_found])]
    stored = _Stored(job.key, job.settings.run, edition, packs_of(job.cache, blobs), _digests(job))
    job.cache.save(_slot(job), "", stored)
    return stored


def _sweep(cache: Cache, new: Mapping[str, set[str]]) -> None:
    """Delete the packs that no version uses any more, and pages that were rendered long ago."""
    before: dict[str, set[str]] = cache.load("packs in use") or {}
    by_slot = {**before, **new}
    cache.save("packs in use", "", by_slot)
    in_use = set().union(*by_slot.values())
    cache.sweep(PACKS, _KEEP_PACKS_SECONDS, in_use)
    cache.sweep(f"{DOCUMENTS}/slots", _KEEP_DOCUMENTS_SECONDS)
    # Under `serve` each save makes a new pack, and waiting for those to age would soon fill a disk.
    replaced = [pack for slot in new if slot.startswith("version/serve/") for pack in before.get(slot, ())]
    for pack in set(replaced) - in_use:
        with suppress(OSError):
            os.unlink(pack)
