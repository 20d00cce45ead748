"""What differs when ProperDocs and MaterialX, the forks of MkDocs and Material, stand in their place."""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import material

from docstrata.theme.defaults import MATERIAL_NAMES

MATERIAL_VERSION: str = material.__version__
IS_MATERIALX = int(MATERIAL_VERSION.partition(".")[0]) >= 10
"""The fork installs into Material's own package, and counts its versions on from there."""
INSTALLED_THEME = "materialx" if IS_MATERIALX else "material"
"""The theme's name, which is also the namespace of its plugins."""
SEARCH_MODULE = f"material.plugins.search.{'providers.lunr' if IS_MATERIALX else 'plugin'}"
"""The module that makes `search_index.json`."""

_LUNR_OPTIONS = ("lang", "separator", "pipeline", "fields", "jieba_dict", "jieba_dict_user")


def choose_mkdocs() -> None:
    """Make `import mkdocs` give ProperDocs, where MaterialX is installed or MkDocs is not.

    That ProperDocs is installed says nothing, as some plugins bring it along. Within `mkdocs build` or
    `properdocs build`, the program has chosen already.
    """
    if "mkdocs" not in sys.modules and (IS_MATERIALX or not find_spec("mkdocs")) and find_spec("properdocs"):
        import_module("properdocs.replacement")


def for_installed_theme(plugins: Any, is_material: bool) -> Any:
    """Return the `plugins` setting in the installed theme's words, as a release keeps those of its time.

    `is_material` says that the site's theme is Material or MaterialX, so that `search` is theirs.
    Whatever is malformed stays as it is, for MkDocs to report.
    """
    if isinstance(plugins, list):
        entries = [{entry: None} if isinstance(entry, str) else entry for entry in plugins]
        return [_renamed(entry, is_material) for entry in entries]
    return _renamed(plugins, is_material)


def _renamed(entries: Any, is_material: bool) -> Any:
    if not isinstance(entries, dict):
        return entries
    renamed = {}
    for name, options in entries.items():
        namespace, slash, plugin = str(name).partition("/")
        if slash and namespace in MATERIAL_NAMES:
            name = f"{INSTALLED_THEME}/{plugin}"
        if IS_MATERIALX and (name == "materialx/search" or (name == "search" and is_material)):
            options = _with_lunr(options or {})
        renamed[name] = options
    return renamed


def _with_lunr(options: Any) -> Any:
    """Ask MaterialX for the index that our search reads, with Material's options where it expects them."""
    if not isinstance(options, dict) or not isinstance(options.get("lunr", {}), dict):
        return options
    moved = {key: value for key, value in options.items() if key in _LUNR_OPTIONS}
    others = {key: value for key, value in options.items() if key not in _LUNR_OPTIONS}
    return {"provider": "lunr", **others, "lunr": moved | options.get("lunr", {})}
