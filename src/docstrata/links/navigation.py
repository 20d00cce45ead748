"""Where the links stand in a file of navigation: mkdocs.yml, a version's `nav`, or sidebars."""

import re
from collections.abc import Iterator

import yaml

from docstrata.core import data, disk
from docstrata.core.edits import Span
from docstrata.core.findings import Failure
from docstrata.dialects.model import Link

_HREF = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|(\b(?:href|to)["']?\s*:\s*)?(["'`])((?:\\.|(?!\2)[^\\\n])*)\2""", re.S
)
_QUOTED_KEY = re.compile(r"""["'](href|to)["'](?=\s*:)""")
_MENUS = ("nav", "navbar", "footer", "link", "href")


def find_in_script(text: str) -> list[Link]:
    """Find the values of `href` and `to` in JSON, JavaScript or TypeScript."""
    plain = _QUOTED_KEY.sub(r" \1 ", text)
    return [_link(text, Span(*match.span(3))) for match in _HREF.finditer(plain) if match[1]]


def find_in_yaml(text: str) -> list[Link]:
    """Find the values below `nav`, `navbar` and the like, or all values of a file that is a list."""
    cleaned = disk.clean(text)
    try:
        data.parse_yaml(cleaned, "", loader=yaml.CBaseLoader)
    except Failure:  # Broken, or too deep or circular to walk.
        return []
    root = yaml.compose(cleaned, yaml.CBaseLoader)
    starts = [
        int(text.startswith("\ufeff")),
        *(end.end() for end in re.finditer(r"\r\n?|[\n\x85\u2028\u2029]", text)),
    ]
    spans = []
    for node in _values(root, isinstance(root, yaml.SequenceNode)):
        start = starts[node.start_mark.line] + node.start_mark.column + bool(node.style)
        if node.value and text.startswith(node.value, start):
            spans.append(Span(start, start + len(node.value)))
    return [_link(text, span) for span in sorted(set(spans))]


def _link(text: str, span: Span) -> Link:
    """Make a link that is written like the path of an `import`, with no escapes of Markdown or HTML."""
    return Link(text[span.start : span.end], "link", span, "import")


def _values(node: yaml.Node | None, in_menu: bool) -> Iterator[yaml.ScalarNode]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield from _values(value, in_menu or key.value in _MENUS)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _values(item, in_menu)
    elif isinstance(node, yaml.ScalarNode) and in_menu:
        yield node
