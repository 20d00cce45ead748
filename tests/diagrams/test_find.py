"""`diagrams find`, and what a newcomer does with its output."""

import re
import shlex

from support.project import Project

CODE = {
    "proto/_state.py": """
        RULES = {
            CLIENT: {IDLE: {Request: SEND}, SEND: {Data: SEND, End: DONE}, DONE: {Close: CLOSED}},
            SERVER: {IDLE: {Request: REPLY}, REPLY: {End: DONE}, DONE: {Reuse: IDLE}},
        }
        VERBS = {"active": "deploy", "deploy": "deploy", "deleted": "delete", "manage": "manage"}
        STATE_COLOURS = {IDLE: ["grey"], SEND: ["blue"], DONE: ["green", "grey"]}
    """,
    "app/Job.java": """
        class Job { static Factory f = new Factory()
            .addTransition(S.NEW, E.RUN, S.RUNNING, hook).addTransition(S.RUNNING, E.END, S.DONE)
            .addTransition(EnumSet.of(S.NEW, S.RUNNING), E.KILL, S.KILLED).addTransition(S.KILLED, E.END, S.DONE);
        }
    """,
    "pkg/door.go": """
        package pkg
        import "github.com/looplab/fsm"
        var door = fsm.NewFSM("shut", fsm.Events{{Name: "push", Src: []string{"shut"}, Dst: "open"}}, nil)
        var lamp = fsm.NewFSM(saved(), fsm.Events{{Name: "flip", Src: []string{"on"}, Dst: "off"}}, nil)
    """,
    "web/order.ts": "export const transitions = { New: { to: ['Paid', 'Gone'] }, Paid: { to: ['Sent', 'Gone'] } };",
    "web/wizard.js": "m.addTransition(a, b, x); m.addTransition(b, c, y);\nfor (s of all) m.addTransition(s, a, z);",
    "docs/call.mmd": "stateDiagram-v2\n[*] --> Ringing\nRinging --> Talking : answer\n",
    "tests/state.py": "STATES = {a: [b], b: [c], c: [a]}",
    "node_modules/x/state.js": "const states = {a: ['b'], b: ['c'], c: ['a']}",
    "build.py": "NEEDS = {'a': ['b'], 'b': ['c'], 'c': ['d']}",
    "broken.yml": "transitions: [",
}


def test_what_find_prints_can_be_pasted_or_run(project, tmp_path):
    Project(tmp_path / "code base").write(CODE)
    project.configure().write({"docs/index.md": "# Home"})
    done = project.run("diagrams", "find", "../code base")
    assert (
        "web/wizard.js:2: note: cannot resolve the machine: `addTransition` is called in a loop"
        in done.stderr
    )
    sizes = {}
    for block in done.stdout.strip().split("\n\n"):
        name = re.search(r"diagrams/([\w-]+)\.yml", block)[1]
        sizes[name] = int(re.search(r"(\d+) transition", block)[1])
        project.write({f"diagrams/{name}.yml": block})
    assert sizes == {"job": 5, "client": 4, "order": 4, "server": 3, "call": 1, "door": 1, "lamp": 1}

    project.run("diagrams", "sync")
    assert {name: project.read(f"diagrams/{name}/next.yml").count("\n- [") for name in sizes} == sizes
    assert "initial: NEW\ntransitions:\n- [KILLED, END, DONE]\n" in project.read("diagrams/job/next.yml")
    project.run(*shlex.split(re.search(r"Draw it now: docstrata (.*)", done.stdout)[1]))
    assert "RUNNING" in project.read("job.svg")
    assert project.findings("diagrams", "find", code=0) == []
