"""The settings that a version is built with: the release's own, inside today's site and theme."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from docstrata.core.config_file import (
    VERSION_VARIABLE,
    merge,
    named_entries,
    plugins_of,
    read_config,
    with_environment,
)
from docstrata.core.findings import Finding, UsageError, line_of
from docstrata.core.settings import Settings
from docstrata.sources import frozen
from docstrata.sources.foreign_code import SITE_PLUGINS, enabled_plugins
from docstrata.sources.model import Version

Values = Mapping[str, Any]
_PluginEntry = tuple[str, object]
"""A plugin's name, and its entry as the settings have it."""

SITE_KEYS = (
    *("site_url", "site_name", "repo_url", "repo_name", "edit_uri", "edit_uri_template", "copyright"),
    *("use_directory_urls", "theme", "site_dir", "dev_addr", "remote_branch", "remote_name"),
)
"""Every version takes these settings from today."""
SITE_EXTRA = ("analytics", "social", "consent", "alternate", "version", "generator", "homepage", "words")
"""Every version takes these keys of `extra` from today."""
ASSET_KEYS = ("extra_css", "extra_javascript")


def config_of(settings: Settings, version: Version) -> Values:
    """Return all of mkdocs.yml as it holds for the version."""
    today = _today(settings, version.name)
    if version.ref or (version.name and not version.unreleased):
        own = own_settings(version)
        _require_decision(settings, version)
        return release_config(settings, version, today, own)
    return merge(today, override_of(settings, version.name))


def with_config(settings: Settings, values: Values) -> Settings:
    """Return today's settings with a version's own `config` and `docs_dir`."""
    docs_dir = settings.root / str(values.get("docs_dir") or "docs")
    return replace(settings, config=replace(settings.config, values=values), docs_dir=docs_dir)


def own_settings(version: Version) -> dict[str, Any] | None:
    """Return the settings that a release was released with, or None where they are not known."""
    if not version.settings_file:
        return None
    values, _ = read_config(version.settings_file, resolve_env=False)
    own: dict[str, Any] = with_environment(values, version.name)
    return own


def override_of(settings: Settings, name: str) -> Values:
    """Return `versions.NAME.config`."""
    return settings.options.section("versions").section(name).get("config", dict, {})


def release_part(values: Values) -> dict[str, Any]:
    """Return what a release keeps of the settings, apart from its navigation."""
    kept = {key: value for key, value in values.items() if key not in (*SITE_KEYS, *frozen.NAV_KEYS, "watch")}
    if isinstance(extra := kept.get("extra"), dict):
        kept["extra"] = {key: value for key, value in extra.items() if key not in SITE_EXTRA}
    # The site's own plugins keep their place in the order, and get today's options.
    entries = _plugin_entries(values)
    kept["plugins"] = [name if name in SITE_PLUGINS else entry for name, entry in entries]
    return kept


def missing_plugins(settings: Settings, version: Version) -> list[str]:
    """Return those of today's plugins and hooks that a checked-out release does not have."""
    if (own := own_settings(version)) is None:
        return []
    own = merge(own, override_of(settings, version.name))
    today = settings.config.values
    names = [name for name in enabled_plugins(today) if name not in SITE_PLUGINS]
    present = {_plain_name(name) for name in (*plugins_of(own), *_hooks(own))}
    return [name for name in (*names, *_hooks(today)) if _plain_name(name) not in present]


def for_all(settings: Settings, today: Values) -> tuple[list[_PluginEntry], list[str]]:
    """Return the plugins and the hooks that `plugins_for_all` names, as today's settings have them."""
    names = settings.options.strings("plugins_for_all")
    known = [*plugins_of(today), *_hooks(today)]
    if unknown := [name for name in names if name not in known]:
        cause = f"names {unknown[0]}, which is not among today's `plugins` or `hooks`"
        raise settings.options.error("plugins_for_all", cause)
    plugins = [(name, entry) for name, entry in _plugin_entries(today) if name in names]
    return plugins, [hook for hook in _hooks(today) if hook in names]


