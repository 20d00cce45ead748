"""The MkDocs plugin. Under `mkdocs build` it adds the loop's own listener for dialects and diagrams."""

import logging
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority

from docstrata.core.findings import Failure

if TYPE_CHECKING:
    from docstrata.engine.pages import Pages

log = logging.getLogger("mkdocs.plugins.docstrata")


class DocstrataPlugin(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    """It does nothing within docstrata's own build, where that listener is there already."""

    _pages: "Pages | None" = None
    _depth = 0
    """The number of builds that are under way. A plugin may start one from within another."""

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        self.config = options  # docstrata.core.settings checks them.
        return [], []

    @event_priority(100)
    def on_config(self, config: Any) -> None:
        from docstrata.engine.pages import PAGES

        self._depth += 1
        if PAGES not in config.plugins:
            self._cleanup = ExitStack()
            try:
                self._pages = config.plugins[PAGES] = self._pages_of_docs(config)
            except Failure as failure:
                self._cleanup.close()
                raise PluginError(str(failure)) from None
            self._cleanup.enter_context(self._pages.remembering())

    @event_priority(-1000)
    def on_post_build(self, config: Any) -> None:
        self._depth -= 1
        if not self._pages or self._depth:
            return
        articles = self._pages.articles.values()
        for article in articles:
            for path, blob in article.shared.items():
                file = Path(config.site_dir, path)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(blob.read())
        self._cleanup.close()
        findings = [finding for article in articles for finding in article.findings]
        for finding in findings:
            level = logging.INFO if finding.rule == "missing-snippet" else logging.WARNING
            log.log(level, "%s:%d: %s", finding.file, finding.line, finding.message)
        if errors := [finding for finding in findings if finding.severity == "error"]:
            raise PluginError(str(Failure(*errors)))

    def on_build_error(self, error: Exception) -> None:
        if self._pages:
            self._cleanup.close()
            if isinstance(error, Failure):
                raise PluginError(str(error)) from None

    def _pages_of_docs(self, config: Any) -> "Pages":
        """Set `docs/` up as a site of its own."""
        from docstrata.core.cache import open_cache
        from docstrata.core.settings import load_settings
        from docstrata.dialects.catalog import read_unreleased
        from docstrata.engine.jobs import jobs_for
        from docstrata.engine.pages import Pages
        from docstrata.theme.defaults import theme_defaults

        settings = replace(load_settings(Path(config.config_file_path)), prefix="")
        if settings.dialect == "docusaurus":
            config.nav = []
            config.theme["features"] = theme_defaults(settings)["features"]
        cache = self._cleanup.enter_context(open_cache(settings.root, keep=False))
        catalog = read_unreleased(settings, cache)
        (job,) = jobs_for(settings, cache, catalog, [settings.unreleased])
        return Pages(job, config, copied=catalog.static)
