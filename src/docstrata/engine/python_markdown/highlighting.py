"""pymdownx.highlight, with each distinct code block highlighted once."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound
from pymdownx import highlight as stock

_REMEMBERED = 4096
_blocks: dict[tuple[str, str], str] = {}
_stylesheets: dict[tuple[Any, str], dict[str, Any]] = {}
_highlight, _create_stylesheet = stock.Highlight.highlight, stock.BlockHtmlFormatter._create_stylesheet


@contextmanager
def remembered_highlighting() -> Iterator[None]:
    stock.Highlight.highlight, stock.get_lexer_by_name = _highlight_once, _lexer
    stock.BlockHtmlFormatter._create_stylesheet = _stylesheet_once
    try:
        yield
    finally:
        stock.Highlight.highlight, stock.get_lexer_by_name = _highlight, get_lexer_by_name
        del stock.BlockHtmlFormatter._create_stylesheet


def _highlight_once(self: Any, src: str, *arguments: Any, **options: Any) -> Any:
    # Inline code is an element that the caller goes on to change, and an HTML title is stashed in the page.
    if options.get("inline") or options.get("title") or self.auto_title:
        return _highlight(self, src, *arguments, **options)
    is_numbered = self.line_spans or self.line_anchors
    own = {name: value for name, value in vars(self).items() if name != "md"}
    key = src, repr((own, arguments, options if is_numbered else options | {"code_block_count": 0}))
    if key not in _blocks:
        if len(_blocks) >= _REMEMBERED:
            _blocks.clear()
        _blocks[key] = _highlight(self, src, *arguments, **options)
    return _blocks[key]


def _stylesheet_once(self: Any) -> None:
    """Pygments works out a whole style sheet for every block."""
    if (key := (self.style, self.classprefix)) not in _stylesheets:
        _create_stylesheet(self)
        _stylesheets[key] = {"ttype2class": self.ttype2class, "class2style": self.class2style}
    vars(self).update(_stylesheets[key])


def _lexer(name: str, **options: Any) -> Any:
    if not _is_known(name):
        raise ClassNotFound(name)
    return get_lexer_by_name(name, **options)


@cache
def _is_known(name: str) -> bool:
    """For each block in an unknown language, Pygments would read the metadata of every installed package."""
    try:
        return bool(get_lexer_by_name(name))
    except ClassNotFound:
        return False
