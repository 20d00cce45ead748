"""A page's title without rendering the page, for the sidebar of a preview."""

import re
from functools import lru_cache

from docstrata.core import data
from docstrata.sources.model import Source

_PLAIN_HEADING = re.compile(r"\n*# ([^\W_]++(?>(?:[ -]|[,:] )[^\W_]++)*+) *\n(?:\n|\Z)")


@lru_cache(maxsize=4096)
def plain_title(source: Source) -> str | None:
    """The heading with which the page opens, if it holds nothing that an extension could change."""
    text = source.digested_text()
    match = _PLAIN_HEADING.match(text, data.body_start(text))
    return match[1] if match else None
