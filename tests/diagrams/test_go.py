"""Each sample's expected table is what the Go program itself gives."""

import random
import re
import textwrap
import tracemalloc

import pytest

from docstrata.core.findings import Failure

from support.go_samples import HEAD, MODULE, SAMPLES


def source(code):
    return HEAD + textwrap.dedent(code).lstrip("\n")


def table(machine):
    return machine["initial"], {" ".join(row) for row in machine["transitions"]}


@pytest.mark.parametrize("case", SAMPLES)
def test_the_names_are_those_that_the_program_has(case, extract):
    code, expected = SAMPLES[case]
    [machine] = extract({"app.go": source(code), **MODULE})
    initial, rows = expected.split(": ")
    assert table(machine) == (initial, set(rows.split(", ")))


def test_windows_line_ends_and_a_bom_change_nothing(extract):
    code = source(SAMPLES["literals and constants"][0])
    saved = {name: ("\ufeff" + text.replace("\n", "\r\n")).encode() for name, text in MODULE.items()}
    assert extract({"app.go": code, **MODULE}) == extract(
        {"app.go": ("\ufeff" + code.replace("\n", "\r\n")).encode(), **saved}
    )


SEVERAL = """
    package app
    import machine "github.com/looplab/fsm"
    var lamp = machine.NewFSM("on", machine.Events{{Name: "flip", Src: []string{"on"}, Dst: "off"}}, nil)
    func (c *Car) Wire() {
        c.door = machine.NewFSM("shut", machine.Events{{Name: "push", Src: []string{"shut"}, Dst: "open"}}, nil)
        c.gear = machine.NewFSM(c.saved, machine.Events{{Name: "up", Src: []string{"1"}, Dst: "2"}}, nil)
    }
"""


def test_one_of_several_machines_can_be_read_alone(extract, refusal):
    assert (refusal({"a.go": SEVERAL}).line, refusal({"a.go": SEVERAL}, "--machine", "x").mend) == (
        4,
        "choose one of lamp, Car.Wire.door, Car.Wire.gear with `machine`",
    )
    assert table(extract({"a.go": SEVERAL}, "--machine", "Car.Wire.door")[0]) == ("shut", {"shut push open"})
    assert table(extract({"a.go": SEVERAL}, "--machine", "Car.Wire.gear", "--initial", "1")[0]) == (
        "1",
        {"1 up 2"},
    )


ROW = 'fsm.EventDesc{Name: "x", Src: []string{"a"}, Dst: "c"}'
TABLE = 'fsm.Events{{Name: "go", Src: []string{"a"}, Dst: "b"}}'


def inside(code, outside=""):
    """`code` stands on line 7, and `outside` on line 10."""
    return f'{HEAD}func New(flag bool) *fsm.FSM {{\nevents := {TABLE}\n{code}\nreturn fsm.NewFSM("a", events, nil)\n}}\n{outside}\n'


