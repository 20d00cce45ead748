"""Carry an edit into the content of one file: a text, an image, or a language's labels."""

import json
import re

from docstrata.backport.merge import merge
from docstrata.backport.outcomes import CannotCarry
from docstrata.core import data, disk, limits

_DEFINITION = re.compile(r"^ {0,3}(\[[^\[\]\n]+\]):", re.MULTILINE)


def is_text(content: bytes) -> bool:
    return b"\0" not in content and "\ufffd" not in content.decode(errors="replace")


def is_same(one: bytes, other: bytes) -> bool:
    """Tell whether two files are the same, apart from a text's line ends and BOM."""
    if is_text(one) and is_text(other):
        return disk.clean(one.decode()) == disk.clean(other.decode())
    return one == other


def text_of(content: bytes, name: str) -> str:
    disk.check_size(len(content), name, limits.PAGE_BYTES)
    return disk.decode(content, name)


def merged_text(before: str, after: str, target: str, *, is_markdown: bool) -> str:
    merged = merge(before, after, target, by_section=is_markdown)
    if not isinstance(merged, str):
        raise CannotCarry(merged[0].reason, merged)
    if is_markdown and merged != target:
        # Without its definition, a link such as [text][label] is shown as it was typed.
        defined = {label.casefold() for label in _DEFINITION.findall(merged)}
        for label in map(str.casefold, _DEFINITION.findall(after)):
            if label not in defined and merged.casefold().count(label) > target.casefold().count(label):
                raise CannotCarry(f"the edit refers to {label}, which this version's page does not define")
    return merged


def merged_binary(before: bytes, after: bytes, target: bytes) -> bytes:
    """Return the target's file with the edit.

    A changed image replaces only an identical copy of the old one.
    """
    if before == after:
        return target
    if target not in (before, after):
        raise CannotCarry("this version has a different file, which cannot be merged")
    return after


def merged_labels(before: bytes | None, after: bytes, target: bytes | None, name: str) -> bytes | None:
    """Carry a language's sidebar labels, key by key. Each version keeps its own title."""
    old, new, own = (_labels(content, name) for content in (before, after, target))
    changed = {key: value for key, value in new.items() if value != old.get(key) and key != "version.label"}
    # A label that was there before the edit, but not in the target, belongs to a category that it lacks.
    changed = {key: value for key, value in changed.items() if key in own or key not in old}
    for key, value in changed.items():
        if key in own and own[key] not in (value, old.get(key)):
            raise CannotCarry(f"this version translates {key} otherwise")
    if own | changed == own:
        return target
    text = json.dumps(own | changed, indent=2, ensure_ascii=False) + "\n"
    return text.replace("\n", "\r\n" if b"\r\n" in (target or b"") else "\n").encode()


def _labels(content: bytes | None, name: str) -> dict[str, object]:
    labels = data.parse_json(disk.clean(text_of(content, name)), name) if content else {}
    return labels if isinstance(labels, dict) else {}
