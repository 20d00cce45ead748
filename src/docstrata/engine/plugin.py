"""The MkDocs plugin: our dialects and diagrams in MkDocs' own loop, under docstrata or `mkdocs build`."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority

from docstrata.core.findings import Failure

if TYPE_CHECKING:
    from docstrata.engine.events import Events

log = logging.getLogger("mkdocs.plugins.docstrata")


class DocstrataPlugin(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    """It only hands the events on, as MkDocs loads it for every build and most need none of this."""

    events: "Events"
    is_guest = True
    """Whether stock MkDocs runs the build, of one version."""

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        self.config = options  # docstrata.core.settings checks them.
        return [], []

    @event_priority(100)
    def on_config(self, config: Any) -> None:
        self._cleanup = ExitStack()
        with self._reported():
            if self.is_guest:
                self.events = self._guest_events(config)
            self._cleanup.enter_context(self.events.configured(config))

    @event_priority(100)
    def on_files(self, files: Any, config: Any) -> None:
        with self._reported():
            self.events.files(files, config)

    @event_priority(100)
    def on_nav(self, nav: Any, config: Any, files: Any) -> Any:
        return self.events.navigation(nav, files, config)

    @event_priority(-100)
    def on_page_markdown(self, markdown: str, page: Any, config: Any, files: Any) -> str:
        return self.events.markdown(markdown)

    @event_priority(100)
    def on_page_content(self, html: str, page: Any, config: Any, files: Any) -> str:
        with self._reported():
            return self.events.content(html, page)

    @event_priority(100)
    def on_page_context(self, context: Any, page: Any, config: Any, nav: Any) -> None:
        self.events.context(context, page)

    def on_post_build(self, config: Any) -> None:
        if self.is_guest:
            for article in self.events.articles.values():
                for path, blob in article.shared.items():
                    (file := Path(config.site_dir, path)).parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(blob.read())
                for finding in article.findings:
                    log.warning("%s:%d: %s", finding.file, finding.line, finding.message)
            if errors := [
                f for a in self.events.articles.values() for f in a.findings if f.severity == "error"
            ]:
                raise PluginError(str(Failure(*errors)))
        self._cleanup.close()

    def on_build_error(self, error: Exception) -> None:
        if hasattr(self, "_cleanup"):
            self._cleanup.close()

    def _guest_events(self, config: Any) -> "Events":
        from docstrata.core.cache import open_cache
        from docstrata.core.settings import load_settings
        from docstrata.engine.events import Events
        from docstrata.engine.jobs import lone_job
        from docstrata.theme.defaults import theme_defaults

        settings = replace(load_settings(Path(config.config_file_path)), prefix="")
        if settings.dialect == "docusaurus":
            config.nav = []
            config.theme["features"] = theme_defaults(settings)["features"]
        cache = self._cleanup.enter_context(open_cache(settings.root, keep=False))
        return Events(lone_job(settings, cache), copies_static=True)

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            if self.is_guest:
                raise PluginError(str(failure)) from None
            raise
