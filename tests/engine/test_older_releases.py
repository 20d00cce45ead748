"""Today's theme and plugins on releases that were written before them."""

import os

from docstrata.engine.forks import INSTALLED_THEME

from support.project import snapshot


def install(project, entry_points, files):
    files |= {
        "own-1.dist-info/METADATA": "Name: own\nVersion: 1",
        "own-1.dist-info/entry_points.txt": entry_points,
    }
    project.write({f"packages/{name}": text for name, text in files.items()})
    paths = [str(project.root / "packages"), os.environ.get("PYTHONPATH")]
    return {"PYTHONPATH": os.pathsep.join(filter(None, paths))}


def test_the_blog_writes_nothing_into_a_release(project):
    post = "---\ndate: 2024-01-02\n---\n# Hello"
    project.write({"docs/blog/index.md": "# Blog", "docs/blog/posts/hello.md": post})
    project.write({"docs/index.md": "", "versioned_docs/version-1/index.md": ""})
    project.configure({"plugins": ["search", "blog"]}).run("build", "--strict")
    assert list(snapshot(project.root / "versioned_docs")) == ["version-1/index.md"]
    assert (project.site / "next/blog/2024/01/02/hello/index.html").is_file()


def test_a_release_gets_only_the_redirects_that_fit_it(project):
    maps = {
        "kept.md": "index.md",
        "early.md": "index.md#top",
        "late.md": "new.md",
        "far.md": "https://example.org/",
    }
    project.write({"docs/index.md": "", "docs/new.md": ""})
    project.write({"versioned_docs/version-1/index.md": "", "versioned_docs/version-1/kept.md": ""})
    project.configure({"plugins": [{"redirects": {"redirect_maps": maps}}]}).run("build")

    def redirected(version):
        pages = (project.site / version).glob("*/index.html")
        return {page.parent.name for page in pages if "Redirecting" in page.read_text()}

    assert redirected("next") == {"kept", "early", "late", "far"}
    assert redirected("1") == {"early", "far"}


def test_a_theme_made_from_material_has_the_selector_and_keeps_its_looks(project):
    settings = f"extends: {INSTALLED_THEME}\npalette: {{primary: teal}}"
    theme = {"own/__init__.py": "", "own/mkdocs_theme.yml": settings}
    env = install(project, "[mkdocs.themes]\nown = own", theme)
    project.configure({"theme": "own"}).write({"docs/index.md": ""}).run("build", env=env)
    page = project.page("next")
    assert page.css_first("script[src$='docstrata/start.js']")
    assert page.body.attributes["data-md-color-primary"] == "teal"


def test_a_snippet_above_the_pages_is_frozen_under_a_relative_base(project):
    options = "{base_path: !relative , restrict_base_path: false, check_paths: true}"
    project.write({"mkdocs.yml": f"site_name: S\nmarkdown_extensions:\n  - pymdownx.snippets: {options}"})
    project.write({"docs/guide/a.md": '--8<-- "../../notes.md"', "notes.md": "Then"}).run(
        "version", "add", "1"
    )
    project.write({"notes.md": "Now"}).run("build")
    assert project.page("1/guide/a").css_first("article > p").text() == "Then"
    assert project.page("next/guide/a").css_first("article > p").text() == "Now"
