"""Reads the pages of the versions that were just built: those that have changed, on all cores."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.workers import run_jobs
from docstrata.history.files import BuiltFiles
from docstrata.history.reading import Reader, ReadPage, Sources, ToRead, page_files

_WORTH_WORKERS = 30
"""Pages. Fewer are read sooner than workers start."""
_Batch = list[tuple[str, str]]
"""Pages for one worker, each as the name of its version and the path of its file."""


class _Remembered(NamedTuple):
    inputs: tuple[object, ...]
    """The path and the id of the page's source, and the digests of its file and its images."""
    page: ReadPage


def built_pages(
    versions: Mapping[str, ToRead],
    sources: Mapping[str, Sources],
    reader: Reader,
    cache: Cache,
    slot: str,
    is_whole: Callable[[Blob | None], bool],
) -> dict[str, dict[str, ReadPage]]:
    """Return the pages of each version that was built, by their files. `is_whole` checks a Markdown copy."""
    built = {name: own.files for name, own in versions.items() if isinstance(own.files, BuiltFiles)}

    def inputs_of(name: str, path: str, page: ReadPage) -> tuple[object, ...]:
        blobs = map(built[name].blobs.get, (path, *page.images))
        return sources[name][path], *[blob and blob.digest for blob in blobs]

    def read(batch: _Batch) -> list[ReadPage]:
        return [reader.read_page(built[n], path, sources[n], versions[n].rewrite_url) for n, path in batch]

    pages: dict[str, dict[str, _Remembered]] = {name: {} for name in built}
    # A page's versions share most of their text, so they go to the same worker.
    batches: dict[str, _Batch] = {}
    for name, files in built.items():
        last: dict[str, _Remembered] = cache.load(f"pages of {slot}/{name}", versions[name].rewrite_key) or {}
        for path in page_files(files, sources[name]):
            known = last.get(path)
            if known and known.inputs == inputs_of(name, path, known.page) and is_whole(known.page.copy):
                pages[name][path] = known
            else:
                batches.setdefault(path, []).append((name, path))

    jobs = sorted(batches.values(), key=lambda batch: -sum(built[n].blobs[path].size for n, path in batch))
    is_much = sum(map(len, jobs)) >= _WORTH_WORKERS
    for batch, found in run_jobs(read, jobs, needs_fork=True, is_worth_workers=is_much):
        for (name, path), page in zip(batch, found, strict=True):
            pages[name][path] = _Remembered(inputs_of(name, path, page), page)
    for name, own in pages.items():
        cache.save(f"pages of {slot}/{name}", versions[name].rewrite_key, own)
    return {name: {path: known.page for path, known in own.items()} for name, own in pages.items()}
