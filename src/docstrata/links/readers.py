"""Finding the links in a file's text, by the kind of file and the site's dialect."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from docstrata.core.config_file import extensions_of
from docstrata.core.settings import Settings
from docstrata.dialects.code_regions import offsets_in_code
from docstrata.dialects.mkdocs import links as mkdocs_links
from docstrata.dialects.mkdocs import rendering
from docstrata.dialects.mkdocs.edition import own_config
from docstrata.dialects.model import Link
from docstrata.links import navigation
from docstrata.sources.model import Version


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
        self._for_markdown = cache(self._new_reader)

    def for_file(self, name: str, version: Version | None) -> Reader:
        """Return the reader for a file of a version. Without a version, today's settings apply."""
        suffix = name.rpartition(".")[2].lower()
        return self._by_suffix.get(suffix) or self._for_markdown(suffix, version)

    def is_navigation(self, reader: Reader) -> bool:
        return reader in self._by_suffix.values()

    def _new_reader(self, suffix: str, version: Version | None) -> Reader:
        """Versions that have the same Markdown settings share a reader, and so share what it remembers."""
        if self._settings.dialect == "docusaurus":
            from docstrata.dialects.docusaurus.mdx import locate
            from docstrata.dialects.docusaurus.options import markdown_options

            # Replacing pieces of the text would shift the links' spans.
            options = replace(markdown_options(self._settings).for_page(suffix), replacements=())
            scan, render = (
                partial(locate.find_links, options=options),
                partial(locate.render_alone, options=options),
            )
            return self._by_settings.setdefault(repr(options), Reader(scan, render))
        own = own_config(self._settings, version).values if version else {}
        extensions = extensions_of(own if "markdown_extensions" in own else self._settings.config.values)
        reader = Reader(mkdocs_links.find_links, partial(rendering.render, extensions))
        return self._by_settings.setdefault(repr(extensions), reader)
