"""`docstrata version add`, `remove` and `list`."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.project import snapshot
from support.publishing import GUIDE, HOME, small_site


def article(project, url):
    return project.page(url).css_first("article").text()


def sources(project):
    return {
        path: data
        for path, data in snapshot(project.root).items()
        if not path.startswith((".cache", ".git/"))
    }


def test_a_release_keeps_its_navigation_snippets_and_linked_files(project):
    snippets = {
        "pymdownx.snippets": {
            "base_path": [".", "docs/parts"],
            "auto_append": ["footer.md"],
            "check_paths": True,
        }
    }
    config = {
        "markdown_extensions": [snippets],
        "nav": [{"Old title": "index.md"}],
        "exclude_docs": "secret.md",
    }
    page = '# Home\n\n--8<-- "README.md:intro"\n\n--8<--\nsrc/é x.py:1:1\nown.txt\n;skipped.md\n--8<--\n'
    files = {"README.md": '--8<-- [start:intro]\nold-readme\n--8<-- "nested.md"\n--8<-- [end:intro]\n'}
    files |= {"nested.md": "old-nested", "src/é x.py": "old-code\nmore", "footer.md": "old-footer"}
    files |= {"docs/parts/own.txt": "old-part", "NEWS.md": "# old-news"}
    project.configure(config).write(
        files | {"docs/index.md": page.replace("\n", "\r\n").encode(), "docs/secret.md": "# Secret"}
    )
    (project.root / "docs/news.md").symlink_to("../NEWS.md")
    project.run("version", "add", "1.0")

    project.configure({"markdown_extensions": [snippets], "nav": [{"New title": "index.md"}]})
    project.write({name: text.replace("old", "new") for name, text in files.items()}).run("build")
    for version, age in (("1.0", "old"), ("next", "new")):
        text = article(project, version) + article(project, f"{version}/news")
        assert all(
            f"{age}-{part}" in text for part in ("readme", "nested", "code", "footer", "part", "news")
        ), text
        assert f"{age.title()} title" in project.page(version).css_first(".md-nav--primary").text()
    assert (project.site / "next/secret").exists() and not (project.site / "1.0/secret").exists()


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"base_path": [".."]}, "README.md"),
        ({"base_path": "docs", "restrict_base_path": False}, "../../README.md"),
    ],
)
def test_snippets_from_above_the_site_are_frozen_too(project, options, name):
    project.configure({"markdown_extensions": [{"pymdownx.snippets": options}]}).write(
        {"README.md": "old words"}
    )
    project.write(
        {"web/mkdocs.yml": project.read("mkdocs.yml"), "web/docs/index.md": f'--8<-- "{name}"'}
    ).commit()
    project.run("version", "add", "1.0", "-f", "web/mkdocs.yml")
    project.write({"README.md": "new words"}).run("build", "-f", "web/mkdocs.yml", "-d", project.site)
    assert "old words" in article(project, "1.0") and "new words" in article(project, "next")


def test_a_docusaurus_site_keeps_its_own_formats(project):
    translated = "i18n/fr/docusaurus-plugin-content-docs"
    project.configure(dialect="docusaurus").write(
        {"docs/guide.md": GUIDE, f"{translated}/current/guide.md": "# Fr"}
    )
    project.write({"sidebars.js": "const main = ['guide']; module.exports = {main};"})
    project.write(
        {f"{translated}/current.json": {"version.label": {"message": "Suivante"}, "a": {"message": "b"}}}
    )
    before = sources(project)
    for arguments in (["1.9"], ["1.10"], ["1.9.1", "--from", "next"]):
        project.run("version", "add", *arguments)
    assert json.loads(project.read("versions.json")) == ["1.10", "1.9.1", "1.9"]
    assert json.loads(project.read("versioned_sidebars/version-1.9-sidebars.json")) == {"main": ["guide"]}
    assert project.read("versioned_docs/version-1.9/guide.md") == GUIDE
    assert project.read(f"{translated}/version-1.9/guide.md") == "# Fr"
    assert json.loads(project.read(f"{translated}/version-1.9.json")) == {"a": {"message": "b"}}
    assert before.items() <= sources(project).items()

    project.commit()
    project.run("version", "remove", "1.10")
    assert not [path for path in sources(project) if "1.10" in path]
    assert json.loads(project.read("versions.json")) == ["1.9.1", "1.9"]


def test_titles_aliases_and_hidden_versions(project):
    small_site(project, versions={"1.0": {"aliases": ["lts"]}})
    project.run("version", "add", "3.0", "--title", 'Three: "LTS"', "--alias", "lts", "--hidden")
    assert [" ".join(line.split()) for line in project.run("version", "list").stdout.splitlines()] == [
        "next docs",
        '3.0 "Three: "LTS"" [lts] (hidden) versioned_docs/version-3.0',
        "2.0 [latest] versioned_docs/version-2.0",
        "1.0 versioned_docs/version-1.0",
    ]
    assert project.findings("version", "list")[2]["aliases"] == ["latest"]


def test_wrong_names_change_nothing(project):
    before = sources(small_site(project, versions={"1.0": {"aliases": ["lts"]}}))
    for name in ("1.0", "LTS", "latest", "next", "../x", "a/b", ".hidden", ""):
        project.run("version", "add", name, code=2)
    project.run("version", "add", "3.0", "--alias", "1.0", code=2)
    for name in ("next", "lts", "9.9", "1.0/../../docs"):
        project.run("version", "remove", name, code=2)
    assert sources(project) == before


def test_remove_deletes_only_what_git_can_bring_back(project):
    small_site(project).write({"versioned_docs/version-1.0/.gitignore": "*.draft"})
    assert "no git commit" in project.run("version", "remove", "1.0", code=1).output
    project.commit()
    for name in ("guide.md", "new.md", "notes.draft"):
        project.write({f"versioned_docs/version-1.0/{name}": "Not committed"})
        assert (
            f"{name}:1:1: error: this has uncommitted"
            in project.run("version", "remove", "1.0", code=1).output
        )
        project.write({f"versioned_docs/version-1.0/{name}": None}).commit()
    project.run("version", "remove", "1.0")
    assert not (project.root / "versioned_docs/version-1.0").exists()
    project.run("build")
    assert "../../2.0/guide/" in (project.site / "1.0/guide/index.html").read_text()

    project.run("version", "add", "1.0", "--from", "2.0")
    assert [entry["name"] for entry in project.findings("version", "list")] == ["next", "2.0", "1.0"]


STOP_AT_A_RENAME = """
import errno, os, sys
from docstrata.cli.main import main
how, left = sys.argv.pop(1), int(sys.argv.pop(1))
def stop(event, arguments):
    global left
    if event == "os.rename" and ".cache" not in str(arguments[1]) and (left := left - 1) == 0:
        if how == "kill":
            os._exit(9)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
