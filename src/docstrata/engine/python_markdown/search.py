"""An article cut into sections by Material's own search parser."""

import re
from functools import lru_cache
from importlib import import_module

from docstrata.dialects.article import SearchSection
from docstrata.engine.forks import SEARCH_MODULE

_HIGHLIGHTED = re.compile(
    r"(?<=<pre><span></span><code>)(?>[^<]++|<span class=\"\w+\">|</span>)*+(?=</code></pre>)"
)
_PART = re.compile(r'(?<=>\n)(?=<h[2-6] id=")')
_SPAN = re.compile(r"<[^<>]+>")
_Parser = import_module(SEARCH_MODULE).Parser


def sections_of(html: str) -> tuple[SearchSection, ...]:
    """Cut an article into search sections.

    Part by part, as a page's versions share most of them, unless a heading stands inside an element.
    """
    # Most tags of a page colour its code, and the parser would only step over them.
    html = _HIGHLIGHTED.sub(lambda match: _SPAN.sub("", match[0]), html)
    first, *rest = _PART.split(html)
    (*sections,), is_closed = _parsed(first)
    for part in rest:
        if not (is_closed and sections):
            return _parsed(html)[0]
        # The parser puts an empty section before a first heading that is not the page's title.
        (_, *own), is_closed = _parsed(part)
        sections += own
    return tuple(sections)


@lru_cache(maxsize=512)
def _parsed(html: str) -> tuple[tuple[SearchSection, ...], bool]:
    """Return the sections, and whether the parser ends as it began."""
    parser = _Parser()
    skipped = set(parser.skip)
    parser.feed(html)
    is_closed = not (parser.context or parser.rawdata or parser.cdata_elem) and parser.skip == skipped
    parser.close()
    sections = tuple(
        SearchSection(section.id, "".join(section.title) if section.title else None, "".join(section.text))
        for section in parser.data
        if not section.is_excluded()
    )
    return sections, is_closed
