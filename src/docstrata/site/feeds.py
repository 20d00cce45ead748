"""The blog's RSS, Atom and JSON feeds, made from its posts' built pages."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import quote, urljoin
from xml.etree import ElementTree

from docstrata.core import disk, urls
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.edits import replace_spans
from docstrata.core.settings import Settings
from docstrata.dialects.docusaurus.layout.blog import FEED_FILES, Feeds, Post, blog_of, listed_posts, post_of
from docstrata.dialects.url_attributes import kind_of, url_spans
from docstrata.sources.model import Catalog, Page

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NO_DATE = datetime.fromtimestamp(0, UTC)


class _Entry(NamedTuple):
    post: Post
    id: str
    """The URL as Docusaurus spelled it, so that feed readers do not show old posts as new."""
    url: str
    summary: str
    html: str


def feed_files(
    settings: Settings, cache: Cache, catalog: Catalog, files: Mapping[str, Blob]
) -> dict[str, Blob]:
    """Return the feeds by their paths in the site. `files` has the built pages by theirs."""
    blog = blog_of(settings)
    if not blog or not blog.feeds.formats or not catalog.unversioned:
        return {}
    posts = [page for page in listed_posts(catalog.unversioned) if urls.file_of(page.url) in files]
    built = [(page, files[urls.file_of(page.url)]) for page in posts[: blog.feeds.limit or None]]

    def make() -> dict[str, Blob]:
        entries = [_entry(settings, page, blob) for page, blob in built]
        home = _id_of(settings, blog.url)
        writers = {"rss": _rss, "atom": _atom, "json": _json}
        return {
            blog.url + FEED_FILES[name]: Blob.of(writers[name](blog.feeds, home, entries))
            for name in blog.feeds.formats
        }

    key = disk.digest(repr((settings.key, [(page.url, page.meta, blob.digest) for page, blob in built])))
    return cache.remember(f"feeds/{settings.language}", key, make)


def _id_of(settings: Settings, url: str) -> str:
    has_slash = settings.options.get("trailing_slash", bool, False)
    return settings.site_url + quote(url if has_slash else url.removesuffix("/"))


def _entry(settings: Settings, page: Page, built: Blob) -> _Entry:
    from selectolax.lexbor import LexborHTMLParser

    url = settings.site_url + quote(page.url)
    tree = LexborHTMLParser(built.read())
    article = tree.css_first("article") or tree.css_first("[role=main]") or tree.body
    assert article
    for node in reversed(
        article.css("h1, script, .headerlink, .md-content__button, .md-tags, [data-chrome]")
    ):
        node.decompose()
    for node in article.css("*"):
        for name, value in node.attributes.items():
            if value and kind_of(node.tag or "", name):
                full = [(s, _full_url(url, value[s.start : s.end])) for s in url_spans(name, value)]
                node.attrs[name] = replace_spans(value, full)
    paragraphs = (" ".join(node.text().split()) for node in article.css("p"))
    summary = str(page.meta.get("description") or next(filter(None, paragraphs), ""))
    return _Entry(post_of(page), _id_of(settings, page.url), url, summary, (article.inner_html or "").strip())


def _full_url(page_url: str, link: str) -> str:
    return urljoin(page_url, link) if urls.is_local(link) else link


def _rss(feeds: Feeds, home: str, entries: list[_Entry]) -> bytes:
    from email.utils import format_datetime

    namespaces = {
        "xmlns:content": "http://purl.org/rss/1.0/modules/content/",
        "xmlns:dc": "http://purl.org/dc/elements/1.1/",
    }
    root = ElementTree.Element("rss", {"version": "2.0", **namespaces})
    channel = ElementTree.SubElement(root, "channel")
    _add_texts(
        channel, title=feeds.title, link=home, description=feeds.description, copyright=feeds.copyright
    )
    for entry in entries:
        item, post = ElementTree.SubElement(channel, "item"), entry.post
        date = format_datetime(post.date) if post.date else ""
        _add_texts(
            item, title=post.title, link=entry.url, guid=entry.id, pubDate=date, description=entry.summary
        )
        _add_texts(item, **{"content:encoded": entry.html, "dc:creator": ", ".join(post.authors)})
        for label, _ in post.tags:
            _add_texts(item, category=label)
    return _xml(root)


def _atom(feeds: Feeds, home: str, entries: list[_Entry]) -> bytes:
    root = ElementTree.Element("feed", xmlns="http://www.w3.org/2005/Atom")
    newest = max((entry.post.date or _NO_DATE for entry in entries), default=_NO_DATE)
    _add_texts(root, id=home, title=feeds.title, updated=newest.isoformat())
    _add_texts(root, subtitle=feeds.description, rights=feeds.copyright)
    ElementTree.SubElement(root, "link", rel="alternate", href=home)
    # Atom asks for an author, and an entry that names none has the feed's.
    _add_texts(ElementTree.SubElement(root, "author"), name=feeds.title)
    for entry in entries:
        item, post = ElementTree.SubElement(root, "entry"), entry.post
        updated = (post.date or _NO_DATE).isoformat()
        _add_texts(item, id=entry.id, title=post.title, updated=updated, summary=entry.summary)
        ElementTree.SubElement(item, "link", href=entry.url)
        ElementTree.SubElement(item, "content", type="html").text = entry.html
        for name in post.authors:
            _add_texts(ElementTree.SubElement(item, "author"), name=name)
        for label, _ in post.tags:
            ElementTree.SubElement(item, "category", term=label)
    return _xml(root)


def _json(feeds: Feeds, home: str, entries: list[_Entry]) -> bytes:
    items = [
        {
            "id": entry.id,
            "url": entry.url,
            "title": entry.post.title,
            "summary": entry.summary,
            "content_html": entry.html,
            "authors": [{"name": name} for name in entry.post.authors],
            "tags": [label for label, _ in entry.post.tags],
            **({"date_published": entry.post.date.isoformat()} if entry.post.date else {}),
        }
        for entry in entries
    ]
    feed = {"version": "https://jsonfeed.org/version/1.1", "title": feeds.title, "home_page_url": home}
    return json.dumps({**feed, "description": feeds.description, "items": items}, ensure_ascii=False).encode()


def _add_texts(parent: ElementTree.Element, **texts: str) -> None:
    """Add a child element for each text that is not empty."""
    for name, text in texts.items():
        if text:
            ElementTree.SubElement(parent, name).text = text


def _xml(root: ElementTree.Element) -> bytes:
    text = _NOT_XML.sub("", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'.encode()
