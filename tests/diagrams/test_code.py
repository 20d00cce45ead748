"""`table` and `call`: one machine, written as each language's programmers write theirs."""

import random
import re

import pytest

from docstrata.core.findings import Failure

WITH_EVENTS = {"Idle start Busy", "Busy stop Idle", "Busy fail Dead", "Idle fail Dead"}
WITHOUT_EVENTS = {"Idle  Busy", "Busy  Idle", "Busy  Dead", "Idle  Dead"}
SET = "source,event,target"
TABLES = {
    "nested.py": (
        "T.CLIENT",
        SET,
        """
        FAIL = {"fail": S.Dead}
        T: Table = {
            CLIENT: {S.Idle: {"start": S.Busy, **FAIL}, S.Busy: {E.stop.value: S.Idle, **FAIL}, S.Dead: {}},
            SERVER: make(),
        }
        def step(role, state, event):
            state = T[role][state][event]
            state.entered = True
        """,
    ),
    "pairs.py": (
        "Job.moves",
        SET,
        """
        class Job:
            Idle = "idle"
            def __init__(self):
                self.moves = {(Job.Idle, start): Busy, (Busy, stop): "idle", (Busy, fail): Dead, (self.Idle, fail): Dead}
        """,
    ),
    "objects.py": (
        "rows",
        "event,source,target",
        """
        Idle, Busy, Dead = State("a"), State("b"), object()
        rows = (lib.Move("start", Idle, Busy), Move("stop", Busy, dest=Idle), Move("fail", [Idle, Busy], Dead))
        """,
    ),
    "sets.go": (
        "Allowed",
        "source,target",
        """
        package job
        const (Idle State = iota; Busy; Dead = 1 << 4)
        var Allowed = map[State]map[State]bool{
            Idle: {Busy: true, Dead: true, Idle: false}, // not to itself
            Busy: {Idle: true, Dead: true},
            Dead: nil,
        }
        func reverse(all map[State]map[State]bool) { out := map[State]int{}; for s := range all { out[s]++ } }
        var reversed = reverse(Allowed)
        """,
    ),
    "structs.go": (
        "rows",
        SET,
        """
        package job
        type row struct{ Was []State; Cause string; Becomes State }
        func rows() []*row {
            return []*row{
                {Was: []State{s.Idle}, Cause: `start`, Becomes: s.Busy},
                &row{Becomes: s.Idle, Was: []State{s.Busy}, Cause: string(stop)},
                {[]State{s.Idle, s.Busy}, fail.String(), s.Dead},
            }
        }
        """,
    ),
    "keys.go": (
        "next",
        SET,
        """
        package job
        var next = map[key]State{{Idle, start}: Busy, {Event: stop, From: Busy}: Idle, key{Busy, fail}: Dead, {Idle, fail}: Dead}
        """,
    ),
    "Job.java": (
        "Job.NEXT",
        "source,target",
        """
        class Job {
            private static final Set<State> AFTER_BUSY = EnumSet.of(State.Idle, State.Dead);
            static final Map<State, Set<State>> NEXT = Collections.unmodifiableMap(Map.ofEntries(
                Map.entry(State.Idle, Set.of(State.Busy, State.Dead)),
                Map.entry(State.Busy, AFTER_BUSY),
                Map.entry(State.Dead, EnumSet.noneOf(State.class))));
        }
        """,
    ),
    "Rows.java": (
        "ROWS",
        SET + ",_",
        """
        class Rows { Row[] ROWS = { new Row<>(Idle, "start", Busy, () -> go()), new Row(Busy, "stop", Idle),
            new Row(List.of(Idle, Busy), "fail", Dead, false) }; }
        """,
    ),
    "job.kt": (
        "Job.next",
        SET,
        """
        object Job {
            val next: Map<State, Map<Event, State>> by lazy {
                mapOf(
                    State.Idle to mapOf(Event.start to State.Busy, fail::class to State.Dead),
                    State.Busy to hashMapOf(Pair("stop", State.Idle), "fail" to State.Dead),
                )
            }
        }
        """,
    ),
    "order.ts": (
        "process.transitions",
        "source,_,target",
        """
        export function configure() {
            const process: Process<State> = {
                transitions: { Idle: { to: ['Busy', `Dead`], merge: 'replace' }, [S.Busy]: { to: ["Idle", "Dead"] } } as const,
                async init() { process.ready = true; },
            };
            return process;
        }
        """,
    ),
    "chart.tsx": (
        "machine.states",
        "source,.on,event,target",
        """
        const machine = createMachine({ id: 'job', states: {
            Idle: { entry: 'log', on: { start: 'Busy', fail: { target: 'Dead', actions: [log] } } },
            Busy: { on: { stop: 'Idle', fail: 'Dead' } },
            Dead: { type: 'final' },
        }});
        export const View = () => <p>{machine.id}</p>;
        """,
    ),
    "rows.js": (
        "default",
        SET,
        """
        const { Idle, Busy } = States;
        export default Object.freeze([
            { name: 'start', from: Idle, to: Busy }, { to: Idle, from: Busy, name: 'stop' },
            { name: 'fail', from: [Idle, Busy], to: 'Dead', guard() {} },
        ]);
        """,
    ),
    "slice.rs": (
        "ROWS",
        SET,
        """
        const ROWS: &[Row] = &[
            Row { from: &[State::Idle], on: "start", to: State::Busy },
            Row { from: &[State::Busy], on: r#"stop"#, to: State::Idle },
            Row { from: &[State::Idle, State::Busy], on: "fail", to: State::Dead },
        ];
        """,
    ),
    "lazy.rs": (
        "NEXT",
        "source,target",
        """
        lazy_static! {
            static ref NEXT: HashMap<S, Vec<S>> = HashMap::from([(S::Idle, vec![S::Busy, S::Dead]), (S::Busy, vec![S::Idle, S::Dead])]);
        }
        """,
    ),
    "matrix.c": (
        "next",
        SET,
        """
        static const enum state next[STATES][EVENTS] = {
            [Idle] = { [start] = Busy, [fail] = Dead },
            [Busy][stop] = Idle, [Busy][fail] = Dead,
        };
        """,
    ),
    "rows.c": (
        "rows",
        SET + ",_",
        """
        static const struct row { int a, b, c; void (*run)(void); } rows[] = {
            {Idle, start, Busy, &on_start}, {Busy, stop, Idle, NULL}, {Busy, fail, (int)Dead}, {Idle, fail, Dead, 0},
            {0}
        };
        int main(void) { return fsm_init(&machine, &rows); }
        """,
    ),
    "job.cpp": (
        "Job::next",
        SET,
        """
        const std::map<std::pair<State, Event>, State> Job::next{
            {{State::Idle, Event::start}, State::Busy}, {std::make_pair(State::Busy, Event::stop), State::Idle},
            {{State::Busy, Event::fail}, ns::State::Dead}, {{State::Idle, Event::fail}, State::Dead}};
        """,
    ),
    "job.hpp": (
        "next",
        "source,target",
        "class Job { std::map<State, std::set<State>> next = {{Idle, {Busy, Dead}}, {Busy, {Idle, Dead}}, {Dead, {}}}; };",
    ),
    "Job.cs": (
        "Next",
        SET,
        """
        class Job {
            static readonly Dictionary<(State, Event), State> Next = new() {
                [(State.Idle, Event.start)] = State.Busy, [(State.Busy, Event.stop)] = State.Idle,
                [(State.Busy, typeof(fail))] = State.Dead, [(State.Idle, nameof(fail))] = State.Dead,
            };
        }
        """,
    ),
    "Sets.cs": (
        "Next",
        "source,target",
        """
        class Job { public Dictionary<S, S[]> Next { get; } = new Dictionary<S, S[]> {
            { S.Idle, new[] { S.Busy, S.Dead } }, { S.Busy, [S.Idle, S.Dead] } }; }
        """,
    ),
}
CALLS = {
    "a.py": """
        class Machine(Base):
            def add(self, a, b, event): super().add(a, b, event)
        Idle = 'idle'
        Idle = "idle"
        m.add(Idle, st.Busy, "start", log=True)
        m.add(st.Busy, trigger="stop", dest=st.Idle)
        m.add({st.Idle, st.Busy}, st.Dead, "fail")
    """,
    "a.go": """
        package a
        func f() error {
            if err := m.add(Idle, Busy, "start"); err != nil { return err }
            both := []State{Idle, Busy}
            return m.add(Busy, Idle, stop).add(both, Dead, fail, nil)
        }
    """,
    "A.java": """
        class A { static final Factory F = new Factory<A, S>(S.Idle)
            .add(S.Idle, S.Busy, E.start, new Started())
            // .add(S.Dead, S.Idle, E.start)
            .add(S.Busy, S.Idle, /* the event */ EnumSet.of(E.stop))
            .<X>add(EnumSet.of(S.Idle, S.Busy), S.Dead, E.fail).install(); }
    """,
    "a.kt": """
        val m = machine {
            add(S.Idle, S.Busy, "start") { log(it) }
            this.add(from = S.Busy, to = S.Idle, on = "stop")?.add(setOf(S.Idle, S.Busy), S.Dead, "fail")
        }
    """,
    "a.ts": """
        interface M { add(a: S, b: S, e: string): M }
        m.add<S>(S.Idle, S.Busy, 'start')?.add({ from: S.Busy, to: S.Idle, event: 'stop' })
        add([S.Idle, S.Busy] as S[], S.Dead!, 'fail')
    """,
    "a.mjs": "new add('Idle', 'Busy', 'start'); m.add('Busy', 'Idle', 'stop').add(['Idle', 'Busy'], 'Dead', 'fail');",
    "a.rs": """
        fn f() -> Result<M> {
            M::add(S::Idle, S::Busy, "start")?.add::<S>(S::Busy, S::Idle, "stop".into())
                .add(vec![S::Idle, S::Busy], S::Dead, "fail")
        }
    """,
    "a.c": """
        void add(int a, int b, int e);
        void f(struct m *m) { add(Idle, Busy, start); m->add(Busy, Idle, stop); add(Idle, Dead, fail); add(Busy, Dead, fail); }
    """,
    "a.cc": "void M::f() { this->add(S::Idle, S::Busy, start).add<int>(S::Busy, S::Idle, stop); ns::add({S::Idle, S::Busy}, S::Dead, fail); }",
    "a.cs": """
        class A { A() { m.add(S.Idle, S.Busy, E.start)?.add<S>(S.Busy, to: S.Idle, trigger: E.stop);
            add(new List<S> { S.Idle, S.Busy }, S.Dead, E.fail); } }
    """,
}
ADD = "--call", "add(source, target, event)"
MAP = "--table", "T", "--columns", SET


