"""The frame of a version's "what changed" page, whose content comes from the catalog."""

from html import escape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.structure.pages import Page

from docstrata.engine.job import Job
from docstrata.theme.paths import CHANGES, CHANGES_FILE, CHANGES_PLACE
from docstrata.theme.words import words_of


def changes_page(job: Job, config: MkDocsConfig) -> Page:
    title = escape(words_of(job.settings)("What changed in {0}", job.version.name))
    file = File(CHANGES + "index.md", None, config.site_dir, True, dest_uri=CHANGES_FILE)
    page = Page(title, file, config)
    page.markdown, page.content, page.edit_url = "", CHANGES_PLACE, None
    page.meta = {"hide": ["toc", "feedback"], "lists_changes": True}
    return page
