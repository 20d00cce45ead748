"""Blog posts keep Docusaurus' URLs, and get lists with excerpts, and feeds."""

import json
from xml.etree import ElementTree

POSTS = {
    "blog/2023-05-01-first.md": "# First *post*\n\n![](../static/s.png) [On][rest]\n\n<!-- truncate -->\n\n"
    "## More {#rest}\n\n[rest]: #rest\n",
    "blog/2024-02-03-trip/index.md": "---\ntitle: A [trip]\nauthors: [ann, {name: Bo}]\ntags: [Road Trips]\n---\n"
    "![](./map.png) [Before](../2023-05-01-first.md)\n",
    "blog/2024-02-03-trip/map.png": b"map",
    "blog/2024/01/15/nested.md": "# Nested\n\nOpening\n\nSecond paragraph\n",
    "blog/plain.mdx": "---\ndate: 2024-06-30T10:00\nslug: chosen\ndescription: In <short>\n---\n# Plain\n",
    "blog/2025-01-01-draft.md": "---\ndraft: true\n---\n# Draft\n",
    "blog/2025-01-02-quiet.md": "---\nunlisted: true\n---\n# Quiet\n",
    "blog/authors.yml": "ann: {name: Ann Example, page: true}\n",
}


def test_posts_lists_and_feeds(project):
    project.write({"docs/a.md": "# A\n", "static/s.png": b"s", **POSTS})
    blog = {
        "url": "news",
        "title": "News",
        "posts_per_page": 3,
        "feeds": {"formats": ["rss", "atom", "json"]},
    }
    project.configure(dialect="docusaurus", prefix="docs", static="static", blog=blog)
    project.run("build", "--strict")
    project.run("links", "check")
    first, second = (project.page(url).css_first("article") for url in ("news", "news/page/2"))
    assert [(a.text(), a.attributes["href"]) for a in first.css("h2 a:not(.headerlink), .ds-pager a")] == [
        ("Plain", "chosen/"),
        ("A [trip]", "2024/02/03/trip/"),
        ("Nested", "2024/01/15/nested/"),
        ("Older posts", "page/2/"),
    ]
    assert "Opening" in first.text()
    assert "Second paragraph" not in first.text()
    assert [a.attributes["href"] for a in second.css("p > a")] == [
        "../../2023/05/01/first/#rest",
        "../../2023/05/01/first/",
        "../../",
    ]
    assert (project.site / "news/page/2" / second.css_first("img").attributes["src"]).read_bytes() == b"s"
    assert "More" not in second.text()
    assert [h.text(deep=False) for h in project.page("news/archive").css("article h2")] == ["2024", "2023"]

    items = ElementTree.parse(project.site / "news/rss.xml").findall("channel/item")
    assert [item.findtext("title") for item in items] == ["Plain", "A [trip]", "Nested", "First post"]
    assert items[0].findtext("guid") == "https://docs.example.org/news/chosen"
    assert items[0].findtext("pubDate") == "Sun, 30 Jun 2024 10:00:00 +0000"
    assert items[0].findtext("description") == "In <short>"
    entry = ElementTree.parse(project.site / "news/atom.xml").findall("{*}entry")[1]
    assert [name.text for name in entry.findall("{*}author/{*}name")] == ["Ann Example", "Bo"]
    assert 'href="https://docs.example.org/news/2023/05/01/first/"' in entry.findtext("{*}content")
    assert len(json.loads(project.read("site/news/feed.json"))["items"]) == 4
    assert project.page("docs/next/a").css_first("link[type='application/rss+xml']")

    trip = project.page("news/2024/02/03/trip")
    assert trip.css_first("article").text().count("2024-02-03 · Ann Example, Bo") == 1
    assert "Nested" in trip.css_first("nav.md-nav--primary").text()
    image = project.site / "news/2024/02/03/trip" / trip.css_first("article img").attributes["src"]
    assert image.read_bytes() == b"map"
    assert [a.text() for a in project.page("news/tags/road-trips").css("h2 a:not(.headerlink)")] == [
        "A [trip]"
    ]
    assert [a.attributes["href"] for a in project.page("news/tags").css("article li a")] == ["road-trips/"]
    assert project.page("news/authors/ann").css_first("article h2 a").text() == "A [trip]"
    assert sorted(path.name for path in (project.site / "news/2025/01").iterdir()) == ["02"]


def test_a_date_that_is_none(project):
    project.write({"docs/a.md": "# A\n", "blog/a.md": "---\ntitle: A\ndate: soon\n---\n"})
    output = project.configure(dialect="docusaurus", blog="blog").run("build", code=1).output
    assert "blog/a.md:3:1: error: `date` must be a date" in output


def test_lists_show_excerpts_where_posts_are_plain_markdown(project):
    post = "# Hello\n\nOpening {braces}.\n\n    indented code\n\n<!-- truncate -->\n\nThe rest.\n"
    project.write({"docs/a.md": "# A\n", "blog/2025-01-31-hello.md": post})
    project.configure(dialect="docusaurus", prefix="docs", blog="blog", markdown={"format": "detect"})
    project.run("build", "--strict")
    listing = project.page("blog").css_first("article")
    assert "Opening {braces}." in listing.text() and "indented code" in listing.css_first("pre").text()
    assert "import" not in listing.text() and "The rest" not in listing.text()
