"""Setting options of the docstrata entry in mkdocs.yml, with the rest of the file left as it was typed."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from docstrata.core import disk
from docstrata.core.config_file import named_entries
from docstrata.core.edits import Change
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings

Keys = tuple[str, ...]
_PLUGIN = "docstrata"


def set_options(settings: Settings, values: Mapping[Keys, Any]) -> list[Change]:
    """The edit that sets each value, such as `{("versions", "1.4", "hidden"): True}`, if one is needed."""
    file = _file_with_plugins(settings.file) or settings.file
    name = settings.name_of(file)
    old = disk.read_bytes(file, name)
    text = disk.decode(old, name)
    for keys, value in values.items():
        edited = _edited(text, keys, value)
        if edited is None:
            cause = (
                f"cannot edit the file safely; set {_PLUGIN}.{'.'.join(keys)} to {_flow((), value)} by hand"
            )
            raise Failure(Finding(name, 1, cause, rule="settings"))
        text = edited
    return [Change(name, file, old, text.encode())] if text.encode() != old else []


def _file_with_plugins(file: Path) -> Path | None:
    """A list of plugins replaces an inherited one, so the entry must go where the list is."""
    values = _plain(disk.read_text(file, file.name))
    if "plugins" in values:
        return file
    return _file_with_plugins(file.parent / values["INHERIT"]) if values.get("INHERIT") else None


def _edited(text: str, keys: Keys, value: Any) -> str | None:
    """None unless the result reads as intended: anchors and merge keys can make an edit land elsewhere."""
    expected = _plain(text)
    expected["plugins"] = place = named_entries(expected.get("plugins", ["search"]))
    for key in (_PLUGIN, *keys[:-1]):
        place[key] = dict(place[key]) if isinstance(place.get(key), dict) else {}
        place = place[key]
    try:
        place[keys[-1]] = yaml.load(_flow((), value), yaml.BaseLoader)
        text = _with_entry(text)
        text = _set(text, _holder_of_entry(text), (_PLUGIN, *keys), value)
        result = _plain(text)
    except yaml.YAMLError:
        return None
    return text if result | {"plugins": named_entries(result["plugins"])} == expected else None


def _with_entry(text: str) -> str:
    root = yaml.compose(text, yaml.SafeLoader)
    if not (pair := _pair(root, "plugins")):
        ending = "" if text.endswith(("\n", "\r")) else _newline(text)
        return text + ending + f"plugins:\n  - search\n  - {_PLUGIN}:\n".replace("\n", _newline(text))
    plugins = pair[1]
    if isinstance(plugins, yaml.ScalarNode):
        return _set(text, root, ("plugins",), [{_PLUGIN: {}}])
    if isinstance(plugins, yaml.MappingNode) or any(_pair(item, _PLUGIN) for item in plugins.value):
        return text
    entry = f"{{{_PLUGIN}: {{}}}}" if plugins.flow_style else f"{_PLUGIN}:"
    if bare := next((item for item in plugins.value if item.value == _PLUGIN), None):
        return text[: bare.start_mark.index] + entry + text[bare.end_mark.index :]
    return _append(text, plugins, entry if plugins.flow_style else f"- {entry}")


def _holder_of_entry(text: str) -> Any:
    plugins = _pair(yaml.compose(text, yaml.SafeLoader), "plugins")[1]
    if isinstance(plugins, yaml.MappingNode):
        return plugins
    return [item for item in plugins.value if _pair(item, _PLUGIN)][-1]


def _set(text: str, mapping: Any, keys: Keys, value: Any) -> str:
    pair = _pair(mapping, keys[0])
    if pair and keys[1:] and isinstance(pair[1], yaml.MappingNode):
        return _set(text, pair[1], keys[1:], value)
    if mapping.flow_style or not keys[1:]:
        tail = f": {_flow(keys[1:], value)}"
    else:
        indent = mapping.value[0][0].start_mark.column
        lines = [f"{' ' * (indent + 2 * depth)}{_key(key)}:" for depth, key in enumerate(keys[1:], 1)]
        tail = _newline(text).join([":", *lines]) + f" {_flow((), value)}"
    if not pair:
        return _append(text, mapping, _key(keys[0]) + tail)
    start, end = pair[0].end_mark.index, _end(text, pair[1])
    if keys[1:] and not mapping.flow_style:
        comment = text[end : (line_end := _line_end(text, end))]
        return text[:start] + ":" + comment + tail[1:] + text[line_end:]
    return text[:start] + tail + text[end:]


def _append(text: str, collection: Any, item: str) -> str:
    if collection.flow_style:
        last = collection.value[-1] if collection.value else None
        at = (
            _end(text, last[1] if isinstance(last, tuple) else last)
            if last
            else collection.end_mark.index - 1
        )
        return text[:at] + ", " * bool(last) + item + text[at:]
    column: int
    first = collection.value[0]
    if isinstance(first, tuple):
        column = first[0].start_mark.column
    else:
        dash = text.rindex("-", 0, first.start_mark.index)
        column = dash - text.rfind("\n", 0, dash) - 1
    at = _line_end(text, _end(text, collection))
    return text[:at] + _newline(text) + " " * column + item + text[at:]


def _end(text: str, node: Any) -> int:
    """Where a value's own text ends. The parser's mark for a block lies past the comments that follow it."""
    while not isinstance(node, yaml.ScalarNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return len(text[: node.end_mark.index].rstrip())


def _line_end(text: str, offset: int) -> int:
    return offset + len(re.split(r"[\r\n]", text[offset:], maxsplit=1)[0])


def _pair(node: Any, key: str) -> Any:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((pair for pair in reversed(pairs) if pair[0].value == key), None)


def _flow(keys: Keys, value: Any) -> str:
    return f"{{{_key(keys[0])}: {_flow(keys[1:], value)}}}" if keys else json.dumps(value, ensure_ascii=False)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[a-z_]+", key) and yaml.safe_load(key) == key else _flow((), key)


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _plain(text: str) -> Any:
    """Every value as text, whatever its tag."""
    return yaml.load(text, yaml.BaseLoader) or {}