def rows(machines):
    [machine] = machines
    return {" ".join(row) for row in machine["transitions"]}


@pytest.mark.parametrize("file", TABLES)
def test_a_table_is_read(file, extract):
    table, columns, code = TABLES[file]
    found = rows(extract({file: code}, "--table", table, "--columns", columns))
    assert found == (WITH_EVENTS if "event" in columns else WITHOUT_EVENTS)


@pytest.mark.parametrize("file", CALLS)
def test_calls_are_read_in_source_order(file, extract):
    machines = extract({file: CALLS[file]}, *ADD)
    assert rows(machines) == WITH_EVENTS
    assert [event for _, event, _ in machines[0]["transitions"]] == ["start", "stop", "fail", "fail"]
    saved = ("\ufeff" + CALLS[file].replace("\n        ", "\r\n")).encode()
    assert extract({file: saved}, *ADD) == machines


def test_a_tuple_as_a_key_is_one_event_and_a_state_may_have_no_transitions(extract):
    [machine] = extract({"a.py": "T = {A: {(Request, CLIENT): B, go: (A, B)}, Lone: {}}"}, *MAP)
    assert machine["transitions"] == [["A", "Request, CLIENT", "B"], ["A", "go", "A"], ["A", "go", "B"]]
    assert machine["states"] == ["A", "B", "Lone"]


