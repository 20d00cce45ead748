import random

import pytest

from docstrata.diagrams.formats.tables import read_yaml, write_table
from docstrata.diagrams.model import Reading, Transition

ROWS = [["off", "on", "on"], ["on", "no", "1.10"], ["1.10", "no", "off"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.yml", "initial: off\ntransitions:\n- [off, on, on]\n- [on, no, 1.10]\n- [1.10, no, off]\n"),
        (
            "t.YAML",
            "t:\n  initial: off\n  transitions:\n  - {from: off, on: on, to: on}\n  - {from: on, on: no, to: 1.10}\n  - {source: [1.10], trigger: no, dest: off}\n",
        ),
        ("t.json", {"initial": "off", "transitions": ROWS}),
        ("t.json", [{"name": "t", "initial": "off", "transitions": ROWS}]),
        ("t.json", [["[*]", "", "off"], *ROWS]),
        ("t.csv", "source,event,target\n[*],,off\noff,on,on\non,no,1.10\n1.10,no,off\n"),
        (
            "t.csv",
            b'\xef\xbb\xbfLamp\r\n\r\nTo;From; Event ;Note\r\noff;[*];;\r\non;off;on;"a;b"\r\n;;;\r\n1.10;on;no\r\noff;1.10;no;\r\n',
        ),
    ],
)
def test_each_spelling_gives_the_same_machine(name, content, extract):
    assert extract({name: content}) == [{"name": "t", "initial": "off", "transitions": ROWS}]


@pytest.mark.parametrize(
    ("name", "content", "line", "cause"),
    [
        ("t.yml", "transitions:\n- [a, go, b]\n- [b, go]\n", 3, "needs a source"),
        ("t.yml", "transitions:\n- [a, go, {b: c}]\n", 2, "must be text"),
        ("t.yml", "transitions:\n- {from: a, evnt: go, to: b}\n", 2, "rename `evnt`"),
        ("t.yml", "intial: a\ntransitions:\n- [a, go, b]\n", 1, "intial"),
        ("t.yml", "format: 2\ntransitions: []\n", 1, "upgrade"),
        ("t.yml", "transitions: [\n", 2, "broken YAML"),
        ("t.json", '{"transitions": [\n["a", "go", "b"],\n["a", true, "b"]]}', 3, "must be text"),
        ("t.csv", "a,go,b\n", 1, "names the columns"),
        ("t.csv", "source,event,target\na,go,b\na,go,b,c\n", 3, "4 cells"),
        ("t.csv", "source,event,target\n[*],,a\n[*],,b\na,go,b\n", 1, "one initial state"),
        ("t.csv", b"source,event,target\na,caf\xe9,b\n", 2, "not UTF-8"),
        ("t.csv", "source,event,target\n" + "".join(f"a,e{n},b\n" for n in range(2001)), 1, "limit of 2,000"),
        ("t.rb", "puts 1", 1, "only Go, Python"),
        ("t.rs", "fn main() {}", 1, "needs `table` and `columns`, or `call`"),
        ("t.yml", "transitions:\n- [a, go, b]\n- [b, go, null]\n", 3, "needs a source"),
        ("t.yml", "transitions:\n- [a, go, b]\n- {from: ~, on: go, to: a}\n", 3, "needs a source"),
        ("t.yml", "transitions:\n- [[a, NULL], go, b]\n", 2, "has null in it"),
        ("t.yml", "transitions:\n- [New, go, b]\n- [b, go, NEW]\n", 3, "from New in line 2"),
        ("t.yml", "initial: new\ntransitions:\n- [New, go, b]\n", 3, "from new in line 1"),
        ("t.csv", "source,event,target\nÉté,go,b\nb,go,été\n", 3, "from Été in line 2"),
        ("t.yml", "nested: [a]\ntransitions:\n- [a, go, b]\n", 1, "`nested` must give"),
        ("t.yml", "transitions: [[a, go, b]]\nnested: {a: {states: b}, b: {states: a}}\n", 1, "in itself"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_names_its_line(name, content, line, cause, refusal):
    finding = refusal({name: content})
    assert (finding.file, finding.line) == (name, line)
    assert cause in finding.message


def test_a_name_is_one_state_however_its_accents_and_spaces_were_typed(extract):
    [machine] = extract({"t.json": [["a", "go", "cafe\u0301 "], ["caf\u00e9", "back", "a"]]})
    assert machine["transitions"] == [["a", "go", "café"], ["café", "back", "a"]]


def test_null_is_no_event_and_states_that_differ_in_case_can_be_declared(extract):
    table = "states: [a, A]\ninitial: ~\ntransitions:\n- [a, ~, A]\n- [A, null, 'null']\n"
    assert extract({"t.yml": table}) == [
        {"name": "t", "initial": "", "transitions": [["a", "", "A"], ["A", "", "null"]]}
    ]


def test_a_stored_table_keeps_any_name():
    chance = random.Random(5)
    pieces = [
        "a",
        "no",
        "~",
        "null",
        "1.10",
        " ",
        "#",
        ": ",
        ",",
        "'",
        '"',
        "\\",
        "[*]",
        "]",
        "é",
        "状",
        "😀",
        "-",
        "&",
    ]
    for _ in range(200):
        names = ["".join(chance.choices(pieces, k=chance.randint(1, 3))) for _ in range(5)]
        rows = sorted({Transition(*chance.choices(names, k=3)) for _ in range(4)})
        machine = Reading("m", "m", 1, names[0], rows, names, names[-1:]).machine()
        assert read_yaml(write_table(machine).decode(), "m")[0].machine() == machine
