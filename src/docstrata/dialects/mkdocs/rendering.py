"""Python-Markdown with a site's own extensions, to learn how it reads one file."""

from collections.abc import Mapping
from contextlib import suppress

from docstrata.core import data, disk

_ALWAYS_ON = ("toc", "tables", "fenced_code")
"""MkDocs adds these to every site's extensions."""
_READ_OTHER_FILES = ("pymdownx.snippets", "pymdownx.b64")
_HIGHLIGHTERS = ("codehilite", "pymdownx.highlight")


def render(extensions: Mapping[str, object], text: str) -> str:
    """Render a file's text as saved. `extensions` maps each name in the settings to its options."""
    from markdown import Markdown

    renderer = Markdown()
    for name, options in _for_structure(extensions).items():
        # The build reports an extension that is not installed, or that refuses its options.
        with suppress(Exception):
            renderer.registerExtensions([name], {name: options})
    cleaned = disk.clean(text)
    return renderer.convert(cleaned[data.body_start(cleaned) :])


def _for_structure(extensions: Mapping[str, object]) -> dict[str, dict[str, str | int]]:
    """Leave out what does not decide a page's structure: includes, colours and options that hold code."""
    chosen: dict[str, dict[str, str | int]] = {name: {} for name in _ALWAYS_ON}
    if "pymdownx.superfences" in extensions:
        extensions = {"pymdownx.highlight": {}, **extensions}
    for name, options in extensions.items():
        short_name = name.removeprefix("markdown.extensions.")
        if short_name in _HIGHLIGHTERS:
            chosen[name] = {"use_pygments": False}
        elif name not in _READ_OTHER_FILES:
            given = options.items() if isinstance(options, dict) else ()
            chosen[name] = {key: value for key, value in given if isinstance(value, str | int)}
    return chosen