@pytest.mark.parametrize(
    ("file", "code", "expected"),
    [
        ("a.py", "T = {START: [NEXT], NEXT: [END], END: []}", "START NEXT, NEXT END"),
        ("a.py", "T = {'from': ['to'], 'to': ['end']}", "from to, to end"),
        ("a.py", "class S(Choices):\n A = 'a', _('A')\n B = (2, 'b')\nT = {S.A: S.B}", "A B"),
        ("a.py", "X = [(A, B), (B, C)]\nT = [X, [(C, D), (D, E)]]", "A B, B C, C D, D E"),
        ("a.ts", "const T = {open: [S.IN_USE], 'in-use': [S.OPEN]}", "OPEN IN_USE, IN_USE OPEN"),
        ("a.ts", "enum S {A = 'x'}; const U = {B: 'y'}; const T = {x: [U.B], y: [S.A]}", "A B, B A"),
    ],
)
def test_states_are_not_mistaken_for_fields_sets_or_one_another(file, code, expected, extract):
    found = rows(extract({file: code}, "--table", "T", "--columns", "source,target"))
    assert found == {row.replace(" ", "  ") for row in expected.split(", ")}


def test_a_receiver_picks_one_machine_and_a_star_is_every_state(extract):
    code = "door.add(a, b, at='x').add('*', c, at='y')\nlamp.add(on, off, at='z')\n"
    assert rows(extract({"a.py": code}, "--call", "door.add(source, target, at=event)")) == {
        *("a x b", "a y c", "b y c", "c y c")
    }


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.py": "from . import states as st\nadd(st.LIVE, st.Dead, 'fail')",
            "states.py": "LIVE = (Idle, Busy)\nDead = 3",
        },
        {"a.go": "package a\nvar _ = add(live, Dead, fail)", "b.go": "package a\nvar live = []S{Idle, Busy}"},
        {
            "a.go": 'package a\nimport "x.org/m/st"\nvar _ = add(st.Live, Dead, fail)',
            "st/st.go": "package st\nvar Live = []S{Idle, Busy}",
            "go.mod": "module x.org/m",
        },
        {
            "A.java": "class A {{ add(B.LIVE, Dead, fail); }}",
            "B.java": "class B { Set LIVE = Set.of(Idle, Busy); }",
        },
    ],
    ids=["python", "go", "go module", "java"],
)
def test_a_set_of_states_may_be_declared_in_a_neighbouring_file(files, extract):
    assert rows(extract(files, *ADD)) == {"Idle fail Dead", "Busy fail Dead"}


