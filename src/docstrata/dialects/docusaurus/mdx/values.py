"""Turns JavaScript's values into the text and HTML that a page shows."""

from html import escape

from docstrata.core import limits
from docstrata.core.urls import is_local
from docstrata.dialects.docusaurus.javascript.values import UNDEFINED, Function, Unknown
from docstrata.dialects.docusaurus.mdx.context import REFERENCE_MARK, Html, Located


class NeedsJavaScript(Exception):
    """This error means that only running the code would give its value."""


def plain(value: object) -> object:
    """Return a value as plain data of a bounded size, with whole numbers as integers."""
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
            return item.replace(REFERENCE_MARK, "\ufffd").encode(errors="replace").decode()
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
    """Return what `useBaseUrl` gives, without the base path, which is added later to all such paths."""
    if url.startswith(("/", "#")) or not is_local(url):
        return url
    if not isinstance(url, Located):
        return f"/{url}"
    rooted = Located(f"/{url}")
    vars(rooted).update(vars(url))
    return rooted
