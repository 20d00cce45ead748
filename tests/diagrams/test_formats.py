"""DOT, Mermaid and SCXML."""

import random
import re

import pytest

from docstrata.core.findings import Failure

NESTED = {
    "m.dot": r"""
        /* A device */ strict digraph m {
            compound=true; node [shape=Mrecord]
            start [shape=point]; s1 [label="Off|entry / beep"]; Gone [shape=doublecircle]
            subgraph cluster_1 {
                label = <<b>On</b>>
                first [label="" shape=none]; first -> Local
                Local:e -> Remote [label="hand " + "over"]
            }
            start -> s1
            s1 -> Local [label=power, lhead=cluster_1]
            Remote -> s1 [label=power ltail=cluster_1]
            s1 -> Remote [style=invis]
            edge [label="drop"]; Gone -> {s1 Remote} [dir=back]
        }
    """,
    "m.mmd": """
        ---
        title: A device
        ---
        stateDiagram-v2
            direction LR
            state "Off" as s1
            s1 : entry / beep
            [*] --> s1
            s1 --> On: power
            state On {
                [*] --> Local
                Local:::quiet --> Remote : hand<br/>over %% a comment
            }
            note right of On
                Gone --> On
            end note
            On-->s1 : power
            s1 --> Gone : drop
            Remote --> Gone : drop
            Gone --> [*]
            classDef quiet fill:#eee
    """,
    "m.scxml": """
        <?xml version="1.0"?>
        <scxml xmlns="http://www.w3.org/2005/07/scxml" initial="Off">
          <state id="On">
            <history id="last"><transition target="Local"/></history>
            <state id="Local"><transition event="hand_over" target="Remote" cond="x"/></state>
            <state id="Remote"><transition event="drop" target="Gone"/></state>
            <transition event="power" target="Off"/>
          </state>
          <state id="Off">
            <invoke><content><scxml><state id="Other"/></scxml></content></invoke>
            <transition event="power" target="last"/><transition event="drop" target="Gone"/>
          </state>
          <final id="Gone"/>
        </scxml>
    """,
    "m.yml": """
        initial: Off
        final: Gone
        nested: {On: {states: [Local, Remote], initial: Local}}
        transitions: [[Off, power, On], [On, power, Off], [Local, hand over, Remote], [[Off, Remote], drop, Gone]]
    """,
}


def rows(machine):
    return {" ".join(row).replace("_", " ") for row in machine["transitions"]}


@pytest.mark.parametrize("file", NESTED)
def test_each_format_gives_the_same_nested_machine(file, extract):
    [machine] = extract({file: NESTED[file]})
    assert rows(machine) == {
        *("Off power On", "On power Off", "Local hand over Remote", "Off drop Gone", "Remote drop Gone")
    }
    assert (machine["name"], machine["initial"], machine["final"]) == ("m", "Off", ["Gone"])
    assert machine["nested"] == {"On": {"states": ["Local", "Remote"], "initial": ["Local"]}}


def test_a_flowchart_and_a_table_of_events_are_read(extract):
    chart = "graph LR\n  id0[shut]\n  id0 --> |push| id1(open) -- pull --> id0\n  style id0 fill:#0a0\n"
    assert rows(extract({"m.mmd": chart})[0]) == {"shut push open", "open pull shut"}
    label = "<<TABLE><TR><TD>push</TD></TR><TR><TD>kick</TD></TR></TABLE>>"
    graph = f"digraph {{ j [shape=point]; {{shut ajar}} -> j; j -> open [label={label}] }}"
    assert rows(extract({"m.dot": graph})[0]) == {
        *("shut push open", "shut kick open", "ajar push open", "ajar kick open")
    }


def test_a_librarys_graph_with_added_arrows_for_targets_that_are_chosen_at_run_time(extract):
    """This is the shape of what the manual's recipe for such machines prints."""
    graph = r"""
        digraph {
            legend [shape=none, label="Ignored\l"]; init [label="", shape=point]; init -> Idle
            Idle [label="Idle\n----------\nentry / reset"]; Busy [label="Busy"]
            subgraph cluster_Busy {
                label="Substates of\nBusy"; "cluster_Busy-init" [label="", shape=point]; Syncing
            }
            "cluster_Busy-init" -> Syncing [label=""]
            Busy -> Idle [label="Stop\nFail\n[late]"]
        "Idle" -> "Busy" [label="Score"]
        "Idle" -> "Idle" [label="Score"]
        }
    """
    [machine] = extract({"m.dot": graph})
    assert rows(machine) == {"Busy Stop Idle", "Busy Fail [late] Idle", "Idle Score Busy", "Idle Score Idle"}
    assert machine["nested"] == {"Busy": {"states": ["Syncing"], "initial": ["Syncing"]}}
    assert machine["initial"] == "Idle" and "states" not in machine


def test_parallel_regions_are_all_entered(extract):
    regions = '<state id="a"><transition event="x y"/></state><state id="b"/>'
    [machine] = extract({"m.scxml": f'<scxml><parallel id="p">{regions}</parallel></scxml>'})
    assert (machine["initial"], machine["nested"]["p"]["initial"]) == ("p", ["a", "b"])
    assert rows(machine) == {"a x a", "a y a"}


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("m.dot", "digraph {\n a -> -> b }", "a name is missing before `->`"),
        ("m.dot", "\ngraph { a -- b }", "`digraph` is missing"),
        ("m.dot", "digraph { New -> b\n b -> NEW }", "from New in line 1"),
        ("m.dot", "digraph {\n" + "{" * 500, "nested deeper"),
        ("m.mmd", "stateDiagram\n a -> b", "cannot be read"),
        ("m.mmd", "flowchart TD\n a --> b & c", "cannot be read"),
        ("m.mmd", "stateDiagram\n state a {\n b --> c", "never closed"),
        ("m.mmd", "\nsequenceDiagram", "must start with"),
        ("m.scxml", '<scxml><state id="a">\n<transition target="b"/></state></scxml>', "no state b"),
        ("m.scxml", "<scxml>\n<state></scxml>", "broken XML"),
        ("m.scxml", '<!DOCTYPE x [\n<!ENTITY a "b">]><scxml/>', "entities"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_names_its_line(file, text, cause, refusal):
    finding = refusal({file: text.encode()})
    assert (finding.file, finding.line) == (file, 2)
    assert cause in finding.message


@pytest.mark.parametrize("file", NESTED)
def test_damaged_text_gives_a_machine_or_a_finding(file, extract):
    chance = random.Random(file)
    for _ in range(60):
        tokens = re.findall(r"\w+|\s+|.", NESTED[file])
        for _ in range(chance.randint(1, 3)):
            tokens[chance.randrange(len(tokens))] = chance.choice(["", chance.choice(tokens)])
        try:
            assert extract({file: "".join(tokens)})[0]["transitions"]
        except Failure as failure:
            assert failure.findings[0].file == file
