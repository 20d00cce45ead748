"""What a version has besides its pages: each page as Markdown, and the frame of its "what changed" page."""

from typing import TYPE_CHECKING

from docstrata import disk
from docstrata.engine.documents import DOCUMENTS
from docstrata.engine.job import Job
from docstrata.theme.markdown import markdown_name, markdown_of
from docstrata.theme.paths import CHANGES, CHANGES_FILE, CHANGES_PLACE
from docstrata.theme.words import words_of

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig
    from mkdocs.structure.pages import Page


def markdown_file(job: Job, file: str, title: str, html: str) -> tuple[str, str]:
    """The path and text for the page at `file`. Versions that show the same article share the work."""
    if job.draft:
        return markdown_name(file), ""
    slot = f"markdown/{disk.digest(title + html)}"
    return markdown_name(file), job.cache.within(DOCUMENTS).remember(
        slot, "", lambda: markdown_of(title, html)
    )


def changes_page(job: Job, config: "MkDocsConfig") -> "Page":
    from html import escape

    from mkdocs.structure.files import File
    from mkdocs.structure.pages import Page

    title = escape(words_of(job.settings)("What changed in {0}", job.version.name))
    file = File(CHANGES + "index.md", None, config.site_dir, True, dest_uri=CHANGES_FILE)
    page = Page(title, file, config)
    page.markdown, page.content, page.edit_url = "", CHANGES_PLACE, None
    page.meta = {"hide": ["toc", "feedback"], "lists_changes": True}
    return page
