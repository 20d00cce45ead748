"""pymdownx.highlight, with each distinct code block highlighted once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound
from pymdownx import highlight as stock

from docstrata.core import disk
from docstrata.core.cache import Cache

_REMEMBERED = 4096
_blocks: dict[str, str] = {}
"""The HTML of the blocks that this process has met."""
_stylesheets: dict[tuple[Any, str], dict[str, Any]] = {}
_STOCK_HIGHLIGHT = stock.Highlight.highlight


@contextmanager
def remembered_highlighting(
    store: Cache | None = None, slot: str = "", key: Callable[[], str] = str
) -> Iterator[None]:
    """Remember blocks in memory and, given a `store`, from one process to the next under `key`."""
    formatter = stock.BlockHtmlFormatter
    is_stock = stock.Highlight.highlight is _STOCK_HIGHLIGHT and stock.get_lexer_by_name is get_lexer_by_name
    if not is_stock or "_create_stylesheet" in vars(formatter):
        yield
        return
    used: dict[str, str] = {}
    stored: Callable[[], dict[str, str]] = cache(lambda: (store.load(slot, key()) if store else None) or {})

    def highlight(self: Any, src: str, *arguments: Any, **options: Any) -> Any:
        if (block := _key_of(self, src, arguments, options)) is None:
            return _STOCK_HIGHLIGHT(self, src, *arguments, **options)
        html = _blocks.get(block) or stored().get(block) or _STOCK_HIGHLIGHT(self, src, *arguments, **options)
        if len(_blocks) >= _REMEMBERED:
            _blocks.clear()
        _blocks[block] = used[block] = html
        return html

    stock.Highlight.highlight, stock.get_lexer_by_name = highlight, _lexer
    formatter._create_stylesheet = _stylesheet_once
    try:
        yield
    finally:
        stock.Highlight.highlight, stock.get_lexer_by_name = _STOCK_HIGHLIGHT, get_lexer_by_name
        del formatter._create_stylesheet
    if store and used and used.keys() != stored().keys():
        store.save(slot, key(), used)


def _key_of(highlighter: Any, src: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> str | None:
    """Return None for a block that cannot be remembered."""
    # Inline code is an element that the caller goes on to change, and an HTML title is stashed in the page.
    if options.get("inline") or options.get("title") or highlighter.auto_title:
        return None
    if not (highlighter.line_spans or highlighter.line_anchors):
        options = options | {"code_block_count": 0}
    own = {name: value for name, value in vars(highlighter).items() if name != "md"}
    settings = repr((type(highlighter), own, arguments, options))
    return None if " at 0x" in settings else disk.digest(settings + src)


def _stylesheet_once(self: Any) -> None:
    """Pygments works out a whole style sheet for every block."""
    key = self.style, self.classprefix
    if key not in _stylesheets:
        super(stock.BlockHtmlFormatter, self)._create_stylesheet()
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
