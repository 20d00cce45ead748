"""Renders components that the user has given as Jinja templates."""

from functools import cache
from typing import TYPE_CHECKING

from docstrata.dialects.docusaurus.mdx import html
from docstrata.dialects.docusaurus.mdx.context import REFERENCE, Html, Located
from docstrata.dialects.docusaurus.mdx.element import Element

if TYPE_CHECKING:
    from jinja2 import Template


def write_template(element: Element) -> str:
    file, name, props = element.file, element.tag.name, element.props
    try:
        text = _compile(file.page.components[name]).render(
            {**props, "props": props, "children": Html(element.inner)}
        )
        if any(int(number) >= len(file.page.references) for number in REFERENCE.findall(text)):
            raise ValueError("it writes a null character")
        text.encode()
    # A template is the user's program, and can raise anything.
    except Exception as error:
        line = f" on its line {number}" if (number := getattr(error, "lineno", None)) else ""
        file.report(element.tag.start, f"the template of <{name}> failed{line}: {error}", "template", "error")
        return element.inner
    file.spend(element.tag.start, max(0, len(text) - len(element.inner)))
    return html.adopt(file, text, {value: value for value in props.values() if isinstance(value, Located)})


@cache
def _compile(source: str) -> "Template":
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    environment = ImmutableSandboxedEnvironment(autoescape=True, finalize=lambda v: "" if v is None else v)
    # The same sources must give the same bytes.
    del environment.filters["random"], environment.globals["lipsum"]
    return environment.from_string(source)
