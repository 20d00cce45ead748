"""Blog posts, as unversioned pages with an index by date and one for each tag."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from docstrata.core import data, urls
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.core.settings import Section, Settings
from docstrata.dialects.docusaurus.layout import routes
from docstrata.dialects.docusaurus.layout.generated import generated_page, generated_path, literal
from docstrata.dialects.docusaurus.layout.mounts import folder_and_url
from docstrata.dialects.docusaurus.layout.translations import BLOG, read_messages
from docstrata.sources.model import Edition, NavItem, Page, Source, Version

MOUNT = "blog/"
"""Where the blog's files are among those of the unversioned pages."""
_DATED = re.compile(r"(.*)([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})[-/]?(.*)")
_SPELLED_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%Y-%m-%d %H:%M")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|[0-9]+")


@dataclass(frozen=True)
class Blog:
    folder: Path
    url: str
    title: str
    description: str


class _Post(NamedTuple):
    date: datetime | None
    title: str
    """Markdown."""
    page: Page


def blog_of(settings: Settings) -> Blog | None:
    """The `blog` setting: a folder, or a mapping with the folder and more."""
    options = settings.options
    if not (value := options.values.get("blog")):
        return None
    section = Section({"folder": value}, (*options.path, "blog"), options.file, options.text)
    if not isinstance(value, str):
        section = options.section("blog")
    section.allow_only({"folder", "url", "title", "description"})
    folder, url = folder_and_url(settings, section, "blog")
    title = read_messages(settings, f"{BLOG}/options").get("title") or section.get("title", str, "Blog")
    return Blog(folder, url, title, section.get("description", str, ""))


def read_blog(
    blog: Blog,
    version: Version,
    files: Mapping[str, Source],
    metas: Mapping[str, Mapping[str, Any]],
    taken: set[str],
) -> Edition:
    """Paths and URLs are within the blog. No index is made at a URL that is `taken`."""
    authors = _known_authors(files)
    posts = [
        _post(files[path], meta, authors)
        for path, meta in sorted(metas.items())
        if routes.is_page(path) and not routes.is_set(meta, "draft")
    ]
    posts.sort(key=lambda post: post.date or datetime.min.replace(tzinfo=UTC), reverse=True)
    listed = [post for post in posts if not routes.is_set(post.page.meta, "unlisted")]
    taken = taken | {post.page.url for post in posts}
    made = [(page, text) for page, text in _indexes(blog, listed) if page.url not in taken]
    home = [NavItem(page=page.source.path) for page, _ in made if not page.url]
    years = [
        NavItem(year, children=tuple(NavItem(page=post.page.source.path) for post in group))
        for year, group in _by_year(listed)
    ]
    pages = [*(post.page for post in posts), *(page for page, _ in made)]
    generated = {page.source.path: text for page, text in made}
    return Edition(version, files, {p.source.path: p for p in pages}, {"posts": (*home, *years)}, generated)


def _post(source: Source, meta: Mapping[str, Any], authors: Mapping[str, Any]) -> _Post:
    name = slug = source.path.rpartition(".")[0].removesuffix("/index")
    date = None
    if match := _DATED.fullmatch(name):
        folder, year, month, day, name = match.groups()
        slug = f"{year}/{month}/{day}/{folder}{name}"
        with suppress(ValueError):
            date = datetime(int(year), int(month), int(day), tzinfo=UTC)
    if meta.get("date"):
        date = _date(source, meta["date"])
    slug = unquote(routes.text_field(source, meta, "slug")) or slug
    url = routes.page_url(source, slug, "slug")
    byline = " · ".join(
        filter(None, [date.date().isoformat() if date else "", ", ".join(_names(meta, authors))])
    )
    page = Page(source, routes.normal(source.path.rpartition(".")[0]), url, {**meta, "byline": byline})
    title = literal(routes.text_field(source, meta, "title")) or _heading(source) or literal(name or slug)
    return _Post(date, title, page)


def _date(source: Source, value: Any) -> datetime:
    for form in (None, *_SPELLED_DATES):
        with suppress(ValueError):
            date = datetime.strptime(str(value), form) if form else datetime.fromisoformat(str(value))
            return date if date.tzinfo else date.replace(tzinfo=UTC)
    cause = f"`date` must be a date such as 2025-01-31, not {value!r}"
    raise Failure(Finding(source.name, line_of(source.text(), "date"), cause, rule="blog"))


def _heading(source: Source) -> str:
    text = source.text()
    match = re.search(r"^(?:```|~~~|# +(.+))", text[data.body_start(text) :], re.MULTILINE)
    words = re.sub(r"\]\([^()]*\)|\{#[^{}]*\}|[`*\[\]]", "", match[1]) if match and match[1] else ""
    return literal(words.rstrip("# "))


def _known_authors(files: Mapping[str, Source]) -> Mapping[str, Any]:
    source = files.get("authors.yml") or files.get("authors.json")
    authors = source and data.parse_yaml(source.text(), source.name)
    return authors if isinstance(authors, dict) else {}


def _names(meta: Mapping[str, Any], known: Mapping[str, Any]) -> Iterable[str]:
    for author in _listed(meta.get("authors") or meta.get("author")):
        own = author if isinstance(author, dict) else {"key": author}
        entry = known.get(str(own.get("key")))
        if name := own.get("name") or (entry.get("name") if isinstance(entry, dict) else own.get("key")):
            yield str(name)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _by_year(posts: list[_Post]) -> Iterable[tuple[str, Iterable[_Post]]]:
    return groupby(posts, key=lambda post: str(post.date.year) if post.date else "…")


def _indexes(blog: Blog, posts: list[_Post]) -> Iterable[tuple[Page, str]]:
    yield _index(blog, "", blog.title, blog.description, posts)
    tagged: dict[str, tuple[str, list[_Post]]] = {}
    for post in posts:
        for tag in _listed(post.page.meta.get("tags")):
            own = tag if isinstance(tag, dict) else {"label": tag}
            label = str(own.get("label"))
            slug = own.get("permalink") or "-".join(_WORD.findall(label.replace("'", ""))).lower()
            url = routes.page_url(post.page.source, f"tags/{slug}", "tags")
            tagged.setdefault(url, (label, []))[1].append(post)
    for url, (label, group) in tagged.items():
        yield _index(blog, url, f"{blog.title}: {label}", "", group)
    if tagged:
        links = (
            f"- [{literal(label)}](../{quote(generated_path(url))})"
            for url, (label, _) in sorted(tagged.items())
        )
        meta = {"title": f"{blog.title}: tags", "displayed_sidebar": "posts"}
        yield generated_page("tags/", blog.folder.name, meta, "\n".join(links))


def _index(blog: Blog, url: str, title: str, description: str, posts: list[_Post]) -> tuple[Page, str]:
    blocks = [literal(description)]
    for year, group in _by_year(posts):
        blocks.append(f"## {year}")
        for post in group:
            link = quote(urls.relative(post.page.source.path, url))
            lines = (post.page.meta["byline"], post.page.meta.get("description"))
            notes = "".join(f"<br />{literal(str(line))}" for line in lines if line)
            blocks.append(f"- [{post.title}](./{link}){notes}")
    meta = {"title": title, "displayed_sidebar": "posts"}
    return generated_page(url, blog.folder.name, meta, "\n\n".join(filter(None, blocks)))
