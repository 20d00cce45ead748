"""mkdocs.yml as plain data. Python tags are kept as text: nothing is imported or run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from yaml_env_tag import construct_env_tag

from docstrata.core import data, disk, limits
from docstrata.core.findings import Failure, Finding, line_of

_BUILT_IN = {
    *("abbr", "admonition", "attr_list", "codehilite", "def_list", "extra", "fenced_code", "footnotes"),
    *("legacy_attrs", "legacy_em", "md_in_html", "meta", "nl2br", "sane_lists", "smarty", "tables", "toc"),
    "wikilinks",
}
_READ_FILES = {"pymdownx.b64", "pymdownx.pathconverter"}


@dataclass(frozen=True)
class Tagged:
    """A value that only MkDocs can make, such as `!!python/name:material.extensions.emoji.twemoji`."""

    tag: str
    value: Any


class _Loader(yaml.CSafeLoader):
    pass


def _keep_tag(loader: Any, _suffix: str, node: yaml.Node) -> Tagged:
    if isinstance(node, yaml.MappingNode):
        return Tagged(node.tag, loader.construct_mapping(node, deep=True))
    if isinstance(node, yaml.SequenceNode):
        return Tagged(node.tag, loader.construct_sequence(node, deep=True))
    return Tagged(node.tag, node.value)


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", _keep_tag)


def read_config(file: Path, depth: int = 0) -> tuple[dict[str, Any], str]:
    """The values, merged over those of an INHERIT file, and the file's own text."""
    text = disk.read_text(file, file.name, limits.DATA_BYTES)
    values = data.parse_yaml(text, file.name, loader=_Loader) or {}
    if not isinstance(values, dict):
        raise Failure(Finding(file.name, 1, "the settings must be a mapping, such as `site_name: My docs`"))
    if parent := values.pop("INHERIT", None):
        if depth >= limits.INCLUDE_DEPTH:
            raise Failure(Finding(file.name, line_of(text, "INHERIT"), "INHERIT leads in a circle"))
        values = _merge(read_config(file.parent / str(parent), depth + 1)[0], values)
    return values, text


def plugins_of(values: Mapping[str, Any]) -> dict[str, Any]:
    return named_entries(values.get("plugins", ["search"]))


def extensions_of(values: Mapping[str, Any]) -> dict[str, Any]:
    return named_entries(values.get("markdown_extensions"))


def is_pure_extension(name: str) -> bool:
    """Whether a Markdown extension is known to read nothing but the page, or its snippets."""
    is_pymdownx = name.startswith("pymdownx.") and name not in _READ_FILES
    return is_pymdownx or name.removeprefix("markdown.extensions.") in _BUILT_IN


def named_entries(entries: Any) -> dict[str, Any]:
    """Plugins or Markdown extensions by name, from either of the spellings that MkDocs takes."""
    if isinstance(entries, dict):
        return entries
    named: dict[str, Any] = {}
    for entry in entries if isinstance(entries, list) else ():
        named |= entry if isinstance(entry, dict) else {str(entry): None}
    return named


def _merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    both = [key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict)]
    return base | over | {key: _merge(base[key], over[key]) for key in both}
