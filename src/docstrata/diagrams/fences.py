"""`dot` fences in the mkdocs dialect, turned into HTML before Python-Markdown would highlight them."""

import re

_OPENING = re.compile(r"(?P<lead>[ \t>]*)(?P<fence>`{3,}(?=[^`]*$)|~{3,})(?P<info>.*)")
_DOT = re.compile(r"\s*(\{\s*\.)?dot(\s|\}|$)")


def mark_fences(text: str) -> str:
    lines = text.split("\n")
    unclosed: set[tuple[str, str]] = set()
    number = 0
    while number < len(lines):
        opening = _OPENING.match(lines[number])
        if opening and (mark := (opening["lead"], opening["fence"])) not in unclosed:
            later = range(number + 1, len(lines))
            end = next((n for n in later if lines[n].rstrip() == "".join(mark)), None)
            if end is None:
                unclosed.add(mark)
            else:
                if _DOT.match(opening["info"]):
                    lines[number : end + 1] = _as_html(opening["lead"], lines[number + 1 : end])
                number = end
        number += 1
    return "\n".join(lines)


def _as_html(lead: str, body: list[str]) -> list[str]:
    """One line, with punctuation as entities: within lists and quotes, Markdown is read inside HTML."""
    source = "".join(
        line.removeprefix(lead if line.startswith(lead) else lead.rstrip()) + "\n" for line in body
    )
    safe = re.sub(r"[^A-Za-z ]", lambda match: f"&#{ord(match[0])};", source)
    blank = lead.rstrip()
    lines = [blank, f'{lead}<pre class="dot"><code>{safe}</code></pre>', *[blank] * len(body)]
    return lines if body else [lines[1], blank]
