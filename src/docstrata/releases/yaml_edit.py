"""Edit one value of a YAML or JSON text, and leave the rest as it was typed.

Anchors and merge keys can make an edit land elsewhere, so callers read the result back before they trust it.
"""

import json
import re
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import yaml
from yaml import CollectionNode, MappingNode, Node, ScalarNode

Keys = tuple[str, ...]


@dataclass(frozen=True)
class Verbatim:
    """A value that is already YAML on one line. Tags such as `!ENV` stay unresolved in it."""

    text: str


def parse(text: str) -> Node:
    """Read the text into nodes that know their places. JSON may be indented with tabs, which YAML forbids."""
    is_json = text.lstrip("\ufeff \t\r\n").startswith("{")
    root: Node | None = yaml.compose(text.replace("\t", " ") if is_json else text, yaml.SafeLoader)
    return root or MappingNode("tag:yaml.org,2002:map", [])


def pair_of(node: Node | None, key: str) -> tuple[Node, Node] | None:
    """Return the nodes of a key and its value, if the node is a mapping that has the key."""
    pairs = node.value if isinstance(node, MappingNode) else []
    return next((pair for pair in reversed(pairs) if pair[0].value == key), None)


def node_at(root: Node, path: Sequence[str | int]) -> Node | None:
    node = root
    for step in path:
        if isinstance(step, int):
            node = node.value[step]
        elif pair := pair_of(node, step):
            node = pair[1]
        else:
            return None
    return node


def verbatim(node: Node) -> Verbatim:
    """Write a node on one line, so that it can be set under another key."""
    pending = [node]
    while pending:
        inner = pending.pop()
        if isinstance(inner, ScalarNode):
            inner.style = '"' if "\n" in inner.value else inner.style
        elif isinstance(inner, CollectionNode) and inner.flow_style is not True:
            inner.flow_style = True
            is_mapping = isinstance(inner, MappingNode)
            pending += [part for pair in inner.value for part in pair] if is_mapping else inner.value
    text: str = yaml.serialize(node, width=sys.maxsize, allow_unicode=True)
    return Verbatim(text.removesuffix("...\n").strip())


def one_line(value: object) -> str:
    return value.text if isinstance(value, Verbatim) else json.dumps(value, ensure_ascii=False)


def replace_node(text: str, node: Node, new: str) -> str:
    return text[: node.start_mark.index] + new + text[_end(text, node) :]


def set_value(text: str, mapping: MappingNode, keys: Keys, value: object) -> str:
    """Set the value below these keys, and add the keys that are missing."""
    pair = pair_of(mapping, keys[0])
    if pair and keys[1:] and isinstance(pair[1], MappingNode):
        return set_value(text, pair[1], keys[1:], value)
    is_block = bool(keys[1:]) and not mapping.flow_style
    if is_block:
        # A new pair is indented as a whole when it is inserted.
        indent = pair[0].start_mark.column if pair else 0
        lines = [f"{' ' * (indent + 2 * depth)}{_key(key)}:" for depth, key in enumerate(keys[1:], 1)]
        tail = newline_of(text).join([":", *lines]) + f" {one_line(value)}"
    else:
        tail = f": {_nested(keys[1:], value)}"
    if not pair:
        return insert_text(text, mapping, len(mapping.value), _key(keys[0]) + tail)
    start, end = pair[0].end_mark.index, _end(text, pair[1])
    if is_block:
        line_end = _line_end(text, end)
        comment = text[end:line_end]
        return text[:start] + ":" + comment + tail[1:] + text[line_end:]
    return text[:start] + tail + text[end:]


def insert_value(text: str, collection: CollectionNode, index: int, value: object) -> str:
    """Insert an item into a list, or the pairs of a dictionary into a mapping, in the collection's style."""
    is_mapping = isinstance(collection, MappingNode)
    if not collection.flow_style:
        item = yaml.safe_dump(
            value if is_mapping else [value], sort_keys=False, allow_unicode=True, width=sys.maxsize
        )
    else:
        indent = re.search(r"\n([ \t]+)", text)
        is_spread = indent and collection.value and _indent(text, _start(text, collection, 0)) is not None
        item = json.dumps(value, ensure_ascii=False, indent=indent[1] if indent and is_spread else None)
        item = textwrap.dedent(item[1:-1]) if is_mapping else item
    return insert_text(text, collection, index, item.strip("\n"))


def insert_text(text: str, collection: CollectionNode, index: int, item: str) -> str:
    """Insert an item that is already written out. In a block list, it starts with its dash."""
    if not collection.value:
        at = collection.end_mark.index - 1
        return text[:at] + item + text[at:]
    first = _start(text, collection, 0)
    indent = _indent(text, first)
    if collection.flow_style and indent is None:
        separator = ", "
    else:
        line_break = newline_of(text) + (
            " " * (first - _line_start(text, first)) if indent is None else indent
        )
        item = item.replace("\n", line_break)
        separator = "," + line_break if collection.flow_style else line_break
    if index == 0:
        return text[:first] + item + separator + text[first:]
    at = _item_end(text, collection, index - 1)
    at = at if collection.flow_style else _line_end(text, at)
    return text[:at] + separator + item + text[at:]


def remove_item(text: str, collection: CollectionNode, index: int) -> str:
    """Remove an item of a list or a pair of a mapping. Comments on other lines stay."""
    start, end = _start(text, collection, index), _item_end(text, collection, index)
    if not collection.flow_style:
        start, end = _line_start(text, start), _line_end(text, end) + len(newline_of(text))
    elif index:
        start = _item_end(text, collection, index - 1)
    elif len(collection.value) > 1:
        end = _start(text, collection, 1)
    else:
        start, end = collection.start_mark.index + 1, collection.end_mark.index - 1
    return text[:start] + text[end:]


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _start(text: str, collection: CollectionNode, index: int) -> int:
    """Return the offset at which an item starts: that of its key, its dash or its value."""
    item = collection.value[index]
    start: int = (item[0] if isinstance(collection, MappingNode) else item).start_mark.index
    has_dash = not isinstance(collection, MappingNode) and not collection.flow_style
    return text.rindex("-", 0, start) if has_dash else start


def _item_end(text: str, collection: CollectionNode, index: int) -> int:
    item = collection.value[index]
    return _end(text, item[1] if isinstance(collection, MappingNode) else item)


def _end(text: str, node: Node) -> int:
    """Return the offset at which a value's text ends.

    The parser's mark lies past the comments after a block.
    """
    while isinstance(node, CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
    return len(text[: node.end_mark.index].rstrip())


def _indent(text: str, offset: int) -> str | None:
    """Return the blanks before an offset, or None if anything else stands before it on its line."""
    before = text[_line_start(text, offset) : offset].removeprefix("\ufeff")
    return None if before.strip() else before


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _line_end(text: str, offset: int) -> int:
    return offset + len(re.split(r"[\r\n]", text[offset:], maxsplit=1)[0])


def _nested(keys: Keys, value: object) -> str:
    return f"{{{_key(keys[0])}: {_nested(keys[1:], value)}}}" if keys else one_line(value)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[a-z_]+", key) and yaml.safe_load(key) == key else one_line(key)
