"""The user's `custom_dir`."""

import traceback
from pathlib import Path

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.sources.model import MARKDOWN, Source
from docstrata.sources.scan import scan
from docstrata.theme.defaults import chosen_theme


def custom_dir(settings: Settings) -> Path | None:
    chosen = chosen_theme(settings).get("custom_dir")
    return settings.root / chosen if isinstance(chosen, str) and (settings.root / chosen).is_dir() else None


def all_overrides(settings: Settings, cache: Cache) -> dict[str, Source]:
    folder = custom_dir(settings)
    return scan(folder, settings.name_of(folder), cache, [settings.project, folder]) if folder else {}


def override_files(settings: Settings, cache: Cache) -> list[Source]:
    """Those that MkDocs copies into the site."""
    return [
        source
        for path, source in all_overrides(settings, cache).items()
        if not (name := path.lower()).endswith((".py", ".pyc", ".html", "mkdocs_theme.yml", *MARKDOWN))
        and not ("/." in "/" + name or "readme" in name or name.startswith(("locales/", "sitemap.xml")))
    ]


def template_failure(settings: Settings, error: BaseException, file: str) -> Failure:
    """At the last line of the user's own templates or hooks that the error passed, else at `file`."""
    places = [(frame.filename, frame.lineno or 1) for frame in traceback.extract_tb(error.__traceback__)]
    own = [
        p
        for p in places
        if "-packages" not in p[0] and Path(p[0]).is_file() and disk.is_inside(p[0], settings.project)
    ]
    own = [place for place in own if not disk.is_inside(place[0], Path(__file__).parents[1])]
    name, line = (settings.name_of(Path(own[-1][0])), own[-1][1]) if own else (file, 1)
    return Failure(Finding(name, line, f"{type(error).__name__}: {error}", rule="theme-or-plugin"))
