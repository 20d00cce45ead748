"""llms.txt: a version's pages, each as a link to its Markdown."""

from collections.abc import Iterable
from urllib.parse import quote

from docstrata.core import urls
from docstrata.core.settings import Settings
from docstrata.engine.result import BuiltPage
from docstrata.sources.model import Edition
from docstrata.theme.markdown import link, markdown_name

LLMS = "llms.txt"


def llms_txt(settings: Settings, edition: Edition, pages: Iterable[BuiltPage], folder: str) -> str:
    """`folder` is where the pages lie, as a full URL or from this file."""
    sections: dict[str, list[str]] = {}
    for page in pages:
        entry = "- " + link(page.title, folder + quote(markdown_name(urls.file_of(page.url))))
        about = page.path in edition.pages and edition.pages[page.path].meta.get("description")
        section = page.path.partition("/")[0] if "/" in page.path else "Pages"
        sections.setdefault(section, []).append(f"{entry}: {_line(about)}" if about else entry)
    config = settings.config.values
    parts = [f"# {_line(config.get('site_name'))} {_line(edition.version.title)}"]
    parts += [f"> {_line(config['site_description'])}"] if config.get("site_description") else []
    for section in sorted(sections, key=lambda section: (section != "Pages", section)):
        parts += [
            f"## {section.replace('_', ' ').replace('-', ' ').capitalize()}",
            "\n".join(sections[section]),
        ]
    return "\n\n".join(parts) + "\n"


def _line(value: object) -> str:
    return " ".join(str(value).split())
