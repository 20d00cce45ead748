"""Reads the `blog` setting, and each post's URL, date, authors and tags."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from docstrata.core import data
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.core.settings import Section, Settings
from docstrata.dialects.docusaurus.layout import routes
from docstrata.dialects.docusaurus.layout.mounts import folder_and_url
from docstrata.dialects.docusaurus.layout.translations import BLOG, read_messages
from docstrata.sources.model import Edition, Page, Source

MOUNT = "blog/"
"""The folder of the blog's files among those of the unversioned pages."""
FEED_FILES = {"rss": "rss.xml", "atom": "atom.xml", "json": "feed.json"}
_DATED = re.compile(r"(.*)([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})[-/]?(.*)")
_SPELLED_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%Y-%m-%d %H:%M")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|[0-9]+")


class Feeds(NamedTuple):
    formats: tuple[str, ...]
    """Keys of `FEED_FILES`. A site without `site_url` has none, since a feed holds full URLs."""
    title: str
    description: str
    copyright: str
    limit: int
    """How many of the newest posts a feed holds; 0 means all."""


class Blog(NamedTuple):
    folder: Path
    url: str
    title: str
    description: str
    posts_per_page: int
    """How many posts a list shows on one page; 0 means all."""
    feeds: Feeds


class Post(NamedTuple):
    """This holds what lists and feeds say of a post. Its page has this in `meta["post"]`."""

    title: str
    date: datetime | None
    authors: tuple[str, ...]
    tags: tuple[tuple[str, str], ...]
    """Each tag's label, and the URL of its list within the blog."""
    author_pages: tuple[tuple[str, str], ...]
    """The name of each author who has a list of posts, and the URL of that list."""


def blog_of(settings: Settings) -> Blog | None:
    """Read the `blog` setting: a folder, or a mapping with the folder and more."""
    options = settings.options
    if not (value := options.values.get("blog")):
        return None
    section = Section({"folder": value}, (*options.path, "blog"), options.file, options.text)
    if not isinstance(value, str):
        section = options.section("blog")
    section.allow_only({"folder", "url", "title", "description", "posts_per_page", "feeds"})
    folder, url = folder_and_url(settings, section, "blog")
    messages = read_messages(settings, f"{BLOG}/options")
    title = messages.get("title") or section.get("title", str, "Blog")
    description = section.get("description", str, "")
    description = description and messages.get("description", description)
    feeds = _feeds(settings, section.section("feeds"))
    return Blog(folder, url, title, description, _count(section, "posts_per_page", 10), feeds)


def _feeds(settings: Settings, section: Section) -> Feeds:
    section.allow_only({"formats", "title", "description", "copyright", "limit"})
    formats = section.strings("formats") if "formats" in section.values else ("rss", "atom")
    if not set(formats) <= FEED_FILES.keys():
        raise section.error("formats", "may list only rss, atom and json")
    name = f"{settings.config.get('site_name', str, '')} Blog"
    return Feeds(
        formats=formats if settings.site_url else (),
        title=section.get("title", str, name),
        description=section.get("description", str, name),
        copyright=section.get("copyright", str, ""),
        limit=_count(section, "limit", 20),
    )


def _count(section: Section, key: str, default: int) -> int:
    if (count := section.get(key, int, default)) < 0:
        raise section.error(key, "must be a number of posts, or 0 for all")
    return count


def read_posts(files: Mapping[str, Source], metas: Mapping[str, Mapping[str, object]]) -> list[Page]:
    """Return the posts' pages, newest first and undated ones last. Paths and URLs are within the blog."""
    authors, tags = _definitions(files, "authors"), _definitions(files, "tags")
    pages = [
        _post_page(files[path], meta, authors, tags)
        for path, meta in sorted(metas.items())
        if routes.is_page(path) and not routes.is_set(meta, "draft")
    ]
    return sorted(
        pages, key=lambda page: post_of(page).date or datetime.min.replace(tzinfo=UTC), reverse=True
    )


def post_of(page: Page) -> Post:
    post: Post = page.meta["post"]
    return post


def listed_posts(unversioned: Edition) -> list[Page]:
    """Return the posts among the unversioned pages that lists and feeds show, in their order."""
    posts = (page for page in unversioned.pages.values() if isinstance(page.meta.get("post"), Post))
    return [page for page in posts if not routes.is_set(page.meta, "unlisted")]


def _post_page(
    source: Source, meta: Mapping[str, object], authors: Mapping[str, object], tags: Mapping[str, object]
) -> Page:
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
    title = routes.text_field(source, meta, "title") or _heading(source) or name or slug
    people = list(_authors(source, meta, authors))
    names, author_pages = tuple(name for name, _ in people), tuple(person for person in people if person[1])
    post = Post(title, date, names, tuple(_tags(source, meta, tags)), author_pages)
    byline = " · ".join(filter(None, [date.date().isoformat() if date else "", ", ".join(post.authors)]))
    page_id = routes.normal(source.path.rpartition(".")[0])
    return Page(
        source, page_id, routes.page_url(source, slug, "slug"), {**meta, "byline": byline, "post": post}
    )


def _date(source: Source, value: object) -> datetime:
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
    return words.rstrip("# ")


def _definitions(files: Mapping[str, Source], name: str) -> Mapping[str, object]:
    """Return the entries of `authors.yml` or `tags.yml`, by key."""
    source = files.get(f"{name}.yml") or files.get(f"{name}.json")
    entries = source and data.parse_yaml(source.text(), source.name)
    return entries if isinstance(entries, dict) else {}


def _authors(
    source: Source, meta: Mapping[str, object], known: Mapping[str, object]
) -> Iterator[tuple[str, str]]:
    """Yield each author's name, and the URL of their list of posts if `authors.yml` asks for one."""
    for author in _listed(meta.get("authors") or meta.get("author")):
        own = author if isinstance(author, dict) else {"key": author}
        entry = known.get(key := str(own.get("key")))
        entry = entry if isinstance(entry, dict) else {"name": own.get("key")}
        page = entry.get("page")
        slug = page.get("permalink") if isinstance(page, dict) else page and _kebab_case(key)
        if name := own.get("name") or entry.get("name"):
            yield str(name), routes.page_url(source, f"authors/{slug}", "authors") if slug else ""


def _kebab_case(name: str) -> str:
    return "-".join(_WORD.findall(name.replace("'", ""))).lower()


def _tags(
    source: Source, meta: Mapping[str, object], known: Mapping[str, object]
) -> Iterator[tuple[str, str]]:
    for tag in _listed(meta.get("tags")):
        own = tag if isinstance(tag, dict) else known.get(str(tag))
        own = own if isinstance(own, dict) else {}
        name = str(own.get("label") if isinstance(tag, dict) else tag)
        slug = own.get("permalink") or _kebab_case(name)
        if slug:
            yield str(own.get("label") or name), routes.page_url(source, f"tags/{slug}", "tags")


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []
