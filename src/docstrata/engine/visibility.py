"""Whether the cache can see all that a build depends on. Where it cannot, MkDocs' own loop runs each time."""

from collections.abc import Iterator
from typing import Any

import material

from docstrata.core.config_file import Tagged, extensions_of, is_pure_extension, plugins_of
from docstrata.core.settings import Settings
from docstrata.theme.defaults import chosen_theme

_PLUGINS = {"search", "material/search", "docstrata", "mike"}
_PURE_CODE = tuple(
    f"tag:yaml.org,2002:python/{kind}:{package}."
    for kind in ("name", "object/apply")
    for package in ("pymdownx", "markdown.extensions", "material.extensions.emoji", "materialx.emoji")
)


def is_materialx() -> bool:
    """Whether Material's fork is installed in its place. Its search differs, so the tuned loop is off."""
    return int(material.__version__.partition(".")[0]) >= 10


def is_transparent(settings: Settings) -> bool:
    values = settings.config.values
    plugins = {
        name: options if isinstance(options, dict) else {} for name, options in plugins_of(values).items()
    }
    enabled = {name: options for name, options in plugins.items() if options.get("enabled", True)}
    extensions = extensions_of(values)
    keys = {
        key
        for value in _all_values([extensions, enabled])
        if isinstance(value, dict)
        for key in value
        if value[key]
    }
    return (
        chosen_theme(settings).get("name") == "material"
        and not is_materialx()
        and not chosen_theme(settings).get("static_templates")
        and enabled.keys() <= _PLUGINS
        and not (values.get("hooks") or values.get("extra_templates"))
        and all(is_pure_extension(str(name)) for name in extensions)
        and not keys & {"url_download", "custom_icons", "jieba_dict", "jieba_dict_user"}
        and all(_is_pure_tag(value) for value in _all_values(values) if isinstance(value, Tagged))
        and "MIKE_DOCS_VERSION" not in settings.config.text
    )


def _is_pure_tag(value: Tagged) -> bool:
    return value.tag.startswith(_PURE_CODE) or (value.tag == "!relative" and bool(value.value))


def _all_values(value: Any) -> Iterator[Any]:
    yield value
    inner = value.value if isinstance(value, Tagged) else value
    for child in inner.values() if isinstance(inner, dict) else inner if isinstance(inner, list) else ():
        yield from _all_values(child)
