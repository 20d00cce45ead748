"""Reads mkdocs.yml as plain data. Python tags are kept as text, so nothing is imported or run."""

import os
import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from yaml_env_tag import construct_env_tag

from docstrata.core import data, disk, limits
from docstrata.core.findings import Failure, Finding, line_of

VERSION_VARIABLE = "MIKE_DOCS_VERSION"
"""The environment variable that tells settings and plugins which version is being built."""


@dataclass(frozen=True)
class Tagged:
    """A value that only MkDocs can make, such as `!!python/name:material.extensions.emoji.twemoji`."""

    tag: str
    value: object


class _UnresolvedLoader(yaml.CSafeLoader):
    """This loader keeps every tag, `!ENV` included."""


class _Loader(_UnresolvedLoader):
    """This loader takes the value of each `!ENV` from the environment."""


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _keep_tag(loader: _UnresolvedLoader, _suffix: str, node: yaml.Node) -> Tagged:
    if isinstance(node, yaml.MappingNode):
        return Tagged(node.tag, loader.construct_mapping(node, deep=True))
    if isinstance(node, yaml.SequenceNode):
        return Tagged(node.tag, loader.construct_sequence(node, deep=True))
    return Tagged(node.tag, node.value)


def _write_tag(dumper: _Dumper, tagged: Tagged) -> yaml.Node:
    if isinstance(tagged.value, dict):
        return dumper.represent_mapping(tagged.tag, tagged.value)
    if isinstance(tagged.value, list):
        return dumper.represent_sequence(tagged.tag, tagged.value)
    return dumper.represent_scalar(tagged.tag, tagged.value)


_UnresolvedLoader.add_multi_constructor("", _keep_tag)
_Loader.add_constructor("!ENV", construct_env_tag)
_Dumper.add_representer(Tagged, _write_tag)


def read_config(file: Path, *, resolve_env: bool = True) -> tuple[dict[str, Any], str]:
    """Return the values, merged over those of an INHERIT file, and the file's own text."""

    def read(path: str) -> str:
        return disk.read_text(file.parent / path, posixpath.basename(path), limits.DATA_BYTES)

    return parse_config(file.name, read, resolve_env=resolve_env)


def parse_config(
    path: str, read: Callable[[str], str], *, resolve_env: bool = True, depth: int = 0
) -> tuple[dict[str, Any], str]:
    """Do what `read_config` does, for files whose text comes from `read`, as those of a commit do."""
    text, name = read(path), posixpath.basename(path)
    values = data.parse_yaml(text, name, loader=_Loader if resolve_env else _UnresolvedLoader) or {}
    if not isinstance(values, dict):
        raise Failure(Finding(name, 1, "the settings must be a mapping, such as `site_name: My docs`"))
    if parent := with_environment(values.pop("INHERIT", None)):
        if depth >= limits.INCLUDE_DEPTH:
            raise Failure(Finding(name, line_of(text, "INHERIT"), "INHERIT leads in a circle"))
        parent_path = posixpath.join(posixpath.dirname(path), str(parent))
        inherited, _ = parse_config(parent_path, read, resolve_env=resolve_env, depth=depth + 1)
        values = merge(inherited, values)
    return values, text


def dump_config(values: object, on_one_line: bool = False) -> str:
    """Write settings as YAML, with their tags."""
    width = 1 << 20 if on_one_line else None
    text = yaml.dump(
        values,
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=on_one_line,
        width=width,
    )
    return text.strip() if on_one_line else text


def with_environment(values: Any, version: str = "") -> Any:
    """Resolve each `!ENV` in the values, as MkDocs would while mike deploys the given version."""
    if "!ENV" not in repr(values):
        return values
    before = os.environ.get(VERSION_VARIABLE)
    if version:
        os.environ[VERSION_VARIABLE] = version
    try:
        return data.parse_yaml(dump_config(values), "", loader=_Loader)
    finally:
        os.environ.pop(VERSION_VARIABLE, None)
        if before is not None:
            os.environ[VERSION_VARIABLE] = before


def plugins_of(values: Mapping[str, Any]) -> dict[str, Any]:
    return named_entries(values.get("plugins", ["search"]))


def extensions_of(values: Mapping[str, Any]) -> dict[str, Any]:
    return named_entries(values.get("markdown_extensions"))


def named_entries(entries: object) -> dict[str, Any]:
    """Return plugins or Markdown extensions by name, from either of the spellings that MkDocs takes."""
    if isinstance(entries, dict):
        return entries
    named: dict[str, Any] = {}
    for entry in entries if isinstance(entries, list) else ():
        named |= entry if isinstance(entry, dict) else {str(entry): None}
    return named


def merge(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Merge mappings at every depth. Any other value, a list included, replaces the one beneath it."""
    both = [key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict)]
    return {**base, **over} | {key: merge(base[key], over[key]) for key in both}
