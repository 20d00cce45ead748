"""Whether a version runs foreign code: a hook, a plugin or a third-party Markdown extension.

Nobody can see all that foreign code reads. So it runs in a process of its own, and a release that has
some is built in a work tree of its own commit.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from docstrata.core.config_file import Tagged, extensions_of, plugins_of

SITE_PLUGINS = ("search", "material/search", "materialx/search", "mike", "docstrata")
"""These belong to the site as a whole. Every version runs them with today's options."""
PURE_PACKAGES = ("pymdownx.", "markdown.extensions.", "material.extensions.emoji.", "materialx.emoji.")
"""Their functions, such as a fence's formatter, give the same result for the same arguments."""

_BUILT_IN_EXTENSIONS = {
    *("abbr", "admonition", "attr_list", "codehilite", "def_list", "extra", "fenced_code", "footnotes"),
    *("legacy_attrs", "legacy_em", "md_in_html", "meta", "nl2br", "sane_lists", "smarty", "tables", "toc"),
    "wikilinks",
}
_EXTENSIONS_THAT_READ = {"pymdownx.b64", "pymdownx.pathconverter"}
OPTIONS_THAT_READ = ("url_download", "custom_icons", "jieba_dict", "jieba_dict_user")
_PURE_TAGS = tuple(
    f"tag:yaml.org,2002:python/{kind}:{package}"
    for kind in ("name", "object/apply")
    for package in PURE_PACKAGES
)


def runs_foreign_code(values: Mapping[str, Any]) -> bool:
    """Tell from a version's settings whether it runs foreign code, without loading any of that code."""
    plugins = enabled_plugins(values)
    extensions = extensions_of(values)
    if values.get("hooks") or not plugins.keys() <= set(SITE_PLUGINS):
        return True
    if any(isinstance(entry, dict) and entry.get("provider") == "pagefind" for entry in plugins.values()):
        return True  # MaterialX runs that program over the pages on disk.
    if not all(is_pure_extension(str(name)) for name in extensions):
        return True
    options = [extensions, [entry for name, entry in plugins.items() if name != "docstrata"]]
    if any(isinstance(value, dict) and any(map(value.get, OPTIONS_THAT_READ)) for value in _walk(options)):
        return True
    tags = [value for value in _walk([options, values.get("extra")]) if isinstance(value, Tagged)]
    return not all(tag.tag.startswith(_PURE_TAGS) or tag.tag == "!relative" for tag in tags)


def enabled_plugins(values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: options
        for name, options in plugins_of(values).items()
        if not isinstance(options, dict) or options.get("enabled", True)
    }


def is_pure_extension(name: str) -> bool:
    """Tell whether an extension comes with Python-Markdown or PyMdown, and reads only pages and snippets."""
    is_pymdownx = name.startswith("pymdownx.") and name not in _EXTENSIONS_THAT_READ
    return is_pymdownx or name.removeprefix("markdown.extensions.") in _BUILT_IN_EXTENSIONS


def _walk(value: object) -> Iterator[object]:
    yield value
    inner = value.value if isinstance(value, Tagged) else value
    if isinstance(inner, dict):
        inner = list(inner.values())
    if isinstance(inner, list):
        for child in inner:
            yield from _walk(child)
