"""MkDocs' configuration for one version, made from the version's settings."""

import json
import re
from collections.abc import Mapping
from typing import Any

import yaml
from mkdocs.config.base import ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.utils.yaml import get_yaml_loader

from docstrata.core.config_file import Tagged, dump_config, named_entries
from docstrata.core.findings import Failure, Finding, UsageError, line_of
from docstrata.dialects.mkdocs.edition import own_config
from docstrata.engine.forks import INSTALLED_THEME, for_installed_theme
from docstrata.engine.job import Job, loop_settings
from docstrata.engine.layout.assets import MATERIAL
from docstrata.engine.logs import logged
from docstrata.engine.older_releases import adapt_navigation, adapt_plugins
from docstrata.engine.overrides import custom_dir
from docstrata.sources.frozen import NAV_KEYS
from docstrata.theme.defaults import MATERIAL_NAMES, chosen_theme, extra_defaults, theme_defaults
from docstrata.theme.paths import FROM_ROOT

_NOT_INSTALLED = re.compile(r"""The "(.+)" plugin is not installed|Failed to load extension '(.+?)'""")
_shared: dict[str, tuple[MkDocsConfig, list[Finding]]] = {}
"""The last config that was loaded for a version without foreign code. Most neighbours have the same."""


def load_config(job: Job, site_dir: str) -> tuple[MkDocsConfig, list[Finding]]:
    """Return the config, pointed at the version's folder and URL, and MkDocs' warnings about it."""
    settings = job.settings
    values = {key: value for key, value in settings.config.values.items() if key not in NAV_KEYS}
    key = repr(
        (loop_settings(values, settings), settings.file, job.has_root_page, list(job.overrides.values()))
    )
    if job.runs_foreign_code or key not in _shared:
        config, warnings = _load(job, values, site_dir)
        # Only foreign code, and mike's plugin in other themes, change a config while it is in use.
        _shared.clear()
        if not job.runs_foreign_code and extends_material(config):
            _shared[key] = config, warnings
    else:
        config, warnings = _shared[key]
    config.site_dir = site_dir
    config.site_url = (settings.site_url and settings.site_url + job.version.url) or None
    if not job.runs_foreign_code:
        config.docs_dir = _docs_dir(job)
    _set_navigation(job, config)
    return config, warnings


def markdown_config(job: Job) -> MkDocsConfig:
    """Return a config in which only the Markdown extensions are loaded."""
    config = MkDocsConfig(str(job.settings.file))
    name = "markdown_extensions"
    option = getattr(MkDocsConfig, name)
    try:
        option.pre_validation(config, name)
        config[name] = option.validate(_made(job.settings.config.values.get(name), config))
        option.post_validation(config, name)
    except (ValidationError, MkDocsException, yaml.YAMLError) as error:
        raise Failure(str(error)) from None
    return config


def extends_material(config: MkDocsConfig) -> bool:
    return str(MATERIAL) in config.theme.dirs


def _load(job: Job, values: Mapping[str, Any], site_dir: str) -> tuple[MkDocsConfig, list[Finding]]:
    settings = job.settings
    theme = chosen_theme(settings)
    is_material = theme.get("name") in MATERIAL_NAMES
    if is_material:
        theme["name"] = INSTALLED_THEME
    if folder := custom_dir(settings):
        theme["custom_dir"] = str(folder)
    own = {"theme": theme, "docs_dir": _docs_dir(job), "site_dir": site_dir, "strict": False}
    plugins = values.get("plugins")
    own["plugins"] = for_installed_theme(["search"] if plugins is None else plugins, is_material)
    root = job.version.base if job.work_tree else settings.root
    config = MkDocsConfig(str(root / settings.file.name))

    def place(message: str) -> tuple[str, int]:
        return settings.file.name, line_of(
            settings.config.text, *re.findall(r"""['"]([\w./-]+)['"]""", message)[:3]
        )

    with logged(place) as findings:
        try:
            config.load_dict(_made({**values, **own}, config))
            errors, warnings = config.validate()
        except (MkDocsException, Exception) as error:
            raise _refusal(job, Finding(*place(str(error)), str(error) or repr(error))) from None
    for name, fault in errors:
        message = f"Config value '{name}': {fault}"
        raise _refusal(job, Finding(*place(message), message, rule="mkdocs-error"))
    for name, warning in warnings:
        message = f"Config value '{name}': {warning}"
        findings.append(Finding(*place(message), message, rule="mkdocs"))

    if extends_material(config):
        _set_material_defaults(job, config, is_material)
    _set_up_mike(job, config)
    adapt_plugins(job, config)
    return config, findings


