"""Each page's edit link leads to its own file, in its own version."""

import pytest

THEME = {"name": "material", "features": ["content.action.edit"]}
GITHUB = "https://github.com/org/repo"


def edit_link(project, url):
    button = project.page(url).css_first('a[rel="edit"]')
    return button and button.attributes["href"]


def write_site(project, config, **options):
    project.configure({"theme": THEME} | config, pages="src/pages", **options)
    pages = "docs/guide/a.md", "versioned_docs/version-1.0/old/a.md", "src/pages/about.md"
    return project.write(dict.fromkeys(pages, "# Title\n"))


@pytest.mark.parametrize(
    ("config", "link"),
    [
        ({"repo_url": GITHUB}, GITHUB + "/edit/master/{}"),
        (
            {"edit_uri": "https://git.example.org/r/-/edit/main/docs"},
            "https://git.example.org/r/-/edit/main/{}",
        ),
        ({"repo_url": GITHUB, "edit_uri": "?path=/docs/"}, GITHUB + "?path=/{}"),
        (
            {"repo_url": GITHUB, "edit_uri_template": "src/main/docs/{path}?mode=edit"},
            GITHUB + "/src/main/{}?mode=edit",
        ),
        ({"repo_url": GITHUB, "edit_uri_template": "?file=docs%2F{path!q}"}, None),
    ],
)
def test_forms_of_edit_uri(project, config, link):
    write_site(project, config).run("build")
    files = {
        "next/guide/a": "docs/guide/a.md",
        "1.0/old/a": "versioned_docs/version-1.0/old/a.md",
        "latest/old/a": "versioned_docs/version-1.0/old/a.md",
        "about": "src/pages/about.md",
    }
    for url, file in files.items():
        assert edit_link(project, url) == (
            link.format(file) if link else f"{GITHUB}?file={file.replace('/', '%2F')}"
        )


@pytest.mark.parametrize(("dialect", "hooks"), [("docusaurus", []), ("mkdocs", []), ("mkdocs", ["hook.py"])])
def test_versions_from_git_link_to_their_own_ref(project, dialect, hooks):
    config = {"repo_url": GITHUB, "edit_uri": "edit/main/docs/", "hooks": hooks}
    write_site(project, config, dialect=dialect).write(
        {"hook.py": "", "docs/c#.md": "---\nslug: sharp\n---\n# C\n"}
    )
    project.commit()
    project.git("tag", "v0.8")
    project.git("branch", "release/0.9")
    write_site(
        project, config, dialect=dialect, versions={"0.8": {"ref": "v0.8"}, "0.9": {"ref": "release/0.9"}}
    )
    project.run("build")
    assert edit_link(project, "0.9/guide/a") == f"{GITHUB}/edit/release/0.9/docs/guide/a.md"
    assert edit_link(project, "0.8/guide/a") == f"{GITHUB}/blob/v0.8/docs/guide/a.md"
    assert edit_link(project, "1.0/old/a") == f"{GITHUB}/edit/main/versioned_docs/version-1.0/old/a.md"
    sharp = "next/" + ("sharp" if dialect == "docusaurus" else "c#")
    assert edit_link(project, sharp) == f"{GITHUB}/edit/main/docs/c%23.md"


def test_no_link_where_edit_uri_does_not_reach_the_file(project):
    write_site(project, {"edit_uri": "https://github.com/org/only-the-pages/edit/main/"}).run("build")
    assert edit_link(project, "next/guide/a") == "https://github.com/org/only-the-pages/edit/main/guide/a.md"
    assert edit_link(project, "1.0/old/a") is None
