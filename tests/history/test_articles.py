"""What a record says about a page, for HTML as themes, minifiers and authors write it."""

import random

import pytest

from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.history.article_store import ArticleStore
from docstrata.history.files import BuiltFiles
from docstrata.history.model import history_of
from docstrata.history.reading import Reader, record_of
from docstrata.sources.model import Listed


def material(content, head=""):
    return (
        f"<html><head><title>Tab - Site</title>{head}</head><body><nav>Sidebar</nav>"
        f'<article class="md-content__inner md-typeset">{content}</article><footer>End</footer></body></html>'
    )


@pytest.fixture
def read(tmp_path):
    articles = ArticleStore(Cache(tmp_path))

    def record(files):
        built = BuiltFiles("", {path: Blob.of(content) for path, content in files.items()})
        return record_of(Reader(articles).read(built, {}), built, articles)

    return record


def test_sections_have_parents_rows_definitions_and_links(read):
    content = """
        <h1 id="top">Settings<a class="headerlink" href="#top">¶</a></h1><p>See <a href="../b/">B</a>.</p>
        <h3 id="deep">Deep</h3>
        <h2 id="queues">Queues</h2>
        <table><thead><tr><th>Key</th><th>Use</th></tr></thead>
        <tbody><tr><td><code>max.size</code></td><td>A | B</td></tr></tbody></table>
        <div class="doc"><h3 id="api.run">run()</h3><dl><dt>delay</dt><dd><img src="a.png"></dd></dl></div>
        <div data-chrome><h2 id="extra">Added by the theme</h2></div>
    """
    record = read({"a/index.html": material(content)})
    page = record.pages["a/"]
    sections = record.sections(page)
    assert [(s.anchor, s.title, s.parent) for s in sections] == [
        ("top", "Settings", None),
        ("deep", "Deep", 0),
        ("queues", "Queues", 0),
        ("api.run", "run()", 2),
    ]
    assert [entry[:2] for s in sections for entry in s.entries] == [
        ("row", "max.size"),
        ("definition", "delay"),
    ]
    assert [link for s in sections for link in s.links] == [("../b/", "link"), ("a.png", "image")]
    assert dict(record.read_texts([page]))[page][:2] == ["See [B](../b/).", ""]


BODY = '<h1 id="a">A</h1><p><a href="https://x.example/main/a">Code</a> <img src="../pic.png"></p>'
DATE = '<hr><div class="md-source-file"><small>Last update: 1 May</small></div>'


@pytest.mark.parametrize(
    "html",
    [
        material(BODY + DATE),
        material(f'<a href="/edit/v2" class="md-content__button md-icon">Edit</a>{BODY}'),
        material(BODY.replace('"https:', '"https://x.example/v1/a" data-original-href="https:')),
        material(BODY).replace('id="a"', "id=a").replace('src="../pic.png"', "src=../pic.png"),
        f'<html><body><div class="col-md-9" role="main">{BODY}</div><footer>Built on 1 May</footer>',
    ],
    ids=["date", "edit link", "pinned link", "minified", "another theme"],
)
def test_what_surrounds_the_content_is_no_change(read, html):
    record = read({"a/index.html": material(BODY), "b/index.html": html, "pic.png": "one"})
    assert record.pages["a/"].digest == record.pages["b/"].digest


def test_links_and_images_count_by_what_they_lead_to(read):
    def digest(path, link, image, content):
        html = material(f'<h1>A</h1><a href="{link}">B</a><img src="{image}">')
        (page,) = read({path: html, "img/p q.png": content}).pages.values()
        return page.digest

    first = digest("a/index.html", "../b/", "../img/p%20q.png", "one")
    assert digest("x/a/index.html", "../../b/", "../../img/p%20q.png", "one") == first
    assert digest("a/index.html", "../c/", "../img/p%20q.png", "one") != first
    assert digest("a/index.html", "../b/", "../img/p%20q.png", "two") != first


def test_pages_come_in_the_order_of_the_sidebar_and_other_files_are_no_pages(read):
    files = {
        "index.html": material("<h1>Home</h1>", '<link rel="next" href="z/">'),
        "z/index.html": material("<h1>Z</h1>", "<link href=../b.html rel=next>"),
        "b.html": material('<p>No title, but <code>rel="next" href="a/"</code></p>'),
        "a/index.html": material("<h1>Outside</h1>"),
        "404.html": material("<h1>Not found</h1>"),
        "old/index.html": '<html><meta http-equiv="refresh" content="0; url=../z/"><body>Moved</body></html>',
    }
    pages = read(files).pages.values()
    assert [(page.url, page.title) for page in pages] == [
        ("", "Home"),
        ("z/", "Z"),
        ("b.html", "Tab - Site"),
        ("a/", "Outside"),
    ]


def test_any_soup_of_tags_gives_sections_that_fit_their_texts(read):
    tags = ["h1", "h2 id=a", "h4", "table", "tr", "td", "dl", "dt", "dd", "ul", "li", "pre", "blockquote"]
    tags += ["div data-chrome", 'a href="x y|"', "img src=p", "b", "p", "article", "div class=tabbed-set"]
    words = ["text", "\n", "|", "\ufdd1", "&#xfdd1;", "&#xFDD2;", "&#64980;", "&#xfdd5;", "é", "<", '"']
    pieces = [*(f"<{tag}>" for tag in tags), *(f"</{tag.split()[0]}>" for tag in tags), *words * 2]
    rng = random.Random(1)
    record = read({f"{n}.html": material("".join(rng.choices(pieces, k=40))) for n in range(300)})
    assert len(record.pages) == 300
    for page, texts in record.read_texts(record.pages.values()):
        sections = record.sections(page)
        assert len(sections) == len(texts)
        assert all(section.parent < index for index, section in enumerate(sections) if index)
        assert not any("\ufdd0" <= letter <= "\ufdd5" for letter in "".join(texts))


def test_a_redirect_tells_where_a_rewritten_page_went(read, tmp_path):
    redirect = '<html><meta http-equiv="refresh" content="0; url=../new/b/"><body>Moved</body></html>'
    records = {
        "2": read({"a/index.html": redirect, "new/b/index.html": material("<h1>B</h1>")}),
        "1": read({"a/index.html": material("<h1>A</h1>")}),
    }
    history = history_of([Listed(name, name) for name in records], records, Cache(tmp_path), "identity")
    assert history.counterpart("1", "a/", "2").url == "new/b/"


def test_pages_in_an_unknown_theme_count_unless_the_version_has_others(read):
    files = {
        "index.html": "<html><body><nav>Menu</nav><main><h1>Home</h1></main></body></html>",
        "bare.html": "<html><body><h1>Bare</h1></body></html>",
        "old.html": '<html><meta http-equiv="refresh" content="0; url=bare.html"></html>',
    }
    record = read(files)
    assert [(page.title, texts) for page, texts in record.read_texts(record.pages.values())] == [
        ("Home", [""]),
        ("Bare", [""]),
    ]
    assert list(read(files | {"a.html": material("<h1>A</h1>")}).pages) == ["a.html"]
