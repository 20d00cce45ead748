"""Add, rename and remove a page's entry in the text of a navigation file."""

from typing import cast

from yaml import CollectionNode, MappingNode, Node

from docstrata.backport.nav_tree import Entry, Steps
from docstrata.releases import yaml_edit


def with_page_added(text: str, root: Entry, original: Entry, page: str) -> str | None:
    """Put a page where `original`, its entry in another version, stands. `page` is how this file names it.

    The groups that the file lacks around that place are made too. None means that no entry fits there.
    """
    if original.is_group and (group := _counterpart(root, original)):
        return _with_index_page(text, group, page)
    entry, value = original, _naming(original, page)
    while parent := entry.parent:
        if group := _counterpart(root, parent):
            return _inserted(text, group, _position(group, entry), value)
        entry, value = parent, _holding_only(parent, value)
    return None


def with_page_renamed(text: str, entry: Entry, page: str) -> str:
    node = _node(text, entry.page_steps)
    is_plain = not getattr(node, "style", None) and all(char.isalnum() or char in "/._-" for char in page)
    return yaml_edit.replace_node(text, node, page if is_plain else yaml_edit.one_line(page))


def with_page_removed(text: str, entry: Entry) -> str:
    """Return the navigation without a page.

    A group that would be left empty goes too. One that only links to the page keeps its children.
    """
    if entry.children:
        return _removed(text, entry.page_steps[:-1])
    while (group := entry.parent) and len(group.children) == 1 and not group.page and len(group.steps) > 1:
        entry = group
    return _removed(text, entry.steps)


def _counterpart(root: Entry, group: Entry) -> Entry | None:
    """Find a group of another version by its labels, or else by the entries that the two share."""
    groups = [entry for entry in root.walk() if entry.is_group]
    for other in groups:
        if other.trail == group.trail:
            return other
    keys = {child.key for child in group.children if child.key}
    shared = {other: sum(child.key in keys for child in other.children) for other in groups}
    best = max(shared, key=shared.__getitem__)
    return best if shared[best] else None


def _position(group: Entry, original: Entry) -> int:
    """Follow the nearest sibling above that this group has too, or else precede the nearest below."""
    siblings = original.parent.children if original.parent else [original]
    place, depth = siblings.index(original), len(group.children_steps or ())
    indexes = [
        order if group.is_mapping else cast(int, child.steps[depth])
        for order, child in enumerate(group.children)
    ]
    known = {child.key: index for child, index in zip(group.children, indexes, strict=True) if child.key}
    for sibling in reversed(siblings[:place]):
        if sibling.key in known:
            return known[sibling.key] + 1
    for sibling in siblings[place + 1 :]:
        if sibling.key in known:
            return known[sibling.key]
    return indexes[-1] + 1 if place and indexes else 0


def _naming(original: Entry, page: str) -> object:
    """Spell an entry for this file. A category that links to the page comes without its children."""
    match original.value:
        case dict(category) if original.is_group:
            return {**category, "link": {"type": "doc", "id": page}, "items": []}
        case dict(entry) if "type" in entry and "id" in entry:
            return {**entry, "id": page}
        case dict():
            return {original.label: page}
    return page


def _holding_only(group: Entry, child: object) -> object:
    match group.value:
        case dict(category) if category.get("type") == "category":
            kept = {key: value for key, value in category.items() if key != "link" or not group.page}
            return {**kept, "items": [child]}
    return {group.label: [child]}


def _with_index_page(text: str, group: Entry, page: str) -> str | None:
    match group.value:
        case dict(category) if category.get("type") == "category" and "link" not in category:
            link = {"link": {"type": "doc", "id": page}}
            return yaml_edit.insert_value(text, _collection(text, group.steps), len(category), link)
    return _inserted(text, group, 0, page)


def _inserted(text: str, group: Entry, index: int, value: object) -> str | None:
    if group.is_mapping:
        # Only a plain group can be a key of a mapping.
        match value:
            case {"type": "category", "label": label, "items": [_, *_] as items}:
                value = {label: items}
            case {"type": _} | str():
                return None
    return yaml_edit.insert_value(text, _collection(text, group.children_steps or ()), index, value)


def _removed(text: str, steps: Steps) -> str:
    collection, step = _collection(text, steps[:-1]), steps[-1]
    if isinstance(collection, MappingNode):
        step = [key.value for key, _ in collection.value].index(step)
    return yaml_edit.remove_item(text, collection, cast(int, step))


def _node(text: str, steps: Steps) -> Node:
    return cast(Node, yaml_edit.node_at(yaml_edit.parse(text), steps))


def _collection(text: str, steps: Steps) -> CollectionNode:
    return cast(CollectionNode, _node(text, steps))
