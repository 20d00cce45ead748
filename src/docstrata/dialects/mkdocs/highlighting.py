"""pymdownx.highlight, with each distinct code block highlighted once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from pygments.style import Style
from pymdownx import highlight as stock

from docstrata.core import disk
from docstrata.core.cache import Cache

_REMEMBERED = 4096
_STORED = 20_000
_blocks: dict[str, str] = {}
"""The HTML of the blocks that this process has met."""
_STOCK_HIGHLIGHT = stock.Highlight.highlight


@contextmanager
def remembered_highlighting(store: Cache | None = None, key: Callable[[], str] = str) -> Iterator[None]:
    """Remember blocks in memory and, given a `store`, for all later processes that have the same `key`."""
    if stock.Highlight.highlight is not _STOCK_HIGHLIGHT:
        yield
        return
    used: dict[str, str] = {}

    def slot() -> str:
        return f"code blocks/{key()}"

    @cache
    def stored() -> dict[str, str]:
        return (store.load(slot()) if store else None) or {}

    def highlight(self: Any, src: str, *arguments: Any, **options: Any) -> Any:
        if (block := _key_of(self, src, arguments, options)) is None:
            return _STOCK_HIGHLIGHT(self, src, *arguments, **options)
        html = _blocks.get(block) or stored().get(block) or _highlighted(self, src, arguments, options)
        if len(_blocks) >= _REMEMBERED:
            _blocks.clear()
        _blocks[block] = used[block] = html
        return html

    stock.Highlight.highlight = highlight
    try:
        yield
    finally:
        stock.Highlight.highlight = _STOCK_HIGHLIGHT
    if store and used and not used.keys() <= stored().keys():
        # Another version may have added its blocks meanwhile.
        others = Cache(store.folder).load(slot()) or {}
        store.save(slot(), "", (others if len(others) < _STORED else {}) | used)


def _highlighted(highlighter: Any, src: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> str:
    """Highlight a block. Pygments works out the style's colours each time, though class names need none."""
    style = highlighter.pygments_style
    if not highlighter.noclasses:
        highlighter.pygments_style = Style
    try:
        html: str = _STOCK_HIGHLIGHT(highlighter, src, *arguments, **options)
        return html
    finally:
        highlighter.pygments_style = style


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
