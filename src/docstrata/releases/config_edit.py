"""Set options of the docstrata entry in mkdocs.yml, and leave the rest of the file as it was typed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn, cast

import yaml
from yaml import CollectionNode, MappingNode, Node, ScalarNode

from docstrata.core import disk
from docstrata.core.config_file import named_entries
from docstrata.core.edits import Change
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.releases import yaml_edit
from docstrata.releases.yaml_edit import Keys, Verbatim, node_at, one_line, pair_of

_PLUGIN = "docstrata"


def set_options(
    settings: Settings, values: Mapping[Keys, object], renamed: tuple[str, str] | None = None
) -> list[Change]:
    """Plan the edit that sets each value, such as `{("versions", "1.4", "hidden"): True}`, if one is needed.

    `renamed` first gives an entry of `versions` another name.
    """
    file = _file_with_plugins(settings.file) or settings.file
    name = settings.name_of(file)
    old = disk.read_bytes(file, name)
    text = disk.decode(old, name)
    if renamed:
        task = f"rename {_PLUGIN}.versions.{renamed[0]} to {renamed[1]}"
        text = _with_version_renamed(text, *renamed) or _by_hand(name, task)
    for keys, value in values.items():
        task = f"set {_PLUGIN}.{'.'.join(keys)} to {one_line(value)}"
        text = _with_value(text, keys, value) or _by_hand(name, task)
    return [Change(name, file, old, text.encode())] if text.encode() != old else []


def option_as_written(settings: Settings, keys: Keys) -> Verbatim:
    """Read an option for copying. `!ENV` stays unresolved, or a secret would be written into the file."""
    file = _file_with_plugins(settings.file) or settings.file
    name = settings.name_of(file)
    node = node_at(_holder_of_entry(_with_entry(disk.read_text(file, name))), (_PLUGIN, *keys))
    return yaml_edit.verbatim(node) if node else _by_hand(name, f"copy {_PLUGIN}.{'.'.join(keys)}")


def _by_hand(name: str, task: str) -> NoReturn:
    raise Failure(Finding(name, 1, f"cannot edit the file safely; {task} by hand", rule="settings"))


def _file_with_plugins(file: Path) -> Path | None:
    """Find the config file that lists the plugins.

    The entry goes there, as a list replaces an inherited one.
    """
    values = _values(disk.read_text(file, file.name))
    if "plugins" in values:
        return file
    return _file_with_plugins(file.parent / values["INHERIT"]) if values.get("INHERIT") else None


def _with_value(text: str, keys: Keys, value: object) -> str | None:
    """Return the text with the value set, or None if the result does not read back as intended."""
    expected = _with_named_plugins(text)
    place = expected["plugins"]
    for key in (_PLUGIN, *keys[:-1]):
        place[key] = dict(place[key]) if isinstance(place.get(key), dict) else {}
        place = place[key]
    try:
        place[keys[-1]] = yaml.load(one_line(value), yaml.BaseLoader)
        text = _with_entry(text)
        text = yaml_edit.set_value(text, _holder_of_entry(text), (_PLUGIN, *keys), value)
        return text if _with_named_plugins(text) == expected else None
    except yaml.YAMLError:
        return None


def _with_version_renamed(text: str, old: str, new: str) -> str | None:
    text = _with_entry(text)
    pair = pair_of(node_at(_holder_of_entry(text), (_PLUGIN, "versions")), old)
    return pair and yaml_edit.replace_node(text, pair[0], one_line(new))


def _with_entry(text: str) -> str:
    """Make sure that the plugins have a docstrata entry that can take options."""
    root = cast(MappingNode, yaml_edit.parse(text))
    plugins = node_at(root, ["plugins"])
    if plugins is None:
        newline = yaml_edit.newline_of(text)
        ending = "" if text.endswith(("\n", "\r")) else newline
        return text + ending + f"plugins:\n  - search\n  - {_PLUGIN}:\n".replace("\n", newline)
    if not isinstance(plugins, CollectionNode):
        return yaml_edit.set_value(text, root, ("plugins",), [{_PLUGIN: {}}])
    if isinstance(plugins, MappingNode) or any(pair_of(item, _PLUGIN) for item in plugins.value):
        return text
    entry = f"{{{_PLUGIN}: {{}}}}" if plugins.flow_style else f"{_PLUGIN}:"
    for item in plugins.value:
        if isinstance(item, ScalarNode) and item.value == _PLUGIN:
            return yaml_edit.replace_node(text, item, entry)
    item = entry if plugins.flow_style else f"- {entry}"
    return yaml_edit.insert_text(text, plugins, len(plugins.value), item)


def _holder_of_entry(text: str) -> MappingNode:
    """Return the mapping that has, or is to have, the key `docstrata`."""
    plugins = cast(Node, node_at(yaml_edit.parse(text), ["plugins"]))
    if isinstance(plugins, MappingNode):
        return plugins
    return cast(MappingNode, [item for item in plugins.value if pair_of(item, _PLUGIN)][-1])


def _with_named_plugins(text: str) -> dict[str, Any]:
    values = _values(text)
    return values | {"plugins": named_entries(values.get("plugins", ["search"]))}


def _values(text: str) -> dict[str, Any]:
    """Read every value as text, whatever its tag."""
    return yaml.load(text, yaml.BaseLoader) or {}
