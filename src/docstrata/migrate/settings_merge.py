"""Writes settings as YAML, and merges new ones into a mkdocs.yml that has been edited by hand."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field

import yaml

from docstrata.core.edits import Span, replace_spans

Values = Mapping[str, object]


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: object) -> bool:
        return True


def _write_text(dumper: _Dumper, text: str) -> yaml.Node:
    # Without quotes, other YAML readers take a version such as 1e3 or 08 for a number.
    style = "|" if "\n" in text else '"' if re.fullmatch(r"[0-9]\S*", text) else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", str.__str__(text), style)


_Dumper.add_representer(str, _write_text)
_Dumper.add_multi_representer(str, _write_text)


def as_yaml(values: object) -> str:
    return yaml.dump(values, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1 << 20)


@dataclass
class Merge:
    """This is a three-way merge, key by key. Whatever it does not change keeps its comments and spelling."""

    text: str
    """The file as it is now, with a line end after its last line."""
    conflicts: list[tuple[str, int]] = field(default_factory=list)
    """The name and line of each setting that was changed both by hand and in the Docusaurus config."""
    _edits: list[tuple[Span, str]] = field(default_factory=list)

    def result(self) -> str:
        return replace_spans(self.text, self._edits)

    def update(self, mapping: yaml.MappingNode, before: Values, after: Values, path: str = "") -> None:
        """Bring what changed from `before` to `after` into a mapping of the file."""
        entries = {key.value: (key, value) for key, value in mapping.value}
        added = {}
        for name in {**before, **after}:
            old, new = before.get(name), after.get(name)
            key, node = entries.get(name, (None, None))
            present = _plain(node)
            if old == new or present == _plain_value(new):
                continue
            if mapping.flow_style or (key is None and old is not None):
                self.conflicts.append((path + name, mapping.start_mark.line + 1))
            elif key is None:
                added[name] = new
            elif isinstance(node, yaml.MappingNode) and not node.flow_style and isinstance(new, dict):
                self.update(node, old if isinstance(old, dict) else {}, new, f"{path}{name}.")
            elif present == _plain_value(old):
                span = Span(key.start_mark.index - key.start_mark.column, self._end_of(node))
                self._write(span, {} if new is None else {name: new}, key.start_mark.column)
            else:
                self.conflicts.append((path + name, key.start_mark.line + 1))
        if added:
            end = self._end_of(mapping)
            self._write(Span(end, end), added, mapping.value[0][0].start_mark.column)

    def _write(self, span: Span, values: Values, indent: int) -> None:
        lines = textwrap.indent(as_yaml(values), " " * indent) if values else ""
        self._edits.append((span, lines.replace("\n", "\r\n") if "\r\n" in self.text else lines))

    def _end_of(self, node: yaml.Node) -> int:
        """Return the offset after the last line of a value, before any comments that follow it."""
        while isinstance(node, yaml.CollectionNode) and not node.flow_style:
            last = node.value[-1]
            node = last[1] if isinstance(last, tuple) else last
        end = node.end_mark.index
        while self.text[end - 1].isspace():
            end -= 1
        return self.text.index("\n", end) + 1


def _plain(node: yaml.Node | None) -> object:
    """Return a value with every scalar as its text, so that tags such as `!ENV` need not be resolved."""
    return node and yaml.BaseLoader("").construct_document(node)


def _plain_value(value: object) -> object:
    return None if value is None else _plain(yaml.compose(as_yaml(value), yaml.CSafeLoader))
