"""Reads a version's record from its final HTML."""

import marshal
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from docstrata.core import disk, urls
from docstrata.core.blobs import Blob
from docstrata.history import page_html
from docstrata.history.article import Article
from docstrata.history.article_store import ArticleStore
from docstrata.history.files import BuiltFiles, VersionFiles
from docstrata.history.page_html import CanonicalPlace
from docstrata.history.record import Link, Page, Record, Section, digest_with_links, local_path, short_digest
from docstrata.theme.paths import CHANGES_FILE

_NOT_PAGES = CHANGES_FILE, "404.html"
_MAYBE_NOT_PAGES = *_NOT_PAGES, "search.html"
Sources = Mapping[str, tuple[str, str]]
"""The path and the id of each page's source that the build knows, by the page's file.

Where the pages' own links do not tell their order in the sidebar, the order here does.
"""


class ToRead(NamedTuple):
    files: VersionFiles
    sources: Callable[[], Sources] = dict
    rewrite_url: Callable[[str], str] = str
    """Gives each link's URL in the Markdown copies."""
    rewrite_key: str = ""


class Reading(NamedTuple):
    """What one pass over a version's pages gives, in a form that can be cached."""

    key: str
    pages: dict[str, Page]
    images: dict[str, str]
    canonical_places: dict[str, CanonicalPlace]
    """By URL, for finishing. Only a version that was built has these."""
    copies: dict[str, Blob]
    """The Markdown copy of each article, by its hash. Only a version that was built has these."""


class ReadPage(NamedTuple):
    """All that one page's file gives."""

    page: Page
    images: tuple[str, ...]
    """The paths within the version of the images that it shows, whether they exist or not."""
    next_url: str | None
    canonical_place: CanonicalPlace | None
    copy: Blob | None


class _Summary(NamedTuple):
    title: str
    digest: str
    links: tuple[Link, ...]


class Reader:
    """Reads versions one after another, and does once what they have in common."""

    def __init__(self, articles: ArticleStore) -> None:
        self._articles = articles
        self._summaries: dict[str, _Summary] = {}
        self._copies: dict[tuple[str, ...], Blob] = {}
        self._shown: dict[tuple[str, str], tuple[str, ...]] = {}
        self._digests: dict[tuple[str | None, ...], str] = {}

    def read(
        self,
        files: VersionFiles,
        sources: Sources,
        rewrite_url: Callable[[str], str] = str,
        known: Mapping[str, ReadPage] = {},
    ) -> Reading:
        """Read one version, apart from the files whose pages are `known`.

        `rewrite_url` gives each link's URL in the Markdown copies.
        """
        paths = _html_paths(files, sources)
        read = dict(known)
        redirected: dict[str, list[str]] = {}
        for path, html, article in _with_articles(files, paths, sources, known):
            url = urls.url_of(path)
            if article is not None:
                read[path] = self._read_file(files, path, html, article, sources, rewrite_url)
            elif target := local_path(url, page_html.redirect_link(html)):
                redirected.setdefault(urls.url_of(target), []).append(url)
        images = _images_among(files, {path for own in read.values() for path in own.images})
        read |= {path: self._with_digest(own, images) for path, own in read.items() if path not in known}
        return _reading_of([read[path] for path in paths if path in read], redirected, images)

    def read_page(
        self, files: BuiltFiles, path: str, sources: Sources, rewrite_url: Callable[[str], str]
    ) -> ReadPage:
        """Read one of the `page_files` of a version."""
        html = files.blobs[path].read()
        read = self._read_file(
            files, path, html, page_html.find_article(html, True) or b"", sources, rewrite_url
        )
        return self._with_digest(read, _images_among(files, read.images))

    def _read_file(
        self,
        files: VersionFiles,
        path: str,
        html: bytes,
        article: bytes,
        sources: Sources,
        rewrite_url: Callable[[str], str],
    ) -> ReadPage:
        """Read a page, but for its digest, which needs those of its images."""
        url, digest = urls.url_of(path), short_digest(article)
        if digest not in self._summaries:
            sections, text_digest, _ = self._articles.read(digest, article)
            links = tuple(link for section in sections for link in section.links)
            self._summaries[digest] = _Summary(sections[0].title, text_digest, links)
        title = self._summaries[digest].title or page_html.window_title(html)
        source, page_id = sources.get(path, ("", ""))
        page = Page(url, title, "", digest, source, page_id, *page_html.description_and_noindex(html))
        next_path = local_path(url, page_html.next_link(html))
        next_url = None if next_path is None else urls.url_of(next_path)
        if not isinstance(files, BuiltFiles):
            return ReadPage(page, self._images_of(page), next_url, None, None)
        copy = self._copy(digest, article, rewrite_url)
        return ReadPage(page, self._images_of(page), next_url, page_html.find_canonical(html), copy)

    def _copy(self, digest: str, article: bytes, rewrite_url: Callable[[str], str]) -> Blob:
        key = digest, *[rewrite_url(link.url) for link in self._summaries[digest].links]
        if key not in self._copies:
            markdown = self._articles.read(digest, article).markdown(rewrite_url)
            self._copies[key] = self._articles.keep_copy(markdown)
        return self._copies[key]

    def _images_of(self, page: Page) -> tuple[str, ...]:
        key = page.article, page.url
        if key not in self._shown:
            images = [link.url for link in self._summaries[page.article].links if link.kind == "image"]
            self._shown[key] = tuple(path for image in images if (path := local_path(page.url, image)))
        return self._shown[key]

    def _with_digest(self, read: ReadPage, images: Mapping[str, str]) -> ReadPage:
        page = read.page
        key = page.article, page.url, *map(images.get, read.images)
        if key not in self._digests:
            summary = self._summaries[page.article]
            self._digests[key] = digest_with_links(summary.digest, page.url, summary.links, images)
        return ReadPage(Page(page.url, page.title, self._digests[key], *page[3:]), *read[1:])


