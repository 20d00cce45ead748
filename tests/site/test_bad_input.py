"""Each fault gets its file, line and cause."""

import sys

import pytest

from support.project import snapshot

DOCUSAURUS = "site_name: S\nplugins:\n  - docstrata:\n      dialect: docusaurus\n"
SNIPPETS = "site_name: S\nmarkdown_extensions:\n  - pymdownx.snippets: {check_paths: true, restrict_base_path: false}\n"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 30)
)
CASES = {
    "YAML": ({"mkdocs.yml": "site_name: S\nnav: [a\nb: c: d\n"}, 2, "mkdocs.yml", 3, "broken YAML"),
    "YAML tag": ({"docs/a.md": "---\na: 1\nb: !!bool maybe\n---\n"}, 1, "docs/a.md", 3, "does not fit its tag"),
    "last comma": ({"versions.json": '[\n"1.0",\n]'}, 1, "versions.json", None, "comma"),
    "features": ({"mkdocs.yml": "site_name: S\ntheme:\n  name: material\n  features: 1"}, 2, "mkdocs.yml", 4, "a list"),
    "unknown setting": ({"mkdocs.yml": DOCUSAURUS + "      prefx: a\n"}, 2, "mkdocs.yml", 5, "prefx"),
    "prefix": ({"mkdocs.yml": DOCUSAURUS + "      prefix: ../up\n"}, 2, "mkdocs.yml", 5, "plain path"),
    "plugin": ({"mkdocs.yml": "site_name: S\nplugins:\n  - absent\n"}, 2, "mkdocs.yml", 3, "not installed"),
    "extension": ({"mkdocs.yml": "site_name: S\nmarkdown_extensions:\n  - absent\n"}, 2, "mkdocs.yml", 3, "absent"),
    "front matter": ({"docs/a.md": "---\nid: a\ntitle: a: b\n---\n"}, 1, "docs/a.md", 3, "broken YAML"),
    "aliases": ({"docs/a.md": f"---\n{LAUGHS}---\n"}, 1, "docs/a.md", 1, "limit"),
    "deep YAML": ({"docs/a.md": f"---\na: {'[' * 100_000}\n---\n"}, 1, "docs/a.md", 2, "limit"),
    "huge page": ({"docs/a.md": b"word " * 2_100_000}, 1, "docs/a.md", 1, "limit of 10 MB"),
    "encoding": ({"docs/a.md": "# A\n\ncafé".encode("latin-1")}, 1, "docs/a.md", 3, "not UTF-8"),
    "one URL": ({"docs/a.md": "", "docs/a/index.md": ""}, 1, "docs/a/index.md", 1, "same URL"),
    "letter case": ({"docs/a.md": "", "docs/A/index.md": ""}, 1, "docs/a.md", 1, "letter case"),
    "frozen": ({"versioned_docs/version-1/.frozen/nav.yml": "INHERIT: ../../../../secret.md"}, 2, "versioned_docs/version-1/.frozen/nav.yml", 1, "INHERIT"),
    "no folder": ({"versions.json": '[\n"1.0"\n]'}, 1, "versions.json", 2, "no folder"),
    "version name": ({"versions.json": '["../../x"]'}, 1, "versions.json", 1, "cannot name a version"),
    "sidebars": ({"mkdocs.yml": DOCUSAURUS, "sidebars.json": '{\n"a": [,]}'}, 1, "sidebars.json", 2, "JSON"),
    "no page": ({"mkdocs.yml": DOCUSAURUS, "sidebars.json": '{"a": [\n"gone"]}'}, 1, "sidebars.json", 2, "gone"),
    "slug": ({"mkdocs.yml": DOCUSAURUS, "docs/a.md": "---\nslug: ../../x\n---\n"}, 1, "docs/a.md", 2, "leads out"),
    "self-import": (
        {
            "mkdocs.yml": DOCUSAURUS,
            "docs/a.md": "import P from './_p.md';\n\n<P/>",
            "docs/_p.md": "import P from './_p.md';\n\n<P/>",
        },
        1, "docs/_p.md", None, "itself",
    ),
    "import": (
        {"mkdocs.yml": DOCUSAURUS, "docs/a.md": "Hi\n\nimport P from '../../secret.md';\n\n<P/>"},
        1, "docs/a.md", 3, "outside the project",
    ),
    "image": ({"mkdocs.yml": DOCUSAURUS, "docs/a.md": "Hi\n\n![](../../secret.md.png)"}, 1, "docs/a.md", 3, "outside"),
    "snippet": ({"mkdocs.yml": SNIPPETS, "docs/a.md": 'Hi\n\n--8<-- "../secret.md"'}, 1, "docs/a.md", 3, "outside"),
    "git's folder": (
        {"mkdocs.yml": SNIPPETS, "sub/.git/config": "token", "docs/a.md": '--8<-- "sub/.git/config"'},
        1, "docs/a.md", 1, "outside",
    ),
    "no snippet": ({"mkdocs.yml": SNIPPETS, "docs/a.md": 'Hi\n\n--8<-- "gone.md"'}, 1, "docs/a.md", 3, "gone.md"),
    "template": (
        {"mkdocs.yml": "site_name: S\ntheme: {name: material, custom_dir: o}", "o/main.html": "\\\n{% if %}"},
        1, "o/main.html", 2, "TemplateSyntaxError",
    ),
    "hook": (
        {"mkdocs.yml": "site_name: S\nhooks: [h.py]", "h.py": "def on_nav(*_, **__):\n    1 / 0"},
        1, "h.py", 2, "ZeroDivisionError",
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_a_fault_is_named(project, tmp_path, case):
    files, code, file, line, cause = CASES[case]
    for name in ("secret.md", "secret.md.png"):
        (tmp_path / name).write_text("Secret")
    project.configure().write({"docs/index.md": "# Home"} | files)
    (finding,) = project.findings("build", code=code)
    assert (finding["file"], finding["line"]) == (file, line or finding["line"])
    assert cause in finding["message"]
    assert not project.site.exists()


@pytest.mark.parametrize(("target", "cause"), [("../..", "outside"), (".", "holds it"), ("gone", "no file")])
def test_a_symlink_must_lead_to_a_source(project, target, cause):
    project.configure().write({"docs/index.md": "# Home"})
    (project.root / "docs/link").symlink_to(target)
    (finding,) = project.findings("build", code=1)
    assert finding["file"] == "docs/link"
    assert cause in finding["message"]


def test_a_symlink_within_the_project_is_followed(project):
    project.configure().write({"README.md": "# From the top", "docs/a.md": ""})
    (project.root / "docs/index.md").symlink_to("../README.md")
    project.run("build")
    assert project.page("next").css_first("article h1").text() == "From the top"


@pytest.mark.parametrize("dialect", ["mkdocs", "docusaurus"])
def test_a_bom_and_crlf_change_nothing(project, tmp_path, dialect):
    page = "---\ntitle: Café\n---\n## One\n\n```py\na = 1\n```\n\n"
    page += '--8<-- "docs/_p.md"\n' if dialect == "mkdocs" else "import P from './_p.md';\n\n<P/>\n"
    files = {"docs/a.md": page, "docs/_p.md": "## Part\n", "versioned_docs/version-1/a.md": page}
    files |= {
        "versioned_docs/version-1/_p.md": "## Old\n",
        "versions.json": ["1"],
        "sidebars.json": {"s": ["a"]},
    }
    files["overrides/main.html"] = '{% extends "base.html" %}\n'
    config = {
        "markdown_extensions": ["pymdownx.snippets"],
        "theme": {"name": "material", "custom_dir": "overrides"},
    }
    project.configure(config, dialect=dialect).write(files)
    project.run("build", "-d", tmp_path / "clean")
    saved = {name: (project.root / name).read_bytes() for name in [*files, "mkdocs.yml"]}
    project.write({name: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") for name, data in saved.items()}).run(
        "build"
    )
    assert snapshot(project.site) == snapshot(tmp_path / "clean")


def test_a_virtual_environment_among_the_pages_is_no_fault(project):
    project.configure().write({"docs/index.md": "# Home", "docs/.venv/bin/activate": ""})
    (project.root / "docs/.venv/bin/python").symlink_to(sys.executable)
    assert project.findings("build", code=0) == []


def test_pages_beside_the_folder_of_the_settings_need_no_git(project):
    project.write({"config/mkdocs.yml": "site_name: S\ndocs_dir: ../docs", "docs/index.md": "# Home"})
    assert project.findings("build", "-f", "config/mkdocs.yml", code=0) == []


@pytest.mark.parametrize("dialect", ["mkdocs", "docusaurus"])
def test_files_that_differ_only_in_letter_case_get_a_warning(project, dialect):
    project.configure(dialect=dialect).write({"docs/index.md": "", "docs/A.png": b"A", "docs/a.png": b"a"})
    if (project.root / "docs/A.png").read_bytes() == b"a":
        pytest.skip("this disk ignores letter case")
    (finding,) = project.findings("build", code=0)
    assert (finding["file"], finding["rule"]) == ("docs/a.png", "letter-case")


@pytest.mark.parametrize(
    ("text", "mend"), [("nav:\n\t- a.md", "tabs"), ("site_name:\xa0S\nnav: []", "no-break")]
)
def test_white_space_that_breaks_yaml_is_named(project, text, mend):
    (finding,) = project.write({"mkdocs.yml": text.encode()}).findings("build", code=2)
    assert mend in finding["mend"]


def test_any_letter_can_be_reported_under_windows_code_page(project):
    project.configure().write({"docs/文.md": "[a](字.md)"})
    assert "docs/文.md:1" in project.run("build", env={"PYTHONIOENCODING": "cp1252"}).stdout


def test_a_link_to_a_name_whose_accent_is_stored_apart_has_a_mend(project):
    project.configure().write({"docs/index.md": "[a](caf\u00e9.md)", "docs/cafe\u0301.md": "# Café"})
    project.run("links", "fix", "--write")
    assert project.findings("build", code=0) == []
