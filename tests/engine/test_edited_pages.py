"""After an edit the loop is asked for the edited pages alone, and the site is still that of a clean build."""

import random
import shutil

import pytest

from support.project import snapshot

DIALECTS = ["mkdocs", "docusaurus"]
NAMES = ["index.md", "a.md", "b é.md", "guide/c.md", "guide/d.md"]
CONFIG = {
    "markdown_extensions": ["attr_list", {"pymdownx.snippets": {"base_path": ["docs", "."]}}],
    "theme": {"name": "material", "features": ["navigation.footer"]},
}
INCLUDE = {
    "mkdocs": '--8<-- "{0}"',
    "docusaurus": "import Part from '@site/{0}';\n\n<Part/>",
}
INCLUDE_PAGE = {"mkdocs": '--8<-- "a.md"', "docusaurus": "import A from './a.md';\n\n<A/>"}


def start(project, dialect, files=None):
    pages = {f"docs/{name}": f"# Page {number}\n\nText.\n" for number, name in enumerate(NAMES)}
    release = {name.replace("docs", "versioned_docs/version-1.0"): text for name, text in pages.items()}
    others = {"docs/p.png": b"picture", "part.md": "Included", "static/logo.png": b"logo"}
    project.write(pages | release | others | (files or {}))
    project.configure(CONFIG, dialect=dialect, static="static").run("build")


def assert_equals_a_clean_build(project, tmp_path):
    clean = tmp_path / "clean"
    assert project.findings("build", code=0) == project.findings("build", "--no-cache", "-d", clean, code=0)
    assert snapshot(project.site) == snapshot(clean)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_no_other_page_is_rendered_again(project, tmp_path, dialect):
    start(project, dialect)
    rendered = project.root / ".cache/docstrata/documents/slots"
    shutil.rmtree(rendered)
    project.write({"docs/b é.md": '# Page 2\n\n## New\n\n`{"location":"a/"}` [link](a.md#gone)\n'})
    project.run("build")
    assert len(list(rendered.iterdir())) == 1
    assert_equals_a_clean_build(project, tmp_path)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("seed", [1, 2])
def test_random_edits_give_the_site_of_a_clean_build(project, tmp_path, dialect, seed):
    chance = random.Random(seed)
    start(project, dialect)
    # Each of these shows on other pages, or changes the version's files, findings or search entries.
    heads = ["---\ntitle: Given\n---", "---\nicon: material/star\n---", "Title: Plain", "# Renamed"]
    tails = ["![picture](/logo.png)", "![picture](p.png)", "[link](nowhere.md)", "```dot\ndigraph {\n```"]
    tails += [INCLUDE[dialect].format("part.md"), "## Heading", "More text."]
    for _ in range(6):
        number = chance.randrange(len(NAMES))
        blocks = [chance.choice(heads)] * (chance.random() < 0.3) + [f"# Page {number}"]
        blocks += chance.sample(tails, chance.randrange(3))
        project.write({f"docs/{NAMES[number]}": "\n\n".join(blocks) + "\n"})
        assert_equals_a_clean_build(project, tmp_path)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_edit_reaches_the_page_that_includes_the_edited_one(project, dialect):
    start(project, dialect, {"docs/index.md": f"# Home\n\n{INCLUDE_PAGE[dialect]}\n"})
    project.write({"docs/a.md": "# Page 1\n\nRewritten.\n"}).run("build")
    assert "Rewritten." in project.page("next").css_first("article").text()


def test_a_page_leaves_the_search_index_and_comes_back(project, tmp_path):
    start(project, "mkdocs")
    for text in ("# Page 1 {data-search-exclude}\n", "# Page 1\n\nBack.\n"):
        project.write({"docs/a.md": text})
        assert_equals_a_clean_build(project, tmp_path)


def test_a_template_of_the_site_sees_an_edit_to_another_page(project):
    main = '{% extends "base.html" %}{% block announce %}{{ page.next_page.content if page }}{% endblock %}'
    project.write({"docs/index.md": "# Home", "docs/z.md": "# Z\n\nBefore", "overrides/main.html": main})
    project.configure({"theme": {"name": "material", "custom_dir": "overrides"}}).run("build")
    project.write({"docs/z.md": "# Z\n\nAfter"}).run("build")
    assert "After" in project.page("next").css_first(".md-banner").text()


@pytest.mark.parametrize("hooks", [[], ["hook.py"]])
def test_a_finding_follows_its_link_when_an_edit_changes_no_page(project, hooks):
    config = {"hooks": hooks, "markdown_extensions": ["pymdownx.snippets"]}
    texts = {"docs/index.md": '# A\n\n[a](no.md)\n\n--8<-- "part.md"\n', "part.md": "B\n\n[b](nor.md)\n"}
    project.configure(config).write(texts | {"hook.py": ""}).run("build")
    for name, text in texts.items():
        project.write({name: text.replace("\n\n", "\n\n\n", 1)})
        assert {finding["file"]: finding["line"] for finding in project.findings("build")}[name] == 4


@pytest.mark.parametrize("toc", ["{}", "{permalink_title: 2027-01-01}"])
def test_many_new_pages_build_with_options_that_only_the_loop_can_follow(project, toc):
    extensions = f"[{{pymdownx.snippets: {{base_path: !relative }}}}, {{toc: {toc}}}]"
    config = f"site_name: S\nmarkdown_extensions: {extensions}\n"
    project.write({"mkdocs.yml": config, "docs/part.txt": "Included"})
    for edit in ("First", "Second"):
        pages = {f"docs/{number}.md": f'{edit} {number}\n\n--8<-- "part.txt"\n' for number in range(15)}
        project.write(pages).run("build")
        text = project.page("next/7").css_first("article").text()
        assert f"{edit} 7" in text
        assert "Included" in text


def test_a_finding_follows_an_entry_of_the_navigation_when_a_comment_moves_it(project):
    config = "site_name: S\nnav:\n  - index.md\n  - gone.md\n"
    project.write({"mkdocs.yml": config, "docs/index.md": "# A"}).run("build")
    project.write({"mkdocs.yml": "# A comment\n" + config})
    assert [finding["line"] for finding in project.findings("build")] == [5]


@pytest.mark.parametrize("hooks", [[], ["hook.py"]])
def test_the_history_sees_a_replaced_image_on_a_page_that_is_the_same(project, hooks):
    files = {"index.md": "# Home\n\n![picture](p.png)", "p.png": b"before"}
    project.write(
        {f"{folder}/{n}": c for folder in ("docs", "versioned_docs/version-1.0") for n, c in files.items()}
    )
    project.configure({"hooks": hooks}).write({"hook.py": ""}).run("build")
    assert "Changed pages" not in project.page("next/_changes").text()
    project.write({"docs/p.png": b"after"}).run("build")
    assert "Changed pages" in project.page("next/_changes").text()


def test_a_search_index_that_the_site_brings_itself_stays_as_it_is(project):
    own = {"docs/index.md": "# Home", "docs/search/search_index.json": '{"docs": []}\n'}
    project.configure({"plugins": []}).write(own).run("build")
    project.write({"docs/index.md": "# Home\n\nEdited."}).run("build")
    assert project.read("site/next/search/search_index.json") == '{"docs": []}\n'
