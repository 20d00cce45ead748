"""Limits for Python-Markdown, which recurses on deep pages and takes quadratic time on some others."""

import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from docstrata.core import limits
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.dialects.mkdocs.snippets import Snippets
from docstrata.sources.tree import SourceTree

_LEVELS = {"li", "dd", "blockquote", "details"}
_LEVEL_CLASSES = ("admonition", "tabbed-block")
_MARKERS = re.compile(r"[ \t>*+\-0-9.]*")
_FAR_TOO_DEEP = re.compile(rf"(?![-* ]*$)(?> {{4}}|> ?|[-*+] +|\d+\. +){{{2 * limits.NESTING}}}")
_TICK = 0.1
_MANY_TAGS = 5000
_TAG = re.compile(r"<(/?)([A-Za-z][^\s/<>]*+)[^<>]*+(?<!/)>")
_VOID = {
    *("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"),
}
_ENDS_ITSELF = {"p", "li", "dt", "dd", "tr", "td", "th", "option", "a"}
_RENDERING = {
    "markdown",
    "pymdownx",
    "pygments",
    "mkdocs",
    "properdocs",
    "material",
    "docstrata",
    *sys.stdlib_module_names,
}


class TooSlow(Failure):
    """It ends the build at once, as each version with this page would take as long to fail."""


class _OutOfTime(BaseException):
    """No `Exception`, which extensions catch and go on."""


class _Markers(Preprocessor):
    """Refuses a page that is far too deep unparsed, as each level would hold a copy of the rest."""

    def run(self, lines: list[str]) -> list[str]:
        if any(_FAR_TOO_DEEP.match(line) for line in lines if len(line) > 2 * limits.NESTING):
            raise RecursionError
        return lines


class _Depth(Treeprocessor):
    def run(self, root: Element) -> None:
        level = [(root, 0)]
        while level := [(inner, n + _is_level(inner)) for outer, n in level for inner in outer]:
            if any(depth > limits.NESTING for _, depth in level):
                raise RecursionError


def _is_level(element: Element) -> bool:
    return element.tag in _LEVELS or element.get("class", "").startswith(_LEVEL_CLASSES)


class Bounds(Extension):
    def __init__(self, tree: SourceTree, path: str, snippets: Snippets) -> None:
        super().__init__()
        self._tree, self._path, self._snippets = tree, path, snippets

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(_Markers(md), "docstrata-markers", 0)
        md.treeprocessors.register(_Depth(md), "docstrata-depth", 1000)
        convert = md.convert
        md.convert = lambda source: self._bounded(convert, source)  # type: ignore[method-assign]

    def _bounded(self, convert: Callable[[str], str], source: str) -> str:
        def seconds() -> float:
            size = len(source) + self._snippets.size
            return limits.MARKDOWN_SECONDS * (1 + size // limits.MARKDOWN_BYTES)

        try:
            with _timer(seconds):
                html = convert(source)
        except RecursionError:
            name, lines = self._page()
            widths = [match.end() for line in lines if (match := _MARKERS.match(line))]
            cause = limits.TOO_DEEP
            raise Failure(Finding(name, widths.index(max(widths)) + 1, cause, rule="limit")) from None
        except _OutOfTime:
            cause = f"Python-Markdown takes longer than the limit of {seconds()} seconds for this page"
            mend = "split the page, or put long runs of brackets, backticks or tags in a code block"
            raise TooSlow(Finding(self._page()[0], 1, cause, rule="limit", mend=mend)) from None
        if html.count("<") > _MANY_TAGS and (tag := _too_deep(html)):
            name, lines = self._page()
            cause = f"HTML elements are nested deeper than the limit of {limits.HTML_NESTING} levels"
            line = line_of("\n".join(lines), f"<{tag}")
            raise Failure(Finding(name, line, cause, rule="limit", mend=f"close each <{tag}>"))
        return html

    def _page(self) -> tuple[str, list[str]]:
        """Return the page's name and its lines. One that a plugin made has none."""
        source = self._tree.edition.files.get(self._path)
        return self._tree.name_of(self._path), source.text().split("\n") if source else [""]


def _too_deep(html: str) -> str | None:
    """Return the tag at which the HTML is nested too deeply, if it is.

    The parsers that read a page later look through all open elements at each tag.
    """
    inside: list[str] = []
    for slash, tag in _TAG.findall(html):
        if slash and tag in inside:
            while inside.pop() != tag:
                pass
        elif (
            not slash
            and tag.lower() not in _VOID
            and not (tag.lower() in _ENDS_ITSELF and tag in inside[-2:])
        ):
            inside.append(tag)
            if len(inside) > limits.HTML_NESTING:
                return str(tag)
    return None


@contextmanager
def _timer(seconds: Callable[[], float]) -> Iterator[None]:
    """Stop the block when it has used too much time.

    It counts processor time, so a busy machine fails no page. Only a signal can stop a regex.
    """
    spent = 0.0

    def tick(_signal: int, frame: FrameType | None) -> None:
        nonlocal spent
        if _is_rendering(frame) and (spent := spent + _TICK) >= seconds():
            raise _OutOfTime

    is_possible = sys.platform != "win32" and threading.current_thread() is threading.main_thread()
    # A plugin may render Markdown of its own in the middle of a page.
    if not is_possible or signal.getitimer(signal.ITIMER_VIRTUAL)[0]:
        yield
        return
    signal.signal(signal.SIGVTALRM, tick)
    signal.setitimer(signal.ITIMER_VIRTUAL, _TICK, _TICK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _is_rendering(frame: FrameType | None) -> bool:
    """Tell whether the running code is Python-Markdown's own.

    Somebody else's extension, such as one that runs the page's examples, may take the time it needs.
    """
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in _RENDERING:
        frame = frame.f_back
        if frame and frame.f_code is Bounds._bounded.__code__:
            return True
    return False
