"""Each sample's expected table is what the Go program itself gives."""

import random
import re
import textwrap

import pytest

from docstrata.findings import Failure

HEAD = 'package app\n\nimport ("fmt"; "os"; "slices"; "strings"; "sync"; "github.com/looplab/fsm")\n\n'
MODULE = {
    "go.mod": "module example.org/app\n",
    "names.go": 'package app\n\nconst (\n\tElsewhere = "else" + "where"\n)\n',
    "names_test.go": 'package app_test\n\nconst Elsewhere = "test"\n',
    "gen.go": '//go:build ignore\n\npackage app\n\nconst Elsewhere = "ignored"\n',
    "lib/go-states/states.go": """
        package states

        type Names struct { New, Done string; Any []string }
        type all struct { Task *Names }
        var known *all
        func Get() *all {
            if known == nil {
                known = &all{Task: &Names{New: "new", Done: "done", Any: []string{"new", "busy"}}}
            }
            return known
        }
    """,
}
SAMPLES = {
    "literals and constants": (
        """
        type State string
        const (
            Shut State = "shut"
            Open       = State(`open`)
        )
        func New() *fsm.FSM {
            const push = "p\\x75sh\\u00e9"
            return fsm.NewFSM(string(Shut), []fsm.EventDesc{
                {push, []string{string(Shut), Elsewhere}, string(Open)}, // by position
            }, fsm.Callbacks{})
        }
        """,
        "shut: shut pushé open, elsewhere pushé open",
    ),
    "an array that is off by one": (
        """
        type step int
        const (
            _ step = iota
            first
            second
        )
        func (s step) String() string { return [...]string{"First", "Second", "Third"}[s] }
        func New() *fsm.FSM {
            return fsm.NewFSM(first.String(), fsm.Events{{Name: "go", Src: []string{first.String()}, Dst: second.String()}}, nil)
        }
        """,
        "Second: Second go Third",
    ),
    "a map, a switch and fmt": (
        """
        type state uint8
        type event int
        const (
            idle state = 1 << iota
            busy
            odd
        )
        const start, stop event = 10, 11
        var names = map[state]string{idle: "Idle", busy: "Busy"}
        func (s state) String() string {
            if name, ok := names[s]; ok {
                return name
            }
            return fmt.Sprintf("state(%d)", s)
        }
        func (e event) String() (name string) {
            switch e {
            default:
                name = "other"
            case 9, start:
                name = "start"
                fallthrough
            case 12:
                name += "!"
            }
            return
        }
        func New() *fsm.FSM {
            return fsm.NewFSM(fmt.Sprint(idle), fsm.Events{
                {Name: start.String(), Src: []string{fmt.Sprintf("%v", idle)}, Dst: strings.ToLower(busy.String())},
                {Name: fmt.Sprintf("%s_%02d", stop, stop), Src: []string{state(2).String()}, Dst: odd.String()},
            }, nil)
        }
        """,
        "Idle: Idle start! busy, Busy other_11 state(4)",
    ),
    "stringer's output": (
        """
        type Pill int
        const (
            Placebo Pill = iota + 1
            Aspirin
        )
        const _Pill_name = "PlaceboAspirin"
        var _Pill_index = [...]uint8{0, 7, 14}
        func (i Pill) String() string {
            i -= 1
            if i < 0 || i >= Pill(len(_Pill_index)-1) {
                return "Pill(" + os.Getenv("unread") + ")"
            }
            return _Pill_name[_Pill_index[i]:_Pill_index[i+1]]
        }
        func New() *fsm.FSM {
            return fsm.NewFSM(Placebo.String(), fsm.Events{{Name: "swap", Src: []string{Placebo.String()}, Dst: Aspirin.String()}}, nil)
        }
        """,
        "Placebo: Placebo swap Aspirin",
    ),
    "helpers, loops and append": (
        """
        type S string
        func list(states ...S) []string {
            out := make([]string, len(states))
            for i, s := range states {
                out[i] = string(s)
            }
            return out
        }
        func row(name string, to S, from ...S) fsm.EventDesc { return fsm.EventDesc{Name: name, Src: list(from...), Dst: string(to)} }
        func add(events *fsm.Events, more ...fsm.EventDesc) { *events = append(*events, more...) }
        func New() *fsm.FSM {
            if os.Getenv("unread") != "" {
                return nil
            }
            order := []S{"a", "b", "c"}
            var events fsm.Events
            for i := 1; i < len(order); i++ {
                events = append(events, row("next", order[i], order[i-1]))
            }
            fmt.Fprintln(os.Stderr, len(events), events)
            add(&events, row("reset", "a", order[1:]...))
            return fsm.NewFSM("a", slices.Concat(events, fsm.Events{row("reset", "b", "c")}), nil)
        }
        """,
        "a: a next b, b next c, b reset a, c reset b",
    ),
    "slices that share an array": (
        """
        func New() *fsm.FSM {
            all := []string{"a", "b", "c"}
            some := append(all[:1], "x")
            pair := [2]string{"p", "q"}
            copied := pair
            copied[0] = "r"
            return fsm.NewFSM(pair[0], fsm.Events{{Name: some[1], Src: all, Dst: copied[0]}}, nil)
        }
        """,
        "p: a x r, x x r, c x r",
    ),
    "sync.Once, init and embedded structs": (
        """
        type base struct{ Start string }
        type names struct {
            base
            End string
        }
        var once sync.Once
        var known *names
        var fixed = names{End: "fixed"}
        var table = fsm.Events{{Name: "one", Src: []string{"s"}, Dst: "m"}}
        func init() { table = append(table, fsm.EventDesc{Name: "two", Src: []string{"m"}, Dst: get().End}) }
        func get() *names {
            once.Do(func() { known = &names{base{"s"}, "e"} })
            return known
        }
        func ref() *names { return &fixed }
        func New() *fsm.FSM {
            return fsm.NewFSM(get().Start, append(table, fsm.EventDesc{Name: "three", Src: []string{"e"}, Dst: ref().End}), nil)
        }
        """,
        "s: s one m, m two e, e three fixed",
    ),
    "a package-level machine is made before init": (
        """
        var table = fsm.Events{{Name: "one", Src: []string{"a"}, Dst: "b"}}
        var machine = fsm.NewFSM("a", table, nil)
        func init() { table = append(table, fsm.EventDesc{Name: "late", Src: []string{"b"}, Dst: "c"}) }
        func New() *fsm.FSM { return machine }
        """,
        "a: a one b",
    ),
    "another package, named unlike its folder": (
        """
        import "example.org/app/lib/go-states"
        func New() *fsm.FSM {
            var s = states.Get().Task
            return fsm.NewFSM(s.New, fsm.Events{{Name: "end", Src: s.Any, Dst: s.Done}}, nil)
        }
        """,
        "new: new end done, busy end done",
    ),
    "a constructor that is given the table": (
        """
        func build(initial string, rows map[string][]string) *fsm.FSM {
            events := fsm.Events{}
            for to, from := range rows {
                events = append(events, fsm.EventDesc{Name: "to_" + to, Src: from, Dst: to})
            }
            return fsm.NewFSM(initial, events, nil)
        }
        func New() *fsm.FSM { return build("a", map[string][]string{"b": {"a"}, "c": {"a", "b"}}) }
        """,
        "a: a to_b b, a to_c c, b to_c c",
    ),
    "generics, closures and code points": (
        """
        func strs[T ~string](values ...T) (out []string) {
            for _, v := range values {
                out = append(out, string(v))
            }
            return out
        }
        type S string
        type edge struct{ from, to S }
        func New() *fsm.FSM {
            var events fsm.Events
            add := func(name string, e edge) { events = append(events, fsm.EventDesc{Name: name, Src: strs(e.from), Dst: string(e.to)}) }
            for e, name := range map[edge]string{{"a", "b"}: string(rune(65))} {
                add(name, e)
            }
            return fsm.NewFSM("a", events, nil)
        }
        """,
        "a: a A b",
    ),
}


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
