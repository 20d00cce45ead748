"""Render whole pages, with the sidebar, the contents and the frame remembered from page to page.

Each of those is remembered only where nothing can tell the difference. What the user has overridden, or a
plugin may change from one page to the next, is rendered each time.
"""

import os
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from docstrata.core import disk
from docstrata.engine.articles import H1
from docstrata.engine.job import Job
from docstrata.engine.layout.assets import MATERIAL
from docstrata.engine.layout.contents import headings_of
from docstrata.engine.layout.frames import StandIn, shows_place
from docstrata.engine.layout.large_sidebar import PRUNE, LargeSidebar, NamedSidebar, is_large
from docstrata.engine.layout.placeholders import Form, placeholder
from docstrata.engine.layout.sidebar import Sidebar, can_be_remembered, state_of
from docstrata.engine.layout.templates import OPEN_PARTS, OPEN_URLS, REWRITES, Environment, Loader
from docstrata.engine.layout.urls import Linker

_IN_SIDEBAR = {
    f"partials/{name}.html" for name in ("nav", "nav-item", "toc", "toc-item", "logo", "source", "language")
}
_BETWEEN_PAGES = ("page_context", "post_page")
_REMEMBERED = 5000


class Layout:
    """It lives as long as its Jinja environment, which versions without foreign code share."""

    def __init__(self, env: jinja2.Environment, config: MkDocsConfig) -> None:
        self._env, self._config = env, config
        self._contents: dict[object, str] = {}
        self._common_frames: dict[object, Form] = {}

    def start(self, job: Job, linker: Linker) -> None:
        """Turn to a version, once the plugins have had their say about the environment."""
        self._job, self._linker = job, linker
        self._sidebars: dict[int, tuple[Navigation, object, Sidebar | None]] = {}
        self._files: dict[str, str] = {}
        env, config = self._env, self._config
        overrides = env.loader.overrides if isinstance(env.loader, Loader) else set()
        is_ours = isinstance(env, Environment) and env.own_parts.items() <= env.parts().items()
        self._has_sidebars = is_ours and _can_be_cut() and not overrides & _IN_SIDEBAR
        self._has_sidebars &= not os.environ.get("DOCSTRATA_PLAIN_TEMPLATES")
        self._is_watched = job.runs_foreign_code and _is_watched(config)
        analytics = config.extra.get("analytics")
        has_feedback = isinstance(analytics, dict) and analytics.get("feedback")
        has_templates = any(name.endswith(".html") for name in overrides)
        self._has_frames = not (self._is_watched or has_templates or has_feedback)

        # Frames serve every version, unless they show its navigation, or its name needs escapes in JSON.
        name = job.version.name
        is_own = shows_place(self._features) or not (name and name.isascii())
        self._frames = {} if is_own else self._common_frames
        ours: Any = env.globals.get("docstrata", {})
        self._frame_values = {} if is_own else {"docstrata": ours | {"version": placeholder("version")}}
        if len(self._common_frames) + len(self._contents) > _REMEMBERED:
            self._common_frames.clear()
            self._contents.clear()

    def finish(self) -> dict[str, str]:
        """Let go of the version's pages, and return the files that they load besides the theme's assets."""
        self._sidebars = {}
        return self._files

    def render(self, template: jinja2.Template, context: dict[str, Any]) -> str:
        page, nav = context["page"], context["nav"]
        sidebar = self._sidebar(nav) if context["config"] is self._config else None
        if sidebar is None:
            return self._whole(template, context)
        if not self._has_frames or template.name != "main.html" or "template" in page.meta:
            output = template.render(context | {OPEN_PARTS: SimpleNamespace(page=page, nav=nav)})
            return Form(output).fill(self._filler(page, sidebar, {}, {}))
        stand_in = StandIn(page, self._features)
        place = id(nav) if shows_place(self._features) else bool(nav)
        shape = stand_in.shape, place, nav.homepage and nav.homepage.url
        if shape not in self._frames:
            copy = stand_in.page()
            own = {
                "page": copy,
                "base_url": placeholder("base"),
                OPEN_PARTS: SimpleNamespace(page=copy, nav=nav),
            }
            output = template.render(context | self._frame_values | own | {OPEN_URLS: True})
            self._frames[shape] = Form(output.replace(H1 + placeholder("content"), placeholder("content")))
        return self._frames[shape].fill(self._filler(page, sidebar, stand_in.values, stand_in.links))

    @property
    def _features(self) -> list[str]:
        return list(self._config.theme["features"] or ())

    def _whole(self, template: jinja2.Template, context: dict[str, Any]) -> str:
        theme = self._config.theme
        features = theme["features"]
        if is_large(self._job.settings, context["nav"]):
            theme["features"] = [*self._features, PRUNE]
        try:
            return template.render(context)
        finally:
            theme["features"] = features

    def _sidebar(self, nav: Navigation) -> Sidebar | None:
        if not self._has_sidebars:
            return None
        state = state_of(nav, self._config) if self._is_watched else None
        known = self._sidebars.get(id(nav))
        if known is None or known[1] != state:
            known = self._sidebars[id(nav)] = nav, state, self._new_sidebar(nav)
        return known[2]

    def _new_sidebar(self, nav: Navigation) -> Sidebar | None:
        if not can_be_remembered(nav):
            return None
        env, url = self._env, self._linker.url
        language = env.get_template("partials/language.html").make_module({"config": self._config})
        context = {"config": self._config, "features": self._features, "lang": language, OPEN_URLS: True}
        self._context = context
        if not is_large(self._job.settings, nav):
            return Sidebar(env, nav, context, url)
        file = f"assets/sidebar-{disk.digest(nav.pages[0].url)[:8]}.json"
        unpruned = [feature for feature in self._features if feature != PRUNE]
        self._files[file] = NamedSidebar(env, nav, context | {"features": unpruned}, url).whole()
        return LargeSidebar(env, nav, context | {"features": [*unpruned, PRUNE]}, url, file=file)

    def _filler(
        self, page: Page, sidebar: Sidebar, values: dict[str, str], links: dict[str, str]
    ) -> Callable[[str, str], str]:
        contents = self._contents_of(page)

        def content(kind: str, value: str) -> str:
            match kind:
                case "url" | "link":
                    return self._linker.url(value if kind == "url" else links[value], page.url)
                case "base":
                    return get_relative_url(".", page.url)
                case "version":
                    return self._job.version.name
                case "contents":
                    return contents
                case "sidebar":
                    return sidebar.fill(page.url, page, contents)
            return values[kind]

        return content

    def _contents_of(self, page: Page) -> str:
        # A plugin may have added to the entries, and its process renders this one version anyway.
        key = None if self._job.runs_foreign_code else tuple(headings_of(page.toc))
        if key is None or key not in self._contents:
            self._contents[key] = self._env.get_template("partials/toc.html").render(
                self._context | {"page": page}
            )
        return self._contents[key]


def _is_watched(config: MkDocsConfig) -> bool:
    """Tell whether foreign code runs between two pages, when it may change what their templates read."""
    listeners = [listener for event in _BETWEEN_PAGES for listener in config.plugins.events[event]]
    return not all(getattr(listener, "__module__", "").startswith("docstrata.") for listener in listeners)


@cache
def _can_be_cut() -> bool:
    """Tell whether the installed theme's sidebar has the calls at which we cut it into entries."""
    return all(old in (MATERIAL / name).read_text("utf-8") for name, own in REWRITES.items() for old in own)
