"""Blog posts keep Docusaurus' URLs, and get an index by date."""

POSTS = {
    "blog/2023-05-01-first.md": "# First *post*\n\n![](../static/s.png)\n\n<!-- truncate -->\n\nMore\n",
    "blog/2024-02-03-trip/index.md": "---\ntitle: A [trip]\nauthors: [ann, {name: Bo}]\ntags: [Road Trips]\n---\n"
    "![](./map.png) [Before](../2023-05-01-first.md)\n",
    "blog/2024-02-03-trip/map.png": b"map",
    "blog/2024/01/15/nested.md": "# Nested\n",
    "blog/plain.mdx": "---\ndate: 2024-06-30T10:00\nslug: chosen\ndescription: In <short>\n---\n# Plain\n",
    "blog/2025-01-01-draft.md": "---\ndraft: true\n---\n# Draft\n",
    "blog/2025-01-02-quiet.md": "---\nunlisted: true\n---\n# Quiet\n",
    "blog/authors.yml": "ann: {name: Ann Example}\n",
}


def test_posts_index_and_tags(project):
    project.write({"docs/a.md": "# A\n", "static/s.png": b"s", **POSTS})
    project.configure(
        dialect="docusaurus", prefix="docs", static="static", blog={"url": "news", "title": "News"}
    )
    project.run("build", "--strict")
    index = project.page("news").css_first("article")
    assert [(a.text(), a.attributes["href"]) for a in index.css("li a")] == [
        ("Plain", "chosen/"),
        ("A [trip]", "2024/02/03/trip/"),
        ("Nested", "2024/01/15/nested/"),
        ("First post", "2023/05/01/first/"),
    ]
    assert [heading.text(deep=False) for heading in index.css("h1, h2")] == ["News", "2024", "2023"]
    assert "2024-06-30In <short>" in index.text()
    trip = project.page("news/2024/02/03/trip")
    assert "2024-02-03 · Ann Example, Bo" in trip.css_first("article").text()
    assert "Nested" in trip.css_first("nav.md-nav--primary").text()
    image = project.site / "news/2024/02/03/trip" / trip.css_first("article img").attributes["src"]
    assert image.read_bytes() == b"map"
    assert [a.text() for a in project.page("news/tags/road-trips").css("article li a")] == ["A [trip]"]
    assert [a.attributes["href"] for a in project.page("news/tags").css("article li a")] == ["road-trips/"]
    assert sorted(path.name for path in (project.site / "news/2025/01").iterdir()) == ["02"]


def test_a_date_that_is_none(project):
    project.write({"docs/a.md": "# A\n", "blog/a.md": "---\ntitle: A\ndate: soon\n---\n"})
    output = project.configure(dialect="docusaurus", blog="blog").run("build", code=1).output
    assert "blog/a.md:3:1: error: `date` must be a date" in output
