"""What search engines and language models read, and how little of it an edit changes."""

import re
from urllib.parse import urljoin

import pyromark
import pytest
from selectolax.lexbor import LexborHTMLParser

from support import reading
from support.project import snapshot

ROOT = "https://example.org" + reading.BASE


def test_canonical_urls_sitemap_and_open_graph(every_site):
    project = every_site.project
    homes = {"1.0/design/states": "latest/ref/states", "1.0/guide/cron": "1.1/guide/cron"}
    listed = re.findall("<loc>(.*?)</loc>", project.read("site/sitemap.xml"))
    for page, home in homes.items():
        assert (
            project.page(f"docs/{page}").css_first("[rel=canonical]").attrs["href"] == f"{ROOT}docs/{home}/"
        )
        assert f"{ROOT}docs/{home}/" in listed
    assert not [url for url in listed if "/1.0/" in url or "/2.0/" in url]
    page = project.page("docs/1.1/guide/queues")
    tags = {
        tag.attrs.get("property") or tag.attrs.get("name"): tag.attrs.get("content")
        for tag in page.css("meta")
    }
    assert tags["description"] == tags["og:description"] == 'Share a "cluster" & more'
    assert (tags["og:title"], tags["og:image"]) == ("Queues", ROOT + "img/card.png")
    assert tags["og:url"] == ROOT + "docs/latest/guide/queues/"


def test_llms_txt_leads_to_markdown_whose_links_work(every_site):
    project = every_site.project
    pages = re.findall(r"\]\((\S+?\.md)\)", project.read("site/docs/1.1/llms.txt"))
    assert len(pages) == 8
    links = [
        urljoin(url, link).removeprefix(ROOT)
        for url in pages
        for link in re.findall(r"\]\((\S+?)\)", project.read("site/" + url.removeprefix(ROOT)))
    ]
    assert "docs/1.1/design/states/" in links
    assert all((project.site / link).exists() for link in links)
    assert ROOT + "docs/latest/ref/states/index.md" in project.read("site/llms.txt")


MARKDOWN = r"""# Title

Text with **bold**, *slant*, `a|b`, ``a ` tick``, \*stars\*, snake_case, \_under\_ and \<angle> &amp;amp; [brackets].

1\. No list

\# No heading

3. three
   - nested

     ```go
     x := "```"
     ```
4. four

> Quoted\
> twice

| A | B |
|---|---|
| `x` | a \| b |

![Alt text](https://example.org/a.png) [Out](<https://example.org/a(1)>)
"""


def test_the_markdown_renders_as_its_source_does(project):
    project.write({"docs/index.md": MARKDOWN}).configure(dialect="docusaurus").run("build")

    def shown(text):
        body = LexborHTMLParser(pyromark.html(text, options=pyromark.Options.ENABLE_TABLES)).body
        return " ".join(body.html.replace("%28", "(").replace("%29", ")").split())

    assert shown(project.read("site/next/index.md")) == shown(MARKDOWN)


@pytest.mark.parametrize(
    ("dialect", "page"),
    [
        (
            "docusaurus",
            'import Part from "./_part.md"\n\n<Tabs><TabItem value="Linux">\n\n<Part/>\n\n</TabItem></Tabs>\n\n'
            ":::tip Mind\nThe gap\n:::\n",
        ),
        ("mkdocs", '=== "Linux"\n\n    --8<-- "docs/_part.md"\n\n!!! tip "Mind"\n\n    The gap\n'),
    ],
)
def test_partials_tabs_and_admonitions_become_plain_markdown(project, dialect, page):
    project.write(
        {"docs/index.md": "# Home\n\n" + page, "docs/_part.md": "See [b](b.md).\n", "docs/b.md": "# B\n"}
    )
    extensions = ["admonition", "pymdownx.snippets", {"pymdownx.tabbed": {"alternate_style": True}}]
    project.configure({"markdown_extensions": extensions}, dialect=dialect).run("build")
    assert (
        project.read("site/next/index.md")
        == "# Home\n\n**Linux**\n\nSee [b](b/).\n\n> **Mind**\n>\n> The gap\n"
    )


def test_an_unlisted_page_is_suggested_nowhere(project):
    secret = "---\nunlisted: true\n---\n# Surprise\n"
    project.write({"docs/a.md": "# A\n", "docs/b.md": secret, "versioned_docs/version-1/a.md": "# A\n"})
    project.configure(dialect="docusaurus").run("build")
    showing = [path for path, content in snapshot(project.site).items() if b"Surprise" in content]
    assert showing == ["next/b/index.html", "next/b/index.md"]


def test_an_edit_and_a_release_leave_other_versions_alone(project):
    reading.configure(project.write(reading.sources()), "docusaurus")

    def build(**env):
        project.run("build", env=env)
        return snapshot(project.site)

    def changed(before, after):
        return [path for path in after if before.get(path) != after[path]]

    first = build()
    project.write({"docs/guide/retries.md": "# Retries\n\nA job runs twice.\n"})
    edited = changed(first, second := build())
    assert len(edited) <= 8
    assert all(path.startswith(("docs/next/", "docs/_history/")) for path in edited)
    project.run("build", "--no-cache", "-d", "plain", env={"DOCSTRATA_PLAIN_TEMPLATES": "1"})
    assert changed(second, snapshot(project.root / "plain")) == []
    project.run("version", "add", "3.0")
    assert not [path for path in changed(second, build()) if path.startswith(("docs/1.", "docs/2.0"))]
