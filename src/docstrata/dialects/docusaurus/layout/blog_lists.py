"""Generates a blog's lists of posts: excerpts page by page, the same by tag and author, and an archive."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from urllib.parse import quote

from docstrata.core import urls
from docstrata.dialects.docusaurus.layout import routes
from docstrata.dialects.docusaurus.layout.blog import Blog, Post, post_of, read_posts
from docstrata.dialects.docusaurus.layout.generated import generated_page, generated_path, literal
from docstrata.dialects.model import EXCERPT
from docstrata.sources.model import Edition, NavItem, Page, Source, Version

_WORDS = {
    "theme.blog.post.readMore": "Read more",
    "theme.blog.paginator.newerEntries": "Newer posts",
    "theme.blog.paginator.olderEntries": "Older posts",
    "theme.blog.archive.title": "Archive",
    "theme.tags.tagsPageTitle": "Tags",
    "theme.blog.authorsList.pageTitle": "Authors",
}
"""The default labels, by their keys in Docusaurus' `code.json`, where a language may translate them."""


def read_blog(
    blog: Blog,
    version: Version,
    files: Mapping[str, Source],
    metas: Mapping[str, Mapping[str, object]],
    taken: set[str],
    messages: Mapping[str, str],
) -> Edition:
    """Return the blog's posts and the pages that list them.

    Paths and URLs are within the blog. No list is made at a URL that is `taken`.
    """
    posts = read_posts(files, metas)
    listed = [page for page in posts if not routes.is_set(page.meta, "unlisted")]
    lists = _Lists(blog, taken | {page.url for page in posts}, _WORDS | dict(messages))
    made = [(page, text) for page, text in lists.all_pages(listed) if page.url not in lists.taken]
    overviews = [
        NavItem(page=page.source.path)
        for page, _ in made
        if page.url in ("", "archive/", "tags/", "authors/")
    ]
    years = [
        NavItem(year, children=tuple(NavItem(page=page.source.path) for page in group))
        for year, group in _by_year(listed)
    ]
    pages = {page.source.path: page for page in (*posts, *(page for page, _ in made))}
    generated = {page.source.path: text for page, text in made}
    return Edition(version, files, pages, {"posts": (*overviews[:1], *years, *overviews[1:])}, generated)


def _by_year(posts: list[Page]) -> Iterable[tuple[str, Iterable[Page]]]:
    def year_of(page: Page) -> str:
        date = post_of(page).date
        return str(date.year) if date else "…"

    return groupby(posts, key=year_of)


@dataclass(frozen=True)
class _Lists:
    blog: Blog
    taken: set[str]
    words: Mapping[str, str]

    def all_pages(self, posts: list[Page]) -> Iterator[tuple[Page, str]]:
        yield from self._paged("", self.blog.title, self.blog.description, posts)
        if posts:
            yield self._archive(posts)
        yield from self._grouped(posts, "tags/", "theme.tags.tagsPageTitle", lambda post: post.tags)
        yield from self._grouped(
            posts, "authors/", "theme.blog.authorsList.pageTitle", lambda post: post.author_pages
        )

    def _grouped(
        self,
        posts: list[Page],
        overview: str,
        title_key: str,
        groups_of: Callable[[Post], Iterable[tuple[str, str]]],
    ) -> Iterator[tuple[Page, str]]:
        """Yield a list for each tag or author, and an overview of those.

        `groups_of` gives labels and URLs.
        """
        labels: dict[str, str] = {}
        members: dict[str, dict[str, Page]] = {}
        for page in posts:
            for label, url in groups_of(post_of(page)):
                labels.setdefault(url, label)
                members.setdefault(url, {})[page.id] = page
        for url, group in members.items():
            yield from self._paged(url, f"{self.blog.title}: {labels[url]}", "", list(group.values()))
        if members:
            lines = [f"- {self._list_link(labels[url], url, overview)}" for url in sorted(members)]
            yield self._page(overview, self.words[title_key], ["\n".join(lines)])

    def _paged(self, first: str, title: str, about: str, posts: list[Page]) -> Iterator[tuple[Page, str]]:
        size = self.blog.posts_per_page or len(posts) or 1
        groups = [posts[start : start + size] for start in range(0, len(posts), size)] or [[]]
        page_urls = [first, *(f"{first}page/{number}/" for number in range(2, len(groups) + 1))]
        for index, (url, group) in enumerate(zip(page_urls, groups, strict=True)):
            neighbours = {"newerEntries": page_urls[:index][-1:], "olderEntries": page_urls[index + 1 :][:1]}
            pager = " · ".join(
                self._list_link(self.words[f"theme.blog.paginator.{key}"], other, url)
                for key, others in neighbours.items()
                for other in others
            )
            excerpts = [self._excerpt(page, f"Post{number}", url) for number, page in enumerate(group)]
            yield self._page(
                url,
                title,
                [literal(about), *excerpts, pager and f'<nav className="ds-pager">\n\n{pager}\n\n</nav>'],
            )

    def _excerpt(self, page: Page, name: str, url: str) -> str:
        post, path = post_of(page), urls.relative(page.source.path, url)
        notes = [literal(page.meta["byline"]), *(self._list_link(*tag, url) for tag in post.tags)]
        note = " · ".join(filter(None, notes))
        blocks = [
            f"import {name} from {json.dumps(f'./{path}{EXCERPT}', ensure_ascii=False)};",
            f"## {_link(post.title, page.source.path, url)}",
            note and f'<p className="ds-byline">{note}</p>',
            f"<{name} />",
            _link(self.words["theme.blog.post.readMore"], page.source.path, url),
        ]
        return "\n\n".join(filter(None, blocks))

    def _archive(self, posts: list[Page]) -> tuple[Page, str]:
        blocks = []
        for year, group in _by_year(posts):
            blocks.append(f"## {year}")
            for page in group:
                byline = page.meta["byline"] and f"<br />{literal(page.meta['byline'])}"
                blocks.append(f"- {_link(post_of(page).title, page.source.path, 'archive/')}{byline}")
        return self._page("archive/", self.words["theme.blog.archive.title"], blocks)

    def _list_link(self, label: str, target: str, url: str) -> str:
        return literal(label) if target in self.taken else _link(label, generated_path(target), url)

    def _page(self, url: str, title: str, blocks: list[str]) -> tuple[Page, str]:
        meta = {
            "title": title,
            "displayed_sidebar": "posts",
            "hide_table_of_contents": True,
            "search": {"exclude": True},
            "pagination_prev": None,
            "pagination_next": None,
        }
        return generated_page(url, self.blog.folder.name, meta, "\n\n".join(filter(None, blocks)))


def _link(label: str, path: str, url: str) -> str:
    """Return a Markdown link to the file at `path`, for the list at `url`."""
    return f"[{literal(label)}](./{quote(urls.relative(path, url))})"
