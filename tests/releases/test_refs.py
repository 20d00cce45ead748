"""Versions built from git."""

from support.publishing import Remote

HOOK = "def on_page_markdown(markdown, **_):\n    return markdown.replace('Secret', 'Hidden')\n"


def test_a_tag_gives_its_own_pages_navigation_and_includes_in_a_shallow_clone(project):
    old = {
        "manual/index.md": '# Old\n\n--8<-- "README.md"',
        "README.md": "Old words",
        "NEWS.md": "# Old news",
    }
    project.write(
        old
        | {
            "base.yml": "nav: [Old title: index.md]\nmarkdown_extensions: [pymdownx.snippets]",
            "mkdocs.yml": "INHERIT: base.yml\ndocs_dir: manual\n",
        }
    )
    (project.root / "manual/news.md").symlink_to("../NEWS.md")
    project.commit()
    project.git("tag", "-am", "One", "v1.0")
    project.git("rm", "-rq", "manual", "base.yml")
    config = {"nav": [{"New title": "index.md"}], "copyright": "Today's footer"}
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


def test_a_hook_that_a_ref_lacks_runs_in_it_all_the_same(project):
    project.configure().write({"docs/index.md": "# Secret\n"}).commit()
    project.git("tag", "v1.0")
    project.configure({"hooks": ["hide.py"]}).write({"hide.py": HOOK}).commit()
    assert "v1.0 lacks hide.py" in project.run("version", "add", "1.0", "--ref", "v1.0").stderr
    project.run("build", "--only", "1.0")
    assert project.page("1.0").css_first("h1").text().strip() == "Hidden"
