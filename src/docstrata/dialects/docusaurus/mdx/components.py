"""Decides what a JSX name stands for: a user's template, a partial, a component of Docusaurus, or HTML."""

from docstrata.core import limits
from docstrata.dialects.docusaurus.javascript.values import Function, Unknown
from docstrata.dialects.docusaurus.mdx import html, modules, templates
from docstrata.dialects.docusaurus.mdx.built_in import BUILT_IN, note_links, with_only, write_unknown
from docstrata.dialects.docusaurus.mdx.context import File, Html, Located
from docstrata.dialects.docusaurus.mdx.element import Element, Written
from docstrata.dialects.docusaurus.mdx.imports import origin_of, read_import
from docstrata.dialects.docusaurus.mdx.script import call
from docstrata.dialects.docusaurus.mdx.values import NeedsJavaScript, as_html
from docstrata.dialects.model import EXCERPT
from docstrata.sources.model import MDX

_INLINE = (
    "Link",
    "ThemedImage",
    "IdealImage",
    "Translate",
    "Fragment",
    "React.Fragment",
    "BrowserOnly",
    "Iconify",
    "Zoom",
    "",
)
_BY_PACKAGE = {
    "react-player": "ReactPlayer",
    "react-lite-youtube-embed": "LiteYouTubeEmbed",
    "react-youtube": "YouTube",
    "@u-wave/react-youtube": "YouTube",
    "@u-wave/react-vimeo": "Vimeo",
    "react-medium-image-zoom": "Zoom",
    "@iconify/react": "Iconify",
}


def write(element: Element) -> Written:
    file, name = element.file, element.tag.name
    component = _built_in_name(file, name)
    if any(attribute.name in ("class", "className") for attribute in element.tag.attributes):
        # The other props are not read here: those of an unknown component would each get a warning.
        file.page.classes.update(html.html_classes(with_only(element, "class", "className").props))
    if name in file.page.components:
        return Written(templates.write_template(element), name, element)
    if _is_partial(file, name):
        return Written(_partial(element), "", element)
    value = file.names.get(name) if name[:1].isupper() else None
    if name[:1].isupper() and not is_known(file, name):
        value = modules.site_wide_component(file, name)
        component = _component_in(value.module, name) if isinstance(value, Unknown) else name
    is_wrapper_of_built_in = name in file.imports and component in BUILT_IN
    if isinstance(value, Function) and not is_wrapper_of_built_in:
        return Written(_exported(element, value), name, element)
    if component in BUILT_IN:
        text = BUILT_IN[component](element)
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
        text = write_unknown(element)
    return Written(text, component, element)


def is_known(file: File, name: str) -> bool:
    is_built_in = bool(name) and _built_in_name(file, name) in BUILT_IN
    return (
        is_built_in
        or name in file.page.components
        or name in file.imports
        or (name[:1].isupper() and name in file.names)
    )


def is_block(file: File, name: str, *, is_paired: bool = True) -> bool:
    """Tell whether an element cannot stand within a paragraph."""
    component = _built_in_name(file, name)
    if component in BUILT_IN:
        return component not in _INLINE
    return name in html.BLOCK or (not is_paired and is_known(file, name))


def _built_in_name(file: File, name: str) -> str:
    return _component_in(file.imports[name].text, name) if name in file.imports else name


def _component_in(module: str, name: str) -> str:
    """Return the built-in component that a package's module stands for, else `name`."""
    if module.startswith(("@theme/", "@theme-original/", "@docusaurus/")):
        return module.rpartition("/")[2]
    return _BY_PACKAGE.get(module) or _BY_PACKAGE.get(module.partition("/")[0], name)


def _is_partial(file: File, name: str) -> bool:
    module = file.imports[name].text if name in file.imports else ""
    return module.lower().removesuffix(EXCERPT).endswith(MDX) and "raw-loader!" not in module


def _partial(element: Element) -> str:
    file, module = element.file, element.file.imports[element.tag.name]
    if module.text.endswith(EXCERPT):
        module = module._replace(text=module.text.removesuffix(EXCERPT))
        file.page.excerpts.add(origin_of(file, module.text))
    origin, chain = origin_of(file, module.text), [file]
    while chain[-1].parent:
        chain.append(chain[-1].parent)
    props = {**element.props, "children": Html(html.without_paragraph(element.inner))}
    note_links(element)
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
        text = as_html(call(function, element.props | children, element.tag.start))
    except NeedsJavaScript:
        return write_unknown(element)
    # An imported component that draws nothing is there for what it does in the browser.
    return text if text or element.tag.name not in element.file.imports else write_unknown(element)
