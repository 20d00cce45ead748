"""Each change to a release reaches readers, an unchanged one costs nothing, and none changes by accident."""

import json
import re
import subprocess

import pytest

from support.project import snapshot
from support.publishing import GUIDE, HOME, Remote, run_tool, small_site

HOOK = """
import os
from mkdocs.structure.files import File

def on_files(files, config):
    if os.environ.get("BREAK"):
        raise RuntimeError("the generator is broken")
    if not os.environ.get("NO_API"):
        files.append(File.generated(config, "api.md", content="# API"))

def on_page_markdown(markdown, **_):
    return markdown.replace("Alpha", os.environ.get("WORD", "Alpha"))
"""


def built(done):
    return re.search(r"Built (.*?) in [0-9.]+ s", done.stderr)[1].split(", ")


def test_a_fresh_clone_builds_only_what_changed_and_gives_what_a_first_publish_would(project):
    def publish(step):
        project.commit(step)
        project.git("push", "-q", "origin", "main")
        return remote.clone(step, "--depth=1").run("publish", "--push")

    small_site(project, versions={"1.0": {"title": "One", "aliases": ["lts"]}})
    project.write({"versioned_docs/version-1.0/old.md": "# Old\n\n[Gone](gone.md)", "docs/new.md": "# New"})
    remote = Remote(project.write({"versioned_docs/version-2.0/index.md": None}))
    first = publish("first")
    assert "New: next (3 pages), 2.0 (1 page), 1.0 (3 pages)." in first.stderr and "gone.md" in first.stdout
    assert first.stderr.endswith("pushed it to origin: https://docs.example.org/\n")

    project.write({"versioned_docs/version-1.0/guide.md": GUIDE + "\nFixed, see [this](typo.md).\n"})
    fix = publish("fix")
    assert built(fix) == ["next", "1.0"] and "1.0 (1 page)" in fix.stderr
    assert "typo.md" in fix.stdout and "gone.md" not in fix.stdout and "Not shown: 1 finding " in fix.stderr
    assert "Fixed" in remote.show("lts/guide/index.html")

    project.configure(versions={"2.0": {"aliases": ["lts"]}})
    project.run("version", "add", "3.0")
    assert built(publish("release")) == ["next", "3.0"]
    assert remote.versions()["1.0"] == {"title": "1.0", "aliases": []}
    assert built(publish("nothing")) == ["next"] and remote.subjects()[0] == "Auto refresh: release"
    windows = remote.clone("windows", "--depth=1", "--config=core.autocrlf=true")
    assert built(windows.run("publish", "--push")) == ["next"]

    project.run("publish", "--branch", "afresh")
    afresh = {
        row.split("\t")[1]: row.split()[2] for row in project.git("ls-tree", "-r", "afresh").splitlines()
    }
    assert remote.files() == afresh


@pytest.fixture
def released(project):
    def configure(**config):
        options = {"versions": {"1.0": {"ref": "v1.0"}}}
        return project.configure({"hooks": ["hook.py"], **config}, **options)

    configure().write(
        {"hook.py": HOOK, "docs/index.md": HOME, "docs/guide.md": GUIDE, "docs/old.md": "# Old"}
    )
    project.write({".gitignore": "__pycache__\nsite\n"}).commit()
    project.git("tag", "v1.0")
    project.write({"hook.py": ""})
    remote = Remote(project)
    project.run("publish", "--push")
    return remote, configure


def test_a_new_theme_never_changes_what_a_release_says(project, released):
    remote, configure = released
    configure(copyright="Second footer").run("publish", "--push")
    assert "Second footer" in remote.show("1.0/guide/index.html")

    for footer, env, reason in [
        ("Third", {"BREAK": "1"}, "it cannot be built: .*the generator is broken"),
        ("Fourth", {"WORD": "Omega"}, "its build changes the page /guide/"),
    ]:
        done = configure(copyright=footer).run("publish", "--push", env=env)
        assert re.search(f"warning: version 1.0 stays as published, because {reason}", done.stdout)
        assert footer in remote.show("next/index.html")
        assert not [path for path in remote.changed() if path.startswith(("1.0/", "latest/"))]
    again = project.run("publish", "--push")
    assert "stays as published" in again.stdout and "up to date" in again.stderr

    run_tool(project, "mike", "retitle", "--push", "1.0", "The first")
    run_tool(project, "mike", "alias", "--push", "1.0", "lts")
    done = project.run("publish", "--push", "--rebuild", "1.0", env={"WORD": "Sigma"})
    assert "stays as published" not in done.output and "Sigma" in remote.show("lts/guide/index.html")
    assert "up to date" in project.run("publish", "--push").stderr
    assert remote.versions()["1.0"] == {"title": "The first", "aliases": ["latest", "lts"]}


def test_changed_sources_lose_only_the_pages_that_they_delete(project, released):
    remote, _ = released
    project.git("switch", "-q", "--detach", "v1.0")
    project.write({"docs/old.md": None}).commit()
    project.git("tag", "-f", "v1.0")
    project.git("switch", "-q", "main")
    assert "another commit here than on origin" in project.run("publish", "--push", code=1).output
    project.git("push", "-q", "--force", "origin", "v1.0")

    assert "the generator is broken" in project.run("publish", "--push", env={"BREAK": "1"}, code=1).output
    refusal = project.run("publish", "--push", env={"NO_API": "1"}, code=1).output
    assert "would lose the page /api/," in refusal and "--rebuild 1.0" in refusal
    project.run("publish", "--push", "--no-cache")
    assert "1.0/api/index.html" in remote.files() and "1.0/old/index.html" not in remote.files()


