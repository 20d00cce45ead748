"""`docstrata init`, and the workflows that it shares with this repository."""

import os
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import yaml

from docstrata.scaffold.files import workflows

from support.platforms import posix_only
from support.project import GIT_ENV, snapshot
from support.publishing import FakeGitHub, Remote

REPOSITORY = Path(__file__).parents[2]


def run_job(clone, workflow, job, scratch):
    """The job's own commands, as a runner starts them. Its actions are stood in for by the clone."""
    values = yaml.safe_load(clone.read(f".github/workflows/{workflow}.yml"))
    github = FakeGitHub(scratch)
    runner = {"RUNNER_TEMP": str(scratch), "GITHUB_STEP_SUMMARY": str(scratch / "summary"), "CI": "true"}
    runner["GITHUB_REPOSITORY"] = "acme/rocket"
    no_identity = {key: value for key, value in GIT_ENV.items() if "CONFIG" in key}
    env = os.environ | no_identity | github.env | runner | values["env"]
    steps = [step for step in values["jobs"][job]["steps"] if step.get("name") != "Install"]
    for command in [step["run"] for step in steps if "run" in step]:
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", command],
            cwd=clone.root,
            env=env,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
    return github


def test_this_repository_uses_the_same_workflows():
    expected = workflows(REPOSITORY, Path("mkdocs.yml"), "main")
    assert {name: (REPOSITORY / ".github" / name).read_bytes() for name in expected} == expected


def test_a_new_site_builds_strictly_and_a_second_run_overwrites_nothing(project):
    project.run("init")
    project.run("build", "--strict")
    assert project.page("latest").css_first("h1").text().startswith("Welcome")
    project.write(
        {".github/workflows/docs-publish.yml": "Mine", "mkdocs.yml": "site_name: Mine", ".gitignore": ""}
    )
    before = snapshot(project.root)
    assert "wrote" not in project.run("init").stdout
    assert snapshot(project.root) == before


def test_the_address_and_branch_come_from_the_repository(project):
    project.git("init", "-q", "-b", "trunk")
    project.git("remote", "add", "origin", "git@github.com:Acme/rocket.git")
    project.write({".gitmodules": "", "docs/.gitattributes": "*.png filter=lfs"}).git("add", "-A")
    project.run("init")
    job = yaml.safe_load(project.read(".github/workflows/docs-publish.yml"))["jobs"]["publish"]
    assert job["steps"][0]["with"] == {"ref": "trunk", "submodules": "recursive", "lfs": True}
    assert yaml.safe_load(project.read("mkdocs.yml"))["site_url"] == "https://acme.github.io/rocket/"
    assert 'branches: ["trunk"]' in project.read(".github/workflows/docs-publish.yml")


def test_the_workflows_install_the_sites_plugins_but_not_our_dependencies_again(project):
    project.configure({"plugins": ["search", "macros"], "markdown_extensions": ["toc"]}).run("init")
    lines = project.read(".github/docstrata/requirements.txt").splitlines()
    assert f"mkdocs-macros-plugin=={version('mkdocs-macros-plugin')}" in lines
    assert not [line for line in lines if line.startswith(("mkdocs==", "markdown=="))]


def test_the_workflows_install_a_wheel_that_holds_the_whole_package(project, tmp_path):
    project.run("init")
    lines = project.read(".github/docstrata/requirements.txt").splitlines()
    [name] = [line for line in lines if line.endswith(".whl")]
    with zipfile.ZipFile(project.root / name) as wheel:
        wheel.extractall(tmp_path / "installed")
    assert (
        "docstrata.cli.main:main" in next(tmp_path.glob("installed/*.dist-info/entry_points.txt")).read_text()
    )
    env = {"PYTHONPATH": str(tmp_path / "installed")}
    where = subprocess.check_output(
        [sys.executable, "-c", "import docstrata; print(docstrata.__file__)"], env=env
    )
    assert b"installed" in where
    project.run("build", "--strict", env=env)


@posix_only
def test_the_workflows_commands_run_in_a_fresh_clone(project, tmp_path):
    project.commit()
    project.run("init", "web site")
    remote = Remote(project)
    github = run_job(remote.clone("publish", "--depth=1"), "docs-publish", "publish", tmp_path)
    assert github.calls()[-1][:3] == ["--method", "POST", "repos/acme/rocket/pages/builds"]
    github.log.unlink()
    assert remote.subjects() == ["Auto refresh: Start"] and "latest/index.html" in remote.files()

    project.write({"web site/docs/fine.md": "# Fine"}).commit()
    project.git("push", "-q", "origin", "main")
    run_job(remote.clone("pull-request", "--depth=2"), "docs-pull-request", "check", tmp_path)
    assert (tmp_path / "preview/next/fine/index.html").is_file()

    project.write({"web site/docs/more.md": "# More\n\n[Home](index.md#Welcome)"}).commit("A near miss")
    project.git("push", "-q", "origin", "main")
    run_job(remote.clone("read-diagrams"), "docs-refresh", "read-diagrams", tmp_path)
    assert [
        call[0] for call in run_job(remote.clone("propose"), "docs-refresh", "diagrams", tmp_path).calls()
    ] == ["list"]
    assert run_job(remote.clone("links"), "docs-refresh", "links", tmp_path).calls()[-1][0] == "create"
    assert "#welcome" in remote.git("show", "docstrata/links:web site/docs/more.md")
