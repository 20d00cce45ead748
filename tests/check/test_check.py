"""`docstrata check`, alone and against an earlier commit."""

import shlex
from pathlib import Path

import pytest
import yaml

from support.project import Project

API = """\
# API

See [the old page](gone.md).

## Nodes

```json
{
  "name": "node-1",
  "ready": true
}
```

```json
{ "name": "node-2", ... }
```

- In a list:

    ```yaml
    queues:
      - name: !Ref root
    ```
"""
INDEX = "# Home\n\nRead about [nodes](api.md#nodes).\n"


def write_site(project, dialect="docusaurus"):
    project.configure({"markdown_extensions": ["pymdownx.superfences"]}, dialect=dialect)
    for folder in ("docs", "versioned_docs/version-1.0"):
        project.write({f"{folder}/api.md": API, f"{folder}/index.md": INDEX})
    return project


@pytest.fixture
def site(project):
    write_site(project).commit()
    return project


def faults(site, since="HEAD"):
    found = [f for f in site.findings("check", "--since", since) if f["severity"] != "note"]
    return [(f["file"], f["line"], f["rule"]) for f in found]


def test_without_since_every_finding_fails(site):
    assert [(f["file"], f["rule"]) for f in site.findings("check", code=1)] == [
        ("docs/api.md", "broken-link"),
        ("versioned_docs/version-1.0/api.md", "broken-link"),
    ]
    assert not site.site.exists()


@pytest.mark.parametrize("dialect", ["docusaurus", "mkdocs"])
def test_only_what_the_change_broke_fails(project, dialect):
    site = write_site(project, dialect)
    site.commit()
    good = API.replace("# API\n", "# API\n\nNew words.\n").replace("true", 'false,\n  "pods": []')
    site.write({"docs/api.md": good.replace("node-2", "node-3")})
    assert "0 new findings since HEAD. 1 older" in site.run("check", "--since", "HEAD").stderr

    site.write({"docs/api.md": good.replace('"node-1",', '"node-1"').replace("- name:", "- name: a:")})
    assert faults(site) == [("docs/api.md", 12, "example"), ("docs/api.md", 25, "example")]
    site.write({"docs/api.md": good.replace("## Nodes", "## Machines")})
    assert faults(site) == [("docs/index.md", 3, "broken-anchor")]


def test_a_second_link_with_an_old_fault_is_new(site):
    site.write({"docs/api.md": API.replace("# API\n", "# API\n\nAlso [here](gone.md).\n")})
    assert faults(site) == [("docs/api.md", 3, "broken-link")]


def test_old_faults_stay_old_in_a_moved_page_and_a_new_release(site):
    site.write(
        {"docs/api.md": None, "docs/rest.md": API, "docs/index.md": INDEX.replace("api.md", "rest.md")}
    )
    site.run("version", "add", "2.0")
    site.run("check", "--since", "HEAD")


def test_a_new_example_that_does_not_parse_is_only_noted(site):
    site.write({"docs/api.md": API.replace("## Nodes\n", "## Nodes\n\n```json\n[1, 2, etc]\n```\n")})
    assert [
        f["severity"] for f in site.findings("check", "--since", "HEAD", code=0) if f["rule"] == "example"
    ] == ["note"]


def test_examples_in_included_files_and_unversioned_pages(project):
    project.configure({"markdown_extensions": ["pymdownx.snippets"]}, pages="pages")
    files = {"samples/a.json": "[1, 2]\n", "unused.json": "[1, 2]\n", "pages/b.md": "```json\n[1, 2]\n```\n"}
    project.write(files | {"docs/index.md": '```json\n--8<-- "samples/a.json"\n```\n'}).commit()
    project.write({name: text.replace(",", "") for name, text in files.items()})
    assert faults(project) == [("pages/b.md", 2, "example"), ("samples/a.json", 1, "example")]


def test_the_note_gives_a_backport_command_that_works(site):
    site.git("switch", "-qc", "topic")
    site.write({"docs/index.md": INDEX.replace("Read about", "Learn about")}).commit()
    site.git("switch", "-q", "main")
    site.write({"docs/api.md": API.replace("(gone.md)", "(index.md)")}).commit()
    site.git("switch", "-q", "topic")
    (note,) = site.findings("check", "--since", "main", code=0)
    assert (note["file"], note["line"]) == ("docs/index.md", 3) and "still stands in 1.0" in note["message"]
    site.run(*shlex.split(note["mend"])[1:])
    assert site.read("versioned_docs/version-1.0/index.md") == site.read("docs/index.md")
    assert site.findings("check", "--since", "main", code=0) == []


def test_in_the_clone_that_the_pull_request_workflow_makes(project, tmp_path):
    website = write_site(Project(project.root / "web site"))
    project.commit()
    project.git("tag", "v0.9")
    website.configure(dialect="docusaurus", versions={"0.9": {"ref": "v0.9"}})
    project.commit()
    project.git("switch", "-qc", "topic")
    website.write({"docs/api.md": API.replace("## Nodes", "## Machines")})
    project.commit()
    project.git("switch", "-qc", "merged", "main")
    project.git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
    project.git("clone", "-q", "--depth=2", "--no-tags", project.root.as_uri(), tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    shown = clone.run("check", "-f", "web site/mkdocs.yml", "--since", "HEAD^1", "--format", "github", code=1)
    assert [line.partition(",")[0] for line in shown.stdout.splitlines()] == [
        "::notice file=web site/docs/api.md",
        "::warning file=web site/docs/index.md",
    ]
    assert clone.git("status", "--porcelain") == ""


def test_a_change_that_mends_a_broken_build_answers_only_for_its_files(site):
    site.write({"docs/index.md": "---\ntitle: [\n---\n"}).commit()
    assert site.findings("check", "--since", "HEAD", code=1)[0]["rule"] == "yaml"
    site.write({"docs/index.md": INDEX + "\n[More](none.md)\n"})
    assert faults(site) == [("docs/index.md", 5, "broken-link")]


def test_a_diagram_whose_code_changed(site):
    table = "initial: New\ntransitions:\n  - [New, run, Running]\n"
    site.write({"diagrams/job.yml": "source: .\nfile: job.yml\n", "job.yml": table})
    site.run("diagrams", "sync", code=None)
    site.commit()
    site.write({"job.yml": table + "  - [Running, fail, Failed]\n"})
    assert faults(site) == [("diagrams/job/next.yml", 1, "stale-table")]


def test_a_killed_run_leaves_nothing_in_the_way(site):
    site.run("check", "--since", "HEAD")
    site.write({".cache/docstrata/scratch/index.lock": "", ".cache/docstrata/scratch/tree/docs/api.md": None})
    site.write({"docs/index.md": INDEX + "\nMore.\n"}).commit()
    site.run("check", "--since", "HEAD")


def test_the_hook_runs_from_the_first_commit_on(project):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    arguments = shlex.split(hook["entry"])[1:]
    project.configure(dialect="docusaurus").write({"docs/index.md": "# Home\n"})
    assert "not in a git repository" in project.run(*arguments, code=2).stderr
    project.git("init", "-q")
    project.run(*arguments)
    project.commit()
    project.write({"docs/index.md": "[a](a.md)\n"}).git("add", "-A")
    project.run(*arguments, code=1, env={"GIT_INDEX_FILE": ".git/index"})
    assert project.git("diff", "--cached", "--name-only") == "docs/index.md"
