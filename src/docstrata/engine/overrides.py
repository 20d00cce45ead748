"""The user's `custom_dir`."""

from pathlib import Path

from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.sources.model import Source
from docstrata.sources.scan import project_files
from docstrata.theme.defaults import chosen_theme


def custom_dir(settings: Settings) -> Path | None:
    chosen = chosen_theme(settings).get("custom_dir")
    return settings.root / chosen if isinstance(chosen, str) and (settings.root / chosen).is_dir() else None


def all_overrides(settings: Settings, cache: Cache) -> dict[str, Source]:
    folder = custom_dir(settings)
    return project_files(settings, cache, folder, folder) if folder else {}
