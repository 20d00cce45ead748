"""The HTML attributes that hold URLs, and where the URLs stand in their values."""

import re
from collections.abc import Iterator

from docstrata.core.edits import Span
from docstrata.dialects.model import Kind

URL_ATTRIBUTES = (
    "href",
    "xlink:href",
    "src",
    "poster",
    "srcset",
    "imagesrcset",
    "data",
    "background",
    "style",
)

_ONLY_ON = {"data": ("object",), "background": ("body", "table", "tr", "td", "th")}
_LOAD_THEIR_HREF = ("link", "use", "image", "feimage", "script")
_SRCSET_CANDIDATE = re.compile(r"[\s,]*+(\S++)(?:(?<=,)|[^,]*+)")
_CSS_URL = re.compile(
    r"""\burl\(\s*+(?:"([^"]*+)"|'([^']*+)'|&quot;([^\s()]*?)&quot;|([^\s"'()]++))\s*+\)""", re.IGNORECASE
)


def kind_of(element: str, attribute: str) -> Kind | None:
    """Tell whether readers follow an attribute's URLs or the page loads them. None means it holds none."""
    element, attribute = element.lower(), attribute.lower()
    if attribute not in URL_ATTRIBUTES or element == "base":
        return None
    if attribute in _ONLY_ON and element not in _ONLY_ON[attribute]:
        return None
    if attribute in ("href", "xlink:href") and element not in _LOAD_THEIR_HREF:
        return "link"
    return "image"


def url_spans(attribute: str, value: str) -> Iterator[Span]:
    """Find each URL in the value of an attribute that `kind_of` accepts."""
    attribute = attribute.lower()
    if attribute in ("srcset", "imagesrcset"):
        # A URL may hold commas. It ends at a space, and only the commas at its end separate it from the next.
        for match in _SRCSET_CANDIDATE.finditer(value.rstrip(", \t\r\n")):
            yield Span(match.start(1), match.start(1) + len(match[1].rstrip(",")))
    elif attribute == "style":
        for match in _CSS_URL.finditer(value):
            yield Span(*match.span(match.lastindex or 0))
    else:
        yield Span(0, len(value))