PYTHON_SET = {"lib/states.py": "LIVE = (Idle, Busy)", "other/states.py": "LIVE = (Wrong,)"}
SCRIPT_SET = {"lib/states.ts": "export const LIVE = [Idle, Busy]"}
JAVA_SET = {"org/lib/Sets.java": "class Sets { static Set<S> LIVE = Set.of(Idle, Busy); }"}
IMPORTS = [
    ("a.py", "from lib.states import (\n  X,  # one\n  LIVE as UP,\n)\nadd(UP, Dead, fail)", PYTHON_SET),
    ("a.py", "from ..lib import states as st\nadd(st.LIVE, Dead, fail)", PYTHON_SET),
    ("a.py", "import lib.states\nadd(lib.states.LIVE, Dead, fail)", PYTHON_SET),
    ("a.py", "from lib.states import *\nadd(LIVE, Dead, fail)", PYTHON_SET),
    (
        "a.py",
        "from lib import LIVE\nadd(LIVE, Dead, fail)",
        {"lib/__init__.py": "from .inner import LIVE", "lib/inner.py": "LIVE = {Idle, Busy}"},
    ),
    (
        "a.py",
        "from lib.s import S, fail, ALL_STATES\nadd(S.LIVE, S.Dead, fail)",
        {"lib/s.py": "class S:\n  Dead = 1\n  LIVE = [Idle, Busy]\nclass fail: pass"},
    ),
    ("a.ts", "import { LIVE as UP } from '../lib/states.js'; add(UP, Dead, fail)", SCRIPT_SET),
    ("a.tsx", "import * as St from '../lib/states'; add(St.LIVE, Dead, fail)", SCRIPT_SET),
    ("a.ts", "import { LIVE } from '@/lib'; add(LIVE, Dead, fail)", SCRIPT_SET),
    (
        "a.ts",
        "import { S } from '../lib/s'; add(S.LIVE, S.Dead, fail)",
        {"lib/s.ts": "export const S = {Dead: 'dead', LIVE: [Idle, Busy]}"},
    ),
    (
        "a.js",
        "const { LIVE } = require('../lib/s'); add(LIVE, Dead, fail)",
        {"lib/s.js": "exports.LIVE = [Idle, Busy]"},
    ),
    ("A.java", "import org.lib.Sets;\nclass A {{ add(Sets.LIVE, Dead, fail); }}", JAVA_SET),
    ("A.java", "import static org.lib.Sets.*;\nclass A {{ add(LIVE, Dead, fail); }}", JAVA_SET),
    ("a.kt", "import org.lib.Sets.LIVE\nval m = add(LIVE, Dead, fail)", JAVA_SET),
    (
        "a.kt",
        "import org.lib.LIVE\nval m = add(LIVE, Dead, fail)",
        {"org/lib/Any.kt": "val LIVE = setOf(Idle, Busy)"},
    ),
    (
        "a.rs",
        "use crate::{sets::{self, LIVE as UP}, S::*};\nfn f() { add(UP, Dead, fail); }",
        {"sets/mod.rs": "pub const LIVE: &[S] = &[Idle, Busy];"},
    ),
    (
        "a.cpp",
        '#include "lib/sets.h"\nvoid f() { add(LIVE, Dead, fail); }',
        {"include/lib/sets.h": "const std::set<S> LIVE{Idle, Busy};"},
    ),
    (
        "A.cs",
        "using Lib;\nclass A { A() { add(Sets.Live, Dead, fail); } }",
        {"Lib/Any.cs": "class Sets { public static S[] Live = [Idle, Busy]; }"},
    ),
]


