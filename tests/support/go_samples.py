"""Small Go programs, each with the table that it builds."""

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
