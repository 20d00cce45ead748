"""Whole pages from Material's templates. Whatever the user has overridden is rendered for each page."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import jinja2
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from docstrata.core import disk
from docstrata.core.cache import Cache
from docstrata.engine.articles import H1
from docstrata.engine.job import Job
from docstrata.engine.layout import holed, sidebar, templates
from docstrata.engine.layout.contents import headings_of
from docstrata.engine.layout.frames import Probe, shows_place
from docstrata.engine.layout.large_sidebar import PRUNE, LargeSidebar, NamedSidebar, is_large
from docstrata.engine.layout.stencil import Stencil, hole, is_hole
from docstrata.engine.layout.urls import Linker
from docstrata.theme.context import template_values

_IN_SIDEBAR = {
    f"partials/{name}.html" for name in ("nav", "nav-item", "toc", "toc-item", "logo", "source", "language")
}
_REMEMBERED = 5000


class Layout:
    """One for each process; `start` turns it to a version."""

    def __init__(self, config: MkDocsConfig, cache: Cache) -> None:
        self._config = config
        self._linker: Linker
        templates.install(config.theme, cache, self._url_filter)
        self._plain = config.theme.get_env()
        self._holed = config.theme.get_env()
        self._holed.loader = holed.Loader(config.theme.dirs)
        self._holed.globals["hole"] = hole
        custom = config.theme.custom_dir
        overrides = set(jinja2.FileSystemLoader(custom).list_templates()) if custom else set()
        analytics = config.extra.get("analytics")
        has_feedback = isinstance(analytics, dict) and analytics.get("feedback")
        self._has_stencils = not overrides & _IN_SIDEBAR and not os.environ.get("DOCSTRATA_PLAIN_TEMPLATES")
        self._has_frames = not any(name.endswith(".html") for name in overrides) and not has_feedback
        self._contents: dict[object, str] = {}
        self._common_frames: dict[object, Stencil] = {}
        self._features: list[str] = config.theme["features"] or []

    def compile(self) -> None:
        holed.load_common(self._holed)

    def start(self, job: Job, linker: Linker, files: Sequence[File]) -> None:
        self._linker, self._files = linker, files
        self._values = template_values(job.settings, job.edition)
        self._version = job.version.name
        # Frames serve every version, unless they show its navigation, or its name needs escapes in JSON.
        is_own = shows_place(self._features) or not (self._version and self._version.isascii())
        self._frames = {} if is_own else self._common_frames
        if len(self._common_frames) + len(self._contents) > _REMEMBERED:
            self._common_frames.clear()
            self._contents.clear()
        self._framed_values = (
            {} if is_own else {"docstrata": self._values["docstrata"] | {"version": hole("version")}}
        )
        self._sidebars: dict[int, sidebar.Sidebar | None] = {}
        self._settings = job.settings
        self.extra_files: dict[str, str] = {}
        """What the version's pages so far load besides the theme's assets."""
        language: Any = self._holed.get_template("partials/language.html").make_module(
            {"config": self._config}
        )
        self._shared = {
            "config": self._config,
            "features": self._features,
            "lang": language,
            "leave_holes": True,
        }

    def finish(self) -> None:
        """Let go of the version's pages, so that they are collected while they are young."""
        self._files, self._sidebars = (), {}

    def page(self, page: Page, nav: Navigation) -> str:
        side = self._sidebar(nav)
        page.active = True
        try:
            name = page.meta.get("template", "main.html")
            if not side:
                self._config.theme["features"] = [*self._features, *[PRUNE] * is_large(self._settings, nav)]
                return self._plain.get_template(name).render(self._context(page, nav))
            if not self._has_frames:
                output = self._holed.get_template(name).render(self._context(page, nav))
                return Stencil(output).fill(self._filler(page, side, {}, {}))
            probe = Probe(page, self._features)
            home = nav.homepage and nav.homepage.url
            if (
                shape := (probe.shape, id(nav) if shows_place(self._features) else bool(nav), home)
            ) not in self._frames:
                context = self._context(probe.page(), nav) | self._framed_values
                context |= {"base_url": hole("base"), "leave_holes": True}
                output = self._holed.get_template(name).render(context)
                self._frames[shape] = Stencil(output.replace(H1 + hole("content"), hole("content")))
            return self._frames[shape].fill(self._filler(page, side, probe.values, probe.links))
        finally:
            page.active = False
            self._config.theme["features"] = self._features

    def not_found(self) -> str:
        context = self._context(None, Navigation([], [])) | {"base_url": self._linker.url(".", None)}
        output = self._holed.get_template("404.html").render(context)
        return Stencil(output).fill(lambda kind, value: "")

    def _context(self, page: Page | None, nav: Navigation) -> dict[str, Any]:
        return {**get_context(nav, self._files, self._config, page), **self._values}

    def _sidebar(self, nav: Navigation) -> sidebar.Sidebar | None:
        if id(nav) not in self._sidebars:
            self._sidebars[id(nav)] = self._new_sidebar(nav)
        return self._sidebars[id(nav)]

    def _new_sidebar(self, nav: Navigation) -> sidebar.Sidebar | None:
        # A page that is listed twice is active in a section that is not.
        if not self._has_stencils or len(set(map(id, nav.pages))) != len(nav.pages):
            return None
        context, url = self._shared | self._values, self._linker.url
        if not is_large(self._settings, nav):
            return sidebar.Sidebar(self._holed, nav, context, url)
        file = f"assets/sidebar-{disk.digest(nav.pages[0].url)[:8]}.json"
        unpruned = [feature for feature in self._features if feature != PRUNE]
        self.extra_files[file] = NamedSidebar(self._holed, nav, context | {"features": unpruned}, url).whole()
        return LargeSidebar(self._holed, nav, context | {"features": [*unpruned, PRUNE]}, url, file=file)

    def _filler(
        self, page: Page, side: sidebar.Sidebar, values: dict[str, str], links: dict[str, str]
    ) -> Callable[[str, str], str]:
        if (headings := tuple(headings_of(page.toc))) not in self._contents:
            template = self._holed.get_template("stencil/partials/toc.html")
            self._contents[headings] = template.render(self._shared | {"page": page})
        contents = self._contents[headings]

        def content(kind: str, value: str) -> str:
            match kind:
                case "url" | "link":
                    return self._linker.url(value if kind == "url" else links[value], page.url)
                case "base":
                    return get_relative_url(".", page.url)
                case "version":
                    return self._version
                case "contents":
                    return contents
                case "sidebar":
                    return side.fill(page.url, page, contents)
            return values[kind]

        return content

    def _url_filter(self, context: Any, value: Any) -> str:
        if context.get("leave_holes"):
            return text if is_hole(text := str(value)) else hole("url", text)
        return self._linker.url(str(value), page.url if (page := context.get("page")) else None)
