"""Turn the catalog into one job for each version."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from docstrata.core import disk, limits, urls
from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.diagrams.embed import for_edition
from docstrata.engine.job import Job
from docstrata.engine.overrides import all_overrides
from docstrata.sources.model import Catalog, Edition, Source
from docstrata.sources.reads import Reads
from docstrata.sources.release_settings import ASSET_KEYS, asset_path, with_config
from docstrata.sources.scan import project_files
from docstrata.sources.tree import StaticFiles
from docstrata.theme.defaults import chosen_theme

_CSS_URL = re.compile(rb"""(?:url\(\s*["']?|@import\s+["'])([^"'()\s]+)""")


class Today(NamedTuple):
    """What every version takes from today's project, besides the settings."""

    theme_files: Mapping[str, Source]
    overrides: Mapping[str, Source]
    components: Mapping[str, str]
    has_root_page: bool


def jobs_for(
    settings: Settings, cache: Cache, catalog: Catalog, names: Sequence[str], links_only: bool = False
) -> list[Job]:
    """Return the jobs of the named versions, and last that of the unversioned pages."""
    today = read_today(settings, cache, catalog)
    editions = [catalog.editions[name] for name in names]
    if catalog.unversioned:
        editions.append(catalog.unversioned)
    jobs = [_job(settings, cache, catalog, today, edition) for edition in editions]
    # Foreign code can see every step, so none may be skipped for it.
    return [replace(job, links_only=links_only and not job.runs_foreign_code) for job in jobs]


def read_today(settings: Settings, cache: Cache, catalog: Catalog) -> Today:
    unreleased = catalog.editions.get(settings.unreleased)
    files = unreleased.files if unreleased else project_files(settings, cache, settings.docs_dir)
    root_pages = catalog.unversioned.pages.values() if catalog.unversioned else ()
    return Today(
        _theme_files(settings, files),
        all_overrides(settings, cache),
        _components(settings, cache),
        has_root_page=any(not page.url for page in root_pages),
    )


def _job(settings: Settings, cache: Cache, catalog: Catalog, today: Today, edition: Edition) -> Job:
    theme_files, values = _with_theme_files(edition, today.theme_files)
    own = with_config(settings, values)
    reads: Reads = {}
    return Job(
        settings=own,
        cache=cache,
        edition=edition,
        static=StaticFiles(settings.static_dir, catalog.static, reads),
        components=today.components,
        reads=reads,
        diagrams=for_edition(own, cache, edition),
        theme_files=theme_files,
        overrides=today.overrides,
        has_root_page=today.has_root_page,
        dropped=_dropped(settings, catalog, edition),
    )


def _with_theme_files(
    edition: Edition, todays: Mapping[str, Source]
) -> tuple[dict[str, Source], Mapping[str, object]]:
    """Return the files that a version takes from today, and its settings with those among them.

    Today's logo or script replaces the release's file of that name. Today's style sheet follows the
    release's, whose rules its pages may still need. A folder with no settings of its own keeps its files.
    """
    values, files = dict(edition.config), {}
    for path, source in todays.items():
        own = edition.files.get(path)
        if own is None or own.digest == source.digest:
            files[path] = own or source
        elif not edition.version.settings_file:
            files[path] = own
        elif path in values.get("extra_css", ()):
            beside = f"{path.removesuffix('.css')}.{source.digest[:8]}.css"
            files[beside] = source
            values["extra_css"] = [*values["extra_css"], beside]
        else:
            files[path] = source
    return files, values


def _dropped(settings: Settings, catalog: Catalog, edition: Edition) -> tuple[str, ...]:
    if settings.dialect != "mkdocs" or edition.version.nav_file or not edition.config.get("nav"):
        return ()
    unreleased = catalog.editions.get(settings.unreleased)
    known = unreleased.files if unreleased else {}
    return tuple(
        path for path in edition.pages if path not in known and not (settings.docs_dir / path).exists()
    )


def _theme_files(settings: Settings, files: Mapping[str, Source]) -> dict[str, Source]:
    """Pick the logo, the styles and scripts, and the fonts and images that those styles load."""
    theme = chosen_theme(settings)
    named = [theme.get("logo"), theme.get("favicon")]
    named += [asset_path(entry) for key in ASSET_KEYS for entry in settings.config.get(key, list, [])]
    paths = [_path_of(name, "") for name in named if isinstance(name, str)]
    found: dict[str, Source] = {}
    for path in paths:
        if path in files and path not in found:
            found[path] = files[path]
            if path.endswith(".css"):
                loaded = _CSS_URL.findall(disk.read_bytes(files[path].location, files[path].name))
                paths += [_path_of(url.decode(errors="replace"), posixpath.dirname(path)) for url in loaded]
    return found


def _path_of(url: str, folder: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(urls.cut(url)[0])))


def _components(settings: Settings, cache: Cache) -> dict[str, str]:
    if not (name := settings.options.get("components", str, "")):
        return {}
    if not (folder := settings.root / name).is_dir():
        raise settings.options.error("components", f"must name a folder; {name} is none")
    return {
        path.removesuffix(".html"): disk.read_text(source.location, source.name, limits.PAGE_BYTES)
        for path, source in project_files(settings, cache, folder).items()
        if path.endswith(".html")
    }
