"""After most edits only a page's article differs. It takes the old one's place, and the rest stands."""

import json
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any
from urllib.parse import quote

from docstrata.core import urls
from docstrata.core.findings import Failure
from docstrata.dialects.catalog import of_version
from docstrata.engine.articles import H1, Article
from docstrata.engine.composed import Composed, encoded
from docstrata.engine.job import Job
from docstrata.engine.result import BuiltEdition, BuiltPage
from docstrata.sources.model import Page
from docstrata.theme.context import is_landing
from docstrata.theme.paths import SEARCH_INDEX

_TEXT = b',"text":'


class NeedsComposing(Exception):
    """The edit may show outside its article."""


def patch(
    job: Job,
    before: BuiltEdition,
    texts: dict[str, str],
    article_of: Callable[[Page], Article],
    output: Composed,
) -> None:
    """`texts` has the digest that each edited page had. Nothing else of the version has changed."""
    output.resume(before)
    built = {page.path: page for page in before.pages}
    index = before.files[SEARCH_INDEX].read() if SEARCH_INDEX in before.files else b""
    for path, digest in texts.items():
        page = job.edition.pages[path]
        if path not in built or not page.source.location:
            raise NeedsComposing
        try:
            # The cache still has the earlier text, rendered.
            old = article_of(page._replace(source=page.source._replace(digest=digest)))
            new = article_of(page)
        except Failure:
            raise NeedsComposing from None
        if _around(old) != _around(new) or not (_is_plain(old) and _is_plain(new)):
            raise NeedsComposing
        # A diagram's finding takes its line from the file as it is now, for the old article too.
        if not set(of_version(new.findings, job.version)).issubset(before.findings):
            raise NeedsComposing
        file = urls.file_of(built[path].url)
        if file not in before.files or (whole := before.files[file].read()).count(encoded(old.html)) != 1:
            raise NeedsComposing
        whole = whole.replace(encoded(old.html), encoded(new.html))
        output.replace_page(built[path], file, new, whole)
        if index:
            index = _with_texts(index, built[path], old, new)
    if index:
        output.add(SEARCH_INDEX, index)


def _around(article: Article) -> tuple[Any, ...]:
    """All that the templates, the navigation and the version's other files take from an article."""
    sections = [(section.id, section.title) for section in article.sections]
    page = article.title, article.meta, article.headings, H1 in article.html
    return page, sections, article.shared, article.findings


def _is_plain(article: Article) -> bool:
    """Whether the templates write it out as it is."""
    return "data-search-" not in article.html and not is_landing(article)


def _with_texts(index: bytes, page: BuiltPage, old: Article, new: Article) -> bytes:
    """Parsing the whole index would take longer than the rest of the edit."""
    at = index.find(b'{"location":%b,' % _json(quote(page.url)))
    if at < 0 or find_spec("jieba"):  # With it, Material cuts Chinese texts into words.
        raise NeedsComposing
    pieces: list[bytes] = []
    done = 0
    for before, after in zip(old.sections, new.sections, strict=True):
        at = index.find(_TEXT, at) + len(_TEXT)
        if not index.startswith(text := _json(before.text.strip()), at):
            raise NeedsComposing
        pieces += index[done:at], _json(after.text.strip())
        done = at = at + len(text)
    return b"".join([*pieces, index[done:]])


def _json(text: str) -> bytes:
    return json.dumps(text).encode()
