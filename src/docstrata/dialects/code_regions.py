"""Asking a renderer which places of a source file end up as code or in a comment."""

import re
from collections.abc import Callable, Sequence

from docstrata.core import disk
from docstrata.core.edits import Span, replace_spans

_CODE = "pre, code, kbd, samp, tt, script, style, textarea"
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def offsets_in_code(text: str, offsets: Sequence[int], render: Callable[[str], str]) -> set[int]:
    """Put a numbered word at each offset, render the text, and see which words show up in code."""
    if not offsets:
        return set()
    from selectolax.lexbor import LexborHTMLParser

    word = f"x{disk.digest(text)[:8]}x"
    html = render(replace_spans(text, ((Span(offset, offset), f"{word}{offset}x") for offset in offsets)))
    code = [node.text() for node in LexborHTMLParser(html).css(_CODE)] + _COMMENT.findall(html)
    return {int(offset) for offset in re.findall(rf"{word}(\d+)x", " ".join(code))}
