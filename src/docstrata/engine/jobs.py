"""The catalog as one job for each version."""

from dataclasses import replace
from urllib.parse import unquote

from docstrata.core import disk, limits
from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.diagrams.embed import for_edition
from docstrata.dialects.catalog import read_editions
from docstrata.engine.job import Job
from docstrata.sources.model import LATEST, Catalog, Edition, Listed, Source
from docstrata.sources.scan import scan
from docstrata.sources.versions import is_prerelease, source_versions
from docstrata.theme.defaults import chosen_theme


def jobs_for(settings: Settings, cache: Cache, catalog: Catalog, names: list[str], draft: bool) -> list[Job]:
    canonical = _canonical_urls(settings, catalog)
    today = catalog.editions.get(settings.unreleased) or next(iter(catalog.editions.values()), None)
    theme_files = _theme_files(settings, today) if today else {}
    components = _components(settings, cache)
    has_root_page = bool(catalog.unversioned and any(not p.url for p in catalog.unversioned.pages.values()))
    editions = [*(catalog.editions[name] for name in names), *filter(None, [catalog.unversioned])]
    return [
        Job(
            settings,
            cache,
            edition,
            for_edition(settings, cache, edition),
            {path: canonical[catalog.identity[name, path], page.url] for path, page in edition.pages.items()}
            if (name := edition.version.name)
            else {},
            catalog.static,
            {path: edition.files.get(path, source) for path, source in theme_files.items()},
            components,
            has_root_page,
            draft,
            _dropped(settings, edition, today),
        )
        for edition in editions
    ]


def lone_job(settings: Settings, cache: Cache) -> Job:
    """`docs/` as a site of its own, for stock MkDocs."""
    (version,) = source_versions(
        settings, [Listed(settings.unreleased, settings.unreleased, unreleased=True)]
    )
    (edition,) = read_editions(settings, cache, [replace(version, url="")]).values()
    folder = settings.static_dir
    static = scan(folder, settings.name_of(folder), cache, [settings.project]) if folder else {}
    diagrams = for_edition(settings, cache, edition)
    lent = _theme_files(settings, edition)
    return Job(settings, cache, edition, diagrams, {}, static, lent, _components(settings, cache))


def _canonical_urls(settings: Settings, catalog: Catalog) -> dict[tuple[int, str], str]:
    """For each page and each URL that it has had, its URL in the latest release that has it."""

    def rank(edition: Edition) -> tuple[bool, ...]:
        version = edition.version
        return LATEST not in version.aliases, version.unreleased, version.hidden, is_prerelease(version.name)

    homes: dict[int, tuple[str, list[str]]] = {}
    canonical = {}
    for edition in sorted(catalog.editions.values(), key=rank):
        version = edition.version
        folder = f"{settings.prefix}{LATEST}/" if LATEST in version.aliases else version.url
        numbered = [(catalog.identity[version.name, path], page.url) for path, page in edition.pages.items()]
        for number, url in numbered:
            if (home := homes.setdefault(number, (folder, [])))[0] == folder:
                home[1].append(url)
            canonical[number, url] = home[0] + (url if url in home[1] else home[1][0])
    return canonical


def _dropped(settings: Settings, edition: Edition, today: Edition | None) -> tuple[str, ...]:
    if settings.dialect != "mkdocs" or edition.version.nav_file or not settings.config.values.get("nav"):
        return ()
    known = today.files if today and today.version.folder == settings.docs_dir else {}
    return tuple(
        path for path in edition.pages if path not in known and not (settings.docs_dir / path).exists()
    )


def _theme_files(settings: Settings, edition: Edition) -> dict[str, Source]:
    theme, config = chosen_theme(settings), settings.config
    named = [theme.get("logo"), theme.get("favicon"), *config.get("extra_css", list, [])]
    named += [s.get("path") if isinstance(s, dict) else s for s in config.get("extra_javascript", list, [])]
    paths = (unquote(name.partition("?")[0]).removeprefix("./") for name in named if isinstance(name, str))
    return {path: edition.files[path] for path in paths if path in edition.files}


def _components(settings: Settings, cache: Cache) -> dict[str, str]:
    if not (name := settings.options.get("components", str, "")):
        return {}
    if not (folder := settings.root / name).is_dir():
        raise settings.options.error("components", f"must name a folder; {name} is none")
    sources = scan(folder, settings.name_of(folder), cache, [settings.project])
    return {
        path.removesuffix(".html"): disk.read_text(source.location, source.name, limits.PAGE_BYTES)
        for path, source in sources.items()
        if path.endswith(".html")
    }
