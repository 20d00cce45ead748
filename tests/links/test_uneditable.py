"""Links in versions that nobody can edit: those from a tag, and those that mike published."""

import random

import pytest
import yaml

from docstrata.core.edits import replace_spans
from docstrata.site.link_replacements import Replacement, Replacements
from docstrata.site.link_rewrites import Rewrite, restoring_edits

from support.project import Project
from support.publishing import run_tool
from support.servers import Web, page, redirect

OLD_HOME = """\
# Home

[moved](http://h.test/page#part) [chat](https://chat.test/room/1) [dead](http://h.test/gone) [anchor](a.md#Part)
[own site](https://docs.example.org/1.0/a/#PART)

`http://h.test/page#part` and, as text, http://h.test/text
"""
HOME = "# Home\n\n[moved](http://h.test/page#part) [kept](/1.0/a/#part) [typo](/1.0/b/)\n"
ROUTES = {
    "http://h.test/page": redirect("https://h.test/page"),
    "http://h.test/text": redirect("https://h.test/text"),
    "https://h.test/page": page('<h1 id="part">A</h1>'),
    "https://h.test/text": page(),
    "https://chat.test/room/1": page(),
}


@pytest.fixture
def site(tmp_path):
    """Version 1.0 is only on mike's branch, 2.0 comes from a tag, and `next` has sources."""
    project = Project(tmp_path / "project")
    project.write({"mkdocs.yml": "site_name: Old\ntheme: {name: material}\n"})
    project.write({"docs/index.md": OLD_HOME, "docs/a.md": "# A\n\n## Part\n"}).commit()
    project.git("tag", "v2.0")
    run_tool(project, "mike", "deploy", "1.0")
    project.configure(versions={"2.0": {"ref": "v2.0"}}, links={"retry_delay": 0})
    return project.write({"docs/index.md": HOME, ".gitignore": "site\n"})


def replacements(project):
    return yaml.safe_load(project.read("mkdocs.yml"))["plugins"][-1]["docstrata"]["links"]["replace"]


def test_moved_urls_are_fixed_in_every_version_and_other_faults_are_one_note(site, tmp_path):
    with Web(tmp_path, ROUTES) as web:
        found = site.findings("links", "fix", "--external", "--write", code=1, env=web.env())
        assert sorted((f["message"], f["severity"], f["rule"], f["versions"]) for f in found) == [
            ("broken link /1.0/b/: no such page", "error", "broken-link", ["next"]),
            ("broken link a.md#Part: no such anchor", "note", "broken-anchor", ["2.0"]),
            ("broken link a/#Part: no such anchor", "note", "broken-anchor", ["1.0"]),
            (
                "broken link https://docs.example.org/1.0/a/#PART: no such anchor",
                "note",
                "rewritten",
                ["2.0", "1.0"],
            ),
            ("dead link http://h.test/gone: HTTP 404", "note", "dead-link", ["2.0", "1.0"]),
            ("http://h.test/page#part has moved", "note", "rewritten", ["2.0", "1.0"]),
            ("http://h.test/page#part has moved", "note", "rewritten", ["next"]),
            ("http://h.test/text has moved", "note", "moved-link", ["2.0"]),
        ]
        assert replacements(site) == {
            "https://docs.example.org/1.0/a/#PART": "https://docs.example.org/1.0/a/#part",
            "http://h.test/page#part": "https://h.test/page#part",
        }
        assert "Nothing to rewrite" in site.run("links", "fix", "--external", code=1, env=web.env()).stderr

    site.run("links", "replace", "https://chat.test/room", "https://talk.test/r", "--prefix", "--write")
    site.run("links", "replace", "https://talk.test/r/1", "https://talk.test/main", "--write")
    again = site.run(
        "links", "replace", "https://chat.test/room", "https://talk.test/r", "--prefix", "--write"
    )
    assert "Nothing to rewrite" in again.stderr
    site.commit()
    site.run("publish")
    for version in ("1.0", "2.0"):
        html = site.git("show", f"gh-pages:{version}/index.html")
        assert '<a href="https://h.test/page#part"' in html
        assert '<a href="https://talk.test/main"' in html
        assert "<code>http://h.test/page#part</code>" in html


def test_a_wrong_entry_names_its_line(project):
    project.configure(links={"replace": {"a.md": "b.md"}}).write({"docs/index.md": "# Home\n"})
    (finding,) = project.findings("build", code=2)
    assert (finding["line"], "must be a full URL" in finding["message"]) == (10, True)


CHANGED = [
    '<a href="@">old</a>',
    "<A title='a > b' HREF='@'>old</A>",
    "<a href=@>minified</a>",
    '<img srcset="a,b.png 1x, @ 2x">',
    '<p style="background: url(&quot;@&quot;)">',
    '<script src="@"></script>',
]
UNCHANGED = [
    "<p>@ größe</p>",
    '<!-- <a href="@"> -->',
    "<script>let a = '<a href=\"@\">'</script>",
    '<code>&lt;a href="@"&gt;</code>',
    '<textarea><a href="@"></textarea>',
    """<a title='href="@"' href="@/longer">""",
    '<link rel="canonical" href="@">',
]


@pytest.mark.parametrize("seed", range(5))
def test_only_links_change_and_every_rewrite_can_be_undone(seed):
    def finished(html, new):
        rewrite = Rewrite("1", Replacements((Replacement("https://old.test/?a&b", new),)), ())
        return replace_spans(html, rewrite.edits(html))

    rng = random.Random(seed)
    for _ in range(50):
        pieces = rng.choices(CHANGED + UNCHANGED, k=8)
        html = "".join(pieces).replace("@", "https://old.test/?a&amp;b")
        once = finished(html, 'https://new.test/"><b>')
        assert once.count("https://new.test/%22&gt;&lt;b&gt;") == sum(piece in CHANGED for piece in pieces)
        assert finished(once, "https://newer.test/") == finished(html, "https://newer.test/")
        assert replace_spans(once, restoring_edits(once)) == html
