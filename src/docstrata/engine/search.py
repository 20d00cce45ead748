"""Material's search entries, made from sections that were remembered with each page."""

import re
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from docstrata.engine.forks import INSTALLED_THEME, IS_MATERIALX, SEARCH_MODULE
from docstrata.engine.job import Job
from docstrata.engine.pages import Pages

_SEARCH_ATTRIBUTE = re.compile(r'\s?data-search-\w+="[^"]+"')


def remember_search_entries(job: Job, config: MkDocsConfig, pages: Pages) -> None:
    """Replace the listener in which Material's search parses each page. All its other steps stay its own."""
    plugin: Any = config.plugins.get(f"{INSTALLED_THEME}/search")
    listeners = config.plugins.events["page_context"]
    if not plugin or plugin.on_page_context not in listeners:
        return

    def on_page_context(context: Any, *, page: Page, config: MkDocsConfig, nav: Any) -> None:
        if not plugin.config.get("enabled", True) or job.links_only:
            return
        if plugin.config.get("provider") == "pagefind":
            return  # It reads the built pages later.
        if job.runs_foreign_code and not _is_unchanged(plugin):
            plugin.on_page_context(context, page=page, config=config, nav=nav)
            return
        if not (page.meta.get("search") or {}).get("exclude"):
            for anchor, title, text in pages.search_sections(page):
                section = SimpleNamespace(id=anchor, title=[] if title is None else [title], text=[text])
                _index_of(plugin).create_entry_for_section(section, (), page.url, page)
        if page.content and "data-search-" in page.content:
            page.content = _SEARCH_ATTRIBUTE.sub("", page.content)

    listeners[listeners.index(plugin.on_page_context)] = on_page_context


def _index_of(plugin: Any) -> Any:
    return (plugin.provider if IS_MATERIALX else plugin).search_index


def _is_unchanged(plugin: Any) -> bool:
    """Tell whether the steps that we stand in for are still Material's. Some hooks replace one."""
    parser = import_module(SEARCH_MODULE).Parser
    steps = [plugin.on_page_context, _index_of(plugin).add_entry_from_context, parser, parser.__init__]
    steps += [parser.handle_starttag, parser.handle_endtag, parser.handle_data]
    if IS_MATERIALX:
        steps.append(plugin.provider.add_page)
    return all(getattr(step, "__module__", "").startswith("material.plugins.search.") for step in steps)