@pytest.mark.parametrize(("file", "code", "others"), IMPORTS)
def test_a_set_is_followed_into_another_folder(file, code, others, extract):
    assert rows(extract({f"app/{file}": code, **others}, *ADD)) == {"Idle fail Dead", "Busy fail Dead"}


def test_a_plural_name_is_one_state_if_its_declaration_says_so_and_so_is_a_librarys_enum_member(extract):
    code = "from lib.s import SYNC_STATES\nfrom grpc import Channel\nadd(SYNC_STATES, Channel.IDLE, go)"
    files = {"app/a.py": code, "lib/s.py": "SYNC_STATES = 'sync'"}
    assert rows(extract(files, *ADD)) == {"SYNC_STATES go IDLE"}


@pytest.mark.parametrize(
    ("file", "code", "others"),
    [
        ("a.py", "from elsewhere import UP\nadd(UP, B, e)", {}),
        ("a.py", "from elsewhere import LIVE\nadd(LIVE, B, e)", PYTHON_SET),
        ("a.py", "from celery import states\nadd(states.READY, B, e)", {}),
        ("a.py", "from lib.s import UP\nadd(UP, B, e)", {"lib/s.py": "UP = pick()"}),
        (
            "a.py",
            "class A(Base):\n  def f(self): add(self.UP, B, e)",
            {"b/b.py": "class Base:\n  UP = [A, C]"},
        ),
        ("a.js", "import S from '../s'\nadd(S.UP, B, e)", {"s.js": "export default {UP: [A, C]}"}),
        ("a.ts", "import { S } from '@/lib/s'\nadd(S.UP, B, e)", {"lib/s.ts": "export const S = build()"}),
        ("a.cc", '#include "all.h"\nvoid f() { add(UP, B, e); }', {"b/b.h": "S UP[] = {A, C};"}),
    ],
)
def test_an_import_that_may_be_a_set_and_cannot_be_followed_is_an_error(file, code, others, refusal):
    finding = refusal({f"app/{file}": code, **others}, *ADD)
    assert (finding.file, finding.line) == (f"app/{file}", 2)
    assert "`command`" in finding.mend


