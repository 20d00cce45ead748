"""While the loop runs, read what the history needs of the versions that stay as published.

In a fresh clone, that takes a good part of a publish. The result lies in the cache, where the build finds it.
"""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial

from docstrata.core.cache import Cache
from docstrata.history.files import PublishedFiles
from docstrata.history.sections.timeline import remembered_timeline
from docstrata.site.link_replacements import Replacements
from docstrata.site.link_rewrites import LinkRewrites
from docstrata.site.records import history_of_site, record_versions
from docstrata.site.result import Site
from docstrata.site.search import search_files
from docstrata.site.spanning import search_indexes


def reading_kept_versions(
    site: Site, cache: Cache, branch: PublishedFiles | None
) -> AbstractContextManager[object]:
    """Do that on another core for as long as the block lasts, if the cache is new."""
    if not site.kept:
        return nullcontext()
    slot = f"kept versions/{site.settings.language}"
    return cache.remember_beside(slot, "", partial(_read, site, cache, branch))


def _read(site: Site, cache: Cache, branch: PublishedFiles | None) -> bool:
    # Only the pages that were just built are read with their links rewritten, and this site has none yet.
    recorded = record_versions(site, cache, branch, LinkRewrites(Replacements(()), (), ()))
    history = history_of_site(replace(site, recorded=recorded), cache)
    remembered_timeline(history, list(history.records)[::-1], cache, site.settings.language)
    search_files(site.settings, cache, search_indexes(site), None)
    return True
