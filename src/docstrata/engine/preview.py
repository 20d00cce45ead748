"""One page at a time, from the code that a build runs, for a process that lives on between edits."""

import os
from contextlib import suppress

from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings
from docstrata.dialects.catalog import of_version
from docstrata.engine.composed import Composed
from docstrata.engine.documents import DOCUMENTS, Documents
from docstrata.engine.job import Job
from docstrata.engine.overrides import all_overrides
from docstrata.engine.pack import Pack
from docstrata.engine.result import BuiltEdition
from docstrata.sources.model import Catalog

_SPARE_DOCUMENTS = 100


class _InMemory(Pack):
    def __init__(self) -> None:
        pass

    def add(self, data: bytes) -> Blob:
        return Blob.of(data)

    def placed(self, blob: Blob) -> Blob:
        return blob


class Preview:
    """For sites that the tuned loop can build. MkDocs and the templates are loaded once."""

    def __init__(self, settings: Settings, cache: Cache) -> None:
        from docstrata.engine.tuned import Tuned

        self._documents = Documents(cache)
        self._tuned = Tuned(settings, cache, self._documents)

    def page(self, job: Job, path: str) -> BuiltEdition:
        """The version with only this page, and with all its files that are not made from pages."""
        output = Composed(job, _InMemory(), self._documents)
        try:
            self._tuned.compose(job, output, only=path)
        except Failure as failure:
            raise Failure(*of_version(failure.findings, job.version)) from None
        return output.finished()


def preview_key(job: Job) -> str:
    """Changes when a preview has to be loaded anew."""
    overrides = [(path, source.digest) for path, source in all_overrides(job.settings, job.cache).items()]
    return repr((job.settings.key, job.has_root_page, overrides))


def prune_documents(cache: Cache, catalogs: list[Catalog]) -> None:
    """Each save leaves a rendered page in the cache. The oldest stay: they are the pages nobody edits."""
    editions = [e for c in catalogs for e in c.all_editions]
    distinct = len({page.source.digest for edition in editions for page in edition.pages.values()})
    with suppress(OSError):
        slots = list((cache.folder / DOCUMENTS / "slots").iterdir())
        if len(slots) > distinct + _SPARE_DOCUMENTS:
            for slot in sorted(slots, key=os.path.getmtime)[distinct:]:
                slot.unlink()