@pytest.mark.parametrize(
    ("file", "second_line", "cause"),
    [
        ("a.py", "for s in all: add(s, B, e)", "in a loop"),
        ("a.py", "[add(A, B, e) for e in all]", "in a loop"),
        ("a.py", "add(A, pick(), e)", "`pick()` is computed"),
        ("a.py", "add(A, B, f'to_{x}')", "computed"),
        ("a.py", "add(A, B if x else C, e)", "computed"),
        ("a.py", "add(*row)", "not written here"),
        ("a.py", "add(far.LIVE_STATES, B, e)", "members of `far.LIVE_STATES`"),
        ("a.py", "add(A, B)", "no argument for the event"),
        ("a.py", "add(A, None, e)", "not a name"),
        ("a.py", "def wire(to): add(A, to, e)", "`to` is a variable"),
        ("a.py", "def wire(row): add(A, row.to, e)", "`row` is a variable"),
        ("a.py", "TO = os.getenv('X'); add(A, TO, e)", "`TO` is computed"),
        ("a.py", "ALL = [A] + more; add(ALL, B, e)", "`ALL` is computed"),
        ("a.py", "ALL = [A]; ALL.append(C); add(ALL, B, e)", "`ALL` is changed"),
        ("a.py", "short = m.add; short(B, C, e)", "under another name"),
        ("a.ts", "all.forEach(s => m.add(s, B, e))", "`s` is a variable"),
        ("a.ts", "let s = A; s = next(); add(s, B, e)", "`s` is a variable"),
        ("a.ts", "add(A, B B, e)", "not valid TypeScript"),
        ("a.kts", "all.forEach { add(it, B, e) }", "`it` is a variable"),
        ("a.kts", 'add(A, B, "to$x")', "computed"),
        ("a.c", "#define BOTH(a, b) add(a, b, e); add(b, a, e)", "macro"),
        ("a.cpp", "void g() { for (auto& s : all) add(s, B, e); }", "in a loop"),
        ("a.rs", "fn g() { wire! { add(B, C, e) } }", "in a macro"),
        ("a.go", "func g(s S) { add(s, B, e) }", "`s` is a variable"),
        ("a.go", "func g() { add(Pick(), B, e) }", "computed"),
        ("a.cs", "foreach (var s in all) add(s, B, e);", "in a loop"),
        ("A.java", "add(EnumSet.allOf(S.class), B, e);", "computed"),
    ],
)
def test_a_call_that_cannot_be_read_is_an_error_that_points_to_command(file, second_line, cause, refusal):
    wrapped = {"c": "void f() {{ {} }}", "rs": "fn f() {{ {} }}", "go": "package a; func f() {{ {} }}"}
    first = wrapped.get(file.partition(".")[2].removesuffix("pp"), "{}").format("add(A, B, e);")
    finding = refusal({file: f"{first}\n{second_line}\n"}, *ADD)
    assert (finding.file, finding.line) == (file, 2)
    assert cause in finding.message and "`command`" in finding.mend


