"""MkDocs' own loop, for sites with plugins, hooks or another theme. Each version needs a fresh process."""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mkdocs.commands.build import build, get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation

from docstrata.core.blobs import Blob
from docstrata.core.findings import Failure
from docstrata.engine import config as configuration
from docstrata.engine.composed import Composed
from docstrata.engine.events import Events
from docstrata.engine.front_matter import front_matter_failure
from docstrata.engine.job import Job
from docstrata.engine.layout import templates
from docstrata.engine.layout.assets import MATERIAL, theme_assets
from docstrata.engine.layout.changes import changes_page
from docstrata.engine.layout.large_sidebar import PRUNE, is_large
from docstrata.engine.layout.urls import Linker
from docstrata.engine.logs import logged
from docstrata.engine.older_releases import adapt_plugins
from docstrata.engine.overrides import template_failure
from docstrata.engine.plugin import DocstrataPlugin
from docstrata.sources import release_code
from docstrata.theme.context import template_values
from docstrata.theme.paths import CHANGES_FILE

_FOR_THE_WHOLE_SITE = {"404.html", "sitemap.xml", "sitemap.xml.gz"}


class _Theme(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    """Our templates on top of Material's, and the theme's assets from the shared folder."""

    def __init__(self, job: Job, config: MkDocsConfig, output: Composed) -> None:
        self._assets = theme_assets(job.cache, job.settings.to_top + job.settings.prefix)
        self._job, self._output = job, output
        self._linker = Linker(job, self._assets.folder, self._assets.files)
        self._values = template_values(job.settings, job.edition)
        # The privacy plugin rewrites the theme's scripts.
        self._is_rewritten = any("privacy" in name for name in config.plugins)
        templates.install(config.theme, job.cache, self._url)
        output.shared |= self._assets.shared()

    @event_priority(-100)
    def on_files(self, files: Files, config: MkDocsConfig) -> None:
        for file in list(files):
            if file.src_dir == str(MATERIAL) and (not self._is_rewritten or file.src_uri.endswith(".map")):
                files.remove(file)
        self._linker.keep({file.dest_uri for file in files})

    @event_priority(-100)
    def on_nav(self, nav: Navigation, config: MkDocsConfig, files: Files) -> None:
        self._nav = nav
        if is_large(self._job.settings, nav):
            config.theme["features"] = [*(config.theme["features"] or ()), PRUNE]

    @event_priority(100)
    def on_env(self, env: Any, config: MkDocsConfig, files: Files) -> None:
        self._env, self._files = env, files
        env.globals.update(self._values)

    def on_post_build(self, config: MkDocsConfig) -> None:
        if self._job.version.name:
            page = changes_page(self._job, config)
            context = get_context(self._nav, self._files.documentation_pages(), config, page)
            self._output.add(CHANGES_FILE, self._env.get_template("main.html").render(context))

    def on_template_context(self, context: Any, template_name: str, config: MkDocsConfig) -> None:
        context["template_name"] = template_name
        if template_name == "404.html":
            context["base_url"] = self._linker.url(".", None)

    def _url(self, context: Any, value: Any) -> str:
        name = context.get("template_name", "404.html")
        place = page.url if (page := context.get("page")) else None if name == "404.html" else name
        return self._linker.url(str(value), place)


def compose(job: Job, output: Composed, code: Path | None) -> None:
    """`code` is the release's own code, where a plugin reads or runs it."""
    settings = job.settings
    os.chdir(settings.root)
    os.environ["MIKE_DOCS_VERSION"] = job.version.name
    sys.stdout = sys.stderr  # What plugins print must not mix with a report.
    if code:
        release_code.enter(job.cache, code)
    with tempfile.TemporaryDirectory(prefix="docstrata-") as folder:
        config, warnings = configuration.load(settings, folder)
        configuration.point_at(job, config)
        adapt_plugins(job, config)
        if code:
            _point_at_code(config, settings.root, code)
        events = _add_plugins(job, config, output)
        output.findings += warnings
        _build(job, config, output)
        _collect(events, Path(folder), output)


def _add_plugins(job: Job, config: MkDocsConfig, output: Composed) -> Events:
    plugins: Any = config.plugins
    if "docstrata" not in plugins:
        plugins["docstrata"] = DocstrataPlugin()
    plugins["docstrata"].is_guest, plugins["docstrata"].events = False, Events(job)
    if configuration.extends_material(config):
        plugins["docstrata/theme"] = _Theme(job, config, output)
    elif "mike" not in plugins and job.version.name:
        from mike.mkdocs_plugin import MikePlugin

        plugins["mike"] = MikePlugin.default()  # It has the selector for MkDocs' built-in themes.
    if "mike" in plugins:
        plugins["mike"].config["canonical_version"] = "./"  # site_url names the version already.
    events: Events = plugins["docstrata"].events
    return events


def _point_at_code(config: MkDocsConfig, root: Path, code: Path) -> None:
    def moved(value: Any) -> Any:
        if isinstance(value, list):
            return [moved(item) for item in value]
        is_ours = isinstance(value, str) and os.path.isabs(value) and Path(value).is_relative_to(root)
        return str(path) if is_ours and (path := code / Path(value).relative_to(root)).exists() else value

    config.config_file_path = str(code / os.path.basename(config.config_file_path))
    for plugin in config.plugins.values():
        options = getattr(plugin, "config", {}) if isinstance(plugin, BasePlugin) else {}
        options.update({key: moved(value) for key, value in options.items() if moved(value) != value})


def _build(job: Job, config: MkDocsConfig, output: Composed) -> None:
    def place(_message: str) -> tuple[str, int]:
        source = config._current_page and job.edition.files.get(config._current_page.file.src_uri)
        return source.name if source else job.settings.file.name, 1

    with logged(place) as findings:
        try:
            config.plugins.on_startup(command="build", dirty=False)
            try:
                build(config)
            finally:
                config.plugins.on_shutdown()
        except Failure:
            raise
        except (Exception, SystemExit) as error:
            errors = [finding for finding in findings if finding.rule == "mkdocs-error"]
            cause = (error.__context__ or error) if isinstance(error, SystemExit) else error
            file = errors[0].file if errors else place("")[0]
            raise front_matter_failure(job, cause) or template_failure(job.settings, cause, file) from None
    output.findings += findings


def _collect(events: Events, folder: Path, output: Composed) -> None:
    pages = {page.file.dest_uri: page for page in events.pages.values()}
    for file in sorted(path for path in folder.rglob("*") if path.is_file()):
        path, content = file.relative_to(folder).as_posix(), file.read_bytes()
        if page := pages.get(path):
            article = events.final_article(page)
            title = str(page.meta.get("title") or article.title or page.title)
            output.add_page(page.file.src_uri, path, unquote(page.url), title, article, content)
        elif path == "404.html":
            output.not_found = Blob.of(content)
        elif path not in _FOR_THE_WHOLE_SITE:
            output.add(path, content)
    output.nav_links = events.nav_links
