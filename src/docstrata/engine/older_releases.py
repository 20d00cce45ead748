"""Fit today's settings to a release whose own are not known, and which lacks some files that they name."""

import posixpath
from collections.abc import Iterator
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils import nest_paths

from docstrata.core import urls
from docstrata.engine.job import Job
from docstrata.sources.model import MARKDOWN


def adapt_navigation(job: Job, nav: Any) -> list[Any]:
    """Return today's navigation without the pages that the release lacks, and with those that only it has."""

    def kept(entry: Any) -> Any:
        if isinstance(entry, dict):
            inner = {title: kept(value) for title, value in entry.items()}
            return {title: value for title, value in inner.items() if value}
        if isinstance(entry, list):
            return list(filter(None, map(kept, entry)))
        is_page = urls.is_local(entry) and entry.endswith(MARKDOWN)
        return None if is_page and entry.removeprefix("./") not in job.edition.pages else entry

    listed = set(_leaves(nav))
    own = [path for path in job.dropped if path not in listed]
    return [*kept(nav if isinstance(nav, list) else [nav]), *nest_paths(own)]  # type: ignore[no-untyped-call]


def adapt_plugins(job: Job, config: MkDocsConfig) -> None:
    """Change the options that would make one of today's plugins damage such a release, or its sources."""
    if job.version.unreleased or (
        job.version.settings_file and not job.settings.options.values.get("plugins_for_all")
    ):
        return
    files = job.edition.files
    for_all = job.settings.options.strings("plugins_for_all")
    for name, plugin in config.plugins.items():
        if job.version.settings_file and name.rpartition("/")[2] not in for_all:
            continue
        options: Any = getattr(plugin, "config", {})
        if "blog_dir" in options and posixpath.normpath(f"{options['blog_dir']}/index.md") not in files:
            options["enabled"] = False  # It would write the missing page into the release's sources.
        if "redirect_maps" in options:
            # A page that was moved or dropped later is still here, and its redirect would overwrite it.
            options["redirect_maps"] = {
                old: new
                for old, new in options["redirect_maps"].items()
                if old not in files and (not urls.is_local(str(new)) or str(new).partition("#")[0] in files)
            }
        if options.get("cache_safe") and not job.theme_files.keys() <= files.keys():
            options["cache_safe"] = False  # It would seek today's styles and scripts in the release's folder.


def _leaves(entry: Any) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry.removeprefix("./")
    else:
        for value in entry.values() if isinstance(entry, dict) else entry:
            yield from _leaves(value)
