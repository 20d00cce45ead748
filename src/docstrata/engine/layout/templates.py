"""The Jinja environment: the user's templates, then ours, then Material's, each compiled once."""

import os
import re
from collections.abc import Callable
from typing import Any

import jinja2
from mkdocs.theme import Theme

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.engine.forks import INSTALLED_THEME
from docstrata.engine.layout.assets import MATERIAL, OWN
from docstrata.engine.layout.placeholders import is_placeholder, placeholder
from docstrata.engine.layout.urls import Linker

RENDER = "docstrata_render"
"""A context with this key is handed to the function that it names, with the template."""
OPEN_URLS = "docstrata_open_urls"
"""In a context with this key, the `url` filter writes placeholders."""
OPEN_PARTS = "docstrata_open_parts"
"""In a context with this key, the sidebar and the contents of the page that it names are placeholders."""
ENTRY = "docstrata_entry"
"""In a context with this key, the function that it names takes the place of each entry of the sidebar."""

_ORIGINAL = "material/"
"""`{% extends "material/base.html" %}` reaches Material's own file, whatever overrides it."""
REWRITES = {
    "partials/nav.html": {"{{ item.render(nav_item,": f"{{{{ ({ENTRY} or item.render)(nav_item,"},
    "partials/nav-item.html": {
        "{{ render(item,": f"{{{{ ({ENTRY} or render)(item,",
        # A Docusaurus category may say `collapsed: false`.
        '"navigation.expand" in features and': '("navigation.expand" in features or nav_item.expanded) and',
    },
}
"""Each place where we rewrite the source of one of Material's templates, apart from its indentation."""
_PARTS = {"partials/nav.html": "sidebar", "partials/toc.html": "contents"}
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
_ON_EVERY_PAGE = (
    *("header", "footer", "content", "tags", "actions", "source-file", "feedback", "comments", "icons"),
    *("logo", "palette", "search", "source", "copyright", "language", "languages/en", "nav", "nav-item"),
    *("toc", "toc-item", "javascripts/base", "javascripts/content", "integrations/analytics"),
)


class _Template(jinja2.Template):
    def render(self, *arguments: Any, **values: Any) -> str:
        if arguments and isinstance(arguments[0], dict) and RENDER in arguments[0]:
            output: str = arguments[0].pop(RENDER)(self, arguments[0])
            return output
        return super().render(*arguments, **values)


class Environment(jinja2.Environment):
    template_class = _Template
    linker: Linker
    """It gives the URLs of the version that is being built."""
    own_parts: dict[str, object]

    def parts(self) -> dict[str, object]:
        """Return the loader and the filters, to tell later whether a plugin has replaced one."""
        return {"": self.loader, **self.filters}


class Loader(jinja2.FileSystemLoader):
    def __init__(self, dirs: list[str], with_assets: bool) -> None:
        at = dirs.index(str(MATERIAL))
        super().__init__([*dirs[:at], str(OWN / "templates"), *dirs[at:]], encoding="utf-8-sig")
        self._material = jinja2.FileSystemLoader(MATERIAL)
        self._with_assets = with_assets
        self.overrides = {name for folder in dirs[:at] for name in _files_in(folder)}
        """The files that come before ours and Material's."""

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        name = template.removeprefix(_ORIGINAL)
        find = super().get_source if name == template else self._material.get_source
        source, file, is_current = find(environment, name)
        if file.startswith(str(MATERIAL)):
            source = _rewritten(name, _without_indentation(name, source))
        return source, file, is_current

    def list_templates(self) -> list[str]:
        """List the files that MkDocs may copy. Only foreign code is shown Material's, which are shared."""
        assets = _files_in(str(MATERIAL / "assets")) if self._with_assets else ()
        return sorted(self.overrides | {f"assets/{name}" for name in assets if not name.endswith(".map")})


def our_environment(theme: Theme, cache: Cache, with_assets: bool) -> Environment:
    stock = Theme.get_env(theme)
    env = Environment(
        loader=Loader(theme.dirs, with_assets),
        bytecode_cache=_Bytecode(cache),
        extensions=[type(extension) for extension in stock.extensions.values()],
        auto_reload=False,
        optimized=False,  # Folding constants costs more than it saves in the few times that we render.
    )
    env.globals.update(stock.globals)
    vars(env)["newstyle_gettext"] = getattr(stock, "newstyle_gettext", False)
    script_tag, stock_url = stock.filters["script_tag"], stock.filters["url"]

    @jinja2.pass_context
    def url(context: Any, value: Any) -> str:
        text = str(value)
        if context.get(OPEN_URLS):
            return text if is_placeholder(text) else placeholder("url", text)
        page, name = context.get("page"), context.get("template_name", "404.html")
        return env.linker.url(text, page.url if page else None if name == "404.html" else name)

    @jinja2.pass_context
    def script(context: Any, value: Any) -> str:
        tag = str(script_tag(context, value))
        return tag.replace(f'"{stock_url(context, value)}"', f'"{url(context, value)}"', 1)

    env.filters |= {"url": url, "script_tag": script}
    env.globals["docstrata_placeholder"] = placeholder
    env.globals["docstrata_theme"] = INSTALLED_THEME
    env.own_parts = env.parts()
    return env


def common_templates() -> list[str]:
    """Name the templates that nearly every site needs."""
    frames = ["main.html", "material/base.html", "material/partials/source.html"]
    return [
        *frames,
        *_files_in(str(OWN / "templates")),
        *(f"partials/{name}.html" for name in _ON_EVERY_PAGE),
    ]


def _rewritten(name: str, source: str) -> str:
    for old, new in REWRITES.get(name, {}).items():
        source = source.replace(old, new)
    if name not in _PARTS:
        return source
    is_open = f"{OPEN_PARTS} and {OPEN_PARTS}.page is sameas page and {OPEN_PARTS}.nav is sameas nav"
    own = source.removesuffix("\n")
    return (
        f"{{% if {is_open} %}}{{{{ docstrata_placeholder({_PARTS[name]!r}) }}}}{{% else %}}{own}{{% endif %}}"
    )


def _without_indentation(name: str, source: str) -> str:
    if _INDENTED.match(name):
        source = _STATEMENT_END.sub("", _LINE_START.sub("\n", source))
        return source.replace("\n", "") if name in _ENTRIES else source
    if name in _AROUND_THE_ARTICLE:
        parts = _ARTICLE.split(source)
        parts[::2] = [_TWO_STATEMENTS.sub("", _LINE_START.sub("\n", part)) for part in parts[::2]]
        return "".join(parts)
    return source


def _files_in(top: str) -> list[str]:
    """List a folder without its icons, of which there may be thousands."""
    found = []
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if name != ".icons"]
        found += [disk.relative(os.path.join(folder, name), top) for name in files]
    return found


class _Bytecode(jinja2.BytecodeCache):
    """A plugin may add a Jinja extension or change the syntax, so such settings are part of the key."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        if stored := self._cache.load(self._slot(bucket)):
            bucket.bytecode_from_string(stored)

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        self._cache.save(self._slot(bucket), "", bucket.bytecode_to_string())

    def _slot(self, bucket: jinja2.bccache.Bucket) -> str:
        env = bucket.environment
        passed = [name for name, function in env.filters.items() if hasattr(function, "jinja_pass_arg")]
        return (
            f"template/{bucket.key}/{sorted(env.extensions)}/{env.trim_blocks}/{env.lstrip_blocks}/{passed}"
        )
