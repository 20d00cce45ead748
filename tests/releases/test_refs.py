"""Versions built from git, and releases whose pages come from the project's code."""

import pytest

from support.publishing import Remote

SNIPPETS = {"markdown_extensions": ["pymdownx.snippets"]}
HOOK = """
def on_page_markdown(markdown, **_):
    import product
    return markdown.replace("LIMIT", product.LIMIT)
"""


def test_a_tag_gives_its_own_pages_navigation_and_includes_in_a_shallow_clone(project):
    old = {
        "manual/index.md": '# Old\n\n--8<-- "README.md"',
        "README.md": "Old words",
        "NEWS.md": "# Old news",
    }
    project.write(
        old
        | {"base.yml": "nav: [Old title: index.md]", "mkdocs.yml": "INHERIT: base.yml\ndocs_dir: manual\n"}
    )
    (project.root / "manual/news.md").symlink_to("../NEWS.md")
    project.commit()
    project.git("tag", "-am", "One", "v1.0")
    project.git("rm", "-rq", "manual", "base.yml")
    config = SNIPPETS | {"nav": [{"New title": "index.md"}], "copyright": "Today's footer"}
    project.configure(config, versions={"1.0": {"ref": "v1.0"}})
    project.write({"docs/index.md": "# New", "README.md": "New words", "NEWS.md": "# New news"})

    clone = Remote(project).clone("shallow", "--depth=1")
    clone.run("build")
    text = clone.page("1.0").text()
    assert "Old words" in text and "Old title" in text and "Today's footer" in text
    assert "Old news" in clone.page("latest/news").text()
    assert clone.git("rev-list", "--count", "HEAD") == "1"

    next(clone.root.glob(".cache/docstrata/commits/*/README.md")).write_text("Damaged")
    clone.write({"mkdocs.yml": clone.read("mkdocs.yml").replace("Today's", "Tomorrow's")}).run("build")
    assert "Old words" in clone.page("1.0").text()


def test_publishing_follows_a_release_branch(project):
    project.configure(dialect="docusaurus").write({"docs/a.md": "# First", "sidebars.json": {"main": ["a"]}})
    remote = Remote(project)
    project.git("push", "-q", "origin", "main:release/1.x")
    clone = remote.clone("ci", "--depth=1")
    clone.run("version", "add", "1.x", "--ref", "release/1.x")
    clone.run("publish", "--push")
    project.write({"docs/a.md": "# Second"}).commit()
    project.git("push", "-q", "origin", "main:release/1.x")
    clone.run("publish", "--push")
    assert "Second" in remote.show("1.x/a/index.html") and "Second" not in remote.show("next/a/index.html")


def test_refs_that_cannot_be_built_are_named(project):
    project.configure().write({"docs/index.md": "# Home"})
    (project.root / "docs/outside.md").symlink_to("../../outside.md")
    project.commit()
    project.git("tag", "linked")
    project.git("rm", "-rq", "docs")
    project.commit()
    project.git("tag", "empty")
    project.write({"docs/index.md": "# Home"})
    for ref, cause in [
        ("linked", "leads out of that commit"),
        ("empty", "has no folder docs"),
        ("--all", "no tag"),
    ]:
        assert cause in project.run("version", "add", "1.0", f"--ref={ref}", code=1).output
    assert not project.git("diff", "mkdocs.yml")


@pytest.fixture
def todays_code(project):
    project.configure({"hooks": ["hook.py"]}, reads_code=["hook.py"])
    project.write(
        {"hook.py": HOOK, "docs/index.md": "# Home\n\nUp to LIMIT.", ".gitignore": "__pycache__\nsite"}
    )
    project.write({"src/product/__init__.py": "LIMIT = 'ten'"})
    return {"PYTHONPATH": str(project.root / "src")}


def test_a_release_is_built_with_its_own_code_and_then_keeps_its_bytes(project, todays_code):
    remote = Remote(project)
    project.write({"src/product/__init__.py": "LIMIT = 'eleven'"})
    assert "commit src/product/__init__.py first" in project.run("version", "add", "1.0", code=1).output
    project.commit()
    project.run("version", "add", "1.0")
    project.write({"src/product/__init__.py": "LIMIT = 'a hundred'"}).commit()
    project.run("publish", "--push", env=todays_code)
    assert "Up to eleven" in remote.show("1.0/index.html") and "Up to a hundred" in remote.show(
        "next/index.html"
    )
    assert "up to date" in project.run("publish", "--push", env=todays_code).stderr
    assert "https://docs.example.org/latest/" in remote.show("sitemap.xml")

    project.write({"mkdocs.yml": project.read("mkdocs.yml") + "copyright: A new footer\n"})
    project.run("publish", "--push", env=todays_code)
    assert "next/index.html" in remote.changed()
    assert not [path for path in remote.changed() if path.startswith(("1.0/", "latest/"))]


def test_a_release_whose_code_is_unknown_is_refused(project, todays_code):
    project.write({"versioned_docs/version-1.0/index.md": "Up to LIMIT."})
    assert "ref: TAG" in project.run("build", env=todays_code, code=1).output
