"""Works out a page's id and URL, by Docusaurus' rules."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from urllib.parse import unquote

from docstrata.core import urls
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.dialects.docusaurus.javascript.values import to_text
from docstrata.sources.model import Page, Source

# A name that starts like a date or a version number has no number prefix.
_NUMBERED = re.compile(r"(?![0-9]+[-_.][0-9])([0-9]{1,300})\s*[-_.]+\s*([^-_.\s].*)")
_UNFIT = re.compile(r"[\x00-\x1f\x7f\\?#\ud800-\udfff]|(?<![^/])index\.html/.|[^/]{251}")


def is_page(path: str) -> bool:
    """Tell whether a file is a page. Files and folders that start with an underscore hold partials."""
    return "/_" not in (rooted := "/" + path) and "/." not in rooted


def is_set(meta: Mapping[str, object], key: str) -> bool:
    return meta.get(key) in (True, "true")


def split_number(name: str) -> tuple[int | None, str]:
    """Split the number prefix from a name: `02-setup` gives 2 and `setup`."""
    match = _NUMBERED.fullmatch(name) if name[:1].isdigit() else None
    return (int(match[1]), match[2]) if match else (None, name)


def has_numbers(meta: Mapping[str, object]) -> bool:
    return meta.get("parse_number_prefixes") not in (False, "false")


def is_index(path: str) -> bool:
    """Tell whether a file stands for its folder."""
    folder, _, name = path.lower().rpartition("/")
    return name.rpartition(".")[0] in ("index", "readme", folder.rpartition("/")[2])


def doc_page(source: Source, meta: Mapping[str, object]) -> Page:
    """Return the page for a file in a version's folder."""
    own_id, slug = text_field(source, meta, "id"), text_field(source, meta, "slug")
    if "/" in own_id or own_id in (".", ".."):
        cause = f"the id {own_id!r} must be a plain name; the page's folder is put before it"
        raise _fault(source, "id", cause, "to choose the whole URL, use `slug`")
    page_id, path = _id_and_path(source.path, own_id, slug, has_numbers(meta))
    return Page(source, page_id, page_url(source, path, "slug" if slug else "id"), meta)


@lru_cache(1 << 14)
def _id_and_path(file: str, own_id: str, slug: str, numbered: bool) -> tuple[str, str]:
    *folders, name = file.rpartition(".")[0].split("/")
    if numbered:
        *folders, name = (split_number(part)[1] for part in (*folders, name))
    page_id = "/".join([*folders, own_id or name])
    if slug:
        return normal(page_id), posixpath.join("/".join(folders), unquote(slug))
    return normal(page_id), "/".join(folders) if is_index(file) else page_id


def plain_page(source: Source, meta: Mapping[str, object]) -> Page:
    """Return an unversioned page. Its `id` means nothing, and numbers stay in its URL."""
    stem = source.path.rpartition(".")[0]
    folder, _, name = stem.rpartition("/")
    path = unquote(text_field(source, meta, "slug")) or (folder if name.lower() == "index" else stem)
    return Page(source, normal(stem), page_url(source, path, "slug"), meta)


def page_url(source: Source, path: str, key: str) -> str:
    try:
        return url_of(path)
    except ValueError as error:
        raise _fault(source, key, str(error), "give the page a plain `slug`") from None


@lru_cache(1 << 14)
def url_of(path: str) -> str:
    """Turn a path into a page's URL within its version. Raise ValueError if it cannot be one."""
    url = normal(posixpath.normpath(path.lstrip("/")))
    if url == ".." or url.startswith("../"):
        raise ValueError(f"the URL {path!r} leads out of the version")
    if unfit := _UNFIT.search(url):
        what = repr(unfit[0]) if len(unfit[0]) < 20 else "so long a name"
        raise ValueError(f"the URL {path[:200]!r} cannot hold {what}")
    if posixpath.basename(url) in (".", "index.html"):
        url = posixpath.dirname(url)
    return url if not url or url.endswith(".html") else url + "/"


def normal(text: str) -> str:
    """Join accents with their letters, as people type them. macOS keeps them apart in file names."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def text_field(source: Source, meta: Mapping[str, object], key: str) -> str:
    value = meta.get(key)
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return to_text(value)
    # PyYAML takes `no` for false and `2024-01-31` for a date; the author meant the letters.
    written = re.search(rf"^{key}\s*:[ \t]*([\w:.+-]+)", source.text(), re.MULTILINE)
    if isinstance(value, list | dict) or not written:
        raise _fault(source, key, f"`{key}` must be text, not {value!r}")
    return written[1]


def give_distinct_urls(pages: dict[str, Page]) -> list[Finding]:
    """Move the pages that share a URL, and return a warning for each.

    The first page keeps a URL that several have, as in Docusaurus. Others move to their own paths.
    """
    first_at: dict[str, Page] = {}
    findings = []
    for path, page in pages.items():
        first = first_at.setdefault(page.url, page)
        if first is not page:
            url = page_url(page.source, path.rpartition(".")[0], "slug")
            pages[path] = page._replace(url=url)
            cause = f"the page has the same URL as {first.source.path}, so it is published at /{url}"
            [fault] = _fault(page.source, "slug", cause, "give one of them another `slug`").findings
            findings.append(replace(fault, severity="warning"))
    return findings


def check_distinct(pages: Iterable[Page]) -> None:
    """Raise an error for pages that share a URL. Letter case does not count, as on macOS and Windows."""
    taken: dict[str, Page] = {}
    faults: list[Finding] = []
    for page in pages:
        first = taken.setdefault(urls.file_of(page.url).casefold(), page)
        if first is not page:
            but = "" if first.url == page.url else ", but for letter case,"
            cause = f"the page has{but} the same URL as {first.source.name}: /{page.url}"
            key = "slug" if "slug" in page.meta else "id"
            faults += _fault(page.source, key, cause, "give one of them another `slug`").findings
    if faults:
        raise Failure(*faults)


def _fault(source: Source, key: str, cause: str, mend: str = "") -> Failure:
    line = line_of("\n" + source.text(), f"\n{key}:") if source.location else 1
    return Failure(Finding(source.name, line, cause, rule="page-url", mend=mend))