@pytest.mark.parametrize(
    ("file", "code", "cause"),
    [
        ("a.py", "T = {A: {go: B},\n B: {go: pick()}}", "computed"),
        ("a.py", "T = {A: {go: B},\n B: {go: None}}", "not a name"),
        ("a.py", "T = {A: {go: B},\n **more}", "not written here"),
        ("a.py", "T = {A: {go: B},\n B: {e: A for e in all}}", "computed"),
        ("a.py", "T = [(A, go, B),\n other]", "has no parts"),
        ("a.py", "T = [(A, go, B),\n (A, go, B, guard)]", "4 parts"),
        ("a.py", "T = {A: [(go, B),\n other]}", "has no parts"),
        ("a.py", "x = 1\nT = Reversed([(A, go, B), (B, go, C), (C, go, A)])", "computed"),
        ("a.py", "T = {A: {go: B}}\nT[B] = {}", "changed"),
        ("a.py", "T = {A: {go: B}}\nT = other", "changed"),
        ("a.py", "T = {A: {go: B}}\ndef f(): T[A].update(x)", "changed"),
        ("a.py", "T = {A: {go: B}}\ndef f(): u = T.get(A); del u[go]", "changed"),
        ("a.py", "T = {A: {go: B}}\nfor row in T.values(): row[fail] = C", "changed"),
        ("a.py", "T = [(A, go, B)]\nu = T; u += more", "changed"),
        ("a.py", "def f(rows):\n rows.append(x)\nT = [(A, go, B)]\nf(T)", "changed"),
        ("a.py", "class A:\n T = [(A, go, B)]\nclass B:\n T = []", "name A.T or B.T"),
        ("a.js", "const T = {A: {go: 'B'}};\nObject.assign(T, more)", "changed"),
        ("a.js", "const T = {A: {go: 'B'}};\nconst c = {rows: T}; c.rows.A.x = 'C'", "changed"),
        ("a.go", "package a; var T = M{A: {x: B}}\nfunc init() { u := T; delete(u[A], x) }", "changed"),
        ("A.java", "class A { Map T = new HashMap<>();\n{ T.put(A, B); } }", "changed"),
        ("a.c", "int T[][3] = {{A, go, B},\n#ifdef X\n{B, go, A},\n#endif\n};", "not plain C"),
    ],
)
def test_a_table_that_cannot_be_read_whole_is_an_error_at_its_line(file, code, cause, refusal):
    finding = refusal({file: code}, *MAP)
    assert (finding.file, finding.line) == (file, 2)
    assert cause in finding.message


def test_a_table_that_another_file_of_the_package_changes_is_an_error(refusal):
    files = {"a.go": "package a\nvar T = M{A: {x: B}}\n", "b.go": "package a\n\nfunc init() { T[B] = nil }\n"}
    finding = refusal(files, *MAP)
    assert (finding.file, finding.line) == ("b.go", 3)


PYTHON_TABLE = {"job/a.py": "T = {A: {go: B}}"}
SCRIPT_TABLE = {"job/a.js": "export const T = {A: {go: 'B'}}"}
GO_TABLE = {"job/a.go": "package job\nvar T = M{A: {x: B}}", "job/go.mod": "module x.org/job"}


