"""Finding the links in a file's text, by the kind of file and the site's dialect."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial

from docstrata.core.config_file import extensions_of
from docstrata.core.settings import Settings
from docstrata.dialects.code_regions import offsets_in_code
from docstrata.dialects.docusaurus.options import MarkdownOptions, markdown_options
from docstrata.dialects.mkdocs import links as mkdocs_links
from docstrata.dialects.mkdocs import rendering
from docstrata.dialects.model import Link
from docstrata.links import navigation


class Reader:
    """Reads one kind of file. Versions share most of their texts, so each answer is remembered."""

    def __init__(self, scan: Callable[[str], list[Link]], render: Callable[[str], str] | None = None) -> None:
        self.scan = cache(scan)
        """Finds all that is written like a link. It is quick, but some of it may be code."""
        self.links = cache(self._links)
        """Finds the links that the renderer does not show as code."""
        self._render = render

    def in_code(self, text: str, offsets: list[int]) -> set[int]:
        """Return those of the offsets that lie in code or in a comment."""
        return offsets_in_code(text, offsets, self._render) if self._render else set()

    def _links(self, text: str) -> list[Link]:
        links = self.scan(text)
        in_code = self.in_code(text, [link.span.end for link in links])
        return [link for link in links if link.span.end not in in_code]


class Readers:
    """The readers of one site."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._by_suffix = dict.fromkeys(("yml", "yaml", "pages"), Reader(navigation.find_in_yaml))
        self._by_suffix |= dict.fromkeys(
            ("json", "js", "cjs", "mjs", "ts"), Reader(navigation.find_in_script)
        )
        self._by_settings: dict[str, Reader] = {}

    def for_file(self, name: str, config: Mapping[str, object]) -> Reader:
        """Return the reader for a file. `config` is mkdocs.yml as it holds for the file's version."""
        suffix = name.rpartition(".")[2].lower()
        if suffix in self._by_suffix:
            return self._by_suffix[suffix]
        if self._settings.dialect == "docusaurus":
            # Replacing pieces of the text would shift the links' spans.
            options = replace(markdown_options(self._settings).for_page(name), replacements=())
            key = repr(options)
            scan, render = partial(_find_in_mdx, options), partial(_render_mdx, options)
        else:
            extensions = extensions_of(config)
            key = repr(extensions)
            scan, render = partial(mkdocs_links.find_links), partial(rendering.render, extensions)
        # Versions with the same Markdown settings share a reader, and so share what it remembers.
        if key not in self._by_settings:
            self._by_settings[key] = Reader(scan, render)
        return self._by_settings[key]

    def is_navigation(self, reader: Reader) -> bool:
        return reader in self._by_suffix.values()


def _find_in_mdx(options: MarkdownOptions, text: str) -> list[Link]:
    # The parser is slow to load, and most links that a build reports are found without it.
    from docstrata.dialects.docusaurus.mdx.locate import find_links

    return find_links(text, options=options)


def _render_mdx(options: MarkdownOptions, text: str) -> str:
    from docstrata.dialects.docusaurus.mdx.locate import render_alone

    return render_alone(text, options=options)
