"""Finding the links in a file's text, by the kind of file and the site's dialect."""

from collections.abc import Callable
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
        self._by_extensions: dict[str, Reader] = {}
        self.for_markdown = cache(self._for_markdown)

    def for_file(self, name: str, version: Version) -> Reader:
        return self._by_suffix.get(name.rpartition(".")[2]) or self.for_markdown(version)

    def _for_markdown(self, version: Version | None) -> Reader:
        if self._settings.dialect == "docusaurus":
            from docstrata.dialects.docusaurus.mdx import locate

            return self._by_extensions.setdefault("", Reader(locate.find_links, locate.render_alone))
        own = own_config(self._settings, version).values if version else {}
        extensions = extensions_of(own if "markdown_extensions" in own else self._settings.config.values)
        reader = Reader(mkdocs_links.find_links, partial(rendering.render, extensions))
        return self._by_extensions.setdefault(repr(extensions), reader)
