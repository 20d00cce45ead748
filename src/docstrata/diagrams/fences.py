"""`dot` fences in the mkdocs dialect, turned into HTML before Python-Markdown would highlight them."""

import re

from docstrata.dialects.mkdocs.fences import find_fences

_DOT = re.compile(r"\s*(\{\s*\.)?dot(\s|\}|$)")


def mark_fences(text: str) -> str:
    lines = text.split("\n")
    for first, last, lead, info in list(find_fences(lines)):
        # On the line of a list's marker, Python-Markdown starts no block.
        if _DOT.match(info) and not lead.strip(" \t>"):
            lines[first : last + 1] = _as_html(lead, lines[first + 1 : last])
    return "\n".join(lines)


def _as_html(lead: str, body: list[str]) -> list[str]:
    """Return a fence as one line of HTML. Punctuation is escaped, as lists read Markdown inside HTML."""
    source = "".join(
        line.removeprefix(lead if line.startswith(lead) else lead.rstrip()) + "\n" for line in body
    )
    safe = re.sub(r"[^A-Za-z ]", lambda match: f"&#{ord(match[0])};", source)
    blank = lead.rstrip()
    lines = [blank, f'{lead}<pre class="dot"><code>{safe}</code></pre>', *[blank] * len(body)]
    return lines if body else [lines[1], blank]
