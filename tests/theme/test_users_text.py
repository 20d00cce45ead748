"""Text from settings and front matter stays text in every file of the site."""

import json
from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

TEXT = """a"b' data-broke="1"><broke></title></script>&amp;"""
ATTRIBUTE = 'a" data-broke="1'
"""For what MkDocs takes as HTML, such as a description: it may hold tags, but must not end an attribute."""
URL = f"https://example.org/?q={TEXT}"


def page(**front_matter):
    fields = "".join(f"{key}: {json.dumps(value)}\n" for key, value in front_matter.items())
    return f"---\n{fields}---\n\nText.\n"


@pytest.mark.parametrize("dialect", ["mkdocs", "docusaurus"])
def test_no_text_becomes_markup(project, dialect):
    link = {"label": TEXT, "href": URL}
    config = {
        "site_description": ATTRIBUTE,
        "site_author": ATTRIBUTE,
        "theme": {
            "name": "material",
            "social_image": URL,
            "features": ["navigation.footer", "navigation.path"],
        },
        "extra": {"words": {"en": {"What changed in {0}": TEXT, "All versions": TEXT, "Menu": TEXT}}},
    }
    options = {
        "navbar": [link, {"label": TEXT, "items": [link, {"label": "In", "href": f"/next/?{TEXT}"}]}],
        "footer": [{"title": TEXT, "items": [link, {"label": TEXT}]}],
        "versions": {"1.0": {"title": TEXT}},
        "redirects": {"/out": URL, "/in": f"/next/#{TEXT}"},
        "mermaid_url": URL,
    }
    files = {"versioned_docs/version-1.0/index.md": "# Old\n", "docs/index.md": "# Home\n"}
    if dialect == "mkdocs":
        files["docs/a.md"] = page(description=ATTRIBUTE, author=ATTRIBUTE, keywords=TEXT, image=URL)
        config["nav"] = ["index.md", "a.md", {"Out": f"https://example.org/?{ATTRIBUTE}"}]
    else:
        texts = dict.fromkeys(("title", "description", "sidebar_label", "author"), TEXT)
        category = {
            "type": "category",
            "label": TEXT,
            "link": {"type": "generated-index", "description": TEXT},
        }
        files |= {
            "docs/a.md": page(**texts, keywords=[TEXT], image=URL, custom_edit_url=URL),
            "blog/2024-01-01-a.md": page(**texts, tags=[TEXT]),
            "sidebars.json": {"main": ["index", {**category, "items": ["a", {"type": "link", **link}]}]},
        }
        options |= {"blog": {"title": TEXT, "description": TEXT, "feeds": {"title": TEXT}}}
        options |= {"languages": {"en": TEXT, "de": TEXT}}
    project.write(files).configure(config, dialect=dialect, **options).run("build")
    for file in project.site.rglob("*.html"):
        broken = LexborHTMLParser(file.read_bytes()).css("broke, [data-broke]")
        assert [node.html[:200] for node in broken] == [], file
    for file in project.site.rglob("*.xml"):
        assert not ElementTree.parse(file).findall(".//{*}broke")
    first = project.page("next").css_first("a.ds-bar__item")
    assert (first.text(), first.attributes["href"]) == (TEXT, URL.replace('"', "%22"))
