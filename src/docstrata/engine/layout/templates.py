"""The Jinja environment: the user's templates, then ours, then Material's, each compiled once."""

import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import jinja2

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.engine.layout.assets import MATERIAL, OWN

if TYPE_CHECKING:
    from mkdocs.theme import Theme

_ORIGINAL = "material/"
"""`{% extends "material/base.html" %}` reaches Material's own file, whatever overrides it."""
# Material's indentation is two fifths of a page. Inside the article it stays, to match stock MkDocs.
_INDENTED = re.compile(
    r"partials/(nav|toc|header|footer|search|palette|tabs|path|source\.|logo|copyright|top)"
)
_ENTRIES = ("partials/nav-item.html", "partials/toc-item.html")
_AROUND_THE_ARTICLE = ("base.html", "partials/javascripts/content.html", "partials/icons.html")
_ARTICLE = re.compile(r"(<article.*</article>)", re.DOTALL)
_TWO_STATEMENTS = re.compile(r"(?<=%\})\n(?=\{%)")
_LINE_START = re.compile(r"\n\s+")
_STATEMENT_END = re.compile(r"(?<=%\})\n(?=\{%|<|\{\{ (?:item\.)?render\()|(?<=\) \}\})\n(?=\{% end)")
# A Docusaurus category may say `collapsed: false`.
_EXPANDED = (
    '{% if "navigation.expand" in features and not checked %}',
    '{% if ("navigation.expand" in features or nav_item.expanded) and not checked %}',
)


class Loader(jinja2.FileSystemLoader):
    def __init__(self, dirs: list[str]) -> None:
        at = dirs.index(str(MATERIAL))
        super().__init__([*dirs[:at], str(OWN / "templates"), *dirs[at:]], encoding="utf-8-sig")
        self._material = jinja2.FileSystemLoader(MATERIAL)

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        name = template.removeprefix(_ORIGINAL)
        find = super().get_source if name == template else self._material.get_source
        source, file, is_current = find(environment, name)
        if file.startswith(str(MATERIAL)) and _INDENTED.match(name):
            source = _STATEMENT_END.sub("", _LINE_START.sub("\n", source))
            source = source.replace(*_EXPANDED)
            source = source.replace("\n", "") if name in _ENTRIES else source
        elif file.startswith(str(MATERIAL)) and name in _AROUND_THE_ARTICLE:
            parts = _ARTICLE.split(source)
            parts[::2] = [_TWO_STATEMENTS.sub("", _LINE_START.sub("\n", part)) for part in parts[::2]]
            source = "".join(parts)
        return source, file, is_current

    def list_templates(self) -> list[str]:
        """Without the icons: listing fourteen thousand of them takes longer than composing a version."""
        found = set()
        for top in self.searchpath:
            for folder, folders, files in os.walk(top):
                folders[:] = [name for name in folders if name != ".icons"]
                found |= {disk.relative(os.path.join(folder, name), top) for name in files}
        return sorted(found)


class _Bytecode(jinja2.BytecodeCache):
    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        if stored := self._cache.load(f"template/{bucket.key}"):
            bucket.bytecode_from_string(stored)

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        self._cache.save(f"template/{bucket.key}", "", bucket.bytecode_to_string())


def install(theme: "Theme", cache: Cache, url_filter: Callable[[Any, Any], str]) -> None:
    """Make every environment that MkDocs or a plugin asks this theme for one of ours."""
    stock = theme.get_env

    def get_env() -> jinja2.Environment:
        env = stock()
        env.loader = Loader(theme.dirs)
        adapt(env, cache, url_filter)
        return env

    theme.get_env = get_env  # type: ignore[method-assign]


def adapt(env: jinja2.Environment, cache: Cache, url_filter: Callable[[Any, Any], str]) -> None:
    env.bytecode_cache = _Bytecode(cache)
    env.optimized = False  # Folding constants costs more than it saves in the few times that we render.
    script_tag, stock_url = env.filters["script_tag"], env.filters["url"]

    @jinja2.pass_context
    def url(context: Any, value: Any) -> str:
        return url_filter(context, value)

    @jinja2.pass_context
    def script(context: Any, value: Any) -> Any:
        tag = str(script_tag(context, value))
        return tag.replace(f'"{stock_url(context, value)}"', f'"{url_filter(context, value)}"', 1)

    env.filters |= {"url": url, "script_tag": script}
