"""The theme's templates with holes for the sidebar and the contents. This module does not load MkDocs."""

from typing import Any

import jinja2

from docstrata.core.cache import Cache
from docstrata.engine.layout import templates
from docstrata.engine.layout.assets import MATERIAL

RECURSION = {
    # In Material's own templates, each call that renders an entry becomes a hole, as do the contents.
    "partials/nav.html": {
        '{% import "partials/nav-item.html" as item with context %}': "",
        "item.render(nav_item,": "entry(nav_item,",
    },
    "partials/nav-item.html": {
        "{{ render(item,": "{{ entry(item,",
        '{% include "partials/toc.html" %}': "{{ contents }}",
    },
}
_ON_EVERY_PAGE = (
    *("header", "footer", "content", "tags", "actions", "source-file", "feedback", "comments", "icons"),
    *("logo", "palette", "search", "source", "copyright", "language", "languages/en", "toc-item"),
    *("javascripts/base", "javascripts/content", "integrations/analytics", "docstrata"),
)
_HOLES = {"partials/nav.html": "sidebar", "partials/toc.html": "contents"}


class Loader(jinja2.BaseLoader):
    """Puts holes where the sidebar and the contents belong, and has the originals below `stencil/`."""

    def __init__(self, dirs: list[str]) -> None:
        self._loader = templates.Loader(dirs)

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, Any, Any]:
        if template in _HOLES:
            return f"{{{{ hole({_HOLES[template]!r}) }}}}", None, None
        source, file, is_current = self._loader.get_source(environment, template.removeprefix("stencil/"))
        for call, replacement in RECURSION.get(template.removeprefix("stencil/"), {}).items():
            source = source.replace(call, replacement)
        return source, file, is_current


def load_common(env: jinja2.Environment) -> None:
    """Those that nearly every site needs."""
    names = ["main.html", "base.html", "material/base.html", "material/partials/source.html", "404.html"]
    names += [f"partials/{name}.html" for name in _ON_EVERY_PAGE]
    names += [f"stencil/partials/{name}.html" for name in ("nav", "nav-item", "toc")]
    for name in names:
        env.get_template(name)


def compile_common(cache: Cache) -> None:
    """Into the cache, where the theme's own environment finds them. Nothing is rendered with this one."""
    env = jinja2.Environment(loader=Loader([str(MATERIAL)]))
    env.filters |= {"url": str, "script_tag": str}
    templates.adapt(env, cache, lambda context, value: "")
    load_common(env)
