"""An edit within an article composes nothing, and still gives the bytes of a clean build."""

import random

import pytest

from support.project import snapshot

DIALECTS = ["mkdocs", "docusaurus"]
NAMES = ["index.md", "café au lait.md", "guide/b.md", "guide/b/c.md"]
FOLDERS = ["docs", "versioned_docs/version-1.0"]
PROSE = [
    *(
        "Plain words.",
        "Ünï 中文 😀",
        'A "quote", a \\\\ and `","text":"`',
        "- one\n- two",
        "```yaml\na: 1\n```",
    ),
    *("[Fine](#first)", "[Broken](#none)", "[Gone](gone.md)", "[Out](https://example.org/)", ""),
]


def page(chance, name):
    home = f"[Home]({'../' * name.count('/')}index.md#second)"
    prose = ["\n\n".join(chance.sample([*PROSE, home], 2)) for _ in range(3)]
    return "# Title\n\n{}\n\n## First\n\n{}\n\n## Second\n\n{}\n".format(*prose)


def rebuild(project, tmp_path):
    """Whether a version was composed."""
    clean = tmp_path / "clean"
    rebuilt = project.run("build", "--format", "json")
    assert rebuilt.stdout == project.run("build", "--format", "json", "--no-cache", "-d", clean).stdout
    assert snapshot(project.site) == snapshot(clean)
    return "Composing" in rebuilt.stderr


@pytest.mark.parametrize("dialect", DIALECTS)
def test_random_edits_to_the_prose(project, tmp_path, dialect):
    chance = random.Random(1)
    paths = [(folder, name) for folder in (*FOLDERS, "pages") for name in NAMES]
    project.configure({"markdown_extensions": ["pymdownx.superfences"]}, dialect=dialect, pages="pages")
    project.write({f"{folder}/{name}": page(chance, name) for folder, name in paths}).run("build")
    for _ in range(4):
        project.write({f"{folder}/{name}": page(chance, name) for folder, name in chance.sample(paths, 4)})
        assert not rebuild(project, tmp_path)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# One\n\nText", "# Two\n\nText"),
        ("# One\n\n## Part", "# One\n\n## Other"),
        ("---\ndescription: a\n---\n# One", "---\ndescription: b\n---\n# One"),
        ("---\nlayout: landing\n---\n# One\n\nA", "---\nlayout: landing\n---\n# One\n\nB"),
        ("---\nsearch: {exclude: true}\n---\n# One\n\nA", "---\nsearch: {exclude: true}\n---\n# One\n\nB"),
        ("# One\n\nA", '# One\n\n<p data-search-exclude="x">A</p>'),
    ],
    ids=["title", "heading", "front matter", "landing page", "not searched", "search attribute"],
)
def test_an_edit_that_shows_outside_the_article(project, tmp_path, dialect, old, new):
    project.configure(dialect=dialect).write({"docs/index.md": "# Home", "docs/a.md": old}).run("build")
    assert rebuild(project.write({"docs/a.md": new}), tmp_path)


@pytest.mark.parametrize(
    ("dialect", "include"),
    [("mkdocs", '--8<-- "docs/a.md"'), ("docusaurus", "import A from './a.md';\n\n<A/>")],
)
def test_an_edit_to_a_page_that_another_includes(project, tmp_path, dialect, include):
    project.configure({"markdown_extensions": ["pymdownx.snippets"]}, dialect=dialect)
    project.write({"docs/index.md": "# Home\n\nAlone", "docs/a.md": "Before"}).run("build")
    assert not rebuild(project.write({"docs/index.md": f"# Home\n\n{include}\n"}), tmp_path)
    rebuild(project.write({"docs/a.md": "After"}), tmp_path)
    assert "After" in project.page("next").css_first("article").text()


def test_a_template_that_reads_the_article(project, tmp_path):
    main = '{% extends "base.html" %}{% block announce %}{{ page and page.content | length }}{% endblock %}'
    project.configure({"theme": {"name": "material", "custom_dir": "theme"}})
    project.write({"theme/main.html": main, "docs/index.md": "# Home\n\nShort"}).run("build")
    assert rebuild(project.write({"docs/index.md": "# Home\n\nMuch longer"}), tmp_path)


def test_an_article_whose_text_stands_in_the_frame_too(project, tmp_path):
    project.configure({"copyright": "<p>Ours</p>"}).write({"docs/index.md": "Ours"}).run("build")
    assert rebuild(project.write({"docs/index.md": "Theirs"}), tmp_path)


def test_an_edit_that_changes_the_images(project, tmp_path):
    project.configure(dialect="docusaurus")
    project.write({"docs/index.md": "![](a.png)", "docs/a.png": b"a", "docs/b.png": b"b"}).run("build")
    assert rebuild(project.write({"docs/index.md": "![](b.png)"}), tmp_path)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_warning_about_a_diagram_follows_its_line(project, tmp_path, dialect):
    text = "# Home\n\nText\n\n![Life](diagram:missing)\n"
    project.configure(dialect=dialect).write({"docs/index.md": text})
    assert [finding["line"] for finding in project.findings("build")] == [5]
    project.write({"docs/index.md": text.replace("Text", "More\n\ntext")})
    assert [finding["line"] for finding in project.findings("build")] == [7]


def test_edits_to_many_pages_do_not_pile_up_in_the_cache(project, tmp_path):
    names = [f"docs/p{number}.md" for number in range(12)]
    project.configure(dialect="docusaurus").write(dict.fromkeys(names, "# Page")).run("build")
    runs = [project.write({name: f"# Page\n\n{name}"}).run("build").stderr for name in names]
    assert sum("Composing" in run for run in runs) == 1
