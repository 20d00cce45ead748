"""Generates pages that have no file, such as a category's index."""

import json
import re
from collections.abc import Mapping

from docstrata.core import disk
from docstrata.sources.model import Page, Source


def generated_page(url: str, origin: str, meta: Mapping[str, object], body: str) -> tuple[Page, str]:
    """Return the page and its Markdown. `origin` names the file that asked for it."""
    meta = {**meta, "custom_edit_url": None}
    # Its body is MDX, in whatever format the site's own pages are.
    written = {**meta, "mdx": {"format": "mdx"}}
    fields = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in written.items())
    text = f"---\n{fields}---\n\n{body}\n"
    source = Source(generated_path(url), origin, "", disk.digest(text), len(text))
    return Page(source, "/" + url.rstrip("/"), url, meta), text


def generated_path(url: str) -> str:
    """Return a path for a generated page. It is free, since no page's file starts with an underscore."""
    return f"{url.removesuffix('.html')}_generated.md"


def literal(text: str) -> str:
    """Return markdown that shows the text as it is, on one line."""
    words = " ".join(text.split())
    return re.sub(r"[!-/:-@\[-`{-~]|^[ie](?=[mx]port )", lambda match: f"&#{ord(match[0])};", words)