@pytest.mark.parametrize(
    ("code", "outside", "line", "cause"),
    [
        ('events[0].Dst = os.Getenv("TO")', "", 7, "outside the module"),
        (f"if flag {{ events = append(events, {ROW}) }}", "", 5, "`flag` is a parameter"),
        ('alias := events; if flag { alias[0].Dst = "c" }', "", 5, "`flag` is a parameter"),
        (f"add := func() {{ events = append(events, {ROW}) }}; if flag {{ add() }}", "", 5, "parameter"),
        ("os.Fill(&events)", "", 7, "outside the module"),
        ("os.Fill(events)", "", 7, "outside the module"),
        (
            "change(events)",
            'func change(e fsm.Events) { if os.Getpid() > 1 { return }; e[0].Dst = "c" }',
            10,
            "Getpid",
        ),
        ("for range os.Args { events = events[1:] }", "", 7, "Args"),
        ('go func() { events[0].Dst = "c" }()', "", 7, "not followed"),
        (
            "events = shared",
            f"var shared = {TABLE}; func Register(e fsm.EventDesc) {{ shared = append(shared, e) }}",
            10,
            "changed",
        ),
        (
            "events = r.e",
            "type R struct{ e fsm.Events }; var r R; var _ = r.add(); func (r *R) add() int { r.e = nil; return 0 }",
            10,
            "changed",
        ),
        (
            "events[0].Dst = name",
            'var name = "b"; func init() { flag.StringVar(&name, "n", "", "") }',
            10,
            "flag",
        ),
        *(
            ("events = shared", f"var shared = {TABLE}; {change}", 10, "changed")
            for change in (
                'func f() { other := shared; other[0].Dst = "c" }',
                'var other = shared; func init() { other[0].Dst = "c" }',
                'func f() { row := &shared[0]; row.Dst = "c" }',
                'func f() { for _, row := range shared[:1] { row.Src[0] = "c" } }',
                'func f() { patch(shared) }; func patch(e fsm.Events) { e[0].Dst = "c" }',
                'func get() fsm.Events { return shared }; func f() { get()[0].Dst = "c" }',
                'var c = config{rows: shared}; func f() { c.rows[0].Dst = "c" }',
            )
        ),
        ("events[0].Dst = missing", "", 7, "`missing` is not declared"),
        ('events[0].Dst = [...]string{"a"}[len(events)]', "", 7, "index 1"),
        ("events[0].Dst = map[int]string{}[1]", "", 8, "empty name"),
        ('events[0].Dst = "a\\nb"', "", 8, "printable"),
        ("events[0].Dst = a", "const a = b; const b = a", 10, "depends on itself"),
        ("events[0].Dst = f()", "func f() string { return f() }", 8, "too deeply"),
        ("for { events = events[:1] }", "", 8, "steps"),
        ("for { events[0].Dst += events[0].Dst }", "", 8, "limit"),
        ("events = make(fsm.Events, 1<<40)", "", 8, "limit"),
        ("events[0].Dst = big[0][0][0]", "var big [9999][9999][9999]string", 8, "limit"),
        ("events = " + "(" * 3000 + "events" + ")" * 3000, "", 8, "too deeply"),
        ("events[0].Dst = events[-len(events)].Dst", "", 7, "index -1"),
        ("", "func deep() " + "{" * 600 + "fsm.NewFSM()" + "}" * 600, 8, "too deeply"),
        ("", "func many() {" + "fsm.NewFSM();" * 200 + "}", 10, "limit of 200"),
        ("events = = 1", "", 7, "not valid Go"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_resolved_is_an_error_at_its_line(code, outside, line, cause, refusal):
    finding = refusal({"app.go": inside(code, outside)})
    assert (finding.file, finding.line) == ("app.go", line), finding
    assert cause in finding.message


def test_copies_and_namesakes_of_a_table_may_be_changed(extract):
    outside = f"""var shared = {TABLE}
        func init() {{ patch(shared) }}
        func patch(e fsm.Events) {{ e[0].Dst = "patched" }}
        func copies() {{ for _, row := range shared {{ row.Dst = "c" }}; all := shared; all = nil }}
        func namesakes(c config) {{ c.shared[0] = 1; {{ shared := []int{{1}}; shared[0] = 2 }} }}"""
    [machine] = extract({"app.go": inside("events = shared", outside)})
    assert table(machine) == ("a", {"a go patched"})


def test_a_change_from_another_package_is_seen(refusal):
    plugin = 'package plugin\nimport m "example.org/app"\nfunc init() { m.Shared[0].Dst = "c" }\n'
    code = inside("events = Shared", f"var Shared = {TABLE}")
    finding = refusal({"app.go": code, "plugin/plugin.go": plugin, **MODULE})
    assert (finding.file, finding.line) == ("plugin/plugin.go", 3)


def test_a_name_that_build_tags_choose_is_refused(refusal):
    files = {
        f"{system}.go": f'//go:build {system}\n\npackage app\nconst to = "{system}"\n'
        for system in ("aix", "js")
    }
    finding = refusal({"app.go": inside("events[0].Dst = to"), **files})
    assert (finding.file, finding.line) == ("aix.go", 4)
    assert "js.go:4" in finding.message


def test_a_machine_past_the_limit_is_refused(refusal):
    code = "for i := 0; i < 300; i++ { events[0].Src = append(events[0].Src, fmt.Sprint(i)) }"
    assert "302 states, more than the limit of 200" in refusal({"app.go": inside(code)}).message


def test_a_name_that_the_parser_had_to_make_up_ends_the_search(refusal):
    sibling = "package app\nvar to = f(1 +)\nvar other = []string{}[]\n"
    assert refusal({"app.go": inside("events[0].Dst = to"), "b.go": sibling}).file == "b.go"


def mutated(code, chance):
    """The code with a few of its tokens dropped, doubled, or swapped for others of the same sort."""
    tokens = re.findall(r'"[^"\n]*"|\w+|\s+|.', code)
    for _ in range(chance.randint(1, 3)):
        position = chance.choice([n for n, token in enumerate(tokens) if token.strip()])
        alike = [token for token in tokens if token[:1].isalnum() == tokens[position][0].isalnum()]
        tokens[position] = chance.choice(["", tokens[position] * 2, "nil", "-1", *chance.choices(alike, k=6)])
    return "".join(tokens)


@pytest.mark.parametrize("case", SAMPLES)
def test_damaged_code_gives_a_machine_or_a_finding(case, extract, project):
    project.write(MODULE)
    chance = random.Random(case)
    for _ in range(25):
        try:
            machines = extract({"app.go": HEAD + mutated(textwrap.dedent(SAMPLES[case][0]), chance)})
        except Failure as failure:
            assert all(finding.file.endswith(".go") and finding.line >= 1 for finding in failure.findings)
        else:
            assert all(machine["initial"] and machine["transitions"] for machine in machines)


def test_a_long_chain_of_calls_beside_the_table_takes_little_memory(extract):
    code = """
        var events = fsm.Events{{Name: "go", Src: []string{"a"}, Dst: "b"}}
        func New() *fsm.FSM { return fsm.NewFSM("a", events, nil) }
    """
    chain = "func other() { log(len(events))" + ".next()" * 5000 + " }\n"
    tracemalloc.start()
    try:
        [machine] = extract({"app.go": source(code) + chain, **MODULE})
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert table(machine) == ("a", {"a go b"})
    assert peak < 30_000_000