def _today(settings: Settings, name: str) -> Values:
    """Resolve again the few settings that ask the environment for the version's name."""
    text = settings.config.text
    if VERSION_VARIABLE not in text and "INHERIT" not in text:
        return settings.config.values
    asking = {key: value for key, value in settings.unresolved.items() if VERSION_VARIABLE in repr(value)}
    return {**settings.config.values, **with_environment(asking, name)}


def release_config(settings: Settings, version: Version, today: Values, own: Values | None) -> Values:
    """Put a release's `own` settings inside today's. Where they are not known, today's stand in for them."""
    values = dict(own if own is not None else today)
    values.pop("watch", None)
    if own is None and version.ref:
        values["hooks"] = [str(settings.root / hook) for hook in _hooks(today)]
    if version.nav_file and settings.dialect == "mkdocs" and version.nav_file != version.settings_file:
        navigation, _ = read_config(version.nav_file)
        values |= {key: navigation.get(key) for key in frozen.NAV_KEYS}
    values = merge(values, override_of(settings, version.name))
    return values if own is None else _inside_today(settings, values, today)


def _inside_today(settings: Settings, own: Values, today: Values) -> dict[str, Any]:
    values = release_part(own)
    values |= {key: own[key] for key in frozen.NAV_KEYS if key in own}
    values |= {key: today[key] for key in SITE_KEYS if key in today}
    values["extra"] = _mapping(today.get("extra")) | _mapping(values.get("extra"))
    for key in ASSET_KEYS:
        paths = [asset_path(entry) for entry in _listed(own.get(key))]
        values[key] = _listed(own.get(key)) + [
            e for e in _listed(today.get(key)) if asset_path(e) not in paths
        ]

    plugins, hooks = for_all(settings, today)
    values["plugins"] = _plugins(own, today, plugins)
    values["hooks"] = _hooks(own) + [str(settings.root / hook) for hook in hooks if hook not in _hooks(own)]
    return values


def _plugins(own: Values, today: Values, added: list[_PluginEntry]) -> list[object]:
    """List the release's plugins in their order, with today's entries for those of the site."""
    of_site = {_plain_name(name): entry for name, entry in _plugin_entries(today) if name in SITE_PLUGINS}
    entries = []
    for name, entry in _plugin_entries(own):
        if name not in SITE_PLUGINS:
            entries.append(entry)
        elif _plain_name(name) in of_site:
            entries.append(of_site.pop(_plain_name(name)))
    present = {_plain_name(name) for name in plugins_of(own)}
    lacking = [
        entry for name, entry in added if _plain_name(name) not in present and name not in SITE_PLUGINS
    ]
    return [*of_site.values(), *entries, *lacking]


def _require_decision(settings: Settings, version: Version) -> None:
    """Stop where a version from git would silently lose a plugin, which may be there to hide something."""
    if not version.ref or "plugins_for_all" in settings.options.values:
        return
    if missing := missing_plugins(settings, version):
        cause = f"{version.ref} is built with its own plugins and hooks, which lack {', '.join(missing)}"
        setting = f"plugins_for_all: [{', '.join(missing)}]"
        mend = f"add `{setting}` to the docstrata settings to run these in every release, or `[]` to run none"
        line = line_of(settings.config.text, missing[0])
        raise UsageError(Finding(settings.file.name, line, cause, rule="plugins-for-all", mend=mend))


def asset_path(entry: object) -> object:
    """Return the path of an entry of `extra_css` or `extra_javascript`."""
    return entry.get("path") if isinstance(entry, dict) else entry


def _plugin_entries(values: Values) -> list[_PluginEntry]:
    """List each plugin's name and entry. A plugin such as the blog may be there twice."""
    plugins = values.get("plugins", ["search"])
    entries = [{name: options} for name, options in plugins.items()] if isinstance(plugins, dict) else plugins
    return [(next(iter(named_entries([entry])), ""), entry) for entry in _listed(entries)]


def _plain_name(name: str) -> str:
    return name.removeprefix("material/").removeprefix("materialx/").removeprefix("./")


def _hooks(values: Values) -> list[str]:
    return [str(hook) for hook in _listed(values.get("hooks"))]


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _mapping(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}
