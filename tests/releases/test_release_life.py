"""Patch releases, renaming, and the end of support."""

import json
import shutil
import subprocess
import sys

import pytest

from support.project import Project, snapshot

FRENCH = "i18n/fr/docusaurus-plugin-content-docs"
CONFIG = """\
site_name: Example
theme: {name: material}
plugins:
  - docstrata:
      dialect: docusaurus
      latest: "1.6.3"
      versions:
        # Our long-term release.
        "1.6.3":
          title: 1.6.3 LTS
          aliases: [lts]
          until: 2999-06-30
          config:
            extra: {token: !ENV TOKEN}
        "1.5.0": {status: ended}
"""
REPLACE = ["version", "add", "1.6.4", "--from", "lts", "--replace"]


def sources(project):
    files = snapshot(project.root)
    return {p: files[p] for p in files if not p.startswith((".cache", ".git/", "site/")) and p[-4:] != "-tmp"}


@pytest.fixture
def site(project):
    project.write(
        {"mkdocs.yml": CONFIG, "docs/index.md": "# Next\n", "versions.json": ["1.8.0", "1.6.3", "1.5.0"]}
    )
    for name in ("1.8.0", "1.6.3", "1.5.0"):
        project.write(
            {f"versioned_docs/version-{name}/{page}.md": f"# Of {name}\n" for page in ("index", "a")}
        )
    return project.write(
        {
            "versioned_sidebars/version-1.6.3-sidebars.json": {"version-1.6.3/docs": ["version-1.6.3/a"]},
            f"{FRENCH}/version-1.6.3/a.md": "# Français\n",
            f"{FRENCH}/version-1.6.3.json": {"version.label": {"message": "1.6.3 stable"}},
            "diagrams/job.yml": 'file: job.py\nversions:\n  "1.6.3":\n    machine: Old\n',
            "diagrams/job/1.6.3.yml": "format: 1\ninitial: A\ntransitions:\n  - [A, go, B]\n",
        }
    )


def test_a_patch_release_takes_the_place_of_the_one_before(site):
    before = sources(site)
    assert "--from 1.6.3" in site.run("version", "add", "1.6.4", code=2).stderr
    assert sources(site) == before

    site.run(*REPLACE)
    after = sources(site)
    assert sorted(after) == sorted(path.replace("1.6.3", "1.6.4") for path in before)
    assert site.read("versioned_docs/version-1.6.4/a.md") == "# Of 1.6.3\n"
    for path, content in before.items():
        if path.endswith((".json", "job.yml")):
            assert (
                after[path.replace("1.6.3", "1.6.4")].strip() == content.replace(b"1.6.3", b"1.6.4").strip()
            )
    expected = CONFIG.replace("1.6.3 LTS", '"1.6.3 LTS"').replace("1.6.3", "1.6.4")
    assert site.read("mkdocs.yml") == expected.replace("TOKEN}\n", 'TOKEN}\n          replaces: ["1.6.3"]\n')

    site.run("version", "rename", "1.6.4", "1.6")
    site.write({"diagrams/job.yml": None}).run("build")
    for old in ("1.6.3", "1.6.4"):
        assert '"../../1.6/a/"' in site.read(f"site/{old}/a/index.html")
    assert "Of 1.6.3" in site.read("site/lts/a/index.html") and "Of 1.6.3" in site.read(
        "site/latest/a/index.html"
    )
    assert {row["version"]: row.get("properties") for row in json.loads(site.read("site/versions.json"))} == {
        "next": {"unreleased": True},
        "1.8.0": None,
        "1.6": {"status": "supported", "until": "2999-06-30"},
        "1.5.0": {"status": "ended"},
    }


def test_a_release_beside_the_one_that_it_starts_from(site):
    before = sources(site)
    site.run("version", "add", "1.6.4", "--from", "1.6", env={"TOKEN": "secret"})
    after = sources(site)
    assert {path for path in before if after[path] != before[path]} == {
        *("mkdocs.yml", "versions.json", "diagrams/job.yml")
    }
    assert after.keys() - before.keys() == {p.replace("1.6.3", "1.6.4") for p in before if "1.6.3" in p}
    assert "config: {extra: {token: !ENV 'TOKEN'}}" in site.read("mkdocs.yml")
    assert site.read("diagrams/job.yml").endswith('\n  "1.6.4": {machine: Old}\n')
    assert json.loads(site.read("versions.json")) == ["1.8.0", "1.6.4", "1.6.3", "1.5.0"]


def test_renaming_the_unreleased_version_and_one_from_git(project):
    project.configure(versions={"1.0": {"ref": "v1.0"}}).write({"docs/a.md": "# A\n"}).commit()
    project.git("tag", "v1.0")
    project.run("version", "rename", "next", "dev")
    assert '\n      dev:\n        replaces: ["next"]\n' in project.read("mkdocs.yml")
    project.run("version", "add", "1.0.1", "--from", "1.0", "--replace")
    listed = project.findings("version", "list")
    assert [(row["name"], row["source"], row["replaces"]) for row in listed] == [
        ("dev", "docs", ["next"]),
        ("1.0.1", "git v1.0", ["1.0"]),
    ]


def test_ignored_files_are_neither_lost_nor_exposed(site):
    old = "versioned_docs/version-1.6.3"
    site.write(
        {".gitignore": "*.pem\n.env\napi/\n", "docs/api/a.md": "# A\n", f"{old}/api/a.md": "# A\n"}
    ).commit()
    site.git("add", "-f", "docs/api", f"{old}/api")
    site.commit()
    site.git("tag", "v1.6.4")
    before = sources(site.write({f"{old}/key.pem": "private", f"{old}/.env": "private"}))
    assert "key.pem:1:1: error: git ignores" in site.run(*REPLACE, code=1).output
    assert "uncommitted" in site.run(*REPLACE, "--ref", "v1.6.4", code=1).output
    assert sources(site) == before
    assert "would be lost" in site.write({f"{old}/key.pem": None}).run(*REPLACE, code=1).output

    site.run("version", "add", "1.6.4", "--from", "1.6.3")
    site.write({"diagrams/job.yml": None}).run("version", "add", "2.0")
    site.commit()
    committed = site.git("ls-tree", "-r", "--name-only", "HEAD").split()
    assert {f"versioned_docs/version-{name}/api/a.md" for name in ("1.6.4", "2.0")} <= set(committed)
    assert not (site.root / "versioned_docs/version-1.6.4/.env").exists()


STOP_AT_A_RENAME = """
import errno, os, sys
from docstrata.cli.main import main
how, ending = sys.argv.pop(1), sys.argv.pop(1)
def stop(event, arguments):
    global ending
    if event == "os.rename" and ending and any(str(path).replace(os.sep, "/").endswith(ending) for path in arguments[:2]):
        ending = ""
        if how == "kill":
            os._exit(9)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
sys.addaudithook(stop)
main()
"""


def test_an_interrupted_replacement_is_undone_or_finished(site, tmp_path):
    def stop(project, how, path):
        command = [sys.executable, "-c", STOP_AT_A_RENAME, how, path, *REPLACE]
        return subprocess.run(command, cwd=project.root, capture_output=True).returncode

    before, last_step = sources(site), "versioned_docs/version-1.6.3"
    assert stop(site, "full disk", last_step) == 1 and sources(site) == before
    killed = Project(shutil.copytree(site.root, tmp_path / "killed"))
    site.run(*REPLACE)
    assert stop(killed, "kill", "mkdocs.yml") == stop(killed, "kill", last_step) == 9
    killed.run(*REPLACE)
    assert sources(killed) == sources(site)
