"""MkDocs' configuration, loaded from the user's file and pointed at one version."""

import re
from typing import Any

from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException

from docstrata.core.findings import Finding, UsageError, line_of
from docstrata.core.settings import Settings
from docstrata.engine.job import Job
from docstrata.engine.layout.assets import MATERIAL
from docstrata.engine.logs import logged
from docstrata.engine.visibility import is_materialx
from docstrata.theme.defaults import chosen_theme, extra_defaults, theme_defaults
from docstrata.theme.paths import FROM_ROOT

_TRANSLATED = ("site_name", "site_description", "copyright")


def load(settings: Settings, site_dir: str) -> tuple[MkDocsConfig, list[Finding]]:
    def place(message: str) -> tuple[str, int]:
        names = re.findall(r"""['"]([\w./-]+)['"]""", message)[:3]
        return settings.file.name, line_of(settings.config.text, *names)

    theme: Any = None if settings.config.values.get("theme") else "material"
    if is_material(settings) and is_materialx():
        theme = chosen_theme(settings) | {"name": "materialx"}
    with logged(place) as findings:
        try:
            config = load_config(str(settings.file), site_dir=site_dir, strict=False, theme=theme)
        except (MkDocsException, Exception) as error:
            errors = [finding for finding in findings if finding.rule == "mkdocs-error"]
            raise UsageError(*errors or [Finding(*place(str(error)), str(error) or repr(error))]) from None
    _follow(settings, config)
    if extends_material(config):
        defaults = theme_defaults(settings)
        if not is_material(settings):
            # A theme made from Material has chosen its own looks and features.
            features = [*(config.theme.get("features") or ()), *defaults.get("features", ())]
            defaults = {"features": list(dict.fromkeys(features))}
        config.theme.update(defaults)
        config.extra.update({k: v for k, v in extra_defaults(settings).items() if k not in config.extra})
    return config, findings


def _follow(settings: Settings, config: MkDocsConfig) -> None:
    """A translation's settings differ from those in the file."""
    values = settings.config.values
    config.update({key: values[key] for key in _TRANSLATED if isinstance(values.get(key), str)})
    if isinstance(language := chosen_theme(settings).get("language"), str):
        config.theme["language"] = language
    if alternate := settings.config.section("extra").values.get("alternate"):
        config.extra["alternate"] = alternate


def is_material(settings: Settings) -> bool:
    return chosen_theme(settings).get("name") in ("material", "materialx")


def extends_material(config: MkDocsConfig) -> bool:
    return str(MATERIAL) in config.theme.dirs


def point_at(job: Job, config: MkDocsConfig) -> None:
    settings, version = job.settings, job.version
    config.docs_dir = str(version.folder)
    config.site_url = (settings.site_url and settings.site_url + version.url) or None
    extra: Any = config.extra
    if job.has_root_page and extends_material(config):
        extra.setdefault("homepage", FROM_ROOT)
    if settings.dialect == "docusaurus":
        config.nav = []
    else:
        from docstrata.engine.python_markdown.navigation import set_navigation

        set_navigation(job, config)
