"""Take each version from the cache, or have it composed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.progress import Progress
from docstrata.dialects.catalog import of_version
from docstrata.engine.composer import Composer, Stored
from docstrata.engine.documents import DOCUMENTS
from docstrata.engine.job import Job
from docstrata.engine.overrides import all_overrides
from docstrata.engine.pack import PACKS, are_whole
from docstrata.engine.result import BuiltEdition
from docstrata.sources.scan import Digests

_KEEP_PACKS_SECONDS = 600
_KEEP_DOCUMENTS_SECONDS = 30 * 86400
_WORTH_PATCHING = 50
"""Edited pages. More are rendered sooner on all cores."""


def build_versions(jobs: Sequence[Job], progress: Progress) -> dict[str, BuiltEdition]:
    if not jobs:
        return {}
    settings, cache = jobs[0].settings, jobs[0].cache
    composer = Composer(settings, cache, jobs[0].draft)
    overrides = all_overrides(settings, cache)
    theme_key = disk.digest(repr([(path, source.digest) for path, source in overrides.items()]))
    templates = [source.text() for path, source in overrides.items() if path.endswith(".html")]
    is_cached = composer.is_tuned and not any(
        "build_date_utc" in text or "update_date" in text for text in templates
    )
    digests = Digests(cache, PACKS)
    done = {job.version.name: _load(job, theme_key, digests) if is_cached else None for job in jobs}
    stale = [job for job in jobs if not (stored := done[job.version.name]) or stored.texts != job.texts]
    faults: list[Finding] = []
    if stale:
        # The user's templates may read anything of any page.
        for job, result in _renewed(composer, stale, {} if templates else done.copy(), progress):
            if isinstance(result, Failure):
                faults += of_version(result.findings, job.version)
            else:
                done[job.version.name] = result
                if is_cached:
                    cache.save(_slot(job), job.key + theme_key, result)
        cache.sweep(PACKS, _KEEP_PACKS_SECONDS, _in_use(cache, jobs, done))
        cache.sweep(f"{DOCUMENTS}/slots", _KEEP_DOCUMENTS_SECONDS)
    digests.save()
    if faults:
        raise Failure(*faults)
    entries = {job.version.name: (job.version, done[job.version.name]) for job in jobs}
    return {
        name: replace(entry.edition, version=version) for name, (version, entry) in entries.items() if entry
    }


def _renewed(
    composer: Composer, jobs: list[Job], before: Mapping[str, Stored | None], progress: Progress
) -> Iterator[tuple[Job, Stored | Failure]]:
    earlier = [(job, stored) for job in jobs if (stored := before.get(job.version.name))]
    new_texts = {text for job, stored in earlier for text in set(job.texts).difference(stored.texts)}
    patched = set()
    for job, stored in earlier if len(new_texts) <= _WORTH_PATCHING else ():
        if result := composer.patched(job, stored):
            patched.add(job.version.name)
            yield job, result
    if rest := [job for job in jobs if job.version.name not in patched]:
        yield from composer.compose(_from_both_ends(rest), progress)


def _from_both_ends(jobs: list[Job]) -> list[Job]:
    """Workers that compose neighbouring versions at the same time would both do what those share."""
    versions = [job for job in jobs if job.version.name]
    in_turn = [job for pair in zip(versions, reversed(versions), strict=True) for job in pair]
    return in_turn[: len(versions)] + [job for job in jobs if not job.version.name]


def _slot(job: Job) -> str:
    return f"edition/{job.draft}/{job.settings.language}/{job.version.url}/{job.version.label}"


def _load(job: Job, theme_key: str, digests: Digests) -> Stored | None:
    stored: Stored | None = job.cache.load(_slot(job), job.key + theme_key)
    if stored is None or not are_whole(stored.packs, digests):
        return None
    return stored if all(digests.of_path(path) == digest for path, digest in stored.reads.items()) else None


def _in_use(cache: Cache, jobs: Sequence[Job], done: dict[str, Stored | None]) -> set[str]:
    """The packs of every version, also of those that this run leaves out."""
    by_slot: dict[str, set[str]] = dict(cache.load("packs in use") or {})
    by_slot |= {_slot(job): stored.packs for job in jobs if (stored := done[job.version.name])}
    cache.save("packs in use", "", by_slot)
    return set().union(*by_slot.values())
