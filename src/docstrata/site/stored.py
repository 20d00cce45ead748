"""The records that a publish puts on the branch."""

from collections.abc import Mapping

from docstrata.core.blobs import Blob
from docstrata.history.files import PublishedFiles
from docstrata.history.stored import Outlines, Summary
from docstrata.site.records import published_folders, record_path
from docstrata.site.result import Site


def stored_records(site: Site, ids: Mapping[str, str]) -> dict[str, Blob | None]:
    """Return each release's record by its path on the branch, or None where the branch has it already.

    `ids` has the git object id of each file that the branch will hold. The unreleased version changes with
    every publish and is built each time, so its record is not stored.
    """
    planned, outlines = PublishedFiles(ids, lambda _: iter(())), Outlines()
    files: dict[str, Blob | None] = {}
    for own in (site, *site.translations.values()):
        for name, folder in published_folders(own.settings, own.versions, planned).items():
            if name == own.settings.unreleased or name not in own.recorded:
                continue
            version = own.recorded[name]
            record = version.record
            summary = Summary(
                folder.key,
                record.key,
                version.is_ours,
                _not_found(own, name),
                version.own_files,
                own.finished[name],
                dict(record.images),
                dict(record.pages),
            )
            is_there = summary == version.stored
            files[record_path(own.settings, name)] = (
                None if is_there else Blob.of(outlines.dumps(summary, record))
            )
    return files


def _not_found(site: Site, name: str) -> str:
    if name in site.editions:
        page = site.editions[name].not_found
        return page.read().decode(errors="replace") if page else ""
    stored = site.recorded[name].stored
    return stored.not_found if stored else ""
