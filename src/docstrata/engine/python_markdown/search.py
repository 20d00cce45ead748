"""An article cut into sections by Material's own search parser."""

import re

from material.plugins.search.plugin import Parser

from docstrata.engine.documents import SearchSection

_HIGHLIGHTED = re.compile(
    r"(?<=<pre><span></span><code>)(?>[^<]++|<span class=\"\w+\">|</span>)*+(?=</code></pre>)"
)
_SPAN = re.compile(r"<[^<>]+>")


class _Parser(Parser):  # type: ignore[misc]
    def updatepos(self, i: int, j: int) -> int:
        """Nothing asks for line numbers, and counting them takes a tenth of the time."""
        return j


def sections_of(html: str) -> tuple[SearchSection, ...]:
    parser = _Parser()
    # Most tags of a page colour its code, and the parser would only step over them.
    parser.feed(_HIGHLIGHTED.sub(lambda match: _SPAN.sub("", match[0]), html))
    parser.close()
    return tuple(
        SearchSection(section.id, "".join(section.title) if section.title else None, "".join(section.text))
        for section in parser.data
        if not section.is_excluded()
    )
