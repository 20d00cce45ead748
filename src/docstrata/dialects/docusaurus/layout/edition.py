"""Reads what one version holds in the docusaurus dialect: its pages, their URLs and its sidebars."""

from collections.abc import Mapping

from docstrata.core.settings import Settings
from docstrata.dialects.docusaurus.layout import routes
from docstrata.dialects.docusaurus.layout.sidebars import SidebarReader
from docstrata.dialects.docusaurus.layout.sidebars_file import read_sidebars_file
from docstrata.sources.model import Edition, Page, Source, Version


def read_edition(
    settings: Settings,
    version: Version,
    files: Mapping[str, Source],
    metas: Mapping[str, Mapping[str, object]],
    messages: Mapping[str, str],
) -> Edition:
    """Return a version's pages and sidebars.

    `metas` has the front matter of every Markdown file, by path; `messages` are translated labels.
    """
    if not (numbered := settings.options.get("number_prefixes", bool, True)):
        metas = {path: {**meta, "parse_number_prefixes": False} for path, meta in metas.items()}
    make_page = routes.doc_page if version.name else routes.plain_page
    written = {path: make_page(files[path], metas[path]) for path in sorted(metas) if routes.is_page(path)}
    pages: dict[str, Page] = {
        path: page for path, page in written.items() if not routes.is_set(page.meta, "draft")
    }
    if not version.name:
        routes.check_distinct(pages.values())
        return Edition(version, files, pages)
    # Docusaurus only warns of a shared URL, so releases have them, and a release is no longer edited.
    moves = [] if version.unreleased else routes.give_distinct_urls(pages)
    file = read_sidebars_file(settings, version.nav_file)
    reader = SidebarReader(file, version.name, written, files, numbered, messages)
    sidebars = reader.read()
    routes.check_distinct([*(page for page, _ in reader.generated), *pages.values()])
    pages |= {page.source.path: page for page, _ in reader.generated}
    generated = {page.source.path: text for page, text in reader.generated}
    return Edition(version, files, pages, sidebars, generated, (*moves, *reader.findings))
