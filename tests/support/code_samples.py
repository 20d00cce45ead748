"""One machine, as tables and as calls, written as each language's programmers write theirs."""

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
