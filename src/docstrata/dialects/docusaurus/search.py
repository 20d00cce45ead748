"""An article cut at its headings, in the form that Material's search takes."""

import re
from functools import lru_cache
from html import unescape

from docstrata.dialects.article import SearchSection

_HEADING = re.compile(r"<h([1-6])\b([^<>]*)>([^<]*(?:<(?!/?h[1-6]\b)[^<]*)*)</h\1>")
_ID = re.compile(r'\sid="([^"]*)"')
_UNSEARCHED = re.compile(
    r'<a class="headerlink"[^<>]*>[^<]*</a>|<(script|style|svg)\b.*?(?:</\1>|\Z)'
    r'|<div class="linenodiv">.*?</div>',
    re.DOTALL,
)
_SPAN = re.compile(r"</?span\b[^<>]*>")
_KEPT = "p|code|pre|li|ol|ul|sub|sup"
_INLINE = re.compile(r"</?(?:a|em|strong|b|i|del)\b[^<>]*>")
# The search dialog shows this text as HTML, so only bare, harmless tags may stay.
_OTHER = re.compile(rf"<(?!/?(?:{_KEPT})>)[^<>]*>?")
_WITH_ATTRIBUTES = re.compile(rf"<({_KEPT})\s[^<>]*>")
_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff]+")


def sections_of(html: str) -> tuple[SearchSection, ...]:
    opening, *rest = _HEADING.split(_UNSEARCHED.sub("", _SPAN.sub("", html)))
    sections = [SearchSection(None, None, _text(opening))]
    for level, attributes, title, body in zip(*[iter(rest)] * 4, strict=True):
        anchor = _ID.search(attributes)
        if level == "1" and len(sections) == 1 and not sections[0].text:
            sections[0] = SearchSection(None, _text(title) or None, _text(body))
        else:
            sections.append(SearchSection(anchor and unescape(anchor[1]), _text(title), _text(body)))
    return tuple(sections)


@lru_cache(1 << 10)
def by_character(sections: tuple[SearchSection, ...]) -> tuple[SearchSection, ...]:
    """Set each Chinese character apart, for the search index.

    Chinese has no spaces between words, so only the start of a phrase could be found.
    """

    def apart(text: str) -> str:
        return _HAN.sub(lambda match: "\u200b".join(["", *match[0], ""]), text)

    return tuple(
        SearchSection(anchor, title and apart(title), apart(text)) for anchor, title, text in sections
    )


@lru_cache(1 << 10)
def _text(html: str) -> str:
    return _OTHER.sub(" ", _INLINE.sub("", _WITH_ATTRIBUTES.sub(lambda tag: f"<{tag[1]}>", html))).strip()
