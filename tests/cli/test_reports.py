"""How findings and progress are shown."""

import os
import pty
import subprocess
import sys

import pytest

from support.project import Project


@pytest.fixture
def site(project):
    folders = ["docs", "versioned_docs/version-1.0", "versioned_docs/version-1.1"]
    return project.configure().write({f"{folder}/index.md": "# Home\n\n[x](gone.md)" for folder in folders})


def test_a_finding_in_many_versions_is_shown_once(site):
    done = site.run("build")
    (line,) = [line for line in done.stdout.splitlines() if "warning" in line]
    assert line.startswith("docs/index.md:3:5: warning: ")
    assert line.endswith("[next, 1.0, 1.1]")
    assert done.stderr.splitlines()[-1].startswith("Built 3 pages in 3 versions")
    assert "\x1b" not in done.output


def test_json_and_annotations_name_each_file(site):
    assert [(f["line"], f["versions"]) for f in site.findings("build")] == [
        (3, ["next"]),
        (3, ["1.0"]),
        (3, ["1.1"]),
    ]


def test_github_gets_each_place_from_the_top_of_the_repository(site, tmp_path):
    Project(tmp_path).git("init", "-q")
    env, page = {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}, f"{site.root.name}/docs/index.md"
    lines = site.run("build", "--format", "github", env=env).stdout.splitlines()
    assert len(lines) == 3
    assert lines[0].startswith(f"::warning file={page},line=3,col=5::{page}:3:5: ")
    assert (tmp_path / "summary").read_text().count("index.md:3:5: warning") == 3

    site.write({"docs/index.md": b"\xff"})
    failure = Project(tmp_path).run("-f", site.root / "mkdocs.yml", "build", "--format", "github", code=1)
    assert failure.stdout.startswith(f"::error file={page},line=1")


def test_the_config_can_be_named_before_or_after_the_command(site):
    (site.root / "mkdocs.yml").rename(site.root / "other.yml")
    assert "no config file" in site.run("build", code=2).stderr
    site.run("-f", "other.yml", "build")
    site.run("build", "-f", "other.yml")


def test_a_terminal_gets_a_progress_bar(site):
    terminal, device = pty.openpty()
    env = {key: value for key, value in os.environ.items() if key != "CI"} | {"TERM": "xterm"}
    process = subprocess.Popen(
        [sys.executable, "-m", "docstrata", "build"], cwd=site.root, env=env, stderr=device
    )
    shown = b""
    while b"Built" not in shown:
        shown += os.read(terminal, 4096)
    assert process.wait() == 0
    assert "━".encode() in shown
    assert b"Building versions" in shown
