"""A version's `nav` in the mkdocs dialect."""

from collections.abc import Iterator
from typing import Any

from mkdocs.config.base import ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Link, Navigation, _get_by_type
from mkdocs.utils import nest_paths

from docstrata.core import urls
from docstrata.dialects.mkdocs.edition import own_config
from docstrata.engine.job import Job
from docstrata.engine.result import PageLink
from docstrata.sources import frozen
from docstrata.sources.model import MARKDOWN


def set_navigation(job: Job, config: MkDocsConfig) -> None:
    own = own_config(job.settings, job.version)
    for key, option in config._schema:
        if key in frozen.NAV_KEYS:
            try:
                config[key] = option.validate(own.values.get(key))
            except ValidationError as error:
                raise own.error(key, str(error)) from None
    if not job.version.name:
        config.nav = None
    elif config.nav and not job.version.unreleased and not job.version.nav_file:
        config.nav = _adapted(job, config.nav)


def nav_links(job: Job, nav: Navigation) -> tuple[PageLink, ...]:
    name = own_config(job.settings, job.version).file
    return tuple(PageLink(link.url, link.url, "link", name) for link in _get_by_type(nav.items, Link))


def _adapted(job: Job, nav: Any) -> list[Any]:
    """Today's navigation for a release with none of its own: less what it lacks, plus what only it has."""
    pages = job.edition.pages

    def kept(entry: Any) -> Any:
        if isinstance(entry, dict):
            return {title: inner for title, value in entry.items() if (inner := kept(value))}
        if isinstance(entry, list):
            return [inner for value in entry if (inner := kept(value))]
        is_page = urls.is_local(entry) and entry.endswith(MARKDOWN)
        return None if is_page and entry.removeprefix("./") not in pages else entry

    def leaves(entry: Any) -> Iterator[str]:
        if isinstance(entry, str):
            yield entry.removeprefix("./")
        else:
            for value in entry.values() if isinstance(entry, dict) else entry:
                yield from leaves(value)

    listed = set(leaves(nav))
    own = [path for path in job.dropped if path not in listed]
    return [*kept(nav if isinstance(nav, list) else [nav]), *nest_paths(own)]  # type: ignore[no-untyped-call]
