"""Writes admonitions, from `:::note` and from `<Admonition>`."""

import re

from docstrata.dialects.docusaurus.mdx import html
from docstrata.dialects.docusaurus.mdx.context import File
from docstrata.dialects.docusaurus.mdx.element import Element
from docstrata.dialects.docusaurus.mdx.tree import Container
from docstrata.dialects.docusaurus.mdx.values import as_html, as_text

_MATERIAL_TYPES = {
    "note": "note",
    "secondary": "note",
    "tip": "tip",
    "success": "success",
    "info": "info",
    "important": "info",
    "warning": "warning",
    "caution": "warning",
    "danger": "danger",
}
_OPTION = re.compile(r"""([.#])([\w-]++)|\btitle=(?:"([^"]*+)"|'([^']*+)')""")


def write_directive(file: File, directive: Container, title: str, inner: str) -> str:
    name = directive.name.lower()
    if name not in _MATERIAL_TYPES:
        cause = f":::{directive.name} is not one of Docusaurus' admonitions; it is drawn as a note"
        file.report(directive.start, cause, "admonition")
    options = _OPTION.findall(directive.options)
    classes = [word for sign, word, *_ in options if sign == "."]
    file.page.classes.update(classes)
    anchor = next((word for sign, word, *_ in options if sign == "#"), None)
    title = title or as_html("".join(double + single for *_, double, single in options))
    return _admonition(file, name, title, inner, classes, anchor)


def write_component(element: Element) -> str:
    props, inner = element.props, html.as_blocks(element.inner)
    name, classes = as_text(props.get("type")) or "info", as_text(props.get("className")).split()
    return _admonition(element.file, name, as_html(props.get("title")), inner, classes, props.get("id"))


def _admonition(file: File, name: str, title: str, inner: str, classes: list[str], anchor: object) -> str:
    props = {"class": " ".join(["admonition", _MATERIAL_TYPES.get(name, "note"), *classes]), "id": anchor}
    title = f'<p class="admonition-title">{title or as_html(name.capitalize())}</p>'
    return html.write_element(file, "div", props, f"\n{title}\n{inner}") + "\n"
