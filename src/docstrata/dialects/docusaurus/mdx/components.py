"""What each JSX name stands for: a user's template, a partial, one of Docusaurus' components, or HTML."""

from collections.abc import Callable, Mapping

from docstrata.core import limits
from docstrata.dialects.docusaurus.javascript.values import Function
from docstrata.dialects.docusaurus.mdx import admonitions, fences, headings, html, tabs, templates
from docstrata.dialects.docusaurus.mdx.context import CUT, File, Html, Located
from docstrata.dialects.docusaurus.mdx.element import Element, Written, join
from docstrata.dialects.docusaurus.mdx.imports import origin_of, read_import
from docstrata.dialects.docusaurus.mdx.script import call
from docstrata.dialects.docusaurus.mdx.values import NeedsJavaScript, as_html, as_text
from docstrata.dialects.model import DOC_CARDS
from docstrata.sources.model import MDX

_INLINE = ("Link", "ThemedImage", "IdealImage", "Translate", "Fragment", "")


def write(element: Element) -> Written:
    file, name = element.file, element.tag.name
    component = _built_in_name(file, name)
    if name in file.page.components:
        return Written(templates.write_template(element), name, element)
    if _is_partial(file, name):
        return Written(_partial(element), "", element)
    if name[:1].isupper() and isinstance(function := file.names.get(name), Function):
        return Written(_exported(element, function), name, element)
    if component in _BUILT_IN:
        text = _BUILT_IN[component](element)
    elif name in ("script", "style"):
        is_raw = any(isinstance(child, Html) for child in element.children)
        inner = element.inner if is_raw else html.text_of(element.inner).replace("</", "<\\/")
        text = html.write_element(file, name, element.props, inner)
    elif (name[0].islower() and "." not in name) or (name.isupper() and name.lower() in html.KNOWN):
        text = html.write_element(file, name, element.props, element.inner)
    elif isinstance(url := file.names.get(name), Located) and url.endswith(".svg"):
        text = html.write_element(
            file, "img", {"src": url, "alt": element.props.get("title"), **element.props}
        )
    else:
        text = _unknown(element)
    return Written(text, component, element)


def is_known(file: File, name: str) -> bool:
    is_built_in = bool(name) and _built_in_name(file, name) in _BUILT_IN
    return (
        is_built_in
        or name in file.page.components
        or name in file.imports
        or (name[:1].isupper() and name in file.names)
    )


def is_block(file: File, name: str, *, is_paired: bool = True) -> bool:
    """Whether an element cannot stand within a paragraph."""
    component = _built_in_name(file, name)
    if component in _BUILT_IN:
        return component not in _INLINE
    return name in html.BLOCK or (not is_paired and is_known(file, name))


def _built_in_name(file: File, name: str) -> str:
    module = file.imports[name].text if name in file.imports else ""
    package, _, last = module.rpartition("/")
    return last if package in ("@theme", "@theme-original", "@docusaurus") else name


def _is_partial(file: File, name: str) -> bool:
    module = file.imports[name].text if name in file.imports else ""
    return module.lower().endswith(MDX) and "raw-loader!" not in module


def _partial(element: Element) -> str:
    file, module = element.file, element.file.imports[element.tag.name]
    origin, chain = origin_of(file, module.text), [file]
    while chain[-1].parent:
        chain.append(chain[-1].parent)
    props = {**element.props, "children": Html(html.without_paragraph(element.inner))}
    _note_links(element)
    if any(origin == outer.origin for outer in chain):
        file.report(module.start, f"{module.text} imports itself", "import", "error")
    elif len(chain) > limits.INCLUDE_DEPTH:
        cause = f"imports are nested deeper than the limit of {limits.INCLUDE_DEPTH} levels"
        file.report(module.start, cause, "limit", "error")
    elif (text := read_import(file, module)) is not None:
        return file.page.write_file(file.page, text, origin, file, props)
    return ""


