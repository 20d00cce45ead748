"""After an edit, ask the loop for the edited pages alone, and keep the rest of the version's last result.

That holds only while each of those pages leaves the same footprint on the rest of the version as before.
"""

from dataclasses import replace

from docstrata.core import disk, urls
from docstrata.engine.job import Job
from docstrata.engine.loop import build_version
from docstrata.engine.pack import packed
from docstrata.engine.result import BuiltEdition
from docstrata.theme.paths import SEARCH_INDEX

_ENTRY = b'{"location":"'
"""The start of an entry of the search index. Quotes in JSON's strings are escaped, so no text has this."""


def build_after_edit(job: Job, last: BuiltEdition, edited: frozenset[str]) -> BuiltEdition:
    """Build a version that differs from its last result only in the text of the pages at these paths."""
    others = {path: footprint for path, footprint in last.footprints.items() if path not in edited}
    part = build_version(replace(job, only_pages=edited, footprints=others))
    is_contained = all(part.footprints.get(path) == last.footprints.get(path) for path in edited)
    if not is_contained or not set(part.findings) <= set(last.findings):
        return build_version(job)

    written = {urls.file_of(page.url): page.html.read() for page in part.pages}
    files = {**last.files, **packed(job.cache, written)}
    # Without the search plugin, a file of that name is one of the version's own, and the same in both.
    if part.files.get(SEARCH_INDEX) != last.files.get(SEARCH_INDEX):
        index = _with_entries(last.files[SEARCH_INDEX].read(), part.files[SEARCH_INDEX].read())
        # In a pack of its own, the index is deleted once the next edit has replaced it.
        files |= packed(job.cache, {SEARCH_INDEX: index})
    new = {page.path: page._replace(html=files[urls.file_of(page.url)]) for page in part.pages}
    pages = tuple(new.get(page.path, page) for page in last.pages)
    return replace(last, key=disk.digest(last.key + part.key), files=files, pages=pages)


def _with_entries(index: bytes, part: bytes) -> bytes:
    """Return a search index in which the pages that `part` has get their entries from that.

    Parsing the whole index and writing it again would take longer than the loop does.
    """
    start, entries = _entries_by_page(index)
    entries |= _entries_by_page(part)[1]
    return start + b",".join([_ENTRY + entry for own in entries.values() for entry in own]) + b"]}"


def _entries_by_page(index: bytes) -> tuple[bytes, dict[bytes, list[bytes]]]:
    """Cut a search index into what precedes its entries, and the entries of each page by its URL."""
    start, *pieces = index.removesuffix(b"]}").split(_ENTRY)
    entries: dict[bytes, list[bytes]] = {}
    for entry in pieces:
        url = entry[: entry.index(b'"')].partition(b"#")[0]
        entries.setdefault(url, []).append(entry.removesuffix(b","))
    return start, entries
