"""Parses link destinations: in parentheses, in definitions, in angle brackets and bare."""

import re
from html import unescape

from docstrata.dialects.docusaurus.mdx.tree import Line

_CHARACTER = r"[^\x00- ()\\]++|\\[!-~]?"
_PARENTHESES = rf"\((?>{_CHARACTER}|\((?>{_CHARACTER}|\((?>{_CHARACTER})*+\))*+\))*+\)"
_DESTINATION = rf"(?:<(?P<angled>(?>[^<>\n\\]|\\.)*+)>|(?!<)(?P<plain>(?>{_CHARACTER}|{_PARENTHESES})*+))"
_TITLE = r"""(?P<title>"(?>[^"\\]|\\.)*+"|'(?>[^'\\]|\\.)*+'|\((?>[^()\\]|\\.)*+\))"""
# MDX lets a title open further parentheses, and comments written as `[//]: # (…)` rely on that.
_DEFINITION_TITLE = _TITLE.replace("[^()", "[^)")
RESOURCE = re.compile(rf"\]\([ \t\n]*+{_DESTINATION}(?:[ \t\n]++{_TITLE})?[ \t\n]*+\)")
DEFINITION = re.compile(
    rf"\[(?P<label>(?>[^][\\]|\\.){{1,999}}+)\]:[ \t\n]*+(?=\S){_DESTINATION}"
    rf"(?:[ \t\n]++{_DEFINITION_TITLE})?[ \t]*+(?:\n|\Z)"
)
AUTOLINK = re.compile(r"<([A-Za-z][A-Za-z0-9+.-]{1,31}:[^\x00- <>]*+|[\w.+-]++@[\w-]++(?>\.[\w-]++)++)>")

_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
_ENTITIES = re.compile(_ENTITY)
_ESCAPES = re.compile(rf"\\([!-/:-@\[-`{{-~])|{_ENTITY}")
_SCHEME = re.compile(r"(?<![A-Za-z])https?\Z", re.IGNORECASE)
# Beyond GFM, an address ends at a template tag, an MDX comment or full-width punctuation.
_ADDRESS = re.compile(r"\w(?>[^\s<\]{，。；：！？、（）「」“”]++|\](?![(\[\s]|\Z)|\{(?![{%]|/\*))*+")
_MAILBOX = re.compile(r"(?<![\w.+/-])[A-Za-z0-9][\w.+-]*+\Z", re.ASCII)
_MAIL_HOST = re.compile(r"[\w-]++(?>\.[A-Za-z0-9][\w-]*+)++(?<=[A-Za-z])", re.ASCII)
_LAST_ENTITY = re.compile(r"&[A-Za-z]+;\Z")


def destination_of(match: re.Match[str]) -> Line:
    group = "plain" if match["angled"] is None else "angled"
    return Line(match.start(group), match[group])


def normal_label(label: str) -> str:
    return " ".join(label.split()).casefold()


def resolve_entities(text: str) -> str:
    """Replace character references.

    Unlike `html.unescape`, this leaves the `&copy` of `?a=1&copy=2` alone.
    """
    return _ENTITIES.sub(lambda match: _entity(match[0]), text) if "&" in text else text


def resolve_escapes(text: str) -> str:
    return _ESCAPES.sub(lambda match: match[1] or _entity(match[0]), text)


def _entity(source: str) -> str:
    text = unescape(source)
    return source if len(text) > 2 or (len(text) == 2 and text[1] == ";") else text


def bare_url(text: str, floor: int, mark: int) -> tuple[int, int, str] | None:
    """Return the start, end and URL of the GFM autolink around the `://`, `www.` or `@` at `mark`."""
    if text[mark] == "@":
        mailbox = _MAILBOX.search(text, max(floor, mark - 64), mark)
        host = mailbox and _MAIL_HOST.match(text, mark + 1)
        if not mailbox or not host:
            return None
        return mailbox.start(), host.end(), f"mailto:{text[mailbox.start() : host.end()]}"
    if text[mark] == ":":
        if not (scheme := _SCHEME.search(text, max(floor, mark - 5), mark)):
            return None
        start, host_start, prefix = scheme.start(), mark + 3, ""
    elif mark and (text[mark - 1].isalnum() or text[mark - 1] in "/-"):
        return None
    else:
        start, host_start, prefix = mark, mark + 4, "http://"
    if not (address := _ADDRESS.match(text, host_start)):
        return None
    end = _without_trail(text, host_start, address.end())
    return (start, end, prefix + text[start:end]) if end > host_start else None


def _without_trail(text: str, start: int, end: int) -> int:
    unopened = text.count(")", start, end) - text.count("(", start, end)
    while end > start:
        last = text[end - 1]
        if last == ";" and (entity := _LAST_ENTITY.search(text, max(start, end - 33), end)):
            end = entity.start()
        elif last in "!\"'*,.:;?_~]" or (last == ")" and unopened > 0):
            unopened -= last == ")"
            end -= 1
        else:
            break
    return end
