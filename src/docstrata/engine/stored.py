"""Each version's last result in the cache, and whether it still holds."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from docstrata.core.cache import Cache
from docstrata.dialects.documents import DOCUMENTS
from docstrata.engine.job import Job
from docstrata.engine.pack import PACKS, are_whole, packs_of
from docstrata.engine.result import BuiltEdition, Footprint
from docstrata.sources.model import Page
from docstrata.sources.reads import are_unchanged
from docstrata.sources.scan import Digests

_KEEP_PACKS_SECONDS = 600
_KEEP_DOCUMENTS_SECONDS = 30 * 86400


class Edit(NamedTuple):
    """A version that differs from its last result only in the text of some pages."""

    last: BuiltEdition
    paths: frozenset[str]


class _Result(NamedTuple):
    key: str
    run: str
    edition: BuiltEdition
    packs: set[str]


class _Pages(NamedTuple):
    """The rest of a result. It has a slot of its own, since only a version that has changed needs it."""

    key_without_texts: str = ""
    digests: Mapping[str, str] = {}
    footprints: Mapping[str, Footprint] = {}


class StoredResults:
    def __init__(self, cache: Cache) -> None:
        self._cache, self._digests = cache, Digests(cache, PACKS)
        self._new_packs: dict[str, set[str]] = {}

    def current(self, job: Job) -> BuiltEdition | None:
        """Return the version's last result, if running the loop again could not give another."""
        run = job.settings.run
        if _may_differ_each_time(job) and not run:
            return None
        # A release's plugins may read the environment, and what another command made of it must not go out.
        is_published = run and job.runs_foreign_code and not job.settings.serve_url
        needs_this_run = is_published or _may_differ_each_time(job)
        # A whole result also serves where only the links are wanted.
        for slot in dict.fromkeys([_slot(job), _slot(replace(job, links_only=False))]):
            result: _Result | None = self._cache.load(slot)
            is_for_job = result and result.key == job.key and (result.run == run or not needs_this_run)
            if result and is_for_job and self._is_intact(result):
                return result.edition
        return None

    def edit_of(self, job: Job) -> Edit | None:
        """Return which pages were edited, if nothing else of the version has changed."""
        result, pages = self._cache.load(_slot(job)), self._pages_of(job)
        if not pages.footprints or pages.key_without_texts != job.key_without_texts:
            return None
        paths = frozenset(path for path, digest in job.page_digests.items() if digest != pages.digests[path])
        last = replace(result.edition, footprints=pages.footprints)
        return Edit(last, paths) if self._is_intact(result) else None

    def new_pages(self, job: Job) -> list[Page]:
        """Return the pages whose text the version did not have at its last build."""
        known = set(self._pages_of(job).digests.values())
        return [page for page in job.edition.pages.values() if page.source.digest not in known]

    def save(self, job: Job, edition: BuiltEdition) -> None:
        slot, pages = _slot(job), _Pages(job.key_without_texts, job.page_digests, edition.footprints)
        blobs = [*edition.files.values(), *edition.shared.values(), *filter(None, [edition.not_found])]
        packs = self._new_packs[slot] = packs_of(self._cache, blobs)
        self._cache.save(slot, "", _Result(job.key, job.settings.run, replace(edition, footprints={}), packs))
        self._cache.save(f"pages of {slot}", job.key + edition.key, pages)

    def close(self) -> None:
        """Delete the packs that no version uses any more, and pages that were rendered long ago."""
        self._digests.save()
        if not self._new_packs:
            return
        cache = self._cache
        before: dict[str, set[str]] = cache.load("packs in use") or {}
        by_slot = before | self._new_packs
        cache.save("packs in use", "", by_slot)
        in_use = set().union(*by_slot.values())
        cache.sweep(PACKS, _KEEP_PACKS_SECONDS, in_use)
        cache.sweep(f"{DOCUMENTS}/slots", _KEEP_DOCUMENTS_SECONDS)
        # Under `serve` each save makes a new pack, and waiting for those to age would soon fill a disk.
        served = [slot for slot in self._new_packs if slot.startswith("version/serve/")]
        for pack in {pack for slot in served for pack in before.get(slot, ())} - in_use:
            with suppress(OSError):
                os.unlink(pack)

    def _pages_of(self, job: Job) -> _Pages:
        result: _Result | None = self._cache.load(_slot(job))
        pages = result and self._cache.load(f"pages of {_slot(job)}", result.key + result.edition.key)
        return pages or _Pages()

    def _is_intact(self, result: _Result) -> bool:
        return are_unchanged(result.edition.reads, self._digests) and are_whole(result.packs, self._digests)


def _may_differ_each_time(job: Job) -> bool:
    """Tell whether a version's last result can never be trusted.

    Nobody can see all that foreign code reads. A release does not follow the clock or the environment.
    """
    if job.is_release or job.runs_foreign_code:
        return not job.is_release
    templates = [source.text() for path, source in job.overrides.items() if path.endswith(".html")]
    return any("build_date_utc" in text or "update_date" in text for text in templates)


def _slot(job: Job) -> str:
    purpose = "serve" if job.settings.serve_url else "links" if job.links_only else "build"
    return f"version/{purpose}/{job.settings.language}/{job.version.url}/{job.version.label}"
