"""From a code base with releases to stored tables, and what `check` then says."""

from itertools import pairwise

import pytest

from support.project import Project, snapshot

PAGE = """
    # Jobs

    - **New**: just made.
    - `Waiting` for its turn
    - Done: finished.

    The events are `run` and `wait`:

    - run
    - wait

    ![Job states](img/job.png)
"""
DEFINITION = """
    source: {}
    file: [pkg/job/job.go, job.go]
    ref: v{{version}}
    versions:
      1.10: release-1.10
    replaces: img/job.png
"""


def go(*states):
    rows = "".join(f'{{Name: "to{b}", Src: []string{{"{a}"}}, Dst: "{b}"}},' for a, b in pairwise(states))
    return f'package job\nimport "github.com/looplab/fsm"\nvar job = fsm.NewFSM(start, fsm.Events{{{rows}}}, nil)\n'


@pytest.fixture
def code(tmp_path):
    code, start = Project(tmp_path / "côde base"), 'package job\nconst start = "New"\n'
    code.write({"job.go": go("New", "Waiting", "Done"), "start.go": start}).commit()
    code.git("tag", "-a", "v1.9", "-m", "Release")
    code.write(
        {"job.go": "package job\n", "pkg/job/job.go": go("New", "Running", "Done"), "pkg/job/start.go": start}
    )
    code.commit()
    code.git("branch", "release-1.10")
    code.write({"pkg/job/job.go": go("New", "Running", "Done", "Gone")}).commit()
    return code


@pytest.fixture
def site(project, code):
    folders = ("docs", "versioned_docs/version-1.9", "versioned_docs/version-1.10")
    project.configure().write({f"{folder}/index.md": PAGE for folder in folders})
    return project.write({"diagrams/job.yml": DEFINITION.format("../côde base")})


def summary(findings):
    return [(f["file"], f["line"], f["severity"], f["message"]) for f in findings]


def test_sync_stores_each_versions_table_and_check_holds_pages_against_it(site, code):
    assert {f["rule"] for f in site.findings("diagrams", "check", code=1)} == {"stale-table"}
    assert "Wrote 3 tables" in site.run("diagrams", "sync").stderr
    assert site.read("diagrams/job/1.9.yml").splitlines()[1:] == [
        "format: 1",
        "initial: New",
        "transitions:",
        "- [New, toWaiting, Waiting]",
        "- [Waiting, toDone, Done]",
    ]
    lost = "the list of states names Waiting, which job does not have"
    assert summary(site.findings("diagrams", "check", code=0)) == [
        ("docs/index.md", 3, "warning", "the list of states omits Gone, which job has"),
        ("docs/index.md", 3, "warning", "the list of states omits Running, which job has"),
        ("docs/index.md", 4, "warning", lost),
        (
            "versioned_docs/version-1.10/index.md",
            3,
            "warning",
            "the list of states omits Running, which job has",
        ),
        ("versioned_docs/version-1.10/index.md", 4, "warning", lost),
    ]

    code.write({"pkg/job/job.go": go("New", "Running", "Done")})
    [stale] = [f for f in site.findings("diagrams", "check", code=1) if f["severity"] == "error"]
    assert (stale["file"], stale["versions"]) == ("diagrams/job/next.yml", ["next"])
    assert "removed states: Gone" in stale["message"]

    # As git checks it out on Windows, a table is still current; a damaged one is written anew.
    saved = site.read("diagrams/job/1.9.yml").replace("\n", "\r\n").encode()
    site.write({"diagrams/job/1.9.yml": saved, "diagrams/job/1.10.yml": "<<<<<<< HEAD\n"})
    assert "Wrote 2 tables" in site.run("diagrams", "sync").stderr
    assert (site.root / "diagrams/job/1.9.yml").read_bytes() == saved


def test_a_url_gives_the_same_tables_and_follows_new_commits(site, code):
    site.run("diagrams", "sync")
    local = snapshot(site.root / "diagrams/job")
    site.write({f"diagrams/job/{name}": None for name in local})
    site.write({"diagrams/job.yml": DEFINITION.format(code.root.as_uri())}).run("diagrams", "sync")
    assert snapshot(site.root / "diagrams/job") == local
    code.write({"pkg/job/job.go": go("New", "Later")}).commit()
    assert "diagrams/job/next.yml: new states: Later" in site.run("diagrams", "sync").stderr