def page_files(files: BuiltFiles, sources: Sources) -> list[str]:
    """Return the files that are sure to be pages, as the build knows their sources."""
    return [path for path in sources if path in files.blobs and path not in _MAYBE_NOT_PAGES]


def _images_among(files: VersionFiles, paths: Iterable[str]) -> dict[str, str]:
    digests = files.digests(sorted(path for path in paths if path in files.paths))
    return {path: digest[:16] for path, digest in digests.items()}


def _reading_of(read: list[ReadPage], redirected: Mapping[str, list[str]], images: dict[str, str]) -> Reading:
    """Put a version's pages together. `redirected` has the URLs of the redirects that lead to each URL."""
    pages = {own.page.url: own.page for own in read}
    for url in redirected.keys() & pages.keys():
        pages[url] = pages[url]._replace(former_urls="\n".join(redirected[url]))
    following = {own.page.url: own.next_url for own in read if own.next_url is not None}
    pages = {url: pages[url] for url in _in_sidebar_order(pages, following)}
    key = disk.digest(marshal.dumps(([tuple(page) for page in pages.values()], images), 2))
    places = {own.page.url: own.canonical_place for own in read if own.canonical_place}
    return Reading(key, pages, images, places, {own.page.article: own.copy for own in read if own.copy})


def record_of(reading: Reading, files: VersionFiles, articles: ArticleStore) -> Record:
    """Make a record whose sections and texts come from the cache, or else from the pages again."""

    def articles_of(pages: Iterable[Page]) -> Iterator[tuple[Page, Article]]:
        missing = {}
        for page in pages:
            if article := articles.known(page.article):
                yield page, article
            else:
                missing[urls.file_of(page.url)] = page
        for path, html in files.read(missing) if missing else ():
            page = missing[path]
            yield page, articles.read(page.article, page_html.find_article(html, True) or b"")

    def outline_of(page: Page) -> tuple[Section, ...]:
        article = articles.known(page.article)
        # Where one article is gone from the cache, so are most, and git gives many files as quickly as one.
        return (article or dict(articles_of(reading.pages.values()))[page]).sections

    def read_texts(pages: Iterable[Page]) -> Iterator[tuple[Page, list[str]]]:
        return ((page, article.texts()) for page, article in articles_of(pages))

    return Record(reading.key, reading.pages, reading.images, outline_of, read_texts)


def _html_paths(files: VersionFiles, sources: Sources) -> list[str]:
    paths = [path for path in sources if path in files.paths]
    paths += sorted((path for path in files.paths if path.endswith(".html")), key=urls.url_of)
    return [path for path in dict.fromkeys(paths) if path not in _NOT_PAGES]


def _with_articles(
    files: VersionFiles, paths: list[str], sources: Sources, known: Mapping[str, ReadPage]
) -> Iterator[tuple[str, bytes, bytes | None]]:
    """Yield the path and the content of each file that is not known, with its article if it is a page."""
    has_pages = bool(known)
    for path, html in files.read([path for path in paths if path not in known]):
        if page_html.shows_search_results(path, html):
            continue
        article = page_html.find_article(html, path in sources)
        has_pages = has_pages or article is not None
        yield path, html, article
    # In a theme that has none of the known marks, every file but a redirect counts as a page.
    for path, html in () if has_pages else files.read(paths):
        if not page_html.redirect_link(html):
            yield path, html, page_html.find_article(html, True)


def _in_sidebar_order(pages: Mapping[str, Page], following: Mapping[str, str]) -> list[str]:
    """Follow each page's link to the next one, from the first page of each sidebar."""
    linked = set(following.values())
    ordered: dict[str, None] = {}
    for start in [url for url in following if url not in linked]:
        url: str | None = start
        while url is not None and url in pages and url not in ordered:
            ordered[url] = None
            url = following.get(url)
    return [*ordered, *(url for url in pages if url not in ordered)]
