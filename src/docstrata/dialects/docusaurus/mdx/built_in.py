"""Writes the components that Docusaurus and common packages provide as plain HTML."""

from collections.abc import Callable, Mapping
from urllib.parse import quote

from docstrata.dialects.docusaurus.mdx import (
    admonitions,
    fences,
    headings,
    html,
    tabs,
    videos,
)
from docstrata.dialects.docusaurus.mdx.context import REFERENCE_MARK, Located
from docstrata.dialects.docusaurus.mdx.element import Element, Written, join
from docstrata.dialects.docusaurus.mdx.values import as_html, as_text
from docstrata.dialects.model import DOC_CARDS


def write_unknown(element: Element) -> str:
    name = element.tag.name
    mend = f"give {name} a template under `components` in mkdocs.yml"
    element.warn(f"the component <{name}> cannot be rendered; its inner text is kept", mend)
    plain = tuple(a for a in element.tag.attributes if not a.is_script or a.name in html.URL_KINDS)
    note_links(Element(element.file, element.tag._replace(attributes=plain), []))
    return element.inner


def note_links(element: Element) -> None:
    """Record the props that may be links.

    The link tools read one file alone, and cannot tell what a template or partial does with its props.
    """
    for name, value in element.props.items():
        if isinstance(value, Located) and (name in ("to", "url", "link") or name in html.URL_KINDS):
            element.file.page.note_link(value, html.URL_KINDS.get(name, "link"))


def with_only(element: Element, *names: str) -> Element:
    attributes = tuple(attribute for attribute in element.tag.attributes if attribute.name in names)
    return Element(element.file, element.tag._replace(attributes=attributes), [])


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
            images.append(image.replace(f'{REFERENCE_MARK}">', f'{REFERENCE_MARK}#only-{scheme}">'))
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
    inner = html.without_paragraph(element.inner).strip() or as_html(element.props.get("children"))
    return headings.heading(element.file, level, as_text(element.props.get("id")), inner)


def _contents(element: Element) -> str:
    attributes = element.tag.attributes
    if any(a.name == "toc" and a.value and a.value.text.strip() != "toc" for a in attributes):
        element.warn("`toc` of <TOCInline> needs JavaScript to run; all headings are listed")
    props = with_only(element, "minHeadingLevel", "maxHeadingLevel").props
    return headings.contents_placeholder(props.get("minHeadingLevel"), props.get("maxHeadingLevel"))


def _head(element: Element) -> str:
    """Write the content of `<Head>`.

    Scripts, styles and rules for robots work in the body too. A title or canonical URL does not.
    """
    kept = []
    for child in element.children:
        if isinstance(child, Written):
            kind = child.element.props.get("rel") or child.element.props.get("name")
            if child.component in ("script", "style") or kind in ("stylesheet", "robots"):
                kept.append(child.html)
    return "".join(kept)


def _browser_only(element: Element) -> str:
    if not (text := element.inner.strip() or as_html(element.props.get("fallback"))):
        element.warn("<BrowserOnly> needs JavaScript to run, and has no `fallback`; it is left out")
    return text


def _doc_card_list(element: Element) -> str:
    """Write a `<DocCardList>`.

    Without `items` of its own, it lists the page's sidebar category, which only the version knows.
    """
    given = [a.value.text for a in element.tag.attributes if a.name == "items" and a.value]
    if not given or "useCurrentSidebarCategory" in given[0]:
        return DOC_CARDS
    items = element.props.get("items")
    return _cards(element, items) if isinstance(items, list) else DOC_CARDS


def _cards(element: Element, items: list[object]) -> str:
    cards = ""
    for item in items:
        if isinstance(item, dict) and isinstance(item.get("href"), str):
            label = f"<strong>{as_html(item.get('label'))}</strong>"
            link = html.write_element(element.file, "a", {"href": item["href"]}, label)
            cards += f"<li><p>{link}</p>{html.as_blocks(as_html(item.get('description')))}</li>"
        else:
            element.warn(f"an item of <{element.tag.name}> has no `href`; it is left out")
    return f'<div class="grid cards"><ul>{cards}</ul></div>'


def _iconify(element: Element) -> str:
    """Write an Iconify icon.

    The package fetches each icon from this host too. As a mask, the icon takes the colour of the text.
    """
    collection, _, name = as_text(element.props.get("icon")).partition(":")
    if not name:
        return write_unknown(element)
    style = {"mask-image": f"url(https://api.iconify.design/{quote(collection)}/{quote(name)}.svg)"}
    style |= {"color": colour} if (colour := as_text(element.props.get("color"))) else {}
    props = {"class": "ds-icon", "role": "img", "aria-label": name.replace("-", " "), "style": style}
    return html.write_element(element.file, "span", props)


def _api_endpoint(element: Element) -> str:
    method, path = (as_text(element.props.get(key)) for key in ("method", "path"))
    return f"<p><strong>{as_html(method.upper())}</strong> <code>{as_html(path)}</code></p>\n"


BUILT_IN: Mapping[str, Callable[[Element], str]] = {
    "": lambda element: element.inner,
    "Admonition": admonitions.write_component,
    "admonition": admonitions.write_component,
    "ApiLogo": lambda element: "",
    "BrowserOnly": _browser_only,
    "CodeBlock": fences.write_component,
    "Details": _details,
    "details": _details,
    "DocCardList": _doc_card_list,
    "DocCard": lambda element: _cards(element, [element.props.get("item")]),
    "Fragment": lambda element: element.inner,
    "Head": _head,
    "head": _head,
    "Heading": _heading,
    "Iconify": _iconify,
    "IdealImage": _ideal_image,
    "Link": _link,
    "LiteYouTubeEmbed": videos.write_youtube,
    "MethodEndpoint": _api_endpoint,
    "Mermaid": lambda element: fences.write_diagram("mermaid", as_text(element.props.get("value"))),
    "React.Fragment": lambda element: element.inner,
    "ReactPlayer": videos.write_player,
    "SchemaTabs": tabs.write_tabs,
    "TabItem": lambda element: element.inner,
    "Tabs": tabs.write_tabs,
    "ThemedImage": _themed_image,
    "TOCInline": _contents,
    "Translate": lambda element: element.inner,
    "Vimeo": videos.write_vimeo,
    "YouTube": videos.write_youtube,
    "Zoom": lambda element: element.inner,
}
