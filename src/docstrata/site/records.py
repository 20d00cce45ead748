"""Gathers the files and the record of every version: those just built, and those on the published branch."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from docstrata.core import urls
from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.engine.result import BuiltEdition
from docstrata.history.article_store import ArticleStore
from docstrata.history.files import BuiltFiles, PublishedFiles
from docstrata.history.model import History, history_of
from docstrata.history.reading import Reading, Sources, ToRead, record_of
from docstrata.history.records import read_versions
from docstrata.history.stored import Outlines, Summary, parse_summary
from docstrata.site.link_rewrites import LinkRewrites
from docstrata.site.result import Recorded, Site
from docstrata.sources.model import Catalog, Listed, walk
from docstrata.theme.paths import HISTORY

RECORDS = HISTORY + "records/"
"""Below the prefix, on the published branch only."""


def branch_folder(settings: Settings) -> str:
    """Return the folder of the published branch that holds this language's versions."""
    return (f"{settings.language}/" if settings.to_top else "") + settings.prefix


def record_path(settings: Settings, version: str) -> str:
    return f"{branch_folder(settings)}{RECORDS}{version}.jsonl"


def published_folders(
    settings: Settings, versions: Sequence[Listed], branch: PublishedFiles | None
) -> dict[str, PublishedFiles]:
    """Return the files that the branch has of each version."""
    folders = branch.folders(branch_folder(settings)) if branch else {}
    return {version.name: folders[version.name] for version in versions if version.name in folders}


def record_versions(
    site: Site, cache: Cache, branch: PublishedFiles | None, rewrites: LinkRewrites
) -> dict[str, Recorded]:
    """Take each version's record from the branch where that still holds, or else read it."""
    settings, catalog, editions, kept = site.settings, site.catalog, site.editions, site.kept
    articles, outlines = ArticleStore(cache), Outlines()
    stored = _summaries(settings, cache, branch, [*editions, *kept], outlines) if branch else {}
    stored = {name: s for name, s in stored.items() if name not in kept or s.files_key == kept[name].key}
    to_read = {name: _built(catalog, edition, rewrites) for name, edition in editions.items()}
    to_read |= {name: ToRead(files) for name, files in kept.items() if name not in stored}
    readings = read_versions(to_read, articles, cache, f"records/{settings.language}")

    recorded = {}
    for name, reading in readings.items():
        files = to_read[name].files
        recorded[name] = Recorded(files, record_of(reading, files, articles), reading, stored.get(name))
    for name in kept.keys() - readings.keys():
        summary = stored[name]
        reading = Reading(summary.record_key, summary.pages, summary.images, {}, {})
        assert branch is not None
        outline_of = partial(
            outlines.sections, read_file=partial(branch.content, record_path(settings, name))
        )
        record = replace(record_of(reading, kept[name], articles), outline_of=outline_of)
        recorded[name] = Recorded(kept[name], record, reading, summary)
    return recorded


def history_of_site(site: Site, cache: Cache) -> History:
    records = {name: version.record for name, version in site.recorded.items()}
    return history_of(site.versions, records, cache, f"page identity/{site.settings.language}")


def _built(catalog: Catalog, built: BuiltEdition, rewrites: LinkRewrites) -> ToRead:
    name = built.version.name
    edition = catalog.editions[name] if name else catalog.unversioned
    known = edition.pages if edition else {}

    def sources() -> Sources:
        entries = (
            [item for sidebar in edition.sidebars.values() for item, _ in walk(sidebar)] if edition else []
        )
        places = {item.page: index for index, item in reversed(list(enumerate(entries)))}
        return {
            urls.file_of(page.url): (page.path, known[page.path].id if page.path in known else "")
            for page in sorted(built.pages, key=lambda page: places.get(page.path, len(entries)))
        }

    files, rewrite = BuiltFiles(built.key, built.files), rewrites.of_version(name)
    return ToRead(files, sources, rewrite.url, rewrite.key) if rewrite else ToRead(files, sources)


def _summaries(
    settings: Settings, cache: Cache, branch: PublishedFiles, names: list[str], outlines: Outlines
) -> dict[str, Summary]:
    """Read the stored records of these versions, less their sections."""
    paths = {record_path(settings, name): name for name in names}
    found = {path: cache.load(path, branch.paths[path]) for path in paths if path in branch.paths}
    for path, content in branch.read([path for path, summary in found.items() if summary is None]):
        found[path] = parse_summary(content)
        if found[path]:
            outlines.add(content)
            cache.save(path, branch.paths[path], found[path])
    return {paths[path]: summary for path, summary in found.items() if summary}
