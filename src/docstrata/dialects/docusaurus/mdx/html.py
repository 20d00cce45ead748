"""Writes HTML elements, whose attributes are spelled as in JSX."""

import re
from collections.abc import Mapping
from html import escape, unescape

from docstrata.core.edits import Span, replace_spans
from docstrata.dialects.docusaurus.mdx.context import REFERENCE_MARK, File, Html, Located
from docstrata.dialects.docusaurus.mdx.values import as_text
from docstrata.dialects.model import Kind
from docstrata.dialects.url_attributes import kind_of, url_spans


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


VOID = _names("area base br col embed hr img input link meta param source track wbr")
BLOCK = _names(
    "address article aside blockquote caption center colgroup dd details dialog div dl dt fieldset"
    " figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr legend li main menu nav ol p pre script"
    " section style summary table tbody td tfoot th thead tr ul"
)
PHRASING = _names(
    "a abbr b bdi bdo big button cite code del dfn em font i ins kbd label mark option q rp rt ruby s"
    " samp small span strike strong sub sup time tt u var"
)
KNOWN = (
    VOID | BLOCK | PHRASING | _names("audio canvas iframe noscript object picture select svg textarea video")
)
URL_KINDS: Mapping[str, Kind] = {"href": "link", "src": "image", "poster": "image"}

_HOLDS_NO_PARAGRAPH = PHRASING | _names("p summary h1 h2 h3 h4 h5 h6 pre")
_RENAMED = {"className": "class", "htmlFor": "for", "xlinkHref": "xlink:href"}
_HYPHENATED = re.compile(r"(?:stroke|fill|clip(?!PathUnits)|stop|font|text(?=Anchor)|dominant)[A-Z]")
_UNITLESS = _names("flex flexGrow flexShrink fontWeight lineHeight opacity order zIndex zoom aspectRatio")
_ATTRIBUTE_NAME = re.compile(r"[A-Za-z_:@][\w:.-]*")
_OPENER = re.compile("<([a-z0-9]++)")
_TAG = re.compile(f"<[^<>]*+>|{REFERENCE_MARK}[0-9]*{REFERENCE_MARK}")


def text_of(html: str) -> str:
    return unescape(_TAG.sub("", html)).replace(REFERENCE_MARK, "")


def without_paragraph(html: str) -> str:
    """Return the content of a lone paragraph, and any other HTML as it is."""
    is_lone = html.startswith("<p>") and html.find("</p>") == len(html.rstrip()) - 4
    return html.rstrip()[3:-4] if is_lone else html


def as_blocks(html: str) -> str:
    """Wrap bare text in a paragraph.

    Text on the same line as its tags has no paragraph, and Material's boxes get their padding from one.
    """
    has_block = any(match[1] in BLOCK for match in _OPENER.finditer(html))
    return html if has_block or not html.strip() else f"<p>{html.strip()}</p>\n"


def html_classes(props: Mapping[str, object]) -> list[str]:
    return as_text(props.get("className") or props.get("class")).split()


def write_element(file: File, name: str, props: Mapping[str, object], inner: str = "") -> str:
    if isinstance(raw := props.get("dangerouslySetInnerHTML"), dict):
        inner = adopt(file, as_text(raw.get("__html")))
    opener = f"<{name}{''.join(_attribute(file, name, key, value) for key, value in props.items())}>"
    if name.lower() in VOID:
        return opener + inner
    return f"{opener}{without_paragraph(inner) if name in _HOLDS_NO_PARAGRAPH else inner}</{name}>"


def _attribute(file: File, element: str, name: str, value: object) -> str:
    if isinstance(value, dict) and name == "style":
        value = "; ".join(f"{_hyphenate(key)}: {_css_value(key, item)}" for key, item in value.items())
    name = _RENAMED.get(name) or (_hyphenate(name) if _HYPHENATED.match(name) else name)
    if isinstance(value, bool) and name.startswith(("aria-", "data-")):
        value = str(value).lower()
    if value is None or value is False or isinstance(value, dict) or not _ATTRIBUTE_NAME.fullmatch(name):
        return ""
    if value is True:
        return f" {name}"
    text = text_of(value) if isinstance(value, Html) else value if isinstance(value, str) else as_text(value)
    if kind := kind_of(element, name):
        references = ((span, file.refer(_part(text, span), kind)) for span in url_spans(name, text))
        # Cut first and escape afterwards: a reference's number has nothing to escape.
        return f' {name.lower()}="{escape(replace_spans(text, references))}"'
    if name.lower() == "id" or (element.lower(), name.lower()) == ("a", "name"):
        file.page.anchors.add(str(text))
    return f' {name}="{escape(text)}"'


def _part(value: str, span: Span) -> str:
    """Cut one URL out of an attribute's value. It keeps its place in the source if that can be told."""
    if span == Span(0, len(value)):
        return value
    if not isinstance(value, Located) or value.span.end - value.span.start != len(value):
        return value[span.start : span.end]
    part = Located(value[span.start : span.end])
    part.origin, part.syntax = value.origin, value.syntax
    part.span = Span(value.span.start + span.start, value.span.start + span.end)
    return part


def _hyphenate(name: str) -> str:
    return name if name.startswith("--") else re.sub("[A-Z]", lambda match: f"-{match[0].lower()}", name)


def _css_value(name: str, value: object) -> str:
    has_unit = isinstance(value, int | float) and value and name not in _UNITLESS and name[:2] != "--"
    return as_text(value) + ("px" if has_unit else "")


_START_TAG = re.compile(r"""<([A-Za-z][\w-]*+)(?>[^<>"']++|"[^"<]*+"|'[^'<]*+')*+>""")
_ASSIGNMENT = re.compile(r"""(?<=\s)([\w:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]++))""")


def adopt(file: File, html: str, known: Mapping[str, str] | None = None) -> str:
    """Register the URLs and ids of HTML that was made elsewhere. `known` has URLs that know their place."""

    def attribute(element: str, match: re.Match[str]) -> str:
        name, value = match[1].lower(), unescape(match[match.lastindex or 2])
        if REFERENCE_MARK in value or not (name in ("id", "name") or kind_of(element, name)):
            return match[0]
        return _attribute(file, element, name, (known or {}).get(value, value)).lstrip()

    return _START_TAG.sub(lambda tag: _ASSIGNMENT.sub(lambda match: attribute(tag[1], match), tag[0]), html)