def _docs_dir(job: Job) -> str:
    """Return the version's `docs_dir`.

    A blog on a site with no other unversioned pages has no folder of pages, but MkDocs needs one.
    """
    has_folder = job.version.name or job.settings.pages_dir
    return str(job.version.folder if has_folder else job.settings.docs_dir)


def _made(value: Any, config: MkDocsConfig) -> Any:
    """Copy settings, with each tag turned into the object that MkDocs would make of it."""
    if isinstance(value, Tagged):
        return yaml.load(dump_config(value), get_yaml_loader(config=config))
    if isinstance(value, dict):
        return {key: _made(inner, config) for key, inner in value.items()}
    if isinstance(value, list):
        return [_made(inner, config) for inner in value]
    return value


def _refusal(job: Job, finding: Finding) -> Failure:
    """Fail the whole run for a fault in today's settings, and only the release for one in its own."""
    version = job.version
    if not version.settings_file:
        return UsageError(finding)
    override = "{SETTING: VALUE}"
    if missing := _NOT_INSTALLED.search(finding.message):
        key, name = ("plugins", missing[1]) if missing[1] else ("markdown_extensions", missing[2])
        entries = named_entries(job.settings.config.values.get(key))
        rest = [
            {other: options} if options else other
            for other, options in entries.items()
            if other not in (name, "docstrata")
        ]
        override = dump_config({key: rest}, on_one_line=True)
    line = f"versions: {{{json.dumps(version.name)}: {{config: {override}}}}}"
    mend = (
        f"{'install it, or ' if missing else ''}change the release's settings in the docstrata entry: {line}"
    )
    file = (
        f"{version.ref}:{version.settings_file.name}"
        if version.ref
        else job.settings.name_of(version.settings_file)
    )
    text = version.settings_file.read_text("utf-8-sig")
    needles = re.findall(r"""['"]([\w./-]+)['"]""", finding.message)[:3]
    return Failure(
        Finding(file, line_of(text, *needles), finding.message, rule="release-settings", mend=mend)
    )


def _set_material_defaults(job: Job, config: MkDocsConfig, is_material: bool) -> None:
    defaults = theme_defaults(job.settings)
    if not is_material:
        # A theme that is made from Material has chosen its own looks and features.
        features = [*(config.theme.get("features") or ()), *defaults.get("features", ())]
        defaults = {"features": list(dict.fromkeys(features))}
    config.theme.update(defaults)
    extra: Any = config.extra
    for key, value in extra_defaults(job.settings).items():
        extra.setdefault(key, value)
    if job.has_root_page:
        extra.setdefault("homepage", FROM_ROOT)


def _set_up_mike(job: Job, config: MkDocsConfig) -> None:
    plugins: Any = config.plugins
    if "mike" not in plugins and job.version.name and not extends_material(config):
        from mike.mkdocs_plugin import MikePlugin

        plugins["mike"] = MikePlugin.default()  # It has the selector for MkDocs' built-in themes.
    if "mike" in plugins:
        plugins["mike"].config["canonical_version"] = "./"  # site_url names the version already.


def _set_navigation(job: Job, config: MkDocsConfig) -> None:
    if job.settings.dialect == "docusaurus":
        config.nav = []
        return
    for key in NAV_KEYS:
        try:
            value = _made(job.settings.config.values.get(key), config)
            config[key] = getattr(MkDocsConfig, key).validate(value)
        except ValidationError as error:
            raise own_config(job.settings, job.version).error(key, str(error)) from None
    if not job.version.name:
        config.nav = None
    elif config.nav and job.is_release and not job.version.nav_file:
        config.nav = adapt_navigation(job, config.nav)