def test_a_fault_in_one_version_spares_its_table_and_the_others(site, code):
    site.run("diagrams", "sync")
    before = site.read("diagrams/job/next.yml")
    code.write({"pkg/job/start.go": "package job\n\nvar start = pick()\n"})
    code.git("tag", "-d", "v1.9")
    site.write({"versioned_docs/version-2.0/index.md": "# Two", "diagrams/job/1.10.yml": None})
    found = {
        f["versions"][0]: (f["severity"], f["file"], f["line"])
        for f in site.findings("diagrams", "sync", code=1)
    }
    assert found == {
        "next": ("error", "../côde base/pkg/job/start.go", 3),
        "2.0": ("error", "diagrams/job.yml", 3),
        "1.9": ("warning", "diagrams/job.yml", 3),
    }
    assert site.read("diagrams/job/next.yml") == before
    assert "Running" in site.read("diagrams/job/1.10.yml")


def test_a_range_of_versions_may_have_no_machine(site):
    site.write(
        {
            "diagrams/job.yml": DEFINITION.format("../côde base").replace(
                "1.10: release-1.10", '">=1.10": false'
            )
        }
    )
    site.run("diagrams", "sync")
    assert list(snapshot(site.root / "diagrams/job")) == ["1.9.yml"]
    assert site.findings("diagrams", "check", code=0) == []


@pytest.mark.parametrize(
    ("bounds", "left"), [("<=1.6.0", ["1.6.2", "next"]), ("==1.6.*", ["next"]), ("<=1.6", None)]
)
def test_a_range_that_once_selected_other_versions_stops_the_command(project, bounds, left):
    definition = f'file: m.csv\nref: v{{version}}\nversions: {{"{bounds}": false}}\n'
    project.configure().write({"m.csv": "source,event,target\na,go,b\n", "diagrams/m.yml": definition})
    folders = "docs", "versioned_docs/version-1.6.0", "versioned_docs/version-1.6.2"
    project.write({f"{folder}/index.md": "# Home" for folder in folders}).commit()
    for tag in ("v1.6.0", "v1.6.2"):
        project.git("tag", tag)
    done = project.run("diagrams", "sync", code=0 if left else 2)
    if left:
        assert list(snapshot(project.root / "diagrams/m")) == [f"{name}.yml" for name in left]
    else:
        assert 'write "<=1.6.0" to select what it did before' in done.output


def test_each_release_may_keep_its_machine_in_another_shape(project):
    definition = """
        file: job.py
        call: add(source, event, target)
        ref: v{version}
        versions: {"1.0": {table: ROWS, columns: [source, target]}}
    """
    pages = {"docs/index.md": "# Home", "versioned_docs/version-1.0/index.md": "# Home"}
    project.configure().write({**pages, "job.py": "ROWS = {a: b}", "diagrams/m.yml": definition}).commit()
    project.git("tag", "v1.0")
    project.write({"job.py": "add(a, go, c)"}).run("diagrams", "sync")
    assert project.read("diagrams/m/1.0.yml").endswith("- [a, '', b]\n")
    assert project.read("diagrams/m/next.yml").endswith("- [a, go, c]\n")


def test_version_add_freezes_the_projects_own_machine(project):
    table = "initial: a\ntransitions: [[a, go, b], [island, go, b]]\n"
    definition = "file: m.yml\nreplaces: typo.png\nhide: {events: [og]}\n"
    project.configure().write({"docs/index.md": "# Home", "m.yml": table, "diagrams/m.yml": definition})
    project.run("version", "add", "1.0")
    project.write({"m.yml": "initial: a\ntransitions: [[a, go, c]]\n"}).run("diagrams", "sync")
    assert "island" in project.read("diagrams/m/1.0.yml")
    assert summary(project.findings("diagrams", "check", "--strict", code=1)) == [
        ("diagrams/m.yml", 2, "warning", "no page shows typo.png"),
        ("diagrams/m.yml", 3, "warning", "no version of m has the event og"),
        ("diagrams/m/1.0.yml", 6, "warning", "in m, no transitions lead from the initial state a to island"),
    ]


@pytest.mark.parametrize(
    ("definition", "line", "cause"),
    [
        ("file: a.go\nreplace: x.png\n", 2, "not a setting"),
        ("file: a.go\nref: main\n", 2, "must hold {version}"),
        ("file: a.go\nversions:\n  1.0: --upload-pack=x\n", 3, "no tag, branch or commit"),
        ("file: ../a.go\n", 1, "within the source"),
        ("source: .\n", 1, "file is missing"),
        ("title: M\ncommand: go run ./hack\n", 2, "no shell runs it"),
        ("file: a.go\nversions:\n  1.0: {table: T}\n", 3, "table needs columns"),
    ],
)
def test_a_wrong_definition_is_a_usage_error(project, definition, line, cause):
    project.configure().write({"docs/index.md": "# Home", "diagrams/m.yml": definition})
    [finding] = project.findings("diagrams", "sync", code=2)
    assert (finding["file"], finding["line"]) == ("diagrams/m.yml", line)
    assert cause in finding["message"]
