"""Code as HTML with Pygments' class names, which Material's style sheet colours."""

from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pygments.lexer import Lexer
    from pygments.token import _TokenType

# Prism's names that Pygments lacks, or gives to another language.
_ALIASES = {
    "yml": "yaml",
    "jsonc": "json",
    "json5": "javascript",
    "markup": "html",
    "svg": "xml",
    "mdx": "markdown",
    "gradle": "groovy",
    "dotenv": "bash",
    "env": "bash",
}
# Many lexers take quadratic time on text that they were not written for. Code past these sizes stays plain.
_LARGEST_BLOCK = 100_000
_LONGEST_LINE = 5_000


@lru_cache(maxsize=8192)
def highlight(code: str, language: str) -> str:
    """Return the inside of a `<code>` element.

    No span crosses a line's end, so the result can be cut into lines.
    """
    lexer = _lexer(_ALIASES.get(language, language))
    if lexer is None or len(code) > _LARGEST_BLOCK or max(map(len, code.split("\n"))) > _LONGEST_LINE:
        return escape(code, quote=False)
    pieces, current = [], ""
    for _, kind, text in lexer.get_tokens_unprocessed(code):
        opener = "" if text.isspace() else _opener(kind)
        if opener != current:
            pieces.append(f"</span>{opener}" if current else opener)
            current = opener
        text = escape(text, quote=False)
        pieces.append(text.replace("\n", f"</span>\n{opener}") if opener else text)
    return "".join(pieces) + ("</span>" if current else "")


@cache
def _lexer(language: str) -> "Lexer | None":
    if language in ("", "text", "txt", "plain", "plaintext", "none"):
        return None
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asked for a name that it lacks, Pygments reads the metadata of every installed package.
    is_known = any(language in aliases for _, aliases, _, _ in get_all_lexers(plugins=False))
    return get_lexer_by_name(language) if is_known else None


@cache
def _opener(kind: "_TokenType") -> str:
    from pygments.token import STANDARD_TYPES

    while kind not in STANDARD_TYPES and kind.parent is not None:
        kind = kind.parent
    name = STANDARD_TYPES[kind]
    # Examples are often fragments, so what a lexer calls an error is left plain.
    return "" if name in ("", "w", "err") else f'<span class="{name}">'
