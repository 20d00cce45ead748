"""Where links and images lead in the docusaurus dialect."""

from support.project import snapshot

EXPECTED = {
    "./two.md#x": "../second/#x",
    "guide/two.md": "../second/",
    "/guide/two.md": "../second/",
    "second": "../second/",
    "second/?q=1#x": "../second/?q=1#x",
    "../home.mdx": "../../",
    "caf%C3%A9 noir.md": "../caf%C3%A9%20noir/",
    "/about": "../../../../about/",
    "/docs/guide/second": "../../../guide/second/",
    "/KEYS": "../../../../KEYS",
    "pathname:///KEYS": "../../../../KEYS",
    "https://example.org/a.md": "https://example.org/a.md",
    "gone.md": "gone.md",
}


def test_links_follow_docusaurus_rules(project):
    project.configure(dialect="docusaurus", prefix="docs", pages="pages", static="static").write(
        {
            "docs/guide/one.md": "\n".join(f"- [link](<{link}>)" for link in EXPECTED),
            "docs/guide/two.md": "---\nid: second\n---\n## X",
            "docs/guide/cafe\u0301 noir.md": "Saved on a Mac.",
            "docs/home.mdx": "---\nslug: /\n---\n",
            "pages/about.md": "# About",
            "static/KEYS": "",
        }
    )
    findings = project.findings("build", code=0)
    links = project.page("docs/next/guide/one").css("article li a")
    assert [link.attrs["href"] for link in links] == list(EXPECTED.values())
    assert [(f["file"], f["line"], f["versions"]) for f in findings if "gone.md" in f["message"]] == [
        ("docs/guide/one.md", len(EXPECTED), ["next"])
    ]


def test_identical_images_are_stored_once_and_downloads_keep_their_names(project):
    project.configure(dialect="docusaurus").write(
        {
            "docs/index.md": "![a](./a.png) [slides](files/My%20talk.pdf)",
            "docs/a.png": b"picture",
            "docs/unused.png": b"unused",
            "docs/files/My talk.pdf": b"slides",
            "versioned_docs/version-1.0/index.md": "![a](img/b.png)",
            "versioned_docs/version-1.0/img/b.png": b"picture",
        }
    )
    assert project.findings("build", code=0) == []
    files = snapshot(project.site)
    assert list(files.values()).count(b"picture") == 1
    assert b"unused" not in files.values()
    assert [name.rpartition("/")[2] for name, content in files.items() if content == b"slides"] == [
        "My talk.pdf"
    ]
    for version in ("next", "1.0", "latest"):
        source = project.page(version).css_first("article img").attrs["src"]
        assert (project.site / version / source).read_bytes() == b"picture"


def test_titles_and_labels_stay_text(project):
    title = '<script>alert("x")</script> & co'
    page = f"---\ntitle: '{title}'\ndescription: '\"><b>bold'\n---\nText"
    sidebars = {"docs": [{"type": "category", "label": title, "items": ["a", "b"]}]}
    project.configure(dialect="docusaurus").write(
        {"docs/a.md": page, "docs/b.md": "", "sidebars.json": sidebars}
    )
    project.run("build")
    assert project.page("next/a").css_first("article h1").text() == title
    assert project.page("next/a").css_first("meta[name=description]").attrs["content"] == '"><b>bold'
    for file in ("next/a/index.html", "next/b/index.html", "next/search/search_index.json"):
        assert "<script>alert" not in project.read(f"site/{file}")