def _exported(element: Element, function: Function) -> str:
    children = {"children": Html(html.without_paragraph(element.inner))} if element.children else {}
    try:
        return as_html(call(function, element.props | children, element.tag.start))
    except NeedsJavaScript:
        return _unknown(element)


def _unknown(element: Element) -> str:
    name = element.tag.name
    mend = f"give {name} a template under `components` in mkdocs.yml"
    element.warn(f"the component <{name}> cannot be rendered; its inner text is kept", mend)
    plain = tuple(a for a in element.tag.attributes if not a.is_script or a.name in html.URL_KINDS)
    _note_links(Element(element.file, element.tag._replace(attributes=plain), []))
    return element.inner


def _note_links(element: Element) -> None:
    """The link tools read one file alone, and cannot tell what a template or partial does with its props."""
    for name, value in element.props.items():
        if isinstance(value, Located) and (name in ("to", "url", "link") or name in html.URL_KINDS):
            element.file.page.note_link(value, html.URL_KINDS.get(name, "link"))


def _without(element: Element, *names: str) -> dict[str, object]:
    return {name: value for name, value in element.props.items() if name not in names}


def _link(element: Element) -> str:
    href = element.props.get("to") or element.props.get("href")
    return html.write_element(element.file, "a", {**_without(element, "to"), "href": href}, element.inner)


def _themed_image(element: Element) -> str:
    sources, images = element.props.get("sources"), []
    for scheme in ("light", "dark"):
        if isinstance(sources, dict) and sources.get(scheme):
            props = {**_without(element, "sources", "src"), "src": sources[scheme]}
            # Material hides an image by the end of its URL.
            image = html.write_element(element.file, "img", props)
            images.append(image.replace(f'{CUT}">', f'{CUT}#only-{scheme}">'))
    return "".join(images)


def _ideal_image(element: Element) -> str:
    return html.write_element(
        element.file, "img", {"src": element.props.get("img"), **_without(element, "img")}
    )


def _details(element: Element) -> str:
    children = element.children
    summary = next((c for c in children if isinstance(c, Written) and c.component == "summary"), None)
    title = summary.html if summary else as_html(element.props.get("summary")) or "Details"
    title = title if title.startswith("<summary") else f"<summary>{title}</summary>"
    inner = html.as_blocks(join(child for child in children if child is not summary))
    return html.write_element(element.file, "details", _without(element, "summary"), f"{title}\n{inner}")


def _heading(element: Element) -> str:
    level = {f"h{number}": number for number in range(1, 7)}.get(as_text(element.props.get("as")), 2)
    inner = html.without_paragraph(element.inner)
    return headings.heading(element.file, level, as_text(element.props.get("id")), inner)


def _contents(element: Element) -> str:
    attributes = element.tag.attributes
    if any(a.name == "toc" and a.value and a.value.text.strip() != "toc" for a in attributes):
        element.warn("`toc` of <TOCInline> needs JavaScript to run; all headings are listed")
    others = element.tag._replace(attributes=tuple(a for a in attributes if a.name != "toc"))
    props = Element(element.file, others, []).props
    return headings.contents_placeholder(props.get("minHeadingLevel"), props.get("maxHeadingLevel"))


_BUILT_IN: Mapping[str, Callable[[Element], str]] = {
    "": lambda element: element.inner,
    "Admonition": admonitions.write_component,
    "admonition": admonitions.write_component,
    "CodeBlock": fences.write_component,
    "Details": _details,
    "details": _details,
    "DocCardList": lambda element: DOC_CARDS,
    "Fragment": lambda element: element.inner,
    "Head": lambda element: "",
    "head": lambda element: "",
    "Heading": _heading,
    "IdealImage": _ideal_image,
    "Link": _link,
    "Mermaid": lambda element: fences.write_diagram("mermaid", as_text(element.props.get("value"))),
    "TabItem": lambda element: element.inner,
    "Tabs": tabs.write_tabs,
    "ThemedImage": _themed_image,
    "TOCInline": _contents,
    "Translate": lambda element: element.inner,
}