sys.addaudithook(stop)
main()
"""


@pytest.mark.parametrize(
    ("how", "step"), [*(("kill", step) for step in range(2, 6)), ("full disk", 3), ("full disk", 5)]
)
def test_an_interrupted_add_is_undone_or_finished(project, tmp_path, how, step):
    project.configure(dialect="docusaurus").write(
        {"docs/index.md": HOME, "sidebars.json": {}, "versions.json": []}
    )
    before, arguments = sources(project), ["version", "add", "1.0", "--title", "One"]
    undisturbed = type(project)(shutil.copytree(project.root, tmp_path / "undisturbed"))
    undisturbed.run(*arguments)

    done = subprocess.run(
        [sys.executable, "-c", STOP_AT_A_RENAME, how, str(step), *arguments],
        cwd=project.root,
        capture_output=True,
    )
    assert done.returncode == (9 if how == "kill" else 1)
    if how == "full disk":
        assert b"No space left" in done.stderr and sources(project) == before
    project.run(*arguments)
    assert {p: data for p, data in sources(project).items() if not p.endswith("-tmp")} == sources(undisturbed)


def test_several_adds_at_once(project):
    small_site(project).write({"versions.json": ["2.0", "1.0"]})
    with ThreadPoolExecutor() as pool:
        runs = pool.map(
            lambda name: project.run("version", "add", name, "--from=next", "--title", name + "!", code=None),
            ["3.0", "4.0", "3.0"],
        )
    assert sorted(run.returncode for run in runs) == [0, 0, 2]
    assert [entry["title"] for entry in project.findings("version", "list")] == [
        "next",
        "4.0!",
        "3.0!",
        "2.0",
        "1.0",
    ]