@pytest.mark.parametrize(
    ("table", "file", "code"),
    [
        (PYTHON_TABLE, "b.py", "from job.a import T as U\nU[B] = {}"),
        (PYTHON_TABLE, "b.py", "import job.a\njob.a.T[A].clear()"),
        (PYTHON_TABLE, "b.py", "from job import T\ndel T[A]"),
        (PYTHON_TABLE, "b.py", "from ..job.a import *\nT.update(more)"),
        (
            {"job/a.py": "from plugin.b import extend\nT = {A: {go: B}}\nextend(T)"},
            "b.py",
            "def extend(rows):\n  rows[B] = {}",
        ),
        (SCRIPT_TABLE, "b.ts", "import { T } from '../job/a'\nT.A.stop = 'C'"),
        (SCRIPT_TABLE, "b.js", "const a = require('../job/a')\ndelete a.T.A"),
        (
            {"job/A.java": "class A { static Map T = Map.of(A, Map.of(go, B)); }"},
            "B.java",
            "import job.A;\nclass B {{ A.T.put(B, x); }}",
        ),
        ({"job/a.c": "int T[][3] = {{A, go, B}};"}, "b.c", "extern int T[][3];\nvoid f() { T[0][2] = C; }"),
        (GO_TABLE, "b.go", 'package b; import "x.org/job"\nfunc init() { job.T[B] = nil }'),
        (GO_TABLE, "b.go", 'package b; import . "x.org/job"\nfunc init() { T[B] = nil }'),
        (
            GO_TABLE,
            "b.go",
            'package b; import "x.org/job"; var m = M{rows: job.T}; func (m M) Rows() R { return m.rows }\n'
            "func f() { all()[B] = nil }; func all() R { return m.Rows() }",
        ),
    ],
)
def test_a_table_that_is_changed_from_another_folder_is_an_error(table, file, code, refusal):
    finding = refusal({**table, f"plugin/{file}": code}, *MAP)
    assert (finding.file, finding.line) == (f"plugin/{file}", 2)
    assert "is changed here" in finding.message


def test_reading_a_table_or_changing_its_namesake_elsewhere_is_no_change(extract):
    others = {
        "b/reads.py": "from job.a import T\nnext = T[A][go]",
        "b/own.py": "import job.a\nT = {}\nT[B] = 1",
        "b/namesake.py": "import job.a\nfrom b.own import T\nT[C] = 1",
        "tests/helper.py": "from job.a import T\nT.clear()",
    }
    assert rows(extract(PYTHON_TABLE | others, *MAP)) == {"A go B"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--table", "U", "--columns", SET), "the file has no table U"),
        (("--call", "put(source, target)"), "the file has no call of put"),
        (("--table", "T"), "--table needs columns"),
        (("--table", "T", "--columns", "source,evnt,target"), "'evnt', which is none of"),
        (("--call", "add(source, event)"), "--call lacks the target"),
        (("--call", "add"), "must look like"),
    ],
)
def test_a_wrong_selection_is_explained(options, cause, refusal):
    assert cause in refusal({"a.py": "T = {A: {go: B}}"}, *options).message


def test_tables_that_multiply_or_nest_without_end_are_refused(refusal):
    doubling = "".join(f"S{n + 1} = [S{n}, S{n}]\n" for n in range(40))
    assert "limit" in refusal({"a.py": f"{doubling}T = [(S40, go, B)]"}, *MAP).message
    assert "too deeply" in refusal({"b.js": f"const T = {'[' * 3000}{']' * 3000}"}, *MAP).message


def test_damaged_code_gives_a_machine_or_a_finding(extract):
    chance = random.Random(19)
    samples = [(file, code, ADD) for file, code in CALLS.items()]
    samples += [
        (file, code, ("--table", name, "--columns", columns))
        for file, (name, columns, code) in TABLES.items()
    ]
    for number, (file, code, options) in enumerate(samples * 12):
        tokens = re.findall(r"\w+|\s+|.", code)
        for _ in range(chance.randint(1, 3)):
            tokens[chance.randrange(len(tokens))] = chance.choice(["", chance.choice(tokens)])
        # Each sample is a repository of its own, so that none is taken to change another's table.
        files = {f"{number}/{file}": "".join(tokens), f"{number}/.git": ""}
        try:
            assert rows(extract(files, *options))
        except Failure as failure:
            assert all(finding.file.endswith(file) and finding.line >= 1 for finding in failure.findings)
