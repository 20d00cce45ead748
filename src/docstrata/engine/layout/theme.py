"""The listener that puts our templates on top of Material's, and the theme's assets in the shared folder."""

from pathlib import Path
from typing import Any

import jinja2
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from docstrata.core import disk
from docstrata.core.blobs import Blob
from docstrata.engine.job import Job
from docstrata.engine.layout.assets import MATERIAL, theme_assets
from docstrata.engine.layout.changes import changes_page
from docstrata.engine.layout.pages import Layout
from docstrata.engine.layout.templates import RENDER, Environment, common_templates, our_environment
from docstrata.engine.layout.urls import Linker
from docstrata.engine.pages import FIRST, LAST
from docstrata.theme.context import template_values
from docstrata.theme.paths import CHANGES_FILE

_NO_SIDEBAR = Navigation([], [])


class Theme:
    def __init__(self, job: Job, config: MkDocsConfig) -> None:
        self._job, self._config = job, config
        self._assets = theme_assets(job.cache, job.settings.to_top + job.settings.prefix)
        self._first_folder = self._assets.folder
        self._linker = Linker(job, self._assets.folder, self._assets.files)
        self._values = template_values(job.settings, job.edition)
        self._layout: Layout
        self._largest_sidebar = _NO_SIDEBAR
        self._copied_assets: set[str] = set()
        self._own_files: dict[str, str] = {}
        config.theme.get_env = self._environment  # type: ignore[method-assign]
        if not job.runs_foreign_code:
            # The site's sitemaps are made later, and nobody is here to read MkDocs' own.
            config.theme.static_templates.discard("sitemap.xml")

    def load_templates(self) -> None:
        env = self._environment()
        for name in common_templates():
            env.get_template(name)

    @event_priority(LAST)
    def on_files(self, files: Files, config: MkDocsConfig) -> None:
        of_material = {file.dest_uri for file in files if file.src_dir == str(MATERIAL)}
        self._copied_assets |= of_material & self._assets.files.keys()
        self._linker.keep({file.dest_uri for file in files} - self._copied_assets)

    @event_priority(LAST)
    def on_env(self, env: jinja2.Environment, config: MkDocsConfig, files: Files) -> None:
        self._env, self._files = env, files
        self._layout = vars(env).setdefault("layout", Layout(env, config))
        self._layout.start(self._job, self._linker)

    @event_priority(FIRST)
    def on_template_context(self, context: Any, template_name: str, config: MkDocsConfig) -> None:
        context["template_name"] = template_name
        if template_name == "404.html":
            # It is shown at any depth of the site, and belongs to no version.
            context |= {"base_url": self._linker.url(".", None), "nav": _NO_SIDEBAR}
        if self._job.links_only or self._job.only_pages is not None:
            context[RENDER] = lambda template, context: template_name

    @event_priority(LAST)
    def on_page_context(self, context: Any, page: Page, config: MkDocsConfig, nav: Navigation) -> None:
        context[RENDER] = self._render
        if len(context["nav"].pages) > len(self._largest_sidebar.pages):
            self._largest_sidebar = context["nav"]

    @event_priority(FIRST)
    def on_post_build(self, config: MkDocsConfig) -> None:
        # A plugin may run the build again for each language. The first is the default one.
        if self._job.version.name and self._job.only_pages is None and CHANGES_FILE not in self._own_files:
            page = changes_page(self._job, config)
            context: Any = get_context(self._largest_sidebar, self._files, config, page)
            self._own_files[CHANGES_FILE] = self._render(self._env.get_template("main.html"), context)
        self._own_files |= self._layout.finish()

    def finish(self, site_dir: Path) -> dict[str, str]:
        """Take Material's assets out of `site_dir`, and return the files that we add to the version.

        If a plugin has rewritten some, the version gets a shared folder with those in it.
        """
        # The config outlives this version and refers to this object, which must not hold its pages.
        self._files, self._largest_sidebar = Files([]), _NO_SIDEBAR
        changed = {}
        for path in sorted(self._copied_assets):
            if (file := site_dir / path).is_file():
                content = file.read_bytes()
                file.unlink()
                if content != (MATERIAL / path).read_bytes():
                    changed[path] = Blob.of(content)
        if changed:
            digest = disk.digest(self._first_folder + "".join(blob.digest for blob in changed.values()))
            folder = f"{self._first_folder.rpartition('-')[0]}-{digest[:8]}/"
            self._assets = self._assets._replace(folder=folder, files={**self._assets.files, **changed})
        return self._own_files

    def with_final_assets(self, html: bytes) -> bytes:
        first, final = (folder.split("/")[-2] for folder in (self._first_folder, self._assets.folder))
        return html if first == final else html.replace(f"/{first}/".encode(), f"/{final}/".encode())

    def shared_files(self) -> dict[str, Blob]:
        return self._assets.shared()

    def _render(self, template: jinja2.Template, context: dict[str, Any]) -> str:
        if self._job.links_only:
            return f"<article>{context['page'].content}</article>"
        return self._layout.render(template, context)

    def _environment(self) -> Environment:
        """Answer whoever asks the theme for an environment. Without foreign code, all versions share one."""
        theme = self._config.theme
        env: Environment | None = vars(theme).get("shared_environment")
        if env is None:
            env = our_environment(theme, self._job.cache, with_assets=self._job.runs_foreign_code)
            if not self._job.runs_foreign_code:
                vars(theme)["shared_environment"] = env
        env.linker = self._linker
        env.globals.update(self._values)
        return env
