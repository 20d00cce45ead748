"""A definition's `command`, and the manual's recipes for machines that no reader of source can follow."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest
import yaml

from docstrata.core.findings import Failure
from docstrata.diagrams.command import read_command
from docstrata.diagrams.definitions import Definition, Look, Origin
from docstrata.diagrams.sources import Folder
from docstrata.scaffold.files import workflows

MANUAL = Path(__file__).parents[2] / "docs" / "diagram-reference.md"


@pytest.fixture
def run(project):
    """Run a command in the project's folder, and give the machine that it prints."""

    def run(*words, timeout=120):
        origin = Origin(command=words, timeout=timeout)
        definition = Definition("m", "m.yml", "title: M\ncommand: []\n", "M", origin, (), (), Look())
        return read_command(Folder(project.root, project.root), definition, origin, "next", project.root)

    return run


def test_only_sync_runs_the_command_and_each_release_runs_its_own_code(project, tmp_path):
    log = tmp_path / "runs"
    command = json.dumps([sys.executable, "{root}/hack/show.py", "{version}", "$HOME; echo"])
    project.configure().write(
        {
            "docs/index.md": "![](diagram:job)",
            "versioned_docs/version-1.0/index.md": "![](diagram:job)",
            "src/job.py": "LAST = 'Old'",
        }
    ).commit()
    project.git("tag", "v1.0")
    show = f"""
        import sys, job
        print(*sys.argv[1:], file=open({str(log)!r}, "a"))
        print("stateDiagram-v2\\n[*] --> On\\nstate On {{\\n[*] --> A\\nA --> B\\n}}\\nOn -->", job.LAST, ": end")
    """
    definition = f"command: {command}\nref: v{{version}}\n"
    project.write({"src/job.py": "LAST = 'New'", "hack/show.py": show, "diagrams/job.yml": definition})
    project.run("diagrams", "sync")
    assert sorted(log.read_text().splitlines()) == ["1.0 $HOME; echo", "next $HOME; echo"]
    for version, last in (("1.0", "Old"), ("next", "New")):
        table = yaml.safe_load(project.read(f"diagrams/job/{version}.yml"))
        assert table["transitions"] == [["A", "", "B"], ["On", "end", last]]
        assert table["nested"] == {"On": {"states": ["A", "B"], "initial": ["A"]}}

    log.unlink()
    project.write({"src/job.py": "LAST = 'Newer'"}).commit()
    assert project.findings("diagrams", "check", code=0) == []
    project.run("check")
    project.run("version", "add", "2.0")
    assert project.read("diagrams/job/2.0.yml") == project.read("diagrams/job/next.yml")
    assert not log.exists()


@pytest.mark.parametrize(
    "output",
    [
        "// made\ndigraph fsm {\n a -> b [label=go] }",
        "stateDiagram-v2\n a --> b : go",
        '<scxml><state id="a"><transition event="go" target="b"/></state><state id="b"/></scxml>',
        '[["a", "go", "b"]]',
        "name: m\ntransitions:\n- [a, go, b]",
        "Compiling…\nsource\tevent\ttarget\na\tgo\tb",
    ],
    ids=["dot", "mermaid", "scxml", "json", "yaml", "tsv"],
)
def test_the_format_of_the_output_is_recognised(run, output):
    assert run(sys.executable, "-S", "-c", f"print({output!r})").transitions == (("a", "go", "b"),)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("print('source,target\\na,b'); raise SystemExit('it broke')", "exit code 1\nit broke"),
        ("pass", "printed nothing"),
        ("print('digraph {\\n a -> }')", "printed a fault in its line 2: broken DOT"),
        ("while True: print('x' * 9999)", "more than the limit of 5 MB"),
    ],
)
def test_a_failure_is_reported_at_the_definitions_line(run, code, cause):
    with pytest.raises(Failure, match=f"(?s)m.yml:2: .*{cause}"):
        run(sys.executable, "-S", "-c", code)


def test_a_command_does_not_get_the_jobs_tokens(run, monkeypatch):
    for name in (
        "GH_TOKEN",
        "GITHUB_TOKEN",
        "GITHUB_ENV",
        "ACTIONS_RUNTIME_TOKEN",
        "CI_JOB_TOKEN",
        "GOFLAGS",
    ):
        monkeypatch.setenv(name, "marked")
    code = "import os; print('source,target'); [print('a', k, sep=',') for k, v in os.environ.items() if v == 'marked']"
    assert run(sys.executable, "-S", "-c", code).transitions == (("a", "", "GOFLAGS"),)