def test_a_tag_replaces_what_mike_published_only_after_the_proof(project):
    project.configure().write({"docs/index.md": HOME, "docs/guide.md": GUIDE, ".gitignore": "site\n"})
    for name, extra in (("1.0", {"docs/made.md": "# Made before the deploy"}), ("1.1", {})):
        project.commit()
        project.git("tag", f"v{name}.0")
        run_tool(project.write(extra), "mike", "deploy", "--title", f"Release {name}", name)
        project.git("clean", "-qfdx")
    remote = Remote(project.configure(tags={"match": "v*", "per": "minor"}))

    done = project.run("publish", "--push")
    assert "version 1.0 stays as published, because its build lacks the page /made/" in done.stdout
    assert "1.0/made/index.html" in remote.files() and "1.0/_changes/index.html" not in remote.files()
    assert "1.1/_changes/index.html" in remote.files() and remote.versions()["1.1"]["title"] == "Release 1.1"
    assert built(project.run("publish", "--push")) == ["next"]

    project.configure(versions={"1.1": {"ref": "v1.1.0"}}).run("build")
    site = snapshot(project.site)
    assert b"Made before" in site["1.0/made/index.html"]
    assert [entry["version"] for entry in json.loads(site["versions.json"])] == ["next", "1.1", "1.0"]
    assert "no sources" in project.run("publish", "--rebuild", "1.0", code=2).output


def test_a_shallow_clone_keeps_mikes_text_and_gives_plugins_the_history(project):
    counting = """
import subprocess

def on_page_content(html, **_):
    return html + "Commits: " + subprocess.check_output(["git", "rev-list", "--count", "HEAD"], text=True)
"""
    pages = {"docs/index.md": HOME, "docs/guide.md": GUIDE, ".gitignore": "site\n__pycache__\n"}
    project.configure({"hooks": ["hook.py"]}).write({"hook.py": HOOK + counting, **pages}).commit()
    project.git("tag", "v1.0")
    run_tool(project, "mike", "deploy", "1.0")
    run_tool(project, "mike", "retitle", "1.0", "One")
    remote = Remote(project.configure({"hooks": ["hook.py"]}, versions={"1.0": {"ref": "v1.0"}}))
    project.git("push", "-q", "origin", "gh-pages")

    done = remote.clone("ci", "--depth=1").run("publish", "--push", env={"WORD": "Omega"})
    assert "version 1.0 stays as published, because its build changes the page /guide/" in done.stdout
    assert "Alpha" in remote.show("1.0/guide/index.html")
    again = remote.clone("again", "--depth=1").run("publish", "--push", env={"WORD": "Omega"})
    assert "up to date" in again.stderr and "Commits: 2" in remote.show("next/index.html")


def test_a_site_near_a_hosts_limit_is_told_which_versions_weigh_most(project, remote):
    remote.commit_to_branch({"versions.json": [{"version": "0.9"}, {"version": "0.8"}]})
    clone = remote.clone("heavy", "--branch=gh-pages")
    video = clone.write({"video": bytes(60_000)}).git("hash-object", "-w", "video")
    paths = [f"0.9/{number}.mp4" for number in range(15_000)] + [
        f"0.8/{number}.mp4" for number in range(1_000)
    ]
    entries = "".join(f"100644 {video}\t{path}\n" for path in paths)
    subprocess.run(
        ["git", "update-index", "--index-info"], cwd=clone.root, input=entries.encode(), check=True
    )
    clone.git("commit", "-qm", "Videos")
    clone.git("push", "-q")
    warnings = project.run("publish").stdout
    assert re.search(r"96\d MB, and GitHub Pages takes 1,000 MB; .* 0.9 \(900 MB\), 0.8 \(60 MB\)", warnings)
    assert re.search(
        r"16,\d+ files, and Cloudflare Pages takes 20,000 files; .* 0.9 \(15,000 files\)", warnings
    )


def test_the_history_for_plugins_comes_without_that_of_the_published_branch(project):
    small_site(project, {"hooks": ["hook.py"]}).write({"hook.py": "", ".gitignore": "__pycache__/"})
    remote = Remote(project)
    for number in range(3):
        project.git("tag", f"step-{number}")
        project.write({"docs/guide.md": f"# Guide {number}"}).commit()
        project.git("push", "-q", "--tags", "origin", "main")
        project.run("publish", "--push")
    clone = remote.clone("ci", "--depth=1")
    clone.git("fetch", "-q", "--depth=1", "origin", "tag", "step-1")
    clone.run("publish", "--push")
    assert clone.git("rev-list", "--count", "HEAD") == "4"
    first_publish = remote.git("rev-list", "--max-parents=0", "gh-pages")
    assert first_publish not in clone.git("cat-file", "--batch-check", "--batch-all-objects")
