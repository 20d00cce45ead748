"""llms.txt: a version's pages, each as a link to its Markdown copy."""

from urllib.parse import quote

from docstrata.core import urls
from docstrata.core.blobs import Blob
from docstrata.core.settings import Settings
from docstrata.history.markdown import destination, escaped
from docstrata.history.record import Record
from docstrata.theme.paths import markdown_name

LLMS = "llms.txt"
_TOP = "Pages"


def llms_txt(settings: Settings, title: str, record: Record, start: str, has_copies: bool = True) -> Blob:
    """Return a version's llms.txt.

    `start` is the version's folder, as a full URL or relative to this file.

    A version that mike published has no Markdown copies, so its list links to the pages.
    """
    config = settings.config.values
    about_site = _line(config.get("site_description") or "")
    sections: dict[str, list[str]] = {}
    for page in record.pages.values():
        if page.unlisted:
            continue
        path = markdown_name(urls.file_of(page.url)) if has_copies else page.url
        entry = f"- [{escaped(page.title)}]({destination(start + quote(path))})"
        # The theme gives a page without a description that of the site.
        if _line(page.description) not in ("", about_site):
            entry += f": {_line(page.description)}"
        folder, slash, _ = (page.source or page.url.removesuffix("/")).partition("/")
        sections.setdefault(folder if slash else _TOP, []).append(entry)
    parts = [f"# {_line(config.get('site_name'))} {_line(title)}"]
    if about_site:
        parts.append(f"> {about_site}")
    for section in sorted(sections, key=lambda section: (section != _TOP, section)):
        parts.append(f"## {section.replace('_', ' ').replace('-', ' ').capitalize()}")
        parts.append("\n".join(sections[section]))
    return Blob.of("\n\n".join(parts) + "\n")


def _line(value: object) -> str:
    return " ".join(str(value).split())