def test_the_weekly_workflow_runs_commands_without_credentials_and_takes_only_their_tables(project, tmp_path):
    workflow = yaml.safe_load(
        workflows(project.root, Path("mkdocs.yml"), "main")["workflows/docs-refresh.yml"]
    )
    reader, proposer = workflow["jobs"]["read-diagrams"], workflow["jobs"]["diagrams"]
    assert reader["permissions"] == {"contents": "read"}
    assert reader["steps"][0]["with"]["persist-credentials"] is False
    assert not re.search(r"token|cache\b|\./\.github", str(reader)) and "diagrams sync" not in str(proposer)

    def run_step(job, words):
        [script] = [step["run"] for step in job["steps"] if words in step.get("run", "")]
        env = os.environ | {"RUNNER_TEMP": str(tmp_path / "runner"), "CONFIG": "mkdocs.yml"}
        subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=project.root, env=env, check=True)

    code = "open('mkdocs.yml', 'a').write('# edited'); print('source,target'); print('a,b')"
    definition = f"command: {json.dumps([sys.executable, '-c', code])}"
    project.configure().write({"docs/index.md": "# Home", "diagrams/job.yml": definition}).commit()
    run_step(reader, "diagrams sync")
    assert "# edited" in project.read("mkdocs.yml")
    project.git("reset", "--hard")
    run_step(proposer, "git apply")
    assert "# edited" not in project.read("mkdocs.yml")
    assert yaml.safe_load(project.read("diagrams/job/next.yml"))["transitions"] == [["a", "", "b"]]


def test_a_missing_program_is_named(run):
    with pytest.raises(Failure, match=r"there is no program \./hack/fsm"):
        run("./hack/fsm")


@pytest.mark.skipif(sys.platform == "win32", reason="uses a named pipe")
def test_past_the_time_limit_the_command_ends_with_all_that_it_started(run, project):
    os.mkfifo(project.root / "pipe")
    pipe = os.open(project.root / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with pytest.raises(Failure, match=r"longer than the limit of 0\.5 seconds"):
        run("sh", "-c", "sleep 600 > pipe & wait", timeout=0.5)
    # The pipe gives its end, rather than "try again", once no process holds it open.
    for _ in range(600):
        try:
            assert os.read(pipe, 1) == b""
            break
        except BlockingIOError:
            time.sleep(0.1)
    else:
        pytest.fail("the command's child is still running")
    os.close(pipe)


def recipe(file):
    """Return the code of the manual's fence with this title."""
    return textwrap.dedent(
        re.search(rf'title="{file}"\n(.*?)\n *```', MANUAL.read_text("utf-8"), re.DOTALL)[1]
    )


def rows(machine):
    return {" ".join(row) for row in machine.transitions}


def test_the_recipe_for_objects_with_nested_states(run, project):
    program = """
        from types import SimpleNamespace as Made
        class Control:
            def __init__(self):
                online, off = Made(name="Online", parent=None), Made(name="Off", parent=None)
                local = Made(name="Local", parent=online)
                self.states = [online, off, local]
                self.transitions = [Made(name=n, sources=s, target=t) for n, s, t in (("up", [off], local), ("down", [online], off))]
    """
    project.write({"device.py": program, "hack/fsm.py": recipe("hack/fsm.py")})
    machine = run(sys.executable, "hack/fsm.py")
    assert (rows(machine), machine.parents) == ({"Off up Local", "Online down Off"}, {"Local": "Online"})


def test_the_recipe_for_a_macro(run, project):
    macro = """
        fsm! {
            name Timer;
            Created --(Schedule, on_schedule) --> Started;
            // Started --(Skip) --> Fired;
            Started
                --(Fire(Attributes), shared on_fire) --> Fired;
        }
    """
    project.write({"src/timer.rs": macro, "hack/macro.py": recipe("hack/macro.py")})
    assert rows(run(sys.executable, "hack/macro.py", "src/timer.rs")) == {
        *("Created Schedule Started", "Started Fire Fired")
    }
    project.write({"src/timer.rs": macro.replace("--> Started", "--> Started | Fired")})
    with pytest.raises(Failure, match="cannot read"):
        run(sys.executable, "hack/macro.py", "src/timer.rs")


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_the_recipe_for_an_enum_that_names_targets_by_ordinal(run, project):
    enum = """
        enum State {
            CREATED(1, 2), RUNNING(2), STOPPED();
            final java.util.List<Integer> next;
            State(Integer... next) { this.next = java.util.List.of(next); }
            boolean isValidTransition(State other) { return next.contains(other.ordinal()); }
        }
    """
    project.write({"hack/Fsm.java": recipe("hack/Fsm.java") + textwrap.dedent(enum)})
    assert rows(run("java", "hack/Fsm.java")) == {"CREATED  RUNNING", "CREATED  STOPPED", "RUNNING  STOPPED"}
