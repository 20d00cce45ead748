"""JavaScript's values as a page shows them."""

from html import escape

from docstrata.core import limits
from docstrata.core.urls import is_local
from docstrata.dialects.docusaurus.javascript.values import UNDEFINED, Function, Unknown
from docstrata.dialects.docusaurus.mdx.context import CUT, Html, Located


class NeedsJavaScript(Exception):
    """Only running the code would give its value."""


def plain(value: object) -> object:
    """Data throughout and of a bounded size, with whole numbers as integers."""
    room = limits.PAGE_BYTES

    def copy(item: object, depth: int) -> object:
        nonlocal room
        room -= 50 + (len(item) if isinstance(item, str) else 0)
        if room < 0 or depth > limits.NESTING or isinstance(item, Unknown | Function):
            raise NeedsJavaScript
        if item is UNDEFINED:
            return None
        if isinstance(item, list):
            return [copy(child, depth + 1) for child in item]
        if isinstance(item, dict):
            copy(getattr(item, "gaps", None), depth + 1)
            return {str(key): copy(child, depth + 1) for key, child in item.items()}
        if isinstance(item, str) and not isinstance(item, Html | Located):
            # JSON and YAML can spell characters that no page may hold.
            return item.replace(CUT, "\ufffd").encode(errors="replace").decode()
        return int(item) if isinstance(item, float) and item.is_integer() else item

    return copy(value, 0)


def as_text(value: object) -> str:
    if isinstance(value, list):
        return "".join(map(as_text, value))
    return str(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else ""


def as_html(value: object) -> str:
    if isinstance(value, list):
        return "".join(map(as_html, value))
    return value if isinstance(value, Html) else escape(as_text(value))


def base_url(url: str, *_options: object) -> str:
    """What `useBaseUrl` gives, short of the base path, which the site adds to every path from its root."""
    if url.startswith(("/", "#")) or not is_local(url):
        return url
    if not isinstance(url, Located):
        return f"/{url}"
    rooted = Located(f"/{url}")
    vars(rooted).update(vars(url))
    return rooted
